"""Blocking Wythoff Nim (Larsson, arXiv:1010.5816), and its cellular automaton."""

from collections.abc import Iterator
from typing import Any

from grundy.catalog.entry import (
    Entry,
    Known,
    Listed,
    constants_between,
    family,
    points,
    require_whole,
)
from grundy.catalog.wythoff import is_pair, wythoff
from grundy.rules.vocabulary import MAX_BLOCKING

__all__ = ["ENTRY", "cellular_automaton"]

MAX_SIDE = 10_000
# (steps back in x, in y): the weight of the count there, and of whether it is a loss
_RULE = {
    (1, 0): (1, 1),
    (0, 1): (1, 1),
    (1, 1): (0, -1),
    (2, 1): (-1, -2),
    (1, 2): (-1, -2),
    (2, 2): (1, 3),
}


def blocking_wythoff(x: int, y: int, *, k: int = 2) -> Iterator[tuple[int, int]]:
    """Wythoff's game, but before each move the opponent may forbid up to k - 1 options."""
    yield from wythoff(x, y)


def cellular_automaton(k: int, side: int) -> Any:
    """Return an array of how many options of each position are losses; fewer than k is a loss.

    Cook, Larsson and Neary (arXiv:1506.01431) found that each count follows from six neighbours.
    The rule here is derived from the game, and may differ in form from theirs.

    >>> (cellular_automaton(2, 4) < 2).astype(int).tolist()
    [[1, 1, 0, 0], [1, 0, 0, 1], [0, 0, 1, 0], [0, 1, 0, 0]]
    """
    import numpy as np

    require_whole(1, MAX_BLOCKING, k=k)
    require_whole(1, MAX_SIDE, side=side)
    counts = np.zeros((side + 2, side + 2), dtype=np.int32)  # with a margin, which is never lost
    is_lost = np.zeros(counts.shape, dtype=bool)
    for total in range(2 * side - 1):
        x = np.arange(max(0, total - side + 1), min(total, side - 1) + 1) + 2
        y = total + 4 - x
        counts[x, y] = sum(
            of_count * counts[x - i, y - j] + of_loss * is_lost[x - i, y - j]
            for (i, j), (of_count, of_loss) in _RULE.items()
        )
        is_lost[x, y] = counts[x, y] < k
    return counts[2:, 2:]


def _remarks(k: int) -> str | None:
    return "for k >= 5 this is an open problem" if k >= 5 else None


_GAP = "max(x, y) - 2 * min(x, y)"
_DOUBLED = f"min(x, y) > 0 and x % 2 == y % 2 == 0 and {is_pair('x // 2 - 1', 'y // 2 - 1')}"
_COUNTS = {1: 77, 2: 138, 3: 199, 4: 234, 5: 303, 10: 586, 100: 5380}
ENTRY = Entry(
    family(
        blocking_wythoff, constants_between("xy", 1, MAX_BLOCKING), blocks="k", remarks=_remarks
    ),
    (
        Known(f"not (x + y == 0 or {_GAP} == 1 or {_DOUBLED})", "Larsson", {"k": 2}),
        Known(f"x + y > 0 and {_GAP} not in (1, 2)", "Larsson", {"k": 3}),
    ),
    (
        *(Listed(100, {"k": k}, count) for k, count in _COUNTS.items()),
        Listed(10, {"k": 4}, losses=points("00 01 02 03 11 14 15 23 26 27 38 39 46")),
        Listed(10, {"k": 5}, losses=points("00 01 02 03 04 11 12 15 16 24 27 28 33")),
    ),
)
