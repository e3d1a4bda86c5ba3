"""Comparing the proved pattern of a game on a word with `where`, and with a claim."""

from collections.abc import Sequence

from grundy.automata.automaton import Automaton
from grundy.automata.places import Places
from grundy.errors import NotAutomaticError
from grundy.kernel.arguments.word_dfa.word_proof import DFA, WordProof
from grundy.kernel.lifted_game import Claim, LiftedGame
from grundy.limits.budget import Budget
from grundy.logic.conditions import negate
from grundy.model.alphabet import Alphabet, spelled
from grundy.model.views.row import LENGTH, PLACE
from grundy.model.views.word import unchanged
from grundy.results.outcome import Outcome

__all__ = ["uncovered_word", "word_counterexample"]


class _Starts:
    """A DFA of the starts, over an alphabet that also has the letters of some statements."""

    def __init__(
        self,
        game: LiftedGame,
        dfa: DFA,
        own: Alphabet,
        statements: Sequence[Claim],
        budget: Budget,
    ) -> None:
        self._dfa, self.alphabet = dfa, game.letters_of(own, [*game.wheres, *statements])
        columns = [own.index(letter if letter in own else None) for letter in self.alphabet]
        self._steps = [[row[column] for column in columns] for row in dfa.steps]
        self.places = Places(len(self.alphabet), budget)
        self._allowed = game.word_starts(self.alphabet, self.places)

    def ending_in(self, outcome: Outcome) -> Automaton:
        ends = self._dfa.ending_in(outcome)
        return self.places.reads(self._steps, ends, [unchanged(self.alphabet)], PLACE)

    def shortest(self, words: Automaton) -> str | None:
        found = self.places.example(self.places.sets.both(words, self._allowed), LENGTH)
        return None if found is None else spelled(self.alphabet, found[0])


def uncovered_word(game: LiftedGame, proof: WordProof, budget: Budget) -> str | None:
    """Return a word that may be a start, and to which the proof gives no outcome."""
    dfa, alphabet = proof.of_starts, proof.rules.alphabet
    if None not in alphabet:  # any other letter leads to a state without an outcome
        lost = len(dfa.steps)
        steps = (*((*row, lost) for row in dfa.steps), (lost,) * (len(alphabet) + 1))
        dfa, alphabet = DFA(steps, (*dfa.outcomes, Outcome.UNKNOWN)), (*alphabet, None)
    starts = _Starts(game, dfa, alphabet, [], budget)
    return starts.shortest(starts.ending_in(Outcome.UNKNOWN))


def word_counterexample(
    game: LiftedGame, proof: WordProof, claim: Claim, budget: Budget
) -> str | None:
    """Return a shortest start at which the claim is wrong or fails.

    The proof must cover every start. Raises NotAutomaticError.
    """
    starts = _Starts(game, proof.of_starts, proof.rules.alphabet, [claim], budget)
    if (lifted := claim.on_words(starts.alphabet)) is None:
        raise NotAutomaticError("it cannot be followed for all words at once")
    (said, fails), places, won = lifted, starts.places, starts.ending_in(Outcome.WIN)
    missed = places.sets.both(won, places.holds(negate(said)))
    wrong = places.sets.both(places.sets.complement(won), places.holds(said))
    word = starts.shortest(places.any_of((missed, wrong, places.holds(fails))))
    if word is not None and not game.is_start((word,)):
        raise NotAutomaticError("no automaton reads `where`, and the claim is false outside it")
    return word
