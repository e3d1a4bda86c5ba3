"""The command's standard streams: UTF-8 in files and pipes, and no traceback when they fail."""

import errno
import io
import os
import sys
from typing import Any, TextIO

from grundy.errors import GrundyError

__all__ = ["open_streams", "stop_when_unread"]

_READER_IS_GONE = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)


class _Output(io.FileIO):
    """After a failure it drops what is written, so that the command reaches its own exit code."""

    is_needed = False  # whether a failure other than a closed pipe is an error
    stops_when_unread = False
    _has_failed = False

    def write(self, data: Any) -> int:
        if self._has_failed:
            return len(data)
        try:
            return super().write(data)
        except OSError as error:
            self._has_failed = True
            if error.errno in _READER_IS_GONE:
                if self.stops_when_unread:
                    raise BrokenPipeError from None
            elif self.is_needed:
                raise GrundyError(f"the output cannot be written: {error.strerror}") from None
            return len(data)


def open_streams() -> None:
    # A stream that was closed must not leave its number to the next file that is opened.
    while (spare := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(spare, True)
    os.close(spare)
    sys.stdout = _reopened(sys.stdout, 1, is_needed=True)
    sys.stderr = _reopened(sys.stderr, 2, is_needed=False)


def _reopened(stream: Any, descriptor: int, *, is_needed: bool) -> TextIO:
    if isinstance(stream, io.TextIOWrapper) and stream.isatty():
        stream.reconfigure(errors="backslashreplace")
        return stream
    output = _Output(descriptor, "w", closefd=False)
    output.is_needed = is_needed
    by_line = stream is None or stream.line_buffering or stream.write_through
    buffer = io.BufferedWriter(output)
    return io.TextIOWrapper(buffer, "utf-8", "backslashreplace", line_buffering=by_line)


def stop_when_unread() -> None:
    """Let printing raise BrokenPipeError, once, when the reader of stdout is gone."""
    output = getattr(getattr(sys.stdout, "buffer", None), "raw", None)
    if isinstance(output, _Output):
        output.stops_when_unread = True
