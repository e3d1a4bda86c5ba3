"""Guessing the score of every state from a table, and proving it by induction."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from grundy.errors import GrundyError, NoProofError, TooLargeError
from grundy.guesser.score_formulas import ScoreTable, guess_score
from grundy.kernel.arguments.scores.argument import ScoreArgument
from grundy.kernel.arguments.scores.score_proof import ScoreProof, worth
from grundy.kernel.induction_steps import Play
from grundy.kernel.theorem import Flaw
from grundy.limits.budget import Budget, OutOfTimeError
from grundy.logic.arithmetic import mul
from grundy.logic.arrays import holds
from grundy.logic.conditions import all_of, eq, gt, ne
from grundy.logic.sample_points import select
from grundy.logic.substitution import substitute
from grundy.logic.terms import Expr, is_linear
from grundy.methods.scores.play import ScoresProved
from grundy.model.ir import IR, Goto, Move
from grundy.portfolio.evidence import first_side, next_side
from grundy.portfolio.goal import Goal
from grundy.portfolio.method import DisprovedError, NoPatternError, Search
from grundy.prover.goals import plays_for
from grundy.prover.invariant_search import find_fault, find_invariants
from grundy.prover.move_conditions import BrokenError
from grundy.prover.oracle import Oracle
from grundy.prover.rank_search import rank_every_move
from grundy.solver.minimax import Minimax

__all__ = ["ScoreSearch"]

ROUNDS = 4
NO_PATTERN = "no short formula was found that fits the table of scores"


class ScoreSearch(Search):
    cost = 10

    def __init__(self, goal: Goal) -> None:
        ir, claim = goal.problem.ir, goal.claim
        assert ir is not None
        self.goal, self.ir = goal, ir
        self._claim = claim.lifted.term if claim and claim.lifted and claim.is_number else None

    def resume(self, budget: Budget) -> ScoresProved:
        goal, ir, starts = self.goal, self.ir, self.goal.problem.starts
        oracle = Oracle(ir, budget, has_products=True)
        if oracle.find(starts) is None:
            raise GrundyError(f"no position of {goal.game.heading} meets `where`")
        invariants = find_invariants(oracle, starts)
        if found := find_fault(oracle, invariants):
            raise NoProofError(
                f"{goal.game.function.__code__.co_filename}, line {found[2].line} may fail, and it "
                "could not be shown that play never gets there"
            )
        if (ranks := rank_every_move(oracle, invariants)) is None:
            raise NoProofError("it could not be shown that play always ends")
        failure: NoProofError = NoPatternError(NO_PATTERN)
        for terms in _guesses(goal, ir, invariants, self._claim, budget):
            try:
                plays = _best_plays(oracle, invariants, terms)
            except BrokenError:
                failure = DisprovedError("a formula fits the table of scores, but fails beyond it")
                continue
            value = substitute(terms[0], ir.initial)
            if self._claim is not None and oracle.find(starts, ne(self._claim, value)) is None:
                value = self._claim
            parts = terms, tuple(invariants), tuple(rank.win for rank in ranks), plays
            proof = ScoreProof(goal.game.name, goal.game.constants_text, ir, starts, value, *parts)
            if not isinstance(theorem := goal.check(ScoreArgument(proof)), Flaw):
                return ScoresProved(theorem)
            failure = NoProofError(f"the checker rejected the proof: {theorem}")
        raise failure


def _best_plays(
    oracle: Oracle, invariants: Sequence[Expr], terms: tuple[Expr, ...]
) -> tuple[tuple[Play, ...], ...]:
    """Return moves that are worth each score. Raises BrokenError where a score is wrong."""
    ir = oracle.ir
    for mode, move in ir.moves():
        better = all_of((move.is_legal, gt(worth(ir, terms, move), terms[mode])))
        if (point := oracle.find(invariants[mode], better)) is not None:
            raise BrokenError(mode, point)

    def is_best(mode: int, move: Move) -> Expr:
        return eq(worth(ir, terms, move), terms[mode])

    return plays_for(oracle, invariants, is_best, may_be_stuck=True)


def _guesses(
    goal: Goal, ir: IR, invariants: Sequence[Expr], claim: Expr | None, budget: Budget
) -> Iterator[tuple[Expr, ...]]:
    minimax = goal.shared(Minimax, partial(Minimax, goal.problem.runner))
    hints = [move.guard for _, move in ir.moves() if is_linear(move.guard) and not move.loops]
    side, tried = first_side(len(ir.variables)), set()
    terms: list[Expr | None] = [None if ir.initial else claim, *[None] * (len(ir.modes) - 1)]
    for _ in range(ROUNDS):
        allowed = budget.within(goal.table_fuel)
        for mode, invariant in enumerate(invariants):
            if ir.is_pass(mode):
                continue
            try:
                scores = _table(ir, mode, invariant, side, minimax, allowed)
            except (OutOfTimeError, TooLargeError):
                budget.check()
                return
            if (term := terms[mode]) is None or not scores.agree(term):
                terms[mode] = guess_score(scores, hints, budget)
        for mode in filter(ir.is_pass, range(len(terms))):
            target = ir.modes[mode].moves[0].target
            term = terms[target.mode] if isinstance(target, Goto) else None
            terms[mode] = None if term is None else mul(term, -1)
        if None not in terms and (whole := tuple(t for t in terms if t is not None)) not in tried:
            tried.add(whole)
            yield whole
            terms[0] = None if terms[0] == claim else terms[0]  # it may fail only far out
        side = next_side(side, len(ir.variables))


def _table(
    ir: IR, mode: int, invariant: Expr, side: int, minimax: Minimax, budget: Budget
) -> ScoreTable:
    grid = np.indices([side] * len(ir.variables)).reshape(len(ir.variables), -1)
    columns = dict(zip(ir.variables, grid, strict=True))
    for name in ir.initial:  # it may be negative
        is_signed = holds(invariant, {**columns, name: -1 - columns[name]}).any()
        columns[name] = columns[name] - side // 2 * is_signed
    kept = select(columns, holds(invariant, columns))
    points = (dict(zip(kept, row, strict=True)) for row in np.stack([*kept.values()], 1).tolist())
    return ScoreTable(kept, np.array([minimax.value(ir.state(mode, p), budget) for p in points]))
