"""Two relatives of Wythoff's game on three piles."""

from collections.abc import Iterator
from itertools import product

from grundy.catalog.entry import Entry, Listed, constants_between, family, points

__all__ = ["ENTRIES"]


def equal_pair_wythoff(a: int, b: int, c: int) -> Iterator[tuple[int, int, int]]:
    """Take any amounts from at most two piles, or from all three if two of the amounts are equal.
    Who cannot move loses."""
    for i, j, k in product(range(a + 1), range(b + 1), range(c + 1)):
        if i + j + k > 0 and (0 in (i, j, k) or i in (j, k) or j == k):
            yield a - i, b - j, c - k


def tribonacci_game(a: int, b: int, c: int) -> Iterator[tuple[int, int, int]]:
    """With the piles in rising order, take any amounts from at most two; or from all three, the
    largest amount no more than the other two together; or s, s and over 2*s, unless that leaves
    the third pile strictly between the first and the second. Who cannot move loses."""
    a, b, c = sorted((a, b, c))
    for i, j, k in product(range(a + 1), range(b + 1), range(c + 1)):
        is_balanced = i <= j + k and j <= i + k and k <= i + j
        is_twinned = (i in (j, k) or j == k) and not a - i < c - k < b - j
        if i + j + k > 0 and (0 in (i, j, k) or is_balanced or is_twinned):
            yield a - i, b - j, c - k


def _open() -> str:
    return "no formula is known; the losses use each number once up to 785, but 786 twice"


ENTRIES = (
    Entry(
        family(equal_pair_wythoff, constants_between("abc", 0, 0), remarks=_open),
        (),
        (Listed(26, losses=points("000 123 4,7,10 5,9,13 6,11,16 8,15,22"), is_all=True),),
    ),
    Entry(  # Duchêne and Rigo, 2008
        family(tribonacci_game, constants_between("abc", 0, 0)),
        (),
        (Listed(29, losses=points("000 124 3,6,11 5,9,17 7,13,24 8,15,28"), is_all=True),),
    ),
)
