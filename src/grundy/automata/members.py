"""Counting and listing the members of a set whose coordinates are all at most a bound."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from grundy.automata.automaton import gather
from grundy.automata.predicate import Predicate

__all__ = ["count_members", "members"]

AT_ONCE = 1 << 17
Fixed: TypeAlias = tuple[int, ...]
"""The leading digits of the coordinates, one coordinate after another."""


def _endings(bounded: Predicate, length: int, fixed: Fixed, dtype: type) -> list[tuple[Any, Any]]:
    """Return for each level the transitions that go on to a member, and each state's count."""
    it, levels = bounded.automaton, []
    digits = _digits(bounded)
    counts: NDArray[Any] = it.accepting.astype(int).astype(dtype)
    for level in reversed(range(length)):
        is_useful = counts[it.targets] > 0
        for track, digit in enumerate(fixed[level::length]):
            is_useful &= digits[track] == digit
        after, counts = counts[it.targets[is_useful]], np.zeros(it.size, dtype=dtype)
        np.add.at(counts, it.sources[is_useful], after)
        if dtype is not object:
            counts = counts.clip(max=AT_ONCE + 1)
        levels.append((is_useful, counts))
    return levels[::-1]


def _digits(it: Predicate) -> list[NDArray[np.int64]]:
    radix = it.automaton.radix
    return [it.automaton.letters // radix**shift % radix for shift in reversed(range(it.arity))]


def count_members(bounded: Predicate, bound: int) -> int:
    """The set must have no member beyond the bound."""
    return int(_endings(bounded, bounded.numeration.length(bound) + 1, (), object)[0][1][0])


def members(bounded: Predicate, bound: int) -> Iterator[list[NDArray[Any]]]:
    """Yield the coordinates of all members, many at a time, sorted from the left."""
    length = bounded.numeration.length(bound) + 1
    pending: list[Fixed] = [()]
    while pending:
        levels = _endings(bounded, length, fixed := pending.pop(), np.int64)
        if (count := levels[0][1][0]) > AT_ONCE:
            pending += [(*fixed, digit) for digit in reversed(range(bounded.automaton.radix))]
        elif count:
            yield _expanded(bounded, [is_useful for is_useful, _ in levels], bound >= 1 << 62)


def _expanded(it: Predicate, levels: list[NDArray[np.bool_]], is_huge: bool) -> list[NDArray[Any]]:
    automaton, dtype = it.automaton, object if is_huge else np.int64
    digits = [column.astype(dtype) for column in _digits(it)]
    states, point = np.zeros(1, dtype=np.int64), [np.zeros(1, dtype=dtype)] * it.arity
    for level, is_useful in enumerate(levels):
        useful = np.flatnonzero(is_useful)
        offsets = automaton.sources[useful].searchsorted(np.arange(automaton.size + 1))
        owners, taken = gather(offsets, states)
        states = automaton.targets[edges := useful[taken]]
        place = it.numeration.place(len(levels) - 1 - level) if level else 0  # the first is padding
        point = [x[owners] + place * digit[edges] for x, digit in zip(point, digits, strict=True)]
    order = np.lexsort(point[::-1])
    return [x[order] for x in point]
