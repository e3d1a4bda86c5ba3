"""Runs a job in another process, which can be stopped whatever it is doing.

Solvers overrun their own timeouts, and rules are arbitrary programs. So the job publishes its best
result so far, and the parent ends the worker and all that it started at the timeout or on Ctrl-C.
The worker is a fork where that is safe, and otherwise a fresh interpreter that is sent the job.
"""

import sys
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from typing import Any, TypeVar

from grundy.errors import GrundyError
from grundy.limits.budget import Budget, OutOfTimeError, Progress
from grundy.limits.child import Job, Leftovers
from grundy.limits.forks import can_fork, forked
from grundy.limits.pipes import is_ready, receive

__all__ = ["CrashError", "require_timeout", "stream", "supervise"]

T = TypeVar("T")

IDLE_SECONDS = 0.1
GRACE_SECONDS = 0.5
FIRST_GRACE_SECONDS = 2.0  # a late answer is better than none


class CrashError(GrundyError):
    """The worker ended without an answer."""


def require_timeout(timeout: float | None) -> None:
    if timeout is not None and not (isinstance(timeout, int | float) and timeout > 0):
        raise GrundyError(f"the timeout must be a positive number of seconds, not {timeout!r}")


def supervise(
    job: Job[T], timeout: float | None, report: Callable[[Progress], None] = lambda _: None
) -> T:
    """Return the last result that `job` yields before it ends or `timeout` seconds pass."""
    return deque(stream(job, timeout, report), maxlen=1)[0]


def stream(
    job: Job[T],
    timeout: float | None,
    report: Callable[[Progress], None] = lambda _: None,
    on_idle: Callable[[], None] = lambda: None,
) -> Iterator[T]:
    """Yield each result of `job` as it comes, until the job ends or `timeout` seconds pass.

    While the job sends nothing, `on_idle` is called several times a second.
    """
    require_timeout(timeout)
    budget = Budget(report=report).within(timeout)
    has_result = False
    try:
        for result in _results(job, budget, on_idle):
            has_result = True
            yield result
    except OutOfTimeError:
        if not has_result and timeout is None:
            raise
        if not has_result:
            raise OutOfTimeError(
                f"no answer within the timeout of {timeout:g} s; allow more time"
            ) from None


def _results(job: Job[T], budget: Budget, on_idle: Callable[[], None]) -> Iterator[T]:
    if can_fork():
        worker = forked(job, budget.end)
    else:
        from grundy.limits.interpreters import (
            in_fresh_interpreter,  # a command that forks starts sooner
        )

        worker = in_fresh_interpreter(job, budget.end)
    leftovers, error = Leftovers.CHILDREN, None  # the worst case, until the worker says otherwise
    try:
        leftovers, error = yield from _listen(worker.pipe, budget, on_idle)
    finally:
        worker.stop(leftovers)
    if error:
        raise error


def _listen(
    pipe: int, budget: Budget, on_idle: Callable[[], None]
) -> Generator[Any, None, tuple[Leftovers, Exception | None]]:
    """Yield the results; then return what the job has left behind, and its error if it failed."""
    grace, delay = FIRST_GRACE_SECONDS, 0.0
    while (seconds := budget.seconds + grace + delay) > 0 or is_ready(pipe):
        if not is_ready(pipe, max(0, min(seconds, IDLE_SECONDS))):
            on_idle()
            continue
        try:
            kind, content = receive(pipe)
        except (EOFError, OSError):
            raise CrashError(
                "the computation ended abruptly: it ran out of memory, or the rules ended it"
            ) from None
        if kind == "done":
            leftovers, error = content
            return leftovers, error
        if kind == "progress":
            budget.report(content)
        elif kind == "printed":
            print(content, end="", file=sys.stderr)
            if seconds < -GRACE_SECONDS:  # rules that print without end keep the pipe ready
                break
        else:
            grace, since = GRACE_SECONDS, max(time.monotonic(), budget.end)
            yield content
            # A slow reader holds the worker up, which must not cost results that are made.
            delay += max(0, time.monotonic() - since)
    raise OutOfTimeError
