"""Solving a game a row at a time, with 256 positions to an instruction."""

from collections.abc import Hashable, Iterator
from functools import cache, partial, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grundy.limits.budget import usable_memory
from grundy.logic.arrays import Columns, holds, values
from grundy.logic.counters import Stretch
from grundy.logic.terms import Expr
from grundy.model.ir import IR
from grundy.native.compiler import kernel
from grundy.native.threads import alongside
from grundy.solver.checkpoints import Memory
from grundy.solver.packed.layout import Rows
from grundy.solver.packed.row_kernels import (
    CLEAR,
    COPY,
    ENDLESS,
    KIND_FIELDS,
    MERGE,
    run_bits,
    run_counts,
)
from grundy.solver.packed.row_program import ONES, RowProgram
from grundy.solver.packed.vectors import UnfitError

__all__ = ["RowSolver"]

BLOCK_CELLS = 1 << 24
BLOCK_ROWS = 1 << 12
_Ends = tuple[NDArray[np.int64], NDArray[np.int64]]


class RowSolver:
    """`advance` solves the rows in turn; `memory` is all that it keeps between calls."""

    def __init__(
        self, ir: IR, sides: tuple[int, ...], starts: Expr, *, may_skew: bool = False
    ) -> None:
        self._program = program = RowProgram(ir, sides, starts, may_skew=may_skew)
        self.layout = layout = program.layout
        self._needed, width = ir.blocking, layout.extents[-1] * layout.modes
        self.block = max(1, min(BLOCK_ROWS, BLOCK_CELLS // width))
        operations = program.operations
        reach = min(width, max(abs(one.shift) + one.spread[0] for one in operations))
        self._margin = 64 * (reach // 64 + 5)  # so that no shifted row leaves the memory
        self._pitch = 64 * (width // 64 + 1) + self._margin
        self._depths: dict[Hashable, int] = {one.into: 1 for one in operations} | {ONES: 1}
        for one in operations:
            self._depths[one.source] = max(self._depths[one.source], min(one.back, layout.rows) + 1)
        firsts = np.cumsum([0, *self._depths.values()], dtype=object).tolist()
        self._firsts = dict(zip(self._depths, firsts, strict=False))
        cells, per_element = firsts[-1] * self._pitch + self._margin, 1 if self._needed > 1 else 64
        size = cells * 2 if self._needed > 1 else cells // 8
        if max(layout.extents) * layout.modes >= ENDLESS or (
            size > 1 << 26 and size > usable_memory() // 2
        ):
            raise UnfitError("the rows that moves reach back to do not fit in memory")
        self._cells: NDArray[Any] = np.zeros(
            cells // per_element, "u2" if self._needed > 1 else "u8"
        )
        ones = self._firsts[ONES] * self._pitch + self._margin
        all_set = (1 << per_element) - 1
        self._cells[ones // per_element : (ones + self._pitch) // per_element] = all_set
        self._kinds = np.zeros((len(operations) + 1, KIND_FIELDS), dtype=np.int64)
        cleared = None
        for kind, one in zip(self._kinds, operations, strict=False):
            stride = 1 if one.slot is None or one.cells is None else one.cells.stride * layout.modes
            is_copy = (one.kind, one.into, stride) == (MERGE, cleared, 1)
            kind[:2] = COPY if is_copy else one.kind, stride
            kind[2:5] = min(one.spread[0], width), *one.spread[1:]
            cleared = one.into if one.kind == CLEAR else None
        self._planned: NDArray[np.int64] = np.empty(0, dtype=np.int64)
        if any(self._counted(program.faults, 0, layout.rows)):
            raise UnfitError("the rules fail at some position")

    @property
    def memory(self) -> Memory:
        return {"cells": self._cells}

    def restore(self, memory: Memory) -> None:
        self._cells[:] = memory["cells"]

    def starts_in(self, first: int, stop: int) -> int:
        return sum(self._counted(self._program.wanted, first, stop))

    def _counted(self, cells: list[Stretch], first: int, stop: int) -> Iterator[int]:
        if not cells:
            return
        for start in range(first, stop, 16 * BLOCK_ROWS):
            columns = self._columns(np.arange(start, min(start + 16 * BLOCK_ROWS, stop)))
            region = self._region(columns)
            for stretch in cells:
                low, high = _ends(stretch, columns, region)
                yield int(((high - low) // stretch.stride + 1).clip(0).sum())

    def _columns(self, rows: NDArray[np.int64]) -> Columns:
        outer = np.unravel_index(rows, self.layout.extents[:-1])
        return dict(zip(self._program.names, outer, strict=False))

    def _region(self, columns: Columns) -> _Ends:
        [stretch] = self._program.region
        return _ends(stretch, columns, (np.array(0), np.array(self.layout.extents[-1] - 1)))

    def _plan(self, first: int) -> NDArray[np.int64]:
        """Return the `places` of the operations for some whole blocks."""
        operations, modes = self._program.operations, self.layout.modes
        stop = min(self.layout.rows, first + BLOCK_ROWS // self.block * self.block)
        columns = self._columns(rows := np.arange(first, stop))
        region = self._region(columns)
        places = np.empty((len(operations), 4, len(rows)), dtype=np.int64)

        @cache
        def address(plane: Hashable, back: int) -> Any:
            if plane is None:
                return (rows - first) % self.block * 64 * self.layout.words
            depth = self._depths[plane]
            row = (rows - min(back, self.layout.rows)) % depth if depth > 1 else 0
            return (self._firsts[plane] + row) * self._pitch + self._margin

        @cache
        def ends(cells: Stretch | None, slot: int | None) -> _Ends:
            low, high = region if cells is None else _ends(cells, columns, region)
            return low * modes + (slot or 0), high * modes + (modes - 1 if slot is None else slot)

        for place, one in zip(places, operations, strict=True):
            place[0], place[1] = address(one.into, 0), address(one.source, one.back) + one.shift
            place[2], place[3] = ends(one.cells, one.slot)
        return np.ascontiguousarray(places.transpose(2, 0, 1))

    def advance(self, first: int, out: Rows) -> int:
        """Solve the next block into `out`, which is zero; return how many starts are lost."""
        run = run_counts if self._needed > 1 else run_bits
        if not len(self._planned):
            self._planned = alongside(partial(self._plan, first), partial(kernel, run))
        places, self._planned = self._planned, self._planned[len(out) :]
        arguments = self._cells, out, self._kinds, places, places.shape[1], len(out), out.size
        if self._needed > 1:
            return kernel(run)(*arguments, self._needed)
        return kernel(run)(*arguments)


def _ends(stretch: Stretch, columns: Columns, within: _Ends) -> _Ends:
    """Return for each row the first and last cell of a stretch; where it has none, 0 and -1."""
    _, _, _, stride, offset = stretch
    lows = (values(low, columns) for low in stretch.lows)
    highs = (values(high, columns) for high in stretch.highs)
    low = reduce(np.maximum, lows, -((offset - within[0]) // stride))
    high = reduce(np.minimum, highs, (within[1] - offset) // stride)
    has_any = holds(stretch.test, columns) & (low <= high)
    ends = (np.where(has_any, end * stride + offset, none) for end, none in ((low, 0), (high, -1)))
    first, last = (end.astype(np.int64) for end in ends)
    return first, last
