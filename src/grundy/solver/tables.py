"""Filling a box with outcomes, by whichever of the reference solver and the sweep is cheaper."""

import itertools
import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from grundy.answer import Outcome
from grundy.errors import TooLargeError
from grundy.limits.budget import Budget, OutOfTimeError, usable_memory
from grundy.logic.arithmetic import sub
from grundy.logic.arrays import Columns, Mask
from grundy.logic.terms import span, var
from grundy.rules.ir import IR, Goto
from grundy.rules.states import State
from grundy.rules.subject import Subject
from grundy.solver.cells import CODES, FAULTY, FINISHED, NOT_A_START
from grundy.solver.reference import Reference
from grundy.solver.sweep import Box, Sweep, volume

__all__ = ["Codes", "Tabulator", "Wanted", "heap_positions", "slices"]

Codes: TypeAlias = NDArray[np.int8]
Wanted: TypeAlias = Callable[[int, Columns], Mask]
"""Given a mode and points, tells which of them are asked for."""

UNKNOWN = CODES[Outcome.UNKNOWN]
SMALL_CELLS = 4_000
SMALL_SECONDS = 0.1  # about what compiling costs
BYTES_PER_SEARCHED_STATE = 600
MAX_GROWN_CELLS = 1 << 26
MAX_REACH = 100_000
SLICE_CELLS = 1 << 20


