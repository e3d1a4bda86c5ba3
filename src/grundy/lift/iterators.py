"""Models of `zip`, `map`, `itertools` and the other iterators. Importing this registers them."""

import functools
import itertools
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from grundy.lift import run_functions as piles
from grundy.lift import runs
from grundy.lift.containers import (
    MAX_MEMBERS,
    as_range,
    backwards,
    items_of,
    kind_of,
    runs_in,
    truth,
    unrolled,
    with_members,
)
from grundy.lift.known_functions import MISSING, MODELS, integer, models
from grundy.lift.loops import for_each
from grundy.lift.machine import Machine
from grundy.lift.strings import is_text
from grundy.lift.symbolic_values import (
    Collection,
    Endless,
    Item,
    Lazy,
    Range,
    Ref,
    Value,
    plain_items,
    substitute_value,
)
from grundy.logic.arithmetic import add, mul, operation
from grundy.logic.conditions import any_of, ge, gt
from grundy.logic.substitution import substitute
from grundy.logic.terms import Expr, Term, span, subterms, var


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


@models(itertools.count)
def _count(m: Machine, start: Value = 0, step: Value = 1) -> Value:
    numbers = Range(integer(m, start), integer(m, step), None)
    m.store[counter := Endless(lambda: items_of(m, numbers), numbers)] = False
    return counter


MODELS[iter] = lambda m, values, /: _lazy(m, lambda: items_of(m, values))


@models(reversed)
def _reversed(m: Machine, values: Value, /) -> Value:
    if isinstance(values, Range):
        numbers = backwards(m, values)
        return _lazy(m, lambda: items_of(m, numbers))
    if isinstance(values, Ref):
        m.copied.add(values)  # the iterator would see later changes
    if kind_of(m, values) not in (tuple, list, dict) and not is_text(values):
        m.fail("a value cannot be reversed")
    if items := runs_in(m, values):
        return _lazy(m, lambda: runs.backwards(m, items))
    return _lazy(m, lambda: unrolled(m, items_of(m, values))[::-1])


def _generated(m: Machine, fill: Callable[[], Value]) -> Lazy:
    """Return an iterator over what `fill` emits."""
    return _lazy(m, lambda: m.collect(fill))


def _emit_all(m: Machine, values: Iterable[Value]) -> None:
    for value in values:
        m.emit(value)


@models(zip)
def _zip(m: Machine, *iterables: Value, strict: Value = False) -> Value:
    iterables = tuple(as_range(m, part) for part in iterables)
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

    if any(runs_in(m, part) for part in iterables):
        may_cut = m.follows_ends and strict is False
        return _lazy(
            m, lambda: piles.zipped(m, [items_of(m, it) for it in iterables], may_cut=may_cut)
        )
    return _generated(m, lambda: _with_each(m, iterables, emit_rows))


@models(enumerate)
def _enumerate(m: Machine, values: Value, start: Value = 0) -> Value:
    if isinstance(values, Range | Endless):
        return _zip(m, _count(m, start), values)

    def emit_pairs(members: list[Value]) -> None:
        _emit_all(m, ((add(integer(m, start), i), value) for i, value in enumerate(members)))

    def numbered() -> Iterable[Item]:
        for it in runs.laid_out(m, items_of(m, values)):
            yield it.item._replace(value=(add(integer(m, start), it.place), it.item.value))

    if runs_in(m, values) or (m.follows_ends and isinstance(values, Lazy)):
        return _lazy(m, numbered)
    return _generated(m, lambda: with_members(m, values, emit_pairs))


@models(map)
def _map(m: Machine, function: Value, first: Value, *others: Value) -> Value:
    def emit(value: Value) -> None:
        m.emit(m.call(function, value if others else (value,), {}))

    source = _zip(m, first, *others) if others else first
    return _generated(m, lambda: for_each(m, source, emit))


@models(filter)
def _filter(m: Machine, function: Value, values: Value, /) -> Value:
    def emit(value: Value) -> None:
        test = value if function is None else m.call(function, (value,), {})
        m.branch(truth(m, test), lambda: m.emit(value), lambda: None)

    return _generated(m, lambda: for_each(m, values, emit))


@models(next)
def _next(m: Machine, values: Value, default: Value = MISSING, /) -> Value:
    def first(items: Sequence[Item]) -> Value:
        if not items:
            return m.fail("an iterator is empty") if default is MISSING else default
        if not items[0].is_ordered:
            m.refuse("depends on the order of a set; sort it first")
        return m.branch(items[0].guard, lambda: items[0].value, lambda: first(items[1:]))

    if not isinstance(values, Lazy):
        m.refuse("calls next() on something that is not supported")
    items = items_of(m, values)
    if len(items) == 1 and len(items[0].loops) == 1 and items[0].is_ordered:
        [(counter, turns)], bound = items[0].loops, m.new_counter()
        if span(turns)[1] is None and not runs.is_run(items[0]):
            stops = any_of((ge(var(counter), turns), items[0].guard))
            turn = Term("first", (substitute(stops, {counter: var(bound)}),), (bound,))
            return first([Item(substitute_value(items[0].value, {counter: turn}), gt(turns, turn))])
    return first(unrolled(m, items))


@models(itertools.chain)
def _chain(m: Machine, *iterables: Value) -> Value:
    return _flatten(m, iterables)


@models(itertools.chain.from_iterable)
def _flatten(m: Machine, iterables: Value, /) -> Value:
    return _generated(m, lambda: for_each(m, iterables, lambda part: for_each(m, part, m.emit)))


@models(itertools.product)
def _product(m: Machine, *iterables: Value, repeat: Value = 1) -> Value:
    if len(iterables) == 1 and any(term.op == "size" for term in subterms(repeat)):
        rows = with_members(
            m, iterables[0], lambda xs: Collection(tuple, piles.assignments(m, xs, repeat))
        )
        return _lazy(m, lambda: items_of(m, rows))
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
    values = Collection(tuple, items_of(m, values))
    if runs.has_runs(values.items):
        arranged = piles.arranged(m, function, values.items, r)
        return _lazy(m, lambda: arranged)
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
    MODELS[_function] = functools.partial(_arrangements, _function)
