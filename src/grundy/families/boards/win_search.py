"""Runs the kernels: as Python at first, and compiled once a board of up to 64 cells proves hard."""

import functools
import operator
import sys
from collections.abc import Callable, Sequence
from typing import Any

from grundy.families.boards import memory
from grundy.families.boards import win_kernels as kernels
from grundy.families.boards.position import Position, Reply
from grundy.families.boards.symmetry import Symmetry

__all__ = ["Search"]

WORD = 64
COMPILING_WORK = 400_000  # plain Python does this much in about the time that compiling takes
MOST_IMAGES = 120_000
SYMMETRY_WORK = 4_000  # for one position
SYMMETRIC_TURNS = 10
# The table grows with the work that is done: (work, a prime number of buckets).
TABLES = ((0, 1_021), (COMPILING_WORK, 65_521), (1 << 26, 2_097_143))


class Search:
    """Answers `forces` by search. What one question finds is kept for the next."""

    name = "search"

    def __init__(self, position: Position, symmetry: Symmetry, openings: Sequence[int]) -> None:
        self._position, self._openings = position, openings
        covered = functools.reduce(operator.or_, (*position.sets[0], *position.sets[1]), 0)
        width = len(position.cells) if position.is_avoidance else max(covered.bit_length(), 1)
        elements = symmetry.elements(MOST_IMAGES // max(len(position.cells), 1))
        bits = [1 << cell for cell in range(len(position.cells))]
        self._state: Any = [0] * memory.REGISTERS
        self._state[memory.WIDTH], self._state[memory.BOARD] = width, (1 << width) - 1
        self._state[memory.SYMMETRIES] = len(elements)
        self._state[memory.SYMMETRIC_TURNS] = min(
            max(SYMMETRY_WORK // len(elements), 4), SYMMETRIC_TURNS
        )
        self._images: Any = [bits[cell] for one in elements for cell in one[:width]]
        self._sets: list[Any] = [[*sets] for sets in position.sets]
        self._notes: Any = [0] * (2 * width * (len(position.turns) + 1))
        self._table: Any = []
        self._array: Callable[[list[int]], Any] = list
        self._enter: Callable[..., int] = kernels.enter
        sys.setrecursionlimit(max(sys.getrecursionlimit(), len(position.turns) + 1000))

    def allow(self, work: int) -> None:
        """Let the next questions take this much work together."""
        spent = int(self._state[memory.SPENT])
        self._state[memory.ALLOWED] = spent + work
        is_narrow = self._state[memory.WIDTH] <= WORD
        if spent >= COMPILING_WORK and is_narrow and self._enter is kernels.enter:
            self._compile()
        buckets = max(size for least, size in TABLES[: 2 + bool(is_narrow)] if spent >= least)
        if buckets != self._state[memory.BUCKETS]:
            self._state[memory.BUCKETS] = buckets
            self._table = self._zeros(buckets * memory.BUCKET)

    def _zeros(self, count: int) -> Any:
        if self._enter is kernels.enter:
            return [0] * count
        import numpy as np

        return np.zeros(count, np.uint64)

    def _compile(self) -> None:
        import numpy as np

        from grundy.native.compiler import kernel

        self._enter = kernel(kernels.enter)
        self._array = array = functools.partial(np.array, dtype=np.uint64)
        self._sets = [*map(array, self._sets)]
        self._state, self._images = array(self._state), array(self._images)
        self._notes, self._table = array(self._notes), array(self._table)

    def forces(self, attacker: int, limit: int) -> Reply | None:
        """Tell whether a player can force a win within `limit` turns; None if the work runs out."""
        position, state = self._position, self._state
        state[memory.ATTACKER], state[memory.LIMIT] = attacker, limit
        plan = self._array(_plan([mover == attacker for mover in position.turns[:limit]]))
        ours, theirs = self._sets[attacker], self._sets[1 - attacker]
        arrays = ours, theirs, plan, self._images, self._table, self._notes, state
        is_ours = position.turns[0] == attacker
        for cell in self._openings:
            if 1 << cell in position.sets[position.turns[0]]:
                is_forced = is_ours != position.is_avoidance
            else:
                stone = 1 << cell & int(state[memory.BOARD])
                stones = (stone, 0) if is_ours else (0, stone)
                found = self._enter(*arrays, *stones, len(ours), len(theirs), position.is_avoidance)
                if found == memory.UNKNOWN:
                    return None
                is_forced = found == memory.YES
            if is_forced == is_ours:
                return Reply(is_forced, cell)
        return Reply(not is_ours)


def _plan(is_ours: list[bool]) -> list[int]:
    """Return the steps that the kernels read, and an empty one for the limit."""
    steps, later = [[0] * kernels.STEP], None
    turns, runs, is_answered = {True: 0, False: 0}, {True: 0, False: 0}, True
    for mover in reversed(is_ours):
        turns[mover] += 1
        runs[mover] = runs[mover] + 1 if mover == later else 1
        is_answered, later = is_answered and runs[True] <= 1, mover
        steps.append([mover, turns[True], turns[False], runs[True], runs[False], is_answered])
    return [int(part) for step in reversed(steps) for part in step]
