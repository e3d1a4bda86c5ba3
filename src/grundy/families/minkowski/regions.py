"""Closed regions as unions of polytopes, each a list of inequalities."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any, TypeAlias

import z3

from grundy.errors import confirm
from grundy.families.coordinates import Point
from grundy.families.minkowski.shapes import dot
from grundy.families.minkowski.solvers import (
    all_of,
    any_of,
    eliminated,
    is_satisfiable,
    linear,
    number,
    parsed,
    solver_for,
    values,
)
from grundy.limits.budget import Budget

__all__ = ["Polytope", "Region", "Side", "axes", "holds", "inside", "region_of", "region_text"]

Side: TypeAlias = tuple[tuple[int, ...], Fraction]  # normal · position <= bound
Polytope: TypeAlias = tuple[Side, ...]
Region: TypeAlias = tuple[Polytope, ...]


def axes(dimension: int) -> list[str]:
    return [*"xyz"[:dimension]] if dimension <= 3 else [f"x{k + 1}" for k in range(dimension)]


def holds(region: Region, point: Point) -> bool:
    return any(all(dot(normal, point) <= bound for normal, bound in sides) for sides in region)


def inside(region: Region, names: Sequence[str]) -> str:
    """Return the condition that the point with those coordinates is in the region."""
    return any_of(all_of(_within(side, names) for side in sides) for sides in region)


def _within(side: Side, names: Sequence[str]) -> str:
    return f"(<= {linear(side[0], names)} {number(side[1])})"


def _opposite(side: Side) -> Side:
    return tuple(-a for a in side[0]), -side[1]


def region_of(condition: str, names: Sequence[str], budget: Budget) -> Region:
    """Return the set where a condition holds, which must be closed, as few and large polytopes.

    Take a point of the set that is not yet covered. Its side of each hyperplane in the formula
    gives a cell in which the formula does not change, and whose closure is in the set. Then sides
    are dropped, nearest first, for as long as the polytope stays in the set.
    """
    formula = eliminated(condition, names, budget)
    planes = sorted({*_hyperplanes(formula, names)})
    sides = [*planes, *map(_opposite, planes)]
    tests = parsed(f"(and true {' '.join(_within(side, names) for side in sides)})", names)
    literals = dict(zip(sides, tests.children()[1:], strict=True))
    uncovered, outside = solver_for(formula, budget), solver_for(z3.Not(formula), budget)
    found: list[Polytope] = []
    while is_satisfiable(uncovered, budget):
        point = values(uncovered, names)
        slack = {side: side[1] - dot(side[0], point) for side in sides}
        cell = sorted(
            (side for side in sides if slack[side] >= 0),
            key=lambda side: slack[side] ** 2 / sum(a * a for a in side[0]),
        )
        needed = _needed([literals[side] for side in cell], outside, budget)
        found.append(tuple(sorted(cell[k] for k in needed)))
        uncovered.add(z3.Not(z3.And([literals[side] for side in found[-1]])))
    return _without_covered(found, names, budget)


def _needed(literals: Sequence[Any], outside: Any, budget: Budget) -> list[int]:
    """Return the places of a minimal set of literals that rules out `outside`; late ones win."""
    kept: list[int] = []

    def suffices(start: int) -> bool:
        return not is_satisfiable(
            outside, budget, [*(literals[k] for k in kept), *literals[start:]]
        )

    confirm(suffices(0), "the set is not closed")
    low = 0
    while not suffices(high := len(literals)):
        while high - low > 1:  # the literals from `low` on suffice, and those from `high` do not
            middle = (low + high) // 2
            low, high = (middle, high) if suffices(middle) else (low, middle)
        kept.append(low)
        low += 1
    return kept


def _without_covered(found: Sequence[Polytope], names: Sequence[str], budget: Budget) -> Region:
    if len(found) < 2:
        return tuple(found)
    tests = {sides: parsed(inside((sides,), names), names) for sides in found}
    beyond, solver = {sides: z3.Not(tests[sides]) for sides in found}, solver_for(True, budget)
    for sides in found:
        others = (test for other, test in beyond.items() if other != sides)
        if not is_satisfiable(solver, budget, [tests[sides], *others]):
            del beyond[sides]
    return tuple(sorted(beyond, key=lambda sides: [(normal, -bound) for normal, bound in sides]))


def _hyperplanes(formula: Any, names: Sequence[str]) -> Iterator[Side]:
    """Yield the hyperplane of each comparison, with a whole normal that starts positive."""
    waiting, seen = [formula], set()
    known: dict[int, dict[str, Fraction]] = {}
    while waiting:
        if (node := waiting.pop()).get_id() in seen:
            continue
        seen.add(node.get_id())
        confirm(z3.is_app(node), "a quantifier is left")
        parts = node.children()
        if not parts or not isinstance(parts[0], z3.ArithRef):
            waiting += parts
            continue
        left, right = (_coefficients(part, known) for part in parts)
        *normal, constant = (left.get(name, 0) - right.get(name, 0) for name in (*names, ""))
        if first := next(filter(None, normal), 0):
            scale = Fraction(math.lcm(*(Fraction(a, first).denominator for a in normal)), first)
            yield tuple(int(a * scale) for a in normal), -constant * scale


def _coefficients(term: Any, known: dict[int, dict[str, Fraction]]) -> dict[str, Fraction]:
    """Return a linear term's coefficient for each name, and its constant under ""."""
    if (key := term.get_id()) in known:
        return known[key]
    kind, parts = term.decl().kind(), [_coefficients(part, known) for part in term.children()]
    if kind == z3.Z3_OP_ANUM:
        known[key] = {"": Fraction(term.as_string())}
    elif kind == z3.Z3_OP_UNINTERPRETED:
        known[key] = {term.decl().name(): Fraction(1)}
    else:
        weights = [Fraction(1)] * len(parts)
        if kind == z3.Z3_OP_MUL:
            *factors, last = sorted(parts, key=any)
            weights, parts = [math.prod((f[""] for f in factors), start=Fraction(1))], [last]
        elif kind == z3.Z3_OP_DIV:
            weights, parts = [1 / parts[1][""]], parts[:1]
        elif kind in (z3.Z3_OP_SUB, z3.Z3_OP_UMINUS):
            weights = [Fraction(1 if i == 0 < len(parts) - 1 else -1) for i in range(len(parts))]
        elif kind != z3.Z3_OP_ADD:
            raise RuntimeError(f"{term} is not linear")
        names = {name for part in parts for name in part}
        known[key] = {name: dot(weights, [part.get(name, 0) for part in parts]) for name in names}
    return known[key]


