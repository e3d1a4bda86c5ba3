"""The value of a term at one point, in exact integers."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import TypeAlias

from grundy.errors import TooLargeError
from grundy.limits.fuel import spend
from grundy.logic.recurrences import value_at
from grundy.logic.terms import OPERATIONS, Expr, Term

__all__ = ["MAX_TRIPS", "TRIP_PRICE", "Point", "evaluate", "evaluation_price", "evaluator"]

MAX_TRIPS = 1 << 20
CHARACTER_PRICE = 40  # of a term's key, which is as long as the term is large
TRIP_PRICE = 1_500

Point: TypeAlias = Mapping[str, int]
Evaluator: TypeAlias = Callable[[Point], int]


def evaluate(expr: Expr, point: Point) -> int:
    spend(evaluation_price(expr))
    return evaluator(expr)(point)


def evaluation_price(expr: Expr) -> int:
    return CHARACTER_PRICE * len(expr.key) if isinstance(expr, Term) else 0


def evaluator(expr: Expr) -> Evaluator:
    """Return a function from a point to the value of `expr` there."""
    return _closure(expr) if isinstance(expr, Term) else lambda _: expr


@lru_cache(maxsize=1 << 14)
def _closure(term: Term) -> Evaluator:
    parts = [evaluator(arg) for arg in term.args]
    match term.op, parts:
        case "var", _:
            name = term.data[0]
            return lambda point: point[name]
        case "sum", _:
            constant, weighted = term.data[0], list(zip(term.data[1:], parts, strict=True))
            return lambda point: constant + sum([weight * part(point) for weight, part in weighted])
        case "ite", (test, yes, no):
            return lambda point: yes(point) if test(point) else no(point)
        case "ge", (part,):
            return lambda point: part(point) >= 0
        case "in", (part,):
            values = frozenset(term.data)
            return lambda point: part(point) in values
        case "not", (part,):
            return lambda point: not part(point)
        case "and", _:
            return lambda point: all(part(point) for part in parts)
        case "or", _:
            return lambda point: any(part(point) for part in parts)
        case "first", (test,):
            return lambda point: _first(test, term.data[0], dict(point))
        case "exists", (test,) if len(term.data) == 2 and term.data[0] == 1:
            return lambda point: _first(test, term.data[1], dict(point)) >= 0
        case "exists", _:
            raise TooLargeError("a search for several numbers at once may not end")
        case "member", _:
            return lambda point: term.data[0](*[part(point) for part in parts])
        case "recurrence", (index,):
            return lambda point: value_at(term.data[0], term.data[1], index(point))
    operate = OPERATIONS[term.op]
    return lambda point: operate(*[part(point) for part in parts])


def _first(test: Evaluator, counter: str, point: dict[str, int]) -> int:
    for point[counter] in range(MAX_TRIPS):
        if test(point):
            spend(TRIP_PRICE * point[counter])
            return point[counter]
    spend(TRIP_PRICE * MAX_TRIPS)
    raise TooLargeError(f"a loop runs more than {MAX_TRIPS:,} times")
