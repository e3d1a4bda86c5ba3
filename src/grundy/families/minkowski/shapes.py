"""Moves and safe sets as users give them: a set is finite, and a list is a polytope's corners."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from typing import Any

from grundy.errors import GrundyError, TooLargeError, shorten
from grundy.families.coordinates import Point, is_list, read_number

__all__ = ["Moves", "Shape", "dot", "read_point", "read_shapes"]

MAX_DIMENSION = 100
MAX_POINTS = 5000  # in all the shapes of one list


@dataclass(frozen=True)
class Shape:
    """The points, or their convex hull."""

    points: tuple[Point, ...]
    is_convex: bool


@dataclass(frozen=True)
class Moves:
    a: tuple[Shape, ...]
    b: tuple[Shape, ...]

    @property
    def dimension(self) -> int:
        return len(self.a[0].points[0])

    @property
    def is_one_sided(self) -> bool:
        return not any(x for move in self.b for point in move.points for x in point)


def dot(u: Sequence[Fraction | int], v: Sequence[Fraction | int]) -> Fraction:
    return Fraction(sum(a * b for a, b in zip(u, v, strict=True) if a))


def read_point(given: Any, what: str, dimension: int | None) -> Point:
    if isinstance(given, Set):
        raise GrundyError(f"a point of {what} must be a tuple, not the set {shorten(given)}")
    numbers = [*islice(given, MAX_DIMENSION + 1)] if is_list(given) else [given]
    if len(numbers) > MAX_DIMENSION:
        raise TooLargeError(f"a point of {what} has more than {MAX_DIMENSION} coordinates")
    if not numbers:
        raise GrundyError(f"a point of {what} has no coordinates")
    point = tuple(read_number(number, f"a coordinate of {what}") for number in numbers)
    if dimension not in (None, len(point)):
        message = (
            f"mixed dimensions: {what} has the point ({', '.join(map(str, point))}) of dimension "
            f"{len(point)}, but the first point of A's moves has dimension {dimension}"
        )
        if dimension == 1 and not what.startswith("a["):
            message += "; write a single polytope as a list of one, [[...]]"
        raise GrundyError(message)
    return point


def _items(given: Any, what: str) -> list[Any]:
    items = [*islice(given, MAX_POINTS + 1)] if is_list(given) else [given]
    if not items:
        raise GrundyError(f"{what} is empty")
    if len(items) > MAX_POINTS:
        raise TooLargeError(f"{what} has more than {MAX_POINTS:,} points, the limit")
    return items


def read_shapes(given: Any, what: str, dimension: int | None = None) -> tuple[Shape, ...]:
    """Read a list of shapes, or one shape where that is the only reading in this dimension."""
    if isinstance(given, Set) and any(isinstance(item, Set) for item in given):
        raise GrundyError(f"{what} must be a list, since moves go by their place; not a set")
    listed = [
        item if isinstance(item, Set) or not is_list(item) else _items(item, f"{what}[{i}]")
        for i, item in enumerate(_items(given, what))
    ]
    is_flat = not any(map(is_list, listed))
    has_points = not any(
        isinstance(item, Set) or (is_list(item) and any(map(is_list, item))) for item in listed
    )
    if isinstance(given, Set):
        listed = [given]
    elif is_flat or (has_points and (dimension or 1) > 1):
        listed = [[listed]] if is_flat and (dimension or 1) > 1 else [listed]
    shapes, total = [], 0
    for i, item in enumerate(listed):
        points = []
        for point in _items(item, name := f"{what}[{i}]"):
            points.append(read_point(point, name, dimension))
            dimension = len(points[0])
        distinct = tuple(sorted({*points}))
        shapes.append(Shape(distinct, len(distinct) > 1 and not isinstance(item, Set)))
        if (total := total + len(distinct)) > MAX_POINTS:
            raise TooLargeError(f"{what} has more than {MAX_POINTS:,} points, the limit")
    return tuple(shapes)
