"""The searches for a period: of fixed steps by a window, and of an octal game."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from grundy.errors import TooLargeError
from grundy.guesser.value_formulas import repeat_along
from grundy.kernel.arguments.nim_values.value_proof import GUY_AND_SMITH, Periodic, ValueProof
from grundy.kernel.arguments.nim_values.windows import axes_of, wrong_in_window
from grundy.kernel.envelope import WINDOW
from grundy.limits.budget import Budget
from grundy.methods.nim_values.search import NO_PATTERN, ValueSearch
from grundy.model.views.octal_form import Octal, octal_form
from grundy.portfolio.evidence import Evidence
from grundy.portfolio.goal import Goal
from grundy.portfolio.method import NoPatternError
from grundy.solver.nim_values import IRValues
from grundy.solver.octal_values import OctalValues
from grundy.solver.stores import Dense
from grundy.solver.value_tables import octal_values

__all__ = ["OctalSearch", "WindowSearch", "octal_form_of"]

MAX_WINDOW = 1 << 21
UNFOLDED_CELLS = 1 << 17  # in several dimensions, some axis should repeat by then
MAX_HEAPS = 1 << 26
STEPS_IN_A_HORIZON = 24


def _is_whole(blank: ValueProof) -> bool:
    return all(invariant is True for invariant in blank.invariants)


def octal_form_of(goal: Goal, blank: ValueProof, budget: Budget) -> Octal | None:
    if goal.numeration or not _is_whole(blank):
        return None
    return goal.shared(octal_form, partial(octal_form, blank.ir, budget))


class WindowSearch(ValueSearch):
    """Each step doubles the table. An axis that is seen to repeat is folded, and stops growing."""

    def __init__(self, goal: Goal, cost: float) -> None:
        super().__init__(goal, cost)
        self._axes, self._solver = axes_of(self.ir) or [], IRValues(self.ir)
        least = {1: 64, 2: 16}.get(len(self._axes), 6)
        self._sides = [max(least, 2 * (start + step)) for start, _, step in self._axes]

    @property
    def _shape(self) -> list[int]:
        return [sum(self._solver.folds.get(i, (side,))) for i, side in enumerate(self._sides)]

    def candidates(self, blank: ValueProof, budget: Budget) -> Iterator[ValueProof]:
        axes, solver = self._axes, self._solver
        if not axes or not _is_whole(blank) or math.prod(self._shape) > MAX_WINDOW:
            self.is_spent = True
            return
        values = solver.box(self._shape, budget)
        budget.check()
        found = {i: repeat_along(values, i) for i in range(len(axes)) if i not in solver.folds}
        folds = solver.folds | {i: fold for i, fold in found.items() if fold}
        if len(folds) == len(axes):
            starts, periods = zip(*(folds[i] for i in range(len(axes))), strict=True)
            listed = values[tuple(slice(sum(folds[i])) for i in range(len(axes)))]
            table = Periodic(starts, periods, listed)
            if values.min() >= 0 and wrong_in_window(self.ir, axes, table, budget) is None:
                yield replace(blank, method=WINDOW, table=table)
            folds = {}
        if folds != solver.folds:
            self._solver = IRValues(self.ir, folds)
        self._sides = [side if i in folds else 2 * side for i, side in enumerate(self._sides)]
        self.failure = self.worded(NoPatternError(NO_PATTERN))
        self.is_spent = len(axes) > 1 and not folds and math.prod(self._sides) > UNFOLDED_CELLS


class OctalSearch(ValueSearch):
    """The checker goes on from where the table ends, so a guess need not wait for more."""

    def __init__(self, goal: Goal, cost: float) -> None:
        super().__init__(goal, cost)
        self._computed: OctalValues | None = None
        self._size = 2_048
        self._periods: set[tuple[int, int]] = set()

    def candidates(self, blank: ValueProof, budget: Budget) -> Iterator[ValueProof]:
        if (form := octal_form_of(self.goal, blank, budget)) is None:
            self.is_spent = True
            return
        computed = self._computed = self._computed or octal_values(self.ir, form, budget)
        self._size, began = max(self._size, 4 * form.start), budget.now()
        try:
            computed.extend(self._size, budget)
        except TooLargeError:
            self.is_spent = True
        finally:
            self._leave_table(computed)
        cost = budget.now() - began
        if (found := repeat_along(computed.values, parts=8)) and found not in self._periods:
            listed = computed.values[: sum(found), None].astype(np.int32)
            yield replace(blank, method=GUY_AND_SMITH, table=Periodic(found[:1], found[1:], listed))
            self._periods.add(found)
        self._size += self._size // (1 if self._size < 1 << 16 else 4)
        self.is_spent |= self._size > MAX_HEAPS
        if self.is_long_shot or 2 * cost > self.goal.horizon / STEPS_IN_A_HORIZON:
            self.postpone(cost)

    def _leave_table(self, computed: OctalValues) -> None:
        goal, count = self.goal, len(computed.values)
        self.failure = self.worded(
            NoPatternError(f"no period of the nim-values shows among the first {count:,} heaps")
        )
        if not (goal.problem.reduction or goal.problem.wheres):
            table = Dense(computed.values.astype(np.int16), has_values=True)
            shown = table.cells if goal.wants_values else None
            goal.evidence = Evidence(goal.problem, count - 1, table.codes, None, shown)
            goal.is_table_final = True
