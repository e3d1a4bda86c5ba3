"""Who wins a game that splits, where the nim-values have no pattern but mirroring does the work."""

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np

from grundy.induction.derived_terms import DERIVED_LENGTH, derived_guess
from grundy.induction.probes import covers
from grundy.induction.strategy_play import InductionProved
from grundy.induction.strategy_proof import with_strategy
from grundy.kernel.arguments.outcomes.outcome_proof import Pattern
from grundy.kernel.envelope import MIRRORS
from grundy.limits.budget import Budget
from grundy.logic.arrays import holds
from grundy.logic.terms import Expr, is_linear
from grundy.model.ir import IR
from grundy.portfolio.evidence import Samples, first_side, next_side
from grundy.portfolio.goal import Goal
from grundy.portfolio.method import NoPatternError, Search
from grundy.prover.invariant_search import find_fault, find_invariants
from grundy.prover.move_conditions import BrokenError
from grundy.prover.oracle import Oracle
from grundy.prover.pattern_prover import Prover
from grundy.prover.rank_search import rank_every_move
from grundy.solver.cells import NOT_A_START, UNKNOWN_VALUE
from grundy.solver.nim_values import IRValues

if TYPE_CHECKING:
    from grundy.prose.blocks import Block

__all__ = ["MirrorSearch"]

ROUNDS = 2


class MirrorsProved(InductionProved):
    def how_checked(self) -> "Iterator[Block]":
        from grundy.prose.deciders_text import of_products

        yield (
            "Positions side by side are judged by three facts. Lost parts change nothing. One won "
            "part among lost ones is a win. Two equal parts are lost, since the second player "
            "answers each move with the same move in the other part."
        )
        ir, patterns = self.proof.ir, [part for mode in self.proof.modes for part in mode.pattern]
        if not is_linear(*ir.terms, *patterns):
            yield from of_products(ir, patterns, self.proof.constants)


class MirrorSearch(Search):
    cost = 5

    def __init__(self, goal: Goal) -> None:
        self.goal = goal

    def resume(self, budget: Budget) -> MirrorsProved:
        goal, ir = self.goal, self.goal.problem.view(IR)
        assert ir is not None
        oracle = Oracle(ir, budget, has_products=True)
        flat = Oracle(ir.flattened, budget, has_products=True)
        invariants = find_invariants(flat, covers(goal.problem.starts)[0])
        if not find_fault(flat, invariants) and (ranks := rank_every_move(flat, invariants)):
            prover = Prover(oracle, invariants)
            prover.ranks_of_every_move = ranks
            for patterns in _guesses(oracle, invariants, goal.table_fuel / 2):
                with suppress(BrokenError):
                    modes = prover.prove(patterns)
                    return MirrorsProved(*with_strategy(goal, oracle, modes, MIRRORS))
        raise NoPatternError("mirroring does not settle the sums")


def _guesses(oracle: Oracle, invariants: list[Expr], table_fuel: float) -> Iterator[list[Pattern]]:
    ir, budget, solver = oracle.ir, oracle.budget, IRValues(oracle.ir)
    side = first_side(len(ir.variables))
    hints = [move.guard for _, move in ir.moves() if is_linear(move.guard) and not move.loops]
    for _ in range(ROUNDS):
        box = (range(side),) * len(ir.variables)
        grid = dict(zip(ir.variables, np.ix_(*box), strict=True))
        wanted = np.stack([holds(invariant, grid) for invariant in invariants], axis=-1)
        values = solver.box(wanted.shape[:-1], budget.within(table_fuel), wanted)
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
