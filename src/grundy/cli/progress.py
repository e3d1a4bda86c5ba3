"""What a terminal shows during long work: a progress bar, below the best answer so far.

It is all erased at the end. Rich is loaded only when something is due, so quick work never waits.
"""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, TypeVar

from grundy.limits.budget import Budget, Progress
from grundy.limits.worker import supervise

if TYPE_CHECKING:
    from grundy.cli.live_panel import LivePanel

__all__ = ["Display", "progress_bar", "run_with_progress"]

T = TypeVar("T")

DELAY_SECONDS = 1.0
ANSWER_DELAY_SECONDS = 0.3


class Display:
    def __init__(self) -> None:
        self._is_open = sys.stderr.isatty()
        self._due = time.monotonic() + DELAY_SECONDS
        self._progress: Progress | None = None
        self._new_answer: Callable[[], str] | None = None
        self._panel: LivePanel | None = None

    def report(self, progress: Progress) -> None:
        self._progress = progress
        self.refresh()

    def show(self, answer: Callable[[], str]) -> None:
        """Replace the answer, unless it will go to a pipe. Its text is made only if it is shown."""
        if self._is_open and sys.stdout.isatty():
            self._due = min(self._due, time.monotonic() + ANSWER_DELAY_SECONDS)
            self._new_answer = answer
            self.refresh()

    def refresh(self) -> None:
        has_content = self._progress or self._new_answer
        if not self._is_open or not has_content or time.monotonic() < self._due:
            return
        if self._panel is None:
            from grundy.cli.live_panel import LivePanel

            self._panel = LivePanel()
        if self._new_answer:
            self._panel.set_answer(self._new_answer())
            self._new_answer = None
        self._panel.set_progress(self._progress or Progress("searching"))

    def close(self) -> None:
        self._is_open = False
        if self._panel:
            self._panel.erase()


@contextmanager
def progress_bar() -> Iterator[Callable[[Progress], None]]:
    with closing(Display()) as display:
        yield display.report


def run_with_progress(job: Callable[[Budget], Iterator[T]], timeout: float | None) -> T:
    with progress_bar() as report:
        return supervise(job, timeout, report)
