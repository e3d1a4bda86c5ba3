"""What a proof about any number of piles consists of, and how it sees a collection of them.

The sizes of piles fall into a few classes. A collection is seen as how many of its piles are in
each class, and a few further folds that those counts do not give.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grundy.errors import NoProofError
from grundy.kernel.arguments.heap_folds.folds_text import folds_text
from grundy.kernel.scope import with_constants
from grundy.limits.fuel import cached
from grundy.logic.arithmetic import add, ite, mul, sub
from grundy.logic.arrays import values
from grundy.logic.conditions import all_of, ge, ne
from grundy.logic.periods import least_solution
from grundy.logic.terms import Expr, is_linear, var
from grundy.model.folds import combined
from grundy.model.views.heaps import PILE, Fold, HeapRules, at_pile, of_pile

__all__ = [
    "COUNTERS",
    "HeapProof",
    "NotCountedError",
    "Summarised",
    "Summary",
    "constant_on",
    "counted_piles",
    "fold_of",
    "some_pile",
]

COUNTERS = "induction over totals of the piles"

Summarised = tuple[Expr, ...]
"""The counts of the classes, and then the further folds."""


class NotCountedError(NoProofError):
    """A fold does not follow from the counts and folds that a proof keeps."""


@cached(1 << 14)
def some_pile(condition: Expr) -> int | None:
    """Return the least size of a pile that meets a condition."""
    if not is_linear(condition):
        raise NotCountedError("a term about one pile is not linear")
    return least_solution(all_of((ge(var(PILE), 1), condition)), PILE)


def constant_on(sizes: Expr, term: Expr) -> int | None:
    value = at_pile(term, some_pile(sizes) or 1)
    return value if some_pile(all_of((sizes, ne(term, value)))) is None else None


@dataclass(frozen=True)
class Summary:
    classes: tuple[Expr, ...]
    further: tuple[Fold, ...]

    @property
    def folds(self) -> list[Fold]:
        return [*(Fold("sum", (ite(sizes, 1, 0),)) for sizes in self.classes), *self.further]

    def unknowns(self, label: str = "") -> Summarised:
        return tuple(var(f"_loop_{label}seen{i}") for i in range(len(self.folds)))

    def plus(self, summarised: Summarised, size: Expr) -> Summarised:
        pairs = zip(self.folds, summarised, strict=True)
        return tuple(combined(kind, [own, of_pile(term, size)]) for (kind, (term,)), own in pairs)

    def fold(
        self, summarised: Summarised, fold: Fold, shares: Sequence[Sequence[Expr]] | None = None
    ) -> Expr:
        """Return a fold over piles of which `shares[c][w]` in class c take the w-th term."""
        kind, terms = fold
        if len(set(terms)) == 1 and (own := Fold(kind, terms[:1])) in self.further:
            return summarised[self.folds.index(own)]
        shares = shares or [[count] for count in summarised[: len(self.classes)]]
        bases = [
            (it.terms[0], summarised[self.folds.index(it)])
            for it in self.further
            if it.kind == "sum"
        ]
        for base, known in ((0, 0), *bases) if kind == "sum" else ():
            gains = [
                constant_on(sizes, sub(term, base)) for sizes in self.classes for term in terms
            ]
            if None not in gains:
                pairs = zip((share for row in shares for share in row), gains, strict=True)
                return add(known, *(mul(share, gain or 0) for share, gain in pairs))
        raise NotCountedError(f"a {kind} over the piles does not follow from those that are kept")


@dataclass(frozen=True)
class HeapProof:
    """A proof that `wins` says who wins each collection of piles that meets `starts`.

    `facts` holds of the summary of every collection. The other conditions are in the names of
    `folds`, and those of `modes` also in the extra state. A state's rank is the sum of `rank` over
    its piles, and of its extra state by `weights`.
    """

    game: str
    constants: Mapping[str, str]
    rules: HeapRules
    summary: Summary
    facts: Expr
    folds: Mapping[str, Fold]
    modes: tuple[Expr, ...]  # where the mover wins
    rank: Expr
    weights: Mapping[str, int]
    wins: Expr
    starts: Expr = True
    method = COUNTERS

    def text(self, condition: Expr) -> str:
        return folds_text(condition, self.folds, self.rules.position[0], is_row=self.rules.is_row)

    @property
    def scope(self) -> str:
        narrowed = "" if self.starts is True else f" with {self.text(self.starts)}"
        return with_constants(f"{self.rules.scope}{narrowed}", self.constants)


def fold_of(fold: Fold, sizes: NDArray[Any], counts: NDArray[np.int64]) -> NDArray[Any]:
    """Return a fold for each row of `counts`, which has a column for each of the `sizes`."""
    own = values(fold.terms[0], {PILE: sizes})
    if fold.kind == "sum":
        return np.asarray(counts @ own)
    if fold.kind == "xor":
        return np.asarray(np.bitwise_xor.reduce(counts % 2 * own, axis=1))
    present = (counts > 0) * own
    if fold.kind == "min":
        present = np.where(present > 0, present, present.max(axis=1, initial=0)[:, None])
    return np.asarray(getattr(present, fold.kind)(axis=1))


def counted_piles(piles: Sequence[int]) -> tuple[NDArray[Any], NDArray[np.int64]]:
    """Return the different sizes but 0, and how many piles have each. A last size has none."""
    counts, is_small = Counter(filter(None, piles)), sum(piles) < 1 << 50
    sizes = np.array([*counts, 1], dtype=np.int64 if is_small else object)
    return sizes, np.array([*counts.values(), 0], dtype=np.int64)
