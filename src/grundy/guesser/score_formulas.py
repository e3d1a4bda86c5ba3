"""Guessing a formula for a table of scores."""

import itertools
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from grundy.guesser.derived import remainders
from grundy.guesser.features import length
from grundy.guesser.pieces import piecewise
from grundy.guesser.value_formulas import formulas
from grundy.limits.budget import Budget
from grundy.logic.arrays import Columns, values
from grundy.logic.sample_points import select
from grundy.logic.substitution import substitute
from grundy.logic.terms import Expr

__all__ = ["ScoreTable", "guess_score"]

SHORT = 12.0


class ScoreTable(NamedTuple):
    columns: Columns
    known: NDArray[Any]

    def agree(self, term: Expr) -> bool:
        return np.array_equal(values(term, self.columns), self.known)

    def within(self, kept: NDArray[np.bool_]) -> "ScoreTable":
        return ScoreTable(select(self.columns, kept), self.known[kept])


def guess_score(scores: ScoreTable, hints: Sequence[Expr], budget: Budget) -> Expr | None:
    """Return the shortest term that is found to fit; the scores must be whole."""
    columns, known = scores
    if not len(known) or known.dtype == object:
        return None if len(known) else 0
    found = [it.term for it in itertools.islice(formulas(columns, known, budget), 3)]
    if min(map(length, found), default=SHORT) >= SHORT:
        found += [it for it in [piecewise(columns, known, hints, budget)] if it is not None]
    if not found and len(kinds := np.unique(known)) < 128:
        for term in remainders(columns, np.searchsorted(kinds, known).astype(np.int8)):
            widened = {**columns, "_rest": values(term, columns)}
            if (fitted := piecewise(widened, known, hints, budget)) is not None:
                found.append(substitute(fitted, {"_rest": term}))
    return min(found, key=length, default=None)
