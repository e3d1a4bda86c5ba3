"""Whole numbers from a text or CSV file."""

import csv
import re
from pathlib import Path

from grundy.errors import GrundyError, shorten
from grundy.reading.text import decode, read_bytes

__all__ = ["read_numbers"]

_COMMENT = re.compile(r"#(?!N/A|[A-Z/0]+[!?]).*|^```.*")  # not a spreadsheet's #VALUE!
_PLAIN = re.compile(r"[-+]?(?:0|[1-9]\d{0,999})(?:[.,]00?)?")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([,'\s])\d{3}(?:\1\d{3}){0,300}(?:\.00?)?")
_NO_NUMBER = re.compile(r"\W*(nan|inf|infinity|n/?a|null|none)\b", re.IGNORECASE)
_SIGNS = str.maketrans({"\u2212": "-", "\u2013": "-", "\ufeff": None, "\x1a": None})


def read_numbers(path: Path) -> tuple[list[int], str | None]:
    """Return the numbers, in rows or a column below any titles, and a note on how they were read.

    A lone number above one line of that many numbers is a judge's count.
    """
    rows: list[tuple[int, list[int]]] = []
    columns, notes = 0, []
    for number, line in enumerate(decode(read_bytes(path)).translate(_SIGNS).splitlines(), 1):
        line = _COMMENT.sub("", line).strip()
        try:
            if not rows and _is_title(line):
                columns = len(_split(line)) or columns
                if re.search(r"\d", line):
                    notes.append(f"line {number} of {path} was read as a title")
            elif not rows and len(_split(line)) == columns > 1:
                raise GrundyError(f"the heading has {columns} columns; keep only the numbers' one")
            elif cells := _cells(line, columns == 1):
                rows.append((number, [*map(_whole, cells)]))
        except (GrundyError, csv.Error) as error:
            raise GrundyError(f"{path}, line {number}: {error}") from None
    match rows:
        case []:
            raise GrundyError(f"{path}: there is no number in this file")
        case [(number, [count]), (_, numbers)] if count == len(numbers) > 1:
            notes.append(f"line {number} of {path} was read as the count of the numbers")
            del rows[0]
    return [one for _, row in rows for one in row], "; ".join(notes[-3:]) or None


def _is_title(line: str) -> bool:
    is_wordy = re.match(r"[^\w#]*[^\W\d]", line) or not re.search(r"[\d#]", line)
    return bool(is_wordy) and not _NO_NUMBER.match(line)


def _split(line: str) -> list[str]:
    bare = re.sub('"[^"]*"', "", line)
    separator = next((one for one in "\t;|," if one in bare), ",")
    quoted = csv.reader([line], delimiter=separator, skipinitialspace=True)
    cells = next(quoted) if '"' in line else line.split(separator)  # csv limits a cell's length
    return [cell.strip() for cell in cells if cell.strip()]


def _cells(line: str, is_headed: bool) -> list[str]:
    if is_headed and _GROUPED.fullmatch(line):
        raise GrundyError(f"{shorten(line)} may be one number or several; write 1000, not 1,000")
    is_list = not re.fullmatch(r"\(\d+\)", line)  # in accounts, (3) is negative
    cells = _split(line.strip("[](){}") if is_list else line)
    if '"' in line or re.search("[;|\t\xa0\u202f]", line):
        return cells
    return [word for cell in cells for word in cell.split()]


def _whole(cell: str) -> int:
    if _PLAIN.fullmatch(cell):
        return int(re.split("[.,]", cell)[0])
    if _GROUPED.fullmatch(cell):
        return int(re.sub(r"[,'\s]", "", cell.partition(".")[0]))
    hint = "; write 1000, not 1,000 or 1 000" * bool(re.fullmatch(r"0\d\d", cell))
    raise GrundyError(f"{shorten(cell, 40)} is not a whole number written in full{hint}")
