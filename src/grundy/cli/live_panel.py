"""The lines at the foot of a terminal that are redrawn in place."""

from rich import progress as bars
from rich.console import Console, Group
from rich.live import Live
from rich.text import Text

from grundy.limits.budget import Progress

__all__ = ["LivePanel"]

FOOTER = "the best answer so far; Ctrl-C stops the search and keeps it"
SPARE_ROWS = 5


class LivePanel:
    def __init__(self) -> None:
        self._console = console = Console(stderr=True)
        self._bar = bars.Progress(
            bars.TextColumn("{task.description}"),
            bars.BarColumn(),
            bars.TaskProgressColumn(),
            console=console,
        )
        self._task = self._bar.add_task("")
        self._live = Live(
            self._bar, console=console, refresh_per_second=10, transient=True, redirect_stdout=False
        )

    def set_answer(self, answer: str) -> None:
        """Show as much as fits: what scrolls off the screen could not be erased."""
        width, height = self._console.size
        room = max(1, height - SPARE_ROWS)
        lines = [*Text(answer[: width * height]).wrap(self._console, width)]
        if len(lines) > room:
            lines[room:] = [Text("...")]
        self._live.update(Group(*lines, Text(), Text(FOOTER, style="dim"), self._bar))

    def set_progress(self, progress: Progress) -> None:
        self._bar.tasks[self._task].total = progress.total  # `update` cannot go back to "no total"
        self._bar.update(self._task, description=progress.task, completed=progress.done)
        # Only the first call does anything. Rich's thread draws, so Ctrl-C cuts no drawing short.
        self._live.start()

    def erase(self) -> None:
        self._live.stop()