def slices(shape: tuple[int, ...]) -> Iterator[slice]:
    """Cut the first axis into parts that are small enough for temporary arrays."""
    step = max(1, SLICE_CELLS // math.prod(shape[1:]))
    return (slice(first, first + step) for first in range(0, shape[0], step))


def heap_positions(subject: Subject, most: int) -> Iterator[State]:
    """Yield the starts of a game of `Heaps` in which no parameter, or total of piles, exceeds `most`."""

    def partitions(total: int, least: int) -> Iterator[tuple[int, ...]]:
        if total == 0:
            yield ()
        for first in (*range(least, total // 2 + 1), *([total] if total >= least else [])):
            yield from ((first, *rest) for rest in partitions(total - first, first))

    game = subject.game
    piles = [p for total in range(most + 1) for p in partitions(total, 1)]
    axes = [piles if name in game.heaps else range(most + 1) for name in game.position]
    return filter(subject.is_start, itertools.product(*axes))


class Tabulator:
    """Solves boxes of states of one game. Cells hold the codes of `cells.OUTCOMES`."""

    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        self.reference = Reference(subject.runner, subject.budget)
        self._sweep: Sweep | None = None

    def starts(self, position: Box, budget: Budget) -> Codes:
        """Return the outcomes of the starts in a box of positions."""
        _check_size(volume(position), 1)
        ir = self.subject.ir
        initial = tuple(range(value, value + 1) for value in ir.initial.values()) if ir else ()
        codes = self.fill((*position, *initial), 1, lambda _, at: self.subject.starts_among(at), budget)
        return codes.reshape([len(axis) for axis in position])

    def fill(self, box: Box, modes: int, wanted: Wanted, budget: Budget) -> Codes:
        """Return outcomes for a box of variables, with the first `modes` modes as the last axis."""
        _check_size(volume(box) * modes, 1)
        ir = self.subject.ir
        if ir and not self._sweep and volume(box) * modes <= SMALL_CELLS:
            with suppress(OutOfTimeError):
                return self._search(box, self._blank(box, modes, wanted), budget.within(SMALL_SECONDS))
        if ir:
            try:
                codes = self._compiled(ir, box, modes, wanted, budget)
            except TooLargeError:
                pass
            else:
                return self._mend(box, codes, budget)
        _check_size(volume(box) * modes, BYTES_PER_SEARCHED_STATE)
        return self._search(box, self._blank(box, modes, wanted), budget)

    def solve(self, states: list[State], budget: Budget) -> list[Outcome]:
        """Return outcomes by the reference solver, which looks further while that settles more."""
        reference, unknown = self.reference, states
        reference.budget = budget
        for reach in (2_000 + 2 * len(states), MAX_REACH + 2 * len(states), 20 * MAX_REACH):
            known = len(reference.outcomes)
            reference.solve(unknown, reach)
            unknown = [state for state in unknown if state not in reference.outcomes]
            if not unknown or (reach > MAX_REACH and len(states) > 1 and len(reference.outcomes) == known):
                break
        return [reference.outcome(state) for state in states]

    def _names(self) -> tuple[str, ...]:
        return self.subject.ir.variables if self.subject.ir else self.subject.game.position

    def _mask(self, box: Box, codes: Codes, wanted: Wanted) -> None:
        for part in slices(codes.shape):
            axes = (np.arange(axis.start, axis.stop) for axis in (box[0][part], *box[1:]))
            columns = dict(zip(self._names(), np.ix_(*axes), strict=True))
            for mode in range(codes.shape[-1]):
                if not (mask := wanted(mode, columns)).all():
                    codes[part][..., mode][~mask] = NOT_A_START

    def _blank(self, box: Box, modes: int, wanted: Wanted) -> Codes:
        codes = np.full((*map(len, box), modes), UNKNOWN, dtype=np.int8)
        self._mask(box, codes, wanted)
        return codes

    def _state(self, box: Box, index: list[int]) -> State:
        values = [axis[i] for axis, i in zip(box, index, strict=False)]
        if (ir := self.subject.ir) is None:
            return self.subject.runner.start(values)
        return ir.state(index[-1], dict(zip(ir.variables, values, strict=True)))

    def _search(self, box: Box, codes: Codes, budget: Budget) -> Codes:
        places = np.argwhere(codes >= UNKNOWN)
        outcomes = self.solve([self._state(box, index) for index in places.tolist()], budget)
        codes[tuple(places.T)] = [CODES[outcome] for outcome in outcomes]
        return codes

    def _mend(self, box: Box, codes: Codes, budget: Budget) -> Codes:
        """Let the real rules raise the errors that the sweep met, and settle what it left open."""
        if codes.max() == FAULTY:
            first = np.unravel_index(int(codes.argmax()), codes.shape)
            self.solve([self._state(box, list(map(int, first)))], budget)
            _check_size(codes.size, BYTES_PER_SEARCHED_STATE)
            return self._search(box, codes, budget)
        if codes.max() == UNKNOWN and _count(codes, UNKNOWN) <= MAX_REACH:
            with suppress(OutOfTimeError):
                self._search(box, codes, budget.within(1))
        return codes

    def _compiled(self, ir: IR, box: Box, modes: int, wanted: Wanted, budget: Budget) -> Codes:
        if self._sweep is None:
            budget.tick("compiling")
            self._sweep = Sweep(ir)
        size, side = len(ir.position), max(axis.stop for axis in box[: len(ir.position)])
        room = (
            *(range(axis.stop) for axis in box[:size]),
            *(range(min(0, axis.start), max(side, axis.stop)) for axis in box[size:]),
        )
        unknowns: list[int] = []
        while True:
            _check_size(volume(room) * len(ir.modes), 1)
            cells = self._sweep.run(room, budget)
            inner = (slice(a.start - r.start, a.stop - r.start) for a, r in zip(box, room, strict=True))
            codes = np.ascontiguousarray(cells[(*inner, slice(modes))]).view(np.int8)
            del cells
            for part in slices(codes.shape):
                np.take(FINISHED, codes[part].view(np.uint8), out=codes[part], mode="wrap")
            self._mask(box, codes, wanted)
            if codes.max() != UNKNOWN:
                return codes
            unknowns.append(_count(codes, UNKNOWN))
            room = _widened(ir, room)
            cells_next = volume(room) * len(ir.modes)
            is_affordable = cells_next <= min(max(MAX_GROWN_CELLS, 64 * codes.size), usable_memory() // 2)
            if not is_affordable or (len(unknowns) > 2 and unknowns[-1] == unknowns[-3]):
                return codes


def _count(codes: Codes, code: int) -> int:
    return sum(int(np.count_nonzero(codes[part] == code)) for part in slices(codes.shape))


def _widened(ir: IR, room: Box) -> Box:
    """Double the box in each direction in which a move may leave it."""
    axes = []
    targets = [move.target for _, move in ir.moves() if isinstance(move.target, Goto)]
    for i, (name, axis) in enumerate(zip(ir.variables, room, strict=True)):
        steps = [span(sub(target.values[i], var(name))) for target in targets]
        rises = any(high is None or high > 0 for _, high in steps)
        falls = name in ir.initial and any(low is None or low < 0 for low, _ in steps)
        margin = max(len(axis), 4) + 1
        axes.append(range(axis.start - margin * falls, axis.stop + margin * rises))
    return tuple(axes)


def _check_size(cells: int, bytes_each: int) -> None:
    if cells * bytes_each > SLICE_CELLS and cells * bytes_each > (free := usable_memory()):
        count = f"{cells:,}" if cells < 10**24 else f"about 10**{int(math.log10(cells))}"
        raise TooLargeError(
            f"a table of {count} states is larger than the {free / 1e9:.1f} GB of memory that "
            f"is free ({bytes_each} byte{'s' * (bytes_each > 1)} a state); choose a smaller bound"
        )
