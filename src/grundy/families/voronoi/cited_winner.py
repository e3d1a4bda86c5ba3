"""The argument for who wins on a rectangle, which is a published theorem."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from grundy.families.coordinates import Point
from grundy.kernel.argument import Argument, Obligation
from grundy.kernel.trust import rely_on
from grundy.limits.budget import Budget

__all__ = ["THEOREM", "CitedArgument", "centred_grid", "row"]

THEOREM = "the theorem of Byrne, Fekete, Kalcsics and Kleist"


def centred_grid(size: Point, columns: int, rows: int) -> tuple[Point, ...]:
    return tuple(
        (size[0] * (2 * i + 1) / (2 * columns), size[1] * (2 * j + 1) / (2 * rows))
        for j in range(rows)
        for i in range(columns)
    )


def row(size: Point, n: int) -> tuple[Point, ...]:
    """Return n points, evenly spaced along the middle of the longer side."""
    return centred_grid(size, n, 1) if size[0] >= size[1] else centred_grid(size, 1, n)


@dataclass(frozen=True)
class CitedArgument(Argument):
    """With n points each, White wins just if the aspect ratio is at least n, and then by the row.

    Only the theorem's conditions are checked. `white` is None if White has yet to play.
    """

    size: Point
    n: int
    white_wins: bool
    white: Sequence[Point] | None = None
    failures: ClassVar[Mapping[str, str]] = {
        "aspect-ratio": "the theorem names the other player",
        "row": "White's points are not the row",
    }

    def obligations(self, budget: Budget) -> Iterator[Obligation]:
        rely_on(THEOREM)
        is_long = max(self.size) >= self.n * min(self.size)
        yield Obligation("aspect-ratio", is_long != self.white_wins)
        if self.white is not None:
            yield Obligation("row", sorted(self.white) != sorted(row(self.size, self.n)))
