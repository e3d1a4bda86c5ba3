"""The starts up to a bound, for positions that are no fixed number of naturals."""

import itertools
import math

from grundy.errors import GrundyError
from grundy.lift.problem import Problem
from grundy.limits.budget import Budget
from grundy.rules.definition import Game
from grundy.rules.vocabulary import State
from grundy.solver.stores import check_size
from grundy.solver.tabulator import BYTES_PER_SEARCHED_STATE

__all__ = ["listed_positions", "listed_size"]


def listed_size(game: Game, position: State) -> int:
    """Return the sum of the numbers, and of the length of each `Row`."""
    return sum(
        shape.size(value) for shape, value in zip(game.shapes.values(), position, strict=False)
    )


def listed_positions(problem: Problem, most: int, budget: Budget | None = None) -> list[State]:
    """Return, least first, the starts with no number, total of piles or row above `most`."""
    game = problem.game
    if game.is_open:
        raise GrundyError(
            f"the positions of {game.heading} cannot be listed; ask about each with solve --at"
        )
    shapes = game.shapes.values()
    check_size(math.prod(shape.count(most) for shape in shapes), BYTES_PER_SEARCHED_STATE)
    starts = []
    for position in itertools.product(*(shape.upto(most) for shape in shapes)):
        if budget:
            budget.check()
        if problem.is_start(position):
            starts.append(position)
    return sorted(starts, key=lambda position: listed_size(game, position))
