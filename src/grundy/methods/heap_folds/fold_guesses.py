"""Guessing that the winner depends on a few totals of the piles, and how."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from grundy.automata.constructions import scrambled
from grundy.guesser.fit import fit
from grundy.kernel.arguments.heap_folds.heap_proof import fold_of
from grundy.limits.budget import Budget
from grundy.logic.arithmetic import ite, mod
from grundy.logic.arrays import Columns, Mask
from grundy.logic.conditions import eq, ge
from grundy.logic.terms import Expr, names_in, var
from grundy.model.views.heaps import PILE, Fold

__all__ = ["PileTable", "patterns_in_totals"]

MAX_MODULUS = 8
MAX_TRIED = 6
FORMULA_LENGTH = 45.0


class PileTable(NamedTuple):
    """States of one mode: their number of piles of each size, their extra state, and who wins."""

    counts: NDArray[np.int64]
    extras: Columns
    won: Mask


def _counting(test: Expr) -> Fold:
    return Fold("sum", (ite(test, 1, 0),))


def _families(tests: Iterable[Expr]) -> Iterator[tuple[Fold, ...]]:
    size = var(PILE)
    usual = [Fold("sum", (1,)), *(Fold(kind, (size,)) for kind in ("sum", "xor", "max", "min"))]
    usual += map(
        _counting,
        dict.fromkeys((eq(size, 1), eq(mod(size, 2), 1), ge(size, 2), eq(size, 2), *tests)),
    )
    for count in (0, 1, 2, 3):
        yield from itertools.combinations(usual[:14], count)
    for by in range(2, MAX_MODULUS + 1):
        yield from ((Fold("xor", (mod(size, by),)), *more) for more in [(), (usual[0],)])
        remainders = [_counting(eq(mod(size, by), rest)) for rest in range(by)]
        if by % 2 == 0:
            yield _counting(eq(mod(size, 2), 1)), *remainders[::2]
        yield from ((*remainders, *more) for more in [(), *zip(usual, strict=True)])


def patterns_in_totals(
    tables: Sequence[PileTable], tests: Iterable[Expr], budget: Budget
) -> Iterator[tuple[dict[str, Fold], list[Expr]]]:
    """Yield named totals, and in them where the mover wins in each mode; the likeliest first."""
    known: dict[Fold, list[NDArray[Any]]] = {}

    def columns(fold: Fold) -> list[NDArray[Any]]:
        if fold not in known:
            known[fold] = [
                fold_of(fold, np.arange(1, t.counts.shape[1] + 1), t.counts) for t in tables
            ]
        return known[fold]

    def cases(family: Sequence[Fold]) -> int | None:
        """Return how many cases the totals tell apart, if they settle the winner."""
        count = 0
        for i, table in enumerate(tables):
            keys = np.zeros(len(table.won), dtype=np.int64)
            for column in (*(columns(fold)[i] for fold in family), *table.extras.values()):
                keys = scrambled(keys + column).view(np.int64)
            if np.isin(keys[table.won], keys[~table.won]).any():
                return None
            count += len(np.unique(keys))
        return count

    scored = {}
    for family in _families(tests):
        budget.check()
        if cases(family) is not None:
            for fold in family[::-1]:
                fewer = tuple(other for other in family if other != fold)
                family = fewer if cases(fewer) is not None else family
            scored[family] = (cases(family) or 0) * (1 + len(family))
    for family in sorted(scored, key=scored.__getitem__)[:MAX_TRIED]:
        named = {f"_loop_total{i}": fold for i, fold in enumerate(family)}
        patterns: list[Expr] = []
        for i, table in enumerate(tables):
            own = {name: columns(fold)[i] for name, fold in named.items()} | dict(table.extras)
            rows = np.unique(np.array([table.won, *own.values()]), axis=1)
            found = fit(
                dict(zip(own, rows[1:], strict=True)),
                rows[0] > 0,
                patterns[:1],
                budget,
                FORMULA_LENGTH,
            )
            if found is None:
                break
            patterns.append(found)
        else:
            used = frozenset().union(*map(names_in, patterns))
            yield {name: fold for name, fold in named.items() if name in used}, patterns
