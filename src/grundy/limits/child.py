"""The worker's side: it runs a job within limits, and sends what the job yields."""

import enum
import math
import os
import signal
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeAlias, TypeVar

from grundy.errors import GrundyError, TooLargeError
from grundy.limits.budget import Budget, Progress, usable_memory

__all__ = ["Job", "Leftovers", "end_with_parent", "has_children", "isolate", "run_job"]

T = TypeVar("T")
Job: TypeAlias = Callable[[Budget], Iterator[T]]

REPORT_EVERY = 0.05


class Leftovers(enum.Enum):
    """What a job leaves behind in its worker."""

    NOTHING = enum.auto()  # the worker could take another job
    STATE = enum.auto()
    CHILDREN = enum.auto()


def run_job(job: Job[T], end: float, tell: Callable[[str, object], None]) -> Exception | None:
    """Tell the parent each result and some of the progress. Return the error, if there is one."""
    reported = -math.inf

    def report(progress: Progress) -> None:
        nonlocal reported
        if time.monotonic() - reported > REPORT_EVERY:
            reported = time.monotonic()
            tell("progress", progress)

    try:
        sys.set_int_max_str_digits(0)  # positions may be huge; reading them has its own limit
        with _limited_memory():
            for result in job(Budget(end, report)):
                tell("result", result)
    except GrundyError as error:
        return error
    except MemoryError:
        return TooLargeError("the computation needs more memory than is free")
    except Exception:
        return RuntimeError(f"a fault in grundy itself\n{traceback.format_exc()}")
    finally:
        with suppress(OSError):
            sys.stderr.flush()
    return None


def isolate() -> None:
    """Keep the rules from the input and from stdout. A file called /dev/stdin can still be read."""
    if sys.platform != "win32":
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        signal.signal(signal.SIGTTOU, signal.SIG_IGN)
    sys.stdin = open(os.devnull, encoding="utf-8")  # noqa: SIM115  # it stays open
    if os.isatty(0):  # only the foreground may read a terminal
        os.dup2(sys.stdin.fileno(), 0)
    with suppress(OSError):  # a program with only windows has no stderr
        os.dup2(2, 1)
    sys.stdout = sys.stderr


if sys.platform == "linux":

    def end_with_parent(lifeline: int) -> None:
        """Have the kernel kill this process group when the parent's end of the pipe closes.

        That needs no thread, so a worker can fork workers of its own.
        """
        import fcntl
        import select

        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpid())
        fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
        closed = select.poll()
        closed.register(lifeline)
        if closed.poll(0):
            os._exit(0)

elif sys.platform == "win32":

    def end_with_parent(lifeline: int) -> None:
        """The parent's job object sees to that."""

else:
    import threading

    def end_with_parent(lifeline: int) -> None:
        def watch() -> None:
            os.read(lifeline, 1)  # the parent never writes, so this returns when it is gone
            os.killpg(0, signal.SIGKILL)

        threading.Thread(target=watch, daemon=True).start()


def has_children() -> bool:
    if sys.platform == "win32":
        import psutil

        return bool(psutil.Process().children())
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        return False
    return True


@contextmanager
def _limited_memory() -> Iterator[None]:
    """Turn a lack of memory into MemoryError. Only Linux enforces this limit."""
    if sys.platform == "linux":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_AS)
        with suppress(OSError), open("/proc/self/statm", "rb") as file:
            most = int(file.read().split()[0]) * resource.getpagesize() + usable_memory()
            if soft == resource.RLIM_INFINITY or most < soft:  # never above the user's own limit
                resource.setrlimit(resource.RLIMIT_AS, (most, hard))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_AS, (soft, hard))
    else:
        yield
