"""The conditions that a pattern and a ranking put on each move."""

from collections.abc import Sequence
from dataclasses import dataclass

from grundy.kernel.arguments.outcomes.outcome_proof import Pattern, Ranks, summed
from grundy.logic.conditions import all_of, any_of, ge, gt
from grundy.logic.counters import first_solutions
from grundy.logic.evaluation import Point
from grundy.logic.terms import Expr
from grundy.model.ir import IR, Goto, Move, Split, Target
from grundy.results.outcome import Outcome
from grundy.rules.vocabulary import LEFT_BY, WIN

__all__ = ["BrokenError", "Equations", "descends", "for_some_choice", "wins_at_once"]


class BrokenError(Exception):
    """The equations fail at this state."""

    def __init__(self, mode: int, point: Point) -> None:
        self.mode, self.point = mode, point


def descends(before: Sequence[Expr], after: Sequence[Expr]) -> Expr:
    """Return the condition that a rank falls, in the order of tuples and at a natural place."""
    falls: Expr = False
    for old, new in reversed(list(zip(before, after, strict=True))):
        falls = any_of((all_of((ge(old), gt(old, new))), all_of((ge(old, new), falls))))
    return falls


def for_some_choice(move: Move, condition: Expr) -> Expr:
    """Return where `move` has legal counters that meet `condition`, as far as that is simple."""
    found = all_of((move.is_legal, condition))
    for counter, _ in reversed(move.loops):
        found = any_of(test for test, _ in first_solutions(found, counter) or ())
    return found


def wins_at_once(moves: Sequence[Move]) -> Expr:
    return any_of(for_some_choice(move, True) for move in moves if move.target is WIN)


@dataclass(frozen=True)
class Equations:
    """Without `ranks`, nothing is asked about progress."""

    ir: IR
    invariants: Sequence[Expr]
    patterns: Sequence[Pattern]
    ranks: Sequence[Ranks] | None = None

    def states(self, mode: int, outcome: Outcome) -> Expr:
        return all_of((self.invariants[mode], self.patterns[mode].where(outcome)))

    def leaves(self, target: Target, outcome: Outcome) -> Expr:
        """Return the condition that the opponent is left with `outcome`."""
        if isinstance(target, Goto):
            return self.ir.after(self.patterns[target.mode].where(outcome), target)
        if isinstance(target, Split):
            return summed(self.ir, self.patterns, target, outcome)
        return LEFT_BY.get(target) is outcome

    def progresses(self, mode: int, target: Target, outcome: Outcome) -> Expr:
        if self.ranks is None or not isinstance(target, Goto):
            return True
        here, there = self.ranks[mode], self.ranks[target.mode]
        before, after = (here.win, there.loss) if outcome is Outcome.WIN else (here.loss, there.win)
        return descends(before, [self.ir.after(rank, target) for rank in after])

    def serves(self, mode: int, move: Move, outcome: Outcome) -> Expr:
        """Return the condition that `move` is legal and does what a state with `outcome` needs."""
        if outcome is Outcome.LOSS:
            return move.is_legal
        if outcome is Outcome.DRAW:
            return all_of((move.is_legal, self.leaves(move.target, Outcome.DRAW)))
        wins = self.leaves(move.target, Outcome.LOSS)
        return all_of((move.is_legal, wins, self.progresses(mode, move.target, outcome)))
