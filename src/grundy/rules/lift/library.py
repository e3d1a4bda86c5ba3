"""The functions of the standard library that the lifter understands."""

import ast
import copy
import functools
import inspect
import itertools
import math
import operator
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from grundy.logic.arithmetic import add, div, ite, mul, number, operation, sub
from grundy.logic.conditions import eq, gt, negate
from grundy.logic.terms import Expr, Term
from grundy.rules.lift.loops import for_each
from grundy.rules.lift.machine import Machine
from grundy.rules.lift.operators import FLOATS, binary, less
from grundy.rules.lift.sequences import (
    MAX_GUARDED,
    MAX_MEMBERS,
    adopt,
    backwards,
    contents,
    equal,
    exists,
    items_of,
    kind_of,
    length,
    make_tuple,
    truth,
    unrolled,
    with_members,
)
from grundy.rules.lift.values import (
    Collection,
    Item,
    Lazy,
    Opaque,
    Range,
    Ref,
    Value,
    is_integer,
    is_number,
    merge,
    plain_items,
)

__all__ = ["apply_model", "call_library", "copy_of", "is_standard", "make_dict", "pairs_of", "sort"]

Model = Callable[..., Value]
_MODELS: dict[Any, Model] = {}
_MISSING = object()
_PURE = (int, float, str, round, bin, ord, chr)  # followed only on constants


def _models(*functions: Any) -> Callable[[Model], Model]:
    def register(model: Model) -> Model:
        _MODELS.update(dict.fromkeys(functions, model))
        return model

    return register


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
    if is_pure and not named and all(type(arg) in (int, bool, float, str) for arg in args):
        try:
            return adopt(function(*args))
        except (ArithmeticError, TypeError, ValueError) as error:
            m.fail(str(error))
    if function not in _MODELS:
        is_float = function in (float, round) or getattr(function, "__module__", "") == "math"
        m.refuse(FLOATS if is_float else f"calls {name}(), which the prover does not know")
    return apply_model(m, _MODELS[function], name, args, named)


def apply_model(
    m: Machine, model: Model, name: str, args: Sequence[Value], named: Mapping[str, Value]
) -> Value:
    try:
        _signature(model).bind(m, *args, **named)
    except TypeError:
        m.refuse(f"calls {name}() with arguments that are not supported")
    return m.spread(lambda *plain: model(m, *plain, **named), *args)


_signature = functools.cache(inspect.signature)


def _integer(m: Machine, value: Value) -> Expr:
    if not is_number(value):
        m.refuse(FLOATS if isinstance(value, float) else "needs an integer and gets something else")
    return number(value)


def _lazy(m: Machine, produce: Callable[[], Iterable[Item]]) -> Lazy:
    m.store[lazy := Lazy(lambda: tuple(produce()))] = False
    return lazy


def _listed(m: Machine, values: Iterable[Value]) -> Lazy:
    members = plain_items(itertools.islice(values, MAX_MEMBERS + 1))
    if len(members) > MAX_MEMBERS:
        m.refuse("lists too many combinations")
    return _lazy(m, lambda: members)


def _with_each(m: Machine, iterables: Sequence[Value], apply: Callable[..., Value]) -> Value:
    if not iterables:
        return apply()
    return with_members(
        m, iterables[0], lambda xs: _with_each(m, iterables[1:], functools.partial(apply, xs))
    )


@_models(range)
def _range(m: Machine, first: Value, second: Value = _MISSING, step: Value = 1, /) -> Value:
    start, stop = (0, first) if second is _MISSING else (first, second)
    if None in (start, stop, step):
        m.fail("a range of None")
    start, stop, step = (_integer(m, bound) for bound in (start, stop, step))
    m.fail_if(eq(step), "a range has step zero")
    return Range(start, step, add(div(sub(sub(stop, start), ite(gt(step, 0), 1, -1)), step), 1))


@_models(itertools.count)
def _count(m: Machine, start: Value = 0, step: Value = 1) -> Value:
    return Range(_integer(m, start), _integer(m, step), None)


