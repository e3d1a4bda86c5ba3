"""Describing a set by the equations that all its points meet: sums, and xors, that are 0."""

import itertools
from collections.abc import Iterator, Sequence
from functools import reduce

import numpy as np

from grundy.guesser.features import length
from grundy.logic.arithmetic import add, combine, div, mod, operation, sub
from grundy.logic.arrays import Columns, Mask, holds, values
from grundy.logic.conditions import all_of, eq
from grundy.logic.matrices import null_space
from grundy.logic.sample_points import select
from grundy.logic.terms import Expr, Term, var

__all__ = ["hull"]

SAMPLED = 300
LEAST_POINTS = 8
MAX_MODULUS = 9


def hull(columns: Columns, labels: Mask) -> Expr:
    """Return few equations that hold at the true points, and at as few others as can be."""
    chosen = np.flatnonzero(labels)
    if len(chosen) < LEAST_POINTS:
        return True
    members = select(columns, np.random.default_rng(0).permutation(chosen)[:SAMPLED])
    unknowns = [var(name) for name in columns]
    rows = zip(itertools.repeat(1), *(column.tolist() for column in members.values()))
    sums = [
        eq(combine(zip((1, *unknowns), weights, strict=True)))
        for weights in null_space(rows, len(unknowns) + 1)
    ]
    xors = (found for terms in _families(unknowns) for found in _xors(terms, members))
    others, all_members, kept = select(columns, ~labels), select(columns, labels), []
    for equation in itertools.chain(sums, xors):
        if not len(others[str(unknowns[0])]):
            break
        if not (is_met := holds(equation, others)).all() and holds(equation, all_members).all():
            kept.append(equation)
            others = select(others, is_met)
    for equation in sorted(kept, key=length, reverse=True):
        rest = [other for other in kept if other != equation]
        if np.array_equal(holds(all_of(rest), columns), holds(all_of(kept), columns)):
            kept = rest
    return all_of(kept)


def _families(unknowns: Sequence[Term]) -> Iterator[list[Expr]]:
    """Yield lists of numbers that may act as nim heaps, plainest first."""
    for shift in (0, 1, -1):
        yield [add(x, shift) for x in unknowns]
    pairs = list(itertools.combinations(unknowns, 2))
    yield [*unknowns, *(operation("min", *pair) for pair in pairs)]
    for shift in (0, 1):
        yield [*unknowns, *(sub(operation("abs", sub(*pair)), shift) for pair in pairs)]
    for by, split in itertools.product(range(2, MAX_MODULUS), (div, mod)):
        yield [split(x, by) for x in unknowns]


def _xors(terms: Sequence[Expr], members: Columns) -> Iterator[Expr]:
    """Yield a basis of the xors that are 0, by elimination on all the bits of each term."""
    basis: list[tuple[int, frozenset[int]]] = []
    for i, term in enumerate(terms):
        bits, used = int.from_bytes(values(term, members).tobytes()), frozenset({i})
        for other, others in basis:
            if bits ^ other < bits:
                bits, used = bits ^ other, used ^ others
        if bits:
            basis.append((bits, used))
        elif len(parts := [terms[j] for j in sorted(used)]) > 2:
            yield eq(reduce(lambda a, b: Term("xor", (a, b)), parts))
        else:
            yield eq(*parts)
