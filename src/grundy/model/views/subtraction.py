"""Recognising one heap with a fixed list of amounts, under conditions that repeat."""

import math
from typing import NamedTuple

from grundy.errors import TooLargeError
from grundy.limits.fuel import cached
from grundy.logic.arithmetic import sub
from grundy.logic.evaluation import evaluator
from grundy.logic.periods import settled
from grundy.logic.terms import is_linear, var
from grundy.model.ir import IR, Goto, Move

__all__ = ["Stepping", "stepping_form"]

MAX_LISTED = 1 << 14
MAX_AMOUNTS = 200


class _Amount(NamedTuple):
    taken: int
    start: int
    is_legal: tuple[bool, ...]  # for each heap; from `start` on, this repeats


class Stepping(NamedTuple):
    """`amounts[n]` lists what may be taken from n; from `start` on, that repeats."""

    amounts: list[list[int]]
    start: int
    reach: int  # the largest amount

    @property
    def period(self) -> int:
        return len(self.amounts) - self.start

    def at(self, heap: int) -> list[int]:
        is_listed = heap < len(self.amounts)
        return self.amounts[heap if is_listed else self.start + (heap - self.start) % self.period]


@cached(1 << 12)
def _amount(move: Move, name: str) -> _Amount | None:
    """Return None unless the move is never legal, or takes a fixed amount that the heap has."""
    if move.loops or not is_linear(move.guard):
        return None
    try:
        start, period, _ = settled(move.guard, name)
    except TooLargeError:
        return None
    taken = sub(var(name), move.target.values[0]) if isinstance(move.target, Goto) else 0
    if not isinstance(taken, int) or (start := max(start, taken)) + period > MAX_LISTED:
        return None
    holds = evaluator(move.guard)
    is_legal = tuple(bool(holds({name: heap})) for heap in range(start + period))
    return (
        None
        if any(is_legal[:taken] if taken > 0 else is_legal)
        else _Amount(taken, start, is_legal)
    )


def stepping_form(ir: IR) -> Stepping | None:
    """Such a game has no errors, and play in it ends."""
    if len(ir.variables) > 1 or len(ir.modes) > 1 or ir.blocking > 1:
        return None
    found = [one for move in ir.modes[0].moves if (one := _amount(move, ir.position[0]))]
    if len(found) < len(ir.modes[0].moves) or len(found) > MAX_AMOUNTS:
        return None
    start = max((one.start for one in found), default=0)
    size = start + math.lcm(*(len(one.is_legal) - one.start for one in found))
    if size > MAX_LISTED:
        return None
    cycles = (one.is_legal[one.start :] for one in found)
    each = [
        (one.taken, one.is_legal + it * (size // len(it) + 1))
        for one, it in zip(found, cycles, strict=True)
    ]
    amounts = [[taken for taken, is_legal in each if is_legal[heap]] for heap in range(size)]
    return Stepping(amounts, start, max([1, *(one.taken for one in found)]))
