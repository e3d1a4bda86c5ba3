"""Reading tuples, lists, sets, dicts, ranges and iterators whose members may be unknown."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

from grundy.lift.machine import PENDING, Machine
from grundy.lift.runs import has_runs, is_interval, is_run, laid_out, one_point, over_array, total
from grundy.lift.strings import equal_texts, is_unknown_text, text_contains
from grundy.lift.symbolic_values import (
    OTHER,
    Cached,
    Choice,
    Closure,
    Collection,
    Endless,
    Item,
    Lazy,
    Method,
    Opaque,
    Range,
    Ref,
    Value,
    View,
    Word,
    is_number,
    plain_items,
    substitute_value,
)
from grundy.logic.arithmetic import add, div, ite, mod, mul, number, operation, sub
from grundy.logic.conditions import all_of, among, any_of, conjuncts, differ, eq, ge, gt, negate
from grundy.logic.counters import first_solutions
from grundy.logic.substitution import substitute
from grundy.logic.terms import Expr, Term, is_condition, span, var
from grundy.model.ir import Loop
from grundy.rules.definition import Game
from grundy.rules.vocabulary import Again, End, Score, Sum

__all__ = [
    "MAX_GUARDED",
    "MAX_MEMBERS",
    "adopt",
    "as_range",
    "backwards",
    "by_loop",
    "contains",
    "contents",
    "equal",
    "exists",
    "frozen",
    "is_subset",
    "items_of",
    "kind_of",
    "length",
    "make_tuple",
    "runs_in",
    "truth",
    "unrolled",
    "with_members",
]

_WORDS = (Sum, Again, Score)
MAX_GUARDED = 6
MAX_MEMBERS = 100_000


def adopt(thing: Any) -> Value:
    """Return the value of a real object: a global, a constant, a default."""
    kind = type(thing)
    if thing is None or kind in (int, bool, str, float, End):
        return thing
    if kind is tuple:
        return tuple(map(adopt, thing))
    if kind is range:
        return Range(thing.start, thing.step, -((thing.start - thing.stop) // thing.step))
    if kind in (list, dict):
        return Collection(kind, plain_items(map(adopt, thing.items() if kind is dict else thing)))
    if kind in (set, frozenset):
        return Collection(set, plain_items(map(adopt, thing)), kind is frozenset)
    if kind.__name__ == "_lru_cache_wrapper":
        return Cached(adopt(thing.__wrapped__))
    if isinstance(thing, FunctionType | BuiltinFunctionType | ModuleType | type | Game):
        return thing
    return Opaque(f"it is a {kind.__name__}")


def contents(m: Machine, value: Value) -> Value:
    """Return the Collection that a Ref holds now; any other value is itself."""
    if not isinstance(value, Ref):
        return value
    m.reads.add(value)
    held = m.store[value]
    if not isinstance(held, Collection):
        m.refuse("reads a collection that a loop changes in a way that cannot be followed")
    if any(item.value is PENDING for item in held.items):
        m.refuse(f"cannot be followed: {PENDING.why}")
    return held


def kind_of(m: Machine, value: Value) -> type:
    held = m.store[value] if isinstance(value, Ref) else value
    if isinstance(held, Term):
        return bool if is_condition(held) else int
    return held.kind if isinstance(held, Collection) else type(held)


def frozen(m: Machine, value: Value, *, is_kept: bool = True) -> Value:
    """Return a copy of `value` that depends on nothing in the store.

    If the copy is kept in place of the original, the original may no longer change.
    """

    def copy(part: Value) -> Value:
        if is_kept and isinstance(part, Ref):
            m.copied.add(part)
        match part := contents(m, part):
            case Item(inner):
                return part._replace(value=copy(inner))
            case tuple():
                return tuple(map(copy, part))
            case Collection(_, items):
                return replace(part, items=copy(items))
            case Choice(branches):
                return Choice(copy(branches))
            case Lazy() | Closure() | Method():
                return Opaque("a function or iterator is passed out of a loop")
        return part

    return copy(value)


def make_tuple(items: Iterable[Item]) -> Value:
    members = tuple(items)
    if all(item.is_plain and item.is_ordered for item in members):
        return tuple(item.value for item in members)
    return Collection(tuple, members)


def items_of(m: Machine, value: Value) -> tuple[Item, ...]:
    """Return what iterating over `value` gives."""
    match value := contents(m, value):
        case tuple() | str():
            return plain_items(value)
        case Collection(kind, items) if kind is dict:
            return tuple(item._replace(value=item.value[0]) for item in items)
        case Collection(kind, items) if kind not in _WORDS:
            return _distinct(m, _renamed(m, items)) if kind is set else _renamed(m, items)
        case _ if value is OTHER:
            return plain_items([value])
        case Range():
            return _range_items(m, value)
        case Lazy(produce):
            _use_up(m, value)
            return produce()
        case Choice(branches):
            return _choice_items(m, branches)
        case Opaque(why):
            m.refuse(f"uses a value that cannot be followed: {why}")
    m.fail("a value is not iterable")


def _use_up(m: Machine, iterator: Lazy) -> None:
    m.reads.add(iterator)
    if m.store.get(iterator) is not False:
        m.refuse("uses an iterator a second time")
    m.store[iterator] = True


def as_range(m: Machine, value: Value) -> Value:
    """Return the numbers of a `count()`, which is then used up; any other value is itself."""
    if not isinstance(value, Endless):
        return value
    _use_up(m, value)
    return value.numbers


def _renamed(m: Machine, items: tuple[Item, ...]) -> tuple[Item, ...]:
    """Give the items new counters, so that two readings of one collection are two loops."""
    names = {loop.counter: m.new_counter() for item in items for loop in item.loops}
    if not names:
        return items
    renamed = substitute_value(items, {old: var(new) for old, new in names.items()})
    return tuple(
        item._replace(loops=tuple(Loop(names[counter], turns) for counter, turns in item.loops))
        for item in renamed
    )


def by_loop(items: Iterable[Item]) -> Iterator[tuple[Loop | None, tuple[Item, ...]]]:
    """Yield each outermost loop with the items of one of its turns; None with items in no loop."""
    for counter, group in itertools.groupby(
        items, lambda i: i.loops[0].counter if i.loops else None
    ):
        members = tuple(group)
        if counter is None:
            yield None, members
            continue
        counts = dict.fromkeys(item.loops[0].turns for item in members)
        inner = (
            item._replace(
                loops=item.loops[1:],
                guard=all_of(
                    (len(counts) == 1 or gt(item.loops[0].turns, var(counter)), item.guard)
                ),
            )
            for item in members
        )
        yield Loop(counter, operation("max", *counts)), tuple(inner)


def _choice_items(m: Machine, branches: Iterable[tuple[Expr, Value]]) -> tuple[Item, ...]:
    found: list[Item] = []

    def collect(test: Expr, one: Value) -> Callable[[], None]:
        return lambda: found.extend(
            item._replace(guard=all_of((test, item.guard))) for item in items_of(m, one)
        )

    m.fork((test, collect(test, one)) for test, one in branches)
    return tuple(found)


def _range_items(m: Machine, numbers: Range) -> tuple[Item, ...]:
    if numbers.count is None:
        m.refuse("counts without end")
    most = span(numbers.count)[1]
    if most is not None and most <= m.unroll_limit:
        return tuple(
            Item(add(numbers.start, mul(numbers.step, k)), gt(numbers.count, k))
            for k in range(most)
        )
    counter = m.new_counter()
    value = add(numbers.start, mul(numbers.step, var(counter)))
    return (Item(value, True, (Loop(counter, numbers.count),)),)


def _distinct(m: Machine, items: tuple[Item, ...]) -> tuple[Item, ...]:
    kept: list[Item] = []
    if all(item.is_plain and type(item.value) is int for item in items):
        kept += dict.fromkeys(plain_items(item.value for item in items))
    elif len(looped := [item for item in items if item.loops]) == 1 and over_array(
        looped[0], "element"
    ):
        return _beside_elements(m, looped[0], tuple(item for item in items if not item.loops))
    else:
        for item in items:
            repeats = (
                all_of((other.guard, equal(m, other.value, item.value)))
                for other in kept
                if not other.loops and not item.loops
            )
            if (guard := all_of((item.guard, negate(any_of(repeats))))) is not False:
                kept.append(item._replace(guard=guard))
    has_loops = any(item.loops for item in kept)
    is_single = len(kept) == 1 and not kept[0].loops
    return tuple(
        item._replace(is_ordered=is_single, is_exact=item.is_exact and not has_loops)
        for item in kept
    )


def _beside_elements(m: Machine, run: Item, others: tuple[Item, ...]) -> tuple[Item, ...]:
    """Return the members of a set, each once, where a run has the elements of an array."""
    kept = [run._replace(is_exact=True)]
    for item in _distinct(m, others):
        is_repeat = exists(m, [run], partial(equal, m, item.value))
        kept.append(item._replace(guard=all_of((item.guard, negate(is_repeat)))))
    return tuple(item._replace(is_ordered=False) for item in kept if item.guard is not False)


def runs_in(m: Machine, value: Value) -> tuple[Item, ...]:
    """Return the items of a tuple, list or word if it has runs over places, and else none."""
    if (
        isinstance(held := contents(m, value), Collection)
        and held.kind in (tuple, list, Word)
        and has_runs(held.items)
    ):
        return items_of(m, held)
    return ()


def backwards(m: Machine, numbers: Range) -> Range:
    if numbers.count is None:
        m.fail("an endless count cannot be reversed")
    last = add(numbers.start, mul(numbers.step, sub(numbers.count, 1)))
    return Range(last, mul(numbers.step, -1), numbers.count)


def unrolled(m: Machine, items: Iterable[Item]) -> list[Item]:
    """Return the same items without loops, or refuse."""
    found: list[Item] = []
    for loop, members in by_loop(items):
        if loop is None:
            found += members
            continue
        most = span(loop.turns)[1]
        if most is None or most > MAX_MEMBERS or not all(i.is_ordered for i in members):
            m.refuse("needs every member of a collection whose size depends on the position")
        for k in range(most):
            m.step()
            inner = (i._replace(guard=all_of((gt(loop.turns, k), i.guard))) for i in members)
            found += unrolled(m, substitute_value(tuple(inner), {loop.counter: k}))
    return [item for item in found if item.guard is not False]


def with_members(
    m: Machine, value: Value, apply: Callable[[list[Value]], Value], *, in_order: bool = True
) -> Value:
    """Apply a function to the members of `value`, once for each way that they can be present."""

    def expand(items: Sequence[Item], members: list[Value]) -> Value:
        for i, item in enumerate(items):
            if item.guard is not True and item.guard not in conjuncts(m.guard):
                sides = ([*members, item.value], [*members])
                return m.branch(item.guard, *(partial(expand, items[i + 1 :], s) for s in sides))
            members.append(item.value)
        return apply(members)

    def one(single: Value) -> Value:
        items = unrolled(m, items_of(m, single))
        if in_order and not all(item.is_ordered for item in items):
            m.refuse("depends on the order of a set; sort it first")
        if sum(item.guard is not True for item in items) > MAX_GUARDED:
            m.refuse("uses a collection whose members depend on too many conditions")
        return expand(items, [])

    return m.spread(one, value)


def exists(m: Machine, items: Iterable[Item], test: Callable[[Value], Expr]) -> Expr:
    """Return the condition that some item passes `test`."""
    found = []
    for item in items:
        condition = all_of((item.guard, test(item.value)))
        for counter, count in reversed(item.loops):
            within = all_of((gt(count, var(counter)), condition))
            if is_run(run := Item(1, condition, (Loop(counter, count),))):
                named = one_point(condition, run.loops[0])
                condition = ge(total(m, "sum", [run], number), 1) if named is None else named
            elif (solutions := first_solutions(within, counter)) is not None:
                condition = any_of(when for when, _ in solutions)
            else:
                bound = m.new_counter()
                stops = substitute(
                    any_of((ge(var(counter), count), condition)), {counter: var(bound)}
                )
                condition = gt(count, Term("first", (stops,), (bound,)))
        found.append(condition)
    return any_of(found)


def truth(m: Machine, value: Value) -> Expr:
    match value := contents(m, value):
        case Term():
            return value if is_condition(value) else negate(eq(value))
        case Choice(branches):
            return any_of(all_of((test, truth(m, one))) for test, one in branches)
        case Collection(kind, items):
            return kind in _WORDS or exists(m, items, lambda _: True)
        case Range(_, _, count):
            return count is None or gt(count, 0)
        case Opaque(why):
            m.refuse(f"tests a value that cannot be followed: {why}")
    return bool(value)


def length(m: Machine, value: Value) -> Expr:
    if isinstance(value, Range) and value.count is not None:
        return operation("max", 0, value.count)
    if isinstance(value, Lazy):
        m.fail("an iterator has no length")
    items = items_of(m, value)
    if kind_of(m, value) is Word and all(is_interval(item) for item in items):
        return add(*(it.length for it in laid_out(m, items)))
    if has_runs(items):
        return total(m, "sum", items, lambda _: 1)
    return add(*(ite(item.guard, 1, 0) for item in unrolled(m, items)))


def equal(m: Machine, a: Value, b: Value) -> Expr:
    """Return the condition `a == b`."""
    if isinstance(a, Choice | Opaque) or isinstance(b, Choice | Opaque):
        return truth(m, m.spread(lambda x, y: equal(m, x, y), a, b))
    if is_number(a) and is_number(b):
        if is_condition(a) and is_condition(b):
            return negate(differ(a, b))
        return eq(number(a), number(b))
    if is_unknown_text(a) or is_unknown_text(b):
        return equal_texts(m, a, b)
    kinds = kind_of(m, a), kind_of(m, b)
    if float in kinds and (isinstance(a, Term) or isinstance(b, Term)):
        m.refuse("compares with a float")
    if {dict, *_WORDS, View, Range, Method, Closure, Cached} & set(kinds):
        m.refuse("compares values of a kind that is not supported")
    if kinds[0] is not kinds[1] or kinds[0] not in (tuple, list, set):
        return not isinstance(a, Term) and not isinstance(b, Term) and bool(a == b)
    if kinds[0] is set:
        return all_of((is_subset(m, a, b), is_subset(m, b, a)))

    def pairwise(xs: list[Value], ys: list[Value]) -> Expr:
        return len(xs) == len(ys) and all_of(equal(m, x, y) for x, y in zip(xs, ys, strict=True))

    return truth(m, with_members(m, a, lambda xs: with_members(m, b, lambda ys: pairwise(xs, ys))))


def is_subset(m: Machine, a: Value, b: Value) -> Expr:
    return negate(exists(m, items_of(m, a), lambda member: negate(contains(m, b, member))))


def contains(m: Machine, container: Value, member: Value) -> Expr:
    """Return the condition `member in container`."""
    if isinstance(container, Choice | Opaque) or isinstance(member, Choice | Opaque):
        return truth(m, m.spread(lambda c, x: contains(m, c, x), container, member))
    if is_unknown_text(container) or (type(container) is str and is_unknown_text(member)):
        return text_contains(m, container, member)
    if isinstance(container, str):
        return member in container if isinstance(member, str) else m.fail("`in` needs a string")
    if isinstance(container, Range) and is_number(member) and isinstance(container.step, int):
        gap = sub(number(member), container.start)
        index = div(gap, container.step)
        is_before_end = container.count is None or gt(container.count, index)
        return all_of((eq(mod(gap, container.step)), ge(index), is_before_end))
    items = items_of(m, container)
    if is_number(member) and all(item.is_plain and type(item.value) is int for item in items):
        return among(number(member), (item.value for item in items))
    return exists(m, items, lambda value: equal(m, value, member))