def region_text(region: Region, dimension: int) -> list[str]:
    """Return each polytope as a Python condition with whole numbers only.

    >>> region_text(((((-1, 0), Fraction(0)), ((1, 0), Fraction(7, 2)), ((0, 1), Fraction(1))),), 2)
    ['0 <= 2*x <= 7 and y <= 1']
    """
    return [" and ".join(_comparisons(sides, axes(dimension))) for sides in region]


def _comparisons(sides: Polytope, names: Sequence[str]) -> Iterator[str]:
    bounds = dict(sides)
    normals = {max(side[0], _opposite(side)[0]) for side in sides}
    for normal in sorted(normals, key=lambda n: (sum(map(bool, n)), [not a for a in n], n)):
        high, low = bounds.get(normal), bounds.get(tuple(-a for a in normal))
        scale = math.lcm(*(bound.denominator for bound in (low, high) if bound is not None))
        terms = (
            ("+ " if a > 0 else "- ")
            + (name if abs(a) * scale == 1 else f"{abs(a) * scale}*{name}")
            for a, name in zip(normal, names, strict=True)
            if a
        )
        term = " ".join(terms).removeprefix("+ ")
        if low is None:
            yield f"{term} <= {bounds[normal] * scale}"
        elif high is None:
            yield f"{term} >= {-low * scale}"
        elif -low == high:
            yield f"{term} == {high * scale}"
        else:
            yield f"{-low * scale} <= {term} <= {high * scale}"
