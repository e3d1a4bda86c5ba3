"""The bytes, the text and the lines of users' files."""

import re
from collections.abc import Iterator
from pathlib import Path

from grundy.errors import GrundyError, TooLargeError

__all__ = ["decode", "lines_of", "read_bytes", "read_text"]

MAX_FILE_BYTES = 64 << 20
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_BLOCK = 1 << 16
_LINE_END = re.compile(r"\r\n?|\n")
# What UTF-16 without its mark, a binary file, or broken text after a mark turns into.
_NO_TEXT = ("\0", "ï»¿")

_piped: dict[Path, bytes] = {}


def read_bytes(path: Path) -> bytes:
    """Return the content of a file. That of a pipe is kept, since it comes only once."""
    if path in _piped:
        return _piped[path]
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
            is_pipe = not file.seekable()
    except OSError as error:
        raise GrundyError(f"{path}: cannot be read: {error.strerror}") from None
    if len(data) > MAX_FILE_BYTES:
        raise TooLargeError(f"{path}: the file is larger than {MAX_FILE_BYTES >> 20} MB")
    if is_pipe:
        _piped[path] = data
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


def lines_of(text: str) -> Iterator[str]:
    """Yield the lines of a text, without holding them all."""
    start = 0
    while start < len(text):
        line_end = _LINE_END.search(text, start + _BLOCK)
        end = line_end.end() if line_end else len(text)
        yield from text[start:end].splitlines()
        start = end
