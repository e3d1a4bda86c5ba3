"""Solving short words with the real rules, and guessing a proof from them."""

import itertools
import random
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache

from grundy.errors import RulesError
from grundy.kernel.arguments.word_dfa.word_proof import (
    DECISIVE,
    DFA,
    WordProof,
    symbol_count,
    symbols_of,
)
from grundy.lift.problem import Problem
from grundy.limits.budget import Budget, OutOfTimeError
from grundy.methods.word_dfa.dfa_learner import learn_dfa
from grundy.methods.word_dfa.measures import Descent, ranks_for
from grundy.methods.word_dfa.play import rank_falls, word_outcome
from grundy.model.views.word import Located, WordRules
from grundy.portfolio.method import NoPatternError
from grundy.results.outcome import Outcome
from grundy.rules.definition import Game
from grundy.rules.vocabulary import Option, State
from grundy.solver.reference import Reference

__all__ = ["MAX_SOLVED", "NO_PATTERN", "ShortWords", "TooManyWordsError"]

NO_PATTERN = "no small automaton was found that fits the short words"
MAX_LENGTH = 40
MAX_SOLVED = 60_000
SHORT_WORDS = 1_500
WORDS_OF_A_SIZE = 20
MAX_RANKED = 1_500


class TooManyWordsError(Exception):
    """The learner asked about more states than it may."""


def _marked(state: Located) -> tuple[tuple[int, ...], ...]:
    return tuple(tuple(state.cells[place : place + 1]) for place in state.marks.values())


