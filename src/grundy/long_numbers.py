"""Python refuses to turn integers of over 4,300 digits into text, but positions may be longer."""

import sys
import threading
from contextlib import ContextDecorator

__all__ = ["any_digits"]


class _AnyDigits(ContextDecorator):
    """Lifts that limit. It is the whole interpreter's, so the last thread to leave puts it back."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._inside = 0
        self._limit = 0

    def __enter__(self) -> None:
        with self._lock:
            if self._inside == 0:
                self._limit = sys.get_int_max_str_digits()
                sys.set_int_max_str_digits(0)
            self._inside += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._inside -= 1
            if self._inside == 0:
                sys.set_int_max_str_digits(self._limit)


any_digits = _AnyDigits()
