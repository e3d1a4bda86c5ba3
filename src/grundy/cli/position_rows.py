"""From the rows of a table to positions: cell by cell, or by the columns that a heading names."""

import operator
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from grundy.cli.options import read_asked
from grundy.errors import GrundyError, shorten
from grundy.readers.brackets import mask_quotes
from grundy.readers.cell_numbers import is_grouped, read_cell, without_groups
from grundy.readers.delimited import (
    HEAD,
    Record,
    Table,
    column_name,
    is_total,
    separator_of,
    split_cells,
)
from grundy.rules.definition import Game
from grundy.rules.shapes.shape import ShapeError
from grundy.rules.states import StateReader

__all__ = ["Columns", "PlainRows", "position_checker"]

_NATURAL = "(?:0|[1-9][0-9]{0,999}+)"
_BOOLEANS = {"true": "True", "false": "False"}
_AS_TYPED = re.compile(r"[(\[{=]|\S\s+[-+*]|[-+*]\s")


def position_checker(game: Game) -> Callable[[Any], Any]:
    """Return a function that returns a position as it is, or raises ShapeError."""
    reader = StateReader(game)

    def check(position: Any) -> Any:
        reader.given(position)
        return position

    return check


class _Rows:
    """Reads one row at a time. Each subclass says how, in `_position`."""

    def __init__(self, table: Table, game: Game) -> None:
        self.table, self.game, self._check = table, game, position_checker(game)

    def _position(self, text: str) -> Any:
        raise NotImplementedError

    def can_read(self, row: Record) -> bool:
        try:
            self._check(self._position(row.text))
        except (GrundyError, ShapeError):
            return False
        return True

    def _read(self, row: Record) -> Any:
        try:
            return self._check(self._position(row.text))
        except (GrundyError, ShapeError) as error:
            raise self.table.error(
                row,
                f"{shorten(row.text.strip(), 40)} is not a position of {self.game.heading}: "
                f"{getattr(error, 'problem', error)}",
            ) from None

    def _refuse_total(self, row: Record, labels: list[str]) -> None:
        if any(map(is_total, labels)):
            raise self._total_doubt(row)

    def _total_doubt(self, row: Record) -> GrundyError:
        remedy = "start it with #, or give it another label"
        return self.table.ambiguity(row, "a row of totals", "a position", remedy)


class PlainRows(_Rows):
    """Rows without a heading, laid out like those of `sample`."""

    def __init__(self, table: Table, game: Game, sample: Sequence[Record]) -> None:
        super().__init__(table, game)
        self._separator = table.separator(sample)
        indents = (re.match(rf"[ {self._separator}]*", row.text) for row in sample)
        self._margin = min((it[0].count(self._separator) for it in indents if it), default=0)

    def positions(self, rows: Iterable[Record]) -> Iterator[Any]:
        game, separator = self.game, self._separator
        # Most rows are the right number of naturals, and need no further check.
        gap = " +" if separator == " " else f"{re.escape(separator)} *"
        more = f"{{{len(game.position) - 1}}}" if game.is_numeric else "*+"
        is_plain = re.compile(f"{_NATURAL}(?:{gap}{_NATURAL}){more} *").fullmatch
        has_plain_rows = game.is_numeric or (len(game.position) == 1 and not game.is_open)
        split_at = None if separator == " " else separator
        for row in rows:
            if has_plain_rows and is_plain(row.text):
                yield tuple(map(int, row.text.split(split_at)))
            else:
                if not game.is_open and not _AS_TYPED.match(row.text):
                    self._refuse_total(row, split_cells(row.text, separator)[:1])
                yield self._read(row)

    def _position(self, text: str) -> Any:
        if self.game.is_open or _AS_TYPED.search(mask_quotes(text)):
            padding = " \t" if self.game.is_open else " \t,;|"
            return read_asked(self.game, text.strip(padding), "the line")
        separator = separator_of(text) or self._separator
        if not self.game.is_numeric or self.game.extras:  # the length settles nothing
            _require_one_reading(text, separator, self._separator)
        cells = split_cells(text, separator)
        if separator == self._separator and separator != " ":
            cells = cells[self._margin :] if not any(cells[: self._margin]) else cells
        if len(cells) == 1 and text.count('"') == 2 and not is_grouped(cells[0]):
            return _numbers_in(cells[0])  # a whole position in one cell
        if len(cells) == 1 and not self.game.is_numeric:
            return _numbers_in(cells[0])
        return _numbers(cells, separator)


def _require_one_reading(text: str, separator: str, usual: str) -> None:
    """Refuse 1,234 or 1 234 if the rest of the table separates its numbers in another way."""
    parts = [text.strip()] if separator != usual else []
    if separator == "," and '"' not in text:
        parts += [cell for cell in split_cells(text, ",") if " " in cell]
    for part in parts:
        if is_grouped(part) and re.search("[, ]", part):
            raise _grouping_doubt(part)


def _grouping_doubt(text: str) -> GrundyError:
    return GrundyError(
        f"{shorten(text)} may be the one number {without_groups(text)} or several; "
        f"write it with digits only, or the numbers in brackets"
    )


def _numbers(cells: list[str], separator: str) -> tuple[Any, ...]:
    if "" in cells:
        raise GrundyError("a cell is empty")
    return tuple(read_cell(cell, separator) for cell in cells)


def _numbers_in(cell: str) -> Any:
    """Return the list of numbers that one cell holds."""
    if is_grouped(cell) and "," in cell:
        raise _grouping_doubt(cell)
    if _AS_TYPED.search(cell):
        return read_cell(cell, ",")
    separator = separator_of(cell) or ","
    return _numbers(split_cells(cell, separator), separator)


