"""The value of a term on short arrays (see `sequences`), for comparing with the real rules."""

import itertools
from collections.abc import Sequence
from functools import lru_cache
from typing import TypeAlias

from grundy.errors import TooLargeError
from grundy.logic.conditions import conjuncts
from grundy.logic.evaluation import Point, evaluate
from grundy.logic.substitution import rebuilt, slope
from grundy.logic.terms import Expr, Term
from grundy.model.folds import gathered
from grundy.model.ir import MAX_TRIPS

__all__ = ["Arrays", "horizon", "value_on"]

Arrays: TypeAlias = Sequence[Sequence[int]]

SPARE_PLACES = 8


def horizon(arrays: Arrays) -> int:
    """Return how far to try a counter that shows no bound of its own."""
    return 2 * sum(map(len, arrays)) + SPARE_PLACES


def value_on(term: Expr, point: Point, arrays: Arrays) -> int:
    """Raises TooLargeError where a loop is long."""
    if not isinstance(term, Term):
        return term
    op, data = term.op, term.data
    if op == "var":
        return point[data[0]]
    if op in ("total", "first", "exists"):
        return _over_turns(term, point, arrays)
    if op == "size":
        return len(arrays[data[0] if data else 0])
    if op == "ways":
        return int(data[0] ** sum(map(len, arrays)))
    if op == "ite":
        is_so = value_on(term.args[0], point, arrays)
        return value_on(term.args[1 if is_so else 2], point, arrays)
    values = (value_on(arg, point, arrays) for arg in term.args)
    if op in ("and", "or"):
        return all(values) if op == "and" else any(values)
    return _applied(term, [*values], arrays)


def _applied(term: Term, args: list[int], arrays: Arrays) -> int:
    data = term.data
    match term.op:
        case "sum":
            return int(data[0] + sum(map(int.__mul__, data[1:], args)))
        case "ge":
            return args[0] >= 0
        case "in":
            return args[0] in data
        case "pile" | "cell" | "element" | "alike":
            members = arrays[data[0] if data else 0]
            if not 0 <= args[0] < len(members):
                return 0
            return members.index(members[args[0]]) if term.op == "alike" else members[args[0]]
        case "way":
            return args[0]
        case "choice":
            way, place = args
            return int(way // data[0] ** place % data[0]) if 0 <= place < horizon(arrays) else 0
    return evaluate(rebuilt(term, [*args]), {})


def _over_turns(term: Term, point: Point, arrays: Arrays) -> int:
    if term.op == "first":
        for turn in range(MAX_TRIPS):
            if value_on(term.args[0], {**point, term.data[0]: turn}, arrays):
                return turn
        raise TooLargeError("a loop is too long")
    if term.op == "exists":
        count, *names = term.data
        turns = itertools.product(range(horizon(arrays)), repeat=len(names))
        points = ({**point, **dict(zip(names, turn, strict=True))} for turn in turns)
        return bool(sum(value_on(term.args[0], inner, arrays) for inner in points) >= count)
    kind, counter = term.data
    numbers: list[int] = []
    for body in term.args:
        lasts = (value_on(last, point, arrays) for last in _last_turns(body, counter))
        if (last := min(lasts, default=horizon(arrays))) > MAX_TRIPS:
            raise TooLargeError("a loop is too long")
        numbers += (value_on(body, {**point, counter: turn}, arrays) for turn in range(last + 1))
    return gathered(kind, numbers)


@lru_cache(maxsize=1 << 10)
def _last_turns(body: Expr, counter: str) -> list[Expr]:
    """Return values of the counter past which a term is plainly 0."""
    if not isinstance(body, Term) or body.op != "ite" or body.args[2] != 0:
        return []
    bounds = (part for part in conjuncts(body.args[0]) if isinstance(part, Term))
    lines = (slope(bound.args[0], counter) for bound in bounds if bound.op == "ge")
    return [line[1] for line in lines if line and line[0] == -1]
