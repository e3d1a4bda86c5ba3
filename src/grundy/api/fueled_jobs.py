"""Bounding a job by fuel, so that its result is the same on a slow machine."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import TypeVar

from grundy.errors import GrundyError
from grundy.limits.budget import Budget, OutOfTimeError
from grundy.limits.child import Job
from grundy.limits.fuel import start_afresh
from grundy.results.claim_check import Check
from grundy.results.result import Result

__all__ = ["check_without_fuel", "ending_with", "result_without_fuel", "with_fuel"]

T = TypeVar("T")

_WORDINGS = {"the time ran out": "the fuel ran out", "a longer --timeout": "more --fuel"}


def with_fuel(job: Job[T], fuel: float | None) -> Job[T]:
    if fuel is None:
        return job
    if not (isinstance(fuel, int | float) and fuel > 0):
        raise GrundyError(f"the fuel must be a positive number, not {fuel!r}")
    return partial(_run_fueled, job, fuel)


def _run_fueled(job: Job[T], fuel: float, budget: Budget) -> Iterator[T]:
    start_afresh()
    return job(budget.fueled(fuel))


def ending_with(reworded: Callable[[T], T], results: Iterator[T], budget: Budget) -> Iterator[T]:
    """Yield the results. If fuel bounded them and time did not, yield the last again, reworded.

    Each result is written as if the time ended just after it; only now is it known that it did not.
    """
    last = None
    try:
        for last in results:
            yield last
    except OutOfTimeError:
        if last is None or not budget.is_fueled:
            raise
    if last is not None and budget.is_fueled and not budget.is_late:
        yield reworded(last)


def result_without_fuel(result: Result) -> Result:
    """Return the result of a search that ran out of fuel wherever it says that time ran out."""
    return replace(
        result,
        scope=_of_fuel(result.scope),
        reason=result.reason and _of_fuel(result.reason),
        positions=tuple(replace(it, note=it.note and _of_fuel(it.note)) for it in result.positions),
        members=tuple(map(result_without_fuel, result.members)),
    )


def check_without_fuel(check: Check) -> Check:
    return replace(
        check, scope=_of_fuel(check.scope), reason=check.reason and _of_fuel(check.reason)
    )


def _of_fuel(text: str) -> str:
    for of_time, of_fuel in _WORDINGS.items():
        text = text.replace(of_time, of_fuel)
    return text