class ShortWords:
    """Solves short words with the real rules. One from which play can meet an error is UNKNOWN."""

    def __init__(self, problem: Problem, rules: WordRules, budget: Budget) -> None:
        self.rules, self.runner, self.budget = rules, problem.runner, budget
        self.reference = Reference(problem.runner, budget)
        self.options: dict[State, list[Option]] = {}
        self.most = MAX_SOLVED
        self.failing: set[Option] = set()
        self.mistaken: list[State] = []  # where the checker has found an earlier guess wrong

    def outcome(self, root: State) -> Outcome:
        if root not in self.options:
            known = len(self.options)
            try:
                self._explore(root)
            except (OutOfTimeError, TooManyWordsError):
                while len(self.options) > known:  # their options may not have been explored
                    self.options.popitem()
                raise
        if root not in self.failing and root not in self.reference.outcomes:
            self.reference.solve([root], MAX_SOLVED)
        return self.reference.outcome(root)

    def _explore(self, root: State) -> None:
        parents: dict[Option, list[Option]] = defaultdict(list)
        failed: list[Option] = []
        for state in (queue := [root]):  # grows as it is read
            if state in self.options:
                if state in self.failing:
                    failed.append(state)
                continue
            self.budget.tick("solving short words")
            if len(self.options) > self.most:
                raise TooManyWordsError
            if len(state[0]) > MAX_LENGTH:
                raise NoPatternError(NO_PATTERN)
            try:
                options = self.runner.options(state) if self.rules.locate(state) else None
            except RulesError:
                options = None
            self.options[state] = options or []
            if options is None:
                failed.append(state)
            for option in (it for it in options or () if isinstance(it, tuple)):
                if option not in parents:
                    queue.append(option)
                parents[option].append(state)
        self.failing.update(failed)
        for one in failed:  # grows as it is read
            failed += (fresh := set(parents[one]) - self.failing)
            self.failing |= fresh

    def dfa(self, mode: int, label: Callable[[State], Outcome]) -> DFA:
        rules, marks = self.rules, self.rules.marks_in(mode)
        letters = len(rules.alphabet)

        # Play may only ever mark some letters, and with others marked it may make no progress.
        reached = filter(None, map(rules.locate, self.options))
        marked = {_marked(it) for it in reached if it.mode == mode}

        @cache
        def outcome(symbols: tuple[int, ...]) -> Outcome:
            found = self._spelled_by(mode, symbols)
            if found is None or (mode and marks and _marked(found) not in marked):
                return Outcome.UNKNOWN
            return label(rules.state(found))

        near = (it for it in map(rules.locate, self.mistaken) if it and it.mode == mode)
        tests = [tuple(symbols_of(rules, state)) for state in (*self._tests(mode), *near)]
        if (dfa := learn_dfa(symbol_count(letters, len(marks)), outcome, tests)) is None:
            raise NoPatternError(NO_PATTERN)
        return dfa

    def _spelled_by(self, mode: int, symbols: tuple[int, ...]) -> Located | None:
        if not (marks := self.rules.marks_in(mode)):
            return Located(mode, symbols, {})
        size = len(self.rules.alphabet) + 1
        places = {
            name: next((i for i, x in enumerate(symbols) if x // size >> bit & 1), 0)
            for bit, name in enumerate(marks)
        }
        found = Located(mode, [x % size for x in symbols[:-1]], places)
        is_right = size - 1 not in found.cells and tuple(symbols_of(self.rules, found)) == symbols
        return found if is_right else None

    def _tests(self, mode: int) -> Iterator[Located]:
        """Yield all the shortest states, and then a few longer ones."""
        letters, marks = range(len(self.rules.alphabet)), self.rules.marks_in(mode)
        every = (
            Located(mode, cells, dict(zip(marks, places, strict=True)))
            for size in range(MAX_LENGTH // 2)
            for cells in itertools.product(letters, repeat=size)
            for places in itertools.product(range(size + 1), repeat=len(marks))
        )
        yield from (short := [*itertools.islice(every, SHORT_WORDS)])
        yield from self._random(mode, range(len(short[-1].cells), len(short[-1].cells) + 3))

    def _random(self, mode: int, sizes: range) -> Iterator[Located]:
        letters, chance = range(len(self.rules.alphabet)), random.Random(0)
        for size, _ in itertools.product(sizes, range(WORDS_OF_A_SIZE)):
            weights = [chance.random() ** 2 for _ in letters]
            places = {name: chance.randint(0, size) for name in self.rules.marks_in(mode)}
            yield Located(mode, chance.choices(letters, weights, k=size), places)

    def sampled_violation(self, proof: WordProof) -> tuple[str, State] | None:
        """Return a state that its options contradict. The checker is slow on a chance fit."""
        for mode in range(len(self.rules.modes)):
            for at in self._random(mode, range(MAX_LENGTH // 2)):
                if (outcome := proof.at(at)) is not Outcome.UNKNOWN:
                    with suppress(RulesError):
                        options = self.runner.options(state := self.rules.state(at))
                        left = {word_outcome(proof, option) for option in options}
                        is_won = Outcome.LOSS in left or (self.rules.misere and not left)
                        if is_won != (outcome is Outcome.WIN):
                            return "it is wrong about a longer one", state
        return None

    def descents(self) -> Iterator[Descent]:
        """Yield what the shortest solved states ask of a ranking."""
        known, locate = self.reference.outcomes, cache(self.rules.locate)
        states = (state for state in self.options if known.get(state) in DECISIVE)
        for state in sorted(states, key=lambda state: len(state[0]))[:MAX_RANKED]:
            at, outcome = locate(state), known[state]
            assert at is not None
            left = Outcome.WIN if outcome is Outcome.LOSS else Outcome.LOSS
            fitting = [option for option in self.options[state] if known[option] is left]
            located = [found for it in fitting if isinstance(it, tuple) and (found := locate(it))]
            if outcome is Outcome.LOSS:
                yield from (Descent(at, outcome, [option]) for option in located)
            elif located and len(located) == len(fitting):
                yield Descent(at, outcome, located)

    def guess(self, game: Game) -> WordProof:
        rules, modes = self.rules, range(len(self.rules.modes))
        dfas = tuple(self.dfa(mode, self.outcome) for mode in modes)
        ranks = ranks_for(rules, [*self.descents()], self.budget)
        proof = WordProof(game.name, game.constants_text, rules, dfas, ranks, dfas)

        def as_aim(state: State) -> Outcome:
            if (outcome := self.outcome(state)) is not Outcome.LOSS:
                return outcome
            falls = all(rank_falls(proof, state, option) for option in self.options[state])
            return outcome if falls else Outcome.UNKNOWN

        solved = [state for state in self.options if state in self.reference.outcomes]
        if all(as_aim(state) is self.outcome(state) for state in solved[-MAX_RANKED:]):
            return proof
        return replace(proof, aims=tuple(self.dfa(mode, as_aim) for mode in modes))
