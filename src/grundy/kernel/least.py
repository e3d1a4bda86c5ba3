"""Confirming that a counterexample is the least: by its sum, and then from the left."""

from collections.abc import Callable
from contextlib import suppress

from grundy.errors import NotAutomaticError, TooLargeError
from grundy.limits.budget import Budget, OutOfTimeError
from grundy.logic.arithmetic import add
from grundy.logic.conditions import all_of, any_of, eq, gt
from grundy.logic.evaluation import Point
from grundy.logic.terms import Expr, var
from grundy.rules.vocabulary import State

__all__ = ["Decide", "comes_before", "is_least"]

Decide = Callable[[Expr, Budget], Point | None]


def comes_before(names: tuple[str, ...], position: State) -> Expr:
    coordinates = [*map(var, names)]
    measures = [(add(*coordinates), sum(position)), *zip(coordinates[:-1], position, strict=False)]
    before: Expr = False
    for measure, value in reversed(measures):
        before = any_of((gt(value, measure), all_of((eq(measure, value), before))))
    return before


def is_least(
    names: tuple[str, ...], position: State, condition: Expr, decide: Decide, budget: Budget
) -> bool:
    """Tell whether the checker finds no solution before a position: by sum, then from the left."""
    before = comes_before(names, position)
    with suppress(OutOfTimeError, TooLargeError, NotAutomaticError):
        return decide(all_of((condition, before)), budget.within(budget.seconds / 2)) is None
    return False
