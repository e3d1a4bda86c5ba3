"""Interrupting rules that do not return."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from grundy.errors import shorten
from grundy.limits.budget import Budget
from grundy.rules.running import Expired, Runner, Stalled
from grundy.rules.states import make_state

__all__ = ["watching"]

PATIENCE_SECONDS = 5.0
TICK_SECONDS = 0.1


@contextmanager
def watching(budget: Budget) -> Iterator[None]:
    """Interrupt rules that do not return. This needs a timer signal, so the main thread on Unix."""
    has_timer = hasattr(signal, "setitimer") and signal.getitimer(signal.ITIMER_REAL)[0] == 0
    if not has_timer or threading.current_thread() is not threading.main_thread():
        yield
        return
    patience = max(1.0, min(PATIENCE_SECONDS, budget.seconds / 2))
    watched, since, longest = None, 0.0, 0.0

    def look(_signal: int, frame: FrameType | None) -> None:
        nonlocal watched, since, longest
        rules = None
        while frame and frame.f_code is not Runner.options.__code__:
            rules, frame = frame, frame.f_back
        if frame is not watched:
            if watched is not None:  # rules that get slower step by step have not stalled
                longest = max(longest, time.monotonic() - since)
            watched, since = frame, time.monotonic()
        elif frame and rules and rules.f_code not in _HANDLERS:
            if time.monotonic() - since > (allowed := max(patience, 3 * longest)):
                since = time.monotonic()
                raise Stalled(f"{allowed:.0f}")
            if budget.seconds < 0:
                raise Expired

    previous = signal.signal(signal.SIGALRM, look)
    signal.setitimer(signal.ITIMER_REAL, TICK_SECONDS, TICK_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


# What `Runner.options` calls outside its `try`, where nothing may be raised into it.
_HANDLERS = (Runner._at.__code__, shorten.__code__, make_state.__code__, Runner.with_free.__code__)
