"""Sets of tuples of natural numbers in one numeration, and the operations of logic on them.

Every automaton that is returned is minimal, accepts only valid digits, and ignores leading zeros.
"""

import itertools
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeAlias, TypeVar

import numpy as np

from grundy.automata.automaton import Automaton, require_few_letters
from grundy.automata.constructions import Allowance, determinise, minimise, product
from grundy.automata.numeration import Numeration
from grundy.limits.fuel import spend
from grundy.logic.evaluation import Point

__all__ = ["Sets"]

S = TypeVar("S", bound=Hashable)
_Tail: TypeAlias = tuple[int, tuple[int, ...]]

ROW_PRICE = 10_000  # of a transition that Python works out


class Sets:
    def __init__(self, numeration: Numeration, allowance: Allowance) -> None:
        self.numeration, self.allowance, self.radix = numeration, allowance, numeration.radix
        self._remembered: dict[Hashable, Automaton] = {}

    def remembered(
        self, key: Hashable, tracks: Sequence[str], build: Callable[[list[str]], Automaton]
    ) -> Automaton:
        """Build a relation once, whatever its tracks are called."""
        if (key, len(tracks)) not in self._remembered:
            plain = [str(i) for i in range(len(tracks))]
            self._remembered[key, len(tracks)] = self.widened(build(plain), plain)
        return self._remembered[key, len(tracks)].named(tracks)

    def constant(self, truth: bool) -> Automaton:
        loop = [0] if truth else []
        return Automaton.of((), self.radix, [loop, loop, loop], [truth])

    def valid(self, automaton: Automaton) -> Automaton:
        """Leave out the words with invalid digits. The result may not be minimal."""
        if self.numeration.order == 1:
            return automaton
        return product(automaton, self.everything(automaton.tracks), self.allowance)

    def everything(self, tracks: Sequence[str]) -> Automaton:
        def build(plain: list[str]) -> Automaton:
            if len(plain) < 2:
                return self._valid_digits(plain[0]) if plain else self.constant(True)
            return self.both(self.everything(plain[:-1]), self.everything(plain[-1:]))

        return self.remembered("everything", tracks, build)

    def _valid_digits(self, track: str) -> Automaton:
        """What is left of a number must stay below the rest of the place above: the `tail`."""
        system = self.numeration

        def step(state: _Tail) -> Iterator[tuple[int, _Tail]]:
            for phase in system.phases_below(state[0]):
                most, *tail = state[1] or system.steps[phase]
                yield from ((digit, (phase, ())) for digit in range(most))
                if tail:
                    yield most, (phase, tuple(tail))

        def may_end(state: _Tail) -> bool:
            rest = sum(weight * seed for weight, seed in zip(state[1], system.seeds, strict=False))
            return state[0] == 0 and (not state[1] or rest > 0)

        starts: list[_Tail] = [(phase, ()) for phase in range(len(system.steps))]
        return self.settled(self.explore([track], starts, step, may_end))

    def explore(
        self,
        tracks: Sequence[str],
        starts: Iterable[S],
        step: Callable[[S], Iterable[tuple[Any, S]]],
        accept: Callable[[S], bool],
    ) -> Automaton:
        """Return the nondeterministic automaton whose `step` yields (letter or letters, state)."""
        states = list(starts)
        numbers, first = {state: i + 1 for i, state in enumerate(states)}, len(states)
        rows: list[tuple[int, Any, int]] = [(0, [0], 0)]
        entries = 0
        for number, state in enumerate(states, 1):  # grows as it is read
            for letters, target in step(state):
                if target not in numbers:
                    states.append(target)
                    numbers[target] = len(states)
                listed = [letters] if isinstance(letters, int) else letters
                rows.append((number, listed, numbers[target]))
                if number <= first:  # state 0 stands for all the starts
                    rows.append((0, listed, numbers[target]))
                entries += len(listed)
                spend(ROW_PRICE)
            self.allowance.require(len(states), entries)
        sources, groups, targets = zip(*rows, strict=True)
        sizes = list(map(len, groups))
        transitions = np.repeat(sources, sizes), np.concatenate(groups), np.repeat(targets, sizes)
        accepting = list(map(accept, states))
        return Automaton.of(tracks, self.radix, transitions, [any(accepting[:first]), *accepting])

    def reading(
        self,
        tracks: Sequence[str],
        start: S,
        step: Callable[..., S | None],
        accept: Callable[[S], bool],
    ) -> Automaton:
        """Return the set of a machine whose `step` takes a state and a digit of each track."""
        require_few_letters(self.radix, len(tracks))
        columns = list(enumerate(itertools.product(range(self.radix), repeat=len(tracks))))

        def steps(state: S) -> Iterator[tuple[int, S]]:
            reached = ((letter, step(state, *column)) for letter, column in columns)
            return ((letter, target) for letter, target in reached if target is not None)

        return self.settled(self.valid(self.explore(tracks, [start], steps, accept)))

    def settled(self, nfa: Automaton, paths: int = 1) -> Automaton:
        return minimise(determinise(nfa, self.allowance, paths), self.allowance)

    def widened(self, automaton: Automaton, tracks: Sequence[str]) -> Automaton:
        """Return the automaton over these tracks, which include its own, in this order."""
        if missing := [track for track in tracks if track not in automaton.tracks]:
            automaton = self.both(automaton, self.everything(missing))
        return automaton.over(tracks)

    def both(self, first: Automaton, *others: Automaton) -> Automaton:
        for other in others:
            first = minimise(product(first, other, self.allowance), self.allowance)
        return first

    def either(self, a: Automaton, b: Automaton) -> Automaton:
        if a.is_empty or b.is_empty:
            return b if a.is_empty else a
        joined = product(self._total(a), self._total(b), self.allowance, np.logical_or)
        return minimise(self.valid(joined), self.allowance)

    def complement(self, automaton: Automaton) -> Automaton:
        total = self._total(automaton)
        return minimise(self.valid(replace(total, accepting=~total.accepting)), self.allowance)

    def are_equal(self, a: Automaton, b: Automaton) -> bool:
        return all(self.both(x, self.complement(y)).is_empty for x, y in ((a, b), (b, a)))

    def project(self, automaton: Automaton, names: Collection[str], count: int = 1) -> Automaton:
        """Return where at least `count` values of the named numbers are in the set."""
        if count > 1:
            automaton = self.widened(automaton, list(dict.fromkeys((*automaton.tracks, *names))))
        if len(kept := [t for t in automaton.tracks if t not in names]) == len(automaton.tracks):
            return automaton
        return self.settled(automaton.over(kept), count)

    def _total(self, it: Automaton) -> Automaton:
        """Send every missing transition to a new state that rejects."""
        if len(it.letters) == it.size * it.alphabet:
            return it
        self.allowance.require(0, cells := (it.size + 1) * it.alphabet)
        targets = np.full(cells, it.size)
        targets[it.sources * it.alphabet + it.letters] = it.targets
        sources, letters = np.divmod(np.arange(cells), it.alphabet)
        accepting = np.append(it.accepting, False)
        return Automaton(it.tracks, it.radix, sources, letters, targets, accepting)

    def member(self, automaton: Automaton, given: Point) -> Point | None:
        """Return a small member of the set that has the given coordinates, or None."""
        system = self.numeration
        known = {track: given[track] for track in automaton.tracks if track in given}
        length = system.length(max(known.values(), default=0))
        word = automaton.word_with({t: system.digits(n, length) for t, n in known.items()})
        return None if word is None else self.point(automaton.tracks, word)

    def point(self, tracks: Sequence[str], word: Sequence[tuple[int, ...]]) -> Point:
        return {
            t: self.numeration.value([column[i] for column in word]) for i, t in enumerate(tracks)
        }
