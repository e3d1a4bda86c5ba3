"""Wythoff's game (1907), and Fraenkel's k-Wythoff (1982)."""

from collections.abc import Iterator

from grundy.catalog.entry import Entry, Known, Listed, constants_between, family, points

__all__ = ["ENTRY", "is_pair", "wythoff"]


def wythoff(x: int, y: int, *, k: int = 1) -> Iterator[tuple[int, int]]:
    """Take any number from one heap, or from both heaps amounts that differ by less than k. Who
    cannot move loses."""
    for taken in range(1, x + 1):
        yield x - taken, y
    for taken in range(1, y + 1):
        yield x, y - taken
    for more in range(1 - k, k):
        for taken in range(max(1, 1 - more), min(x, y - more) + 1):
            yield x - taken, y - taken - more


def is_pair(x: str, y: str) -> str:
    """Return the claim that two numbers are a losing position of Wythoff's game."""
    gap = f"abs({x} - ({y}))"
    return f"(min({x}, {y}) == ({gap} + isqrt(5 * {gap} ** 2)) // 2)"


_N = "(abs(x - y) // k)"
_FRAENKEL = (
    f"(x - y) % k != 0 or min(x, y) != ((2 - k) * {_N} + isqrt((k * k + 4) * {_N} ** 2)) // 2"
)
ENTRY = Entry(
    family(wythoff, constants_between("xy", 1, 100)),
    (
        Known("min(x, y) != floor(abs(x - y) * (1 + sqrt(5)) / 2)", "Wythoff"),
        *(Known(_FRAENKEL, "Fraenkel", {"k": k}) for k in (2, 3)),
    ),
    (
        Listed(24, losses=points("0,0 1,2 3,5 4,7 6,10 8,13 9,15 11,18 12,20 14,23"), is_all=True),
        Listed(18, {"k": 2}, losses=points("0,0 1,3 2,6 4,10 5,13 7,17"), is_all=True),
        Listed(22, {"k": 3}, losses=points("0,0 1,4 2,8 3,12 5,17 6,21"), is_all=True),
    ),
)
