"""Nim-values of a whole box by a compiled kernel, in tiles that fit the cache, on several threads.

Tiles on one anti-diagonal share no line that only falls, so they may run at once. A game in which
some move raises a coordinate goes by whole rows. Either way, an option that comes later leaves a
state unknown.
"""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grundy.errors import TooLargeError
from grundy.limits.budget import Budget, Progress
from grundy.limits.fuel import spend
from grundy.model.ir import IR
from grundy.native.compiler import COMPILING_PRICE, TIDYING, UNROLLING, Compiled
from grundy.native.threads import alongside, in_parallel
from grundy.solver.assembly import paid_flags
from grundy.solver.cells import UNKNOWN_VALUE
from grundy.solver.checkpoints import NOWHERE, Checkpoint
from grundy.solver.order import Order, choose_order, only_falls
from grundy.solver.stores import check_size
from grundy.solver.sweep import paced
from grundy.solver.value_codegen import HEAD, ValueWriter

__all__ = ["swept_values"]

TILE = 192
LEAST_LIMIT = 1 << 10
MAX_LIMIT = 1 << 26


def swept_values(
    ir: IR, sides: Sequence[int], budget: Budget, checkpoint: Checkpoint = NOWHERE
) -> NDArray[Any]:
    """Return the values of a box, with the mode as the last axis, as far as the time allows."""
    if ir.initial:
        raise TooLargeError("the extra state is not finite")
    size = len(sides)
    inner = tuple((axis, 1) for axis in range(1, size))
    modes = choose_order(ir).modes if len(ir.modes) > 1 else (0,)
    writer = ValueWriter(ir, Order((1, *[0] * (size - 1)), 0, inner, modes, size), sides)
    # With rays, values grow with the coordinates. Otherwise only the stamps depend on the limit.
    limit = max(1 << sum(sides).bit_length(), LEAST_LIMIT)
    while limit <= MAX_LIMIT:
        if (cells := _Attempt(writer, limit, checkpoint).run(budget)) is not None:
            return cells
        limit *= 4
    raise TooLargeError("the nim-values or the arithmetic are too large")


def _aligned_zeros(size: int) -> NDArray[np.uint64]:
    """Return words that start a cache line, so that no vector lies across two."""
    words = np.zeros(size + 8, dtype=np.uint64)
    return words[-words.ctypes.data % 64 // 8 :][:size]


class _Attempt:
    def __init__(self, writer: ValueWriter, limit: int, checkpoint: Checkpoint) -> None:
        self.sides, self.limit, self.checkpoint = writer.sides, limit, checkpoint
        shape = (*writer.sides, len(writer.ir.modes))
        dtype = np.dtype("i2" if limit <= 1 << 15 else "i4")
        # An odd number of cache lines spreads the sets over the cache.
        pitch = (HEAD + limit // 64 + 4) | 8
        check_size(
            math.prod(shape) + 8 * pitch * writer.set_count // dtype.itemsize, dtype.itemsize
        )
        self.cells = np.empty(shape, dtype=dtype)
        self.sets = _aligned_zeros(writer.set_count * pitch)
        source = writer.source(limit, pitch, f"i{8 * dtype.itemsize}")
        parameters = dtype.name, "uint64", "int64", "int64"
        passes = UNROLLING if writer.set_count > 1 else TIDYING  # for the loops over the rays
        spend(COMPILING_PRICE)
        build = partial(Compiled, source, "solve", parameters, passes)
        self.solve = alongside(build, partial(self.cells.fill, UNKNOWN_VALUE))
        self.is_tiled = len(self.sides) > 1 and self.sides[1] > 2 * TILE and only_falls(writer.ir)
        self.stamps: list[NDArray[np.int64]] = []

    def _tile(self, ends: tuple[int, ...]) -> int:
        try:
            stamps = self.stamps.pop()
        except IndexError:
            stamps = np.zeros(self.limit + 512, dtype=np.int64)
        result = self.solve(self.cells, self.sets, stamps, np.array(ends, dtype=np.int64))
        self.stamps.append(stamps)
        return paid_flags(result)

    def _tiles(self, done: int, count: int) -> list[tuple[int, ...]]:
        """Return the tiles of wave number `done`; or without tiling, that many rows from there."""
        height, width, *_ = *self.sides, 1
        if not self.is_tiled:
            return [(done, min(done + count, height) - 1, 0, width - 1)]
        corners = ((x, TILE * done - x) for x in range(0, height, TILE))
        return [
            (x, min(x + TILE, height) - 1, y, min(y + TILE, width) - 1)
            for x, y in corners
            if 0 <= y < width
        ]

    def run(self, budget: Budget) -> NDArray[Any] | None:
        """Return None if the limit is too low."""
        stage, done, count = f"values {self.sides} {self.limit}", 0, 1
        total = sum(self.sides[:2]) // TILE + 1 if self.is_tiled else self.sides[0]
        if saved := self.checkpoint.load(stage):
            self.cells[:], self.sets[:], done = saved["cells"], saved["sets"], int(saved["done"])
        while done < total and budget.seconds > 0:
            budget.report(Progress("computing values", done, total))
            started = budget.now()
            if any(in_parallel(self._tile, self._tiles(done, count))):
                return None
            done += count
            if not self.is_tiled:
                count = paced(count, budget.now() - started)
            memory = {"cells": self.cells, "sets": self.sets, "done": np.array(done)}
            self.checkpoint.offer(stage, memory.copy, is_last=budget.seconds <= 0)
        return self.cells
