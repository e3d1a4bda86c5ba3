"""Whole numbers from a text or CSV file."""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from grundy.errors import GrundyError, shorten
from grundy.readers.cell_numbers import is_grouped, read_cell, without_groups
from grundy.readers.delimited import Record, Table, is_total, separator_of, split_cells
from grundy.readers.judge_layouts import Layout, count_in, layout_of

__all__ = ["read_numbers"]

_PLAIN = re.compile(r"N(?:[ ]+N)*+ *".replace("N", "(?:0|-?[1-9][0-9]{0,999}+)"))
_ONE_LIST = "delete what is no part of the list, or write all the numbers in one line"


def read_numbers(path: Path) -> tuple[list[int], str | None]:
    """Return the numbers, in rows or a column below any titles, and a note on how they were read.

    A lone number above one line of that many numbers is a judge's count.
    """
    table = Table(path)
    head = table.head
    titles = _count_titles(table, head)
    if titles == len(head):
        raise GrundyError(f"{path}: there is no number in this file")
    notes = [
        f"line {row.number} of {path} was read as a title"
        for row in head[:titles]
        if re.search(r"\d", row.text)
    ]
    _require_one_list(table, head[titles - 1] if titles else None, head[titles:])
    numbers: list[int] = []
    for row in islice(table.rows(), titles, None):
        try:
            numbers += _numbers_in(row.text)
        except GrundyError as error:
            if is_total(_cells(row.text)[0]):
                raise table.error(row, f"{error}; start a row of totals with #") from None
            raise table.error(row, error) from None
    if _has_count(table, lambda: islice(table.rows(), titles, None), len(numbers)):
        notes.append(f"line {head[titles].number} of {path} was read as the count of the numbers")
        del numbers[0]
    return numbers, "; ".join(notes) or None


def _count_titles(table: Table, head: list[Record]) -> int:
    for place, row in enumerate(head):
        try:
            _numbers_in(row.text)
        except GrundyError:
            if table.is_title(row, head[place + 1] if place + 1 < len(head) else None):
                continue
        return place
    return len(head)


def _require_one_list(table: Table, heading: Record | None, rows: list[Record]) -> None:
    """Refuse a table whose columns mean different things, or whose commas may be in numbers."""
    cells = [_cells(row.text) for row in rows]
    widths = {*map(len, cells)}
    if heading is not None:
        separator = separator_of(rows[0].text) or ","
        columns = len(split_cells(heading.text.lstrip(" |"), separator))
        filled = len([*filter(None, split_cells(heading.text, separator))])
        is_sentence = separator == " " and (len(rows) == 1 or len(widths) > 1)
        if len(cells[0]) > 1 and len(cells[0]) in (columns, filled) and not is_sentence:
            raise table.error(
                rows[0],
                f"the heading has {len(cells[0])} columns; keep only the numbers' one, "
                f"or start line {heading.number} with # if all of them count",
            )
    is_column = all(
        len(own) == 1 or is_grouped(row.text) for row, own in zip(rows, cells, strict=True)
    )
    for row, own in zip(rows, cells, strict=True):
        if len(own) > 1 and is_column and (heading is not None or 1 in widths):
            is_counted = len(rows) == 2 and count_in(rows[0]) == len(own)
            if not is_counted:
                remedy = f"write {without_groups(row.text)}, or the numbers in brackets"
                raise table.ambiguity(row, "one number", "several", remedy)
    firsts = [own[0] for own in cells]
    is_indexed = firsts in ([*map(str, range(start, start + len(rows)))] for start in (0, 1))
    if is_indexed and len(rows) > 2 and widths == {2}:
        raise table.ambiguity(
            rows[0], "two of the numbers", "a row's index and a number", _ONE_LIST
        )


def _has_count(table: Table, rows: Callable[[], Iterator[Record]], total: int) -> bool:
    """Tell whether the first of the `total` numbers counts the others; raise if ambiguous."""
    first, *others = islice(rows(), 3)
    if not others:
        return False
    if count_in(first) == total - 1:
        if len(others) == 1 and total > 2:
            return True
        raise table.ambiguity(first, "one of the numbers", "a judge's count of them", _ONE_LIST)
    sizes = _numbers_in(first.text)
    is_n_and_k = len(others) == 1 and len(sizes) == 2 and sizes[1] == total - 2 != 2
    if is_n_and_k or layout_of(rows) in (Layout.JUDGE, Layout.LENGTHS):
        raise table.ambiguity(
            first, "a part of the list", "the start of a judge's input", _ONE_LIST
        )
    return False


def _cells(text: str) -> list[str]:
    text = text.strip()
    if not re.fullmatch(r"\(\d+\)", text):  # in accounts, (3) is negative
        text = _without_closer(re.sub(r"^[(\[{]", "", text))
    separator = separator_of(text) or ","
    return [cell for cell in split_cells(text, separator) if cell] or [text]


def _without_closer(text: str) -> str:
    """Drop the bracket that ends a list, which may have begun in an earlier line."""
    is_unmatched = len(re.findall(r"[)\]}]", text)) > len(re.findall(r"[(\[{]", text))
    return re.sub(r"[)\]}][,;\s]*$", "", text) if is_unmatched else text


def _numbers_in(text: str) -> list[int]:
    if _PLAIN.fullmatch(text):
        return [*map(int, text.split())]
    if not re.search(r"[^\s()\[\]{},]", text):
        return []
    numbers: list[int] = []
    separator = separator_of(text.strip("[](){} ")) or ","
    has_bare_commas = separator == "," and '"' not in text
    for cell in _cells(text):
        if has_bare_commas and " " in cell and is_grouped(cell):
            raise GrundyError(f"{shorten(cell)} may be one number or several; use one separator")
        value = read_cell(cell, separator)
        is_spaced = isinstance(value, tuple) and "," not in cell
        members = value if is_spaced else [value]
        if any(type(member) is not int for member in members):
            raise GrundyError(f"{shorten(cell, 40)} is not a whole number written in full")
        numbers += members
    return numbers
