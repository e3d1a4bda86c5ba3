"""Compiling a game's kernel, and running it over a box until nothing changes."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grundy.errors import TooLargeError
from grundy.limits.budget import Budget, Progress, usable_memory
from grundy.limits.fuel import spend
from grundy.model.ir import IR
from grundy.native.compiler import COMPILING_PRICE, TIDYING, Compiled
from grundy.solver.assembly import paid_flags
from grundy.solver.boxes import Box, volume
from grundy.solver.cells import BLANK, DRAWN
from grundy.solver.checkpoints import NOWHERE, Checkpoint
from grundy.solver.codegen import CHANGED, MAX_COORDINATE, OVERFLOWED, STALE, Ring, Writer
from grundy.solver.order import choose_order
from grundy.solver.stores import slices

__all__ = ["Sweep", "paced"]

OWN_KERNEL_CELLS = 1 << 25  # from here on it pays to compile for one size
PARAMETERS = ("uint8", "int64", "uintp", None, None)
SMALL_COORDINATE = 1 << 18  # below this, products need no check for overflow
MAX_PASSES = 2_000
SECONDS_PER_CALL = 0.05


def paced(count: int, took: float) -> int:
    """Return how much work to give the next call, after one with `count` that took so long."""
    return count * 4 if took < SECONDS_PER_CALL / 4 else count // 2 + 1


class Sweep:
    """The compiled solver of one game. It raises TooLargeError for what it cannot do exactly."""

    def __init__(self, ir: IR) -> None:
        self._modes, self._order = len(ir.modes), choose_order(ir)
        self._writer = Writer(ir, self._order)
        self._rings = self._writer.rings
        self._compiled: dict[tuple[int, ...], Compiled] = {}

    def _kernel(self, bound: int, fixed: tuple[int, ...]) -> Compiled:
        if (key := (bound, *fixed)) not in self._compiled:
            spend(COMPILING_PRICE)
            source = self._writer.source(bound, fixed)
            self._compiled[key] = Compiled(source, "sweep", PARAMETERS, None if fixed else TIDYING)
        return self._compiled[key]

    def run(self, box: Box, budget: Budget, checkpoint: Checkpoint = NOWHERE) -> NDArray[np.uint8]:
        """Return the cells of the box, with the mode as the last axis, as far as time allows."""
        if (largest := max(max(-axis.start, axis.stop) for axis in box)) >= MAX_COORDINATE:
            raise TooLargeError("the coordinates are too large for a table")
        levels = self._levels(box)
        slab = volume(box) // len(box[self._order.pivot])
        depths = self._ring_depths(len(levels), slab, usable_memory() - volume(box) * self._modes)
        cells = np.full((*map(len, box), self._modes), BLANK, dtype=np.uint8)
        rings = [
            np.empty(depth * slab * ring.entry_bytes, dtype=np.uint8)
            for ring, depth in depths.items()
        ]
        sizes = []
        for i, axis in enumerate(box):
            later = [box[j] for j in range(i + 1, len(box)) if j != self._order.pivot]
            sizes += [axis[0], axis[-1], cells.strides[i], volume(later)]
        sizes += [slab, *(depth - 1 for depth in depths.values())]
        arrays = (
            cells,
            np.array(sizes, dtype=np.int64),
            np.array([ring.ctypes.data for ring in rings], dtype=np.uintp),
        )
        bound = SMALL_COORDINATE if largest < SMALL_COORDINATE else MAX_COORDINATE
        kernel = self._kernel(bound, tuple(sizes) if cells.size > OWN_KERNEL_CELLS else ())
        sweep = partial(kernel, *arrays)
        place = np.zeros(3, dtype=np.int64)  # the pass, the level and the flags
        memory: dict[str, NDArray[Any]] = {"cells": cells, "place": place}
        memory |= {f"ring{i}": ring for i, ring in enumerate(rings)}
        for name, array in (checkpoint.load(stage := f"sweep {sizes}") or {}).items():
            memory.get(name, array)[...] = array
        count = 1
        while place[0] < MAX_PASSES:
            earlier, done, flags = place.tolist()
            checkpoint.offer(stage, memory.copy, is_last=(is_over := budget.seconds <= 0))
            if is_over:
                for part in slices(cells.shape):  # wins and losses are final, but draws are not yet
                    cells[part][cells[part] == DRAWN] = BLANK
                return cells
            budget.report(Progress("sweeping", done, len(levels)))
            some, started = levels[done : done + count], budget.now()
            if (flags := flags | paid_flags(sweep(some[0], some[-1]))) & OVERFLOWED:
                raise TooLargeError("the arithmetic does not fit in 64 bits")
            count = paced(count, budget.now() - started)
            place[1:] = done + len(some), flags
            if place[1] == len(levels):
                if not flags & CHANGED or (not earlier and not flags & STALE):
                    return cells
                place[:], count = (earlier + 1, 0, 0), len(some)
        raise TooLargeError("play goes back and forth too often for a sweep")

    def _levels(self, box: Box) -> range:
        ends = [
            (w * axis[0], w * axis[-1]) for w, axis in zip(self._order.weights, box, strict=True)
        ]
        return range(sum(map(min, ends)), sum(map(max, ends)) + 1)

    def _ring_depths(self, levels: int, slab: int, memory: int) -> dict[Ring, int]:
        """Return how many levels each ring keeps: a power of two, and fewer if memory is short."""
        level_bytes = slab * sum(ring.entry_bytes for ring in self._rings)
        affordable, depths = memory // (2 * level_bytes + 1), {}
        for ring, back in self._rings.items():
            needed = min(-self._order.rise(ring.direction)[0], levels)
            wanted = min(levels if back is None else back, levels, affordable)
            depths[ring] = 1 << max(needed, wanted).bit_length()
        if slab * sum(depth * ring.entry_bytes for ring, depth in depths.items()) > memory:
            raise TooLargeError("the table does not fit in memory")
        return depths
