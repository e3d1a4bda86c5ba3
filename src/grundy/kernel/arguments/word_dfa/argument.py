"""The argument for who wins a word of any length, from DFAs that read it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

from grundy.errors import NoProofError
from grundy.kernel.argument import Entailment, Formulas, GameArgument, Obligation, Witness
from grundy.kernel.arguments.word_dfa.word_obligations import word_obligations
from grundy.kernel.arguments.word_dfa.word_proof import WordProof, read_word_proof, word_json
from grundy.kernel.arguments.word_dfa.word_starts import uncovered_word, word_counterexample
from grundy.kernel.domains import Domain
from grundy.kernel.envelope import envelope
from grundy.kernel.lifted_game import Claim, LiftedGame, different_rules
from grundy.kernel.scope import with_constants
from grundy.kernel.trust import AUTOMATA_LIBRARY, rely_on
from grundy.limits.budget import Budget
from grundy.model.json_parts import Part
from grundy.model.views.word import read_word_rules
from grundy.results.outcome import Outcome
from grundy.results.standing import Certificate
from grundy.rules.vocabulary import State

__all__ = ["WordArgument"]


@dataclass(frozen=True)
class WordArgument(GameArgument):
    """The induction is that for a few numbers, on the states to which a DFA gives an outcome.

    Those are closed under moves. From a win some move reaches a loss, from a loss every move
    reaches a win, and the ranking falls at both. From a draw no move reaches a loss, and some
    reaches a draw. Each obligation is a regular set of words with places (Büchi).
    """

    proof: WordProof
    domain = Domain.OUTCOME
    reads_words = True
    failures: ClassVar[Mapping[str, str]] = {
        "some-start": "no word is a start",
        "closure": "a move is an error, or leaves what is covered",
        "loss-options": "a loss has an option that is not a win",
        "draw-options": "a draw has an option that is a loss",
        "misere-loss-served": "a loss has no option",
        "draw-served": "a draw has no option that is a draw",
        "win-served": "a win has no option that is a loss",
        "loss-ranked": "the ranking does not fall on a move from a loss",
        "win-ranked": "the ranking falls on no winning move",
    }

    def write(self) -> Certificate:
        return envelope("word", self.proof) | word_json(self.proof)

    @classmethod
    def read(cls, certificate: Certificate) -> Self:
        return cls(read_word_proof(Part(dict(certificate), "", {})))

    def obligations(self, budget: Budget) -> Iterator[Obligation]:
        rely_on(AUTOMATA_LIBRARY)
        yield Obligation("some-start", set(self.proof.of_starts.outcomes) == {Outcome.UNKNOWN})
        yield from word_obligations(self.proof, budget)

    @property
    def position(self) -> tuple[str, ...]:
        return (self.proof.rules.name,)

    @property
    def formulas(self) -> Formulas:
        ends = set(self.proof.of_starts.outcomes)

        def constant(outcome: Outcome) -> str | None:
            return "False" if outcome not in ends else "True" if ends == {outcome} else None

        draws = constant(Outcome.DRAW)
        is_whole = draws is not None and Outcome.UNKNOWN not in ends
        return Formulas(None, constant(Outcome.WIN) if is_whole else None, draws)

    def outcome_at(self, state: State, budget: Budget) -> Outcome | None:
        at = self.proof.rules.locate(state)
        outcome = Outcome.UNKNOWN if at is None else self.proof.at(at)
        return None if outcome is Outcome.UNKNOWN else outcome

    def mismatch(self, game: LiftedGame) -> str | None:
        # The certificate's letters may come from another `where`.
        proof, own = self.proof, game.spelled_in(self.proof.rules.alphabet)
        return different_rules(game, proof.constants, proof.rules, own, read_word_rules)

    def gap(self, game: LiftedGame, budget: Budget) -> str | None:
        word = uncovered_word(game, self.proof, budget)
        return None if word is None else f"the certificate does not cover the word {word!r}"

    def entailment(
        self, claim: Claim, game: LiftedGame, exceptions: Sequence[State], budget: Budget
    ) -> Entailment:
        if claim.is_number:
            raise NoProofError("only who wins is proved")

        def wrong_word() -> Witness | None:
            word = word_counterexample(game, self.proof, claim, budget)
            return None if word is None else {self.position[0]: word}

        words = "all words that meet `where`" if game.wheres else "all words"
        return Entailment(with_constants(words, self.proof.constants), wrong_word)
