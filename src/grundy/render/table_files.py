"""Writing tables, a piece at a time, as .csv or .npy; and lists of losing positions."""

import json
import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from grundy.errors import GrundyError
from grundy.solver.cells import NOT_A_START, OUTCOMES
from grundy.solver.stores import Piece

__all__ = ["LossWriter", "Shape", "TableWriter", "suffix_of"]

ROWS_AT_ONCE = 1 << 16


def suffix_of(path: Path) -> str:
    if path.suffix.lower() not in (".csv", ".npy"):
        raise GrundyError(f"{path}: a table is saved as .csv or .npy")
    return path.suffix.lower()


class Shape(NamedTuple):
    names: tuple[str, ...]
    sides: tuple[int, ...]
    has_values: bool = False
    listed: Sequence[tuple[Any, ...]] | None = None  # for Heaps, the position of each cell
    rows: tuple[str, ...] = ()  # the names of those that are a Row

    def positions(self, places: Sequence[NDArray[Any]]) -> Iterable[tuple[Any, ...]]:
        if self.listed is not None:
            return map(self.listed.__getitem__, places[0].tolist())
        return zip(*(axis.tolist() for axis in places), strict=True)


def _cell(value: Any) -> str:
    return " ".join(map(str, value)) if isinstance(value, tuple) else str(value)


class TableWriter:
    """A .npy file that `is_packed` has one bit a position, set at a start that is lost."""

    def __init__(
        self, file: BinaryIO, suffix: str, shape: Shape, *, is_packed: bool = False
    ) -> None:
        if suffix == ".npy" and shape.listed is not None:
            raise GrundyError("positions with Heaps or a Row do not form an array; use .csv")
        self.file, self.shape = file, shape
        self.is_packed, self.is_text = is_packed, suffix == ".csv"
        self._dtype = np.dtype("u1" if is_packed else "<i4" if shape.has_values else "i1")

    @property
    def bits_each(self) -> int:
        """Return a lower bound on the bits that one position takes in the file."""
        return 1 if self.is_packed else 48 if self.is_text else 8 * self._dtype.itemsize

    def begin(self) -> None:
        names, (*sides, last), has_values = self.shape[:3]
        if self.is_text:
            self.file.write(f"{','.join(names)},{'value' if has_values else 'outcome'}\n".encode())
            return
        sides.append(math.ceil(last / 8) if self.is_packed else last)
        header = {"descr": self._dtype.str, "fortran_order": False, "shape": tuple(sides)}
        np.lib.format.write_array_header_1_0(self.file, header)

    def write(self, piece: Piece) -> None:
        cells = piece.packed() if self.is_packed else piece.cells()
        if not self.is_text:
            self.file.write(np.ascontiguousarray(cells, dtype=self._dtype).data)
            return
        for first in range(0, len(cells), ROWS_AT_ONCE):
            kept = first + np.flatnonzero(cells[first : first + ROWS_AT_ONCE] != NOT_A_START)
            positions = self.shape.positions(np.unravel_index(piece.first + kept, self.shape.sides))
            words = [self._word(code) for code in cells[kept].tolist()]
            text = _cell if self.shape.listed else str
            rows = (
                f"{','.join(map(text, p))},{word}\n"
                for p, word in zip(positions, words, strict=True)
            )
            self.file.write("".join(rows).encode())

    def _word(self, code: int) -> str:
        return OUTCOMES[code] if not self.shape.has_values else str(code) if code >= 0 else ""


class LossWriter:
    """Writes a line for each loss, as `--at-file` reads them; or the start of a JSON object."""

    bits_each = 0

    def __init__(self, file: BinaryIO, shape: Shape, *, is_json: bool, has_heading: bool) -> None:
        self.file, self.shape, self.is_json, self.has_heading = file, shape, is_json, has_heading
        self._separator = ""

    def begin(self) -> None:
        heading = f"{','.join(self.shape.names)}\n" if self.has_heading else ""
        self.file.write(b'{"losing": [' if self.is_json else heading.encode())

    def write(self, piece: Piece) -> None:
        self.write_losses(piece.losses())

    def write_losses(self, places: Sequence[NDArray[Any]]) -> None:
        for first in range(0, len(places[0]), ROWS_AT_ONCE):
            positions = [
                *self.shape.positions([axis[first : first + ROWS_AT_ONCE] for axis in places])
            ]
            if self.is_json:
                is_only_piles = self.shape.listed is not None and len(self.shape.names) == 1
                listed = json.dumps([p[0] for p in positions] if is_only_piles else positions)
                text, self._separator = self._separator + listed[1:-1], ", "
            elif self.shape.listed is None:
                text = "".join(map((",".join(["%d"] * len(places)) + "\n").__mod__, positions))
            else:
                text = "".join(map(self._line, positions))
            self.file.write(text.encode())
        self.file.flush()

    def _line(self, position: Sequence[Any]) -> str:
        """An empty cell would be skipped. A 0 is no pile, but in a Row it is a cell."""
        named = zip(self.shape.names, position, strict=True)
        cells = (_cell(x) or ("()" if name in self.shape.rows else "0") for name, x in named)
        return ",".join(cells) + "\n"
