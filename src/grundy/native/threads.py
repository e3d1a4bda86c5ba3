"""Running compiled work on several cores."""

import os
import threading
from collections.abc import Callable, Iterable
from typing import TypeVar, cast

from grundy.errors import GrundyError, shorten
from grundy.limits.fuel import spend, spent

__all__ = ["alongside", "in_parallel", "thread_count"]

T = TypeVar("T")
R = TypeVar("R")
MAX_THREADS = 16


def thread_count() -> int:
    """Return GRUNDY_THREADS, or else the number of cores that this process may use."""
    if chosen := os.environ.get("GRUNDY_THREADS"):
        if not chosen.isdecimal() or not 1 <= int(chosen) <= 1024:
            raise GrundyError(f"GRUNDY_THREADS must be from 1 to 1024, not {shorten(chosen)}")
        return int(chosen)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MAX_THREADS)


def alongside(work: Callable[[], R], other: Callable[[], object]) -> R:
    """Return the result of `work`, while another core does something else."""
    return cast(R, in_parallel(lambda task: task(), (work, other))[0])


def in_parallel(work: Callable[[T], R], parts: Iterable[T]) -> list[R]:
    """Return the result for each part. The caller pays the fuel of all threads.

    No thread outlives the call, so forking stays safe.
    """
    listed = list(parts)
    pending = iter(list(enumerate(listed)))  # taking from it is atomic
    results: dict[int, R] = {}
    errors: list[Exception] = []
    prices: list[int] = []

    def serve() -> None:
        try:
            for place, part in pending:
                results[place] = work(part)
        except Exception as error:
            errors.append(error)

    def assist() -> None:
        serve()
        prices.append(spent())

    helpers = [threading.Thread(target=assist) for _ in range(min(thread_count(), len(listed)) - 1)]
    for helper in helpers:
        helper.start()
    try:
        serve()
    finally:
        for helper in helpers:
            helper.join()
    spend(sum(prices))
    if errors:
        raise errors[0]
    return [results[place] for place in range(len(listed))]
