"""The shapes that hold natural numbers, and whose values can be listed."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import Any

from grundy.errors import shorten
from grundy.rules.shapes.shape import LENGTHS, Shape, ShapeError, Sort, natural, shorter
from grundy.rules.vocabulary import Heaps, Row

__all__ = ["MANY_PILES", "NUMBER", "HeapsShape", "NumberShape", "RowShape"]

MANY_PILES = 24
MAX_BOUND = 200  # no memory holds the partitions of more
MAX_SAMPLED = 9


class NumberShape(Shape):
    annotation, name, sort, empty, is_listed = int, "number", Sort.INT, 0, True

    def parse(self, name: str, value: Any) -> int:
        return natural(name, value)

    def sample(self, rng: Random, scale: int) -> int:
        """Some are small and some nearly equal, since that is what guards test."""
        low, high = rng.choice(((0, scale), (0, scale), (0, scale), (0, 4), (scale, scale + 2)))
        return rng.randint(low, high)

    def shrink(self, value: int) -> Iterator[int]:
        return (less for less in dict.fromkeys((0, value // 2, value - 1)) if 0 <= less < value)

    def size(self, value: int) -> int:
        return value

    def size_text(self, name: str) -> str:
        return name

    def upto(self, bound: int) -> range:
        return range(bound + 1)

    def count(self, bound: int) -> int:
        return bound + 1


NUMBER = NumberShape()


class _ListShape(Shape):
    sort, empty, is_listed = Sort.SEQ, (), True
    members: str

    def show(self, value: tuple[int, ...], width: int) -> str:
        if len(value) <= MANY_PILES:
            return shorten(value, width)
        a, b, c, last = (shorten(member, width // 4) for member in (*value[:3], value[-1]))
        return f"({a}, {b}, {c}, ..., {last}; {len(value):,} {self.members})"

    def shrink(self, value: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
        yield from shorter(value)
        for i, member in enumerate(value):
            for less in NUMBER.shrink(member):
                yield self.parse("", (*value[:i], less, *value[i + 1 :]))


class HeapsShape(_ListShape):
    annotation, name, members = Heaps, "Heaps", "piles"

    def parse(self, name: str, value: Any) -> tuple[int, ...]:
        if not isinstance(value, Iterable):
            raise ShapeError(f"{name} must be a collection of piles, not {shorten(value)}")
        piles = [p if type(p) is int and p >= 0 else natural("a pile", p) for p in value]
        return tuple(sorted(filter(None, piles)))

    def sample(self, rng: Random, scale: int) -> tuple[int, ...]:
        count = rng.choice((*LENGTHS[:-1], scale if scale <= MAX_SAMPLED else 1))
        return self.parse("", rng.choices((1, 2, scale, scale + 1, rng.randint(0, scale)), k=count))

    def size(self, value: tuple[int, ...]) -> int:
        return sum(value)

    def size_text(self, name: str) -> str:
        return f"sum({name})"

    def upto(self, bound: int) -> Sequence[tuple[int, ...]]:
        return [piles for total in range(bound + 1) for piles in _partitions(total)]

    def count(self, bound: int) -> int:
        counts = [1] + [0] * min(bound, MAX_BOUND)
        for pile, total in itertools.combinations_with_replacement(range(1, len(counts)), 2):
            counts[total] += counts[total - pile]
        return sum(counts)


class RowShape(_ListShape):
    annotation, name, members = Row, "Row", "cells"

    def parse(self, name: str, value: Any) -> tuple[int, ...]:
        if not isinstance(value, Iterable) or isinstance(value, str | set | frozenset):
            raise ShapeError(f"{name} must be a Row, not {shorten(value)}")
        return tuple([n if type(n) is int and n >= 0 else natural("a cell", n) for n in value])

    def sample(self, rng: Random, scale: int) -> tuple[int, ...]:
        """Half of the rows rise, as those of tokens on a line do."""
        count = rng.choice(LENGTHS)
        cells = [rng.choice((0, 1, scale, rng.randint(0, scale + 1))) for _ in range(count)]
        if rng.random() < 0.5:
            return tuple(itertools.accumulate(cell + 1 for cell in cells))
        return tuple(cells)

    def size(self, value: tuple[int, ...]) -> int:
        return sum(value) + len(value)

    def size_text(self, name: str) -> str:
        return f"sum({name}) + len({name})"

    def upto(self, bound: int) -> Sequence[tuple[int, ...]]:
        return [*_rows(bound)]

    def count(self, bound: int) -> int:
        return 1 << min(bound, MAX_BOUND)


def _partitions(total: int, least: int = 1) -> Iterator[tuple[int, ...]]:
    if total == 0:
        yield ()
    for first in range(least, total // 2 + 1):
        yield from ((first, *rest) for rest in _partitions(total - first, first))
    if total >= least:
        yield (total,)


def _rows(most: int) -> Iterator[tuple[int, ...]]:
    yield ()
    yield from ((first, *rest) for first in range(most) for rest in _rows(most - first - 1))
