"""Octal and hexadecimal games (Guy and Smith, 1956), and Grundy's game."""

import re
from collections.abc import Iterator
from typing import Any

from grundy.catalog.entry import Entry, Known, Listed, Period, constants_between, family
from grundy.errors import GrundyError, shorten
from grundy.rules.vocabulary import Sum

__all__ = ["ENTRIES"]

MAX_DIGITS = 40
_DIGITS = "0123456789abcdef"


def octal(n: int, *, code: str = "0.77") -> Iterator[Any]:
    """Digit k after the point says how k may be taken from a heap: 1 if that empties it, 2 to leave
    one heap, 4 two, 8 three. Who cannot move loses. Also as octal:0.77"""
    for taken, digit in enumerate([_DIGITS.index(char) for char in code if char != "."]):
        rest = n - taken
        if (digit & 1 and rest == 0) or (digit & 2 and rest > 0):
            yield rest
        if digit & 4:
            for first in range(1, rest // 2 + 1):
                yield Sum(first, rest - first)
        if digit & 8:
            for first in range(1, rest // 3 + 1):
                for second in range(first, (rest - first) // 2 + 1):
                    yield Sum(first, second, rest - first - second)


def kayles(n: int) -> Iterator[Any]:
    """Knock down one pin, or two neighbours, from a row of n. Who cannot move loses."""
    yield from octal(n, code="0.77")


def dawson_chess(n: int) -> Iterator[Any]:
    """Mark one of n squares in a row, never beside a marked one. Who cannot move loses."""
    yield from octal(n, code="0.137")


def grundy_game(n: int) -> Iterator[Sum]:
    """Split a heap into two heaps of different sizes. Who cannot move loses."""
    for smaller in range(1, (n + 1) // 2):
        yield Sum(smaller, n - smaller)


def _prepare(code: Any) -> tuple[tuple[str, ...], dict[str, Any]]:
    match = re.fullmatch(rf"([048c]?)\.([0-9a-f]{{0,{MAX_DIGITS}}})", str(code).strip().lower())
    if not match or match[0] == ".":
        raise GrundyError(
            f"code must be 0, 4, 8 or C, a point, and up to {MAX_DIGITS} hexadecimal digits, as in "
            f"0.77, not {shorten(code)}"
        )
    return ("n",), {"code": f"{match[1] or 0}.{match[2].rstrip('0') or 0}"}


def _open() -> str:
    return "whether its nim-values ever repeat is an open problem"


_NONE = constants_between("n", 0, 0)
ENTRIES = (
    Entry(
        family(octal, _prepare),
        (
            Known(
                "n not in (0, 1, 15, 35) and n % 34 not in (5, 9, 21, 25, 29)",
                "Dawson's Kayles",
                {"code": "0.07"},
            ),
        ),
        periods=(
            Period((53,), (34,), {"code": "0.07"}),
            Period((105_351,), (149_459,), {"code": "0.16"}),
        ),
    ),
    Entry(family(kayles, _NONE), (Known("n > 0", "by symmetry"),), periods=(Period((71,), (12,)),)),
    Entry(family(dawson_chess, _NONE), periods=(Period((52,), (34,)),)),
    Entry(
        family(grundy_game, _NONE, remarks=_open),
        (),
        (Listed(51, losses=[(n,) for n in (0, 1, 2, 4, 7, 10, 20, 23, 26, 50)], is_all=True),),
    ),
)
