"""Everything that is being found out about one game."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from grundy.answer import Case, Certificate, Outcome
from grundy.checker.checking import find_flaw
from grundy.errors import GrundyError, TooLargeError
from grundy.guesser.features import length
from grundy.guesser.fitting import fit
from grundy.limits.budget import Budget, OutOfTimeError
from grundy.logic.conditions import differ
from grundy.logic.terms import Expr
from grundy.patterns.certificate import from_certificate, to_certificate
from grundy.patterns.proof import INDUCTION, WINDOW, Pattern, Proof
from grundy.pipeline.evidence import Evidence, first_table, larger_tables
from grundy.pipeline.induction import DisprovedError, Induction, NoPatternError
from grundy.pipeline.wording import Wording, cases
from grundy.prover.oracle import NoProofError, Oracle
from grundy.rules.definition import Game
from grundy.rules.subject import Subject
from grundy.solver.tables import Tabulator

__all__ = ["Inquiry", "Proved"]

WORDING_SECONDS = 2.0
# A conjecture must foretell a table this many times as wide as the one that it was fitted to.
FORESIGHT = {1: 4}
POINTS_PER_WORD = 6
CONJECTURE_LENGTH = 45.0


@dataclass(frozen=True)
class Proved:
    """A proof that the checker has accepted, exactly as its certificate spells it."""

    proof: Proof
    certificate: Certificate
    strategy: tuple[Case, ...]


class Inquiry:
    def __init__(self, game: Game, budget: Budget) -> None:
        self.subject, self.budget = Subject(game, budget), budget
        self.tabulator = Tabulator(self.subject)
        self.evidence: Evidence | None = None
        self.oracle: Oracle | None = None
        self.reason = "the time ran out"
        self.is_hopeless = False  # guessing has already failed on the starts

    def tables(self, seconds: float) -> Iterator[Evidence]:
        """Yield larger tables of the starts than the last, for about this long."""
        if self.evidence is None:
            self.evidence = first_table(self.tabulator, self.budget)
            yield self.evidence
        for evidence in larger_tables(self.tabulator, self.budget, seconds, self.evidence.bound):
            self.evidence = evidence
            yield evidence

    def prove(self, share: float, claim: Expr | None = None) -> Proved | None:
        """Return a checked proof, within a share of the time; or None, with `reason` set.

        If `claim` is right, the proof states it word for word.
        """
        subject, ir = self.subject, self.subject.ir
        if ir is None or subject.obstacle:
            self.reason = subject.obstacle or ""
            return None
        oracle = self.oracle = Oracle(ir, self.budget.within(self.budget.seconds * share))
        try:
            if oracle.find(subject.starts) is None:
                raise GrundyError(f"no position of {subject.game.heading} meets `where`")
            modes = Induction(self.tabulator, oracle, claim).prove()
            oracle.budget = self.budget
            wording = Wording(
                oracle, self.budget.within(min(WORDING_SECONDS, self.budget.seconds / 4))
            )
            pattern = wording.of_starts(modes[0], subject.starts)
            if (
                claim is not None
                and oracle.find(subject.starts, differ(claim, pattern.wins)) is None
            ):
                pattern = pattern._replace(wins=claim)
            method = WINDOW if oracle.has_one_bounded_heap else INDUCTION
            parts = tuple(map(wording.of_mode, modes))
            game = subject.game
            proof = Proof(
                game.name, game.constants_text, ir, subject.starts, pattern, method, parts
            )
            strategy, certificate = tuple(cases(proof, wording)), to_certificate(proof)
            if (flaw := find_flaw(from_certificate(certificate), self.budget)) is not None:
                raise NoProofError(f"the checker rejected the proof: {flaw}")
        except OutOfTimeError:
            return None
        except (NoProofError, TooLargeError) as error:
            self.reason, is_only_starts = str(error), len(ir.modes) == 1 and not ir.initial
            self.is_hopeless = isinstance(error, DisprovedError) or (
                isinstance(error, NoPatternError) and is_only_starts and subject.starts is True
            )
            return None
        return Proved(proof, certificate, strategy)

    def conjecture(self) -> Pattern | None:
        """Return a short pattern of the starts that foretold the outer part of the table."""
        evidence = self.evidence
        if evidence is None or evidence.listed is not None or self.is_hopeless:
            return None
        samples, hints = evidence.samples, [self.subject.starts]
        sizes = np.max(list(samples.columns.values()), axis=0)
        inner = samples.within(
            sizes <= sizes.max(initial=0) // FORESIGHT.get(len(samples.columns), 2)
        )
        pattern = inner.guess(hints, self.budget, limit=CONJECTURE_LENGTH)
        if pattern is None or not samples.agree(pattern):
            return None
        if len(samples.codes) < 16 + POINTS_PER_WORD * sum(map(length, pattern)):
            return None
        exact = pattern.where(Outcome.DRAW)
        short = fit(
            samples.columns, samples.having(Outcome.DRAW), [exact], self.budget, length(exact)
        )
        return Pattern(pattern.wins, exact if short is None else short)
