"""Comparing a formula in n with the values of the lights, for all n at once."""

from collections.abc import Iterator

from grundy.families.lights.growth import Growth
from grundy.kernel.lifted_game import Claim
from grundy.lift.problem import Problem
from grundy.lift.statements import Statement
from grundy.limits.budget import Budget
from grundy.logic.arithmetic import add, div, ite, mod, mul, operation
from grundy.logic.conditions import all_of, any_of, eq, ge, ne
from grundy.logic.substitution import substitute
from grundy.logic.terms import Expr, is_linear, var
from grundy.rules.definition import Where, game

__all__ = ["LightsProblem", "differs_from", "statement"]


@game
def lights(n: int, *, p: int) -> Iterator[int]:
    """A game without moves, which only gives a claim the names n and p."""
    yield from ()


class LightsProblem(Problem):
    """The lights as the kernel sees a game. Its starts are all n >= 1, or the one given."""

    has_scores = True

    def __init__(self, p: int, budget: Budget, n: int | None = None) -> None:
        where = "n >= 1" if n is None else f"n == {n}"
        super().__init__(lights.using(p=p).starting_where(where), budget)
        self.p = p


def statement(claim: Where, p: int) -> Statement:
    return Statement(lights.using(p=p), claim, "the claim", is_number=True)


def differs_from(claim: Claim, growth: Growth, first: int) -> Expr | None:
    """Return the condition that n >= `first`, and the claim fails or has another value there.

    `first` is at least `growth.start`. None if the claim cannot be followed for all n.
    """
    if claim.lifted is None:
        return None
    n, period = var("n"), growth.period
    offset: Expr = 0
    for size in range(first, first + period):
        here = growth.at(size) - growth.rise * (size // period)
        offset = ite(eq(mod(n, period), size % period), here, offset)
    truth = add(mul(div(n, period), growth.rise), offset)
    # With n known to be large, the claim's branches for small n drop out, linear or not.
    late = [substitute(part, {"n": operation("max", n, first)}) for part in claim.lifted]
    value, fails = late if is_linear(*late) else claim.lifted
    return all_of((ge(n, first), any_of((fails, ne(value, truth)))))
