"""Runs a job in a child process that can be stopped whatever it is doing.

Solvers overrun their own timeouts, and rules are arbitrary programs. So the job publishes its best
result so far, and the parent ends the child's whole process group at the timeout or on Ctrl-C.
Where there is no `fork`, the job runs in this process and stops only by watching its budget.
"""

import contextlib
import math
import os
import signal
import sys
import threading
import time
import traceback
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterator
from typing import Any, NoReturn, TypeAlias, TypeVar

from grundy.errors import GrundyError, TooLargeError
from grundy.limits.budget import Budget, OutOfTimeError, Progress, usable_memory
from grundy.limits.pipes import is_ready, receive, send

__all__ = ["CrashError", "require_timeout", "stream", "supervise"]

T = TypeVar("T")
Job: TypeAlias = Callable[[Budget], Iterator[T]]

GRACE_SECONDS = 0.5
FIRST_GRACE_SECONDS = 2.0  # a late answer is better than none
REPORT_EVERY = 0.05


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
    job: Job[T], timeout: float | None, report: Callable[[Progress], None] = lambda _: None
) -> Iterator[T]:
    """Yield each result of `job` as it comes, until the job ends or `timeout` seconds pass."""
    require_timeout(timeout)
    budget = Budget(report=report).within(timeout)
    has_result = False
    try:
        for result in (_in_child if hasattr(os, "fork") else _in_process)(job, budget):
            has_result = True
            yield result
    except OutOfTimeError:
        if not has_result and timeout is None:
            raise
        if not has_result:
            raise OutOfTimeError(
                f"no answer within the timeout of {timeout:g} s; allow more time"
            ) from None


def _in_process(job: Job[T], budget: Budget) -> Iterator[T]:
    with contextlib.redirect_stdout(sys.stderr):
        yield from job(budget)


def _in_child(job: Job[T], budget: Budget) -> Iterator[T]:
    (ours, theirs), (lifeline, held) = os.pipe(), os.pipe()
    sys.stdout.flush()
    sys.stderr.flush()
    with warnings.catch_warnings():
        # Python warns of forking beside threads, such as NumPy's idle pool; the child needs none.
        warnings.simplefilter("ignore", DeprecationWarning)
        child = os.fork()
    if child == 0:
        os.close(ours)
        os.close(held)
        _serve(job, budget, theirs, lifeline)
    may_have_children = True
    try:
        with contextlib.suppress(OSError):
            os.setpgid(child, child)
        os.close(theirs)
        os.close(lifeline)
        may_have_children = yield from _listen(ours, budget)
    finally:
        if may_have_children:  # seeking them takes a while
            _end_descendants(child)
        _end(child)
        os.close(ours)
        os.close(held)


def _listen(pipe: int, budget: Budget) -> Generator[Any, None, bool]:
    """Yield the results; then return whether the worker has children."""
    grace = FIRST_GRACE_SECONDS
    while budget.seconds + grace > 0 or is_ready(pipe):
        if not is_ready(pipe, max(0, min(budget.seconds + grace, 1))):
            continue
        try:
            kind, content = receive(pipe)
        except (EOFError, OSError):
            raise CrashError(
                "the computation ended abruptly: it ran out of memory, or the rules ended it"
            ) from None
        if kind == "done":
            return bool(content)
        if kind == "error":
            raise content
        if kind == "progress":
            budget.report(content)
        else:
            grace = GRACE_SECONDS
            yield content
    raise OutOfTimeError


def _end_descendants(child: int) -> None:
    """End all that the worker started, also what has left its process group."""
    import psutil

    with contextlib.suppress(psutil.Error):
        for process in psutil.Process(child).children(recursive=True):
            with contextlib.suppress(psutil.Error):
                process.kill()


def _end(child: int) -> None:
    with contextlib.suppress(OSError):
        os.killpg(child, signal.SIGKILL)
    with contextlib.suppress(ChildProcessError):
        os.waitpid(child, 0)


def _serve(job: Job[T], budget: Budget, pipe: int, lifeline: int) -> NoReturn:
    reported = -math.inf

    def report(progress: Progress) -> None:
        nonlocal reported
        if time.monotonic() - reported > REPORT_EVERY:
            reported = time.monotonic()
            send(pipe, ("progress", progress))

    try:
        try:
            orphan_watch = _isolate(lifeline)
            _limit_memory()
            for result in job(Budget(budget.end, report)):
                send(pipe, ("result", result))
            ending: tuple[str, Exception | bool] = ("done", _has_children())
        except GrundyError as error:
            ending = ("error", error)
        except MemoryError:
            ending = ("error", TooLargeError("the computation needs more memory than is free"))
        except Exception:
            ending = ("error", RuntimeError(f"a fault in grundy itself\n{traceback.format_exc()}"))
        sys.stderr.flush()
        send(pipe, ending)
        orphan_watch.join()  # stay, so that the parent can still find what the rules started
    finally:
        os._exit(0)


def _isolate(lifeline: int) -> threading.Thread:
    """Give the worker its own process group, no input, and no use of stdout."""

    def end_with_parent() -> None:
        os.read(lifeline, 1)  # the parent never writes, so this returns when the parent is gone
        os.killpg(0, signal.SIGKILL)

    os.setpgid(0, 0)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.signal(signal.SIGTTOU, signal.SIG_IGN)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    watch = threading.Thread(target=end_with_parent, daemon=True)
    watch.start()
    return watch


def _has_children() -> bool:
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        return False
    return True


def _limit_memory() -> None:
    import resource

    # It fails where a lower limit is already set, or none can be.
    with contextlib.suppress(ValueError, OSError):
        most = _mapped_bytes() + usable_memory()
        resource.setrlimit(resource.RLIMIT_AS, (most, resource.getrlimit(resource.RLIMIT_AS)[1]))


def _mapped_bytes() -> int:
    with contextlib.suppress(OSError), open("/proc/self/statm", "rb") as file:
        return int(file.read().split()[0]) * os.sysconf("SC_PAGE_SIZE")
    import psutil

    return int(psutil.Process().memory_info().vms)
