"""The meter of counted work. It reads the same for the same input, however fast the machine is.

Each expensive step pays a price that depends only on its input. Prices are whole numbers, about
the nanoseconds that the step takes on a current core, and one fuel is 10**9 of them.
"""

import threading
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar, cast

__all__ = ["FUEL", "cached", "spend", "spent", "start_afresh"]

F = TypeVar("F", bound=Callable[..., Any])

FUEL = 10**9


class _Meter(threading.local):
    spent = 0


_meter = _Meter()
_cache_clearers: list[Callable[[], None]] = []


def spend(price: int) -> None:
    _meter.spent += price


def spent() -> int:
    """Return the sum of the prices that this thread has paid."""
    return _meter.spent


def cached(size: int) -> Callable[[F], F]:
    """Like `lru_cache`, for a function that spends fuel: `start_afresh` empties its cache."""

    def decorate(function: F) -> F:
        remembering = lru_cache(maxsize=size, typed=True)(function)
        _cache_clearers.append(remembering.cache_clear)
        return cast(F, remembering)

    return decorate


def start_afresh() -> None:
    """Forget earlier work, so that what follows costs the same as in a new process."""
    _meter.spent = 0
    for clear in _cache_clearers:
        clear()
