"""The most that one more black point can take: the exact supremum, and whether it is attained.

What a point p takes from one slab is a sum of squares of linear functions of p, with signs, as
long as p stays on one side of each of a dozen lines. So the rectangle is split along such lines
until the gain is one quadratic in each part, best part first, and parts whose upper bound is too
low are dropped.

The gain jumps only on the diagonals through white points, where ties make it no larger than its
limit from any side. So the supremum is the largest maximum of a quadratic on its closed part.
"""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import combinations, count
from typing import Any, NamedTuple

from flint import fmpq

from grundy.families.coordinates import Point
from grundy.families.voronoi.manhattan_cells import Diagram, Slab
from grundy.families.voronoi.quadratics import (
    Line,
    Polygon,
    Quadratic,
    Spot,
    at,
    mean,
    peaks,
    plus_square,
    split,
)
from grundy.limits.budget import Budget

__all__ = ["Reply", "best_reply", "point_taking_more"]

NOTHING: Quadratic = (0, 0, 0, 0, 0, 0)


@dataclass(frozen=True)
class Reply:
    """The gain tends to `supremum` as a point goes to `limit` along a line from `inside`.

    If it `is_attained`, a point at `limit` takes just that.
    """

    supremum: Fraction
    is_attained: bool
    limit: Point
    inside: Point

    def near(self, distance: Fraction) -> Point:
        """Return the best point, or one on the way to the limit and at most so far from it."""
        if self.is_attained:
            return self.limit
        way = [b - a for a, b in zip(self.limit, self.inside, strict=True)]
        share = min(Fraction(1), distance / max(map(abs, way)))
        return tuple(a + share * d for a, d in zip(self.limit, way, strict=True))


class _Prize(NamedTuple):
    """A slab in doubled coordinates: left <= X <= right, 0 <= Y <= top and X + Y <= end.

    A point takes the part with X > side, Y > -side and X + Y > rise, provided that rise > 0.
    """

    side: Line
    rise: Line
    left: int
    right: int
    top: int
    end: int


class _Part(NamedTuple):
    """Eight times the gain in `polygon` is `settled` plus what is taken of the `open` prizes."""

    polygon: Polygon
    settled: Quadratic
    open: Sequence[_Prize]
    cut: Line | None
    bound: Any


def _prize(diagram: Diagram, slab: Slab) -> _Prize:
    (x, y), (sx, sy) = diagram.sites[slab.owners[0]], slab.signs
    end = slab.top if slab.slope else slab.top + slab.right
    side, rise = (sx, -sy, sy * y - sx * x), (sx, sy, -sx * x - sy * y)
    top = slab.top - slab.slope * slab.left
    return _Prize(side, rise, 2 * slab.left, 2 * slab.right, 2 * top, 2 * end)


def _prizes(diagram: Diagram, whites: int) -> list[_Prize]:
    return [_prize(diagram, slab) for slab in diagram.slabs if min(slab.owners) < whites]


def _taken(prize: _Prize, least_side: Any, most_side: Any, rise: Any) -> Any:
    """Return twice the area with X > least_side, Y > -most_side and X + Y > rise."""
    _, _, left, right, top, end = prize
    x, y = max(left, least_side), max(0, -most_side)
    if x >= right or y >= top or rise >= end:
        return 0
    total = 0
    for sign, corner in ((1, x + y), (-1, right + y), (-1, x + top), (1, right + top)):
        if end > corner:
            total += sign * (end - corner) ** 2
            if rise > corner:
                total -= sign * (rise - corner) ** 2
    return total


def _gain(prizes: Sequence[_Prize], spot: Spot) -> Any:
    x, y = spot
    total = 0
    for prize in prizes:
        (a, b, c), (d, e, f) = prize.side, prize.rise
        if (rise := d * x + e * y + f) > 0:
            total += _taken(prize, side := a * x + b * y + c, side, rise)
    return total


class _Extents(dict[tuple[int, int], tuple[Any, Any]]):
    """The least and greatest a x + b y on a polygon, and the line that cuts it deepest so far."""

    def __init__(self, polygon: Polygon) -> None:
        self.polygon, self.depth = polygon, 0
        self.cut: Line | None = None

    def __missing__(self, direction: tuple[int, int]) -> tuple[Any, Any]:
        values = [direction[0] * x + direction[1] * y for x, y in self.polygon]
        extent = self[direction] = min(values), max(values)
        return extent

    def is_positive(self, a: int, b: int, c: int) -> bool | None:
        """Tell the sign of a x + b y + c inside the polygon, or None if it has both."""
        least, most = self[a, b]
        if most <= -c or least >= -c:
            return bool(most > -c)
        if (depth := min(most + c, -c - least) / (abs(a) + abs(b))) > self.depth:
            self.depth, self.cut = depth, (a, b, c)
        return None


