"""The words above and below a picture. A pattern is never stated without its standing."""

import textwrap
from collections.abc import Iterable

from matplotlib.figure import Figure

from grundy.results.result import Result
from grundy.results.standing import Standing
from grundy.rules.folders import without_folders

__all__ = ["caption", "stated"]

LONGEST_PATTERN = 170
LONGEST_NOTE = 400


def stated(solution: Result | None) -> tuple[list[str], list[str]]:
    """Return the pattern as lines that fit a title, and the lines that give its standing."""
    if solution is None or solution.standing not in (Standing.PROVED, Standing.CONJECTURED):
        return [], []
    *pattern, standing = solution._heading()
    pattern[0] = pattern[0].removeprefix(f"{solution.game}: ")
    pattern = [line for line in pattern if len(line) <= LONGEST_PATTERN and "--json" not in line]
    which = "the pattern" if pattern else "the pattern, too long to print here,"
    return pattern, [f"{which} is {standing}"]


def caption(figure: Figure, title: Iterable[str], notes: Iterable[str]) -> None:
    def wrapped(lines: Iterable[str], per_inch: float) -> str:
        width = int(per_inch * figure.get_figwidth())
        lines = map(without_folders, lines)  # before a path is cut in two
        # Two spaces stand before a formula, which reads better on a line of its own than cut.
        parts = (part for it in lines for part in (it.split("  ", 1) if len(it) > width else [it]))
        short = (textwrap.shorten(part, LONGEST_NOTE, placeholder=" ...") for part in parts)
        return "\n".join(textwrap.fill(line, width, break_on_hyphens=False) for line in short)

    figure.set_layout_engine("constrained", rect=(0.02, 0, 0.98, 1))  # or labels touch the edge
    figure.suptitle(wrapped(title, 11), fontsize=10.5)
    figure.supxlabel(wrapped(notes, 13.5), fontsize=8.5, color="#333333")
