"""Safety from one start when all moves are finite, so that play stays on a lattice."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from operator import add, mul
from typing import TypeAlias

from grundy.errors import confirm
from grundy.families.coordinates import Point
from grundy.families.minkowski.regions import Region
from grundy.families.minkowski.shapes import Moves
from grundy.limits.budget import Budget

__all__ = ["Search", "search"]

MAX_STEPS = 2_000_000

Vector: TypeAlias = tuple[int, ...]
Node: TypeAlias = tuple[int, Vector]  # who names a move next (0 is A), and the position


@dataclass(frozen=True)
class Search:
    move: int | None  # what A names at the start, or None if B wins
    positions: int


def search(
    moves: Moves, safe: Region, points: Sequence[Point], start: Point, budget: Budget
) -> Search | None:
    """The safe set is the region and the points. Returns None if play can reach too much."""
    steps = [point for move in (*moves.a, *moves.b) for point in move.points]
    scale = math.lcm(*(x.denominator for point in (start, *steps, *points) for x in point))

    def whole(point: Point) -> Vector:
        return tuple(int(x * scale) for x in point)

    lists = [[[*map(whole, move.points)] for move in player] for player in (moves.a, moves.b)]
    polytopes = [[(normal, math.floor(b * scale)) for normal, b in sides] for sides in safe]
    singles = {*map(whole, points)}

    @cache
    def is_safe(position: Vector) -> bool:
        return position in singles or any(
            all(sum(map(mul, normal, position)) <= bound for normal, bound in sides)
            for sides in polytopes
        )

    def options(node: Node) -> list[list[Node]]:
        turn, position = node
        return [[(1 - turn, (*map(add, position, p),)) for p in move] for move in lists[turn]]

    first = (0, whole(start))
    found = _winning(first, options, is_safe, budget)
    if found is None:
        return None
    won, reached = found
    for node in won:  # the strategy, checked by the definition
        kept = [[target in won for target in move] for move in options(node)]
        stays = all(map(any, kept)) if node[0] else any(map(all, kept))
        confirm(is_safe(node[1]) and stays, "the strategy does not stay safe")
    good = (i for i, move in enumerate(options(first)) if won.issuperset(move))
    return Search(next(good) if first in won else None, reached)


def _winning(
    first: Node,
    options: Callable[[Node], list[list[Node]]],
    is_safe: Callable[[Vector], bool],
    budget: Budget,
) -> tuple[set[Node], int] | None:
    """Return the nodes that A wins, and how many there are in all, by undoing B's wins."""
    sources: dict[Node, list[tuple[Node, int]]] = defaultdict(list, {first: []})
    order, lost, steps = [first], [], 0
    sizes: dict[int, list[int]] = {}
    for done, node in enumerate(order):
        if done % 4096 == 0:
            budget.tick("searching the positions", done)
        if not is_safe(node[1]):
            lost.append(node)
            continue
        moves = options(node)
        if (steps := steps + sum(sizes.setdefault(node[0], [*map(len, moves)]))) > MAX_STEPS:
            return None
        for place, move in enumerate(moves):
            for target in move:
                if target not in sources:
                    order.append(target)
                sources[target].append((node, place))
    won = {*order} - {*lost}
    lost_points: Counter[tuple[Node, int]] = Counter()
    lost_moves: Counter[Node] = Counter()
    for target in lost:
        for node, place in sources[target]:
            lost_points[node, place] += 1
            # One bad point spoils a move of A's. A move of B's needs all of its points bad.
            if lost_points[node, place] == (sizes[1][place] if node[0] else 1):
                lost_moves[node] += 1
                if lost_moves[node] == (1 if node[0] else len(sizes[0])):
                    won.remove(node)
                    lost.append(node)
    return won, len(order)
