"""Proving a pattern by induction, or finding a state at which it breaks."""

from collections.abc import Hashable, Sequence
from functools import cached_property

from grundy.kernel.arguments.outcomes.outcome_proof import ModeProof, Pattern, Ranks
from grundy.logic.conditions import negate
from grundy.logic.terms import Expr
from grundy.prover.move_conditions import BrokenError, Equations
from grundy.prover.oracle import Oracle
from grundy.prover.rank_search import BestPlay, rank_every_move
from grundy.prover.strategy import find_strategy
from grundy.results.outcome import Outcome

__all__ = ["Prover"]


class Prover:
    """Proves patterns on invariants that are closed under moves and free of errors."""

    def __init__(self, oracle: Oracle, invariants: Sequence[Expr]) -> None:
        self.oracle, self.invariants = oracle, invariants
        self.rankings: dict[Hashable, BestPlay] = {}  # the searches that were begun, by pattern

    @cached_property
    def ranks_of_every_move(self) -> list[Ranks] | None:
        return rank_every_move(self.oracle, self.invariants)

    def prove(self, patterns: Sequence[Pattern]) -> list[ModeProof]:
        """Return the proof; raise BrokenError if a pattern is wrong, NoProofError if unsure."""
        oracle, ir = self.oracle, self.oracle.ir
        equations = Equations(ir, self.invariants, patterns)
        for mode, move in ir.moves():
            for outcome, violation in (
                (Outcome.LOSS, negate(equations.leaves(move.target, Outcome.WIN))),
                (Outcome.DRAW, equations.leaves(move.target, Outcome.LOSS)),
            ):
                if (
                    point := oracle.small(equations.states(mode, outcome), move.is_legal, violation)
                ) is not None:
                    raise BrokenError(mode, point)
        strategies = [find_strategy(oracle, equations, mode) for mode in range(len(ir.modes))]
        if (ranks := self.ranks_of_every_move) is None:
            if (key := tuple(patterns)) not in self.rankings:
                self.rankings[key] = BestPlay(oracle, equations)
            ranks, strategies = self.rankings[key].resume(oracle.budget)
        return list(map(ModeProof, self.invariants, patterns, ranks, strategies))
