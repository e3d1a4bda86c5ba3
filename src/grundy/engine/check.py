"""`check`: proving a claim, or refuting it with its least counterexample."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from grundy.automata.numeration import Numeration
from grundy.automata.sets import NotAutomaticError
from grundy.engine.counterexamples import (
    LEAST_FOUND,
    NOT_RULED_OUT,
    Counterexample,
    Refuter,
    not_followed,
)
from grundy.engine.moves_text import action_text, as_written, move_value
from grundy.engine.positions import found_option, proved_move
from grundy.errors import TooLargeError, TooManyOptionsError
from grundy.kernel.arguments.bounded.argument import CutProof
from grundy.kernel.arguments.heap_folds.heap_proof import HeapProof, NotCountedError
from grundy.kernel.arguments.nim_values.mex import decide_for
from grundy.kernel.arguments.nim_values.value_proof import ValueProof
from grundy.kernel.arguments.nim_values.value_text import spelled
from grundy.kernel.arguments.outcomes.outcome_proof import (
    AUTOMATA,
    MIRRORS,
    RELAXED,
    Proof,
    with_constants,
)
from grundy.kernel.arguments.row_folds.row_proof import RowProof
from grundy.kernel.arguments.word_dfa.word_proof import WordProof
from grundy.kernel.arguments.word_dfa.word_starts import word_counterexample
from grundy.kernel.certificate import AnyProof
from grundy.kernel.deciders import solve
from grundy.lift.problem import truth_table
from grundy.lift.statements import Statement
from grundy.limits.budget import Budget, OutOfTimeError
from grundy.logic.conditions import all_of, any_of, differ, negate
from grundy.logic.evaluation import Point
from grundy.logic.substitution import substitute
from grundy.logic.term_printer import show
from grundy.logic.terms import Expr, var
from grundy.methods.heap_folds.pile_claims import claimed_pile_value, counterexample_in_totals
from grundy.methods.nim_values.play import proved_value
from grundy.methods.word_dfa.search import among_short_words, word_outcome
from grundy.model.ir import IR, Fault
from grundy.model.views.pile_sum import ONE_PILE
from grundy.portfolio.evidence import NOTHING, Evidence, start_table
from grundy.portfolio.scheduler import Inquiry
from grundy.prover.oracle import NoProofError, Oracle
from grundy.results.claim_check import Check, Turn
from grundy.results.outcome import Outcome
from grundy.results.standing import Certificate, Verdict
from grundy.rules.definition import Game, Where
from grundy.rules.states import Option, State, describe, is_pass, size_of
from grundy.rules.vocabulary import End, Sum
from grundy.solver.cells import CODES, NOT_A_START, OUTCOMES
from grundy.solver.listed_starts import listed_size

__all__ = ["check_claim"]

QUICK_SECONDS = 0.05
TABLE_SECONDS = 4.0
PLAY_SECONDS = 2.0
CONFIRM_SECONDS = 0.5
CONFIRMED_SIZE = 5_000
SHORTEST = "one of the shortest"
MAX_TURNS = 24
MAX_CELLS = 1 << 24


def check_claim(
    game: Game,
    claim: Where,
    budget: Budget,
    numeration: Numeration | None = None,
    *,
    is_value: bool = False,
) -> Iterator[Check]:
    """Yield ever better verdicts; each is a fair answer if the time ends there."""
    inquiry = Inquiry(game, budget, numeration, wants_values=is_value)
    trial = _Trial(inquiry, Statement(game, claim, "the claim", is_value))
    try:
        yield from trial.verdicts()
    except _UnconfirmedError as error:
        yield trial.undecided(str(error))


class _UnconfirmedError(Exception):
    """The lifted rules, claim or `where` have turned out not to be the Python."""


class _Trial:
    def __init__(self, inquiry: Inquiry, claim: Statement) -> None:
        self.inquiry, self.claim, self.game = inquiry, claim, inquiry.problem.game
        self.latest: Check | None = None

    def verdicts(self) -> Iterator[Check]:
        yield self._check(Verdict.UNDECIDED, NOTHING, reason=self.inquiry.reason)
        if self.inquiry.problem.word_rules and not self.claim.is_number:
            yield from self._of_word()
            return
        # With many coordinates even the second table needs a long compilation.
        yield from self._from_tables(QUICK_SECONDS if len(self.game.position) < 6 else 0)
        if self._is_settled():
            return
        if proved := next(self.inquiry.proofs(0.85, self.claim), None):
            own = proved.proof.flat if isinstance(proved.proof, CutProof) else proved.proof
            has_products = own.method in RELAXED and self.claim.lifted is not None
            obstacle = None if has_products else self.claim.obstacle
            if isinstance(row := proved.proof, RowProof):
                is_whole = row.order is None and row.parity is None
                if is_whole and self.claim.is_spelled(row.pattern.text(row.rules.name)):
                    yield self._check(
                        Verdict.PROVED, row.scope, method=row.method, certificate=proved.certificate
                    )
                    return
                obstacle = (
                    "a claim about a row is proved only if it is written just so"
                    if is_whole
                    else f"that is proved for {row.scope}, and `where` may allow others"
                )
            try:
                if obstacle is None:
                    yield from self._from_proof(proved.proof, proved.certificate)
                    return
            except (NoProofError, NotAutomaticError, NotCountedError, TooLargeError) as error:
                obstacle = str(error)
            wins = spelled(proved.proof).wins
            known = (
                "the game is solved"
                if wins is None
                else f"the first player is proved to win exactly when  {wins}"
            )
            self.inquiry.reason = (
                f"{known}, but the claim could not be compared with that for all sizes: {obstacle}"
            )
        if self.latest is not None and self.latest.verdict is Verdict.UNDECIDED:
            yield replace(self.latest, reason=self.inquiry.reason)
            yield from self._from_tables(min(TABLE_SECONDS, self.inquiry.budget.seconds / 3))

    def _of_word(self) -> Iterator[Check]:
        inquiry, problem = self.inquiry, self.inquiry.problem
        scope, mistake = among_short_words(inquiry.tabulator, self.claim, inquiry.budget)
        if mistake is not None:
            yield from self._refuted(*mistake, SHORTEST, None, None)
            return
        yield self._check(Verdict.UNDECIDED, scope, reason=inquiry.reason)
        if (proved := next(inquiry.proofs(0.85), None)) is None:
            yield self._check(Verdict.UNDECIDED, scope, reason=inquiry.reason)
            return
        proof = proved.proof
        assert isinstance(proof, WordProof)
        try:
            word = word_counterexample(problem, proof, self.claim, inquiry.budget)
        except (NotAutomaticError, TooLargeError) as error:
            reason = f"the game is solved, but the claim could not be compared with that: {error}"
            yield self._check(Verdict.UNDECIDED, scope, reason=reason)
            return
        if word is None:
            scope = with_constants(
                "all words" + " that meet `where`" * bool(problem.wheres), proof.constants
            )
            yield self._check(
                Verdict.PROVED, scope, method=proof.method, certificate=proved.certificate
            )
            return
        outcome = word_outcome(proof, problem.runner.start((word,)))
        if self.claim.holds((word,)) == (outcome is Outcome.WIN):
            yield self.undecided(str(not_followed(self.claim, (word,))))
            return
        yield from self._refuted((word,), outcome, SHORTEST, None, None)

    def undecided(self, reason: str) -> Check:
        is_open = self.latest is not None and self.latest.verdict is Verdict.UNDECIDED
        scope = self.latest.scope if self.latest and is_open else NOTHING
        return self._check(Verdict.UNDECIDED, scope, reason=reason)

    def _is_settled(self) -> bool:
        return (
            self.latest is not None
            and self.latest.verdict is Verdict.REFUTED
            and not self.latest.reason
        )

    def _check(self, verdict: Verdict, scope: str, **details: Any) -> Check:
        source = self.claim.source
        text = (
            source.strip()
            if isinstance(source, str)
            else show(self.claim.lifted.term)
            if self.claim.lifted and self.claim.lifted.doubt is False
            else "the given function holds"
        )
        kind = "nim-value" if self.claim.is_number else "outcome"
        self.latest = Check(self.game.heading, text, verdict, scope, kind=kind, **details)
        return self.latest

    def _from_tables(self, seconds: float) -> Iterator[Check]:
        inquiry = self.inquiry
        for evidence in inquiry.tables(seconds):
            try:
                position = self._least_mismatch(evidence)
            except TooLargeError:  # the claim is too much work there, which is not to be false
                return
            if position is None:
                yield self._check(Verdict.UNDECIDED, evidence.scope, reason=inquiry.reason)
                continue
            # A position outside this box may have a smaller sum.
            if (
                evidence.bound < (size := listed_size(self.game, position))
                and (size + 1) ** len(position) <= MAX_CELLS
            ):
                wider = start_table(
                    inquiry.tabulator, size, inquiry.budget.within(inquiry.budget.seconds / 3)
                )
                with suppress(TooLargeError):
                    if (earlier := self._least_mismatch(wider)) is not None:
                        evidence, position = wider, earlier
            gaps = evidence.least(evidence.codes == CODES[Outcome.UNKNOWN])
            is_least = listed_size(self.game, position) <= evidence.bound and all(
                _order(self.game, position) < _order(self.game, gap) for gap in gaps
            )
            index = position if evidence.listed is None else evidence.listed.index(position)
            doubt = None if is_least else LEAST_FOUND
            value = None if evidence.values is None else int(evidence.values[index])
            yield from self._refuted(position, OUTCOMES[evidence.codes[index]], doubt, None, value)
            return

    def _least_mismatch(self, evidence: Evidence) -> State | None:
        known = (evidence.codes != NOT_A_START) & (evidence.codes != CODES[Outcome.UNKNOWN])
        if evidence.values is not None:
            places = map(tuple, np.argwhere(known).tolist())
            stated = evidence.values.astype(object)
            stated[known] = [
                self.claim.value(p if evidence.listed is None else evidence.listed[p[0]])
                for p in places
            ]
            return next(iter(evidence.least(np.asarray(stated != evidence.values))), None)
        if evidence.listed is None:
            axes = np.ix_(*map(np.arange, known.shape))
            claimed = truth_table(
                self.claim, dict(zip(self.game.position, axes, strict=True)), known
            )
        else:
            claimed = np.array(list(map(self.claim.holds, evidence.listed)), dtype=bool)
        return next(
            iter(evidence.least(known & (claimed != (evidence.codes == CODES[Outcome.WIN])))), None
        )

    def _from_proof(self, proof: AnyProof, certificate: Certificate) -> Iterator[Check]:
        method, is_cut = proof.method, isinstance(proof, CutProof)
        proof = proof.flat if isinstance(proof, CutProof) else proof
        assert not isinstance(proof, RowProof | WordProof)
        if (found := self._counterexample(proof)) is None:
            scope = proof.scope + ", with exact roots" * self.claim.has_roots
            yield self._check(Verdict.PROVED, scope, method=method, certificate=certificate)
            return
        outcome, value = self._proved_at(proof, found.position)
        yield from self._refuted(
            found.position, outcome, found.caveat, None if is_cut else proof, value
        )

    def _proved_at(
        self, proof: Proof | ValueProof | HeapProof, position: State
    ) -> tuple[Outcome, int | None]:
        """Return the outcome at a start, and its nim-value if that is what is claimed."""
        state, budget = self.inquiry.problem.runner.start(position), self.inquiry.budget
        if isinstance(proof, Proof):
            return proof.pattern.at(dict(zip(self.game.position, position, strict=True))), None
        if isinstance(proof, HeapProof) and (found := proved_move(proof, state, budget)):
            return found[0], None
        if isinstance(proof, HeapProof) or (value := proved_value(proof, state, budget)) is None:
            raise NoProofError(f"the proof does not cover {describe(self.game, position)}")
        return Outcome.WIN if value else Outcome.LOSS, value if self.claim.is_number else None

    def _counterexample(self, proof: Proof | ValueProof | HeapProof) -> Counterexample | None:
        """Return None only if the checker agrees that the claim is right."""
        problem, budget, claim = self.inquiry.problem, self.inquiry.budget, self.claim

        def truth(position: State) -> int:
            return _claimable(*self._proved_at(proof, position))

        if isinstance(proof, HeapProof) or claim.lifted is None:
            if (piles := self._suspect_piles(proof)) is None:
                return None
            if not problem.is_start((piles,)):
                raise NoProofError("`where` cannot be followed, and the claim is false outside it")
            if claim.value((piles,)) == truth((piles,)):
                raise not_followed(claim, (piles,))
            return Counterexample((piles,), LEAST_FOUND if isinstance(proof, HeapProof) else None)
        term, doubt = claim.lifted
        if isinstance(proof, Proof):
            rules: object = proof.ir
            stated: Expr | None = proof.pattern.wins
            is_wrong = differ(term, proof.pattern.wins)
        elif claim.is_number:
            rules, stated, is_wrong = problem.rules, proof.value, negate(proof.start_has(term))
        else:
            rules, stated = problem.rules, proof.wins
            is_wrong = negate(differ(term, proof.start_has(0)))
        assert isinstance(rules, IR)
        oracle = Oracle(rules, budget, proof.numeration, has_products=proof.method in RELAXED)
        refuter = Refuter(claim, oracle, partial(_decide, proof), truth, problem.is_start)
        is_checked = stated == term  # the certificate states it
        suspects = doubt if is_checked else any_of((doubt, is_wrong))
        return refuter.counterexample(all_of((proof.starts, suspects)), doubt)

    def _suspect_piles(self, proof: Proof | ValueProof | HeapProof) -> tuple[int, ...] | None:
        """Return piles at which the claim may be wrong; None if the certificate states it."""
        problem, budget = self.inquiry.problem, self.inquiry.budget
        if isinstance(proof, HeapProof):
            if proof.is_claimed:
                return None
            piles = counterexample_in_totals(proof, self.claim, problem.wheres, budget)
            if piles is not None:
                return piles
        elif isinstance(proof, ValueProof) and (own := claimed_pile_value(self.claim)) is not None:
            if proof.formula == own:
                return None
            is_wrong = negate(proof.has_value([var(ONE_PILE)], 0, own))
            if (point := Oracle(proof.ir, budget, proof.numeration).least(is_wrong)) is not None:
                return (point[ONE_PILE],)
        raise NoProofError(NOT_RULED_OUT)

    def _confirm(self, position: State, outcome: Outcome, value: int | None) -> None:
        """Evaluate the claim and `where` as Python, and the rules too where that is quick."""
        problem, tabulator = self.inquiry.problem, self.inquiry.tabulator
        place = describe(self.game, position)
        if not problem.is_start(position):
            raise _UnconfirmedError(f"`where` cannot be followed at {place}")
        if self.claim.value(position) == _claimable(outcome, value):
            raise _UnconfirmedError(f"the claim cannot be followed at {place}")
        if size_of(position) > CONFIRMED_SIZE:
            return
        state, budget = problem.runner.start(position), self.inquiry.budget.within(CONFIRM_SECONDS)
        with suppress(TooLargeError, TooManyOptionsError, OutOfTimeError):
            if value is None:
                is_same = tabulator.solve([state], budget)[0] in (outcome, Outcome.UNKNOWN)
            else:
                is_same = tabulator.reference.sums.nim_value(Sum(state), budget) in (value, None)
            if not is_same:
                raise _UnconfirmedError(f"the rules cannot be followed at {place}")

    def _refuted(
        self,
        position: State,
        outcome: Outcome,
        doubt: str | None,
        proof: Proof | ValueProof | HeapProof | None,
        value: int | None,
    ) -> Iterator[Check]:
        self._confirm(position, outcome, value)
        listed = as_written(self.game, position)
        details = {"counterexample": listed, "outcome": outcome, "reason": doubt, "value": value}
        yield (check := self._check(Verdict.REFUTED, describe(self.game, position), **details))
        if self.claim.is_number or isinstance(proof, ValueProof | HeapProof):
            return
        if proof and proof.method == MIRRORS:
            return
        turns: list[Turn] = []
        is_over = was_pass = False
        with suppress(TooLargeError, TooManyOptionsError, NoProofError, OutOfTimeError):
            for number, option in enumerate(
                self._play(self.inquiry.problem.runner.start(position), proof)
            ):
                if was_pass:
                    was_pass = False
                    continue
                was_pass = is_pass(self.game, option)
                action = action_text(self.game, option, "s") or _stuck_text(self.game)
                turns.append(
                    Turn(("first", "second")[number % 2], move_value(self.game, option), action)
                )
                is_over = option is None or isinstance(option, End)
        yield replace(check, play=tuple(turns), _is_cut_short=bool(turns) and not is_over)

    def _play(self, state: Option, proof: Proof | None) -> Iterator[Option | None]:
        """Yield the moves of best play, until the game ends or repeats itself."""
        tabulator = self.inquiry.tabulator
        seen: set[Option] = set()
        assert isinstance(state, tuple)
        if proof is None:
            tabulator.solve([state], self.inquiry.budget.within(PLAY_SECONDS))
            if tabulator.reference.outcome(state) is Outcome.UNKNOWN:
                return
        while state not in seen and len(seen) < MAX_TURNS:
            seen.add(state)
            option = (
                self._strategy_move(proof, state)
                if proof and isinstance(state, tuple)
                else tabulator.reference.best_option(state)
            )
            yield option
            if option is None or isinstance(option, End):
                return
            state = option

    def _strategy_move(self, proof: Proof, state: State) -> Option | None:
        found, place, oracle = (
            proved_move(proof, state, self.inquiry.budget),
            proof.ir.locate(state),
            self.inquiry.oracle,
        )
        assert found and place and oracle
        if found[0] is not Outcome.LOSS:
            return found[1]
        mode, point = place
        if proof.method == AUTOMATA:
            return found_option(proof, mode, point, Outcome.LOSS, self.inquiry.budget)
        for move in sorted(
            proof.ir.modes[mode].moves, key=lambda move: isinstance(move.target, End)
        ):
            if (counters := oracle.solve(substitute(move.is_legal, point))) is not None:
                option = proof.ir.option(
                    move.target, {**{k: 0 for k, _ in move.loops}, **counters, **point}
                )
                return None if isinstance(option, Fault) else option
        return None


def _claimable(outcome: Outcome, value: int | None) -> int:
    """Return what a right claim is worth: the nim-value, or else whether the mover wins."""
    return outcome is Outcome.WIN if value is None else value


def _decide(proof: Proof | ValueProof, condition: Expr, budget: Budget) -> Point | None:
    if isinstance(proof, Proof):
        return solve(condition, proof, budget)
    return decide_for(proof, condition, budget)


def _stuck_text(game: Game) -> str:
    stuck = "has no move" if game.blocking == 1 else "has no move that is not forbidden"
    return f"{stuck}, and {'wins' if game.misere else 'loses'}"


def _order(game: Game, position: State) -> tuple[int, State]:
    return listed_size(game, position), position
