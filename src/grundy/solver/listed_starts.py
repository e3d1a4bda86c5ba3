"""The starts up to a bound, for positions that are no fixed number of naturals."""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any

from grundy.errors import GrundyError
from grundy.lift.problem import Problem
from grundy.limits.budget import Budget
from grundy.rules.definition import Game
from grundy.rules.states import State, size_of
from grundy.solver.stores import check_size
from grundy.solver.tabulator import BYTES_PER_SEARCHED_STATE

__all__ = ["listed_positions", "listed_size"]

MAX_BOUND = 200  # no memory holds the partitions of more


def _partitions(total: int, least: int = 1) -> Iterator[tuple[int, ...]]:
    if total == 0:
        yield ()
    for first in (*range(least, total // 2 + 1), *([total] if total >= least else [])):
        yield from ((first, *rest) for rest in _partitions(total - first, first))


def _rows(most: int) -> Iterator[tuple[int, ...]]:
    yield ()
    yield from ((first, *rest) for first in range(most) for rest in _rows(most - first - 1))


def listed_size(game: Game, position: State) -> int:
    """Return the sum of the numbers, and of the length of each `Row`."""
    named = zip(game.position, position, strict=False)
    return size_of(position) + sum(len(value) for name, value in named if name in game.collections)


def listed_positions(problem: Problem, most: int, budget: Budget | None = None) -> list[State]:
    """Return, least first, the starts with no number, total of piles or row above `most`."""
    game = problem.game
    if game.is_open:
        raise GrundyError(
            f"the positions of {game.heading} cannot be listed; ask about each with solve --at"
        )
    counts = [1] + [0] * min(most, MAX_BOUND)
    for pile, total in itertools.combinations_with_replacement(range(1, len(counts)), 2):
        counts[total] += counts[total - pile]
    sizes = dict.fromkeys(game.position, most + 1) | dict.fromkeys(game.heaps, sum(counts))
    sizes |= dict.fromkeys(game.collections, 1 << min(most, MAX_BOUND))
    check_size(math.prod(sizes.values()), BYTES_PER_SEARCHED_STATE)

    def axis(name: str) -> Sequence[Any]:
        if name in game.heaps:
            return [piles for total in range(most + 1) for piles in _partitions(total)]
        return [*_rows(most)] if name in game.collections else range(most + 1)

    starts = []
    for position in itertools.product(*map(axis, game.position)):
        if budget:
            budget.check()
        if problem.is_start(position):
            starts.append(position)
    return sorted(starts, key=lambda position: listed_size(game, position))
