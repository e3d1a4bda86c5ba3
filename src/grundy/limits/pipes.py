"""Objects over a pipe. `multiprocessing` has the same, but its import would delay every command.

Nothing is read ahead, so the pipe itself tells whether a message waits.
"""

import os
import pickle
import sys
from collections.abc import Callable
from typing import Any

__all__ = ["descriptor_of", "handle_of", "is_ready", "receive", "send"]

HEAD_BYTES = 8
PIPE_BYTES = 1 << 16


def send(pipe: int, message: object, dumps: Callable[[Any], bytes] = pickle.dumps) -> None:
    data = dumps(message)
    rest = memoryview(len(data).to_bytes(HEAD_BYTES) + data)
    while rest:
        rest = rest[os.write(pipe, rest) :]


def receive(pipe: int) -> Any:
    """Raises EOFError if the sender is gone."""
    return pickle.loads(_read(pipe, int.from_bytes(_read(pipe, HEAD_BYTES))))


def _read(pipe: int, size: int) -> bytearray:
    data = bytearray()
    while len(data) < size:
        if not (part := os.read(pipe, min(size - len(data), PIPE_BYTES))):
            raise EOFError
        data += part
    return data


if sys.platform == "win32":
    import _winapi
    import msvcrt
    import time

    def is_ready(pipe: int, seconds: float = 0) -> bool:
        """Poll the pipe, since Windows cannot wait for one with a timeout."""
        deadline = time.monotonic() + seconds
        try:
            while not _winapi.PeekNamedPipe(handle_of(pipe))[0]:
                if time.monotonic() >= deadline:
                    return False
                time.sleep(0.001)
        except BrokenPipeError:  # reading will say so
            pass
        return True

    def handle_of(descriptor: int) -> int:
        """Return the number by which a child knows an open file that it inherits."""
        return msvcrt.get_osfhandle(descriptor)

    def descriptor_of(handle: int) -> int:
        os.set_handle_inheritable(handle, False)
        return msvcrt.open_osfhandle(handle, os.O_NOINHERIT)

else:
    import selectors

    def is_ready(pipe: int, seconds: float = 0) -> bool:
        with selectors.DefaultSelector() as selector:
            selector.register(pipe, selectors.EVENT_READ)
            return bool(selector.select(seconds))

    def handle_of(descriptor: int) -> int:
        """Return the number by which a child knows an open file that it inherits."""
        return descriptor

    def descriptor_of(handle: int) -> int:
        os.set_inheritable(handle, False)
        return handle
