"""The argument for who wins a row of any length, from one fold over it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import ClassVar, Self

from grundy.errors import NoProofError, NotAutomaticError, TooLargeError
from grundy.kernel.argument import NOT_FOLLOWED, Entailment, Formulas, GameArgument, Obligation
from grundy.kernel.arguments.row_folds.row_claims import covered_rows, possible_starts, wrong_rows
from grundy.kernel.arguments.row_folds.row_obligations import row_violations
from grundy.kernel.arguments.row_folds.row_proof import RowProof, read_row_proof, row_json
from grundy.kernel.domains import Domain
from grundy.kernel.envelope import envelope
from grundy.kernel.lifted_game import Claim, LiftedGame, different_rules
from grundy.kernel.scope import with_constants
from grundy.limits.budget import Budget
from grundy.logic.arithmetic import mod
from grundy.logic.conditions import all_of, eq, ge, negate
from grundy.logic.terms import names_in, var
from grundy.model.fold_facts import without_folds
from grundy.model.json_parts import Part
from grundy.model.views.row import LENGTH, RowRules, read_row_rules
from grundy.results.outcome import Outcome
from grundy.results.standing import Certificate
from grundy.rules.vocabulary import State

__all__ = ["RowArgument"]


@dataclass(frozen=True)
class RowArgument(GameArgument):
    """A move keeps the length and changes only cells next to its place, so only a few summands.

    It lowers the row in the order of words, or the sum of the summands, so play ends. Every move
    changes the fold, so from 0 it leads away. And a fold that is not 0 has a witness: for a sum, a
    summand that is no multiple of the modulus; for an xor, one that has the fold's highest bit.
    Whatever cells lie around the witness, some move there must bring the fold to 0.

    All modes have the same pattern, and each must have such moves of its own. The length never
    changes, so every obligation may assume its parity.
    """

    proof: RowProof
    domain = Domain.OUTCOME
    failures: ClassVar[Mapping[str, str]] = {
        "natural-summands": "a summand may be negative",
        "no-error": "a move may be an error",
        "same-length": "a move changes the length of the row",
        "local": "a move changes a cell far from its place",
        "natural-cells": "a cell becomes negative",
        "ordered": "a move breaks the order of the row",
        "ranked": "play goes on for ever",
        "loss-options": "a loss has an option that is not a win",
        "win-served": "a win has no winning move",
    }

    def write(self) -> Certificate:
        return envelope("row", self.proof) | row_json(self.proof)

    @classmethod
    def read(cls, certificate: Certificate) -> Self:
        return cls(read_row_proof(Part(dict(certificate), "", {})))

    def obligations(self, budget: Budget) -> Iterator[Obligation]:
        parity = self.proof.parity
        has_parity = parity is None or eq(mod(var(LENGTH), 2), parity)
        for name, violation in row_violations(self.proof):
            violation = all_of((violation, has_parity))
            naturals = (ge(var(unknown)) for unknown in sorted(names_in(violation)))
            yield Obligation(name, all_of((*naturals, violation)))

    @property
    def position(self) -> tuple[str, ...]:
        return (self.proof.rules.name,)

    @property
    def formulas(self) -> Formulas:
        return Formulas(None, self.proof.pattern.text(self.proof.rules.name))

    def outcome_at(self, state: State, budget: Budget) -> Outcome | None:
        proof, cells = self.proof, state[0]
        if proof.rules.mode_of(state) is None or proof.parity not in (None, len(cells) % 2):
            return None
        if min(cells, default=0) < 0 or (proof.order and not proof.order.holds(cells)):
            return None
        return Outcome.WIN if proof.pattern.fold(cells) else Outcome.LOSS

    def mismatch(self, game: LiftedGame) -> str | None:
        proof, own = self.proof, game.view(RowRules)
        return different_rules(game, proof.constants, proof.rules, own, read_row_rules)

    def gap(self, game: LiftedGame, budget: Budget) -> str | None:
        if (covered := covered_rows(self.proof)) is True:
            return None
        outside = all_of((possible_starts(game.wheres), negate(covered)))
        with suppress(TooLargeError, NotAutomaticError):
            if self.solve(without_folds(outside), budget) is None:
                return None
        return f"the certificate covers {self.scope}, and `where` may allow others"

    def entailment(
        self, claim: Claim, game: LiftedGame, exceptions: Sequence[State], budget: Budget
    ) -> Entailment:
        if claim.is_number or claim.in_folds is None:
            raise NoProofError(NOT_FOLLOWED)
        scope = self.scope
        if game.wheres:
            scope = with_constants("all rows that meet `where`", self.proof.constants)
        return Entailment(scope, without_folds(wrong_rows(self.proof, claim.in_folds, game.wheres)))
