"""Methods of integers, strings and collections, and changes to collections."""

import ast
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

from grundy.lift import run_functions as piles
from grundy.lift import runs
from grundy.lift.containers import (
    adopt,
    contains,
    contents,
    equal,
    items_of,
    kind_of,
    runs_in,
    unrolled,
    with_members,
)
from grundy.lift.known_functions import apply_model
from grundy.lift.machine import Machine
from grundy.lift.operators import binary, set_operation
from grundy.lift.stdlib import copy_of, make_dict, pairs_of, sort
from grundy.lift.strings import OF_WORDS, make_word
from grundy.lift.subscripts import pick, subscript
from grundy.lift.symbolic_values import (
    Collection,
    Item,
    Method,
    Ref,
    Value,
    View,
    Word,
    is_number,
    plain_items,
    same,
)
from grundy.logic.arithmetic import add, ite, number, operation
from grundy.logic.conditions import all_of, negate
from grundy.logic.terms import Expr

__all__ = ["assign_item", "call_method", "method_of", "update_in_place"]

_OF_STRINGS = ("lower", "upper", "strip", "split", *OF_WORDS)


def method_of(m: Machine, owner: Value, name: str) -> Method:
    kind = kind_of(m, owner)
    if (kind, name) not in _METHODS and not (kind is str and name in _OF_STRINGS):
        m.refuse(f"uses .{name}, which the prover does not know")
    return Method(owner, name)


def call_method(
    m: Machine, method: Method, args: Sequence[Value], named: Mapping[str, Value]
) -> Value:
    owner, name, kind = method.owner, method.name, kind_of(m, method.owner)
    if kind is str and name in _OF_STRINGS and not named and all(map(_is_constant, args)):
        try:
            return adopt(getattr(owner, name)(*args))
        except (TypeError, ValueError, OverflowError) as error:
            m.fail(str(error))
    if kind is str and name in OF_WORDS and m.alphabet:
        kind = Word
    if (model := _METHODS.get((kind, name))) is None:
        m.refuse(f"calls .{name}() with arguments that are not supported")
    return apply_model(m, model, name, (owner, *args), named)


def _is_constant(value: Value) -> bool:
    return all(map(_is_constant, value)) if type(value) is tuple else type(value) in (str, int)


def _held(m: Machine, ref: Value) -> Collection:
    held = m.store.get(ref) if isinstance(ref, Ref) else None
    if not isinstance(held, Collection):
        m.refuse("changes a collection that outlives this call or this turn of a loop")
    if ref in m.copied:
        m.refuse("changes a collection that is also held elsewhere; keep a copy of it")
    if ref in m.shared:
        m.refuse("changes a collection that a running generator shares with its caller")
    return held


def _put(m: Machine, ref: Value, items: Iterable[Item]) -> None:
    m.store[ref] = Collection(_held(m, ref).kind, tuple(items))
    m.require_hashable(m.store[ref])


def _extend(m: Machine, ref: Value, values: Value, /) -> None:
    reads, m.reads = m.reads, set()
    try:
        added = items_of(m, values)
        if ref in m.reads and ref is not values:
            m.refuse("extends a collection from an iterator that reads it")
    finally:
        m.reads |= reads
    _put(m, ref, _held(m, ref).items + added)


def _edit(m: Machine, ref: Value, change: Callable[[list[Value]], Value]) -> Value:
    """Let `change` work on a copy of a list's members, and keep what it leaves."""

    def apply(members: list[Value]) -> Value:
        result = change(members)
        _put(m, ref, plain_items(members))
        return result

    return with_members(m, ref, apply)


def _edit_at(
    m: Machine, ref: Value, index: Value, change: Callable[[list[Value], int], Value]
) -> Value:
    if not is_number(index):
        m.refuse("changes a list at something other than one index")

    def at(i: int) -> Value:
        return _edit(m, ref, lambda members: change(members, i))

    def settled(members: list[Value]) -> Value:
        _put(m, ref, plain_items(members))
        return pick(m, members, index, at)

    return with_members(m, ref, settled)


def _replace_in_runs(m: Machine, ref: Value, index: Value, new: list[Value]) -> Value:
    def change(old: Value, place: Expr) -> Value:
        _put(m, ref, piles.replaced(m, items_of(m, ref), place, new))
        return old

    return runs.at_place(m, items_of(m, ref), index, change)


def _pop(m: Machine, ref: Value, index: Value = -1, /) -> Value:
    return (
        _replace_in_runs(m, ref, index, [])
        if runs_in(m, ref)
        else _edit_at(m, ref, index, list.pop)
    )


def _remove(m: Machine, ref: Value, value: Value, /) -> Value:
    if items := runs_in(m, ref):
        return _put(m, ref, piles.without(m, items, value))
    return _edit_at(m, ref, _index(m, ref, value), list.__delitem__)


def assign_item(m: Machine, container: Value, index: Value, value: Value) -> None:
    if kind_of(m, container) is dict:
        _put(m, container, make_dict(m, [*pairs_of(m, container), (index, value)]))
    elif kind_of(m, container) is list and isinstance(index, slice):
        if index.step is not None or not all(
            b is None or type(b) is int for b in (index.start, index.stop)
        ):
            m.refuse("assigns to a slice that depends on the position")
        with_members(
            m, value, lambda new: _edit(m, container, lambda old: old.__setitem__(index, new))
        )
    elif kind_of(m, container) is list and runs_in(m, container):
        _replace_in_runs(m, container, index, [value])
    elif kind_of(m, container) is list:
        _edit_at(m, container, index, lambda members, i: members.__setitem__(i, value))
    else:
        m.fail("a value has no items to assign")


