"""Choosing the order of a sweep, so that options come before the states that have them.

The order only affects speed: a sweep repeats until nothing changes.
"""

import itertools
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from graphlib import CycleError, TopologicalSorter
from random import Random

import numpy as np
from numpy.typing import NDArray

from grundy.errors import TooLargeError
from grundy.model.ir import IR, Goto
from grundy.rules.shapes.naturals import NUMBER

__all__ = ["Order", "choose_order", "only_falls", "sample_steps"]


@dataclass(frozen=True)
class Order:
    """By level, a weighted sum in which the pivot weighs 1 or -1; then by the other axes."""

    weights: tuple[int, ...]
    pivot: int
    inner: tuple[tuple[int, int], ...]  # (axis, 1 for rising or -1 for falling)
    modes: tuple[int, ...] = ()
    naturals: int = 0  # how many axes, from the first, are never negative

    @property
    def forms(self) -> list[tuple[int, ...]]:
        """The linear forms that are compared in turn."""
        axes = range(len(self.weights))
        return [
            self.weights,
            *(tuple(sign * (i == axis) for i in axes) for axis, sign in self.inner),
        ]

    def rise(self, step: Sequence[int]) -> tuple[int, ...]:
        return tuple(sum(w * x for w, x in zip(form, step, strict=True)) for form in self.forms)


def sample_steps(ir: IR) -> Iterator[tuple[int, int, tuple[int, ...]]]:
    """Yield (mode, target's mode, change of the variables) for some options."""
    count = max(12, min(len(ir.modes) * 2, 400))
    rng = Random(0)
    for scale, turn in itertools.product((9, 1000), range(count)):
        mode, point = turn % len(ir.modes), {n: NUMBER.sample(rng, scale) for n in ir.variables}
        for move in ir.modes[mode].moves:
            if isinstance(move.target, Goto):
                with suppress(TooLargeError):
                    for choice in itertools.islice(move.choices(point, 300), 10):
                        reached = ir.reach(move.target, choice)
                        step = tuple(reached[name] - point[name] for name in ir.variables)
                        if max(map(abs, step)) < 1 << 40:
                            yield mode, move.target.mode, step


def only_falls(ir: IR) -> bool:
    """Tell whether no sampled move raises a variable."""
    return all(max(step) <= 0 for _, _, step in sample_steps(ir.flattened))


def _arrange(steps: NDArray[np.int64], weights: tuple[int, ...]) -> tuple[int, Order]:
    """Complete an order from its weights; also return how many steps go the wrong way in it."""
    pivot = min(axis for axis, weight in enumerate(weights) if abs(weight) == 1)
    rises = steps @ np.array(weights)
    wrong, tied = int((rises > 0).sum()), steps[rises == 0]
    inner: list[tuple[int, int]] = []
    while len(inner) < len(weights) - 1:
        free = [a for a in range(len(weights)) if a != pivot and a not in dict(inner)]
        count, axis, falls = min(
            (int((tied[:, a] * sign > 0).sum()), a, sign < 0) for a in free for sign in (1, -1)
        )
        inner.append((axis, -1 if falls else 1))
        wrong, tied = wrong + count, tied[tied[:, axis] == 0]
    return wrong, Order(weights, pivot, tuple(inner))


def _weightings(size: int) -> Iterator[tuple[int, ...]]:
    for sign, axis in itertools.product((1, -1), range(size)):
        yield tuple(sign * (i == axis) for i in range(size))
    yield (1,) * size
    if size <= 4:
        choices = (0, 1, -1, 2, 3) if size < 4 else (0, 1, 2)
        skewed = (w for w in itertools.product(choices, repeat=size) if 1 in w)
        yield from sorted(skewed, key=lambda w: sum(map(abs, w)))


def choose_order(ir: IR) -> Order:
    sampled = set(sample_steps(ir))
    steps = np.array([step for _, _, step in sampled], dtype=np.int64).reshape(
        -1, len(ir.variables)
    )
    arranged = []
    for weights in _weightings(len(ir.variables)):
        arranged.append(_arrange(steps, weights))
        if arranged[-1][0] == 0:
            break
    _, order = min(arranged, key=lambda entry: entry[0])
    needs: dict[int, set[int]] = {mode: set() for mode in range(len(ir.modes))}
    for mode, target, step in sampled:
        if not any(step) and mode != target:
            needs[mode].add(target)
    try:
        modes = tuple(TopologicalSorter(needs).static_order())
    except CycleError:
        modes = tuple(reversed(needs))
    return replace(order, modes=modes, naturals=len(ir.position))
