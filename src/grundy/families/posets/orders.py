"""Finite orders as bit sets.

An `Order` has, for each element, the set of those at or above it. Elements are numbered so that
none lies above a later one.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import TypeAlias

from grundy.errors import GrundyError, TooLargeError

__all__ = [
    "Order",
    "beside",
    "chain",
    "closure",
    "comparables",
    "components",
    "covers",
    "layers",
    "members",
    "require_size",
    "restricted",
    "stacked",
]

Order: TypeAlias = tuple[int, ...]
MAX_ELEMENTS = 10_000
SHOWN_CYCLE = 12


def members(bits: int) -> Iterator[int]:
    while bits:
        yield (lowest := bits & -bits).bit_length() - 1
        bits ^= lowest


def require_size(size: int) -> None:
    if size > MAX_ELEMENTS:
        raise TooLargeError(f"an order has up to {MAX_ELEMENTS:,} elements, not {size:,}")


def closure(
    elements: Iterable[Hashable], edges: Iterable[tuple[Hashable, Hashable]]
) -> tuple[tuple[Hashable, ...], Order]:
    """Return the elements, numbered, and the least order in which each edge (a, b) has a <= b."""
    below: dict[Hashable, list[Hashable]] = {element: [] for element in elements}
    for lower, upper in edges:
        below.setdefault(lower, [])
        below.setdefault(upper, [])
        if lower != upper:
            below[upper].append(lower)
        require_size(len(below))
    require_size(len(below))
    try:
        names = tuple(TopologicalSorter(below).static_order())
    except CycleError as error:
        cycle = [*map(str, error.args[1])]
        if len(cycle) > SHOWN_CYCLE + 1:
            cycle[SHOWN_CYCLE:-1] = ["..."]
        raise GrundyError(f"this is no order: it has the cycle {' < '.join(cycle)}") from None
    places = {name: place for place, name in enumerate(names)}
    order = [1 << place for place in range(len(names))]
    for name in reversed(names):
        for lower in below[name]:
            order[places[lower]] |= order[places[name]]
    return names, tuple(order)


def chain(size: int) -> Order:
    return tuple((1 << size) - (1 << place) for place in range(size))


def beside(first: Order, second: Order) -> Order:
    return (*first, *(above << len(first) for above in second))


def stacked(lower: Order, upper: Order) -> Order:
    top = (1 << len(upper)) - 1 << len(lower)
    return beside(tuple(above | top for above in lower), upper)


def covers(order: Order, element: int) -> Iterator[int]:
    """Yield the elements that lie directly above one."""
    rest = order[element] ^ 1 << element
    while rest:
        yield (cover := next(members(rest)))
        rest &= ~order[cover]


def comparables(order: Order) -> list[int]:
    """Return for each element the set of those at, above or below it."""
    below = [1 << element for element in range(len(order))]
    for element in range(len(order)):
        for cover in covers(order, element):
            below[cover] |= below[element]
    return [down | up for down, up in zip(below, order, strict=True)]


def components(near: Sequence[int], part: int) -> list[int]:
    """Split a set into the parts between which nothing is comparable."""
    found = []
    while part:
        waiting = part & -part
        rest = part ^ waiting
        while waiting and rest:
            last = waiting.bit_length() - 1
            reached = near[last] & rest
            waiting, rest = waiting ^ 1 << last | reached, rest ^ reached
        found.append(part ^ rest)
        part = rest
    return found


def layers(order: Order, part: int) -> list[int]:
    """Split a set into parts of which each lies wholly above those before it."""
    found, rest, above_all = [], part, part
    for element in members(part):
        above_all &= order[element]
        later = rest >> element + 1 << element + 1
        if above_all & later == later:
            found.append(rest ^ later)
            rest = later
    return found


def restricted(order: Order, part: int) -> Order:
    """Return the order on a set, with its elements numbered from 0."""
    places = [*members(part)]
    if places[-1] - places[0] + 1 == len(places):
        return tuple((order[place] & part) >> places[0] for place in places)
    digits = (f"{order[place]:0{len(order)}b}"[::-1] for place in places)
    return tuple(int("".join([row[place] for place in reversed(places)]), 2) for row in digits)
