"""Who wins a game that splits, where the nim-values have no pattern but mirroring does the work."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from grundy.induction.derived_terms import DERIVED_LENGTH, derived_guess
from grundy.kernel.arguments.outcomes.outcome_proof import ModeProof, Pattern
from grundy.logic.arrays import holds
from grundy.logic.terms import Expr, is_linear
from grundy.portfolio.evidence import Samples, first_side, next_side
from grundy.prover.invariant import find_fault, find_invariants
from grundy.prover.move_conditions import BrokenError
from grundy.prover.oracle import NoProofError, Oracle
from grundy.prover.pattern_prover import Prover
from grundy.prover.rank_search import rank_every_move
from grundy.solver.cells import NOT_A_START, UNKNOWN_VALUE
from grundy.solver.nim_values import IRValues

__all__ = ["prove_by_mirrors"]

ROUNDS = 2
TABLE_SECONDS = 1.5


def prove_by_mirrors(oracle: Oracle, starts: Expr) -> list[ModeProof]:
    """Raises NoProofError if no pattern holds by the rules for sums in `patterns.proof.summed`."""
    flat = Oracle(oracle.ir.flattened, oracle.budget, has_products=True)
    invariants = find_invariants(flat, starts)
    ranks = None if find_fault(flat, invariants) else rank_every_move(flat, invariants)
    prover = Prover(oracle, invariants)
    prover.ranks_of_every_move = ranks
    for patterns in _guesses(oracle, invariants) if ranks else ():
        with suppress(BrokenError):
            return prover.prove(patterns)
    raise NoProofError("mirroring does not settle the sums")


def _guesses(oracle: Oracle, invariants: list[Expr]) -> Iterator[list[Pattern]]:
    ir, budget, solver = oracle.ir, oracle.budget, IRValues(oracle.ir)
    side = first_side(len(ir.variables))
    hints = [move.guard for _, move in ir.moves() if is_linear(move.guard) and not move.loops]
    for _ in range(ROUNDS):
        box = (range(side),) * len(ir.variables)
        grid = dict(zip(ir.variables, np.ix_(*box), strict=True))
        wanted = np.stack([holds(invariant, grid) for invariant in invariants], axis=-1)
        values = solver.box(wanted.shape[:-1], budget.within(TABLE_SECONDS), wanted)
        if values.min() == UNKNOWN_VALUE:
            return
        codes, patterns = np.where(wanted, values > 0, NOT_A_START).astype(np.int8), []
        for mode in range(len(ir.modes)):
            sample = Samples.of(ir.variables, box, codes[..., mode])
            found = sample.guess(hints, budget, None, DERIVED_LENGTH / 2)
            if not (found := found or derived_guess(sample, hints, budget, DERIVED_LENGTH)):
                return
            patterns.append(found)
        yield patterns
        side = next_side(side, len(ir.variables))
