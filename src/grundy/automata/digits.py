"""Relations that look at digits: bitwise operations, counts of digits, and exponents.

An exponent k cannot be read beside the power that it makes, so its track holds a *marker*: the
place at level `step * k`, which is a lone digit 1. What a relation says of a word that is no
marker on such a track has no meaning.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from grundy.automata.automaton import Automaton
from grundy.automata.sets import Sets
from grundy.errors import NotAutomaticError
from grundy.logic.terms import OPERATIONS

__all__ = [
    "Lasso",
    "bit_length",
    "bitwise",
    "distance",
    "low_digits",
    "marked",
    "ones",
    "require_base",
    "shifted",
    "trailing_zeros",
]


class Lasso(NamedTuple):
    """A test of integers whose answers repeat with `period` from size `start` on."""

    test: Callable[[int], bool]
    start: int = 0
    period: int = 1

    def after(self, count: int, step: int = 1) -> int:
        """Return `count + 1` or a smaller count that stands for it, where `step` counts as 1."""
        is_round = count + 1 == (self.start + self.period) * step
        return self.start * step if is_round else count + 1


def require_base(sets: Sets, radix: int, what: str) -> None:
    if sets.numeration.order > 1 or sets.radix != radix:
        raise NotAutomaticError(f"{what} cannot be read in {sets.numeration.title} digits")


def bitwise(sets: Sets, op: str, tracks: Sequence[str]) -> Automaton:
    """Return where the third number is `op` of the first two."""
    require_base(sets, 2, "an operation on bits")

    def build(plain: list[str]) -> Automaton:
        return sets.reading(plain, True, lambda _, a, b, c: OPERATIONS[op](a, b) == c or None, bool)

    return sets.remembered(op, tracks, build)


def ones(sets: Sets, track: str, lasso: Lasso) -> Automaton:
    """Return where the number of digits that are not 0 passes the test."""
    return sets.reading([track], 0, lambda n, digit: lasso.after(n) if digit else n, lasso.test)


def trailing_zeros(sets: Sets, track: str, lasso: Lasso) -> Automaton:
    """Return the positive numbers whose count of final zeros passes the test."""

    def step(count: int, digit: int) -> int:
        return 0 if digit else count if count < 0 else lasso.after(count)

    return sets.reading([track], -1, step, lambda count: count >= 0 and lasso.test(count))


def marked(sets: Sets, track: str, step: int, lasso: Lasso) -> Automaton:
    """Return the markers whose exponent passes the test."""

    def advance(count: int, digit: int) -> int | None:
        if count < 0:
            return digit - 1 if digit < 2 else None
        return None if digit else lasso.after(count, step)

    return sets.reading(
        [track], -1, advance, lambda n: n >= 0 and n % step == 0 and lasso.test(n // step)
    )


def distance(sets: Sets, tracks: Sequence[str], step: int, lasso: Lasso) -> Automaton:
    """Return the pairs of markers for which the first exponent less the second passes the test."""

    def advance(state: tuple[int, int], a: int, b: int) -> tuple[int, int] | None:
        sign, count = state  # count: -1 before the markers, -2 after both
        if max(a, b) > 1 or (a and (sign > 0 or count == -2)) or (b and (sign < 0 or count == -2)):
            return None
        if count < 0 and not (a and b):
            return (a - b, 0) if a or b else state
        count = lasso.after(count, step) if sign else 0
        if not (a or b):
            return sign, count
        return (0, -2) if count % step == 0 and lasso.test(sign * (count // step)) else None

    return sets.reading(tracks, (0, -1), advance, (0, -2).__eq__)


def bit_length(sets: Sets, number: str, marker: str) -> Automaton:
    """The marker of the length stands just left of the leading 1."""
    require_base(sets, 2, "bit_length")
    table = {(0, 0, 0): 0, (0, 0, 1): 1, (1, 1, 0): 2, (2, 0, 0): 2, (2, 1, 0): 2}
    return sets.reading([number, marker], 0, lambda *key: table.get(key), bool)


def low_digits(sets: Sets, number: str, marker: str, rest: str) -> Automaton:
    """Return where `rest` is the number modulo the marker, in a base."""

    def advance(is_past: bool, digit: int, mark: int, kept: int) -> bool | None:
        return (is_past or mark == 1) if kept == (digit if is_past else 0) else None

    return sets.reading([number, marker, rest], False, advance, bool)


def shifted(sets: Sets, it: Automaton, marker: str) -> Automaton:
    """Return where the numbers, each divided by the marker, are in the set, in a base."""
    ends, free = it.accepting[it.targets], np.arange(it.alphabet)
    sink = np.full(len(free), it.size)
    transitions = (
        np.concatenate([it.sources, it.sources[ends], sink]),
        np.concatenate([it.letters * it.radix, it.letters[ends] * it.radix + 1, free * it.radix]),
        np.concatenate([it.targets, np.full(ends.sum(), it.size), sink]),
    )
    accepting = [False] * it.size + [True]
    return sets.settled(Automaton.of([*it.tracks, marker], it.radix, transitions, accepting))
