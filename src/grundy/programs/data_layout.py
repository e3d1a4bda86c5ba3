"""The data of a program, laid out alike for both languages."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from grundy.automata.automaton import Automaton
from grundy.automata.numeration import Numeration
from grundy.errors import TooLargeError
from grundy.programs.texts import WIDTH, folded

__all__ = ["ROWS_LEGEND", "Places", "headroom", "packed", "places_of", "rows_text"]

MAX_CELLS = 1 << 23
SPACED_ENTRIES = 1_000
ROWS_LEGEND = (
    "A row for each state, from the start: the next state for each letter (-1 rejects), and then",
    "1 if it accepts. A letter is one digit of each number, read together in base RADIX.",
)


class Places(NamedTuple):
    """After the `first`, place number n weighs the latest ones by `steps[n % len(steps)]`."""

    first: list[int]
    steps: list[list[int]]


def places_of(system: Numeration) -> Places:
    known = system.lead + system.order
    levels = sorted(range(known, known + system.period), key=lambda n: n % system.period)
    steps = [[*system.steps[system.phase(level - 1)]] for level in levels]
    return Places([*map(system.place, range(known))], steps)


def rows_text(automaton: Automaton, brackets: str) -> str:
    if automaton.size * automaton.alphabet > MAX_CELLS:
        raise TooLargeError(f"its automaton would fill more than {MAX_CELLS:,} cells")
    rows = np.full((automaton.size, automaton.alphabet + 1), -1)
    rows[automaton.sources, automaton.letters] = automaton.targets
    rows[:, -1] = automaton.accepting
    each = (f"{brackets[0]}{','.join(map(str, row))}{brackets[1]}," for row in rows.tolist())
    return folded("    " + " ".join(each)).replace("\n" + " " * 8, "\n")


def headroom(graph: Automaton) -> int:
    """Return a factor such that the places up to `factor * (p + 1)` can spell the value of p.

    Each place is at most `radix` times the one below. A value is longer than p by a path that reads
    zeros of p and starts with another digit of the value; as p has one value, it has no cycle.
    """
    reads_zero = graph.letters < graph.radix
    leaving, factor = reads_zero & (graph.sources == 0) & (graph.letters > 0), 1
    for _ in range(graph.size):
        if not leaving.any():
            break
        factor *= graph.radix
        leaving = reads_zero & np.isin(graph.sources, graph.targets[leaving])
    return factor


def packed(table: NDArray[np.int32]) -> tuple[int, list[str]]:
    """Return a width, and lines of text that give each entry so many characters.

    Both languages read a long string far faster than a long list.
    """
    width = len(str(table.max()))
    width += width > 1 and len(table) <= SPACED_ENTRIES
    text = "".join(f"{entry:{width}}" for entry in table.tolist())
    size = (WIDTH - 10) // width * width
    return width, [text[i : i + size] for i in range(0, len(text), size)]
