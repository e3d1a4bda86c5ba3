"""The cells and sets of well-known boards. On a grid, b3 is in column 2 and row 3."""

import itertools
import re
import string
from collections.abc import Iterable, Iterator
from typing import Any

from grundy.errors import GrundyError, shorten

__all__ = ["MAX_SIDE", "avoidance_sets", "copies", "grid", "hex_neighbours", "read_shape", "turned"]

Shape = frozenset[tuple[int, int]]
MAX_SIDE = len(string.ascii_lowercase)
HEX_STEPS = ((1, 0), (-1, 0), (0, 1), (0, -1), (1, -1), (-1, 1))


def grid(columns: int, rows: int) -> dict[tuple[int, int], str]:
    letters = string.ascii_lowercase
    return {(x, y): f"{letters[x]}{y + 1}" for y in range(rows) for x in range(columns)}


def hex_neighbours(side: int) -> dict[str, list[str]]:
    names = grid(side, side)
    return {
        name: [names[x + dx, y + dy] for dx, dy in HEX_STEPS if (x + dx, y + dy) in names]
        for (x, y), name in names.items()
    }


def read_shape(text: Any) -> Shape:
    digits = re.sub(r"[\s,()]", "", str(text))
    if not re.fullmatch(r"([0-9][0-9])+", digits):
        raise GrundyError(
            f"a shape lists its cells as pairs of digits, as in 00,01,10, not {shorten(text)}"
        )
    return frozenset(zip(map(int, digits[::2]), map(int, digits[1::2]), strict=True))


def turned(shape: Shape) -> Iterator[Shape]:
    """Yield the shape rotated and reflected in all eight ways."""
    for a, b in itertools.product((1, -1), repeat=2):
        yield frozenset((a * x, b * y) for x, y in shape)
        yield frozenset((a * y, b * x) for x, y in shape)


def copies(shapes: Iterable[Shape], columns: int, rows: int, is_torus: bool) -> list[list[str]]:
    """Return every shift of the shapes that fits; on a torus, that does not overlap itself."""
    names, found = grid(columns, rows), {}
    for shape, (x, y) in itertools.product(shapes, names):
        left, top = min(shape)
        places = {(x + dx - left, y + dy - top) for dx, dy in shape}
        places = {(a % columns, b % rows) for a, b in places} if is_torus else places
        if len(places) == len(shape) and places <= names.keys():
            found[frozenset(places)] = [names[place] for place in sorted(places)]
    return [*found.values()]


def avoidance_sets(n: int) -> list[tuple[int, ...]]:
    """Return the sets on 0..n-1 of a transitive avoidance game that the first player wins.

    They are all sets of one size but the good ones, which the first player can be sure to get.
    """
    if n % 4 == 2 and n >= 6:
        return [one for one in itertools.combinations(range(n), n // 2) if not _is_good(one)]
    buckets = next((p for p in range(3, n, 2) if n % 2 and n % p == 0), None)
    if buckets is None:
        raise GrundyError(
            f"there is a construction for odd n that are not prime, and for 6, 10, 14, ...; not {n}"
        )
    most, filled = (n // buckets + 1) // 2, (buckets + 1) // 2
    good = [0] * (buckets - filled) + [most] * filled
    return [
        one
        for one in itertools.combinations(range(n), most * filled)
        if sorted(sum(cell % buckets == at for cell in one) for at in range(buckets)) != good
    ]


def _is_good(half: tuple[int, ...]) -> bool:
    """The cells 2i and 2i + 1 are a pair, and `half` has as many cells as there are pairs."""
    pairs = len(half)
    counts = [(2 * i in half) + (2 * i + 1 in half) for i in range(pairs)]
    if 2 not in counts:
        return sum(cell % 2 for cell in half) % 2 == 1
    return counts.count(2) == 1 and (counts.index(0) - counts.index(2)) % pairs <= pairs // 2
