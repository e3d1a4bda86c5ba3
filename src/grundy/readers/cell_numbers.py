"""Numbers in the cells of a table: as spreadsheets write them, or as they are typed."""

import re
from typing import Any

from grundy.errors import GrundyError, shorten
from grundy.readers.typed_values import in_ascii, read_coordinates

__all__ = ["SPREADSHEET_ERROR", "is_grouped", "read_cell", "without_groups"]

SPREADSHEET_ERROR = re.compile(r"#(?:N/A|[A-Z/0]+[!?]|NV\b|Error\b)|Err:\d{3}")

_WHOLE = re.compile(r"([-+]?(?:0|[1-9][0-9]{0,3999}))(?:[.,](?:00?|0{4,}))?")
_GROUPED = re.compile(r"([-+]?[1-9]\d{0,2}([,.'\s])\d{3}(?:\2\d{3}){0,300})(?:(?!\2)[.,]0+)?")
_SCIENTIFIC = re.compile(r"([-+]?\d)(?:[.,](\d+))?[eE]\+?(\d{1,2})")
_DECIMAL = re.compile(r"[-+]?\d*[.,]?\d+(?:[eE][-+]?\d+)?")
_DATE = re.compile(r"\d+(?:-\d+)+|\d+([/.])\d+\1\d+")


def is_grouped(text: str) -> bool:
    """Tell whether the text could be one number with its thousands set apart, as 1,234 is."""
    return _GROUPED.fullmatch(text) is not None


def without_groups(text: str) -> str:
    return re.sub(r"[,.'\s]", "", text)


def read_cell(cell: str, separator: str) -> Any:
    """Return the value in a cell of a table that has this `separator`.

    >>> [read_cell(cell, ",") for cell in ("1,000", "7.0", "10**3", "1.5E+1")]
    [1000, 7, 1000, 15]
    """
    cell = in_ascii(cell)
    if match := _WHOLE.fullmatch(cell):
        return int(match[1])
    if match := _GROUPED.fullmatch(cell):
        decimal_marks = ".," if separator == ";" else "."
        if match[2] in decimal_marks and re.fullmatch(r"[-+]?\d+.\d{3}", cell):
            raise GrundyError(
                f"{shorten(cell)} may be {without_groups(cell)} or a decimal; "
                "write the whole number with digits only"
            )
        return int(without_groups(match[1]))
    if (match := _SCIENTIFIC.fullmatch(cell)) and _has_all_digits(match[2] or "", int(match[3])):
        return int(match[1] + (match[2] or "")[: int(match[3])])
    if SPREADSHEET_ERROR.match(cell):
        raise GrundyError(f"{shorten(cell)} is a spreadsheet's error")
    if _DECIMAL.fullmatch(cell) and not cell.isdigit():
        raise GrundyError(
            f"{shorten(cell, 40)} is not a whole number in full; "
            "a spreadsheet keeps its digits if the column is text"
        )
    if _DATE.fullmatch(cell):
        raise GrundyError(
            f"{shorten(cell, 40)} may be a calculation, or a date or a range; write the number"
        )
    if re.fullmatch(r"\(\d+\)", cell):
        raise GrundyError(f"{shorten(cell)} is not a whole number: in accounts it is negative")
    if cell.isalpha() and cell not in ("True", "False", "None"):
        raise GrundyError(f"{shorten(cell, 40)} is not a number")
    value, named = read_coordinates(cell, "the cell")
    if named:
        raise GrundyError(f"{shorten(cell, 40)} is not a number")
    return value


def _has_all_digits(decimals: str, exponent: int) -> bool:
    """Tell whether a number with these decimals is whole, and none of its digits is rounded."""
    # A float, such as NumPy writes with 18 decimals, holds 15 digits for sure.
    return exponent <= min(len(decimals), 14) and not decimals[exponent:].strip("0")
