"""Nim-values of octal games, by the method of sparse spaces (see the kernel's `sparse`).

The rare heaps give every common option. The other splits are tried only while the least missing
value is rare, 64 at a time for that one value.
"""

from collections.abc import Sequence

import numpy as np

from grundy.errors import TooLargeError
from grundy.kernel.arguments.nim_values.sparse import (
    HEAPS,
    PITCH,
    SPAN,
    common_values,
    has_split,
    mark_block,
    mark_others,
    rare_heaps,
    split_rows,
)
from grundy.limits.budget import Budget
from grundy.limits.fuel import spend
from grundy.model.views.octal_form import Octal
from grundy.native.compiler import COMPILING_PRICE, kernel
from grundy.native.machine_words import Bytes, Ints, Shorts, lowest_one
from grundy.solver.checkpoints import NOWHERE, Checkpoint
from grundy.solver.stores import check_size
from grundy.solver.sweep import paced

__all__ = ["OctalValues"]

MARGIN = 128
HEAP_PRICE = 200
RARES_PER_PRICE = 2
# Places in `held`. TOP is the OR of all values, and from DONE on is a range for each split.
RARES, TOP, SINGLES, SPLITS, SIZE, DONE = range(6)


def _least_unseen(seen: Bytes, value: int) -> int:
    while (seen[value : value + 32] == 0) == 0:
        value += 32
    return value + lowest_one(seen[value : value + 32] == 0)


def _extend(
    values: Shorts,
    mirrored: Shorts,
    seen: Bytes,
    rare: Ints,
    common: Bytes,
    singles: Ints,
    splits: Ints,
    held: Ints,
    first: int,
    stop: int,
) -> int:
    """Return the heap at which it stopped: `stop`, or one whose value is too large."""
    mirrored = mirrored[held[SIZE] :]
    for n in range(first, stop):
        if (n - first) % HEAPS == 0:
            for row in range(0, HEAPS * PITCH, PITCH):
                for value in range(row, row + held[TOP] + 1, 32):
                    seen[value : value + 32] = 0
            for i in range(held[SPLITS]):
                held[DONE + i] = mark_block(seen, values, rare, held[RARES], n, splits[3 * i :])
        own, is_common = seen[(n - first) % HEAPS * PITCH :], common[(n & 1) * SPAN :]
        for i in range(held[SINGLES]):
            own[values[n - singles[i]]] = 1
        for i in range(held[SPLITS]):
            mark_others(own, values, rare, held[RARES], n, splits[3 * i :], held[DONE + i])
        value = _least_unseen(own, 0)
        while value < SPAN and not is_common[value]:
            if not has_split(value, values, mirrored, n, splits, held[SPLITS]):
                rare[held[RARES]] = n
                held[RARES] += 1
                break
            value = _least_unseen(own, value + 1)
        if value >= SPAN:
            return n
        values[n], mirrored[-n] = value, value
        held[TOP] |= value
    return stop


class OctalValues:
    """The values from 0 on, given those below `form.start`."""

    def __init__(self, form: Octal, first: Sequence[int], checkpoint: Checkpoint = NOWHERE) -> None:
        self.form, self._checkpoint = form, checkpoint
        spend(COMPILING_PRICE)
        saved = checkpoint.load("octal")
        self.values = np.array(first if saved is None else saved["values"] % SPAN, dtype=np.uint16)

    def extend(self, size: int, budget: Budget) -> None:
        """Compute values up to `size` of them. Those that are done stay if the time ends."""
        form, done, count, chosen = self.form, len(self.values), 256, 0
        if size <= done:
            return
        check_size(size, 8)
        values, mirrored = np.zeros((2, size + MARGIN), dtype=np.uint16)
        values[:done], mirrored[size - done + 1 : size + 1] = self.values, self.values[::-1]
        seen, rare = np.zeros(HEAPS * PITCH, dtype=np.uint8), np.empty(size, dtype=np.int64)
        moves = np.array(form.singles, dtype=np.int64), split_rows(form)
        held = np.zeros(DONE + len(form.splits), dtype=np.int64)
        held[TOP:DONE] = np.bitwise_or.reduce(self.values), *map(len, moves), size
        while done < size:
            is_over = budget.seconds <= 0
            self._checkpoint.offer("octal", lambda: {"values": self.values}, is_last=is_over)
            budget.tick("computing values", done, size)
            if done >= 2 * chosen:
                common, chosen = common_values(form, self.values), done
                held[RARES] = len(found := rare_heaps(common, self.values))
                rare[: len(found)] = found
            stop, started = min(size, done + min(count, done)), budget.now()
            reached = kernel(_extend)(
                values, mirrored, seen, rare, common, *moves, held, done, stop
            )
            spend(
                (stop - done)
                * (HEAP_PRICE + int(held[RARES]) * len(form.splits) // RARES_PER_PRICE)
            )
            count = paced(stop - done, budget.now() - started)
            done, self.values = reached, values[:reached]
            if reached < stop:
                raise TooLargeError(f"a nim-value is above {SPAN - 1:,}")
