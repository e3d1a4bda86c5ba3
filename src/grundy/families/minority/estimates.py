"""Means over independent runs, with confidence intervals."""

import math
import time
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from flint import arb
from numpy.typing import NDArray

from grundy.families.minority.minority_constants import MAX_BYTES, Rules
from grundy.families.minority.seeded_run import Measures, Run
from grundy.families.minority.turn_kernels import play
from grundy.limits.budget import Budget
from grundy.native.compiler import kernel
from grundy.native.threads import in_parallel, thread_count

__all__ = ["CONFIDENCE", "Estimate", "Sample", "samples", "student_factor"]

CONFIDENCE = 0.95
BATCH_SECONDS = 0.25
NEARLY_NORMAL = 10_000  # degrees of freedom; more would narrow the interval by under 0.02%


class Estimate(NamedTuple):
    value: float
    lower: float
    upper: float


class Sample(NamedTuple):
    runs: int
    ratio: Estimate  # of the variance to that of coin tossing
    success: Estimate


def student_factor(freedom: int) -> float:
    """Return the t that Student's distribution exceeds in size with chance 1 - CONFIDENCE."""
    freedom = min(freedom, NEARLY_NORMAL)
    low, high = 1.9, 13.0
    while high - low > 1e-7:
        t = (low + high) / 2
        within = arb(t * t / (freedom + t * t)).beta_lower(0.5, freedom / 2, regularized=True)
        low, high = (t, high) if float(within) < CONFIDENCE else (low, t)
    return high


def _estimate(values: NDArray[np.float64], most: float) -> Estimate:
    """Estimate over whole runs, which are independent, unlike the turns of one run."""
    mean, count = float(values.mean()), len(values)
    margin = student_factor(count - 1) * float(values.std(ddof=1)) / math.sqrt(count)
    return Estimate(mean, max(0.0, mean - margin), min(most, mean + margin))


def samples(rules: Rules, runs: int, seed: int, budget: Budget) -> Iterator[Sample]:
    """Yield the sample so far, now and then. The last is the same for any number of threads."""

    def measure(number: int) -> Measures:
        return Run(rules, seed, number).measured(budget)

    kernel(play)  # compiled once, before the threads start
    has_room = rules._bytes * thread_count() <= 4 * MAX_BYTES
    found: list[Measures] = []
    size, due = max(2, thread_count()) if has_room else 2, time.monotonic() + BATCH_SECONDS
    while len(found) < runs:
        budget.tick("simulating", len(found), runs)
        numbers, started = range(len(found), min(runs, len(found) + size)), time.monotonic()
        found += in_parallel(measure, numbers) if has_room else map(measure, numbers)
        size *= 2 if (now := time.monotonic()) - started < BATCH_SECONDS else 1
        if len(found) == runs or now > due or budget.seconds < 2 * BATCH_SECONDS:
            variances, successes = np.array(found).T
            ratio = _estimate(variances / float(rules._coin_variance), rules.agents)
            yield Sample(len(found), ratio, _estimate(successes, 1.0))
            due = now + BATCH_SECONDS
