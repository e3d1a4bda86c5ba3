"""Exact numbers and points for the geometric families: reading users' own, and printing them."""

import math
import numbers
import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

from grundy.errors import GrundyError, TooLargeError, shorten

__all__ = ["Point", "is_list", "listed", "read_count", "read_number", "written"]

Point: TypeAlias = tuple[Fraction, ...]

MAX_DIGITS = 60
SIMPLE_DENOMINATOR = 10**6
_NUMBER = re.compile(r"\s*[-+]?(\d+/0*[1-9]\d*|(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?)\s*")


def is_list(value: Any) -> bool:
    """Tell whether `value` holds items, as a tuple, a set or an array does and text does not."""
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def read_number(value: Any, what: str) -> Fraction:
    """Read a float as its decimal digits, or as a simple fraction if they repeat like one.

    >>> [str(read_number(value, "x")) for value in (1 / 3, 0.1, "3/2", 2)]
    ['1/3', '1/10', '3/2', '2']
    """
    if isinstance(value, numbers.Rational) and not isinstance(value, bool):
        number = Fraction(int(value.numerator), int(value.denominator))
    elif isinstance(value, float) and math.isfinite(value):
        number = Fraction(value).limit_denominator(SIMPLE_DENOMINATOR)
        if float(number) != value or float(f"{value:.12g}") == value:
            number = Fraction(str(value))
    elif isinstance(value, str | Decimal | numbers.Real) and _NUMBER.fullmatch(str(value)[:999]):
        number = Fraction(str(value)[:999])
    else:
        raise GrundyError(f"{what} must be a number such as 2, 0.25 or 3/2, not {shorten(value)}")
    if max(abs(number.numerator), number.denominator) >= 10**MAX_DIGITS:
        raise TooLargeError(f"{what} has more than {MAX_DIGITS} digits")
    return number


def read_count(value: Any, what: str, most: int) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or int(value) < 1:
        shown = value if isinstance(value, Fraction) else shorten(value)
        raise GrundyError(f"{what} must be a whole number, 1 or more, not {shown}")
    if int(value) > most:
        raise TooLargeError(f"{what} is {shorten(value)}; the limit is {most:,}")
    return int(value)


def written(point: Sequence[Fraction | int]) -> str:
    return str(point[0]) if len(point) == 1 else f"({', '.join(map(str, point))})"


def listed(points: Sequence[Sequence[Fraction | int]], most: int = 12) -> str:
    more = [f"and {len(points) - most:,} more"] if len(points) > most else []
    return ", ".join([*map(written, points[:most]), *more])
