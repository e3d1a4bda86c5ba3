"""Guessing who wins on a `Row` from one total: over all, odd or even places, of cells or gaps."""

import itertools
from collections.abc import Iterator, Mapping

from grundy.kernel.arguments.row_folds.row_proof import PLACES, Order, RowPattern
from grundy.logic.arithmetic import add, div, ite, mod, operation
from grundy.logic.conditions import eq, ge
from grundy.logic.terms import var

__all__ = ["orders_of", "row_patterns"]

MODULI = (None, 2, 3, 4, 5)
MAX_REMAINDER = 8


def orders_of(wins: Mapping[tuple[int, ...], bool]) -> list[Order]:
    """Return the orders that all these rows are in, the strictest first."""
    orders = itertools.starmap(Order, ((1, 1), (1, 0), (0, 1), (0, 0)))
    return [order for order in orders if all(map(order.holds, wins))]


def row_patterns(wins: Mapping[tuple[int, ...], bool]) -> Iterator[RowPattern]:
    """Yield the patterns that fit all these rows, the simplest first."""
    x, i = var("x"), var("i")
    terms = [x, *(mod(x, by) for by in range(2, MAX_REMAINDER + 1)), operation("min", x, 1)]
    terms += [add(x, 1), div(x, 2), ite(eq(x, 1), 1, 0)]
    terms += [
        ite(test, place, 0) for test in (eq(mod(x, 2), 1), ge(x, 1)) for place in (i, add(i, -1))
    ]
    rows = sorted(wins, key=sum, reverse=True)  # a wrong pattern soon fails on a large row
    for term, order in itertools.product(terms, (None, *orders_of(wins))):
        for places, modulus in itertools.product(PLACES, MODULI):
            pattern = RowPattern(term, places, modulus, order)
            if all(bool(pattern.fold(row)) == wins[row] for row in rows):
                yield pattern
