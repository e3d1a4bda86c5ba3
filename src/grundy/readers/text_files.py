"""The bytes, the text and the lines of users' files."""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from grundy.errors import GrundyError, TooLargeError

__all__ = ["decode", "input_path", "lines_of", "read_bytes", "read_text", "visible"]

MAX_FILE_BYTES = 64 << 20
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_BLOCK = 1 << 16
_INVISIBLE = re.compile("[\ufeff\x1a\u00ad\u200b\u200e\u200f\u2060]")
_LINE_END = re.compile(r"\r\n?|\n")
# What UTF-16 without its mark, a binary file, or broken text after a mark turns into.
_NO_TEXT = ("\0", "ï»¿")


class _Held(type(Path())):  # type: ignore[misc]
    """The path of a pipe, with the bytes that were read from it."""

    content = b""

    def __reduce__(self) -> tuple[Any, ...]:
        return _held, (str(self), self.content)


def _held(name: str, content: bytes) -> Path:
    path = _Held(name)
    path.content = content
    return path


def input_path(name: str) -> Path:
    """Return a path that any process can read, any number of times; "-" is the standard input.

    A pipe gives its content once, and only to this process, so it is read now.
    """
    if name == "-":
        return _held(name, _limited(sys.stdin.buffer, name))
    path = Path(name)
    if name.startswith(("/dev/", "/proc/")) or (os.path.exists(name) and not os.path.isfile(name)):
        return _held(name, read_bytes(path))
    return path


def read_bytes(path: Path) -> bytes:
    if isinstance(path, _Held):
        return path.content
    try:
        with path.open("rb") as file:
            return _limited(file, path)
    except OSError as error:
        raise GrundyError(f"{path}: cannot be read: {error.strerror}") from None


def _limited(file: BinaryIO, name: object) -> bytes:
    data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise TooLargeError(f"{name}: the file is larger than {MAX_FILE_BYTES >> 20} MB")
    return data


def decode(data: bytes, source: object = "the input", declared: str | None = None) -> str:
    """Return `data` as text, in the encoding that it `declared` or else one of `ENCODINGS`.

    >>> decode(b"caf\\xe9"), decode(b"\\xff\\xfe3\\x00")
    ('café', '3')
    """
    from charset_normalizer import from_bytes

    # With no sample to judge, the first encoding that fits every byte wins. Judging by how
    # much it looks like prose would misread short files of names and symbols.
    match = from_bytes(
        data,
        steps=1,
        chunk_size=0,
        cp_isolation=[*ENCODINGS, declared] if declared else ENCODINGS,
        preemptive_behaviour=declared is not None,
    ).best()
    if match is None or any(sign in str(match) for sign in _NO_TEXT):
        raise GrundyError(
            f"{source}: this is not text in UTF-8, in UTF-16 with a byte-order mark, or in "
            "Windows-1252; save it as UTF-8 text, or from a spreadsheet as CSV"
        )
    return str(match)


def read_text(path: Path) -> str:
    return decode(read_bytes(path), path)


def visible(text: str) -> str:
    """Return the text without the marks that joining files or pasting from a page leaves in it."""
    return _INVISIBLE.sub("", text)


def lines_of(text: str) -> Iterator[str]:
    """Yield the lines of a text, without holding them all."""
    start = 0
    while start < len(text):
        line_end = _LINE_END.search(text, start + _BLOCK)
        end = line_end.end() if line_end else len(text)
        yield from text[start:end].splitlines()
        start = end
