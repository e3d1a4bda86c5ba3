"""Choosing a decision procedure for a condition. Each is loaded only when it is needed."""

from collections.abc import Collection
from contextlib import suppress
from typing import TYPE_CHECKING

from grundy.errors import TooLargeError
from grundy.kernel.trust import CVC5, PERIODICITY, PRODUCT_FACTS, rely_on
from grundy.limits.budget import Budget, OutOfTimeError
from grundy.logic.evaluation import Point
from grundy.logic.periods import least_solution
from grundy.logic.terms import Expr, is_linear, names_in

if TYPE_CHECKING:
    from grundy.automata.numeration import Numeration

__all__ = ["decide", "decide_with_products"]

FIRST_FUEL = 0.7
FALLBACK_STATES = 20_000


def decide(
    condition: Expr,
    budget: Budget,
    numeration: "Numeration | None" = None,
    signed: Collection[str] = (),
    *,
    is_window: bool = True,
) -> Point | None:
    """Return a solution, or None if there surely is none.

    The condition must say that its unknowns are natural, but for the `signed` ones, which only a
    linear condition may have.
    """
    if isinstance(condition, bool):
        return {} if condition else None
    opened: Expr = condition
    if not is_linear(condition):
        from grundy.kernel.automata_bridge import skolemised, solve_with_automata

        if not is_linear(opened := skolemised(condition)):
            return solve_with_automata(condition, budget, numeration)
    is_natural = (names := names_in(opened)).isdisjoint(signed)
    if is_window and is_natural and len(names) == 1:
        with suppress(TooLargeError):
            least = least_solution(opened, name := min(names))
            rely_on(PERIODICITY)
            return None if least is None else {name: least}
    from grundy.kernel.cvc5_bridge import solve_with_cvc5

    rely_on(CVC5)
    with suppress(OutOfTimeError):
        return solve_with_cvc5(opened, budget.fueled(FIRST_FUEL))
    if is_natural:  # remainders are easy for automata
        from grundy.kernel.automata_bridge import solve_with_automata

        with suppress(TooLargeError):
            return solve_with_automata(condition, budget, None, FALLBACK_STATES)
    return solve_with_cvc5(opened, budget)


def decide_with_products(
    condition: Expr, budget: Budget, signed: Collection[str] = ()
) -> Point | None:
    """Like `decide`, but what is not linear is relaxed. Raises UndecidedError."""
    if is_linear(condition):
        return decide(condition, budget, None, signed)
    from grundy.kernel.products_bridge import solve_with_products

    rely_on(CVC5, PRODUCT_FACTS)
    return solve_with_products(condition, budget)
