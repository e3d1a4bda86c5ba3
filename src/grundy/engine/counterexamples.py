"""Judging a claim by a theorem.

The prover and the methods only suggest positions. A counterexample counts once the claim has been
evaluated there as Python; that there is none, or no lesser one, counts once the kernel has said so.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from grundy.errors import NoProofError
from grundy.kernel.argument import GameArgument
from grundy.kernel.least import Decide, is_least
from grundy.kernel.theorem import Theorem, Unknown, entails
from grundy.lift.problem import Problem
from grundy.lift.statements import Statement
from grundy.limits.budget import Budget
from grundy.logic.conditions import all_of, any_of, eq, negate
from grundy.logic.evaluation import evaluate
from grundy.logic.terms import Expr, var
from grundy.portfolio.proved import LEAST_FOUND, Proved, Suspect
from grundy.prover.oracle import Oracle, oracle_over
from grundy.rules.states import describe
from grundy.rules.vocabulary import State

__all__ = ["NOT_RULED_OUT", "Refuter", "judged"]

NOT_RULED_OUT = "no counterexample was found, but one could not be ruled out"
MAX_EXCEPTIONS = 24  # positions that only Python can judge


def judged(
    proved: Proved[Any], problem: Problem, claim: Statement, budget: Budget
) -> Theorem[Any] | Suspect:
    """Return the theorem that a claim is right, or a counterexample. Raises NoProofError."""
    argument: GameArgument = proved.argument

    def truth(position: State) -> int:
        if (worth := argument.claimable(claim, problem.start(position), budget)) is None:
            raise NoProofError(f"the proof does not cover {describe(problem.game, position)}")
        return worth

    exceptions: Sequence[State] = ()
    if (terms := argument.terms) and claim.lifted:
        if claim.obstacle and not terms.has_products:
            raise NoProofError(claim.obstacle)
        claimed, doubt = claim.lifted
        oracle = oracle_over(
            terms.position, budget, terms.numeration, has_products=terms.has_products
        )
        suspects = all_of(
            (terms.starts, any_of((doubt, terms.wrong_where(claimed, claim.is_number))))
        )
        found = Refuter(claim, oracle, argument.solve, truth, problem.is_start).search(
            suspects, doubt
        )
        if isinstance(found, Suspect):
            return found
        exceptions = found
    verdict = entails(proved.theorem, claim, problem, budget, exceptions)
    if isinstance(verdict, Theorem):
        return verdict
    if isinstance(verdict, Unknown):
        raise NoProofError(verdict.reason)
    if (suspect := proved.suspect(problem, claim, verdict, budget)) is None:
        raise NoProofError(NOT_RULED_OUT)
    if not problem.is_start(suspect.position):
        raise NoProofError("`where` cannot be followed, and the claim is false outside it")
    if claim.value(suspect.position) == truth(suspect.position):
        raise _not_followed(claim, suspect.position)
    return suspect


def _not_followed(statement: Statement, position: State) -> NoProofError:
    place = describe(statement.game, position)
    return NoProofError(f"{statement.what} cannot be followed at {place}")


@dataclass(frozen=True)
class Refuter:
    """For a few numbers. `decide` is the kernel's, and `truth` what a right claim is worth."""

    claim: Statement
    oracle: Oracle
    decide: Decide
    truth: Callable[[State], int]
    is_start: Callable[[State], bool]

    def search(self, suspects: Expr, doubt: Expr) -> Suspect | list[State]:
        """Return a counterexample; or all the suspects that the prover finds, if none is one.

        `suspects` must hold wherever the claim may be wrong at a start, and so also where `doubt`
        holds: there its lifted form says nothing. Raises NoProofError if there are too many.
        """
        names, budget = self.oracle.ir.position, self.oracle.budget
        suspects = all_of((self.oracle.ir.naturals, suspects))
        cleared: list[State] = []
        while len(cleared) < MAX_EXCEPTIONS:
            if (point := self.oracle.least(suspects)) is None:
                return cleared
            position = tuple(point[name] for name in names)
            if not self.is_start(position):
                obstacle = NoProofError("`where` is not linear, and the claim is false outside it")
            elif self.claim.value(position) != self.truth(position):
                is_first = is_least(names, position, suspects, self.decide, budget)
                return Suspect(position, None if is_first else LEAST_FOUND)
            else:
                obstacle = _not_followed(self.claim, position)
                if not evaluate(doubt, point):  # its lifted form is wrong, and so of no use
                    break
            cleared.append(position)
            suspects = all_of((suspects, negate(all_of(map(eq, map(var, names), position)))))
        raise obstacle
