"""Loops whose number of turns depends on the position, followed for all turns at once.

The body runs once, for an unknown turn k. That is sound if the store at the start of turn k is
right for every k. So whatever a turn changes is either given in closed form (see `closed_forms`),
or made Opaque, or, for a collection that only grows, hidden behind PENDING.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TypeAlias

from grundy.errors import TooLargeError
from grundy.lift.closed_forms import running_total, value_at_turn
from grundy.lift.containers import as_range, by_loop, exists, frozen, items_of
from grundy.lift.machine import PENDING, UNBOUND, Machine, Path, Store, beyond, join
from grundy.lift.symbolic_values import (
    Collection,
    Item,
    Opaque,
    Range,
    Ref,
    Value,
    alternatives,
    is_integer,
    merge,
    same,
    substitute_value,
)
from grundy.logic import quantifiers
from grundy.logic.arithmetic import add, ite, mul, operation
from grundy.logic.conditions import all_of, any_of, ge, negate
from grundy.logic.counters import first_solutions
from grundy.logic.substitution import assuming, substitute
from grundy.logic.terms import Expr, Term, var
from grundy.model.ir import NEVER_ENDS, Loop

__all__ = ["for_each", "repeat"]

Body: TypeAlias = Callable[[], None]
Place: TypeAlias = tuple[Hashable, int | None]
"""A variable, or one slot of a list."""


def for_each(m: Machine, iterable: Value, body: Callable[[Value], None]) -> None:
    """Run a `for` loop. Each `break` stays in `m.exits` for the caller."""
    if isinstance(iterable := as_range(m, iterable), Range) and iterable.count is None:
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
    for loop, members in by_loop(items):
        if loop is None:
            for item in members:
                m.branch(item.guard, partial(visit, item.value), lambda: None)
            continue

        def turn(k: Expr, inner: tuple[Item, ...] = members, counter: str = loop.counter) -> None:
            _in_order(m, substitute_value(inner, {counter: k}), visit)

        _summarise(m, loop.turns, turn)


class _Changes:
    """Widens a store until it covers what turns do. Changing integers may become new unknowns."""

    def __init__(self, m: Machine, *, with_symbols: bool) -> None:
        self.m, self.with_symbols = m, with_symbols
        self.unknown = Opaque(f"the loop at line {m.line} changes it")
        self.symbols: dict[Place, Term] = {}

    def covering(self, key: Hashable, held: Value, changed: Value) -> Value:
        """Return `held` without the parts in which it differs from `changed`."""
        if not (
            isinstance(key, Ref)
            and isinstance(held, Collection)
            and isinstance(changed, Collection)
        ):
            return self._one((key, None), held, changed)
        kept = held.items[:-1] if _is_growing(held) else held.items
        if same(kept, changed.items[: len(kept)]):
            return held if _is_growing(held) else Collection(held.kind, (*kept, Item(PENDING)))
        is_plain = all(item.is_plain and item.is_ordered for item in (*held.items, *changed.items))
        if (
            held.kind is list
            and len(held.items) == len(changed.items)
            and is_plain
            and not _is_growing(held)
        ):
            pairs = enumerate(zip(held.items, changed.items, strict=True))
            return Collection(
                list, tuple(Item(self._one((key, i), a.value, b.value)) for i, (a, b) in pairs)
            )
        self.symbols = {place: s for place, s in self.symbols.items() if place[0] is not key}
        return self.unknown

    def _one(self, place: Place, held: Value, changed: Value) -> Value:
        if same(held, changed):
            return held
        if self.with_symbols and is_integer(held) and is_integer(changed):
            return self.symbols.setdefault(place, var(self.m.new_counter()))
        self.symbols.pop(place, None)
        return self.unknown


def _is_growing(held: Value) -> bool:
    return isinstance(held, Collection) and bool(held.items) and held.items[-1].value is PENDING


def _get(store: Store, place: Place) -> Value:
    key, slot = place
    return store[key] if slot is None else store[key].items[slot].value


def _set(store: Store, place: Place, value: Value) -> None:
    key, slot = place
    if slot is not None:
        items = store[key].items
        value = Collection(list, (*items[:slot], Item(value), *items[slot + 1 :]))
    store[key] = value


def _settle(
    m: Machine,
    bodies: Sequence[Body],
    changes: _Changes,
    keep_if: Callable[[], bool] = lambda: False,
) -> tuple[Store, list[Path]]:
    """Return a store that is right at the start of every turn, and where turns from it end.

    What the run from that store yields, raises or leaves is kept if `keep_if` then says so.
    """
    guard, store, is_settled = m.guard, dict(m.store), False
    # Hiding at once what this loop assigned the last time saves a run, at each depth of nesting.
    assigned = m.assigned.setdefault((m.filename, m.line), set())
    for frame, name in assigned:
        if frame in m.frames and isinstance(store.get((frame, name), UNBOUND), Opaque):
            store[frame, name] = changes.unknown
    while not is_settled:
        with _trial(m, keep_if=lambda: is_settled and keep_if()):  # noqa: B023
            ends = [path for body in bodies for path in m.attempt(guard, store, body)]
            is_settled = not _widen(m, store, ends, changes)
    assigned |= {k for k, held in store.items() if held is changes.unknown and isinstance(k, tuple)}
    return store, ends


def _widen(m: Machine, store: Store, ends: list[Path], changes: _Changes) -> bool:
    """Make the store cover what turns leave in it, and tell whether that changed it."""
    before = dict(store)
    for end in ends:
        for key, value in end.store.items():
            # No later turn sees a turn's new objects, or the variables of its calls.
            is_private = key not in before and (
                not isinstance(key, tuple) or key[0] not in m.frames
            )
            if not is_private and not same(before.get(key, UNBOUND), value):
                store[key] = changes.covering(key, store.get(key, UNBOUND), value)
    return not all(same(before.get(key), value) for key, value in store.items())


def _summarise(m: Machine, count: Expr | None, body: Callable[[Expr], None]) -> None:
    guard, entry, line, exits = m.guard, m.store, m.line, len(m.exits)
    counter = m.new_counter()
    k = var(counter)
    changes = _Changes(m, with_symbols=True)
    logs = [(log, len(log)) for log in (m.output, m.faults)]
    store, ends = _settle(m, [partial(body, k)], changes, keep_if=lambda: not changes.symbols)
    starts = {symbol: _get(entry, place) for place, symbol in changes.symbols.items()}
    afters = {
        symbol: assuming(_get(ends[0].store, place), ends[0].guard) if ends else symbol
        for place, symbol in changes.symbols.items()
    }
    for place, symbol in changes.symbols.items():
        value = value_at_turn(symbol, starts, afters, counter)
        if value is None and count is not None:
            value = running_total(m, symbol, starts, afters, Loop(counter, count))
        _set(store, place, changes.unknown if value is None else value)

    if changes.symbols:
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
    m.fail_if(never_ends, NEVER_ENDS)
    ends += [path for _, path in left]
    grown = _grown(m, entry, store, ends, looped)
    for key, held in store.items() if ends else ():
        if held is changes.unknown and isinstance(key, tuple):
            grown |= _flag(m, key, entry.get(key, UNBOUND), held, ends, looped)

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
        stops = substitute(stops, {counter: var(bound)})
        never_ends = count is None and negate(quantifiers.exists([bound], stops))
        return never_ends, Term("first", (stops,), (bound,))
    sure = [value for test, value in solutions if test is True]
    limits = sure if count is None else [count, *sure]
    never_ends = not limits and negate(any_of(test for test, _ in solutions))
    limit = operation("min", *limits) if limits else operation("max", 0, *(v for _, v in solutions))
    maybe = [ite(test, value, limit) for test, value in solutions if test is not True]
    return never_ends, operation("min", limit, *maybe)


def _flag(
    m: Machine,
    key: Hashable,
    start: Value,
    hidden: Opaque,
    ends: list[Path],
    looped: Callable[[Item], Item],
) -> Store:
    """Return the final value of a variable that turns either leave alone or set to one constant."""
    joined = join([Path(path.guard, {}, path.store[key]) for path in ends])
    changed = [(test, value) for test, value in alternatives(joined.value) if value is not hidden]
    if len(changed) != 1 or type(changed[0][1]) not in (bool, int, str, type(None)):
        return {}
    [(test, value)] = changed
    is_set = exists(m, [looped(Item(None, test))], lambda _: True)
    return {key: merge(is_set, value, start)}


def _grown(
    m: Machine, entry: Store, hidden: Store, ends: list[Path], looped: Callable[[Item], Item]
) -> Store:
    """Return the final contents of each collection that the loop only adds to."""
    grown: Store = {}
    for key, held in hidden.items():
        if not _is_growing(held):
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
        if any(not same(hidden[ref], entry[ref]) for ref in m.copied & entry.keys()):
            m.refuse("keeps a list that the loop goes on changing; keep a copy of it")
        grown[key] = Collection(held.kind, (*entry[key].items, *added))
    return grown


def _from_any_order(item: Item) -> Item:
    return item._replace(is_ordered=False, is_exact=False)


def _in_any_order(m: Machine, bodies: Sequence[Body]) -> None:
    """Run turns whose order is unknown: none may see what another did."""
    guard, entry, exits, outputs = m.guard, m.store, len(m.exits), len(m.output)
    store, _ = _settle(m, bodies, _Changes(m, with_symbols=False))
    result = dict(entry)
    for body in bodies:
        ends = m.attempt(guard, store, body)
        result |= _grown(m, result, store, ends, _from_any_order)
    if len(m.exits) > exits:
        m.refuse("leaves a loop over a set, so it depends on the set's order; sort it first")
    m.output[outputs:] = map(_from_any_order, m.output[outputs:])
    m.guard = guard
    m.store = store | {key: result[key] for key in entry if result[key] is not entry[key]}
