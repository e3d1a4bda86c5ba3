"""The search for a linear pattern, a table at a time."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from grundy.induction.pattern_search import PatternSearch
from grundy.induction.probes import MANY_VARIABLES
from grundy.induction.reachable import reachable_from
from grundy.induction.strategy_play import InductionProved
from grundy.induction.strategy_proof import with_strategy
from grundy.kernel.envelope import INDUCTION, WINDOW
from grundy.limits.budget import Budget
from grundy.logic.terms import Expr, is_linear
from grundy.portfolio.goal import Goal
from grundy.portfolio.method import Search
from grundy.prover.rank_search import NoRankingError

if TYPE_CHECKING:
    from grundy.prose.blocks import Block

__all__ = ["LinearProved", "LinearSearch", "linear_claim"]


class LinearProved(InductionProved):
    def how_checked(self) -> "Iterable[Block]":
        from grundy.methods.linear.explain import how_checked

        return how_checked(self.proof)


class LinearSearch(Search):
    """Each step guesses from one table, and tries to prove what fits."""

    def __init__(self, goal: Goal, starts: Expr, *, is_fallback: bool) -> None:
        self.goal, self.starts, self.is_fallback = goal, starts, is_fallback
        self.cost = 10
        self._patterns: PatternSearch | None = None

    def resume(self, budget: Budget) -> LinearProved | None:
        goal, reachable = self.goal, reachable_from(self.goal, self.starts, budget)
        if self._patterns is None:
            self._patterns = PatternSearch(reachable, linear_claim(goal))
        patterns, ir, oracle = self._patterns, reachable.ir, reachable.oracle
        self.cost = 30  # after the first table, the small tables of other methods come first
        began = budget.now()
        try:
            modes = patterns.advance(is_deferred=len(ir.variables) >= MANY_VARIABLES)
        finally:
            self.failure = patterns.failure
        if modes:
            method = WINDOW if oracle.has_one_bounded_heap else INDUCTION
            return LinearProved(*with_strategy(goal, oracle, modes, method))
        self.is_spent = patterns.is_spent
        if patterns.is_long_shot:
            self.postpone(budget.now() - began)
        reachable.is_settled |= self.is_spent and isinstance(self.failure, NoRankingError)
        is_only_starts = len(ir.modes) == 1 and not ir.initial and goal.problem.starts is True
        goal.has_fitted_starts = is_only_starts and (self.is_spent or self.is_long_shot)
        return None


def linear_claim(goal: Goal) -> Expr | None:
    claim = goal.claim.readable if goal.claim else None
    return claim if claim is not None and is_linear(claim) else None
