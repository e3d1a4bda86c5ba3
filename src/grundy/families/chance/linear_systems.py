"""Strongly connected components, and sparse linear equations in rationals."""

import heapq
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from typing import Any, TypeAlias

from flint import fmpq, fmpq_mat

from grundy.limits.budget import Budget

__all__ = ["Rational", "components", "fraction", "rational", "reaching", "solve_equations"]

Rational: TypeAlias = Any  # flint's fmpq


def rational(number: Fraction | int) -> Rational:
    return fmpq(number.numerator, number.denominator)


def fraction(number: Rational) -> Fraction:
    return Fraction(int(number.p), int(number.q))


def components(
    roots: Iterable[int], successors: Callable[[int], Iterable[int]]
) -> Iterator[list[int]]:
    """Yield the components that the roots reach, each after all that it reaches (Tarjan)."""
    done = 1 << 62
    low: dict[int, int] = {}
    stack: list[int] = []
    for root in roots:
        if root in low:
            continue
        low[root] = 0
        stack.append(root)
        path = [(root, 0, iter(successors(root)))]
        while path:
            node, depth, following = path[-1]
            for other in following:
                if other not in low:
                    low[other] = len(stack)
                    path.append((other, len(stack), iter(successors(other))))
                    stack.append(other)
                    break
                if low[other] < low[node]:
                    low[node] = low[other]
            else:
                path.pop()
                if low[node] < depth:
                    low[path[-1][0]] = min(low[path[-1][0]], low[node])
                    continue
                component = stack[depth:]
                del stack[depth:]
                low.update(dict.fromkeys(component, done))
                yield component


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
