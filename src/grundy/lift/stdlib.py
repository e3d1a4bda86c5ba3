"""The functions of the standard library that the lifter understands."""

import ast
import copy
import functools
import math
import operator
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from grundy.lift import (
    iterators,  # noqa: F401  # registers its models
    run_functions,
    runs,
)
from grundy.lift.containers import (
    MAX_GUARDED,
    adopt,
    contents,
    equal,
    exists,
    items_of,
    kind_of,
    length,
    make_tuple,
    runs_in,
    truth,
    unrolled,
    with_members,
)
from grundy.lift.known_functions import MISSING, MODELS, apply_model, integer, models
from grundy.lift.machine import Machine
from grundy.lift.operators import FLOATS, binary, less
from grundy.lift.symbolic_values import (
    Choice,
    Collection,
    Item,
    Opaque,
    Range,
    Value,
    is_integer,
    is_number,
    merge,
    plain_items,
    same,
)
from grundy.logic.arithmetic import add, div, in_order, ite, number, operation, sub
from grundy.logic.conditions import eq, gt, negate
from grundy.logic.terms import Term, var

__all__ = ["call_library", "copy_of", "is_standard", "make_dict", "pairs_of", "sort"]

_PURE = (int, float, str, round, bin, ord, chr)  # followed only on constants


def is_standard(function: Any) -> bool:
    """Tell whether `function` is part of Python's own library."""
    return str(function.__module__).partition(".")[0] in sys.stdlib_module_names


def call_library(
    m: Machine, function: Any, args: Sequence[Value], named: Mapping[str, Value]
) -> Value:
    if isinstance(function, Opaque):
        m.refuse(f"calls a value that cannot be followed: {function.why}")
    if not callable(function):
        m.fail("a value is not callable")
    name = function.__name__
    if function is print:
        return None
    is_pure = getattr(function, "__module__", "") == "math" or function in _PURE
    if is_pure and not named and len(args) == 1 and isinstance(args[0], Choice):
        return m.spread(lambda one: call_library(m, function, [one], {}), args[0])
    if is_pure and not named and all(type(arg) in (int, bool, float, str) for arg in args):
        try:
            return adopt(function(*args))
        except (ArithmeticError, TypeError, ValueError) as error:
            m.fail(str(error))
    if function not in MODELS:
        is_float = function in (float, round) or getattr(function, "__module__", "") == "math"
        m.refuse(FLOATS if is_float else f"calls {name}(), which the prover does not know")
    return apply_model(m, MODELS[function], name, args, named)


@models(range)
def _range(m: Machine, first: Value, second: Value = MISSING, step: Value = 1, /) -> Value:
    start, stop = (0, first) if second is MISSING else (first, second)
    if None in (start, stop, step):
        m.fail("a range of None")
    start, stop, step = (integer(m, bound) for bound in (start, stop, step))
    m.fail_if(eq(step), "a range has step zero")
    return Range(start, step, add(div(sub(sub(stop, start), ite(gt(step, 0), 1, -1)), step), 1))


MODELS[len] = length
MODELS[bool] = lambda m, value=False, /: truth(m, value)
MODELS[int] = MODELS[math.floor] = MODELS[math.ceil] = integer
MODELS[abs] = lambda m, value, /: operation("abs", integer(m, value))
MODELS[math.gcd] = lambda m, a, b, /: operation("gcd", integer(m, a), integer(m, b))
MODELS[pow] = lambda m, a, b, /: binary(m, ast.Pow(), a, b)
MODELS[divmod] = lambda m, a, b, /: (binary(m, ast.FloorDiv(), a, b), binary(m, ast.Mod(), a, b))
MODELS[tuple] = lambda m, values=(), /: make_tuple(items_of(m, values))
MODELS[list] = lambda m, values=(), /: m.allocate(list, items_of(m, values))
MODELS[set] = lambda m, values=(), /: m.allocate(set, items_of(m, values))
MODELS[any] = lambda m, values, /: exists(m, items_of(m, values), lambda v: truth(m, v))
MODELS[all] = lambda m, values, /: negate(
    exists(m, items_of(m, values), lambda v: negate(truth(m, v)))
)
for _function, _op in (
    (operator.add, ast.Add()),
    (operator.sub, ast.Sub()),
    (operator.mul, ast.Mult()),
    (operator.xor, ast.BitXor()),
    (operator.and_, ast.BitAnd()),
    (operator.or_, ast.BitOr()),
):
    MODELS[_function] = lambda m, a, b, /, *, _op=_op: binary(m, _op, a, b)