def _squares(prize: _Prize, extents: _Extents) -> list[tuple[int, Line]] | None:
    """Return `_taken` as squares with signs, if it has one form in the whole polygon."""
    (a, b, c), (d, e, f), left, right, top, end = prize
    tests = ((d, e, f), (-d, -e, end - f), (-a, -b, right - c), (a, b, top + c))
    signs = [extents.is_positive(*line) for line in (*tests, (a, b, c - left), (-a, -b, -c))]
    if None in signs:
        return None
    x = (a, b, c) if signs[4] else (0, 0, left)
    y = (-a, -b, -c) if signs[5] else (0, 0, 0)
    squares = [
        (sx * sy * sign, (t[0] - u[0] - v[0], t[1] - u[1] - v[1], t[2] - u[2] - v[2]))
        for sx, u in ((1, x), (-1, (0, 0, right)))
        for sy, v in ((1, y), (-1, (0, 0, top)))
        for sign, t in ((1, (0, 0, end)), (-1, (d, e, f)))
    ]
    signs = [extents.is_positive(*line) for _, line in squares]
    return None if None in signs else [s for s, on in zip(squares, signs, strict=True) if on]


def _part(polygon: Polygon, settled: Quadratic, prizes: Sequence[_Prize]) -> _Part:
    extents, unsettled, bound = _Extents(polygon), [], 0
    for prize in prizes:
        (a, b, c), (d, e, f) = prize.side, prize.rise
        sides, rises = extents[a, b], extents[d, e]
        if rises[1] <= -f or not (most := _taken(prize, sides[0] + c, sides[1] + c, rises[0] + f)):
            continue
        if (squares := _squares(prize, extents)) is None:
            unsettled.append(prize)
            bound += most
        for sign, line in squares or ():
            settled = plus_square(settled, sign, line)
    return _Part(polygon, settled, unsettled, extents.cut, bound + peaks(settled, polygon)[0])


def _parts(prizes: Sequence[_Prize], size: tuple[int, int], budget: Budget) -> Iterator[_Part]:
    """Yield the waiting part of highest bound, and put its halves in its place if it has a cut."""
    zero, width, height = map(fmpq, (0, *size))
    whole = _part([(zero, zero), (width, zero), (width, height), (zero, height)], NOTHING, prizes)
    order = count(0, -1)
    waiting = [(-whole.bound, next(order), whole)]
    while waiting:
        _, number, part = heapq.heappop(waiting)
        budget.tick("searching for the best reply", -number)
        yield part
        if part.cut:
            for half in split(part.polygon, part.cut):
                smaller = _part(half, part.settled, part.open)
                heapq.heappush(waiting, (-smaller.bound, next(order), smaller))


def best_reply(diagram: Diagram, whites: int, budget: Budget) -> Reply:
    """Return what one more point can add to Black's area. White has the first `whites` sites.

    A point that attains the supremum is a maximum of the quadratic of each part that it touches.
    Along an edge of maxima, what ties take away is zero throughout or nowhere but at the ends. So
    it is enough to score the corners of the maxima and the points midway between them.
    """
    prizes, point = _prizes(diagram, whites), partial(_point, diagram)
    best, limits, tried = None, [], set()
    for part in _parts(prizes, diagram.size, budget):
        if best is not None and part.bound < best:
            break
        if part.cut:
            continue
        best, spots = peaks(part.settled, part.polygon)
        supremum = _fraction(best) / (8 * diagram.scale**2)
        for spot in (mean(spots), *map(mean, combinations(spots, 2)), *spots):
            if spot not in tried and _gain(prizes, spot) == best:
                return Reply(supremum, True, point(spot), point(spot))
            tried.add(spot)
        limits += [(point(spot), point(_inward(spot, part.polygon))) for spot in spots]
    return Reply(supremum, False, *min(limits, key=_intricacy))


def point_taking_more(diagram: Diagram, area: Fraction, budget: Budget) -> Point | None:
    """Return a point that takes more than `area` from the sites, or None if there is none."""
    goal = fmpq(area.numerator, area.denominator) * 8 * diagram.scale**2
    for part in _parts(_prizes(diagram, len(diagram.sites)), diagram.size, budget):
        if part.bound <= goal:
            break
        spot = mean(part.polygon)
        while not part.cut and at(part.settled, spot) <= goal:
            spot = mean([spot, peaks(part.settled, part.polygon)[1][0]])
        if at(part.settled, spot) + _gain(part.open, spot) > goal:
            return _point(diagram, spot)
    return None


def _inward(spot: Spot, polygon: Polygon) -> Spot:
    """Return a point inside the polygon, if possible in a plain direction from `spot`."""
    centre = mean(polygon)
    length = max(abs(centre[0] - spot[0]), abs(centre[1] - spot[1])) / 2
    for dx, dy in ((0, -1), (0, 1), (-1, 0), (1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)):
        x, y = spot[0] + dx * length, spot[1] + dy * length
        edges = zip([polygon[-1], *polygon], polygon, strict=False)
        if all((bx - ax) * (y - ay) > (by - ay) * (x - ax) for (ax, ay), (bx, by) in edges):
            return x, y
    return centre


def _intricacy(way: tuple[Point, Point]) -> tuple[int, int, Point]:
    limit, inside = way
    moved = sum(a != b for a, b in zip(limit, inside, strict=True))
    return max(x.denominator for x in limit), moved, limit


def _point(diagram: Diagram, spot: Spot) -> Point:
    return tuple(_fraction(x) / diagram.scale for x in spot)


def _fraction(number: Any) -> Fraction:
    return Fraction(int(number.p), int(number.q))
