"""Checking periodic nim-values on a finite window, beyond which everything repeats."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from grundy.automata.elimination import simplified
from grundy.errors import TooLargeError
from grundy.kernel.argument import Argument, Obligation, Witness
from grundy.kernel.arguments.nim_values.value_proof import Periodic
from grundy.kernel.trust import LIFTER, PERIODICITY, rely_on
from grundy.limits.budget import Budget
from grundy.logic.arithmetic import sub
from grundy.logic.arrays import holds, values
from grundy.logic.periods import settled
from grundy.logic.terms import Expr, Term, is_linear, var
from grundy.model.ir import IR, parts_of
from grundy.model.views.subtraction import Stepping

__all__ = ["StepsArgument", "axes_of", "wrong_in_window"]

MAX_CELLS = 1 << 25

State = tuple[int, tuple[int, ...]]


def _tests(condition: Expr) -> Iterator[Term]:
    if isinstance(condition, Term):
        yield from (
            (t for part in condition.args for t in _tests(part))
            if condition.op in ("and", "or")
            else [condition]
        )


def axes_of(ir: IR) -> list[tuple[int, int, int]] | None:
    """Return for each variable from where, and how often, the guards repeat, and its longest step.

    None unless the moves are fixed steps, each test of which is about one variable.
    """
    if any(move.loops for _, move in ir.moves()) or not is_linear(*ir.terms):
        return None
    tests = [test for _, move in ir.moves() for test in _tests(simplified(move.guard))]
    if any(len(test.names) != 1 for test in tests):
        return None
    axes = []
    for i, name in enumerate(ir.variables):
        reached = [goto.values[i] for goto in ir.gotos if isinstance(goto.values[i], Term)]
        steps = [step for value in reached if isinstance(step := sub(var(name), value), int)]
        if len(steps) < len(reached):
            return None
        ends = [settled(test, name) for test in tests if name in test.names]
        axes.append(
            (
                max([0, *(end.start for end in ends)]),
                math.lcm(*(end.period for end in ends)),
                max([0, *steps]),
            )
        )
    return axes


def wrong_in_window(
    ir: IR, axes: Sequence[tuple[int, int, int]], table: Periodic, budget: Budget
) -> State | None:
    """Return a state whose value is not the least that no option has, or None if there is none.

    Past the window, a whole period less along an axis changes no guard and no option's value.
    """
    sides = [
        max(first, start + step) + math.lcm(every, period)
        for (first, every, step), start, period in zip(
            axes, table.starts, table.periods, strict=True
        )
    ]
    if math.prod(sides) > MAX_CELLS:
        raise TooLargeError(f"the window has more than {MAX_CELLS:,} positions")
    grid = dict(zip(ir.variables, np.ix_(*map(np.arange, sides)), strict=True))
    for number, mode in enumerate(ir.modes):
        own = table.at(list(grid.values()), number)
        is_wrong = own > len(mode.moves)
        seen = np.zeros((min(own.max(), len(mode.moves)) + 1, *sides), dtype=bool)
        for move in mode.moves:
            budget.tick("checking the proof")
            is_legal, reached = holds(move.guard, grid), np.zeros(sides, dtype=np.int32)
            for part in parts_of(move.target):
                reached ^= table.at([values(term, grid).clip(0) for term in part.values], part.mode)
            places = np.nonzero(is_legal & (reached < len(seen)))
            index: Any = (reached[places], *places)
            seen[index] = True
        if (is_wrong := is_wrong | _is_not_mex(seen, own)).any():
            return number, tuple(np.argwhere(is_wrong)[0].tolist())
    return None


def _is_not_mex(seen: NDArray[np.bool_], own: NDArray[np.int32]) -> NDArray[np.bool_]:
    return np.asarray(seen.all(axis=0) | (seen.argmin(axis=0) != own))


@dataclass(frozen=True)
class StepsArgument(Argument):
    """One heap with fixed amounts: the `listed` values repeat from `start` on, as in a window."""

    form: Stepping
    listed: bytes
    start: int
    misere: bool
    has_values: bool
    failures: ClassVar[Mapping[str, str]] = {
        "plain-play": "nim-values need normal play",
        "period": "the period does not start within the listed values",
        "window": "a value does not follow from the options",
    }

    def obligations(self, budget: Budget) -> Iterator[Obligation]:
        rely_on(LIFTER, PERIODICITY)
        yield Obligation("plain-play", self.misere and self.has_values)
        yield Obligation("period", self.start not in range(len(self.listed)))
        yield Obligation("window", self._wrong_heap)

    def _wrong_heap(self) -> Witness | None:
        """`listed` has nim-values, or else 1 for a win."""
        form, listed, start = self.form, self.listed, self.start
        size = max(form.start, start + form.reach) + math.lcm(form.period, len(listed) - start)
        values = listed + listed[start:] * (size // (len(listed) - start))
        for heap in range(size):
            own, options = values[heap], {values[heap - taken] for taken in form.at(heap)}
            if self.has_values:
                is_right = own not in options and options.issuperset(range(own))
            else:
                is_right = own == (0 in options if options else self.misere)
            if not is_right:
                return {"heap": heap}
        return None