def update_in_place(m: Machine, op: ast.operator, target: Value, operand: Value) -> bool:
    """Carry out `target op= operand` if it changes a collection; tell whether it did."""
    kind = kind_of(m, target)
    if kind is list and isinstance(op, ast.Add):
        _extend(m, target, operand)
    elif isinstance(target, Collection) and target.is_frozenset:
        return False
    elif kind is set and kind_of(m, operand) is set:
        _put(m, target, set_operation(m, op, target, operand))
    elif kind in (list, set, dict):
        m.refuse("changes a collection in a way that is not supported")
    return kind in (list, set)


def _count(m: Machine, values: Value, wanted: Value, /) -> Value:
    if members := runs_in(m, values):
        return runs.total(m, "sum", members, lambda member: ite(equal(m, member, wanted), 1, 0))
    items = unrolled(m, items_of(m, values))
    return add(*(ite(all_of((i.guard, equal(m, i.value, wanted))), 1, 0) for i in items))


def _index(m: Machine, values: Value, wanted: Value, /) -> Value:
    def search(members: list[Value], i: int = 0) -> Value:
        if i == len(members):
            m.fail("a value is not in the list")
        return m.branch(equal(m, members[i], wanted), lambda: i, lambda: search(members, i + 1))

    if items := runs_in(m, values):
        return piles.place_of(m, items, wanted)
    return with_members(m, values, search)


def _insert(m: Machine, ref: Value, index: Value, value: Value, /) -> Value:
    if same(index, 0):
        return _put(m, ref, (Item(value), *contents(m, ref).items))
    if not is_number(index):
        m.fail("an index is not an integer")
    return m.by_value(
        number(index),
        lambda i: _edit(m, ref, lambda members: members.insert(i, value)),
        "inserts at a place that depends on the position",
    )


def _sort(m: Machine, ref: Value, /, *, key: Value = None, reverse: Value = False) -> Value:
    if key is None and runs_in(m, ref):
        return _put(m, ref, contents(m, m.call(sorted, [ref], {"reverse": reverse})).items)
    return with_members(m, ref, lambda members: _put(m, ref, sort(m, members, key, reverse)))


def _discard(m: Machine, ref: Value, value: Value, /) -> None:
    _put(m, ref, set_operation(m, ast.Sub(), ref, (value,)))


def _remove_from_set(m: Machine, ref: Value, value: Value, /) -> None:
    m.fail_if(negate(contains(m, ref, value)), "a value is not in the set")
    _discard(m, ref, value)


def _get(m: Machine, mapping: Value, key: Value, default: Value = None, /) -> Value:
    return m.branch(contains(m, mapping, key), lambda: subscript(m, mapping, key), lambda: default)


def _combine_sets(op: ast.operator, m: Machine, a: Value, b: Value, /) -> Value:
    return binary(m, op, a, Collection(set, items_of(m, b)))


def _view(m: Machine, mapping: Value, part: Callable[[Value], Value]) -> Value:
    if isinstance(mapping, Ref):
        m.copied.add(mapping)  # a view would see later changes
    return Collection(View, plain_items(map(part, pairs_of(m, mapping))))


def _join(m: Machine, between: Value, parts: Value, /) -> Value:
    if between != "":
        m.refuse("joins strings with something between them")
    return make_word(m, items_of(m, parts))


_METHODS: dict[tuple[type, str], Callable[..., Value]] = {
    (int, "bit_length"): lambda m, n, /: operation("bit_length", n),
    (int, "bit_count"): lambda m, n, /: operation("bit_count", n),
    (str, "join"): _join,
    **{(Word, name): model for name, model in OF_WORDS.items()},
    (tuple, "count"): _count,
    (tuple, "index"): _index,
    (list, "count"): _count,
    (list, "index"): _index,
    (list, "append"): lambda m, ref, value, /: _extend(m, ref, (value,)),
    (list, "extend"): _extend,
    (list, "insert"): _insert,
    (list, "pop"): _pop,
    (list, "remove"): _remove,
    (list, "reverse"): lambda m, ref, /: _edit(m, ref, list.reverse),
    (list, "sort"): _sort,
    (set, "add"): lambda m, ref, value, /: _extend(m, ref, (value,)),
    (set, "update"): _extend,
    (set, "discard"): _discard,
    (set, "remove"): _remove_from_set,
    (set, "union"): partial(_combine_sets, ast.BitOr()),
    (set, "intersection"): partial(_combine_sets, ast.BitAnd()),
    (set, "difference"): partial(_combine_sets, ast.Sub()),
    (dict, "get"): _get,
    (dict, "keys"): lambda m, mapping, /: _view(m, mapping, lambda pair: pair[0]),
    (dict, "values"): lambda m, mapping, /: _view(m, mapping, lambda pair: pair[1]),
    (dict, "items"): lambda m, mapping, /: _view(m, mapping, lambda pair: pair),
    **{(kind, "copy"): copy_of for kind in (list, set, dict)},
}
