"""From moves along fixed vectors and rays to the operations that solve one row.

A *plane* has a cell for each state, and keeps only its last rows. One has the losses. For a ray,
one has at each state whether (under blocking, how often) a loss lies there or further along; for a
ray of bounded length, planes for 2, 4, 8, ... steps. So a move is a row of some plane, shifted.
"""

import math
from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from grundy.automata.elimination import simplified
from grundy.logic.arithmetic import combine, sub
from grundy.logic.conditions import all_of, ge
from grundy.logic.counters import Stretch, stretches
from grundy.logic.substitution import substitute
from grundy.logic.terms import Expr, var
from grundy.model.ir import IR
from grundy.solver.distinct import without_repeats
from grundy.solver.order import choose_order
from grundy.solver.packed.layout import Levels
from grundy.solver.packed.row_kernels import CLEAR, EMIT, ENDLESS, MERGE, SETTLE, SPREAD
from grundy.solver.packed.vectors import (
    Line,
    UnfitError,
    Vector,
    dot,
    moves_of,
    natural_at,
    weightings,
)

__all__ = ["LEVEL", "ONES", "Operation", "RowProgram"]

LEVEL = "_loop_level"
LOST, WON, ONES = "lost", "won", "ones"
MAX_NEEDED = 30_000  # two such counts fit in a short
MAX_WASTE = 64


class Operation(NamedTuple):
    kind: int
    into: Hashable
    cells: Stretch | None = None  # None: the whole row
    slot: int | None = None  # None: those of every mode
    source: Hashable = ONES
    back: int = 0  # rows
    shift: int = 0  # cells
    spread: tuple[int, int, int] = (0, 0, 0)


