"""From the parts that a method has found to a statement with a checked certificate."""

from contextlib import suppress
from dataclasses import dataclass, replace

from grundy.automata.numeration import BINARY
from grundy.automata.numeration_choice import can_read, numeration_for
from grundy.automata.sets import NotAutomaticError
from grundy.engine.verify import flaw_in
from grundy.errors import TooLargeError
from grundy.induction.short_conditions import Wording, cases
from grundy.induction.start_sets import automatic_statement
from grundy.kernel.arguments.nim_values.mex import decide_for, statement_violations
from grundy.kernel.arguments.nim_values.value_proof import ValueProof
from grundy.kernel.arguments.outcomes.outcome_proof import (
    INDUCTION,
    MIRRORS,
    PRODUCTS,
    WINDOW,
    ModeProof,
    Pattern,
    Proof,
)
from grundy.kernel.certificate import AnyProof, read_proof, written
from grundy.lift.problem import Problem
from grundy.lift.statements import Statement
from grundy.limits.budget import Budget
from grundy.logic.conditions import differ, negate
from grundy.logic.terms import Expr, is_linear
from grundy.methods.automata.search import Found
from grundy.methods.heap_folds.pile_claims import claimed_pile_value
from grundy.model.json_parts import MalformedError
from grundy.prover.oracle import NoProofError, Oracle
from grundy.results.case import Case
from grundy.results.standing import Certificate

__all__ = ["Certifier", "Proved"]

WORDING_SECONDS = 2.0


@dataclass(frozen=True)
class Proved:
    """A proof that the checker has accepted, exactly as its certificate spells it."""

    proof: AnyProof
    certificate: Certificate
    strategy: tuple[Case, ...] = ()
    words: str | None = None  # completes "the first player loses ...", or "the nim-values have ..."


class Certifier:
    """Its methods raise NoProofError if the checker rejects the proof."""

    def __init__(self, problem: Problem, budget: Budget) -> None:
        self.problem, self.budget = problem, budget

    def with_statements(
        self, proof: ValueProof, formula: Expr | None, claim: Statement | None
    ) -> ValueProof:
        """Add those of a formula and the claim that are right."""
        statements = [{"formula": formula}]
        if claim is not None:
            said = claim.lifted[0] if claim.lifted and proof.method == PRODUCTS else claim.readable
            statements += [{"formula": claimed_pile_value(claim)}]
            statements += [{"value" if claim.is_number else "wins": said}]
        for statement in (one for one in statements if None not in one.values()):
            stated = replace(proof, **statement)  # type: ignore[arg-type]
            with suppress(NotAutomaticError, TooLargeError):
                violations = (violation for _, violation in statement_violations(stated))
                if all(decide_for(stated, one, self.budget) is None for one in violations):
                    proof = stated
        return proof

    def linear(
        self, oracle: Oracle, modes: list[ModeProof], claim: Expr | None, *, is_worded: bool = True
    ) -> Proved:
        game, starts = self.problem.game, self.problem.starts
        allowed = self.budget.within(min(WORDING_SECONDS, self.budget.seconds / 4))
        wording = Wording(oracle, allowed, is_literal=not is_worded)
        pattern = self._as_claimed(oracle, wording.of_starts(modes[0], starts), claim)
        method, system = WINDOW if oracle.has_one_bounded_heap else INDUCTION, None
        parts = tuple(map(wording.of_mode, modes))
        if oracle.has_products:
            method = MIRRORS if oracle.ir.splits else PRODUCTS
        elif not is_linear(*pattern):
            system = numeration_for(*pattern) or BINARY
        proof = Proof(
            game.name, game.constants_text, oracle.ir, starts, pattern, method, parts, system
        )
        return self.checked(proof, tuple(cases(proof, wording)), None)

    def automatic(self, oracle: Oracle, found: Found, claim: Expr | None) -> Proved:
        game = self.problem.game
        proof = replace(
            found.proof, game=game.name, constants=game.constants_text, starts=self.problem.starts
        )
        if found.form:
            pattern, words = Pattern(negate(found.form.losses)), found.form.words
        else:
            pattern, words = automatic_statement(
                proof, self.budget, is_plain=claim is not None, is_irrational=found.is_irrational
            )
        assert proof.numeration
        oracle.numeration = proof.numeration
        if claim is not None and can_read(proof.numeration, claim):
            pattern = self._as_claimed(oracle, pattern, claim)
        return self.checked(replace(proof, pattern=pattern), (), words)

    def _as_claimed(self, oracle: Oracle, pattern: Pattern, claim: Expr | None) -> Pattern:
        with suppress(*[NoProofError] * oracle.has_products):
            if claim is not None and not oracle.find(
                self.problem.starts, differ(claim, pattern.wins)
            ):
                return pattern._replace(wins=claim)
        return pattern

    def checked(self, proof: AnyProof, strategy: tuple[Case, ...], words: str | None) -> Proved:
        certificate = written(proof)
        try:
            flaw = flaw_in(read_proof(certificate), self.budget)
        except MalformedError as error:
            flaw = str(error)
        if flaw is not None:
            raise NoProofError(f"the checker rejected the proof: {flaw}")
        return Proved(proof, certificate, strategy, words)
