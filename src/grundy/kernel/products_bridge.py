"""Deciding conditions with products: they are relaxed by known facts, and then given to cvc5."""

from contextlib import suppress
from functools import partial

from grundy.kernel.cvc5_bridge import solve_with_cvc5
from grundy.limits.budget import Budget, OutOfTimeError
from grundy.logic.evaluation import Point
from grundy.logic.products import UndecidedError, solve_relaxed
from grundy.logic.sample_points import small_solution
from grundy.logic.terms import Expr

__all__ = ["solve_with_products"]

PRODUCT_FUEL = (2.0, 12.0)


def solve_with_products(condition: Expr, budget: Budget) -> Point | None:
    """Return a solution, or None if there surely is none. Raises UndecidedError."""

    def within(fuel: float, relaxed: Expr) -> Point | None:
        try:
            return solve_with_cvc5(relaxed, budget.fueled(fuel))
        except OutOfTimeError:
            budget.check()
            raise UndecidedError from None

    if (found := small_solution(condition)) is not None:
        return found
    with suppress(UndecidedError):
        return solve_relaxed(condition, partial(within, PRODUCT_FUEL[0]))
    return solve_relaxed(condition, partial(within, PRODUCT_FUEL[1]))
