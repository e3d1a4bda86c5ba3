"""Loops whose number of turns depends on the position, followed for all turns at once.

The body runs once, for an unknown turn k. That is sound if the store at the start of turn k is right
for every k. So whatever a turn changes is either given in closed form (a variable that steps or
scales by a constant), or made Opaque, or, for a collection that only grows, hidden behind PENDING.
"""

import itertools
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TypeAlias

from grundy.errors import TooLargeError
from grundy.logic.arithmetic import add, div, ite, mul, operation
from grundy.logic.conditions import all_of, any_of, ge, negate
from grundy.logic.counters import first_solutions
from grundy.logic.rewriting import assuming, slope, substitute
from grundy.logic.terms import Expr, Term, is_condition, names_in, var
from grundy.rules.ir import Loop
from grundy.rules.lift.machine import UNBOUND, Machine, Path, Store, beyond, join
from grundy.rules.lift.sequences import PENDING, frozen, items_of
from grundy.rules.lift.values import (
    Collection,
    Item,
    Opaque,
    Range,
    Ref,
    Value,
    is_number,
    same,
    substitute_value,
)

__all__ = ["for_each", "repeat"]

Body: TypeAlias = Callable[[], None]


def for_each(m: Machine, iterable: Value, body: Callable[[Value], None]) -> None:
    """Run a `for` loop. Each `break` stays in `m.exits` for the caller."""
    if isinstance(iterable, Range) and iterable.count is None:
        start, step = iterable.start, iterable.step
        _summarise(m, None, lambda k: _turn(m, partial(body, add(start, mul(step, k)))))
        return
    outer_reads, m.reads = m.reads, set()
    known = set(m.store)
    try:
        items = items_of(m, iterable)
    finally:
        sources = {key: m.store[key] for key in m.reads & known if key in m.store}
        m.reads |= outer_reads

    def visit(value: Value) -> None:
        _turn(m, partial(body, value))
        # The items were listed in advance, but Python makes each one only when it is needed.
        if not all(same(m.store.get(key), held) for key, held in sources.items()):
            m.refuse("changes what the loop is running over")

    if all(item.is_ordered for item in items):
        _in_order(m, items, visit)
    else:
        _in_any_order(m, [partial(_in_order, m, [item], visit) for item in items])


