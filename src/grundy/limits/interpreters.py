"""Workers that are fresh interpreters, for where forking is impossible or unsafe.

One takes far longer to start than most jobs take, so a worker whose job left nothing behind waits
for the next. It never imports the program's main module: jobs come whole, as `pickles`.
"""

import atexit
import gc
import importlib
import io
import os
import pickle
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from grundy.limits.budget import Budget
from grundy.limits.child import Job, Leftovers, end_with_parent, has_children, isolate, run_job
from grundy.limits.forks import Worker, kill_group
from grundy.limits.magics import from_parent, magic_cells
from grundy.limits.pickles import is_users, pack
from grundy.limits.pipes import descriptor_of, handle_of, receive, send

__all__ = ["in_fresh_interpreter", "serve"]

MAX_IDLE = 4
MAX_IDLE_BYTES = 400 << 20
PRINTED_AT_ONCE = 100  # characters; so short a message is written whole, even if interrupted
_START = (
    "import sys; sys.path[:] = sys.argv[4:]; "
    "from grundy.limits.interpreters import serve; serve(*map(int, sys.argv[1:4]))"
)
_NO_POOL = {"OPENBLAS_NUM_THREADS": "1"}  # idle threads only delay the start


class _Interpreter:
    def __init__(self, files: Sequence[int]) -> None:
        """Start a worker that shares these open files with this process."""
        jobs, self._jobs = os.pipe()
        self.pipe, messages = os.pipe()
        lifeline, self._lifeline = os.pipe()
        self._has_files = bool(files)
        handles = [handle_of(it) for it in (jobs, messages, lifeline, *files)]
        arguments = ["-c", _START, *map(str, handles[:3]), *map(str, sys.path)]
        environment = _NO_POOL | dict(os.environ)
        if sys.platform == "win32":
            from grundy.limits.job_objects import Confined

            self._process = Confined(arguments, environment, handles)
        else:
            self._process = subprocess.Popen(
                [sys.executable, *arguments],
                env=environment,
                pass_fds=handles,
                start_new_session=True,
            )
        for descriptor in (jobs, messages, lifeline):
            os.close(descriptor)

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def give(self, request: "_Request") -> None:
        with suppress(OSError):  # that it has died shows when its messages are read
            send(self._jobs, request)

    def stop(self, leftovers: Leftovers) -> None:
        if leftovers is Leftovers.NOTHING and not self._has_files and len(_idle) < MAX_IDLE:
            _idle.append(self)
            return
        if sys.platform != "win32" and self._process.returncode is None:
            kill_group(self._process.pid, leftovers)
        self._process.kill()
        self._process.wait()
        self.close_pipes()

    def close_pipes(self) -> None:
        for descriptor in (self._jobs, self.pipe, self._lifeline):
            os.close(descriptor)


_idle: list[_Interpreter] = []


def _taken() -> Iterator[_Interpreter]:
    """Take idle workers off the list one by one, which is atomic."""
    with suppress(IndexError):
        while True:
            yield _idle.pop()


@atexit.register
def _dismiss_idle() -> None:
    for worker in _taken():
        worker.stop(Leftovers.STATE)


def _disown_idle() -> None:
    for worker in _taken():
        worker.close_pipes()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown_idle)


@dataclass(frozen=True)
class _Request:
    """A job, with the state that a fork would have inherited."""

    pickled_job: bytes
    end: float
    folder: str | None
    environment: dict[str, str]
    path: list[str]
    arguments: list[str]
    recursion_limit: int
    cells: list[str] = field(default_factory=magic_cells)

    def job(self, budget: Budget) -> Iterator[Any]:
        if self.folder:
            os.chdir(self.folder)
        for name in os.environ.keys() - self.environment.keys():
            del os.environ[name]
        os.environ.update(_NO_POOL | self.environment)
        sys.path[:], sys.argv[:] = self.path, self.arguments
        sys.setrecursionlimit(self.recursion_limit)
        importlib.invalidate_caches()
        from_parent[:] = self.cells
        yield from pickle.loads(self.pickled_job)(budget)


def _request(pickled_job: bytes, end: float) -> _Request:
    folder = None
    with suppress(FileNotFoundError):
        folder = os.getcwd()
    limit = sys.getrecursionlimit()
    return _Request(pickled_job, end, folder, dict(os.environ), sys.path, sys.argv, limit)


def in_fresh_interpreter(job: Job[Any], end: float) -> Worker:
    """Return a worker that has begun the job."""
    files: list[int] = []
    request = _request(pack(job, files), end)
    worker = _Interpreter(files) if files else _idle_or_new()
    try:
        worker.give(request)
    except BaseException:
        worker.stop(Leftovers.STATE)
        raise
    return worker


def _idle_or_new() -> _Interpreter:
    for worker in _taken():
        if worker.is_alive:
            return worker
        worker.stop(Leftovers.STATE)
    return _Interpreter(files=())


class _Relay(io.TextIOBase):
    """Sends what the rules print to the parent's `sys.stderr`, which may be a notebook's cell."""

    encoding = "utf-8"

    def __init__(self, pipe: int) -> None:
        self._pipe, self._pid = pipe, os.getpid()

    def write(self, text: str) -> int:
        if os.getpid() != self._pid:  # the pipe is not for this worker's own forks
            os.write(2, text.encode(errors="backslashreplace"))
            return len(text)
        for start in range(0, len(text), PRINTED_AT_ONCE):
            send(self._pipe, ("printed", text[start : start + PRINTED_AT_ONCE]))
        return len(text)


def serve(*handles: int) -> None:
    """In the worker: run each job that arrives, until the parent is gone."""
    jobs, pipe, lifeline = map(descriptor_of, handles)
    end_with_parent(lifeline)
    sys.stderr = _Relay(pipe)
    isolate()
    gc.set_threshold(100_000, 20, 20)  # few of the many small objects are in cycles
    modules = {*sys.modules}
    with suppress(EOFError, BrokenPipeError):
        while True:
            request = receive(jobs)
            error = run_job(request.job, request.end, partial(_tell, pipe))
            os.chdir(os.path.abspath(os.sep))  # Windows cannot delete a folder that is in use
            _tell(pipe, "done", (_remains(modules), error))


def _tell(pipe: int, kind: str, content: object) -> None:
    send(pipe, (kind, content), pack)


def _remains(first_modules: set[str]) -> Leftovers:
    import psutil

    if has_children():
        return Leftovers.CHILDREN
    if psutil.Process().memory_info().rss > MAX_IDLE_BYTES:
        return Leftovers.STATE
    # The user may edit a module before the next job, which would not import it again.
    imported = (sys.modules[name] for name in sys.modules.keys() - first_modules)
    if any(is_users(module) and module.__spec__ for module in imported):
        return Leftovers.STATE
    return Leftovers.NOTHING
