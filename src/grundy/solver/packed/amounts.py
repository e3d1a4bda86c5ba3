"""Reading the moves on one heap as amounts, each of which may be taken from some size on."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from grundy.automata.elimination import simplified
from grundy.logic.arithmetic import add, sub
from grundy.logic.arrays import Columns, holds, values
from grundy.logic.conditions import all_of, among, any_of, conjuncts, ge, ne, negate
from grundy.logic.evaluation import evaluate
from grundy.logic.sample_points import select
from grundy.logic.substitution import assuming, equated, substitute
from grundy.logic.terms import (
    Expr,
    Term,
    bound_by,
    free_subterms,
    is_linear,
    names_in,
    subterms,
    var,
)
from grundy.logic.trends import trend
from grundy.model.ir import IR, Fault, Goto, Loop, Move
from grundy.rules.vocabulary import LOSS, WIN
from grundy.solver.packed.vectors import UnfitError

__all__ = ["Amounts", "amounts_of"]

CHUNK = 1 << 18
MAX_AMOUNTS = 1 << 22
LONG_RANGE = 256  # a linear loop that is longer is a ray, which the sweep does in one step
Numbers = NDArray[np.int64]


class Amounts(NamedTuple):
    """Where `condition` holds, each of `taken` is a move from heaps of at least its `least`."""

    condition: Expr
    taken: Numbers
    least: Numbers


def amounts_of(ir: IR, top: int) -> tuple[list[Amounts], Expr]:
    """Return the moves from heaps up to `top`, and where the mover wins without them."""
    if len(ir.variables) > 1 or len(ir.modes) > 1 or ir.blocking > 1:
        raise UnfitError("the game has more than one heap")
    groups: dict[Expr, list[tuple[Numbers, Numbers]]] = {}
    wins, has_move = [], []
    for move in ir.modes[0].moves:
        for found, is_made in _of_move(_upwards(move, *ir.variables), top, *ir.variables):
            if isinstance(move.target, Goto):
                groups.setdefault(found.condition, []).append(found[1:])
            if move.target is WIN:
                wins.append(is_made)
            has_move.append(is_made)
            if sum(len(taken) for parts in groups.values() for taken, _ in parts) > MAX_AMOUNTS:
                raise UnfitError("there are too many amounts")
    joined = [
        Amounts(own, *map(np.concatenate, zip(*parts, strict=True)))
        for own, parts in groups.items()
    ]
    return joined, any_of((*wins, ir.misere and negate(any_of(has_move))))


def _upwards(move: Move, name: str) -> Move:
    """Turn a loop round, if what it takes depends on the heap."""
    target = move.target
    if len(move.loops) != 1 or not isinstance(target, Goto):
        return move
    [(counter, turns)] = move.loops
    turned = replace(move.choosing([sub(turns, add(var(counter), 1))]), loops=move.loops)
    return turned if name in names_in(sub(var(name), target.values[0])) else move


def _of_move(move: Move, top: int, name: str) -> Iterator[tuple[Amounts, Expr]]:
    """Yield a move's amounts in batches, each with the condition that one can be taken."""
    n, target, parts = var(name), move.target, conjuncts(simplified(move.is_legal))
    if not (isinstance(target, Goto | Fault) or target in (WIN, LOSS)):
        raise UnfitError("a move splits the game, or draws it")
    own = all_of(part for part in parts if _is_own(part, name))
    rising = [assuming(part, own) for part in parts if part not in conjuncts(own)]
    loops = [Loop(counter, assuming(turns, own)) for counter, turns in move.loops]
    # Rules often treat the move that takes all apart: `WIN if taken == n else n - taken`.
    exact = next(
        ((part, rest) for part in rising if (rest := equated(part, name)) is not None), None
    )
    taken = sub(n, target.values[0]) if isinstance(target, Goto) else exact[1] if exact else 1
    but_all = isinstance(target, Goto) and ne(n, taken)
    if name in names_in(taken) or (exact and isinstance(target, Goto)):
        raise UnfitError("a move does not take a fixed amount")
    apart = [term for term in (but_all, exact and exact[0]) if isinstance(term, Term)]
    kept = [part for part in rising if part not in apart]
    first = int(np.append(holds(own, {name: np.arange(min(top + 1, CHUNK))}), True).argmax())
    for amounts, least in _choices(loops, kept, taken, name, top):
        least = least.clip(first)
        is_safe = (amounts > 0).all() and (least >= amounts).all()
        if isinstance(target, Fault) or (isinstance(target, Goto) and not is_safe):
            raise UnfitError("a move adds to the heap, or may fail")
        least = (
            np.maximum(least, amounts + 1)
            if isinstance(but_all, Term) and but_all in rising
            else least
        )
        is_made = among(n, amounts[amounts >= least].tolist()) if exact else ge(n, int(least.min()))
        yield Amounts(own, amounts, least), all_of((own, is_made))


