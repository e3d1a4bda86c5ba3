"""From the corners of a polytope to its inequalities, by the double description method.

Z3 can eliminate the corners' weights instead, but takes too long from about thirty corners on.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import product
from operator import mul
from typing import TypeAlias

from grundy.errors import confirm
from grundy.families.minkowski.regions import Polytope, Region, holds
from grundy.families.minkowski.shapes import Shape, dot
from grundy.limits.budget import Budget

__all__ = ["hull_of"]

Vector: TypeAlias = tuple[int, ...]


def hull_of(shape: Shape, budget: Budget) -> Region:
    """Return the shape as one polytope, or as one for each point of a finite set."""
    if shape.is_convex:
        return (_checked_sides(shape, budget),)
    units = _units(len(shape.points[0]))
    normals = [*units, *(tuple(-a for a in unit) for unit in units)]
    return tuple(tuple((n, dot(n, point)) for n in normals) for point in shape.points)


def _checked_sides(shape: Shape, budget: Budget) -> Polytope:
    """The check: the sides hold of all the points, and each of their corners is one of those."""
    rows = _generators([_whole((*point, 1)) for point in shape.points], budget)
    sides = tuple(
        (tuple(-a // common for a in normal), Fraction(bound, common))
        for *normal, bound in rows
        if (common := math.gcd(*normal))
    )
    corners = _generators([_units(len(rows[0]))[-1], *rows], budget)
    confirm({*corners} <= {_whole((*it, 1)) for it in shape.points}, "the hull is too large")
    confirm(all(holds((sides,), it) for it in shape.points), "the hull is too small")
    return sides


def _units(size: int) -> list[Vector]:
    return [tuple(int(i == k) for i in range(size)) for k in range(size)]


def _whole(vector: Sequence[Fraction | int]) -> Vector:
    scale = math.lcm(*(x.denominator for x in vector))
    return tuple(int(x * scale) for x in vector)


def _level(row: Vector, vector: Vector, rising: Vector) -> Vector:
    """Return the shortest whole multiple of `vector` + t * `rising` on which `row` is zero."""
    ours, theirs = sum(map(mul, row, vector)), sum(map(mul, row, rising))
    mixed = [theirs * a - ours * b for a, b in zip(vector, rising, strict=True)]
    common = math.gcd(*mixed)
    return tuple(a // common for a in mixed)


def _generators(rows: Sequence[Vector], budget: Budget) -> list[Vector]:
    """Return the vectors that span the cone where no row is negative; a line comes both ways.

    The lines and rays span the cone of the rows so far, and each ray has the bits of the rows that
    are zero on it. Two rays span a face exactly if no third has all the bits that they share.
    """
    lines = _units(len(rows[0]))
    rays: dict[Vector, int] = {}
    for k, row in enumerate(rows):
        budget.tick("finding the sides of a polytope", k, len(rows))
        if line := next((line for line in lines if sum(map(mul, row, line))), None):
            rising = line if sum(map(mul, row, line)) > 0 else tuple(-a for a in line)
            lines = [_level(row, other, rising) for other in lines if other != line]
            rays = {_level(row, ray, rising): bits | 1 << k for ray, bits in rays.items()}
            rays[rising] = (1 << k) - 1
            continue
        sign = {ray: sum(map(mul, row, ray)) for ray in rays}
        kept = {ray: bits | (sign[ray] == 0) << k for ray, bits in rays.items() if sign[ray] >= 0}
        for low, high in product(rays.keys() - kept, (ray for ray in kept if sign[ray])):
            shared = rays[low] & rays[high]
            is_near = shared.bit_count() >= len(row) - len(lines) - 2
            if is_near and sum(bits & shared == shared for bits in rays.values()) == 2:
                kept[_level(row, low, high)] = shared | 1 << k
        rays = kept
    return sorted([*rays, *lines, *(tuple(-a for a in line) for line in lines)])
