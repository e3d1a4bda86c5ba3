"""The folds that a total can take of many numbers."""

import operator
from collections.abc import Iterable, Sequence
from functools import reduce

from grundy.logic.arithmetic import add, ite, operation
from grundy.logic.conditions import eq
from grundy.logic.terms import Expr

__all__ = ["KINDS", "combined", "gathered"]

KINDS = ("sum", "xor", "max", "min")


def gathered(kind: str, numbers: Iterable[int]) -> int:
    """`max` and `min` are of the positive numbers, and are 0 if there are none."""
    if kind in ("sum", "xor"):
        return sum(numbers) if kind == "sum" else reduce(operator.xor, numbers, 0)
    return (max if kind == "max" else min)((x for x in numbers if x > 0), default=0)


def combined(kind: str, terms: Sequence[Expr]) -> Expr:
    """Gather natural terms; `min` passes over those that are 0."""
    result, *others = [term for term in terms if term != 0] or [0]
    for term in others:
        if kind == "sum":
            result = add(result, term)
        elif kind == "min":
            result = ite(eq(result), term, ite(eq(term), result, operation("min", result, term)))
        else:
            result = operation(kind, result, term)
    return result
