"""Fitting a number that is linear in pieces, up to rounding."""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grundy.guesser.features import length
from grundy.guesser.fit import fit
from grundy.limits.budget import Budget
from grundy.logic.arithmetic import combine, div, ite, operation
from grundy.logic.arrays import Columns, Mask, holds, values
from grundy.logic.sample_points import select
from grundy.logic.terms import Expr, var

__all__ = ["piecewise"]

MAX_STRIDE = 12
MAX_PIECES = 10
SEEDS = 40
TEST_LENGTH = 30.0


def piecewise(
    columns: Columns, known: NDArray[Any], hints: Sequence[Expr], budget: Budget
) -> Expr | None:
    """Return a term with the known values: a few linear pieces, each with its condition."""
    covered: dict[Expr, Mask] = {}
    left, candidates = np.ones(len(known), dtype=bool), {}
    while left.any():
        if len(covered) == MAX_PIECES:
            return None
        budget.check()
        for term in _through(columns, known, np.flatnonzero(left)):
            if term not in candidates:
                candidates[term] = values(term, columns) == known
        best = max(candidates, key=lambda t: (candidates[t] & left).sum() / (12 + length(t)))
        covered[best] = candidates[best]
        left &= ~covered[best]
    for op in ("max", "min"):
        if np.array_equal(values(extreme := operation(op, *covered), columns), known):
            return extreme
    return _decided(columns, covered, hints, budget)


def _through(columns: Columns, known: NDArray[Any], places: NDArray[np.intp]) -> Iterator[Expr]:
    """Yield terms through some of the points, with the slopes that are seen there."""
    rows = np.stack([*columns.values()], axis=1)
    table = dict(zip(map(tuple, rows.tolist()), known.tolist(), strict=True))
    for place in np.random.default_rng(0).permutation(places)[:SEEDS]:
        point, value = tuple(rows[place].tolist()), int(known[place])
        yield value
        for stride, side in itertools.product(range(1, MAX_STRIDE + 1), (1, -1)):
            ends = ((*point[:i], x + side * stride, *point[i + 1 :]) for i, x in enumerate(point))
            rises = [side * (table.get(end, value) - value) for end in ends]
            common = math.gcd(stride, *rises)
            rises, by = [rise // common for rise in rises], stride // common
            base = by * value - sum(r * x for r, x in zip(rises, point, strict=True))
            for offset in range(by if by <= 4 else 1):
                yield div(combine(zip(map(var, columns), rises, strict=True), base + offset), by)


def _decided(
    columns: Columns, covered: dict[Expr, Mask], hints: Sequence[Expr], budget: Budget
) -> Expr | None:
    """The piece that was found last is tested first, so that exceptions come before the rule."""
    (term, *others), cases = covered, []
    is_open = np.ones(len(covered[term]), dtype=bool)
    for count, piece in reversed([*enumerate(others)]):
        is_later = np.any([covered[one] for one in (term, *others[:count])], axis=0)
        matters = is_open & ~(is_later & covered[piece])
        test = fit(select(columns, matters), covered[piece][matters], hints, budget, TEST_LENGTH)
        if test is None:
            return None
        cases.append((test, piece))
        is_open &= ~holds(test, columns)
    for test, piece in reversed(cases):
        term = ite(test, piece, term)
    return term
