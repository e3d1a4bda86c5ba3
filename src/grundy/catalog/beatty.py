"""Games whose losses are the Beatty pairs of [1; k, 1, k, ...].

The target is from Larsson and Weimerskirch (arXiv:1302.0271). The moves are reconstructed to meet
it, and may differ in wording from theirs.
"""

from collections.abc import Iterator

from grundy.catalog.entry import Entry, Known, Listed, constants_between, family, points
from grundy.catalog.wythoff import wythoff

__all__ = ["ENTRY"]


def beatty(x: int, y: int, *, k: int = 2) -> Iterator[tuple[int, int]]:
    """The moves of wythoff with this k, and for each r < k a sequence of further moves: from
    (f, g) = (0, r + 1), repeat f, g = f + g, k*f + (k + 1)*g + r and take f and g - 1."""
    yield from wythoff(x, y, k=k)
    for r in range(1, k):
        f, g = r + 1, (k + 1) * (r + 1) + r
        while f <= min(x, y):
            if g - 1 <= y:
                yield x - f, y - (g - 1)
            if g - 1 <= x:
                yield x - (g - 1), y - f
            f, g = f + g, k * f + (k + 1) * g + r


_ROOT = "sqrt(k * k + 4 * k)"
_N = f"floor((min(x, y) + 1) * ({_ROOT} - k) / 2)"
_PAIR = f"(floor({_N} * (k + {_ROOT}) / (2 * k)), floor({_N} * (k + 2 + {_ROOT}) / 2))"
_PAIRS = {
    2: "0,0 1,3 2,7 4,11 5,14 6,18 8,22 9,26",
    3: "0,0 1,4 2,9 3,14 5,19 6,23 7,28 8,33",
    4: "0,0 1,5 2,11 3,17 4,23 6,29 7,34 8,40",
}
ENTRY = Entry(
    family(beatty, constants_between("xy", 1, 12)),
    (Known(f"(min(x, y), max(x, y)) != {_PAIR}", "Larsson and Weimerskirch", {"k": 2}),),
    tuple(
        Listed(points(text)[-1][1] + 1, {"k": k}, losses=points(text), is_all=True)
        for k, text in _PAIRS.items()
    ),
)
