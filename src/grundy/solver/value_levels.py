"""Nim-values where moves raise a coordinate, but lower some weighted sum of them all.

That sum, the level, takes the place of one coordinate. Then every option comes earlier in a sweep,
and all that play reaches from a box lies in a larger one.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grundy.limits.budget import Budget
from grundy.logic.arithmetic import combine, sub
from grundy.logic.conditions import all_of, ge, gt
from grundy.logic.substitution import substitute
from grundy.logic.terms import Expr, var
from grundy.model.ir import IR, Fault, Goto, Loop, Mode, Move, Split, parts_of
from grundy.solver.checkpoints import Checkpoint
from grundy.solver.order import sample_steps
from grundy.solver.value_sweep import swept_values

__all__ = ["Levels", "levels_of"]

MAX_WEIGHT = 5
MAX_COORDINATES = 4


@dataclass(frozen=True)
class Levels:
    """The level goes by the name of the coordinate at `pivot`, which weighs 1."""

    whole: IR
    weights: tuple[int, ...]
    pivot: int

    def values(self, side: int, budget: Budget, checkpoint: Checkpoint) -> NDArray[Any]:
        """Return the values of the first mode in a box, as far as the budget allows."""
        top = (side - 1) * sum(self.weights)
        sides = [top + 1, *(top // weight + 1 for weight in self._others(self.weights))]
        cells = swept_values(self._ir, sides, budget, checkpoint)[..., 0]
        axes = np.ix_(*[np.arange(side, dtype=np.int32)] * len(self.weights))
        level = sum(weight * axis for weight, axis in zip(self.weights, axes, strict=True))
        return np.asarray(cells[(level, *self._others(axes))])

    def falls(self, step: Sequence[int]) -> bool:
        level = sum(weight * x for weight, x in zip(self.weights, step, strict=True))
        return (level, *self._others(step)) <= (0,) * len(step)

    def _others(self, items: Sequence[Any]) -> list[Any]:
        return [item for axis, item in enumerate(items) if axis != self.pivot]

    def _level(self, point: Sequence[Expr]) -> Expr:
        return combine(zip(point, self.weights, strict=True))

    @cached_property
    def _pivot(self) -> Expr:
        """The coordinate that the level has replaced."""
        here = [*map(var, self.whole.position)]
        return sub(here[self.pivot], sub(self._level(here), here[self.pivot]))

    @cached_property
    def _ir(self) -> IR:
        names = self.whole.position
        outside = Move((), gt(0, self._pivot), Fault("a coordinate is negative"), 0)
        modes = (Mode(it.extras, (*map(self._move, it.moves), outside)) for it in self.whole.modes)
        position = (names[self.pivot], *self._others(names))
        return replace(self.whole, position=position, modes=tuple(modes))

    def _move(self, move: Move) -> Move:
        def by_level(term: Expr) -> Expr:
            return substitute(term, {self.whole.position[self.pivot]: self._pivot})

        parts = tuple(
            Goto(it.mode, tuple(map(by_level, (self._level(it.values), *self._others(it.values)))))
            for it in parts_of(move.target)
        )
        target = move.target
        if isinstance(target, Goto | Split):
            target = Split(parts) if isinstance(target, Split) else parts[0]
        loops = tuple(Loop(counter, by_level(turns)) for counter, turns in move.loops)
        return Move(loops, all_of((ge(self._pivot), by_level(move.guard))), target, move.line)


def levels_of(ir: IR) -> Levels | None:
    """Return the lightest levels that no sampled move raises; None if no move raises anything."""
    size = len(ir.position)
    if ir.initial or not 1 < size <= MAX_COORDINATES:
        return None
    steps = {step for _, _, step in sample_steps(ir.flattened)}
    if all(max(step) <= 0 for step in steps):
        return None
    for weights in sorted(itertools.product(range(1, MAX_WEIGHT + 1), repeat=size), key=sum):
        for pivot in (axis for axis, weight in enumerate(weights) if weight == 1):
            if all(map((levels := Levels(ir, weights, pivot)).falls, steps)):
                return levels
    return None
