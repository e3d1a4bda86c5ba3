"""Solving one heap by marking forwards from each loss, in pieces that fit the nearest cache.

The work is the number of losses times the number of amounts, so it is small where losses are rare.
A heap's byte has a bit for each group of amounts that leads from it to a loss.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from grundy.logic.arrays import holds
from grundy.logic.terms import Expr
from grundy.model.ir import IR
from grundy.native.compiler import kernel
from grundy.native.machine_words import Bytes, Ints, lowest_one
from grundy.native.threads import in_parallel, thread_count
from grundy.solver.checkpoints import Memory
from grundy.solver.packed.amounts import amounts_of
from grundy.solver.packed.layout import Rows, Strip
from grundy.solver.packed.vectors import UnfitError

__all__ = ["Sieve"]

PIECE = 1 << 15
ROW = 1 << 19
ALWAYS = 0x80  # the bit of a move that wins at once
BEYOND = 1 << 62
MANY_MARKS = 1 << 20  # worth a thread


def _mark_from_old(
    marks: Bytes, first: int, stop: int, moves: Ints, count: int, losses: Ints, nexts: Ints
) -> None:
    """Mark heaps `first` to `stop` from the listed losses; `nexts` has the next for each amount."""
    for start in range(first, stop, PIECE):
        end = min(start + PIECE, stop)
        for i in range(count):
            taken, bit, place = moves[3 * i], moves[3 * i + 2], nexts[i]
            into, limit, loss = marks[taken - first :], end - taken, losses[place]
            while loss < limit:
                into[loss] |= bit
                place += 1
                loss = losses[place]
            nexts[i] = place


def _find_new(marks: Bytes, open_to: Bytes, first: int, size: int, moves: Ints, found: Ints) -> int:
    """List the losses of a row, and mark within it from each. Returns how many there are."""
    count, heap = 0, 0
    while heap < size:
        unmarked = marks[heap : heap + 32] & open_to[heap : heap + 32] == 0
        heap += lowest_one(unmarked | 1 << 32)
        if unmarked and heap < size:
            found[count] = first + heap
            move = moves
            while heap + move[0] < size:
                if first + heap + move[0] >= move[1]:
                    marks[heap + move[0]] |= move[2]
                move = move[3:]
            count, heap = count + 1, heap + 1
    return count


class Sieve:
    """Has the interface of `RowSolver`."""

    block = 1

    def __init__(self, ir: IR, sides: tuple[int, ...], starts: Expr) -> None:
        if sides[0] > BEYOND >> 8:
            raise UnfitError("the heap is too large for a table")
        groups, wins = amounts_of(ir, sides[0] - 1)
        if len(groups) >= ALWAYS.bit_length():
            raise UnfitError("the moves have too many conditions")
        self.layout = Strip(sides, min(ROW, sides[0] + 63) // 64)
        self._name, self._starts = ir.position[0], starts
        self._conditions = {ALWAYS: wins} | {1 << i: it.condition for i, it in enumerate(groups)}
        listed = [
            (it.taken, it.least, np.full(len(it.taken), 1 << i)) for i, it in enumerate(groups)
        ]
        moves = np.concatenate([*map(np.transpose, listed), [(BEYOND, BEYOND, 0)]])
        self._moves = np.ascontiguousarray(moves[moves[:, 0].argsort()])
        self._losses = np.array([BEYOND])  # those that a move can still reach, and an end mark

    @property
    def memory(self) -> Memory:
        return {"losses": self._losses}

    def restore(self, memory: Memory) -> None:
        self._losses = np.append(np.sort(memory["losses"][:-1].clip(0, BEYOND)), BEYOND)

    def _heaps(self, row: int) -> range:
        width = 64 * self.layout.words
        return range(row * width, min((row + 1) * width, self.layout.sides[0]))

    def _where(self, condition: Expr, heaps: range) -> Any:
        if isinstance(condition, bool):
            return condition
        return holds(condition, {self._name: np.arange(heaps.start, heaps.stop)})

    def starts_in(self, first: int, stop: int) -> int:
        if self._starts is True:
            return max(0, self._heaps(stop - 1).stop - self._heaps(first).start)
        return sum(
            int(np.sum(self._where(self._starts, self._heaps(row)))) for row in range(first, stop)
        )

    def advance(self, first: int, out: Rows) -> int:
        heaps, moves = self._heaps(first), self._moves
        marks = np.full(64 * out.size + 32, ALWAYS, dtype=np.uint8)
        open_to, found = np.zeros_like(marks), np.empty(len(heaps), dtype=np.int64)
        for bit, condition in self._conditions.items():
            open_to[: len(heaps)] |= np.uint8(bit) * self._where(condition, heaps)
        self._mark(marks, heaps)
        count = kernel(_find_new)(marks, open_to, heaps.start, len(heaps), moves, found)
        is_lost = marks[:-32] & open_to[:-32] == 0
        is_lost[len(heaps) :] = False
        is_lost[: len(heaps)] &= self._where(self._starts, heaps)
        out[0] = np.packbits(is_lost, bitorder="little").view("<u8")
        oldest = heaps.stop - moves[:-1, 0].max(initial=0)
        losses = np.concatenate((self._losses[:-1], found[:count], [BEYOND]))
        self._losses = losses[losses.searchsorted(oldest) :]
        return int(np.count_nonzero(is_lost))

    def _mark(self, marks: NDArray[np.uint8], heaps: range) -> None:
        losses, mark = self._losses, kernel(_mark_from_old)
        moves = self._moves[: self._moves[:, 0].searchsorted(heaps.stop)]
        parts = thread_count() if len(moves) * min(len(losses), ROW) > MANY_MARKS else 1
        size = PIECE * -(-len(heaps) // (PIECE * parts))

        def mark_part(start: int) -> None:
            nexts = losses.searchsorted(np.maximum(moves[:, 1], start) - moves[:, 0])
            stop = min(start + size, heaps.stop)
            mark(marks[start - heaps.start :], start, stop, moves, len(moves), losses, nexts)

        in_parallel(mark_part, heaps[::size] if len(losses) > 1 else ())
