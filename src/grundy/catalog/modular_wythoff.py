"""m-modular Wythoff (Khovanova and Niu, arXiv:1608.01025)."""

from collections.abc import Iterator

from grundy.catalog.entry import Entry, Known, Listed, constants_between, family
from grundy.catalog.wythoff import is_pair

__all__ = ["ENTRY"]


def modular_wythoff(x: int, y: int, *, m: int = 3) -> Iterator[tuple[int, int]]:
    """Take any number from one heap, or from both heaps amounts that are equal modulo m. Who cannot
    move loses."""
    for taken in range(1, x + 1):
        yield x - taken, y
    for taken in range(1, y + 1):
        yield x, y - taken
    for i in range(1, x + 1):
        for j in range(1, y + 1):
            if (i - j) % m == 0:
                yield x - i, y - j


_COUNTS = {1: 1, 2: 3, 3: 3, 4: 5, 5: 7, 6: 7, 7: 9, 8: 9, 9: 11, 10: 13}
ENTRY = Entry(
    family(modular_wythoff, constants_between("xy", 1, 1_000)),
    tuple(
        Known(f"not {is_pair('x', 'y')} or min(x, y) >= m", "Khovanova and Niu", {"m": m})
        for m in (2, 5)
    ),
    tuple(Listed(24, {"m": m}, count) for m, count in _COUNTS.items()),
)
