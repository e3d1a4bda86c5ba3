"""Searching an order that does not split. Positions are down-sets, and are split into components.

Only connected positions are stored. Python starts; the kernel takes over if the search is long.
"""

from functools import reduce
from operator import xor

from grundy.errors import TooLargeError
from grundy.families.posets.orders import Order, comparables, components, members
from grundy.limits.budget import Budget, usable_memory

__all__ = ["values_after_moves"]

PYTHON_OPTIONS = 100_000  # about as long as loading the compiler takes
PYTHON_ELEMENTS = 150  # it bounds the depth of recursion
FIRST_SLOTS = 1 << 14


class _TooLongError(Exception):
    pass


def values_after_moves(order: Order, budget: Budget) -> list[int]:
    """Return the nim-value that is left after taking each element."""
    near = comparables(order)
    if len(order) <= PYTHON_ELEMENTS:
        try:
            return _interpreted(order, near)
        except _TooLongError:
            pass
    return _compiled(order, near, budget)


def _interpreted(order: Order, near: list[int]) -> list[int]:
    known, left = {0: 0}, PYTHON_OPTIONS

    def value(position: int) -> int:
        nonlocal left
        if position in known:
            return known[position]
        if (left := left - position.bit_count()) < 0:
            raise _TooLongError
        if len(parts := components(near, position)) > 1:
            return reduce(xor, map(value, parts))
        taken = 0
        for element in members(position):
            taken |= 1 << value(position & ~order[element])
        known[position] = next(members(~taken))
        return known[position]

    return [value((1 << len(order)) - 1 & ~above) for above in order]


def _compiled(order: Order, near: list[int], budget: Budget) -> list[int]:
    import numpy as np

    from grundy.families.posets import down_set_kernels as kernels
    from grundy.native.compiler import kernel

    size, width = len(order), len(order) // 64 + 1
    rows = b"".join(bits.to_bytes(8 * width, "little") for bits in (*order, *near))
    sets = np.frombuffer(rows, "<u8").astype(np.uint64)
    stack = np.zeros((size + 3) * kernels.FRAME * width, np.uint64)
    after, room = np.zeros(size, np.int64), np.array([FIRST_SLOTS // 2], np.int64)
    table = np.zeros((slots := FIRST_SLOTS) * (width + 1), np.uint64)
    memory = usable_memory()
    while not kernel(kernels.fill)(after, sets, table, room, stack, size, width, slots - 1):
        budget.tick("searching the positions", slots // 2)
        if 3 * table.nbytes > memory:
            raise TooLargeError(
                f"a part of {size:,} elements that does not split has over {slots // 2:,} "
                "positions, which fill the memory"
            )
        larger = np.zeros(2 * len(table), np.uint64)
        kernel(kernels.move_all)(table, larger, width, slots)
        table, room[0], slots = larger, slots // 2, 2 * slots
    return [int(value) for value in after]
