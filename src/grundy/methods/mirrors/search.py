"""Who wins a game that splits, where the nim-values have no pattern but mirroring does the work."""

from collections.abc import Iterator, Sequence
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

NO_PATTERN = "mirroring does not settle the sums"
USUAL_ROUNDS, MAX_ROUNDS = 2, 4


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
    """Each step guesses from one table. A larger one follows as long as guesses are refuted."""

    cost = 5

    def __init__(self, goal: Goal) -> None:
        ir = goal.problem.view(IR)
        assert ir is not None
        self.goal, self.ir, self._values = goal, ir, IRValues(ir)
        self._prover: Prover | None = None
        self._side, self._rounds = first_side(len(ir.variables)), 0

    def resume(self, budget: Budget) -> MirrorsProved | None:
        prover = self._prover = self._prover or self._new_prover(budget)
        prover.oracle.budget, began = budget, budget.now()
        ration = self.ration(self.goal.table_fuel / 2)
        if (samples := self._samples(prover.invariants, budget.within(ration))) is None:
            budget.check()
            self.postpone(ration)
            return None
        self.failure = NoPatternError(NO_PATTERN)
        patterns = [self._guess(sample, budget) for sample in samples]
        with suppress(BrokenError):
            modes = prover.prove(patterns)
            return MirrorsProved(*with_strategy(self.goal, prover.oracle, modes, MIRRORS))
        self._side, self._rounds = next_side(self._side, len(self.ir.variables)), self._rounds + 1
        self.is_spent = self._rounds == MAX_ROUNDS
        if self._rounds >= USUAL_ROUNDS:
            self.postpone(4 * (budget.now() - began))
        return None

    def _new_prover(self, budget: Budget) -> Prover:
        flat = Oracle(self.ir.flattened, budget, has_products=True)
        invariants = find_invariants(flat, covers(self.goal.problem.starts)[0])
        if find_fault(flat, invariants) or not (ranks := rank_every_move(flat, invariants)):
            raise NoPatternError("it could not be shown that play ends, and meets no error")
        prover = Prover(Oracle(self.ir, budget, has_products=True), invariants)
        prover.ranks_of_every_move = ranks
        return prover

    def _samples(self, invariants: Sequence[Expr], budget: Budget) -> list[Samples] | None:
        names = self.ir.variables
        box = (range(self._side),) * len(names)
        grid = dict(zip(names, np.ix_(*box), strict=True))
        wanted = np.stack([holds(invariant, grid) for invariant in invariants], axis=-1)
        values = self._values.box(wanted.shape[:-1], budget, wanted)
        if values.min() == UNKNOWN_VALUE:
            if budget.seconds > 0:
                raise NoPatternError("play is too long for a table")
            return None
        codes = np.where(wanted, values > 0, NOT_A_START).astype(np.int8)
        return [Samples.of(names, box, codes[..., mode]) for mode in range(len(invariants))]

    def _guess(self, sample: Samples, budget: Budget) -> Pattern:
        moves, claim = [move for _, move in self.ir.moves()], self.goal.claim
        hints = [move.guard for move in moves if is_linear(move.guard) and not move.loops]
        offered = claim.lifted.term if claim and claim.lifted else None
        found = sample.guess(hints, budget, offered, DERIVED_LENGTH / 2)
        if (found := found or derived_guess(sample, hints, budget, DERIVED_LENGTH)) is None:
            raise NoPatternError(NO_PATTERN)
        return found
