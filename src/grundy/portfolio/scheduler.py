"""Everything that is being found out about one game."""

from collections.abc import Callable, Iterator
from contextlib import suppress

import numpy as np

from grundy.automata.numeration import Numeration
from grundy.automata.numeration_choice import can_read, numeration_for
from grundy.automata.sets import NotAutomaticError
from grundy.errors import GrundyError, RulesError, TooLargeError
from grundy.induction.derived_terms import NonlinearInduction, has_variable_period, kept_coordinates
from grundy.induction.reachable import DisprovedError, NoPatternError, Reachable
from grundy.kernel.arguments.bounded.argument import CutProof
from grundy.kernel.arguments.nim_values.value_proof import GUY_AND_SMITH, ValueProof
from grundy.kernel.arguments.nim_values.value_text import spelled
from grundy.kernel.arguments.outcomes.outcome_json import from_certificate
from grundy.kernel.arguments.outcomes.outcome_proof import ModeProof, Proof
from grundy.lift.flat_game import cuts_of
from grundy.lift.problem import Problem
from grundy.lift.statements import Statement
from grundy.limits.budget import Budget, OutOfTimeError
from grundy.logic.conditions import all_of, conjuncts
from grundy.logic.products import UndecidedError
from grundy.logic.quantifiers import relations_in
from grundy.logic.sample_points import constants_in
from grundy.logic.terms import Expr, is_linear
from grundy.methods.automata.search import Found
from grundy.methods.heap_folds.pile_claims import claimed_pile_value
from grundy.methods.heap_folds.search import prove_heaps
from grundy.methods.linear.search import Methods
from grundy.methods.mirrors.search import prove_by_mirrors
from grundy.methods.nim_values.search import ValueSearch
from grundy.methods.row_folds.search import prove_row
from grundy.methods.word_dfa.search import prove_word
from grundy.model.ir import IR
from grundy.model.views.heaps import HeapRules
from grundy.portfolio.evidence import Evidence, first_table, larger_tables
from grundy.portfolio.proved import Certifier, Proved
from grundy.prover.oracle import NoProofError, Oracle
from grundy.results.outcome import Outcome
from grundy.rules.definition import Game
from grundy.solver.cells import CODES
from grundy.solver.stores import Dense
from grundy.solver.tabulator import Tabulator

__all__ = ["Inquiry"]

NEAR = 64
MIRRORED_SHARE = 0.85  # for nim-values, where a proof by mirroring may follow
PROBE_SECONDS = 1.5
PRODUCT_SECONDS = 30.0
CUT_SECONDS = 15.0
WORD_SECONDS = 15.0
PILE_TABLE_SECONDS = (0.3, 1.5)
STRATEGY_SECONDS = 6.0  # spent on a linear proof that would only add a strategy


def _may_be_linear(found: Found, proved: Proved) -> bool:
    """Tell whether to go on to a linear proof, which adds a strategy and perhaps a formula."""
    stated = from_certificate(proved.certificate).pattern
    if relations_in(*stated):
        return not (found.is_irrational or proved.words)
    return is_linear(*stated)


def _near(starts: Expr) -> Expr:
    """Bounds such as n <= 10**9 rarely matter, and no table reaches them."""
    return all_of(p for p in conjuncts(starts) if max(constants_in(p), default=0) <= NEAR)


def _pile_formula(proved: Proved) -> Expr | None:
    return proved.proof.formula if isinstance(proved.proof, ValueProof) else None


