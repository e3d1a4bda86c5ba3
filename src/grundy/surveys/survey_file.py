"""The file of a survey, as CSV or Parquet. It is valid whenever the survey is ended."""

import csv
import io
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, TextIO

from grundy.errors import GrundyError
from grundy.files import replacing
from grundy.readers.text_files import decode
from grundy.surveys.survey_plan import MARK, RESULTS, VERSION, Plan, Row

__all__ = ["Sheet", "write_csv"]

SAVE_SECONDS = 3.0
MOST_SHARE = 0.1  # of the time may go into rewriting a Parquet file
_WHOLE = re.compile(r"-?[1-9]\d{0,17}|0")
_DECIMAL = re.compile(r"-?\d+\.\d+|-?\d+(\.\d+)?e[-+]\d+")
_FORMULA = re.compile(r"'*[=+\-@]")


def _as_text(cell: str) -> str:
    """Keep a spreadsheet from running a cell."""
    is_risky = _FORMULA.match(cell) and not (_WHOLE.fullmatch(cell) or _DECIMAL.fullmatch(cell))
    return f"'{cell}" if is_risky else cell


def _is_float(cell: str) -> bool:
    """Tell whether a cell comes back as the same text once it is stored as a float."""
    return bool(_DECIMAL.fullmatch(cell)) and repr(float(cell)) == cell


def write_csv(file: TextIO, columns: Sequence[str], rows: Iterable[Row]) -> None:
    lines = ([_as_text(row.get(column, "")) for column in columns] for row in rows)
    csv.writer(file, lineterminator="\n").writerows(lines)
    file.flush()


class Sheet:
    """`rows` has those of the file and of this run, by key. Columns that users added are kept."""

    def __init__(self, path: Path, plan: Plan) -> None:
        if path.suffix.lower() not in (".csv", ".parquet"):
            raise GrundyError(f"{path}: a survey is saved as .csv or .parquet")
        self.path, self.plan, self.is_text = path, plan, path.suffix.lower() == ".csv"
        self.columns = [*plan.keys, *RESULTS, MARK]
        self.rows: dict[tuple[str, ...], Row] = {}
        self._due = 0.0
        try:
            if path.exists() and path.stat().st_size:
                for place, row in self._read_csv() if self.is_text else self._read_parquet():
                    self._require_own(place, row)
                    self.rows[self._key(row)] = row
        except OSError as error:
            raise GrundyError(f"{path}: cannot be read: {error.strerror or error}") from None
        found = dict.fromkeys(column for row in self.rows.values() for column in row)
        self.columns[-1:-1] = [column for column in found if column not in self.columns]

    def _key(self, row: Row) -> tuple[str, ...]:
        return tuple(row[column] for column in self.plan.keys)

    def _require_own(self, place: str, row: Row) -> None:
        mark = row.get(MARK, "")
        if mark.startswith(self.plan.mark) and row.keys() >= {*self.plan.keys}:
            return
        problem = "is not a row of a survey"
        if match := re.fullmatch(r"v(\d+)-[\w-]+", mark):
            is_newer = int(match[1]) > VERSION
            problem = (
                "was written by a newer grundy" if is_newer else "is about other rules or options"
            )
        raise GrundyError(f"{self.path}, {place} {problem}; choose another file")

    def current_rows(self, keys: Iterable[tuple[str, ...]]) -> dict[tuple[str, ...], Row]:
        """Return those of these rows that are known to come from the files as they are now."""
        current = {}
        for key in filter(self.rows.__contains__, keys):
            mark = self.rows[key][MARK]
            if mark == self.plan.mark_of(key):
                current[key] = self.rows[key]
            elif mark != self.plan.mark:  # otherwise it names no data, and is solved again
                raise GrundyError(
                    f"{self.path}: a data file or module that the rules read has changed since "
                    "its rows were made; choose another file"
                )
        return current

    def _read_csv(self) -> Iterator[tuple[str, Row]]:
        text = decode(self.path.read_bytes(), self.path)
        heading = re.search(rf'^.*\bstatus"? *([,;\t|]).*\b{MARK}\b', text, re.M)
        if heading is None:
            raise GrundyError(f"{self.path}: it is not a survey; choose another file")
        above, text = text.count("\n", 0, heading.start()), text[heading.start() :]
        last = text.rstrip(' "')[-100:]
        if not re.search(rf"([\n\r]|{self.plan.mark}(-\w{{10}})?)\Z", last):  # a kill cut the line
            text = text[: text.rfind("\n") + 1]
        reader = csv.reader(
            io.StringIO(text, newline=None), delimiter=heading[1], skipinitialspace=True
        )
        csv.field_size_limit(1 << 30)
        columns = [cell.strip() for cell in next(reader, [])]
        for cells in reader:
            texts = [c[1:] if c[:1] == "'" and _FORMULA.match(c) else c.strip() for c in cells]
            if any(texts):
                row = {column: text for column, text in zip(columns, texts, strict=False) if column}
                yield f"line {above + reader.line_num}", row

    def _read_parquet(self) -> Iterator[tuple[str, Row]]:
        import pyarrow
        from pyarrow import parquet

        try:
            rows = parquet.read_table(self.path).to_pylist()
        except pyarrow.ArrowException:
            raise GrundyError(f"{self.path}: it is not a survey; choose another file") from None
        for number, row in enumerate(rows, 1):
            yield (
                f"row {number}",
                {key: "" if cell is None else str(cell) for key, cell in row.items()},
            )

    def add(self, rows: Sequence[Row]) -> None:
        rows = [self.rows.get(self._key(row), {}) | row for row in rows]
        self.rows |= {self._key(row): row for row in rows}
        if self.is_text:
            try:
                with self.path.open("a", encoding="utf-8", newline="") as file:
                    write_csv(file, self.columns, rows)
            except OSError as error:
                raise GrundyError(f"{self.path}: cannot be written: {error.strerror}") from None
        elif time.monotonic() > self._due:
            self.save()

    def save(self, order: Iterable[tuple[str, ...]] = ()) -> None:
        """Write the whole file anew, with these keys first."""
        started = time.monotonic()
        self.rows = {key: self.rows[key] for key in order if key in self.rows} | self.rows
        with replacing(self.path) as file:
            if self.is_text:
                text = io.TextIOWrapper(file, encoding="utf-8", newline="")
                write_csv(text, self.columns, [{column: column for column in self.columns}])
                write_csv(text, self.columns, self.rows.values())
                text.detach()
            else:
                import pyarrow
                from pyarrow import parquet

                parquet.write_table(pyarrow.table({c: self._typed(c) for c in self.columns}), file)
        ended = time.monotonic()
        self._due = ended + max(SAVE_SECONDS, (ended - started) / MOST_SHARE)

    def _typed(self, column: str) -> Any:
        import pyarrow

        cells = [row.get(column) or None for row in self.rows.values()]
        if any(cells) and all(map(_WHOLE.fullmatch, {*filter(None, cells)})):
            return pyarrow.array([cell and int(cell) for cell in cells], pyarrow.int64())
        if any(cells) and all(map(_is_float, {*filter(None, cells)})):
            return pyarrow.array([cell and float(cell) for cell in cells], pyarrow.float64())
        return pyarrow.array(cells, pyarrow.string())
