"""The parts that every induction over a few numbers has: closure, a ranking, and named moves."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from grundy.kernel.argument import Argument, Obligation
from grundy.limits.budget import Budget
from grundy.logic.conditions import all_of, any_of, ge, gt, negate
from grundy.logic.evaluation import Point, evaluate
from grundy.logic.term_printer import show
from grundy.logic.terms import Expr
from grundy.model.ir import IR, Mode, Move, parts_of, shown
from grundy.model.json_parts import Part
from grundy.rules.vocabulary import State

__all__ = [
    "PLAY_ENDS",
    "Play",
    "descends",
    "has_no_start",
    "of_ending",
    "of_plays",
    "place_inside",
    "play_json",
    "read_play",
    "unplayed",
]

PLAY_ENDS = {
    "parts-inside": "a move leaves the invariant",
    "parts-ranked": "the ranking does not fall on a move",
}


class Play(NamedTuple):
    """Where `when` holds, make the mode's move with this number and these counters."""

    when: Expr
    move: int
    counters: tuple[Expr, ...]


def play_json(play: Play) -> dict[str, Any]:
    return {"if": show(play.when), "move": play.move, "loops": shown(play.counters)}


def read_play(play: Part, mode: Mode, names: tuple[str, ...]) -> Play:
    move = play["move"].index(len(mode.moves))
    counters = play["loops"].sized(len(mode.moves[move].loops)).terms(names)
    return Play(play["if"].condition(names), move, counters)


def descends(before: Sequence[Expr], after: Sequence[Expr]) -> Expr:
    """Some place of the tuple is natural and falls, and none to its left rises.

    No endless play can do so at each move: the leftmost place that falls endlessly would run out.
    """
    pairs = list(zip(before, after, strict=True))
    return any_of(
        all_of((ge(old), gt(old, new), *(ge(*pair) for pair in pairs[:place])))
        for place, (old, new) in enumerate(pairs)
    )


def place_inside(ir: IR, invariants: Sequence[Expr], state: State) -> tuple[int, Point] | None:
    """Return the mode and variables of a state, or None if the induction does not range over it."""
    if (place := ir.locate(state)) is None:
        return None
    mode, point = place
    is_inside = all(point[name] >= 0 for name in ir.position) and evaluate(invariants[mode], point)
    return place if is_inside else None


def has_no_start(argument: Argument, starts: Expr, budget: Budget) -> Obligation:
    """A theorem about no position is true, but would only mislead."""
    return Obligation("some-start", lambda: {} if argument.solve(starts, budget) is None else None)


def of_ending(
    ir: IR, inside: Sequence[Expr], ranks: Sequence[Sequence[Expr]]
) -> Iterator[Obligation]:
    """Play stays `inside`, and the ranking falls to every part of every option."""
    for mode, move in ir.moves():
        here = all_of((inside[mode], move.is_legal))
        for part in parts_of(move.target):
            leaves = negate(ir.after(inside[part.mode], part))
            yield Obligation("parts-inside", all_of((here, leaves)), mode)
            falls = descends(ranks[mode], [ir.after(rank, part) for rank in ranks[part.mode]])
            yield Obligation("parts-ranked", all_of((here, negate(falls))), mode)


def of_plays(
    moves: Sequence[Move], plays: Sequence[Play], goal: Callable[[Move], Expr], where: Expr
) -> Iterator[tuple[str, Expr]]:
    """Yield where a play applies, but is not legal or misses the goal."""
    for play in plays:
        move = moves[play.move].choosing(play.counters)
        yield "play-legal", all_of((where, play.when, negate(move.guard)))
        yield "play-reaches", all_of((where, play.when, negate(goal(move))))


def unplayed(plays: Sequence[Play]) -> Expr:
    return negate(any_of(play.when for play in plays))
