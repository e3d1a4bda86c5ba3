"""Floors of multiples of a square root, in an Ostrowski system of its field.

Over one period the places grow by a unit u. Let x' be x with a period of zeros appended. Then
u * x = x' + e(x), where e(x) sums each digit times an error that shrinks by the conjugate of u with
each period. So e is bounded, and is compared with a number exactly from the last digit upwards.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import reduce

import numpy as np

from grundy.automata.automaton import Automaton
from grundy.automata.linear_relations import compared
from grundy.automata.sets import Sets
from grundy.errors import NotAutomaticError
from grundy.logic.surds import Surd

__all__ = ["floor_of"]

_Level = tuple[int, int, Surd] | None  # phase, sign, threshold; None once the answer is yes


def floor_of(sets: Sets, factor: Surd, number: str, result: str) -> Automaton:
    """Return where `result == floor(factor * number)`, for a positive irrational factor."""
    system = sets.numeration
    if system.order != 2 or system.lead or system.unit.radicand != factor.radicand:
        raise NotAutomaticError(
            f"multiples of sqrt({factor.radicand}) cannot be read in {system.title} digits"
        )
    # factor * x = (a * x + b * u * x) / c, so its floor is (a * x + b * x' + floor(b * e(x))) // c
    times = factor.irrational / system.unit.irrational
    rest = factor.rational - times * system.unit.rational
    c = math.lcm(times.denominator, rest.denominator)
    a, b = int(rest * c), int(times * c)

    def build(plain: list[str]) -> Automaton:
        x, y = plain
        errors = [
            (system.unit * system.place(i) - system.place(i + system.period)) * b
            for i in range(system.period)
        ]
        reach = _reach(sets, errors)
        sets.allowance.require(reach * reach)
        at_least = {j: _error_at_least(sets, x, errors, j) for j in range(-reach, reach + 1)}
        # Adding `reach` keeps the floor of the error natural, so that it can be a track.
        cases = (
            sets.both(
                at_least[j],
                sets.complement(at_least[j + 1]),
                compared(sets, {"error": 1}, -j - reach, equal=True),
            )
            for j in range(-reach, reach)
        )
        known = sets.both(reduce(sets.either, cases), _appended(sets, x, "moved"))
        weights = {x: a, "moved": b, "error": 1, y: -c}
        above = compared(sets, weights, -reach, equal=False)
        below = compared(sets, {t: -w for t, w in weights.items()}, reach + c - 1, equal=False)
        return sets.project(sets.both(known, above, below), ["moved", "error"])

    return sets.remembered(factor, [number, result], build)


def _size(surd: Surd) -> Surd:
    return surd if math.floor(surd) >= 0 else surd * -1


def _reach(sets: Sets, errors: list[Surd]) -> int:
    """Return a whole number above the size of any sum of errors, from any phase on."""
    steps = sets.numeration.steps
    total = sum((_size(e) * step[0] for e, step in zip(errors, steps, strict=True)), Surd())
    return math.floor(total / (Surd.of(1) - _size(sets.numeration.unit.conjugate()))) + 1


def _error_at_least(sets: Sets, track: str, errors: list[Surd], bound: int) -> Automaton:
    """A state asks whether `sign` times the errors still to come reaches the threshold."""
    system, reach = sets.numeration, _reach(sets, errors)
    shrink = system.unit.conjugate()
    flip, grow = (1 if math.floor(shrink) >= 0 else -1), _size(shrink).inverse()

    def step(state: _Level) -> Iterator[tuple[int, _Level]]:
        if state is None:
            yield from ((digit, None) for digit in range(sets.radix))
            return
        phase, sign, threshold = state
        for digit in range(system.steps[phase][0] + 1):
            left = threshold - errors[phase] * (sign * digit)
            after = (
                (phase + 1, sign, left)
                if phase + 1 < len(errors)
                else (0, sign * flip, left * grow)
            )
            if math.floor(after[2]) < reach:
                yield digit, None if math.floor(after[2]) < -reach else after

    def holds(state: _Level) -> bool:
        return state is None or math.floor(state[2] * -1) >= 0

    starts: list[_Level] = [(0, 1, Surd(Fraction(bound)))]
    upwards = sets.explore([track], starts, step, holds)
    return sets.settled(sets.valid(_reversed(upwards)))


def _reversed(it: Automaton) -> Automaton:
    """Reverse a result of `explore` with one start, which is state 1; state 0 starts again."""
    real = it.sources > 0
    sources, letters, targets = it.targets[real], it.letters[real], it.sources[real]
    first = it.accepting[sources]
    transitions = (
        np.concatenate([[0], sources, 0 * sources[first]]),
        np.concatenate([[0], letters, letters[first]]),
        np.concatenate([[0], targets, targets[first]]),
    )
    accepting = [bool(it.accepting[1]), True, *[False] * (it.size - 2)]
    return Automaton.of(it.tracks, it.radix, transitions, accepting)


def _appended(sets: Sets, number: str, moved: str) -> Automaton:
    """Return where `moved` is the number with a period of zeros appended."""
    zeros = (0,) * sets.numeration.period

    def advance(ahead: tuple[int, ...], digit: int, early: int) -> tuple[int, ...] | None:
        return (*ahead[1:], early) if digit == ahead[0] else None

    return sets.reading([number, moved], zeros, advance, zeros.__eq__)
