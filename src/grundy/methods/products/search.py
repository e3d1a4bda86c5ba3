"""The search for a pattern that is not linear."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from grundy.errors import NoProofError
from grundy.guesser.derived import remainders
from grundy.induction.derived_terms import DERIVED_LENGTH, SIDES, derived_guess
from grundy.induction.pattern_search import PatternSearch
from grundy.induction.probes import covers, kept_coordinates
from grundy.induction.reachable import Reachable, reachable_from
from grundy.induction.strategy_play import InductionProved
from grundy.induction.strategy_proof import with_strategy
from grundy.kernel.arguments.outcomes.outcome_proof import Pattern
from grundy.kernel.envelope import PRODUCTS
from grundy.limits.budget import Budget
from grundy.logic.products import UndecidedError
from grundy.logic.terms import Expr, is_linear
from grundy.model.ir import IR
from grundy.portfolio.evidence import Samples
from grundy.portfolio.goal import Goal
from grundy.portfolio.method import NoPatternError, Search
from grundy.solver.boxes import Box
from grundy.solver.tabulator import Tabulator

if TYPE_CHECKING:
    from grundy.prose.blocks import Block

__all__ = ["ProductSearch"]

USUAL_ROUNDS = 3


def _box(ir: IR) -> Box:
    side = SIDES.get(len(ir.variables), 6 if len(ir.variables) < 7 else 3)
    extras = (range(min(value, 0), max(value + 2, side)) for value in ir.initial.values())
    return (*[range(side)] * len(ir.position), *extras)


def _has_variable_period(tabulator: Tabulator, ir: IR, budget: Budget) -> bool:
    """Tell whether the starts repeat with a period that some unchanging coordinates give."""
    if not kept_coordinates(ir) or not 1 < len(ir.position) <= max(SIDES) or ir.blocking > 1:
        return False
    box = (range(SIDES[len(ir.position)]),) * len(ir.position)
    samples = Samples.of(ir.position, box, tabulator.starts(box, budget))
    return bool(len(samples.codes) and remainders(samples.columns, samples.codes))


class _NonlinearPatterns(PatternSearch):
    def __init__(self, reachable: Reachable, claim: Expr | None) -> None:
        super().__init__(reachable, claim)
        self.hints = [hint for hint in self.hints if is_linear(hint)]

    def _first_box(self) -> Box:
        return _box(self.ir)

    def _is_trusted(self, guessed: Sequence[Pattern]) -> bool:
        return True

    def _fitted(
        self, sample: Samples, hints: Sequence[Expr], offered: Expr | None, limit: float
    ) -> Pattern | None:
        budget, hints = self.oracle.budget, [hint for hint in hints if is_linear(hint)]
        if offered is not None and sample.wins_are(offered):
            return sample.with_wins(offered, hints, budget, limit)
        derived = derived_guess(sample, hints, budget, DERIVED_LENGTH)
        return derived or sample.guess(hints, budget, offered, DERIVED_LENGTH)


class ProductsProved(InductionProved):
    def how_checked(self) -> "Iterable[Block]":
        from grundy.prose.deciders_text import of_products

        patterns = [part for mode in self.proof.modes for part in mode.pattern]
        return of_products(self.proof.ir, patterns, self.proof.constants)


class ProductSearch(Search):
    """Unless it `is_needed`, it goes on only if the table shows a period that varies."""

    cost = 2

    def __init__(self, goal: Goal, *, is_needed: bool) -> None:
        self.goal, self._is_needed = goal, is_needed
        self._patterns: _NonlinearPatterns | None = None

    def resume(self, budget: Budget) -> ProductsProved | None:
        goal, ir = self.goal, self.goal.problem.ir
        assert ir is not None
        if not self._is_needed:
            allowed = budget.within(goal.table_fuel / 2)
            self._is_needed = _has_variable_period(goal.tabulator, ir, allowed)
            budget.check()
            self.is_spent = not self._is_needed
            return None
        reachable = reachable_from(goal, covers(goal.problem.starts)[0], budget, has_products=True)
        if self._patterns is None:
            claim = goal.claim.lifted.term if goal.claim and goal.claim.lifted else None
            self._patterns = _NonlinearPatterns(reachable, claim)
        patterns, oracle, began = self._patterns, reachable.oracle, budget.now()
        try:
            modes = patterns.advance()
        finally:
            self.failure = patterns.failure
        if modes:
            with suppress(NoProofError, UndecidedError):  # a shorter wording may be harder to check
                return ProductsProved(*with_strategy(goal, oracle, modes, PRODUCTS))
            return ProductsProved(*with_strategy(goal, oracle, modes, PRODUCTS, is_worded=False))
        # What fits no table of this size will fit no larger one.
        self.is_spent = patterns.is_spent or isinstance(self.failure, NoPatternError)
        if patterns.rounds >= USUAL_ROUNDS:
            self.postpone(2 * (budget.now() - began))
        return None
