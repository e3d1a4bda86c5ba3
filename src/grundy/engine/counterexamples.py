"""Comparing a claim about a few numbers with a checked proof, in any family.

The prover only suggests positions. A counterexample counts once the claim has been evaluated there
as Python; that there is none, or no lesser one, counts once the checker has said so.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from grundy.automata.sets import NotAutomaticError
from grundy.errors import TooLargeError
from grundy.lift.statements import Statement
from grundy.limits.budget import Budget, OutOfTimeError
from grundy.logic.arithmetic import add
from grundy.logic.conditions import all_of, any_of, eq, gt, negate
from grundy.logic.evaluation import Point, evaluate
from grundy.logic.terms import Expr, var
from grundy.prover.oracle import NoProofError, Oracle
from grundy.rules.states import State, describe

__all__ = ["LEAST_FOUND", "NOT_RULED_OUT", "Counterexample", "Refuter", "is_least", "not_followed"]

LEAST_FOUND = "the least that was found"
NOT_RULED_OUT = "no counterexample was found, but one could not be ruled out"
MAX_EXCEPTIONS = 24  # positions that only Python can judge

Decide = Callable[[Expr, Budget], Point | None]


class Counterexample(NamedTuple):
    position: State
    caveat: str | None  # None if it is the least


def not_followed(statement: Statement, position: State) -> NoProofError:
    place = describe(statement.game, position)
    return NoProofError(f"{statement.what} cannot be followed at {place}")


@dataclass(frozen=True)
class Refuter:
    """`decide` is the checker's. `truth` gives what a right claim is worth at a position."""

    claim: Statement
    oracle: Oracle
    decide: Decide
    truth: Callable[[State], int]
    is_start: Callable[[State], bool]

    def counterexample(self, suspects: Expr, doubt: Expr) -> Counterexample | None:
        """Return None if the claim is proved, or raise NoProofError.

        `suspects` must hold wherever the claim may be wrong at a start, and so also where `doubt`
        holds: there its lifted form says nothing.
        """
        names, budget = self.oracle.ir.position, self.oracle.budget
        suspects = all_of((self.oracle.ir.naturals, suspects))
        for _ in range(MAX_EXCEPTIONS):
            if (point := self.oracle.least(suspects)) is None:
                if self.decide(suspects, budget) is not None:
                    raise NoProofError(NOT_RULED_OUT)
                return None
            position = tuple(point[name] for name in names)
            if not self.is_start(position):
                obstacle = NoProofError("`where` is not linear, and the claim is false outside it")
            elif self.claim.value(position) != self.truth(position):
                is_first = is_least(names, position, suspects, self.decide, budget)
                return Counterexample(position, None if is_first else LEAST_FOUND)
            else:
                obstacle = not_followed(self.claim, position)
                if not evaluate(doubt, point):  # its lifted form is wrong, and so of no use
                    break
            suspects = all_of((suspects, negate(all_of(map(eq, map(var, names), position)))))
        raise obstacle


def is_least(
    names: tuple[str, ...], position: State, condition: Expr, decide: Decide, budget: Budget
) -> bool:
    """Tell whether the checker finds no solution before a position: by sum, then from the left."""
    coordinates = [*map(var, names)]
    measures = [(add(*coordinates), sum(position)), *zip(coordinates[:-1], position, strict=False)]
    before: Expr = False
    for measure, value in reversed(measures):
        before = any_of((gt(value, measure), all_of((eq(measure, value), before))))
    with suppress(OutOfTimeError, TooLargeError, NotAutomaticError):
        return decide(all_of((condition, before)), budget.within(budget.seconds / 2)) is None
    return False
