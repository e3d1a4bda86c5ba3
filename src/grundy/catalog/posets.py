"""Poset games: any order, Chomp, and the divisor game."""

from math import prod

from grundy.catalog.entry import Entry, require_whole
from grundy.errors import GrundyError
from grundy.rules.definition import game
from grundy.rules.instances import Instance

__all__ = ["ENTRIES"]

_SAMPLE = "a<c,b<c,b<d"
MAX_FLIPS = 6


@game
def poset(*, edges: str = _SAMPLE, file: str | None = None, flipped: int = 0) -> Instance:
    """Take an element of an order, and all that lies above it. Who cannot move loses. Give the
    edges, or a file with one a line. flipped=1 reverses the winner, by Kalinich's method."""
    from grundy.families.posets import Poset
    from grundy.families.posets.chains import parse_edges

    flipped = int(flipped) if isinstance(flipped, bool) else flipped
    require_whole(0, MAX_FLIPS, flipped=flipped)
    if file in (None, "None"):
        order = Poset(parse_edges(edges) if isinstance(edges, str) else edges)
    elif edges == _SAMPLE:
        order = Poset(file)
    else:
        raise GrundyError("give either edges or a file, not both")
    for _ in range(flipped):
        order = order.flipped()
    return order


@game
def chomp(*, rows: int = 4, columns: int = 7) -> Instance:
    """Bite the square (row, column) from a bar of chocolate, with all whose row and column are at
    least as large. Who must eat the poisoned square (1, 1) loses."""
    from grundy.families.posets import Poset
    from grundy.families.posets.orders import require_size

    require_whole(1, 10_000, rows=rows, columns=columns)
    require_size(rows * columns - 1)
    squares = [(r, c) for r in range(1, rows + 1) for c in range(1, columns + 1)][1:]
    nearer = (((r - 1, c), (r, c - 1)) for r, c in squares)
    edges = [(one, square) for square, two in zip(squares, nearer, strict=True) for one in two]
    return Poset([(lower, upper) for lower, upper in edges if prod(lower) > 1], squares)


@game
def divisors(*, n: int = 360) -> Instance:
    """Name a divisor of n, but no multiple of one that was named before. Who must name 1 loses."""
    import flint

    from grundy.families.posets import Poset
    from grundy.families.posets.orders import require_size

    require_whole(1, 10**30, n=n)
    powers = [(int(prime), int(power)) for prime, power in flint.fmpz(n).factor()]
    require_size(prod(power + 1 for _, power in powers) - 1)
    found = [1]
    for prime, power in powers:
        found = [d * prime**k for d in found for k in range(power + 1)]
    named = sorted(found)[1:]
    return Poset(
        [(d, d * prime) for d in named for prime, _ in powers if n % (d * prime) == 0], named
    )


ENTRIES = (Entry(poset), Entry(chomp), Entry(divisors))
