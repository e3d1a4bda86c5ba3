"""Writing users' files."""

import errno
import os
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import combinations
from pathlib import Path
from typing import BinaryIO

from grundy.errors import GrundyError

__all__ = [
    "beside",
    "replacing",
    "require_apart",
    "require_writable",
    "resuming",
    "write_text",
]


def require_writable(path: Path | None) -> None:
    """Fail before long work, not after it, if `path` plainly cannot be written."""
    if path and (os.path.isdir(path) or not os.path.isdir(_followed(path).parent)):
        problem = "it is a folder" if os.path.isdir(path) else "its folder does not exist"
        raise GrundyError(f"{path}: cannot be written: {problem}")


def require_apart(outputs: Sequence[Path], inputs: Iterable[Path]) -> None:
    """Refuse an output that is an input or another output, under whatever name."""
    for one, other in combinations(outputs, 2):
        if _followed(one) == _followed(other) or _is_same_file(one, other):
            raise GrundyError(f"{one} and {other} must be different files; choose another name")
    for source in inputs:
        for output in outputs:
            if _is_same_file(output, source):
                raise GrundyError(
                    f"{output}: writing it would replace the input {source}; choose another name"
                )


def _followed(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _is_same_file(one: Path, other: Path) -> bool:
    """Writing to a pipe or a device replaces nothing, so those do not count."""
    return os.path.isfile(one) and os.path.isfile(other) and one.samefile(other)


def beside(path: Path, purpose: str) -> Path:
    """Return the hidden file that serves the writing of `path`."""
    target = _followed(path)
    return target.parent / f".{target.name}.{purpose}"


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Open a file that takes the place of `path` only once it is complete."""
    with _explaining_failure(path):
        if path.exists() and not path.is_file():  # a pipe or device must not be replaced
            with path.open("wb") as file:
                yield file
            return
        draft = beside(path, f"{os.getpid()}.part")
        try:
            _create(draft, path)
            with draft.open("wb") as file:
                yield file
            _put_in_place(draft, path)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def resuming(path: Path, checkpoint: Path) -> Iterator[Path]:
    """Yield a draft of `path` as it was left; it stays as long as `checkpoint` does.

    The draft takes the place of `path` at the end, and must be closed by then.
    """
    draft = beside(path, "part")
    with _explaining_failure(path), _locking(path):
        try:
            _create(draft, path)
            yield draft
            _put_in_place(draft, path)
        finally:
            if not checkpoint.exists():
                draft.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    """Write a whole file in UTF-8, and any folders that it needs."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise GrundyError(f"{path.parent}: cannot be made: {error.strerror}") from None
    with replacing(path) as file:
        file.write(text.encode())


@contextmanager
def _explaining_failure(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:  # the command ends quietly if its reader has left
        raise
    except OSError as error:
        raise GrundyError(f"{path}: cannot be written: {error.strerror}") from None


def _create(draft: Path, path: Path) -> None:
    """Others can read the draft only if they can read the file that it will replace."""
    draft.touch(path.stat().st_mode & 0o666 | 0o600 if path.exists() else 0o666)


def _put_in_place(draft: Path, path: Path) -> None:
    with draft.open("r+b") as file:
        os.fsync(file.fileno())
    with suppress(OSError):  # there is no file yet, or the file system has no permissions
        shutil.copymode(path, draft)
    draft.replace(_followed(path))  # Windows renames only a closed file


@contextmanager
def _locking(path: Path) -> Iterator[None]:
    """Keep other runs from writing `path`. The lock is a file of its own, as it stays open."""
    lock = beside(path, "lock")
    file = lock.open("ab")
    if not _take_lock(file):
        file.close()
        raise GrundyError(f"{path}: another run is writing it")
    try:
        yield
    finally:
        file.close()
        with suppress(OSError):  # on Windows, the next run may have it open already
            lock.unlink()


def _take_lock(file: BinaryIO) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:  # any other error means that the file system has no locks
        return error.errno not in (errno.EACCES, errno.EAGAIN)
    return True
