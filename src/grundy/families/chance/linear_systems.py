"""Strongly connected components, and sparse linear equations in rationals."""

import heapq
from array import array
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any, TypeAlias

from flint import fmpq, fmpq_mat

from grundy.families.chance.bound_kernels import order_states
from grundy.limits.budget import Budget

__all__ = ["Rational", "components", "fraction", "rational", "reaching", "solve_equations"]

Rational: TypeAlias = Any  # flint's fmpq


def rational(number: Fraction | int) -> Rational:
    return fmpq(number.numerator, number.denominator)


def fraction(number: Rational) -> Fraction:
    return Fraction(int(number.p), int(number.q))


def components(roots: Iterable[int], successors: Callable[[int], Iterable[int]]) -> list[list[int]]:
    """Return the components that the roots reach, each after all that it reaches."""
    nodes = [*dict.fromkeys(roots)]
    numbers, count = {node: number for number, node in enumerate(nodes)}, len(nodes)
    first_edge, targets = [0], []
    for node in nodes:  # the list grows as nodes are reached
        for other in successors(node):
            if other not in numbers:
                numbers[other] = len(nodes)
                nodes.append(other)
            targets.append(2 * numbers[other])
        first_edge.append(len(targets))
    size = len(nodes)
    work = memoryview(array("q", [0]) * (6 * size))
    order_states(first_edge, targets, range(count), count, work, size)  # not worth compiling
    parts: dict[int, list[int]] = {}
    for number in reversed(work[:size]):
        parts.setdefault(work[size + number], []).append(nodes[number])
    return [parts[key] for key in sorted(parts)]


def reaching(goals: Iterable[int], edges: Iterable[tuple[int, int]]) -> set[int]:
    """Return the nodes from which a path leads to one of the goals."""
    sources: dict[int, list[int]] = {}
    for source, target in edges:
        sources.setdefault(target, []).append(source)
    waiting = [*(found := set(goals))]
    while waiting:
        for source in sources.get(waiting.pop(), ()):
            if source not in found:
                found.add(source)
                waiting.append(source)
    return found


def solve_equations(
    rows: list[dict[int, Rational]], constants: list[Rational], budget: Budget
) -> list[Rational]:
    """Return x with x[i] = constants[i] + the sum of rows[i][j] * x[j]. Both lists are used up.

    Unknowns are eliminated, the one that fills in least first, until the rest is dense enough for
    FLINT. Raises ZeroDivisionError if there is no single solution.
    """
    users: list[set[int]] = [set() for _ in rows]
    for i, row in enumerate(rows):
        for j in row:
            users[j].add(i)
    heap = [(len(row) * len(users[i]), i) for i, row in enumerate(rows)]
    heapq.heapify(heap)
    left, eliminated = set(range(len(rows))), []
    while heap:
        listed, i = heapq.heappop(heap)
        if (cost := len(row := rows[i]) * len(users[i])) > listed:
            heapq.heappush(heap, (cost, i))
            continue
        if cost > 100 + len(left) ** 2 // 64:  # most of what is left would fill in
            break
        if row.get(i) == 1:  # no pivot here; FLINT will find one
            continue
        if i in row:
            users[i].remove(i)
            scale = 1 / (1 - row.pop(i))
            constants[i] *= scale
            for j in row:
                row[j] *= scale
        for user in users[i]:
            share = (other := rows[user]).pop(i)
            constants[user] += share * constants[i]
            for j, factor in row.items():
                if j in other:
                    other[j] += share * factor
                else:
                    other[j] = share * factor
                    users[j].add(user)
        for j in row:
            users[j].remove(i)
        left.remove(i)
        eliminated.append(i)
        if cost > 100 or not len(left) % 256:
            budget.check()
    if left:
        _solve_dense(rows, constants, sorted(left))
    for i in reversed(eliminated):
        for j, factor in rows[i].items():
            constants[i] += factor * constants[j]
    return constants


def _solve_dense(
    rows: list[dict[int, Rational]], constants: list[Rational], left: list[int]
) -> None:
    place = {i: k for k, i in enumerate(left)}
    matrix = fmpq_mat(len(left), len(left))
    for i, k in place.items():
        for j, factor in rows[i].items():
            matrix[k, place[j]] = -factor
        matrix[k, k] += 1
    solution = matrix.solve(fmpq_mat(len(left), 1, [constants[i] for i in left]))
    for i, k in place.items():
        constants[i] = solution[k, 0]