class Columns(_Rows):
    """The rows below a heading that has the game's names."""

    def __init__(self, table: Table, game: Game, heading: Record, places: dict[str, int]) -> None:
        super().__init__(table, game)
        self.heading, self._places = heading, places
        self._separator = separator_of(heading.text) or ","
        self._titles = split_cells(heading.text, self._separator)
        self._others = [i for i in range(len(self._titles)) if i not in places.values()]

    @staticmethod
    def named_in(table: Table, row: Record, game: Game) -> "Columns | None":
        """Return the columns if this row is a heading."""
        separator = separator_of(row.text) or ","
        titles = [*map(column_name, split_cells(row.text, separator))]
        names = (*game.position, *game.extras)
        found = {name: _places_of(name, titles, names) for name in names}
        places = {name: where[0] for name, where in found.items() if where}
        is_sentence = separator == " " and len(titles) > len(places) + 2
        if is_sentence or not places.keys() >= {*game.position} or any(map(str.isdigit, titles)):
            return None
        for name, where in found.items():
            if len(where) > 1:
                raise table.error(
                    row, f"{name} may be column {where[0] + 1} or {where[1] + 1}; rename one"
                )
        return Columns(table, game, row, places)

    def positions(self) -> Iterator[Any]:
        game = self.game
        if len(self._titles) == 1 and not game.is_numeric:  # each row is one list
            sample = [*islice(self._rows_below(), HEAD)]
            yield from PlainRows(self.table, game, sample).positions(self._rows_below())
            return
        # Most rows are naturals and simple labels, and need no further check.
        wanted = [*self._places.values()]
        cells = (_NATURAL if i in wanted else r"[\w.-]*+" for i in range(len(self._titles)))
        is_plain = re.compile(re.escape(self._separator).join(cells)).fullmatch
        has_plain_rows = game.is_numeric and len(wanted) == len(game.position)
        totals = _Totals()
        for row in self._rows_below():
            if has_plain_rows and is_plain(row.text):
                found = row.text.split(self._separator)
                self._refuse_total(row, labels := [found[i] for i in self._others])
                position = tuple([int(found[i]) for i in wanted])
            else:
                found = self._cells(row.text)
                labels = [found[i] for i in self._others if i < len(found)]
                self._refuse_total(row, found[:1] + labels if game.is_numeric else labels)
                position = self._read(row)
            if self._others and game.is_numeric and totals.is_sum(position, any(labels)):
                raise self._total_doubt(row)
            yield position

    def is_filled(self, row: Record) -> bool:
        """Tell whether a row has a position, and not only cells that may stay empty."""
        cells = self._cells(row.text)
        has_cell = any(cells[place] for place in self._places.values() if place < len(cells))
        return has_cell and self.can_read(row)

    def _rows_below(self) -> Iterator[Record]:
        """Yield the rows of data. Files that were joined repeat their heading."""
        for written in self.table.rows(with_comments=True):
            if written.number > self.heading.number and written.text != self.heading.text:
                row = self._with_label(written) if written.comment else written
                if row.text:
                    yield row

    def _with_label(self, row: Record) -> Record:
        """Return the row with its # as text, if that is in a label such as "game #2"."""
        whole = row._replace(text=row.text + row.comment, comment="")
        column = len(self._cells(row.text + "_")) - 1
        is_label = column in self._others and self._separator != " "
        if not is_label or row.comment.startswith("# ") or not self.can_read(whole):
            return row
        if not row.text:
            remedy = "put a space after the #, or the label in quotes"
            raise self.table.ambiguity(row, "a comment", "a position with a label", remedy)
        return whole

    def _cells(self, text: str) -> list[str]:
        if self._separator == " ":
            return split_cells(text, separator_of(text) or " ")
        return split_cells(text, self._separator)

    def _position(self, text: str) -> Any:
        game, width = self.game, len(self._titles)
        cells = self._cells(text)
        # A row that just ends early, with no separators, may lack any of its cells.
        is_short = len(self._cells(text + "_")) < width and max(self._places.values()) >= len(cells)
        if len(cells) > width or (len(cells) < width and self._separator == " "):
            raise GrundyError(f"it has {len(cells)} cells, but the heading has {width}")
        named: dict[str, Any] = {}
        for name, place in self._places.items():
            cell = cells[place] if place < len(cells) else ""
            if game.collections.get(name) is str or (cell and cell in game.choices(name)):
                named[name] = cell
            elif name in game.heaps or name in game.collections:
                if not cell and is_short:
                    raise GrundyError(f"{name} is missing; write () for none")
                named[name] = _numbers_in(cell)
            elif cell:
                named[name] = read_cell(_BOOLEANS.get(cell.lower(), cell), self._separator)
            elif name in game.position:
                raise GrundyError(f"{name} is empty")
        return named


def _places_of(name: str, titles: list[str], names: Sequence[str]) -> list[int]:
    if name in titles:
        return [i for i, title in enumerate(titles) if title == name]
    return [i for i, it in enumerate(titles) if it.lower() == name.lower() and it not in names]


class _Totals:
    """Spots a row of totals that has no label, below rows that all have one."""

    def __init__(self) -> None:
        self._sums: Sequence[int] = ()
        self._count, self._are_labelled = 0, True

    def is_sum(self, position: Any, is_labelled: bool) -> bool:
        if not self._are_labelled:
            return False
        values = position.values() if isinstance(position, dict) else position
        numbers = [value for value in values if type(value) is int]
        if not is_labelled:
            self._are_labelled = False
            return self._count > 1 and numbers == self._sums
        self._sums = [*map(operator.add, self._sums, numbers)] if self._count else numbers
        self._count += 1
        return False
