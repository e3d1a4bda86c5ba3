"""The exact Manhattan Voronoi diagram of points in a rectangle, ties included.

Seen from a site, in one of its quadrants, the distance to it is x + y. Another site at (u, v) is
nearer exactly where u + v > 0, x > (u - v)/2, y > (v - u)/2 and x + y > (u + v)/2. If u + v = 0, it
ties wherever x >= u and y >= v. So what is left to the site lies under a falling staircase, whose
steps are level or slope at 45 degrees. The part under one step is a slab.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby, pairwise
from typing import NamedTuple, TypeAlias

from grundy.families.coordinates import Point

__all__ = ["Diagram", "Scores", "Slab", "diagram", "scores"]

QUADRANTS = ((1, 1), (-1, 1), (-1, -1), (1, -1))  # anticlockwise

Pair: TypeAlias = tuple[int, int]
Step: TypeAlias = tuple[int, int, int, int]  # left, right, top, slope


class Slab(NamedTuple):
    """left <= x <= right and 0 <= y <= top - slope * x, measured from the first of `owners`.

    The owners are all the sites that are nearest there. `signs` says which way x and y point.
    """

    owners: tuple[int, ...]
    signs: Pair
    left: int
    right: int
    top: int
    slope: int

    @property
    def twice_area(self) -> int:
        return (self.right - self.left) * (2 * self.top - self.slope * (self.left + self.right))


class Scores(NamedTuple):
    white: Fraction
    black: Fraction
    neutral: Fraction


@dataclass(frozen=True)
class Diagram:
    """The slabs tile the rectangle. Lengths are multiplied by `scale`, which makes them whole."""

    scale: int
    size: Pair
    sites: tuple[Pair, ...]
    slabs: tuple[Slab, ...]

    def area(self, slabs: Sequence[Slab]) -> Fraction:
        return Fraction(sum(slab.twice_area for slab in slabs), 2 * self.scale**2)

    def scores(self, whites: int) -> Scores:
        """Return the areas when the first `whites` sites are White's and the others Black's."""
        white = self.area([slab for slab in self.slabs if max(slab.owners) < whites])
        black = self.area([slab for slab in self.slabs if min(slab.owners) >= whites])
        return Scores(white, black, self.area(self.slabs) - white - black)

    def zones(self) -> Iterator[tuple[tuple[int, ...], Fraction, tuple[Point, ...]]]:
        """Yield the nearest sites, area and outline of each site's own cell, and then of ties."""
        alone = (slab for slab in self.slabs if len(slab.owners) == 1)
        for owners, group in groupby(alone, lambda slab: slab.owners):
            slabs, outline = [*group], []
            for signs in QUADRANTS:
                stairs = self._outline([slab for slab in slabs if slab.signs == signs])[1:]
                stairs = stairs or [self.sites[owners[0]]]
                outline += stairs[:: -signs[0] * signs[1]]
            yield owners, self.area(slabs), self._corners(outline)
        tied = (slab for slab in self.slabs if len(slab.owners) > 1)
        for (owners, _), group in groupby(tied, lambda slab: (slab.owners, slab.signs)):
            slabs = [*group]
            yield tuple(sorted(owners)), self.area(slabs), self._corners(self._outline(slabs))

    def _outline(self, slabs: Sequence[Slab]) -> list[Pair]:
        """Walk up the side of a run of slabs, along their steps, and down again."""
        if not slabs:
            return []
        steps = [(x, slab.top - slab.slope * x) for slab in slabs for x in (slab.left, slab.right)]
        (x0, y0), (sx, sy) = self.sites[slabs[0].owners[0]], slabs[0].signs
        walk = [(slabs[0].left, 0), *steps, (slabs[-1].right, 0)]
        return [(x0 + sx * x, y0 + sy * y) for x, y in walk]

    def _corners(self, walk: Sequence[Pair]) -> tuple[Point, ...]:
        stops = [point for i, point in enumerate(walk) if point != walk[i - 1]]
        return tuple(
            (Fraction(x, self.scale), Fraction(y, self.scale))
            for (ax, ay), (x, y), (bx, by) in zip(
                stops[-1:] + stops[:-1], stops, stops[1:] + stops[:1], strict=True
            )
            if (x - ax) * (by - y) != (y - ay) * (bx - x)
        )


def diagram(size: Point, points: Sequence[Point]) -> Diagram:
    """The points must be distinct, and lie in the rectangle from (0, 0) to `size`."""
    scale = 2 * math.lcm(*(x.denominator for point in (size, *points) for x in point))
    (width, height), *sites = [
        (x.numerator * (scale // x.denominator), y.numerator * (scale // y.denominator))
        for x, y in (size, *points)
    ]
    slabs: list[Slab] = []
    for site, (x0, y0) in enumerate(sites):
        near = sorted((abs(x - x0) + abs(y - y0), k) for k, (x, y) in enumerate(sites))[1:]
        for sx, sy in QUADRANTS:
            room = (width - x0 if sx > 0 else x0, height - y0 if sy > 0 else y0)
            others = ((k, sx * (sites[k][0] - x0), sy * (sites[k][1] - y0)) for _, k in near)
            if all(room):
                slabs += _quadrant(site, (sx, sy), room, others)
    return Diagram(scale, (width, height), tuple(sites), tuple(slabs))


def scores(size: Point, white: Sequence[Point], black: Sequence[Point]) -> Scores:
    return diagram(size, [*white, *black]).scores(len(white))


def _quadrant(
    site: int, signs: Pair, room: Pair, others: Iterator[tuple[int, int, int]]
) -> Iterator[Slab]:
    """The others come nearest first. A tie is listed once, by its site of least x."""
    steps: list[Step] = [(0, room[0], room[1], 0)]
    reach, tied = sum(room), []
    for other, u, v in others:
        if abs(u) + abs(v) > 2 * reach:
            break
        if u + v == 0 and u > 0:
            tied.append((u, other))
        elif u + v >= 0 and u - v < 2 * steps[-1][1] and v - u < 2 * steps[0][2]:
            steps = _without(steps, (u - v) // 2, max(0, (v - u) // 2), (u + v) // 2)
            reach = max(right + top - slope * right for _, right, top, slope in steps)
    for left, right, top, slope in steps:
        for start, end in pairwise([left, *(u for u, _ in tied if left < u < right), right]):
            owners = (site, *(other for u, other in tied if u <= start))
            yield Slab(owners, signs, start, end, top, slope)


def _without(steps: Sequence[Step], side: int, floor: int, diagonal: int) -> list[Step]:
    """Remove the points with x > side, y > floor and x + y > diagonal."""
    kept: list[Step] = []
    for left, right, top, slope in steps:
        bends = {side, diagonal - floor, top - floor if slope else diagonal - top}
        for start, end in pairwise([left, *sorted(x for x in bends if left < x < right), right]):
            roof = (floor, 0) if start >= diagonal - floor else (diagonal, 1)
            if start < side or 2 * (top - roof[0]) <= (slope - roof[1]) * (start + end):
                roof = (top, slope)
            if kept and kept[-1][2:] == roof:
                kept[-1] = (kept[-1][0], end, *roof)
            elif roof != (0, 0):
                kept.append((start, end, *roof))
    return kept
