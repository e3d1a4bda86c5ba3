"""Replies of several points: one that beats White, and a search for the largest area."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import count, product
from typing import TypeAlias

from grundy.families.coordinates import Point
from grundy.families.voronoi.manhattan_cells import diagram, scores
from grundy.families.voronoi.single_point import best_reply, point_taking_more
from grundy.limits.budget import Budget

__all__ = ["better_replies", "winning_reply"]

Half: TypeAlias = tuple[int, tuple[int, int]]  # of a cell: its site, and the way that it faces

DIRECTIONS = ((1, 0), (-1, 0), (0, 1), (0, -1))
GAP = Fraction(1, 1000)  # of the shorter side: how near the search goes to a limit
ROUNDINGS = (12_000, 12_000_000)  # into so many parts of the shorter side
SEARCH_STEPS = 240  # divided by the number of white points, since each step costs as much


def _half_cells(size: Point, white: Sequence[Point]) -> dict[Half, Fraction]:
    """Return the area that a point takes, at least, as it nears a site from a direction."""
    found = diagram(size, white)
    twice: Counter[Half] = Counter()
    for slab in found.slabs:
        for direction in ((slab.signs[0], 0), (0, slab.signs[1])):
            twice[slab.owners[0], direction] += slab.twice_area
    halves = product(range(len(white)), DIRECTIONS)
    return {half: Fraction(twice[half], 2 * found.scale**2) for half in halves}


def _largest(halves: dict[Half, Fraction], count: int) -> list[Half]:
    """Return the largest halves of cells that are all cut the same way, whichever is better."""
    ranked = sorted(filter(halves.__getitem__, halves), key=lambda half: -halves[half])
    along = ([half for half in ranked if half[1][axis]][:count] for axis in (0, 1))
    return max(along, key=lambda some: sum(map(halves.__getitem__, some)))


def _beside(site: Point, direction: tuple[int, int], gap: Fraction) -> Point:
    return site[0] + gap * direction[0], site[1] + gap * direction[1]


def _is_legal(size: Point, white: Sequence[Point], black: Sequence[Point]) -> bool:
    is_inside = all(0 <= x <= size[0] and 0 <= y <= size[1] for x, y in black)
    return is_inside and len({*white, *black}) == len(white) + len(black)


def winning_reply(size: Point, white: Sequence[Point], budget: Budget) -> list[Point] | None:
    """Return n points that beat White's n, or None if no point takes more than 1/2n of the area.

    If the half cells are unequal, the n largest along one axis hold more than half of the area.
    Otherwise one point that takes more than 1/2n leaves the far half of every cell whole, and the
    other points take n - 1 of those. Either way a small enough gap wins, and that is scored.
    """
    n, halves = len(white), _half_cells(size, white)
    chosen, single = _largest(halves, n), None
    if len({*halves.values()}) == 1:
        single = point_taking_more(diagram(size, white), size[0] * size[1] / (2 * n), budget)
        if single is None:
            return None
    for digits in count(1):
        budget.tick("placing Black's points")
        gap, first = min(size) / 10**digits, []
        if single:
            first = [
                tuple(min(round(x / gap) * gap, end) for x, end in zip(single, size, strict=True))
            ]
            chosen = _far_halves(white, first[0])[1:]
        black = first + [_beside(white[site], direction, gap) for site, direction in chosen]
        if _is_legal(size, white, black) and (areas := scores(size, white, black))[1] > areas[0]:
            break
    return black


def _far_halves(white: Sequence[Point], point: Point) -> list[Half]:
    """Return the half of each cell that faces away from `point`, nearest first."""
    away = [(x - point[0], y - point[1]) for x, y in white]
    return [
        (site, max(DIRECTIONS, key=lambda d: d[0] * away[site][0] + d[1] * away[site][1]))
        for site in sorted(range(len(white)), key=lambda site: sum(map(abs, away[site])))
    ]


def better_replies(
    size: Point, white: Sequence[Point], points: int, seed: int, budget: Budget
) -> Iterator[tuple[Fraction, list[Point]]]:
    """Yield ever better replies with their exact areas, from a search that is the same each run.

    It climbs by lifting one point and putting it where it adds most, given the others. It starts
    from the greedy reply, from the one that wins the game, from points beside White's, from random
    ones, and then from the best so far with some points moved at random.
    """
    chance, gap, steps = random.Random(seed), min(size) * GAP, 0

    def area(black: Sequence[Point]) -> Fraction:
        return scores(size, white, black).black if _is_legal(size, white, black) else Fraction(-1)

    def scattered(black: Sequence[Point]) -> list[Point]:
        """Fill up a reply with points at random."""
        filled = dict.fromkeys(black)
        while len(filled) < points:
            if (point := tuple(side * chance.randrange(1001) / 1000 for side in size)) not in white:
                filled[point] = None
        return [*filled]

    def extended(black: Sequence[Point]) -> list[Point]:
        nonlocal steps
        steps += 1
        reply = best_reply(diagram(size, [*white, *black]), len(white), budget)
        point = reply.near(gap)
        # Rounding keeps the digits from growing with each step; it may cross a diagonal, though.
        for parts in ROUNDINGS:
            if all((x / min(size)).denominator <= parts for x in point):
                break
            rounded = tuple(round(x / min(size) * parts) * min(size) / parts for x in point)
            if area([*black, rounded]) >= area([*black, point]) - gap * gap:
                return [*black, rounded]
        return [*black, point]

    def starts() -> Iterator[list[Point]]:
        yield scattered([])
        halves = _largest(_half_cells(size, white), points)
        if _is_legal(size, white, beside := [_beside(white[k], way, gap) for k, way in halves]):
            yield scattered(beside)
        if points >= len(white) and (won := winning_reply(size, white, budget)):
            yield scattered(won)
        greedy: list[Point] = []
        for _ in range(points):
            greedy = extended(greedy)
        yield greedy

    most, best, climbs = Fraction(-1), [], []
    for black in starts():
        climbs.append(black)
        if (reached := area(black)) > most:
            yield (most := reached), (best := black)
    allowed = steps + max(2 * points, SEARCH_STEPS // len(white))
    while steps < allowed:
        black = climbs.pop() if climbs else scattered(chance.sample(best, chance.randrange(points)))
        reached, failures = area(black), 0
        while failures < points and steps < allowed:
            moved = extended(black[1:])
            now = area(moved)
            failures = 0 if now > reached + gap * gap else failures + 1
            reached, black = (now, moved) if now > reached else (reached, black[1:] + black[:1])
            if reached > most:
                yield (most := reached), (best := black)
