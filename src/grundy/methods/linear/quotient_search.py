"""The search for a linear pattern among fewer numbers. The kernel checks it on the real rules."""

from functools import cached_property
from typing import Any

from grundy.errors import NoProofError
from grundy.induction.pattern_search import PatternSearch
from grundy.induction.reachable import Reachable
from grundy.induction.short_conditions import Wording
from grundy.induction.strategy_proof import with_strategy, wording_budget
from grundy.kernel.envelope import INDUCTION
from grundy.lift.problem import Problem
from grundy.limits.budget import Budget
from grundy.logic.terms import Expr
from grundy.methods.linear.quotient import Quotient
from grundy.methods.linear.search import LinearProved, linear_claim
from grundy.model.ir import IR, Fault
from grundy.portfolio.goal import Goal
from grundy.portfolio.method import DisprovedError, Search
from grundy.prover.invariant_search import find_fault
from grundy.prover.move_conditions import BrokenError
from grundy.prover.oracle import Oracle
from grundy.rules.runner import MAX_OPTIONS, Runner
from grundy.rules.vocabulary import Option, State
from grundy.solver.tabulator import Tabulator

__all__ = ["QuotientSearch"]


class QuotientSearch(Search):
    """It reports no failure: the search on all the coordinates follows, and finds the reason."""

    cost = 10

    def __init__(self, goal: Goal, quotient: Quotient) -> None:
        self.goal, self.quotient = goal, quotient
        self._oracle = Oracle(quotient.ir, goal.budget)

    @cached_property
    def _patterns(self) -> PatternSearch:
        quotient, claim = self.quotient, linear_claim(self.goal)
        tabulator = Tabulator(_Problem(self.goal.problem, quotient))
        reachable = _Reachable(tabulator, self._oracle, quotient.starts)
        return PatternSearch(reachable, None if claim is None else quotient.expressed(claim))

    def resume(self, budget: Budget) -> LinearProved | None:
        goal, quotient, oracle = self.goal, self.quotient, self._oracle
        oracle.budget = budget
        try:
            if modes := self._patterns.advance():
                oracle.budget = goal.budget
                worded = map(Wording(oracle, wording_budget(goal)).of_mode, modes)
                raised = [*map(quotient.raised_mode, worded)]
                whole = Oracle(quotient.whole, budget)
                return LinearProved(*with_strategy(goal, whole, raised, INDUCTION, is_worded=False))
            self.is_spent = self._patterns.is_spent or self._patterns.is_long_shot
        except NoProofError:
            budget.check()
            self.is_spent = True
        return None


class _Reachable(Reachable):
    """Its states are not those of the user's game, so it names none."""

    def disproof(self, broken: BrokenError) -> DisprovedError:
        return DisprovedError("the pattern fails")

    def rule_out_faults(self) -> None:
        if find_fault(self.oracle, self.invariants):
            raise NoProofError("a form may become negative, or a move may fail")


class _Problem(Problem):
    """The quotient as the solvers of tables need it."""

    def __init__(self, whole: Problem, quotient: Quotient) -> None:
        super().__init__(whole.game, whole.budget)
        self.runner, self.wheres = _Runner(whole, quotient.ir), []
        self._quotient = quotient

    def view(self, kind: type[Any]) -> Any:
        return self.ir if kind is IR else None

    @property
    def ir(self) -> IR:
        return self._quotient.ir

    @cached_property
    def starts(self) -> Expr:
        return self._quotient.starts


class _Runner(Runner):
    def __init__(self, whole: Problem, ir: IR) -> None:
        super().__init__(whole.game)
        self._ir = ir

    def options(self, state: State) -> list[Option]:
        place = self._ir.locate(state)
        assert place is not None
        found = []
        for move in self._ir.modes[place[0]].moves:
            for choice in move.choices(place[1], MAX_OPTIONS):
                if isinstance(option := self._ir.option(move.target, choice), Fault):
                    raise NoProofError(option.problem)
                found.append(option)
        return found
