"""Wythoff's game with a set of terminal positions (Renard and Rigo, arXiv:2512.11601)."""

from collections.abc import Iterator

from grundy.catalog.entry import Entry, Known, Listed, constants_between, family, points
from grundy.catalog.wythoff import is_pair, wythoff

__all__ = ["ENTRY"]


def terminal_wythoff(x: int, y: int, *, size: int = 2) -> Iterator[tuple[int, int]]:
    """Wythoff's game, but there is no move once x + y <= size: who gets there wins."""
    if x + y > size:
        yield from wythoff(x, y)


_PAIRS = {
    1: "2,4 3,6 5,9 7,12 8,14 10,17 11,19 13,22",
    2: "3,6 4,8 5,10 7,13 9,16 11,19 12,21 14,24",
    3: "4,8 5,10 6,12 7,14 9,17 11,20 13,23 15,26",
    4: "5,10 6,12 7,14 8,16 9,18 11,21 13,24 15,27",
}
ENTRY = Entry(
    family(terminal_wythoff, constants_between("xy", 0, 10**6)),
    (Known(f"x + y > 1 and not {is_pair('x + 1', 'y + 1')}", "Renard and Rigo", {"size": 1}),),
    tuple(Listed(28, {"size": size}, losses=points(text)) for size, text in _PAIRS.items()),
)
