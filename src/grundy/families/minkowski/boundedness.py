"""Who wins the boundedness game, with a witness (Le Roux, Pauly and Raskin, arXiv:1609.07048).

Choose a corner of each of A's moves, and one of B's moves. Either some average of those corners
is cancelled by a point in the hull of B's move, or a direction separates the two hulls. One such
direction lets B drift away. If there is none, `Strategy` keeps the position bounded.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

from grundy.errors import confirm
from grundy.families.coordinates import Point
from grundy.families.minkowski.shapes import Moves, dot
from grundy.families.minkowski.solvers import (
    all_of,
    any_of,
    impossibility,
    linear,
    number,
    solution,
)
from grundy.kernel.argument import Argument, Obligation
from grundy.kernel.trust import rely_on
from grundy.limits.budget import Budget

__all__ = ["BoundedPlayArgument", "Escape", "EscapeArgument", "average_weights", "find_escape"]


@dataclass(frozen=True)
class Escape:
    """B answers A's i-th move with `picks[i]` and always names `move`.

    Then direction · position grows by at least `drift` > 0 each round, whatever A does.
    """

    direction: tuple[int, ...]
    move: int
    picks: tuple[Point, ...]
    drift: Fraction


def _escapes(moves: Moves) -> tuple[str, list[str]]:
    u = [f"u{k}" for k in range(moves.dimension)]
    gains = (any_of(f"(>= (+ {linear(a, u)} c) 1.0)" for a in move.points) for move in moves.a)
    keeps = (all_of(f"(>= {linear(b, u)} c)" for b in move.points) for move in moves.b)
    return all_of([*gains, any_of(keeps)]), [*u, "c"]


def find_escape(moves: Moves, budget: Budget) -> Escape | None:
    """The drift is worked out from the direction alone, so the witness does not rest on Z3."""
    found = solution(*_escapes(moves), budget)
    if found is None:
        return None
    u, longest = found[:-1], max(map(abs, found[:-1]))
    scale = math.lcm(*(x.denominator for x in u))
    rounded = ([round(x * size / longest) for x in u] for size in (1, 2, 3, 5, 10, 100))
    for direction in (*rounded, [int(x * scale) for x in u]):  # the plainest that works
        common = math.gcd(*direction)
        if (escape := _along(moves, tuple(x // common for x in direction))).drift > 0:
            return escape
    raise AssertionError("Z3's direction is no escape")


def _along(moves: Moves, u: tuple[int, ...]) -> Escape:
    picks = tuple(max(move.points, key=lambda a: dot(u, a)) for move in moves.a)
    kept = [min(dot(u, b) for b in move.points) for move in moves.b]
    return Escape(u, kept.index(max(kept)), picks, min(dot(u, a) for a in picks) + max(kept))


@dataclass(frozen=True)
class EscapeArgument(Argument):
    """Whichever move A names, and whichever point A then picks, a round gains the drift."""

    moves: Moves
    escape: Escape
    failures: ClassVar[Mapping[str, str]] = {
        "picks": "B picks a point that the move does not have",
        "positive-drift": "the drift is not positive",
        "gains": "a round gains less than the drift",
    }

    def obligations(self, budget: Budget) -> Iterator[Obligation]:
        escape, u = self.escape, self.escape.direction
        answered = zip(self.moves.a, escape.picks, strict=True)
        yield Obligation("picks", any(pick not in move.points for move, pick in answered))
        yield Obligation("positive-drift", escape.drift <= 0)
        least_pick = min(dot(u, a) for a in escape.picks)
        least_reply = min(dot(u, b) for b in self.moves.b[escape.move].points)
        yield Obligation("gains", least_pick + least_reply < escape.drift)


@dataclass(frozen=True)
class BoundedPlayArgument(Argument):
    """B has no direction of escape, so by the cited theorem A keeps the position bounded."""

    moves: Moves
    failures: ClassVar[Mapping[str, str]] = {"no-escape": "B has a direction of escape"}

    def obligations(self, budget: Budget) -> Iterator[Obligation]:
        rely_on("the theorem of Le Roux, Pauly and Raskin")
        yield impossibility("no-escape", *_escapes(self.moves), budget)


def average_weights(
    groups: Sequence[Sequence[Point]], target: Point, budget: Budget
) -> list[tuple[Fraction, ...]] | None:
    """Return convex weights for each group, such that the averages add up to `target`."""
    names = [[f"w{g}_{k}" for k in range(len(group))] for g, group in enumerate(groups)]
    every = [name for some in names for name in some]
    columns = [*zip(*(point for group in groups for point in group), strict=True)]
    conditions = [
        *(f"(>= {name} 0.0)" for name in every),
        *(f"(= (+ 0.0 {' '.join(some)}) 1.0)" for some in names),
        *(f"(= {linear(c, every)} {number(x)})" for c, x in zip(columns, target, strict=True)),
    ]
    if (found := solution(all_of(conditions), every, budget)) is None:
        return None
    remaining = iter(found)
    weights = [tuple(next(remaining) for _ in group) for group in groups]
    confirm(min(found) >= 0 and all(sum(it) == 1 for it in weights), "the weights are no averages")
    confirm(tuple(dot(found, it) for it in columns) == target, "the averages miss the target")
    return weights
