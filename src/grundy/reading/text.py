"""The bytes and the text of users' files."""

import codecs
from pathlib import Path

from grundy.errors import GrundyError, TooLargeError

__all__ = ["decode", "read_bytes"]

MAX_FILE_BYTES = 64 << 20


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise GrundyError(f"{path}: cannot be read: {error.strerror}") from None
    if len(data) > MAX_FILE_BYTES:
        raise TooLargeError(f"{path}: the file is larger than {MAX_FILE_BYTES >> 20} MB")
    return data


def decode(data: bytes) -> str:
    """Return the text of a file saved as UTF-8, as UTF-16 with its mark, or by older Windows."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")
