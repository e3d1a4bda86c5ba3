"""The search for DFAs: a guess from short words, and another from each mistake."""

from contextlib import suppress

from grundy.errors import NoProofError, RulesError, TooLargeError, TooManyOptionsError
from grundy.kernel.arguments.word_dfa.argument import WordArgument
from grundy.kernel.arguments.word_dfa.word_starts import uncovered_word
from grundy.kernel.theorem import Flaw, check
from grundy.limits.budget import Budget, OutOfTimeError
from grundy.methods.word_dfa.play import WordsProved
from grundy.methods.word_dfa.short_words import (
    MAX_SOLVED,
    NO_PATTERN,
    ShortWords,
    TooManyWordsError,
)
from grundy.model.ir import Fault
from grundy.model.views.word import WordRules
from grundy.portfolio.goal import Goal
from grundy.portfolio.method import NoPatternError, Search
from grundy.rules.states import describe
from grundy.rules.typed_equality import make_state
from grundy.rules.vocabulary import State

__all__ = ["WordSearch"]

HURRIED_SOLVED = 4_000
MOST_SOLVED = 4 * MAX_SOLVED
USUAL_GUESSES = 3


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
        self.goal, self.rules = goal, rules
        self._mistakes: list[State] = []
        self._samples = ShortWords(goal.problem, rules, goal.budget)
        self._used = 0.0  # by all guesses together
        if goal.is_hurried:
            self._samples.most = HURRIED_SOLVED

    def resume(self, budget: Budget) -> WordsProved | None:
        goal, samples, began = self.goal, self._samples, budget.now()
        ration = self.ration(goal.table_fuel - self._used)
        samples.budget = samples.reference.budget = budget.within(ration)
        try:
            proof = samples.guess(goal.game)
        except (OutOfTimeError, TooManyWordsError):
            budget.check()
            self.failure = self.failure or NoPatternError(NO_PATTERN)
            if samples.budget.seconds > 0:
                samples.most *= 2
            self.is_spent = samples.most > MOST_SOLVED
            self.postpone(max(ration, goal.table_fuel / 2))
            return None
        except TooManyOptionsError:
            raise NoPatternError(NO_PATTERN) from None
        finally:
            self._used += budget.now() - began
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
        self.is_spent = state in self._mistakes  # it has learned nothing from the last time
        self._mistakes.append(state)
        with suppress(RulesError):
            options = self.goal.problem.runner.options(state)
            self._samples.mistaken += [state, *(it for it in options if isinstance(it, tuple))]
            _require_no_fault(self.rules, state)
        place = describe(self.goal.game, state)
        self.failure = NoProofError(f"an automaton fits the short words, but {failure}, at {place}")
        if len(self._mistakes) >= USUAL_GUESSES:
            self.postpone(max(self.needs, self.goal.table_fuel / 2))
