"""Automata for linear equations, inequalities and congruences, built from the places alone.

With i digits left to read, the weighted sum of the digits so far is a vector of integers applied
to places i, i - 1, and so on. A state is that vector and the phase of i, which is guessed.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cache
from typing import TypeAlias

import numpy as np

from grundy.automata.automaton import Automaton, relabel, require_few_letters
from grundy.automata.numeration import Numeration
from grundy.automata.sets import Sets

__all__ = ["compared", "congruent", "has_right_adder", "single"]

Vector: TypeAlias = tuple[int, ...]
_State: TypeAlias = tuple[int, Vector | None]  # None: the inequality holds whatever follows

SMALL_CONSTANT = 8  # the states grow with the constant, so a larger one becomes a track
LOOKAHEAD = 12


def compared(sets: Sets, weights: Mapping[str, int], constant: int, *, equal: bool) -> Automaton:
    """Return where the weighted sum plus `constant` is at least 0, or is 0 if `equal`."""
    tracks = sorted(weights, key=weights.__getitem__)
    factors = [weights[track] for track in tracks]

    def build(plain: list[str]) -> Automaton:
        if abs(constant) <= SMALL_CONSTANT:
            return _bounded(sets, plain, factors, constant, equal)
        wider = dict(zip(plain, factors, strict=True)) | {"constant": 1 if constant > 0 else -1}
        fixed = single(sets, "constant", abs(constant))
        return sets.project(sets.both(fixed, compared(sets, wider, 0, equal=equal)), ["constant"])

    return sets.remembered((*factors, constant, equal), tracks, build)


def single(sets: Sets, track: str, number: int) -> Automaton:
    digits = sets.numeration.digits(number, length := sets.numeration.length(number))
    sets.allowance.require(length)
    transitions = [0, *range(length)], [0, *digits], range(length + 1)
    return Automaton.of([track], sets.radix, transitions, [False] * length + [True])


def congruent(
    sets: Sets, weights: Mapping[str, int], modulus: int, remainders: Collection[int]
) -> Automaton:
    """Return where the weighted sum leaves one of these remainders."""
    factors, allowed = [weight % modulus for weight in weights.values()], frozenset(remainders)

    def build(plain: list[str]) -> Automaton:
        return _summing(
            sets,
            plain,
            factors,
            lambda phase, vector: (phase, tuple(x % modulus for x in vector)),
            lambda total: total % modulus in allowed,
        )

    return sets.remembered((*factors, modulus, allowed), list(weights), build)


def _bounded(
    sets: Sets, tracks: list[str], factors: list[int], constant: int, equal: bool
) -> Automaton:
    """The digits left are numbers below place i, so a sum that is far enough out stays out."""
    gain, drop = sum(f for f in factors if f > 0), -sum(f for f in factors if f < 0)

    def keep(phase: int, vector: Vector) -> _State | None:
        most = (-vector[0] - gain, *(-x for x in vector[1:]))
        if _is_always_at_least(sets.numeration, phase, most, constant - gain + 1):
            return None
        least = (vector[0] - drop, *vector[1:])
        if _is_always_at_least(sets.numeration, phase, least, equal - constant - drop):
            return None if equal else (phase, None)
        return phase, vector

    def accept(total: int) -> bool:
        return total + constant == 0 if equal else total + constant >= 0

    return _summing(sets, tracks, factors, keep, accept)


def _lowered(system: Numeration, below: int, vector: Vector, added: int = 0) -> Vector:
    """Return the same sum, plus `added` times its first place, one level further down."""
    moved = [vector[0] * w + x for w, x in zip(system.steps[below], (*vector[1:], 0), strict=True)]
    return (moved[0] + added, *moved[1:])


def _value(system: Numeration, level: int, vector: Vector) -> int:
    return sum(x * system.place(level - j) for j, x in enumerate(vector))


def _is_always_at_least(system: Numeration, phase: int, vector: Vector, bound: int) -> bool:
    """Tell whether the vector's value surely reaches `bound` at every level of this phase.

    The least such level is the phase itself. A vector with no negative entry only gains above it,
    and any vector a period further up has the value of its lowered form here.
    """
    for _ in range(LOOKAHEAD):
        if _value(system, phase, vector) < bound:
            return False
        if phase < system.lead or min(vector) >= 0:
            return True
        for level in reversed(range(phase, phase + system.period)):
            vector = _lowered(system, system.phase(level), vector)
    return False


def _summing(
    sets: Sets,
    tracks: Sequence[str],
    factors: Sequence[int],
    keep: Callable[[int, Vector], _State | None],
    accept: Callable[[int], bool],
) -> Automaton:
    system, kept = sets.numeration, cache(keep)
    sets.allowance.require(sum(map(abs, factors)))
    letters = np.arange(require_few_letters(sets.radix, len(tracks)))
    digits = np.array([relabel(letters, sets.radix, tracks, [track]) for track in tracks])
    sums = np.array(factors) @ digits
    fitting = [digits.max(axis=0) <= step[0] for step in system.steps]
    groups = [
        [(total, letters[fits & (sums == total)]) for total in set(sums[fits].tolist())]
        for fits in fitting
    ]

    def step(state: _State) -> Iterator[tuple[object, _State]]:
        phase, vector = state
        for below in system.phases_below(phase):
            for total, group in groups[below]:
                if vector is None:
                    yield group, (below, None)
                elif reached := kept(below, _lowered(system, below, vector, total)):
                    yield group, reached

    def may_end(state: _State) -> bool:
        return state[0] == 0 and (state[1] is None or accept(_value(system, 0, state[1])))

    starts: list[_State] = [(phase, (0,) * system.order) for phase in range(len(system.steps))]
    return sets.settled(sets.valid(sets.explore(tracks, starts, step, may_end)))


def has_right_adder(sets: Sets) -> bool:
    """Prove by induction on y that the automaton built for x + y = z is addition.

    It needs only that valid words come in the order of their numbers, and so it checks the places,
    the digits and the construction above against each other.
    """

    def before(a: str, b: str) -> Automaton:
        return sets.reading(
            [a, b], False, lambda less, x, y: (less or x < y) if less or x <= y else None, bool
        )

    between = sets.project(sets.both(before("a", "m"), before("m", "b")), ["m"])
    successor = sets.both(before("a", "b"), sets.complement(between)).over(["a", "b"])
    adder = compared(sets, {"x": 1, "y": 1, "z": -1}, 0, equal=True).over(["x", "y", "z"])
    same = sets.reading(["x", "z"], True, lambda _, x, z: x == z or None, bool)
    next_y = sets.both(adder.named(["x", "n", "z"]), successor.named(["y", "n"]))
    next_z = sets.both(adder.named(["x", "y", "n"]), successor.named(["n", "z"]))
    return sets.are_equal(
        sets.project(sets.both(adder, single(sets, "y", 0)), ["y"]), same
    ) and sets.are_equal(sets.project(next_y, ["n"]), sets.project(next_z, ["n"]))
