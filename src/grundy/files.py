"""Writing users' files."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from grundy.errors import GrundyError

__all__ = [
    "lock",
    "replacing",
    "require_writable",
    "resuming",
    "write_text",
]


def require_writable(path: Path | None) -> None:
    """Fail before long work, not after it, if `path` plainly cannot be written."""
    if path and (os.path.isdir(path) or not os.path.isdir(path.resolve().parent)):
        problem = "it is a folder" if os.path.isdir(path) else "its folder does not exist"
        raise GrundyError(f"{path}: cannot be written: {problem}")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Open a file that takes the place of `path` only once it is complete."""
    target = path.resolve()
    try:
        if target.exists() and not target.is_file():  # a pipe or device must not be replaced
            with path.open("wb") as file:
                yield file
            return
        draft = target.with_name(f".{target.name}.{os.getpid()}.part")
        try:
            with draft.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise GrundyError(f"{path}: cannot be written: {error.strerror}") from None


@contextmanager
def resuming(path: Path, checkpoint: Path) -> Iterator[BinaryIO]:
    """Like `replacing`, but the draft opens as it was left, and stays as long as `checkpoint`."""
    draft = (target := path.resolve()).with_name(f".{target.name}.part")
    try:
        draft.touch()
        with draft.open("r+b") as file:
            lock(file, path)
            try:
                yield file
                file.flush()
                os.fsync(file.fileno())
                draft.replace(target)
            finally:
                if not checkpoint.exists():
                    draft.unlink(missing_ok=True)
    except OSError as error:
        raise GrundyError(f"{path}: cannot be written: {error.strerror}") from None


def lock(file: BinaryIO, path: Path) -> None:
    """Keep other runs from the file while it is open, where the system can."""
    with suppress(ImportError):
        import fcntl

        try:
            fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            raise GrundyError(f"{path}: another run is writing it") from None
        except OSError:  # the file system has no locks
            return


def write_text(path: Path, text: str) -> None:
    """Write a whole file, and any folders that it needs."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise GrundyError(f"{path.parent}: cannot be made: {error.strerror}") from None
    with replacing(path) as file:
        file.write(text.encode())
