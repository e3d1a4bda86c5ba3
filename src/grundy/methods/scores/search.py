"""Guessing the score of every state from a table, and proving it by induction."""

import itertools
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from grundy.errors import GrundyError, TooLargeError
from grundy.guesser.derived import remainders
from grundy.guesser.features import length
from grundy.guesser.pieces import piecewise
from grundy.guesser.value_formulas import formulas
from grundy.kernel.arguments.scores.argument import find_flaw
from grundy.kernel.arguments.scores.score_proof import ScoreProof, read_proof, worth, written
from grundy.lift.problem import Problem
from grundy.limits.budget import Budget, OutOfTimeError
from grundy.logic.arithmetic import mul
from grundy.logic.arrays import Columns, holds, values
from grundy.logic.conditions import all_of, eq, gt, ne
from grundy.logic.sample_points import select
from grundy.logic.substitution import substitute
from grundy.logic.terms import Expr, is_linear
from grundy.model.ir import IR, Goto
from grundy.portfolio.evidence import first_side, next_side
from grundy.prover.goals import plays_for
from grundy.prover.invariant import find_fault, find_invariants
from grundy.prover.move_conditions import BrokenError
from grundy.prover.oracle import NoProofError, Oracle
from grundy.prover.rank_search import rank_every_move
from grundy.solver.minimax import Minimax

__all__ = ["NO_PATTERN", "Scores", "guess", "prove"]

ROUNDS = 4
TABLE_SECONDS = 4.0
SHORT = 12.0
NO_PATTERN = "no short formula was found that fits the table of scores"


class Scores(NamedTuple):
    columns: Columns
    known: NDArray[Any]

    def agree(self, term: Expr) -> bool:
        return np.array_equal(values(term, self.columns), self.known)

    def within(self, kept: NDArray[np.bool_]) -> "Scores":
        return Scores(select(self.columns, kept), self.known[kept])


def guess(scores: Scores, hints: Sequence[Expr], budget: Budget) -> Expr | None:
    """Return the shortest term that is found to fit; the scores must be whole."""
    columns, known = scores
    if not len(known) or known.dtype == object:
        return None if len(known) else 0
    found = [it.term for it in itertools.islice(formulas(columns, known, budget), 3)]
    if min(map(length, found), default=SHORT) >= SHORT:
        found += [it for it in [piecewise(columns, known, hints, budget)] if it is not None]
    if not found and len(kinds := np.unique(known)) < 128:
        for term in remainders(columns, np.searchsorted(kinds, known).astype(np.int8)):
            widened = {**columns, "_rest": values(term, columns)}
            if (fitted := piecewise(widened, known, hints, budget)) is not None:
                found.append(substitute(fitted, {"_rest": term}))
    return min(found, key=length, default=None)


def prove(problem: Problem, minimax: Minimax, claim: Expr | None, budget: Budget) -> ScoreProof:
    """Return a checked proof, which states the claim if that is right. Raises NoProofError."""
    ir, game = problem.ir, problem.game
    assert ir is not None
    oracle = Oracle(ir, budget, has_products=True)
    if oracle.find(problem.starts) is None:
        raise GrundyError(f"no position of {game.heading} meets `where`")
    invariants = find_invariants(oracle, problem.starts)
    if found := find_fault(oracle, invariants):
        raise NoProofError(
            f"{game.function.__code__.co_filename}, line {found[2].line} may fail, and it could "
            "not be shown that play never gets there"
        )
    if (ranks := rank_every_move(oracle, invariants)) is None:
        raise NoProofError("it could not be shown that play always ends")
    failure = NO_PATTERN
    for terms in _guesses(ir, invariants, minimax, claim, budget):
        failure = "a formula fits the table of scores, but fails beyond it"
        with suppress(BrokenError):
            for mode, move in ir.moves():
                better = all_of((move.is_legal, gt(worth(ir, terms, move), terms[mode])))
                if (point := oracle.find(invariants[mode], better)) is not None:
                    raise BrokenError(mode, point)
            plays = plays_for(
                oracle,
                invariants,
                lambda mode, move: eq(worth(ir, terms, move), terms[mode]),  # noqa: B023
                may_be_stuck=True,
            )
            value = substitute(terms[0], ir.initial)
            if claim is not None and oracle.find(problem.starts, ne(claim, value)) is None:
                value = claim
            parts = terms, tuple(invariants), tuple(rank.win for rank in ranks), plays
            proof = ScoreProof(game.name, game.constants_text, ir, problem.starts, value, *parts)
            if (flaw := find_flaw(read_proof(written(proof)), budget)) is None:
                return proof
            failure = f"the checker rejected the proof: {flaw}"
    raise NoProofError(failure)


def _guesses(
    ir: IR, invariants: Sequence[Expr], minimax: Minimax, claim: Expr | None, budget: Budget
) -> Iterator[tuple[Expr, ...]]:
    hints = [move.guard for _, move in ir.moves() if is_linear(move.guard) and not move.loops]
    side, tried = first_side(len(ir.variables)), set()
    terms: list[Expr | None] = [None if ir.initial else claim, *[None] * (len(ir.modes) - 1)]
    for _ in range(ROUNDS):
        allowed = budget.within(TABLE_SECONDS)
        for mode, invariant in enumerate(invariants):
            if ir.is_pass(mode):
                continue
            try:
                scores = _table(ir, mode, invariant, side, minimax, allowed)
            except (OutOfTimeError, TooLargeError):
                budget.check()
                return
            if (term := terms[mode]) is None or not scores.agree(term):
                terms[mode] = guess(scores, hints, budget)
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
) -> Scores:
    grid = np.indices([side] * len(ir.variables)).reshape(len(ir.variables), -1)
    columns = dict(zip(ir.variables, grid, strict=True))
    for name in ir.initial:  # it may be negative
        is_signed = holds(invariant, {**columns, name: -1 - columns[name]}).any()
        columns[name] = columns[name] - side // 2 * is_signed
    kept = select(columns, holds(invariant, columns))
    points = (dict(zip(kept, row, strict=True)) for row in np.stack([*kept.values()], 1).tolist())
    return Scores(kept, np.array([minimax.value(ir.state(mode, p), budget) for p in points]))
