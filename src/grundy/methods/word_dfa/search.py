"""Learning DFAs for a game on a word, from its short words."""

import itertools
import random
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache

from grundy.errors import NoProofError, RulesError, TooLargeError, TooManyOptionsError
from grundy.kernel.arguments.word_dfa.argument import WordArgument
from grundy.kernel.arguments.word_dfa.word_proof import (
    DECISIVE,
    DFA,
    WordProof,
    symbol_count,
    symbols_of,
)
from grundy.kernel.arguments.word_dfa.word_starts import uncovered_word
from grundy.kernel.theorem import Flaw, check
from grundy.lift.problem import Problem
from grundy.limits.budget import Budget, OutOfTimeError
from grundy.methods.word_dfa.dfa_learner import learn_dfa
from grundy.methods.word_dfa.measures import Descent, ranks_for
from grundy.methods.word_dfa.play import WordsProved, rank_falls, word_outcome
from grundy.model.ir import Fault
from grundy.model.views.word import Located, WordRules
from grundy.portfolio.goal import Goal
from grundy.portfolio.method import NoPatternError, Search
from grundy.results.outcome import Outcome
from grundy.rules.definition import Game
from grundy.rules.states import describe
from grundy.rules.typed_equality import make_state
from grundy.rules.vocabulary import Option, State
from grundy.solver.reference import Reference

__all__ = ["WordSearch"]

NO_PATTERN = "no small automaton fits the short words"
HURRIED_SOLVED = 4_000
MAX_LENGTH = 40
MAX_SOLVED = 60_000
SHORT_WORDS = 1_500
WORDS_OF_A_SIZE = 20
MAX_RANKED = 1_500
MAX_GUESSES = 3


def _marked(state: Located) -> tuple[tuple[int, ...], ...]:
    return tuple(tuple(state.cells[place : place + 1]) for place in state.marks.values())


class _Samples:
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
            self._explore(root)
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
            if len(self.options) > self.most or len(state[0]) > MAX_LENGTH:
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
        """Yield those of the shortest states, with all of each state or none."""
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


def _require_no_fault(rules: WordRules, state: State) -> None:
    """The real rules run at this state, so a fault is something that could not be followed."""
    with suppress(TooLargeError):
        for move, _ in rules.choices(at) if (at := rules.locate(state)) else ():
            if isinstance(move.target, Fault):
                raise NoProofError(f"line {move.line} cannot be followed: {move.target.problem}")


class WordSearch(Search):
    """Each step is one guess; where that is wrong, the next one learns from it."""

    cost = 10

    def __init__(self, goal: Goal) -> None:
        rules = goal.problem.view(WordRules)
        assert rules is not None
        self.goal, self.rules, self._guesses = goal, rules, 0
        self._samples = _Samples(goal.problem, rules, goal.budget)
        self._fuel = goal.table_fuel  # for all guesses together
        if goal.is_hurried:
            self._samples.most = HURRIED_SOLVED

    def resume(self, budget: Budget) -> WordsProved | None:
        goal, samples = self.goal, self._samples
        samples.budget = samples.reference.budget = allowed = budget.within(self._fuel)
        try:
            proof, self._fuel = samples.guess(goal.game), allowed.seconds
        except (OutOfTimeError, TooManyOptionsError):
            raise NoPatternError(NO_PATTERN) from None
        if (word := uncovered_word(goal.problem, proof, budget)) is not None:
            raise NoProofError(
                f"play from {describe(goal.game, (word,))} may meet an error, or a number that "
                "is no place in the word; say with `where` which words count"
            )
        if (mistake := samples.sampled_violation(proof)) is None:
            found = check(WordArgument(proof), budget, goal.problem)
            if not isinstance(found, Flaw):
                return WordsProved(found)
            if not found.witness:
                raise NoProofError(f"the checker rejected the proof: {found}")
            mistake = found.failure, make_state([*found.witness.values()])
        self._learn_from(*mistake)
        return None

    def _learn_from(self, failure: str, state: State) -> None:
        with suppress(RulesError):
            options = self.goal.problem.runner.options(state)
            self._samples.mistaken += [state, *(it for it in options if isinstance(it, tuple))]
            _require_no_fault(self.rules, state)
        place = describe(self.goal.game, state)
        self.failure = NoProofError(f"an automaton fits the short words, but {failure}, at {place}")
        self._guesses += 1
        self.is_spent = self._guesses == MAX_GUESSES