class Inquiry:
    def __init__(
        self,
        game: Game | Problem,
        budget: Budget,
        numeration: Numeration | None = None,
        *,
        wants_values: bool = False,
    ) -> None:
        self.wants_values = self.needs_values = wants_values  # a sum needs them unasked
        self.numeration = numeration
        self.problem = game if isinstance(game, Problem) else Problem(game, budget)
        self.budget = budget
        self.tabulator = Tabulator(self.problem, wants_values=wants_values)
        self.certifier = Certifier(self.problem, budget)
        self.evidence: Evidence | None = None
        self.oracle: Oracle | None = None
        self.reason = "the time ran out"
        self.is_hopeless = False  # guessing has already failed on the starts
        self.is_hurried = False  # all that was asked is answered, so a proof would be a bonus
        self.is_table_final = False  # the search for a proof left a larger one than is worth making

    def tables(self, seconds: float) -> Iterator[Evidence]:
        """Yield larger tables of the starts than the last, for about this long."""
        if self.evidence is None:
            self.evidence = first_table(self.tabulator, self.budget)
            yield self.evidence
        bound = self.evidence.bound
        for evidence in (
            larger_tables(self.tabulator, self.budget, seconds, bound) if seconds else ()
        ):
            self.evidence = evidence
            yield evidence

    def proofs(self, share: float, claim: Statement | None = None) -> Iterator[Proved]:
        """Yield ever more readable checked proofs, within a share of the time; or set `reason`.

        If `claim` is right, the proof states it word for word.
        """
        problem, rules = self.problem, self.problem.rules
        searching, proved = self.budget.within(self.budget.seconds * share), None
        if problem.word_rules and not self.needs_values:
            yield from filter(None, [self._attempt(self._of_word, searching, claim)])
            return
        if cuts_of(problem.game) and not self.needs_values:
            yield from filter(None, [self._attempt(self._of_cuts, searching, claim)])
            return
        if problem.row_rules and not self.wants_values:
            yield from filter(None, [self._attempt(self._of_row, searching, claim)])
            return
        if self.needs_values and problem.ir is not None and kept_coordinates(problem.ir):
            allowed = searching.within(None if self.wants_values else searching.seconds / 2)
            if (proved := self._attempt(self._of_values, allowed, claim)) or self.wants_values:
                yield from filter(None, [proved])
                return
            self.needs_values = False
        if self._wants_products(claim, searching):
            allowed = searching.within(
                None if claim else min(PRODUCT_SECONDS, searching.seconds * 0.7)
            )
            if proved := self._attempt(self._of_products, allowed, claim):
                yield proved
                return
            if problem.obstacle:
                self.reason = f"{problem.obstacle}; and {self.reason}"
                return
        if rules is None or problem.obstacle:
            self.reason = problem.obstacle or "the nim-values of a row or a word are only computed"
            return
        is_only_way = self.wants_values or (isinstance(rules, IR) and rules.splits)
        # Other methods can state a claim as it stands, unless it is an xor over the piles.
        by_pile = None if claim is None else claimed_pile_value(claim)
        is_sum = problem.reduction is not None and (claim is None or by_pile is not None)
        if is_only_way or self.needs_values or is_sum:
            may_mirror = is_only_way and not self.needs_values and problem.reduction is None
            share = MIRRORED_SHARE if may_mirror else 1 if is_only_way else 1 / 3
            proved = self._attempt(
                self._of_values, searching.within(share * searching.seconds), claim
            )
            if may_mirror and not proved:
                reason = self.reason
                proved, self.reason = self._attempt(self._of_mirrors, searching, claim), reason
            if proved and (is_only_way or claim is None or _pile_formula(proved) == by_pile):
                yield proved
                if self.needs_values or problem.ir is None:
                    return
            if is_only_way:
                return
        if isinstance(rules, HeapRules):
            reason = self.reason
            yield from filter(None, [self._attempt(self._of_totals, searching, claim)])
            if is_sum and proved is None:
                self.reason = f"it is a sum of one-pile games; for one pile, {reason}"
        elif proved is None:
            yield from self._of_outcomes(rules, searching, claim.readable if claim else None)
        else:  # a linear proof would add a strategy
            further = self._of_outcomes(rules, searching.within(STRATEGY_SECONDS / 2), None)
            yield from (one for one in further if one.strategy or spelled(one.proof).wins)

    def _wants_products(self, claim: Statement | None, budget: Budget) -> bool:
        problem, ir = self.problem, self.problem.ir
        if ir is None or ir.blocking > 1 or self.wants_values or self.numeration:
            return False
        is_claimed = claim is not None and claim.lifted is not None and claim.obstacle is not None
        probe = budget.within(PROBE_SECONDS)
        return bool(
            problem.obstacle or is_claimed or has_variable_period(self.tabulator, ir, probe)
        )

    def _of_products(self, budget: Budget, claim: Statement | None) -> Proved:
        problem, ir, game = self.problem, self.problem.ir, self.problem.game
        assert ir is not None
        oracle = self.oracle = Oracle(ir, budget, has_products=True)
        if oracle.find(problem.starts) is None:
            raise GrundyError(f"no position of {game.heading} meets `where`")
        claimed = claim.lifted[0] if claim and claim.lifted else None
        reachable = Reachable(self.tabulator, oracle, _near(problem.starts))
        modes = NonlinearInduction(reachable, claimed).proof()
        oracle.budget = self.budget
        with suppress(NoProofError, UndecidedError):  # a shorter wording may be harder to check
            return self.certifier.linear(oracle, modes, claimed)
        return self.certifier.linear(oracle, modes, claimed, is_worded=False)

    def _attempt(
        self,
        prove: Callable[[Budget, Statement | None], Proved],
        budget: Budget,
        claim: Statement | None,
    ) -> Proved | None:
        try:
            return prove(budget, claim)
        except OutOfTimeError:
            self.reason = "the time ran out"
        except (NoProofError, NotAutomaticError, TooLargeError) as error:
            self.reason = str(error)
        return None

    def _of_values(self, budget: Budget, claim: Statement | None) -> Proved:
        problem, search = self.problem, ValueSearch(self.problem, budget, self.numeration)
        is_hint = claim is not None and claim.is_number and problem.reduction is None
        hint = claim.lifted[0] if claim and claim.lifted and is_hint else None
        for proof in search.candidates(hint):
            proof = self.certifier.with_statements(proof, search.shorter_formula(proof), claim)
            with suppress(*[NoProofError] * (proof.method == GUY_AND_SMITH)):
                return self.certifier.checked(proof, (), search.words)
        if search.computed is not None and not (problem.reduction or problem.wheres):
            table = Dense(search.computed.astype(np.int16), has_values=True)
            values = table.cells if self.wants_values else None
            self.evidence = Evidence(problem, len(table.cells) - 1, table.codes, None, values)
            self.is_table_final = True
        raise NoProofError(search.failure)

    def _of_mirrors(self, budget: Budget, claim: Statement | None) -> Proved:
        ir = self.problem.rules
        if not isinstance(ir, IR) or ir.has_ends or self.problem.game.passes:
            raise NoProofError("sums need play that only ends for want of a move")
        oracle = self.oracle = Oracle(ir, budget, has_products=True)
        modes, oracle.budget = prove_by_mirrors(oracle, _near(self.problem.starts)), self.budget
        return self.certifier.linear(
            oracle, modes, claim.lifted[0] if claim and claim.lifted else None
        )

    def _of_cuts(self, budget: Budget, claim: Statement | None) -> Proved:
        cuts = cuts_of(self.problem.game)
        why = "no proof was found for play that keeps it short"
        for cut in cuts:
            allowed = budget.within(min(CUT_SECONDS, budget.seconds / 2))
            flat = Inquiry(self.problem.flattened(cut), allowed, self.numeration)
            with suppress(OutOfTimeError, RulesError):  # its members may be no numbers
                if flat.problem.ir is None:
                    break
                if (next(flat.tables(0)).codes == CODES[Outcome.DRAW]).any():
                    why = f"nobody can force a win while it has at most {cut.most} members"
                    continue
                for proof in (found.proof for found in flat.proofs(1, claim)):
                    wins, draws = spelled(proof)[1:]
                    if isinstance(proof, Proof) and wins is not None and draws == "False":
                        return self.certifier.checked(CutProof(proof, cut), (), None)
        raise NoProofError(f"{self.problem.obstacle}; and {why}")

    def _of_word(self, budget: Budget, _: Statement | None) -> Proved:
        assert self.problem.word_rules
        rules, allowed = self.problem.word_rules, budget.within(WORD_SECONDS)
        proof = prove_word(self.problem, rules, allowed, is_hurried=self.is_hurried)
        return self.certifier.checked(proof, (), None)

    def _of_row(self, budget: Budget, _: Statement | None) -> Proved:
        assert self.problem.row_rules
        return self.certifier.checked(
            prove_row(self.tabulator, self.problem.row_rules, budget), (), None
        )

    def _of_totals(self, budget: Budget, claim: Statement | None) -> Proved:
        rules, failure = self.problem.rules, NoProofError("the time ran out")
        assert isinstance(rules, HeapRules)
        for seconds in PILE_TABLE_SECONDS:
            solved = len(self.tabulator.reference.outcomes)
            for _ in self.tables(min(seconds, budget.seconds / 4)):
                pass
            if seconds == PILE_TABLE_SECONDS[0] or len(self.tabulator.reference.outcomes) > solved:
                try:
                    return self.certifier.checked(
                        prove_heaps(self.tabulator, rules, claim, budget), (), None
                    )
                except NoProofError as error:
                    failure = error
        raise failure

    def _of_outcomes(self, ir: IR, searching: Budget, claim: Expr | None) -> Iterator[Proved]:
        problem = self.problem
        if self.numeration and not can_read(self.numeration, *ir.terms):
            raise GrundyError(
                f"the moves of {problem.game.name} cannot be read in {self.numeration.title} digits"
            )
        oracle = self.oracle = Oracle(ir, searching, self.numeration or numeration_for(*ir.terms))
        try:
            if oracle.find(problem.starts) is None:
                raise GrundyError(f"no position of {problem.game.heading} meets `where`")
            for methods, found in self._found(oracle, claim):
                oracle.budget = self.budget
                if not isinstance(found, Found):
                    yield self.certifier.linear(oracle, found, claim)
                    return
                yield (proved := self.certifier.automatic(oracle, found, claim))
                if not _may_be_linear(found, proved):
                    return
                oracle.budget = searching
                methods.patience = None if spelled(proved.proof).wins is None else STRATEGY_SECONDS
        except OutOfTimeError:
            return
        except NotAutomaticError as error:
            move = ir.nonlinear_move
            self.reason = problem.not_provable(move, error) if move else str(error)
        except (NoProofError, TooLargeError) as error:
            self.reason, is_only_starts = str(error), len(ir.modes) == 1 and not ir.initial
            self.is_hopeless = isinstance(error, DisprovedError) or (
                isinstance(error, NoPatternError)
                and is_only_starts
                and problem.starts is True
                and not (ir.nonlinear_move or ir.blocking > 1 or self.numeration)
            )

    def _found(
        self, oracle: Oracle, claim: Expr | None
    ) -> Iterator[tuple[Methods, list[ModeProof] | Found]]:
        starts = self.problem.starts
        for covered in dict.fromkeys((_near(starts), starts)):
            with suppress(*[NoProofError] * (covered != starts)):
                methods = Methods(
                    Reachable(self.tabulator, oracle, covered), claim, self.numeration
                )
                yield from ((methods, found) for found in methods.proofs())
                return
