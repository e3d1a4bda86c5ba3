"""Listing every choice of a move's counters that meets a goal, however long its loops are."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np

from grundy.errors import TooLargeError
from grundy.logic.arithmetic import operation
from grundy.logic.arrays import Columns, Mask
from grundy.logic.conditions import all_of, ge
from grundy.logic.evaluation import Point, evaluate
from grundy.logic.sample_points import select
from grundy.logic.substitution import substitute
from grundy.logic.terms import Expr, names_in, span, var
from grundy.model.ir import Move

if TYPE_CHECKING:
    from grundy.automata.decider import Decider

__all__ = ["all_choices", "choices_in_bulk"]

FEW_CHOICES = 2_000
MAX_CHOICES = 1_000


def _most(turns: Expr, point: Point, box: Point) -> int:
    """Return a bound on a loop's turns while the outer counters are in the box."""
    outer = {
        name: operation("min", operation("max", var(name), 0), box[f"{name}_high"])
        for name in names_in(turns) - point.keys()
    }
    if (most := span(substitute(turns, {**point, **outer}))[1]) is None:
        raise TooLargeError("a loop has no bound")
    return max(most, 0)


def all_choices(
    move: Move,
    goal: Expr,
    point: Point,
    solve: Callable[[Expr, Point], Mapping[str, int] | None],
    few: int = FEW_CHOICES,
) -> Iterator[Point]:
    """Yield `point` with each choice of counters that meets the goal.

    Past a few choices, each solution splits the box of counters into boxes without it.
    """
    if few:
        with suppress(TooLargeError):
            yield from [choice for choice in move.choices(point, few) if evaluate(goal, choice)]
            return
    counters = [counter for counter, _ in move.loops]
    bounds = ((ge(var(k), var(f"{k}_low")), ge(var(f"{k}_high"), var(k))) for k in counters)
    boxed = all_of((goal, *(bound for pair in bounds for bound in pair)))
    box: dict[str, int] = {}
    for counter, turns in move.loops:
        box |= {f"{counter}_low": 0, f"{counter}_high": _most(turns, point, box)}
    boxes, count = [box], 0
    while boxes:
        if (found := solve(boxed, {**point, **(box := boxes.pop())})) is None:
            continue
        yield (choice := {**point, **{k: found.get(k, box[f"{k}_low"]) for k in counters}})
        if (count := count + 1) > MAX_CHOICES:
            raise TooLargeError("there are too many winning moves")
        for k in counters:
            sides = ({f"{k}_high": choice[k] - 1}, {f"{k}_low": choice[k] + 1})
            boxes += [it for side in sides if (it := box | side)[f"{k}_low"] <= it[f"{k}_high"]]
            box = box | {f"{k}_low": choice[k], f"{k}_high": choice[k]}


def choices_in_bulk(
    decider: "Decider", goals: Sequence[tuple[Move, Expr]], columns: Columns
) -> Iterator[tuple[Move, Mask, Columns]]:
    """Yield each move, which of the remaining points meet its goal, and those with counters."""
    for move, goal in goals:
        if not (count := len(next(iter(columns.values())))):
            return
        is_made, counters = decider.solve_all(goal, columns, count)
        if is_made.any():
            unused = {name: np.zeros(count, dtype=np.int64) for name, _ in move.loops}
            yield move, is_made, select({**unused, **counters, **columns}, is_made)
            columns = select(columns, ~is_made)
