"""Python's operators on values that may be unknown."""

import ast
import operator
from collections.abc import Callable
from typing import Any

from grundy.lift.containers import (
    MAX_MEMBERS,
    adopt,
    contains,
    equal,
    is_subset,
    items_of,
    kind_of,
    make_tuple,
    truth,
    with_members,
)
from grundy.lift.machine import Machine
from grundy.lift.strings import is_text, make_word
from grundy.lift.symbolic_values import Collection, Item, Opaque, Value, is_number
from grundy.logic.arithmetic import add, div, mul, number, operation, sub
from grundy.logic.conditions import all_of, any_of, differ, eq, ge, gt, negate
from grundy.logic.terms import Expr, Term, is_condition
from grundy.rules.vocabulary import End

__all__ = ["FLOATS", "binary", "compare", "less", "set_operation", "unary"]

FLOATS = "uses floating point, which is inexact for large numbers; use // or math.isqrt"

_ON_CONSTANTS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
}
_BITWISE = {ast.BitAnd: "bitand", ast.BitOr: "bitor", ast.BitXor: "xor"}


def unary(m: Machine, op: ast.unaryop, value: Value) -> Value:
    if isinstance(op, ast.Not):
        return negate(truth(m, value))
    if isinstance(op, ast.Invert):
        return binary(m, ast.Sub(), -1, value)
    return binary(m, ast.Sub() if isinstance(op, ast.USub) else ast.Add(), 0, value)


def binary(m: Machine, op: ast.operator, left: Value, right: Value) -> Value:
    return m.spread(lambda a, b: _binary(m, op, a, b), left, right)


def _binary(m: Machine, op: ast.operator, a: Value, b: Value) -> Value:
    if is_number(a) and is_number(b) and not isinstance(op, ast.Div):
        return _arithmetic(m, op, a, b)
    kinds = {kind_of(m, a), kind_of(m, b)}
    if kinds <= {int, bool, float}:
        if isinstance(a, Term) or isinstance(b, Term) or type(op) not in _ON_CONSTANTS:
            m.refuse(FLOATS)
        try:
            return adopt(_ON_CONSTANTS[type(op)](a, b))
        except ArithmeticError as error:
            m.fail(str(error))
    if kinds == {set}:
        items, is_frozen = set_operation(m, op, a, b), isinstance(a, Collection) and a.is_frozenset
        return Collection(set, items, is_frozenset=True) if is_frozen else m.allocate(set, items)
    if isinstance(op, ast.Add) and is_text(a) and is_text(b):
        return a + b if kinds == {str} else make_word(m, items_of(m, a) + items_of(m, b))
    if isinstance(op, ast.Add) and kinds in ({tuple}, {list}):
        return _sequence(m, kind_of(m, a), items_of(m, a) + items_of(m, b))
    if isinstance(op, ast.Mult) and is_number(a) != is_number(b) and kinds & {tuple, list}:
        sequence, times = (b, a) if is_number(a) else (a, b)
        return m.by_value(
            number(times),
            lambda count: _repeated(m, sequence, count),
            "builds a sequence whose length depends on the position",
        )
    if isinstance(op, ast.Mult) and {type(a), type(b)} == {str, int}:
        if abs(a if type(a) is int else b) * len(a if type(a) is str else b) > MAX_MEMBERS:
            m.refuse("builds a very long string")
        return a * b
    if isinstance(op, ast.Mod) and isinstance(a, str):
        return Opaque("it is a formatted string")
    if type(None) in kinds and str not in kinds:
        m.fail("arithmetic on None")
    m.refuse("applies an operator to values of a kind that is not supported")


def _sequence(m: Machine, kind: type, items: tuple[Item, ...]) -> Value:
    return make_tuple(items) if kind is tuple else m.allocate(kind, items)


def _repeated(m: Machine, sequence: Value, count: int) -> Value:
    def build(members: list[Value]) -> Value:
        if count * len(members) > MAX_MEMBERS:
            m.refuse("builds a very long sequence")
        return _sequence(m, kind_of(m, sequence), tuple(map(Item, members * count)))

    return with_members(m, sequence, build)


