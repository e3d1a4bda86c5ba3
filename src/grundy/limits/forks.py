"""Workers that are forks: they start at once, and inherit their job."""

import os
import signal
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NoReturn, Protocol

from grundy.limits.child import Job, Leftovers, end_with_parent, has_children, isolate, run_job
from grundy.limits.pipes import send

__all__ = ["Worker", "can_fork", "forked", "kill_group"]

EXIT_SECONDS = 0.02  # a thread that was joined is still listed for a moment


class Worker(Protocol):
    pipe: int  # its messages come from here

    def stop(self, leftovers: Leftovers) -> None: ...


def can_fork() -> bool:
    """Tell whether this is Linux and no other thread runs, whose locks a fork would inherit.

    On macOS the system's own libraries do not survive a fork.
    """
    if sys.platform != "linux" or not hasattr(os, "fork") or len(sys._current_frames()) > 1:
        return False
    try:
        if _is_alone():
            return True
        _stop_blas_threads()
        deadline = time.monotonic() + EXIT_SECONDS
        while not _is_alone() and time.monotonic() < deadline:
            time.sleep(0.0005)
        return _is_alone()
    except OSError:  # without /proc the threads cannot be counted
        return False


def _is_alone() -> bool:
    return len(os.listdir("/proc/self/task")) == 1


def _stop_blas_threads() -> None:
    """Stop NumPy's idle pool, as OpenBLAS itself does before each fork. It restarts on demand."""
    import ctypes

    with open("/proc/self/maps", "rb") as maps:
        libraries = {line.split(maxsplit=5)[-1].strip() for line in maps if b"openblas" in line}
    for library in libraries:
        with suppress(OSError, AttributeError):
            ctypes.CDLL(os.fsdecode(library), os.RTLD_NOLOAD).blas_thread_shutdown_()


@dataclass
class _Fork:
    pid: int
    pipe: int
    lifeline: int

    def stop(self, leftovers: Leftovers) -> None:
        kill_group(self.pid, leftovers)
        with suppress(ChildProcessError):
            os.waitpid(self.pid, 0)
        os.close(self.pipe)
        os.close(self.lifeline)


def forked(job: Job[Any], end: float) -> Worker:
    (ours, theirs), (lifeline, held) = os.pipe(), os.pipe()
    for output in filter(None, (sys.stdout, sys.stderr)):
        output.flush()  # or the fork would write the same again
    if (pid := os.fork()) == 0:
        os.close(ours)
        os.close(held)
        _serve(job, end, theirs, lifeline)
    with suppress(OSError):
        os.setpgid(pid, pid)
    os.close(theirs)
    os.close(lifeline)
    return _Fork(pid, ours, held)


def _serve(job: Job[Any], end: float, pipe: int, lifeline: int) -> NoReturn:
    try:
        os.setpgid(0, 0)
        end_with_parent(lifeline)
        isolate()
        error = run_job(job, end, lambda kind, content: send(pipe, (kind, content)))
        send(pipe, ("done", (Leftovers.CHILDREN if has_children() else Leftovers.STATE, error)))
        os.read(lifeline, 1)  # stay, so that the parent can still find what the rules started
    finally:
        os._exit(0)


def kill_group(leader: int, leftovers: Leftovers) -> None:
    """Kill a worker and all that it started, also what has left its process group."""
    if leftovers is Leftovers.CHILDREN:  # seeking them takes a while
        import psutil

        with suppress(psutil.Error):
            for process in psutil.Process(leader).children(recursive=True):
                with suppress(psutil.Error):
                    process.kill()
    with suppress(OSError):
        os.kill(-leader, signal.SIGKILL)
