"""Nim-values of an order, from those of its parallel and series parts."""

from collections.abc import Callable, Sequence
from functools import cache, reduce
from itertools import count
from operator import xor
from typing import NamedTuple

from grundy.families.posets.down_set_search import values_after_moves
from grundy.families.posets.orders import (
    Order,
    comparables,
    components,
    layers,
    members,
    restricted,
)
from grundy.limits.budget import Budget

__all__ = ["Values", "values_of"]


class Values(NamedTuple):
    """The nim-value, the one `after` taking each element, and how they were found."""

    value: int
    after: list[int]
    method: str


def values_of(order: Order, budget: Budget) -> Values:
    """Split as far as possible, and search each different part that is left.

    Invariant: once a part is done, `after` has for its elements the values within that part alone.
    """
    near, after = comparables(order), [0] * len(order)
    search = cache(lambda prime: values_after_moves(prime, budget))
    whole = (1 << len(order)) - 1
    splits: list[tuple[int, list[int], Callable[..., int]]] = []
    values, parts = {0: 0}, [whole] if whole else []
    for part in parts:  # grows as it is read
        budget.tick("splitting the order")
        if part.bit_count() == 1:
            values[part] = 1
        elif len(pieces := components(near, part)) > 1:
            splits.append((part, pieces, _in_parallel))
            parts += pieces
        elif len(pieces := layers(order, part)) > 1:
            splits.append((part, pieces, _in_series))
            parts += pieces
        else:
            options = search(restricted(order, part))
            for element, option in zip(members(part), options, strict=True):
                after[element] = option
            taken = {*options}
            values[part] = next(value for value in count() if value not in taken)
    for part, pieces, join in reversed(splits):
        budget.tick("joining the parts")
        values[part] = join(pieces, [values.pop(piece) for piece in pieces], after)
    ways = ["series and parallel parts"] if splits else []
    if search.cache_info().misses:
        ways.append("search")
    return Values(values[whole], after, ", and ".join(ways) or "search")


def _in_parallel(pieces: Sequence[int], values: Sequence[int], after: list[int]) -> int:
    total: int = reduce(xor, values)
    for piece, value in zip(pieces, values, strict=True):
        for element in members(piece):
            after[element] ^= total ^ value
    return total


def _in_series(pieces: Sequence[int], values: Sequence[int], after: list[int]) -> int:
    """With A above B, the value is the g(A)-th natural that no option of B has.

    That is by induction on A: a move in B removes all of A, so B's options are always there. No
    value exceeds the number of elements, so `free` never runs out.
    """
    free = [*range(sum(map(int.bit_count, pieces)) + 1)]
    total = 0
    for piece, value in zip(pieces, values, strict=True):
        total, used = free[value], set()
        for element in members(piece):
            used.add(after[element])
            after[element] = free[after[element]]
        for place in sorted(used, reverse=True):
            del free[place]
    return total
