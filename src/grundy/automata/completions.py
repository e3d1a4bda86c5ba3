"""Members of an automaton's set with some coordinates given, for many points at once."""

from collections.abc import Sequence

import numpy as np

from grundy.automata.automaton import Automaton, Numbers, gather, relabel
from grundy.automata.numeration import Numeration
from grundy.errors import TooLargeError
from grundy.limits.fuel import spend
from grundy.logic.arrays import Columns, Mask

__all__ = ["Completer"]

MAX_CELLS = 1 << 24
DIGIT_PRICE, STEP_PRICE = 15, 80_000


class Completer:
    """Reads the given digits with the subset construction, which is built as far as it is needed.

    Each step remembers by which transition it reaches each state, so a path can be traced back
    from an accepting state; its letters spell the other coordinates.
    """

    def __init__(self, automaton: Automaton, numeration: Numeration, given: Sequence[str]) -> None:
        self._automaton, self._numeration = automaton, numeration
        self._given = [track for track in automaton.tracks if track in given]
        tracks, radix = automaton.tracks, automaton.radix
        self._read = relabel(automaton.letters, radix, tracks, self._given)
        self._digits = {
            track: relabel(automaton.letters, radix, tracks, [track])
            for track in tracks
            if track not in given
        }
        self._paddings = self._padded()
        self._subsets: list[Numbers] = []
        self._numbers: dict[bytes, int] = {}
        self._ends: list[int] = []  # of each subset: an accepting state, or -1
        self._steps = np.full((1, radix ** len(self._given)), -1)  # by subset and letter
        self._targets = np.zeros(1, dtype=np.int64)  # of each step
        self._arrivals = np.zeros((1, automaton.size), dtype=np.int32)  # by step and state
        self._step_count = 0
        self._number(np.array([*self._paddings]))

    def complete(self, columns: Columns, count: int) -> tuple[Mask, dict[str, Numbers]]:
        """Return which points have a member, and for those points its other coordinates."""
        system, given = self._numeration, [columns[track] for track in self._given]
        length = system.length(max((int(column.max(initial=0)) for column in given), default=0))
        spend(DIGIT_PRICE * (count + 1_000) * length * len(self._automaton.tracks))
        subsets, taken = np.zeros(count, dtype=np.int64), []
        if given:
            for letters in system.letters(given, length):
                if (steps := self._steps[subsets, letters]).min() < 0:
                    new = steps < 0
                    for pair in set(zip(subsets[new].tolist(), letters[new].tolist(), strict=True)):
                        self._add_step(*pair)
                    steps = self._steps[subsets, letters]
                taken.append(steps)
                subsets = self._targets[steps]
        states = np.array(self._ends)[subsets]
        states = states[has_member := states >= 0]
        found = {track: np.zeros(len(states), dtype=np.int64) for track in self._digits}
        for level, steps in enumerate(reversed(taken)):
            edges = self._arrivals[steps[has_member], states]
            for track, digits in self._digits.items():
                found[track] += digits[edges] * system.place(level)
            states = self._automaton.sources[edges]
        for state in np.flatnonzero(np.bincount(states)).tolist():
            for track, digits in self._digits.items():
                high = system.value([*digits[self._paddings[state]].tolist(), *[0] * length])
                if high + system.place(length) >= 1 << 63:
                    raise TooLargeError("a member has more than 63 bits")
                found[track][states == state] += high
        return has_member, found

    def _padded(self) -> dict[int, list[int]]:
        """Return a shortest path to each state that leading zeros of the given tracks reach."""
        paths: dict[int, list[int]] = {0: []}
        for state in (reached := [0]):  # grows as it is read
            for edge in self._edges(np.array([state]), 0).tolist():
                if (target := int(self._automaton.targets[edge])) not in paths:
                    paths[target] = [*paths[state], edge]
                    reached.append(target)
        return paths

    def _edges(self, states: Numbers, letter: int) -> Numbers:
        edges = gather(self._automaton.offsets, states)[1]
        found: Numbers = edges[self._read[edges] == letter]
        return found

    def _number(self, states: Numbers) -> int:
        states = np.unique(states)
        if (key := states.tobytes()) not in self._numbers:
            self._numbers[key] = len(self._subsets)
            self._subsets.append(states)
            self._ends.append(next(iter(states[self._automaton.accepting[states]].tolist()), -1))
            if len(self._subsets) > len(self._steps):
                self._steps = np.vstack([self._steps, np.full_like(self._steps, -1)])
        return self._numbers[key]

    def _add_step(self, subset: int, letter: int) -> None:
        if self._step_count == len(self._targets):
            if max(self._arrivals.size, self._steps.size) > MAX_CELLS:
                raise TooLargeError("the subset construction is too large")
            self._targets = np.concatenate([self._targets, self._targets])
            self._arrivals = np.vstack([self._arrivals, self._arrivals])
        spend(STEP_PRICE)
        edges = self._edges(self._subsets[subset], letter)
        targets, step = self._automaton.targets[edges], self._step_count
        self._arrivals[step, targets] = edges
        self._targets[step] = self._number(targets)
        self._steps[subset, letter] = step
        self._step_count += 1
