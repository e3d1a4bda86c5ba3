"""What must be impossible for named moves to reach a goal, and for play to end."""

from collections.abc import Callable, Iterator, Sequence

from grundy.kernel.arguments.outcomes.equations import Obligation, descends
from grundy.kernel.arguments.outcomes.outcome_proof import Play
from grundy.logic.conditions import all_of, any_of, negate
from grundy.logic.terms import Expr
from grundy.model.ir import IR, Move, parts_of

__all__ = ["of_ending", "of_plays", "unplayed"]


def of_ending(
    ir: IR, inside: Sequence[Expr], ranks: Sequence[Sequence[Expr]]
) -> Iterator[Obligation]:
    """Play stays `inside`, and the ranking falls to every part of every option."""
    for mode, move in ir.moves():
        here = all_of((inside[mode], move.is_legal))
        for part in parts_of(move.target):
            leaves = negate(ir.after(inside[part.mode], part))
            yield Obligation("a move leaves the invariant", all_of((here, leaves)), mode)
            falls = descends(ranks[mode], [ir.after(rank, part) for rank in ranks[part.mode]])
            failure = "the ranking does not fall on a move"
            yield Obligation(failure, all_of((here, negate(falls))), mode)


def of_plays(
    moves: Sequence[Move], plays: Sequence[Play], goal: Callable[[Move], Expr]
) -> Iterator[Expr]:
    """Yield where a play applies, but is not legal or misses the goal."""
    for play in plays:
        move = moves[play.move].choosing(play.counters)
        yield from (all_of((play.when, negate(need))) for need in (move.guard, goal(move)))


def unplayed(plays: Sequence[Play]) -> Expr:
    return negate(any_of(play.when for play in plays))
