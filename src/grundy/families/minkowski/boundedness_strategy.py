"""A's strategy in the boundedness game."""

from fractions import Fraction
from typing import Any

from grundy.errors import GrundyError, shorten
from grundy.families.coordinates import Point, written
from grundy.families.minkowski.shapes import Moves, dot, read_point
from grundy.limits.budget import Budget

__all__ = ["WeightStrategy", "radius_of"]


def radius_of(moves: Moves) -> Fraction:
    """Return how far from the start, in any coordinate, `WeightStrategy` lets the position get.

    The position is the sum of weight times corner, less that of credit times point. A move gains
    weight only when it is the lightest, so none weighs more than 1 or less than 1 - n. A corner
    loses weight only when it is the heaviest of its move's k, so it stays above (1 - n)/k - 1.
    The weights add up to 0, or 1 in mid-round. Credits add up to 0 and stay above -1.
    """
    n = len(moves.a)
    weight = 1 + 2 * sum(n - 1 + len(move.points) for move in moves.a)
    owed = [move for move in moves.b if not move.is_convex]
    return weight * max(abs(x) for move in moves.a for point in move.points for x in point) + sum(
        2 * (len(move.points) - 1) * max(abs(x) for point in move.points for x in point)
        for move in owed
    )


class WeightStrategy:
    """Keeps B's picks as weights on the corners of A's moves, and names the lightest move.

    B must have no direction of escape.
    """

    def __init__(self, moves: Moves) -> None:
        self._moves = moves
        self._weights = [[Fraction(0)] * len(move.points) for move in moves.a]
        self._credits = [[Fraction(0)] * len(move.points) for move in moves.b]
        self._balances: dict[tuple[int, ...], list[tuple[Fraction, ...]]] = {}

    def __repr__(self) -> str:
        return f"<A's strategy, about to name move {self.move}>"

    @property
    def move(self) -> int:
        return min(range(len(self._weights)), key=lambda i: sum(self._weights[i]))

    def answer(self, picked: Any, named: int = 0) -> Point:
        moves = self._moves
        if type(named) is not int or not 0 <= named < len(moves.b):
            raise GrundyError(f"B's moves are 0 to {len(moves.b) - 1}, not {shorten(named)}")
        self._book(read_point(picked, "B's pick", moves.dimension))
        heaviest = [weights.index(max(weights)) for weights in self._weights]
        ours, theirs = self._balance(heaviest, named)
        for weights, corner, share in zip(self._weights, heaviest, ours, strict=True):
            weights[corner] -= share
        points, credits = moves.b[named].points, self._credits[named]
        if moves.b[named].is_convex:
            return tuple(dot(theirs, column) for column in zip(*points, strict=True))
        # A finite move lacks the average, so its points take turns in those proportions.
        credits[:] = [credit + share for credit, share in zip(credits, theirs, strict=True)]
        credits[due := credits.index(max(credits))] -= 1
        return points[due]

    def _book(self, point: Point) -> None:
        """Add B's point to the weights, as an average of the move's corners."""
        from grundy.families.minkowski.boundedness import average_weights

        move, weights = self._moves.a[self.move], self._weights[self.move]
        if point in move.points:
            weights[move.points.index(point)] += 1
        elif move.is_convex and (shares := average_weights([move.points], point, Budget())):
            weights[:] = [weight + share for weight, share in zip(weights, shares[0], strict=True)]
        else:
            raise GrundyError(f"{written(point)} is not in A's move {self.move}")

    def _balance(self, corners: list[int], named: int) -> list[tuple[Fraction, ...]]:
        """Return averages of those corners and of B's move that cancel."""
        from grundy.families.minkowski.boundedness import average_weights

        if (key := (*corners, named)) not in self._balances:
            ours = [move.points[k] for move, k in zip(self._moves.a, corners, strict=True)]
            origin = (Fraction(0),) * self._moves.dimension
            found = average_weights([ours, self._moves.b[named].points], origin, Budget())
            assert found, "there is no escape, so the hulls meet"
            self._balances[key] = found
        return self._balances[key]
