"""Naming moves that reach a goal other than an outcome: a score, or a nim-value."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from grundy.kernel.induction_steps import Play
from grundy.logic.conditions import all_of
from grundy.logic.terms import Expr
from grundy.model.ir import Move
from grundy.prover.move_conditions import Equations
from grundy.prover.oracle import Oracle
from grundy.prover.strategy import cover
from grundy.results.outcome import Outcome

__all__ = ["plays_for"]


@dataclass(frozen=True)
class _Goals(Equations):
    goal: Callable[[int, Move], Expr] = field(kw_only=True)

    def states(self, mode: int, outcome: Outcome) -> Expr:
        return self.invariants[mode]

    def serves(self, mode: int, move: Move, outcome: Outcome) -> Expr:
        return all_of((move.is_legal, self.goal(mode, move)))


def plays_for(
    oracle: Oracle, states: Sequence[Expr], goal: Callable[[int, Move], Expr], *, may_be_stuck: bool
) -> tuple[tuple[Play, ...], ...]:
    """Return, for each mode, plays that serve its states; raise BrokenError where none does."""
    goals = _Goals(replace(oracle.ir, misere=may_be_stuck), states, (), goal=goal)
    return tuple(cover(oracle, goals, mode, Outcome.WIN) for mode in range(len(states)))
