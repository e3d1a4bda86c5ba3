"""Indexing and slicing, where the index may be unknown."""

from collections.abc import Callable

from grundy.lift import runs
from grundy.lift.containers import (
    backwards,
    contents,
    equal,
    items_of,
    kind_of,
    make_tuple,
    runs_in,
    with_members,
)
from grundy.lift.machine import Machine
from grundy.lift.strings import is_unknown_text, make_word
from grundy.lift.symbolic_values import Item, Range, Value, Word, is_number, plain_items
from grundy.logic.arithmetic import number
from grundy.logic.conditions import among, any_of, ge, gt, negate
from grundy.logic.terms import Expr, Term

__all__ = ["pick", "subscript"]


def subscript(m: Machine, container: Value, index: Value) -> Value:
    """Return `container[index]`; the index may be a slice of values."""
    kind = kind_of(m, container)
    if kind is dict:
        pairs = contents(m, container).items
        if not all(item.is_plain for item in pairs):
            m.refuse("reads a dict whose keys depend on the position")
        tests = [(equal(m, item.value[0], index), item.value[1]) for item in pairs]
        m.fail_if(negate(any_of(test for test, _ in tests)), "a key is missing")
        return m.fork((test, lambda found=found: found) for test, found in tests)
    if is_unknown_text(container):
        return _of_runs(m, Word, items_of(m, container), index)
    if kind not in (tuple, list, str, Range):
        contents(m, container)  # refuses a collection that could not be followed
        m.fail("a value cannot be indexed")
    if items := runs_in(m, container):
        return _of_runs(m, kind, items, index)
    if isinstance(index, slice):
        return _slice(m, container, [], [index.start, index.stop, index.step])
    if not is_number(index):
        m.fail("an index is not an integer")
    return with_members(m, container, lambda members: pick(m, members, index, members.__getitem__))


def _of_runs(m: Machine, kind: type, items: tuple[Item, ...], index: Value) -> Value:
    if not isinstance(index, slice):
        return runs.at_place(m, items, index, lambda member, _: member)
    if index.step is None:
        items = runs.between(m, items, index.start, index.stop)
    elif (index.start, index.stop, index.step) == (None, None, -1):
        items = runs.backwards(m, items)
    elif index.stop is None:
        items = runs.in_steps(m, items, index.start, index.step)
    else:
        m.refuse("slices a part of the piles in steps")
    if kind is Word:
        return make_word(m, items)
    return make_tuple(items) if kind is tuple else m.allocate(list, items)


def pick(m: Machine, members: list[Value], index: Expr, apply: Callable[[int], Value]) -> Value:
    """Apply a function to each place in `members` that `index` can name."""
    size, index = len(members), number(index)
    m.fail_if(any_of((ge(index, size), gt(-size, index))), "an index is out of range")
    if not isinstance(index, Term):
        return apply(index % size)
    return m.fork((among(index, (i, i - size)), lambda i=i: apply(i)) for i in range(size))


def _slice(m: Machine, container: Value, known: list[int | None], bounds: list[Value]) -> Value:
    if bounds:
        if bounds[0] is None:
            return _slice(m, container, [*known, None], bounds[1:])
        if not is_number(bounds[0]):
            m.refuse("slices at something that is not a number")
        return m.by_value(
            number(bounds[0]),
            lambda bound: _slice(m, container, [*known, bound], bounds[1:]),
            "slices at a place that depends on the position",
        )
    cut, kind = slice(*known), kind_of(m, container)
    if cut.step == 0:
        m.fail("a slice has step zero")
    if kind is str:
        return container[cut]
    if kind is Range:
        if known != [None, None, -1]:
            m.refuse("slices a range")
        return backwards(m, container)

    def build(members: list[Value]) -> Value:
        return tuple(members[cut]) if kind is tuple else m.allocate(list, plain_items(members[cut]))

    return with_members(m, container, build)
