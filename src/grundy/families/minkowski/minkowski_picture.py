"""Pictures: the moves, beside a play or the shrinking regions. They show two coordinates."""

import contextlib
import math
import random
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import accumulate, combinations, islice
from typing import Any

from matplotlib.figure import Figure

from grundy.errors import counted
from grundy.families.coordinates import Point, written
from grundy.families.minkowski.boundedness import Escape, find_escape
from grundy.families.minkowski.boundedness_strategy import WeightStrategy
from grundy.families.minkowski.double_description import hull_of
from grundy.families.minkowski.regions import Polytope, Region, axes, holds, inside, region_of
from grundy.families.minkowski.safety import Arena
from grundy.families.minkowski.shapes import Moves, Shape, dot
from grundy.families.minkowski.solvers import UndecidedError
from grundy.limits.budget import Budget, OutOfTimeError

__all__ = ["draw_play", "draw_regions"]

PLAYED_ROUNDS = 40
MOST_LABELS = 16


def _columns(points: Sequence[Point]) -> tuple[list[float], list[float]]:
    return [float(point[0]) for point in points], [float(point[1]) for point in points]


def _panels(figure: Figure, moves: Moves, budget: Budget) -> Any:
    """Draw the moves on the left, and return the axes on the right."""
    left, right = figure.subplots(1, 2, width_ratios=(2, 3))
    named = [(f"a[{i}]", move, "C0") for i, move in enumerate(moves.a)]
    if not moves.is_one_sided:
        named += [(f"b[{j}]", move, "C1") for j, move in enumerate(moves.b)]
    for row, (name, move, colour) in enumerate(named):
        points = sorted({(*point, Fraction(-row))[:2] for point in move.points})
        if move.is_convex and len(points) > 2:
            points = _corners(hull_of(Shape(tuple(points), is_convex=True), budget)[0])
        xs, ys = _columns(points)
        style = "-" if move.is_convex else ":"
        left.fill(xs, ys, color=colour, alpha=0.4, fill=move.is_convex, linestyle=style, lw=2)
        left.plot(xs, ys, "o", color=colour, markersize=4)
        if len(named) <= MOST_LABELS:
            left.text(sum(xs) / len(xs), sum(ys) / len(ys), name, ha="center", size=8)
    left.margins(0.15)
    left.set_title("the moves", fontsize=10)
    names = axes(moves.dimension)
    for panel in (left, right):
        panel.set_xlabel(names[0])
        if moves.dimension > 1:
            panel.set(ylabel=names[1], aspect="equal")
    if moves.dimension == 1:
        left.set_yticks([])
        right.set_ylabel("round")
        right.yaxis.get_major_locator().set_params(integer=True)
    else:
        left.plot(0, 0, "k+")
    return right


def draw_play(figure: Figure, moves: Moves, start: Point | None, budget: Budget) -> None:
    """Draw the winner's strategy against an opponent who plays at random."""
    panel, escape = _panels(figure, moves, budget), find_escape(moves, budget)
    steps = _steps(moves, escape, random.Random(0))
    start = start or (Fraction(0),) * moves.dimension
    walks = [[*accumulate(map(float, column))] for column in zip(start, *steps, strict=True)]
    xs, ys = [*walks, [k / 2 for k in range(len(walks[0]))]][:2]
    panel.plot(xs, ys, ".-", color="C3" if escape else "C2", linewidth=0.8)
    panel.plot(xs[0], ys[0], "ko")
    panel.set_adjustable("datalim")
    who = f"B escapes along {written(escape.direction)}" if escape else "A stays bounded"
    panel.set_title(f"{who[:50]}\nagainst random play, for {PLAYED_ROUNDS} rounds", fontsize=10)


def _steps(moves: Moves, escape: Escape | None, chance: random.Random) -> Iterable[Point]:
    if escape:
        for _ in range(PLAYED_ROUNDS):
            yield from (chance.choice(escape.picks), chance.choice(moves.b[escape.move].points))
        return
    strategy = WeightStrategy(moves)
    for _ in range(PLAYED_ROUNDS):
        yield (picked := chance.choice(moves.a[strategy.move].points))
        yield strategy.answer(picked, chance.randrange(len(moves.b)))


def draw_regions(
    figure: Figure,
    moves: Moves,
    safe: Sequence[Shape],
    start: Point | None,
    rounds: int,
    budget: Budget,
) -> None:
    panel, sooner = _panels(figure, moves, budget), budget.within(budget.seconds * 0.7)
    arena, is_final = Arena(moves, safe, sooner), False
    regions = [_flattened(arena.safe, moves.dimension, sooner)]
    with contextlib.suppress(OutOfTimeError, UndecidedError):
        for _, region, is_last in islice(arena.regions(), rounds):
            regions.append(_flattened(region, moves.dimension, sooner))
            is_final = is_last
    for done, region in enumerate(regions):
        is_won = is_final and done == len(regions) - 1
        colour = "C2" if is_won else str(0.92 - 0.5 * done / len(regions))
        for sides in region:
            if moves.dimension == 1:
                xs, ys = [float(bound / normal[0]) for normal, bound in sides], [1.0 * done] * 2
                panel.plot(xs, ys, "o-", color="C2" if is_won else "0.5", markersize=4)
            else:
                xs, ys = _columns(_corners(sides))
                panel.fill(xs, ys, color=colour, zorder=done + 1)
                if len(xs) < 3:
                    panel.plot(xs, ys, "o-", color=colour, markersize=4, zorder=done + 1)
    if start is not None:
        panel.plot(float(start[0]), float((*start, 0)[1]), "k*", zorder=len(regions) + 1)
    after = f"after {counted(len(regions) - 1, 'round')}"
    verdict = "A wins from the green starts" if regions[-1] else "B wins from every start"
    title = f"{verdict}, as computed by Z3" if is_final else f"unknown {after}"
    note = "seen along the other axes" if moves.dimension > 2 else "grey: A lasts for a while"
    panel.set_title(f"{title}\n{note}", fontsize=10)


def _flattened(region: Region, dimension: int, budget: Budget) -> Region:
    if dimension <= 2:
        return region
    names = axes(dimension)
    hidden = " ".join(f"({name} Real)" for name in names[2:])
    return region_of(f"(exists ({hidden}) {inside(region, names)})", names[:2], budget)


def _corners(sides: Polytope) -> list[Point]:
    """Return the corners of a polytope in the plane, in order."""
    crossings = {
        ((e * d - b * f) / turn, (a * f - e * c) / turn)
        for ((a, b), e), ((c, d), f) in combinations(sides, 2)
        if (turn := a * d - b * c)
    }
    corners = [point for point in crossings if holds((sides,), point)]
    x, y = (dot(column, [1] * len(corners)) / len(corners) for column in zip(*corners, strict=True))
    return sorted(corners, key=lambda corner: math.atan2(corner[1] - y, corner[0] - x))
