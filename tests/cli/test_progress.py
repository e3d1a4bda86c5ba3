import io
import sys

import pytest

from grundy.cli import progress
from grundy.limits.budget import Progress


@pytest.mark.parametrize("is_terminal", [True, False])
def test_the_bar_shows_on_a_terminal_only(monkeypatch, is_terminal):
    screen = io.StringIO()
    screen.isatty = lambda: is_terminal
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setattr(progress, "DELAY_SECONDS", 0)
    monkeypatch.setenv("TERM", "xterm")
    with progress.progress_bar() as report:
        report(Progress("sweeping", 1, 4))
    assert ("sweeping" in screen.getvalue()) == is_terminal == bool(screen.getvalue())
