"""Proving the flat game by any method, for ever longer collections."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from grundy.errors import NoProofError, RulesError
from grundy.kernel.arguments.bounded.argument import BoundedArgument
from grundy.kernel.domains import Domain
from grundy.lift.flat_game import cuts_of
from grundy.lift.problem import Problem
from grundy.limits.budget import Budget, OutOfTimeError
from grundy.model.views.cut import Cut
from grundy.portfolio.goal import Goal
from grundy.portfolio.method import Search
from grundy.portfolio.proved import Proved
from grundy.portfolio.scheduler import Portfolio
from grundy.results.outcome import Outcome
from grundy.rules.vocabulary import Option, State
from grundy.solver.cells import CODES

if TYPE_CHECKING:
    from grundy.programs.plans import Plan
    from grundy.prose.blocks import Block

__all__ = ["BoundedSearch"]


@dataclass(frozen=True, kw_only=True)
class BoundedProved(Proved[BoundedArgument]):
    flat: Proved[Any]

    def move(self, problem: Problem, state: State, budget: Budget) -> Option | None:
        cut = self.argument.cut
        flat_state = cut.flat(state)
        assert flat_state is not None
        option = self.flat.move(problem, flat_state, budget)
        return None if option is None else cut.real(option)

    def explanation(self, budget: Budget) -> "Iterable[Block]":
        from grundy.methods.bounded.explain import about_cut

        return [about_cut(self.argument.cut), *self.flat.explanation(budget)]

    def plan(self) -> "Plan":
        from grundy.programs.plans import stating

        return stating(self.flat.plan(), self.argument)


class BoundedSearch(Search):
    """Each step tries one length."""

    cost = 10

    def __init__(self, goal: Goal) -> None:
        self.goal, self._cuts = goal, cuts_of(goal.game)
        self._fail("no proof was found for play that keeps it short")

    def _fail(self, why: str) -> None:
        self.failure = NoProofError(f"{self.goal.problem.obstacle}; and {why}")

    def resume(self, budget: Budget) -> BoundedProved | None:
        cut = self._cuts.pop(0)
        self.is_spent = not self._cuts
        with suppress(OutOfTimeError, RulesError):  # its members may be no numbers
            return self._of_cut(cut, budget if self.is_spent else budget.within(budget.seconds / 2))
        return None

    def _of_cut(self, cut: Cut, budget: Budget) -> BoundedProved | None:
        goal, problem = self.goal, self.goal.problem.flattened(cut)
        if problem is None or problem.ir is None:
            self.is_spent = True
            return None
        flat = Goal(problem, budget, claim=goal.claim, numeration=goal.numeration)
        if (next(flat.tables(0)).codes == CODES[Outcome.DRAW]).any():
            self._fail(f"nobody can force a win while it has at most {cut.most} members")
            return None
        for proved in Portfolio(flat).proofs(budget):
            _, wins, draws = proved.argument.formulas
            if proved.argument.domain is Domain.OUTCOME and wins is not None and draws == "False":
                return BoundedProved(
                    goal.theorem(BoundedArgument(proved.argument, cut)), flat=proved
                )
        return None