def _is_own(part: Expr, name: str) -> bool:
    """Tell whether a test of the heap alone is to be made at each heap."""
    return (
        names_in(part) == {name}
        and trend(part, name) != 1
        and not any(map(bound_by, subterms(part)))
    )


def _choices(
    loops: list[Loop], parts: list[Expr], taken: Expr, name: str, top: int
) -> Iterator[tuple[Numbers, Numbers]]:
    """Yield the amounts that can be taken from `top`, each with the least heap that allows it."""
    counter, turns = loops[0] if loops else ("", 1)
    if len(loops) > 1 or any(trend(term, name) not in (0, 1) for term in (*parts, turns)):
        raise UnfitError("a move that some heap has is missing from a larger one")
    count = evaluate(turns, {name: top})
    if count > LONG_RANGE and is_linear(taken, *parts):
        raise UnfitError("the move is a ray")
    # A loop that ends at the first turn to meet a test makes a turn if no earlier one does.
    running = {part: test for part in parts if (test := _goes_on(part, counter)) is not None}
    reached = dict.fromkeys(running, 0)
    plain = sorted((part for part in parts if part not in running), key=lambda p: not is_linear(p))
    for first in range(0, count, CHUNK):
        columns = {counter: np.arange(first, min(first + CHUNK, count))}
        least = np.zeros(len(columns[counter]), dtype=np.int64)
        for part, test in running.items():
            own = np.maximum.accumulate(_threshold(test, columns, name, top).clip(reached[part]))
            least, reached[part] = np.maximum(least, own), int(own[-1])
        columns[name] = np.full(len(least), top)
        for part in (True, *plain):
            kept = (least <= top) & holds(part, columns)
            columns, least = {**select(columns, kept)}, least[kept]
        if len(least):
            amounts = values(taken, columns).clip(-1, top + 1).astype(np.int64)
            yield amounts, np.maximum(least, _threshold(all_of(plain), columns, name, top))


def _goes_on(part: Expr, counter: str) -> Expr | None:
    """For `counter < first(test)` or `<=`, return what must hold of this turn and all earlier."""
    for first in (term for term in free_subterms(part) if term.op == "first"):
        for slack in (0, 1):
            if counter and part == ge(sub(first, var(counter)), 1 - slack):
                stops = substitute(first.args[0], {first.data[0]: sub(var(counter), slack)})
                return any_of((ge(slack - 1, var(counter)), negate(stops)))
    return None


def _threshold(condition: Expr, columns: Columns, name: str, top: int) -> Numbers:
    """Return for each point the least heap at which a rising condition holds, or `top` + 1."""
    shape = np.broadcast_shapes(*(column.shape for column in columns.values()))
    low, high = np.zeros(shape, dtype=np.int64), np.full(shape, top + 1)
    for _ in range(top.bit_length() + 1 if isinstance(condition, Term) else 0):
        is_met = holds(condition, {**columns, name: (middle := (low + high) // 2)})
        low, high = (
            np.where(is_met, low, np.minimum(middle + 1, high)),
            np.where(is_met, middle, high),
        )
    return low if condition is not False else high
