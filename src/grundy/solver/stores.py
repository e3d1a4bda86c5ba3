"""The cells of a table of starts, whole or in pieces. They hold `cells.CODES`, or nim-values."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from grundy.errors import TooLargeError, counted
from grundy.kernel.scope import with_constants
from grundy.limits.budget import Budget, usable_memory
from grundy.results.outcome import Outcome
from grundy.rules.definition import Game
from grundy.solver.cells import CODES, NOT_A_START, OUTCOMES, UNKNOWN, UNKNOWN_VALUE

__all__ = [
    "Counts",
    "Dense",
    "Piece",
    "Store",
    "check_size",
    "count_of",
    "require_room",
    "scope_text",
    "slices",
    "why_unknown",
]

SLICE_CELLS = 1 << 20


class Counts(NamedTuple):
    losses: int = 0
    wins: int = 0
    draws: int = 0
    unknown: int = 0


class Piece(Protocol):
    """Consecutive cells from `first` on, in the order of a NumPy array; rows are not cut."""

    @property
    def first(self) -> int: ...
    def cells(self) -> NDArray[Any]: ...
    def losses(self) -> Sequence[NDArray[np.int64]]:
        """Return the coordinates of the losses."""

    def packed(self) -> NDArray[np.uint8]:
        """Return a bit for each cell, set at a loss; each row is filled up to a whole byte."""


class Store(Protocol):
    @property
    def sides(self) -> tuple[int, ...]: ...
    @property
    def counts(self) -> Counts: ...
    def at(self, point: Sequence[Any]) -> NDArray[Any]:
        """Return the cells at arrays of coordinates."""

    def array(self) -> NDArray[Any]: ...
    def pieces(self) -> Iterator[Piece]: ...


def slices(shape: tuple[int, ...]) -> Iterator[slice]:
    """Cut the first axis into parts that are small enough for temporary arrays."""
    step = max(1, SLICE_CELLS // math.prod(shape[1:]))
    return (slice(first, first + step) for first in range(0, shape[0], step))


def count_of(cells: NDArray[Any], code: int) -> int:
    return sum(int(np.count_nonzero(cells[part] == code)) for part in slices(cells.shape))


def require_room(cells: int, bits_each: int, free: int, what: str, advice: str) -> None:
    if cells * bits_each > 8 * free:
        count = f"{cells:,}" if cells < 10**24 else f"about 10**{int(math.log10(cells))}"
        each = counted(bits_each // 8, "byte") if bits_each > 1 else "1 bit"
        raise TooLargeError(
            f"a table of {count} states is larger than the {free / 1e9:.1f} GB of {what} that "
            f"is free ({each} a state); {advice}"
        )


def check_size(cells: int, bytes_each: int) -> None:
    if cells * bytes_each > 1 << 26:
        require_room(cells, 8 * bytes_each, usable_memory(), "memory", "choose a smaller bound")


def scope_text(
    game: Game, bound: int, unknown: int, why: str = "", *, is_empty: bool = False
) -> str:
    """Say which starts a table holds; `why` is the reason for the unknown ones."""
    sizes = ", ".join(shape.size_text(name) for name, shape in game.shapes.items())
    if is_empty:
        text = f"no start so far, as none has {sizes} <= {bound}"
    elif game.wheres or game.free:
        text = f"all starts with {sizes} <= {bound}"
    else:
        text = f"all {sizes} <= {bound}"
    if unknown:
        text += f", except {unknown:,} that are unknown" + (f" ({why})" if why else "")
    return with_constants(text, game.constants_text)


def why_unknown(budget: Budget, has_values: bool) -> str:
    """Return the reason for the unknown cells of a table that has just been made."""
    if budget.seconds <= 0:
        return "the time ran out"
    if has_values:
        return "play from them may not end, or goes too far beyond the table"
    return "they depend on positions too far beyond the table"


class _Slab(NamedTuple):
    first: int
    sides: tuple[int, ...]
    held: NDArray[Any]

    def cells(self) -> NDArray[Any]:
        return self.held.ravel()

    def losses(self) -> Sequence[NDArray[np.int64]]:
        return np.unravel_index(self.first + np.flatnonzero(self.held == 0), self.sides)

    def packed(self) -> NDArray[np.uint8]:
        return np.packbits(self.held == 0, axis=-1, bitorder="little")


@dataclass(frozen=True, eq=False)
class Dense:
    """An element for each cell. For `Heaps` or a `Row`, `listed` has the position of each."""

    cells: NDArray[Any]
    has_values: bool = False
    listed: Sequence[tuple[Any, ...]] | None = None

    @property
    def sides(self) -> tuple[int, ...]:
        return self.cells.shape

    @cached_property
    def counts(self) -> Counts:
        if not self.has_values:
            return Counts(*(count_of(self.cells, CODES[outcome]) for outcome in OUTCOMES))
        losses, unknown, others = count_of(self.cells, 0), 0, 0
        if self.cells.min(initial=0) < 0:
            unknown, others = count_of(self.cells, UNKNOWN_VALUE), count_of(self.cells, NOT_A_START)
        return Counts(losses, self.cells.size - losses - unknown - others, 0, unknown)

    @cached_property
    def codes(self) -> NDArray[np.int8]:
        if not self.has_values:
            return self.cells
        codes = self.cells.clip(max=CODES[Outcome.WIN]).astype(np.int8)
        codes[codes == UNKNOWN_VALUE] = UNKNOWN
        return codes

    def at(self, point: Sequence[Any]) -> NDArray[Any]:
        return np.asarray(self.cells[tuple(point)])

    def array(self) -> NDArray[Any]:
        return self.cells.astype(np.int32, copy=False) if self.has_values else self.cells

    def pieces(self) -> Iterator[Piece]:
        row = math.prod(self.sides[1:])
        return (
            _Slab(part.start * row, self.sides, self.cells[part]) for part in slices(self.sides)
        )