_MODELS[len] = length
_MODELS[bool] = lambda m, value=False, /: truth(m, value)
_MODELS[int] = _MODELS[math.floor] = _MODELS[math.ceil] = _integer
_MODELS[abs] = lambda m, value, /: operation("abs", _integer(m, value))
_MODELS[math.gcd] = lambda m, a, b, /: operation("gcd", _integer(m, a), _integer(m, b))
_MODELS[pow] = lambda m, a, b, /: binary(m, ast.Pow(), a, b)
_MODELS[divmod] = lambda m, a, b, /: (binary(m, ast.FloorDiv(), a, b), binary(m, ast.Mod(), a, b))
_MODELS[tuple] = lambda m, values=(), /: make_tuple(items_of(m, values))
_MODELS[list] = lambda m, values=(), /: m.allocate(list, items_of(m, values))
_MODELS[set] = lambda m, values=(), /: m.allocate(set, items_of(m, values))
_MODELS[frozenset] = lambda m, values=(), /: replace(
    m.store[m.allocate(set, items_of(m, values))], is_frozenset=True
)
_MODELS[iter] = lambda m, values, /: _lazy(m, lambda: items_of(m, values))
_MODELS[any] = lambda m, values, /: exists(m, items_of(m, values), lambda v: truth(m, v))
_MODELS[all] = lambda m, values, /: negate(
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
    _MODELS[_function] = lambda m, a, b, /, *, _op=_op: binary(m, _op, a, b)


@_models(math.isqrt)
def _isqrt(m: Machine, value: Value, /) -> Value:
    m.fail_if(gt(0, _integer(m, value)), "isqrt of a negative number")
    return operation("isqrt", number(value))


@_models(copy.copy)
def copy_of(m: Machine, value: Value, /) -> Value:
    held = contents(m, value)
    is_mutable = kind_of(m, value) in (list, set, dict) and not held.is_frozenset
    return m.allocate(held.kind, held.items) if is_mutable else value


@_models(copy.deepcopy)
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


@_models(dict)
def _dict(m: Machine, source: Value = (), /, **named: Value) -> Value:
    def build(pairs: list[Value]) -> Value:
        if not all(type(pair) is tuple and len(pair) == 2 for pair in pairs):
            m.refuse("builds a dict from something other than pairs")
        return m.allocate(dict, make_dict(m, [*pairs, *named.items()]))

    return (
        build(pairs_of(m, source)) if kind_of(m, source) is dict else with_members(m, source, build)
    )


@_models(sum)
def _sum(m: Machine, values: Value, /, start: Value = 0) -> Value:
    total = start
    for item in unrolled(m, items_of(m, values)):
        if is_number(total) and is_number(item.value):
            total = add(number(total), ite(item.guard, number(item.value), 0))
        elif item.is_ordered:
            added = functools.partial(binary, m, ast.Add(), total, item.value)
            total = m.branch(item.guard, added, lambda total=total: total)  # type: ignore[misc]
        else:
            m.refuse("depends on the order of a set; sort it first")
    return total


@_models(functools.reduce)
def _reduce(m: Machine, function: Value, values: Value, start: Value = _MISSING, /) -> Value:
    def fold(members: list[Value]) -> Value:
        if not (members := members if start is _MISSING else [start, *members]):
            m.fail("reduce of nothing")
        return functools.reduce(lambda a, b: m.call(function, (a, b), {}), members)

    return with_members(m, values, fold)


_MODELS[math.prod] = lambda m, values, /: _reduce(m, operator.mul, values, 1)


def _extreme(
    op: str, m: Machine, *args: Value, key: Value = None, default: Value = _MISSING
) -> Value:
    def best(members: list[Value]) -> Value:
        if not members:
            return m.fail(f"{op} of nothing") if default is _MISSING else default
        if key is None and all(map(is_integer, members)):
            return operation(op, *members)
        leader, *others = _keyed(m, members, key)
        for other in others:
            low, high = (other, leader) if op == "min" else (leader, other)
            leader = merge(less(m, low[0], high[0]), other, leader)
        return leader[1]

    return with_members(m, args[0] if len(args) == 1 else args, best, in_order=key is not None)


_MODELS[min] = functools.partial(_extreme, "min")
_MODELS[max] = functools.partial(_extreme, "max")


def _keyed(m: Machine, members: list[Value], key: Value) -> list[Value]:
    return [(value if key is None else m.call(key, (value,), {}), value) for value in members]


def sort(m: Machine, members: list[Value], key: Value, reverse: Value) -> tuple[Item, ...]:
    if not isinstance(is_reversed := truth(m, reverse), bool):
        m.refuse("sorts in an order that depends on the position")
    if key is None and all(type(member) is int for member in members):
        return plain_items(sorted(members, reverse=is_reversed))
    if key is None and all(map(is_integer, members)) and len(members) <= 5:
        ranked = [
            operation(
                "min", *(operation("max", *some) for some in itertools.combinations(members, n))
            )
            for n in range(1, len(members) + 1)
        ]
        return plain_items(ranked[::-1] if is_reversed else ranked)
    pairs = _keyed(m, members, key)
    for end in range(1, len(pairs)):  # insertion sort, which is stable like Python's
        for i in range(end, 0, -1):
            m.step()
            a, b = pairs[i - 1], pairs[i]
            swap = less(m, a[0], b[0]) if is_reversed else less(m, b[0], a[0])
            pairs[i - 1], pairs[i] = merge(swap, b, a), merge(swap, a, b)
    return plain_items(value for _, value in pairs)


@_models(sorted)
def _sorted(m: Machine, values: Value, /, *, key: Value = None, reverse: Value = False) -> Value:
    items = items_of(m, values)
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


@_models(reversed)
def _reversed(m: Machine, values: Value, /) -> Value:
    if isinstance(values, Range):
        numbers = backwards(m, values)
        return _lazy(m, lambda: items_of(m, numbers))
    if isinstance(values, Ref):
        m.copied.add(values)  # the iterator would see later changes
    if kind_of(m, values) not in (tuple, list, str, dict):
        m.fail("a value cannot be reversed")
    return _lazy(m, lambda: unrolled(m, items_of(m, values))[::-1])


def _generated(m: Machine, fill: Callable[[], Value]) -> Lazy:
    """Return an iterator over what `fill` emits."""
    return _lazy(m, lambda: m.collect(fill))


def _emit_all(m: Machine, values: Iterable[Value]) -> None:
    for value in values:
        m.emit(value)


@_models(zip)
def _zip(m: Machine, *iterables: Value, strict: Value = False) -> Value:
    if iterables and all(isinstance(part, Range) for part in iterables) and strict is False:
        counts = [part.count for part in iterables if part.count is not None]
        turns = Range(0, 1, operation("min", *counts) if counts else None)

        def emit_row(k: Expr) -> None:
            m.emit(tuple(add(part.start, mul(part.step, k)) for part in iterables))

        return _generated(m, lambda: for_each(m, turns, emit_row))

    def emit_rows(*columns: list[Value]) -> None:
        if len(set(map(len, columns))) > 1:
            m.fail_if(truth(m, strict), "zip of unequal lengths")
        _emit_all(m, zip(*columns, strict=False))

    return _generated(m, lambda: _with_each(m, iterables, emit_rows))


@_models(enumerate)
def _enumerate(m: Machine, values: Value, start: Value = 0) -> Value:
    if isinstance(values, Range):
        return _zip(m, _count(m, start), values)

    def emit_pairs(members: list[Value]) -> None:
        _emit_all(m, ((add(_integer(m, start), i), value) for i, value in enumerate(members)))

    return _generated(m, lambda: with_members(m, values, emit_pairs))


@_models(map)
def _map(m: Machine, function: Value, first: Value, *others: Value) -> Value:
    iterables = (first, *others)

    def emit(value: Value) -> None:
        m.emit(m.call(function, value if len(iterables) > 1 else (value,), {}))

    source = iterables[0] if len(iterables) == 1 else _zip(m, *iterables)
    return _generated(m, lambda: for_each(m, source, emit))


@_models(filter)
def _filter(m: Machine, function: Value, values: Value, /) -> Value:
    def emit(value: Value) -> None:
        test = value if function is None else m.call(function, (value,), {})
        m.branch(truth(m, test), lambda: m.emit(value), lambda: None)

    return _generated(m, lambda: for_each(m, values, emit))


@_models(next)
def _next(m: Machine, values: Value, default: Value = _MISSING, /) -> Value:
    def first(items: Sequence[Item]) -> Value:
        if not items:
            return m.fail("an iterator is empty") if default is _MISSING else default
        if not items[0].is_ordered:
            m.refuse("depends on the order of a set; sort it first")
        return m.branch(items[0].guard, lambda: items[0].value, lambda: first(items[1:]))

    if not isinstance(values, Lazy):
        m.refuse("calls next() on something that is not supported")
    return first(unrolled(m, items_of(m, values)))


@_models(itertools.chain)
def _chain(m: Machine, *iterables: Value) -> Value:
    return _flatten(m, iterables)


@_models(itertools.chain.from_iterable)
def _flatten(m: Machine, iterables: Value, /) -> Value:
    return _generated(m, lambda: for_each(m, iterables, lambda part: for_each(m, part, m.emit)))


@_models(itertools.product)
def _product(m: Machine, *iterables: Value, repeat: Value = 1) -> Value:
    if type(repeat) is not int or repeat > 64:
        m.refuse("repeats a product a number of times that is not a small constant")
    factors = [Collection(tuple, items_of(m, part)) for part in iterables] * repeat

    def extend(row: tuple[Value, ...]) -> None:
        if len(row) == len(factors):
            m.emit(row)
        else:
            for_each(m, factors[len(row)], lambda value: extend((*row, value)))

    return _generated(m, lambda: extend(()))


def _arrangements(function: Any, m: Machine, values: Value, r: Value = None) -> Value:
    if type(r) is not int and (r is not None or function is not itertools.permutations):
        m.refuse("chooses a number of members that depends on the position")
    if r is not None and r < 0:
        m.fail("a negative number of members")
    return with_members(m, values, lambda members: _listed(m, function(members, r)))


for _function in (
    itertools.combinations,
    itertools.combinations_with_replacement,
    itertools.permutations,
):
    _MODELS[_function] = functools.partial(_arrangements, _function)