@models(frozenset)
def _frozenset(m: Machine, values: Value = (), /) -> Value:
    held = m.allocate(set, items_of(m, values))  # first, since reading the values renews the store
    return replace(m.store[held], is_frozenset=True)


@models(isinstance)
def _is_instance(m: Machine, value: Value, kind: Value, /) -> Value:
    kinds = kind if type(kind) is tuple else (kind,)
    if any(one not in (int, tuple, list, frozenset) for one in kinds):
        m.refuse("calls isinstance() with a type that is not supported")
    if (own := kind_of(m, value)) is set:
        return frozenset in kinds and isinstance(value, Collection) and value.is_frozenset
    return issubclass(own, kinds)


@models(math.isqrt)
def _isqrt(m: Machine, value: Value, /) -> Value:
    m.fail_if(gt(0, integer(m, value)), "isqrt of a negative number")
    return operation("isqrt", number(value))


@models(copy.copy)
def copy_of(m: Machine, value: Value, /) -> Value:
    held = contents(m, value)
    is_mutable = kind_of(m, value) in (list, set, dict) and not held.is_frozenset
    return m.allocate(held.kind, held.items) if is_mutable else value


@models(copy.deepcopy)
def _deep_copy(m: Machine, value: Value, /) -> Value:
    if not is_number(value) and not all(is_number(item.value) for item in items_of(m, value)):
        m.refuse("copies a nested collection")
    if kind_of(m, value) not in (int, bool, tuple, list, set):
        m.refuse("copies a value of a kind that is not supported")
    return copy_of(m, value)


def make_dict(m: Machine, pairs: Iterable[Value]) -> tuple[Item, ...]:
    entries: list[tuple[Value, Value]] = []
    for key, value in pairs:
        matches = [equal(m, known, key) for known, _ in entries]
        if any(isinstance(match, Term) for match in matches):
            m.refuse("builds a dict whose keys depend on the position")
        if True in matches:
            entries[matches.index(True)] = (entries[matches.index(True)][0], value)
        else:
            entries.append((key, value))
    return plain_items(entries)


def pairs_of(m: Machine, mapping: Value) -> list[Value]:
    if kind_of(m, mapping) is not dict or not all(i.is_plain for i in contents(m, mapping).items):
        m.refuse("uses a dict whose keys depend on the position")
    return [item.value for item in contents(m, mapping).items]


@models(dict)
def _dict(m: Machine, source: Value = (), /, **named: Value) -> Value:
    def build(pairs: list[Value]) -> Value:
        if not all(type(pair) is tuple and len(pair) == 2 for pair in pairs):
            m.refuse("builds a dict from something other than pairs")
        return m.allocate(dict, make_dict(m, [*pairs, *named.items()]))

    return (
        build(pairs_of(m, source)) if kind_of(m, source) is dict else with_members(m, source, build)
    )


@models(sum)
def _sum(m: Machine, values: Value, /, start: Value = 0) -> Value:
    total, items = start, items_of(m, values)
    if runs.has_runs(items):
        return add(integer(m, start), runs.total(m, "sum", items, functools.partial(integer, m)))
    for item in unrolled(m, items):
        if is_number(total) and is_number(item.value):
            total = add(number(total), ite(item.guard, number(item.value), 0))
        elif item.is_ordered:
            added = functools.partial(binary, m, ast.Add(), total, item.value)
            total = m.branch(item.guard, added, lambda total=total: total)  # type: ignore[misc]
        else:
            m.refuse("depends on the order of a set; sort it first")
    return total