def repeat(m: Machine, body: Body) -> None:
    """Run `while True`. It never ends normally: each `break` stays in `m.exits`."""
    guard, store, finished = m.guard, m.store, False
    with _trial(m, keep_if=lambda: finished):
        open_turns = 0
        for _ in range(m.unroll_limit):
            before = m.guard
            try:
                finished = not m.attempt(m.guard, m.store, partial(_turn, m, body))
            except TooLargeError:
                break
            open_turns += m.guard != before
            if finished or open_turns > max(16, m.unroll_limit // 100):
                break
    if not finished:
        m.guard, m.store = guard, store
        _summarise(m, None, lambda _: _turn(m, body))


@contextmanager
def _trial(m: Machine, keep_if: Callable[[], bool] = lambda: False) -> Iterator[None]:
    """Forget what is yielded, raised or left inside."""
    sizes = [(log, len(log)) for log in (m.output, m.faults, m.exits)]
    line = m.line
    yield
    m.line = line
    if not keep_if():
        for log, size in sizes:
            del log[size:]


def _turn(m: Machine, body: Body) -> None:
    m.step()
    guard, exits = m.guard, len(m.exits)
    paths = m.attempt(guard, m.store, body)
    m.resume(paths + m.take_exits(exits, "continue"), guard, exits)


def _in_order(m: Machine, items: Sequence[Item], visit: Callable[[Value], None]) -> None:
    for loops, group in itertools.groupby(items, key=lambda item: item.loops[:1]):
        if not loops:
            for item in group:
                m.branch(item.guard, partial(visit, item.value), lambda: None)
            continue
        inner = tuple(item._replace(loops=item.loops[1:]) for item in group)

        def turn(k: Expr, inner: tuple[Item, ...] = inner, counter: str = loops[0].counter) -> None:
            _in_order(m, substitute_value(inner, {counter: k}), visit)

        _summarise(m, loops[0].count, turn)


def _hide(key: Hashable, held: Value, changed: Value, unknown: Opaque) -> Value:
    """Return `held` without the parts in which it differs from `changed`."""
    if not (
        isinstance(key, Ref) and isinstance(held, Collection) and isinstance(changed, Collection)
    ):
        return unknown
    if same(held.items, changed.items[: len(held.items)]):
        is_hidden = bool(held.items) and held.items[-1].value is PENDING
        return held if is_hidden else Collection(held.kind, (*held.items, Item(PENDING)))
    if len(held.items) == len(changed.items) and held.kind is list:
        pairs = list(zip(held.items, changed.items, strict=True))
        if all(a.is_plain and b.is_plain and a.value is not PENDING for a, b in pairs):
            hidden = (a if same(a, b) or a.value == unknown else Item(unknown) for a, b in pairs)
            return Collection(list, tuple(hidden))
    return unknown


def _settle(
    m: Machine, bodies: Sequence[Body], *, with_symbols: bool
) -> tuple[Store, dict[Hashable, Term], list[Path]]:
    """Return a store that is right at the start of every turn, and where turns from it end.

    With symbols, each changing integer variable is a new unknown in it; these are returned too.
    """
    guard, store = m.guard, dict(m.store)
    symbols: dict[Hashable, Term] = {}
    unknown = Opaque(f"the loop at line {m.line} changes it")
    while True:
        with _trial(m):
            ends = [path for body in bodies for path in m.attempt(guard, store, body)]
        before = dict(store)
        for end in ends:
            for key, value in end.store.items():
                held = store.get(key, UNBOUND)
                is_new_object = held is UNBOUND and not isinstance(key, tuple)
                if is_new_object or held == unknown or same(before.get(key, UNBOUND), value):
                    continue
                if with_symbols and _is_integer(held) and _is_integer(value):
                    store[key] = symbols.setdefault(key, var(m.new_counter()))
                else:
                    symbols.pop(key, None)
                    store[key] = _hide(key, held, value, unknown)
        # Variables of calls that have returned are new in each trial, and nothing reads them.
        store = {k: v for k, v in store.items() if k in before or not _is_finished(k, m)}
        if all(same(before.get(key), value) for key, value in store.items()):
            return store, symbols, ends


def _is_finished(key: Hashable, m: Machine) -> bool:
    return isinstance(key, tuple) and key[0] not in m.frames


def _is_integer(value: Value) -> bool:
    return is_number(value) and not is_condition(value)


def _closed_form(
    start: Expr, symbol: Term, after: Expr, varying: set[str]
) -> Callable[[Expr], Expr] | None:
    """Return the value at turn k of a variable that a turn takes from `symbol` to `after`."""
    if (line := slope(after, symbol.data[0])) and not names_in(line[1]) & varying:
        factor, step = line
        if factor == 1:
            return lambda k: add(start, mul(step, k))
        if factor > 1 and step == 0:
            return lambda k: mul(start, operation("pow", factor, k))
    if isinstance(after, Term) and after.op == "div" and after.args[0] == symbol:
        by = after.args[1]
        if isinstance(by, int):
            return lambda k: div(start, operation("pow", by, k))
    return None


def _summarise(m: Machine, count: Expr | None, body: Callable[[Expr], None]) -> None:
    guard, entry, line, exits = m.guard, m.store, m.line, len(m.exits)
    counter = m.new_counter()
    k = var(counter)
    store, symbols, ends = _settle(m, [partial(body, k)], with_symbols=True)
    varying = {counter, *(symbol.data[0] for symbol in symbols.values())}
    for key, symbol in symbols.items():
        after = assuming(ends[0].store[key], ends[0].guard) if ends else symbol
        form = _closed_form(entry[key], symbol, after, varying)
        store[key] = form(k) if form else Opaque(f"the loop at line {line} changes it")

    logs = [(log, len(log)) for log in (m.output, m.faults)]
    ends = m.attempt(guard, store, partial(body, k))
    m.guard, m.line = guard, line
    left, m.exits[exits:] = m.exits[exits:], []
    leaves = any_of(beyond(path.guard, guard) for _, path in left)
    never_ends, last = _last_turn(m, leaves, counter, count)

    def looped(item: Item) -> Item:
        turns = last
        if all_of((item.guard, leaves)) is not False:  # the turn that leaves may make this item too
            turns = add(last, 1) if count is None else operation("min", add(last, 1), count)
        return item._replace(loops=(Loop(counter, turns), *item.loops))

    for log, size in logs:
        log[size:] = map(looped, log[size:])
    m.fail_if(never_ends, "a loop never ends")
    grown = _grown(m, entry, store, [*ends, *(path for _, path in left)], looped)

    def at_turn(turn: Expr, test: Expr, path: Path) -> Path:
        values = {key: substitute_value(v, {counter: turn}) for key, v in path.store.items()}
        test = all_of((guard, test, substitute(path.guard, {counter: turn})))
        return Path(test, values | grown, substitute_value(path.value, {counter: turn}))

    ran_out = False if count is None else (not left or ge(last, count))
    m.exits += [(kind, at_turn(last, negate(ran_out), path)) for kind, path in left]
    done = at_turn(0 if count is None else operation("max", 0, count), ran_out, Path(True, store))
    m.resume([] if done.guard is False else [done], guard, exits)


def _last_turn(m: Machine, leaves: Expr, counter: str, count: Expr | None) -> tuple[Expr, Expr]:
    """Return when the loop never ends, and the first turn that leaves it (`count` if none does)."""
    solutions = first_solutions(leaves, counter)
    if solutions is None:
        bound = m.new_counter()
        stops = any_of((negate(m.guard), count is not None and ge(var(counter), count), leaves))
        return False, Term("first", (substitute(stops, {counter: var(bound)}),), (bound,))
    sure = [value for test, value in solutions if test is True]
    limits = sure if count is None else [count, *sure]
    never_ends = not limits and negate(any_of(test for test, _ in solutions))
    limit = operation("min", *limits) if limits else operation("max", 0, *(v for _, v in solutions))
    maybe = [ite(test, value, limit) for test, value in solutions if test is not True]
    return never_ends, operation("min", limit, *maybe)


def _grown(
    m: Machine, entry: Store, hidden: Store, ends: list[Path], looped: Callable[[Item], Item]
) -> Store:
    """Return the final contents of each collection that the loop only adds to."""
    grown: Store = {}
    for key, held in hidden.items():
        if not (isinstance(held, Collection) and held.items and held.items[-1].value is PENDING):
            continue
        added: list[Item] = []
        if ends:
            m.store = join(ends).store
            after = m.store[key]
            if not (
                isinstance(after, Collection) and same(held.items, after.items[: len(held.items)])
            ):
                m.refuse("changes a collection in a way that cannot be followed")
            added += [looped(frozen(m, item)) for item in after.items[len(held.items) :]]
        grown[key] = Collection(held.kind, (*entry[key].items, *added))
    return grown


def _in_any_order(m: Machine, bodies: Sequence[Body]) -> None:
    """Run turns whose order is unknown: none may see what another did."""
    guard, entry, exits, outputs = m.guard, m.store, len(m.exits), len(m.output)
    store, _, _ = _settle(m, bodies, with_symbols=False)
    result = dict(entry)
    for body in bodies:
        ends = m.attempt(guard, store, body)
        result |= _grown(m, result, store, ends, lambda item: item._replace(is_ordered=False))
    if len(m.exits) > exits:
        m.refuse("leaves a loop over a set, so it depends on the set's order; sort it first")
    m.output[outputs:] = [item._replace(is_ordered=False) for item in m.output[outputs:]]
    m.guard = guard
    m.store = store | {key: result[key] for key in entry if result[key] is not entry[key]}
