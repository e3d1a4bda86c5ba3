"""Proving the period of one heap with fixed amounts, in about a millisecond, for surveys.

The values repeat once a window of them as long as the largest amount does, with the conditions in
the same phase. The checker confirms each period, but no certificate or strategy is written.
"""

import random
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from grundy.errors import TooManyOptionsError
from grundy.kernel.arguments.nim_values.value_proof import Periodic, eventually
from grundy.kernel.arguments.nim_values.value_text import MAX_WINS_TEXT, table_text
from grundy.kernel.arguments.nim_values.windows import StepsArgument
from grundy.kernel.envelope import WINDOW
from grundy.kernel.scope import scope_of, with_constants
from grundy.kernel.theorem import Flaw, check
from grundy.lift.problem import Problem
from grundy.lift.subsets import SubsetRules
from grundy.limits.budget import Budget
from grundy.logic.term_printer import show
from grundy.logic.terms import var
from grundy.model.model import LiftError
from grundy.model.views.subtraction import Stepping, stepping_form
from grundy.results.result import Result
from grundy.rules.definition import Game
from grundy.rules.runner import Runner
from grundy.rules.watchdog import watching
from grundy.solver.subtraction_periods import least_period

__all__ = ["QuickPeriods"]

HUGE = 10**18


class QuickPeriods:
    """If only one constant varies, over `subsets` (its name and members), the rules lift once."""

    def __init__(self, subsets: tuple[str, Sequence[int]] | None, *, has_values: bool) -> None:
        self.subsets, self.has_values = subsets, has_values
        self._rules: SubsetRules | None = None
        self._chance = random.Random(0)

    def solve(self, game: Game, budget: Budget) -> Result | None:
        """Return None if the game is of another kind, or its period is long."""
        if (
            len(game.position) > 1
            or game.extras
            or not game.is_numeric
            or game.passes
            or game.wheres
        ):
            return None
        if (game.misere and self.has_values) or (form := self._form(game, budget)) is None:
            return None
        if (found := least_period(form, misere=game.misere, has_values=self.has_values)) is None:
            return None
        theorem = check(StepsArgument(form, *found, game.misere, self.has_values), budget)
        if isinstance(theorem, Flaw):
            return None
        values, start = np.frombuffer(found[0], dtype=np.uint8).astype(np.int32), found[1]
        table = Periodic((start,), (len(values) - start,), values[:, None])
        wins = show(eventually(var(game.position[0]), values > 0, start))
        return Result(
            game.heading,
            theorem.standing,
            WINDOW,
            with_constants(scope_of(game.position, True), game.constants_text),
            wins=wins if len(wins) <= MAX_WINS_TEXT else None,
            draws="False",
            kind="nim-value" if self.has_values else "outcome",
            value=table_text(table, game.position) if self.has_values else None,
            periods=table.periods,
            preperiods=table.starts,
            trusts=theorem.trusts,
        )

    def _form(self, game: Game, budget: Budget) -> Stepping | None:
        if self._rules is not None and (chosen := self._chosen(game)) is not None:
            form = stepping_form(self._rules.of(chosen))
            if form is not None and self._agrees(game, form):
                return form
        with watching(budget):
            ir = Problem(game, budget).ir
        if ir is None or (form := stepping_form(ir)) is None:
            return None
        if self.subsets and self._rules is None:
            try:
                self._rules = SubsetRules(game, *self.subsets)
            except LiftError:
                self.subsets = None
        return form

    def _chosen(self, game: Game) -> frozenset[int] | None:
        """Return the subset, unless the game has tidied it or its other constants."""
        assert self.subsets and self._rules
        name, given = self.subsets[0], game.settings[self.subsets[0]]
        is_as_given = game.constants == {**self._rules.constants, name: given}
        return frozenset(given) if is_as_given else None

    def _agrees(self, game: Game, form: Stepping) -> bool:
        """Compare with the real function at a small heap and at a large one."""
        runner = Runner(game)
        with suppress(TooManyOptionsError):
            return all(
                {*runner.listed((heap,))} == {(heap - taken,) for taken in form.at(heap)}
                for heap in map(self._chance.randrange, (len(form.amounts) + 1, HUGE))
            )
        return False