@models(functools.reduce)
def _reduce(m: Machine, function: Value, values: Value, start: Value = MISSING, /) -> Value:
    def fold(members: list[Value]) -> Value:
        if not (members := members if start is MISSING else [start, *members]):
            m.fail("reduce of nothing")
        return functools.reduce(lambda a, b: m.call(function, (a, b), {}), members)

    values = Collection(tuple, items_of(m, values))
    if not runs.has_runs(values.items):
        return with_members(m, values, fold)
    a, b = var(m.new_counter()), var(m.new_counter())
    if not same(m.call(function, (a, b), {}), operation("xor", a, b)):
        m.refuse("reduces the piles by something other than xor")
    m.fail_if(start is MISSING and negate(truth(m, values)), "reduce of nothing")
    own = runs.total(m, "xor", values.items, functools.partial(integer, m))
    return own if start is MISSING else operation("xor", integer(m, start), own)


MODELS[math.prod] = lambda m, values, /: _reduce(m, operator.mul, values, 1)


def _extreme(
    op: str, m: Machine, *args: Value, key: Value = None, default: Value = MISSING
) -> Value:
    def best(members: list[Value]) -> Value:
        if not members:
            return m.fail(f"{op} of nothing") if default is MISSING else default
        if key is None and all(map(is_integer, members)):
            return operation(op, *members)
        leader, *others = _keyed(m, members, key)
        for other in others:
            low, high = (other, leader) if op == "min" else (leader, other)
            leader = merge(less(m, low[0], high[0]), other, leader)
        return leader[1]

    values = Collection(tuple, items_of(m, args[0])) if len(args) == 1 else args
    if key is None and (items := runs_in(m, values)):
        return run_functions.extreme(m, op, items, default, has_default=default is not MISSING)
    return with_members(m, values, best, in_order=key is not None)


MODELS[min] = functools.partial(_extreme, "min")
MODELS[max] = functools.partial(_extreme, "max")


def _keyed(m: Machine, members: list[Value], key: Value) -> list[Value]:
    return [(value if key is None else m.call(key, (value,), {}), value) for value in members]


def sort(m: Machine, members: list[Value], key: Value, reverse: Value) -> tuple[Item, ...]:
    if not isinstance(is_reversed := truth(m, reverse), bool):
        m.refuse("sorts in an order that depends on the position")
    if key is None and all(type(member) is int for member in members):
        return plain_items(sorted(members, reverse=is_reversed))
    if key is None and all(map(is_integer, members)) and len(members) <= 5:
        ranked = in_order(members)
        return plain_items(ranked[::-1] if is_reversed else ranked)
    pairs = _keyed(m, members, key)
    for end in range(1, len(pairs)):  # insertion sort, which is stable like Python's
        for i in range(end, 0, -1):
            m.step()
            a, b = pairs[i - 1], pairs[i]
            swap = less(m, a[0], b[0]) if is_reversed else less(m, b[0], a[0])
            pairs[i - 1], pairs[i] = merge(swap, b, a), merge(swap, a, b)
    return plain_items(value for _, value in pairs)


@models(sorted)
def _sorted(m: Machine, values: Value, /, *, key: Value = None, reverse: Value = False) -> Value:
    items = items_of(m, values)
    if key is None and runs.whole_piles(items) and isinstance(reverse, bool):
        return m.allocate(list, runs.backwards(m, items) if reverse else items)
    is_open = (
        sum(MAX_GUARDED + 1 if item.loops else item.guard is not True for item in items)
        > MAX_GUARDED
    )
    shapes = {len(i.value) if type(i.value) is tuple else None for i in items}
    numbers = (part for i in items for part in (i.value if type(i.value) is tuple else (i.value,)))
    if is_open and key is None and len(shapes) == 1 and all(map(is_number, numbers)):
        # The order is given up, which does no harm if the members only become options.
        return m.allocate(list, (item._replace(is_ordered=False) for item in items))
    return with_members(
        m,
        Collection(tuple, items),
        lambda xs: m.allocate(list, sort(m, xs, key, reverse)),
        in_order=key is not None,
    )