def _arithmetic(m: Machine, op: ast.operator, left: Expr, right: Expr) -> Value:
    if type(op) in _BITWISE and is_condition(left) and is_condition(right):
        if isinstance(op, ast.BitXor):
            return differ(left, right)
        return (all_of if isinstance(op, ast.BitAnd) else any_of)((left, right))
    a, b = number(left), number(right)
    match op:
        case ast.Add():
            return add(a, b)
        case ast.Sub():
            return sub(a, b)
        case ast.Mult():
            return mul(a, b)
        case ast.FloorDiv() | ast.Mod():
            m.fail_if(not _is_power(b) and eq(b), "division by zero")
            return operation("div" if isinstance(op, ast.FloorDiv) else "mod", a, b)
        case ast.Pow():
            if gt(0, b) is True:
                m.refuse(FLOATS)
            m.fail_if(gt(0, b), "a negative power is not an integer")
            return operation("pow", a, b)
        case ast.LShift() | ast.RShift():
            m.fail_if(gt(0, b), "a shift is negative")
            return (mul if isinstance(op, ast.LShift) else div)(a, operation("pow", 2, b))
    if type(op) not in _BITWISE:
        m.refuse("uses an operator that is not supported")
    return operation(_BITWISE[type(op)], a, b)


def _is_power(value: Expr) -> bool:
    """A power of a positive constant is never 0: a negative exponent has failed before."""
    return isinstance(value, Term) and value.op == "pow" and gt(value.args[0], 0) is True


def set_operation(m: Machine, op: ast.operator, a: Value, b: Value) -> tuple[Item, ...]:
    def filtered(source: Value, other: Value, *, keep: bool) -> tuple[Item, ...]:
        tested = ((item, contains(m, other, item.value)) for item in items_of(m, source))
        return tuple(
            item._replace(guard=guard)
            for item, is_in in tested
            if (guard := all_of((item.guard, is_in if keep else negate(is_in)))) is not False
        )

    match op:
        case ast.BitOr():
            return items_of(m, a) + items_of(m, b)
        case ast.BitAnd() | ast.Sub():
            return filtered(a, b, keep=isinstance(op, ast.BitAnd))
        case ast.BitXor():
            return filtered(a, b, keep=False) + filtered(b, a, keep=False)
    m.fail("sets have no such operator")


def compare(m: Machine, op: ast.cmpop, a: Value, b: Value) -> Expr:
    match op:
        case ast.Eq():
            return equal(m, a, b)
        case ast.In():
            return contains(m, b, a)
        case ast.Is():
            return truth(m, m.spread(lambda x, y: _identical(m, x, y), a, b))
        case ast.Lt() | ast.LtE():
            return _precedes(m, a, b, isinstance(op, ast.LtE))
        case ast.Gt() | ast.GtE():
            return _precedes(m, b, a, isinstance(op, ast.GtE))
    opposite: dict[type, ast.cmpop] = {
        ast.NotEq: ast.Eq(),
        ast.NotIn: ast.In(),
        ast.IsNot: ast.Is(),
    }
    return negate(compare(m, opposite[type(op)], a, b))


def _identical(m: Machine, a: Value, b: Value) -> Expr:
    kind = kind_of(m, a)
    if kind is not kind_of(m, b) and not (is_text(a) and is_text(b)):
        return False
    if kind not in (bool, type(None), End):
        m.refuse("compares values with `is`; use ==")
    return equal(m, a, b)


def _precedes(m: Machine, left: Value, right: Value, or_equal: bool) -> Expr:
    def one(a: Value, b: Value) -> Value:
        if kind_of(m, a) is set and kind_of(m, b) is set:
            return all_of((is_subset(m, a, b), or_equal or negate(is_subset(m, b, a))))
        return less(m, a, b, or_equal=or_equal)

    return truth(m, m.spread(one, left, right))


def less(m: Machine, left: Value, right: Value, *, or_equal: bool = False) -> Expr:
    """Compare in a total order, which sorting may rely on. So sets are refused."""

    def in_order(xs: list[Value], ys: list[Value]) -> Expr:
        result: Expr = len(xs) < len(ys) + or_equal
        for x, y in reversed(list(zip(xs, ys, strict=False))):
            result = any_of((less(m, x, y), all_of((equal(m, x, y), result))))
        return result

    def one(a: Value, b: Value) -> Value:
        kinds = {kind_of(m, a), kind_of(m, b)}
        if is_number(a) and is_number(b):
            return (ge if or_equal else gt)(number(b), number(a))
        if kinds in ({tuple}, {list}):
            return with_members(m, a, lambda xs: with_members(m, b, lambda ys: in_order(xs, ys)))
        if type(None) in kinds:
            m.fail("a comparison with None")
        if isinstance(a, Term) or isinstance(b, Term):
            m.refuse(FLOATS)
        if kinds == {str} or kinds <= {int, bool, float}:
            return a <= b if or_equal else a < b
        m.refuse("compares values of a kind that is not supported")

    return truth(m, m.spread(one, left, right))