class RowProgram:
    """Raises UnfitError unless every move goes back in some order of the rows.

    Where options are counted, no move may stay in its row. If it `may_skew`, that is preferred too.
    """

    def __init__(self, ir: IR, sides: Vector, starts: Expr, *, may_skew: bool) -> None:
        is_counted = ir.blocking > 1
        if ir.initial or len(sides) < 2 or ir.blocking > MAX_NEEDED or (is_counted and ir.misere):
            raise UnfitError("the game has no rows of this kind")
        self.ir = ir = without_repeats(ir) if is_counted else ir
        order = choose_order(ir)
        self._slots = [order.modes.index(mode) for mode in range(len(ir.modes))]
        self._moves = list(moves_of(ir, order))
        self.layout = layout = self._layout(sides, may_skew)
        names = [ir.position[axis] for axis in layout.axes]
        others = combine((var(ir.position[axis]), layout.weights[axis]) for axis in layout.axes)
        self._pivot = {ir.position[layout.pivot]: sub(var(LEVEL), others)}
        self.names = LEVEL, *names
        self.region = self._stretches(self._closed_region(sides, layout.weights), is_plain=False)
        self.faults = [one for moves in self._moves for one in self._stretches(moves.fails)]
        box = (ge(side - 1, var(name)) for name, side in zip(ir.position, sides, strict=True))
        self.wanted = self._stretches(all_of((*box, starts)))
        self._updates: dict[Hashable, list[Operation]] = {}
        self.operations = list(self._operations())

    def _vectors(self) -> Iterator[tuple[Vector, int]]:
        """Yield each change of the position, with that of the slot."""
        for slot, moves in zip(self._slots, self._moves, strict=True):
            for line in moves.lines:
                yield line.offset, self._slots[line.mode] - slot
                if line.most != 1:
                    yield line.direction, 0

    def _layout(self, sides: Vector, may_skew: bool) -> Levels:
        vectors, found = list(self._vectors()), []
        for weights in weightings(len(sides)):
            pivot = weights.index(1)
            rises = [(dot(weights, v), *v[:pivot], *v[pivot + 1 :], slot) for v, slot in vectors]
            within = [rise for rise in rises if not any(rise[:-2])]
            goes_back = all(rise < (0,) * len(rise) for rise in rises)
            is_fit = goes_back and not (within and self.ir.blocking > 1)
            if is_fit and (extents := self._extents(sides, weights)):
                found.append(Levels(sides, weights, extents, len(self._slots), self._slots[0]))
                # Moves within a row cost a step for each loss; a ray leaves few losses.
                if not (within and may_skew and self._has_only_steps()):
                    return found[-1]
        if not found:
            raise UnfitError("no order of the rows puts every option first")
        return found[0]

    def _has_only_steps(self) -> bool:
        return all(line.most is not None for moves in self._moves for line in moves.lines)

    def _drift(self, weights: Vector, axis: int) -> Fraction | None:
        """Return how far a coordinate can rise as the level falls by one, if that has a bound."""
        rises = [(v[axis], -dot(weights, v)) for v, _ in self._vectors() if v[axis] > 0]
        if any(fall == 0 for _, fall in rises):
            return None
        return max((Fraction(*rise) for rise in rises), default=Fraction(0))

    def _extents(self, sides: Vector, weights: Vector) -> Vector | None:
        extents = [(top := dot(weights, [side - 1 for side in sides])) + 1]
        for axis in (axis for axis in range(len(sides)) if axis != weights.index(1)):
            limits = [top // weights[axis] + 1] if weights[axis] else []
            if (drift := self._drift(weights, axis)) is not None:
                limits.append(sides[axis] + math.floor(drift * top))
            if not limits:
                return None
            extents.append(min(limits))
        return tuple(extents) if math.prod(extents) <= MAX_WASTE * math.prod(sides) else None

    def _closed_region(self, sides: Vector, weights: Vector) -> Expr:
        """Return a convex set of positions that holds the box, and that no move leaves."""
        below, bounds = sub(self.layout.extents[0] - 1, var(LEVEL)), []
        for axis, name in enumerate(self.ir.position):
            if (drift := self._drift(weights, axis)) is not None:
                excess = sub(var(name), sides[axis] - 1)
                bounds.append(ge(combine([(below, drift.numerator), (excess, -drift.denominator)])))
        return all_of((self.ir.naturals, *bounds))

    def _stretches(self, condition: Expr, *, is_plain: bool = True) -> list[Stretch]:
        """Return the cells of a row that meet a condition; if it `is_plain`, among naturals."""
        condition = substitute(simplified(condition) if is_plain else condition, self._pivot)
        if (found := stretches(condition, self.names[-1], are_apart=True)) is None:
            raise UnfitError("a condition is too intricate for whole rows")
        return found

    def _apart(self, offset: Vector) -> tuple[int, int]:
        """Return how many rows back, and how many cells on, a change of the position leads."""
        row, bit = self.layout.locate(offset)
        return -row, bit - self.layout.slot

    def _merges(
        self,
        into: Hashable,
        guard: Expr,
        slot: int | None,
        source: Hashable,
        offset: Vector,
        shift: int = 0,
    ) -> list[Operation]:
        back, cells = self._apart(offset)
        if max(map(abs, offset)) >= max(self.layout.extents):
            return []
        return [
            Operation(MERGE, into, stretch, slot, source, back, cells + shift)
            for stretch in self._stretches(all_of((guard, natural_at(self.ir, offset))))
        ]

    def _operations(self) -> Iterator[Operation]:
        spreads: list[Operation] = []
        here = (0,) * len(self.ir.position)
        yield Operation(CLEAR, WON)
        for slot, moves in zip(self._slots, self._moves, strict=True):
            yield from self._merges(WON, moves.wins, slot, ONES, here)
            for line in (part for whole in moves.lines for part in self._parted(whole)):
                shift, (back, cells) = self._slots[line.mode] - slot, self._apart(line.offset)
                if back:
                    for plane, offset in self._planes(line):
                        yield from self._merges(WON, line.guard, slot, plane, offset, shift)
                    continue
                yield Operation(CLEAR, mask := len(spreads))
                yield from self._merges(mask, line.guard, slot, ONES, here)
                steps = -cells - shift, -self._apart(line.direction)[1] or 1, line.most or ENDLESS
                spreads.append(Operation(SPREAD, WON, source=mask, spread=steps))
        yield from (Operation(CLEAR, LOST), Operation(SETTLE, LOST, source=WON), *spreads)
        yield from (operation for update in self._updates.values() for operation in update)
        yield from (Operation(EMIT, None, one, self.layout.slot, LOST) for one in self.wanted)

    def _parted(self, line: Line) -> Sequence[Line]:
        """Leave out what is longer than any row. A ray that leaves its row is two lines."""
        longest, still = max(self.layout.extents), (0,) * len(line.offset)
        if max(map(abs, line.offset)) >= longest:
            return []
        if max(map(abs, line.direction)) >= longest:
            return [line._replace(direction=still, most=1)]
        if line.most and line.most > longest:
            line = line._replace(most=None)
        if self._apart(line.offset)[0] or not self._apart(line.direction)[0]:
            return [line]
        further = line._replace(offset=_along(line, 1), most=line.most and line.most - 1)
        return [line._replace(direction=still, most=1), further]

    def _planes(self, line: Line) -> Iterator[tuple[Hashable, Vector]]:
        """Yield planes and offsets that together have each option of a line once."""
        longest = max(self.layout.extents)
        if (line.most or longest) >= longest > 1 and self._apart(line.direction)[0]:
            yield self._plane(line.direction, None), line.offset
            return
        count, done = min(longest if line.most is None else line.most, longest), 0
        for length in (1 << bit for bit in range(count.bit_length()) if count >> bit & 1):
            yield self._plane(line.direction, length), _along(line, done)
            done += length

    def _plane(self, direction: Vector, length: int | None) -> Hashable:
        if length == 1:
            return LOST
        if (plane := (direction, length)) not in self._updates:
            half = length and length // 2
            near = self._plane(direction, half) if half else LOST
            far = tuple((half or 1) * d for d in direction)
            self._updates[plane] = [
                Operation(CLEAR, plane),
                *self._merges(plane, True, None, near if half else plane, far),
                Operation(MERGE, plane, source=near),
            ]
        return plane


def _along(line: Line, steps: int) -> Vector:
    return tuple(x + steps * d for x, d in zip(line.offset, line.direction, strict=True))
