"""Sequences as long as the number of piles: their terms, totals and places.

The piles are an array: `pile(i)` for 0 <= i < `size`. A *run* is an item with a loop over such
places. What cannot be followed at some position is recorded as a fault there, so that it stops a
proof only if play can get there.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from grundy.lift.machine import Machine
from grundy.lift.symbolic_values import Collection, Item, Value, is_number, substitute_value
from grundy.logic.arithmetic import add, ite, number, operation, sub
from grundy.logic.conditions import all_of, any_of, conjuncts, eq, ge, gt, negate
from grundy.logic.counters import stretches
from grundy.logic.substitution import equated, substitute
from grundy.logic.terms import Expr, Term, free_subterms, linear_parts, names_in, var
from grundy.model.ir import Loop
from grundy.model.views.heaps import combined

__all__ = [
    "SIZE",
    "UNCLEAR",
    "Stretch",
    "all_cells",
    "all_piles",
    "at_place",
    "backwards",
    "between",
    "has_runs",
    "is_interval",
    "is_run",
    "is_whole",
    "laid_out",
    "one_point",
    "pile",
    "total",
    "within",
]

SIZE = Term("size", (var("#piles"),))
MAX_BACK = 3
UNCLEAR = "a place among the piles cannot be followed"


def pile(place: Expr) -> Term:
    return Term("pile", (place,))


def all_piles(m: Machine) -> Collection:
    counter = m.new_counter()
    return Collection(tuple, (Item(pile(var(counter)), True, (Loop(counter, SIZE),)),))


def all_cells(m: Machine) -> Collection:
    """Return a `Row`: unlike piles, its cells may be 0 and are in no order."""
    cell = Term("cell", (var(counter := m.new_counter()),))
    return Collection(tuple, (Item(cell, True, (Loop(counter, SIZE),)),))


def _mentions_places(expr: Expr) -> bool:
    return any(term == SIZE for term in free_subterms(expr))


def is_run(item: Item) -> bool:
    return len(item.loops) == 1 and _mentions_places(item.loops[0].turns)


def has_runs(items: Iterable[Item]) -> bool:
    return any(map(is_run, items))


def is_whole(items: Sequence[Item]) -> bool:
    """Tell whether the items are the piles themselves, in their order."""
    if len(items) != 1 or not is_run(item := items[0]) or not item.is_ordered:
        return False
    counter = item.loops[0].counter
    return item[:3] == (pile(var(counter)), True, (Loop(counter, SIZE),))


def total(
    m: Machine,
    kind: str,
    items: Iterable[Item],
    of: Callable[[Value], Expr],
    *,
    needs_count: bool = True,
) -> Expr:
    """Gather a number for each member. A set's members may come twice, which only counts mind."""
    terms, bodies, counter = [], [], m.new_counter()
    for item in items:
        if (item.loops and not is_run(item)) or (needs_count and not item.is_exact):
            m.refuse("needs a total over a set, or over more than the piles")
        term = ite(item.guard, of(item.value), 0)
        if item.loops:
            bodies.append(within(item.loops[0], term, counter))
        else:
            terms.append(term)
    if kind == "sum" and bodies == [within(Loop(counter, SIZE), 1, counter)]:
        return add(SIZE, *terms)
    return combined(kind, [*terms, *[Term("total", tuple(bodies), (kind, counter))] * bool(bodies)])


def within(loop: Loop, term: Expr, counter: str) -> Expr:
    """Return a run's term in another counter, as 0 outside its turns."""
    is_turn = all_of((ge(var(loop.counter)), gt(loop.turns, var(loop.counter))))
    return substitute(ite(is_turn, term, 0), {loop.counter: var(counter)})


def one_point(condition: Expr, loop: Loop) -> Expr | None:
    """Return "some turn meets the condition" if an equation in it names that turn."""
    for part in conjuncts(condition):
        if (turn := equated(part, loop.counter)) is not None:
            holds = substitute(condition, {loop.counter: turn})
            return all_of((ge(turn), gt(loop.turns, turn), holds))
    return None


class Stretch(NamedTuple):
    """An item's members stand at `length` places from `first` on; its counter starts at `low`."""

    item: Item
    first: Expr
    length: Expr
    low: Expr = 0

    @property
    def place(self) -> Expr:
        return add(self.first, *(sub(var(loop.counter), self.low) for loop in self.item.loops))


def _ends(item: Item) -> tuple[Sequence[Expr], Sequence[Expr]] | None:
    """Return the bounds of a run's counter, if it takes every value between them."""
    if not is_run(item):
        return None
    [(counter, turns)] = item.loops
    solved = stretches(all_of((item.guard, gt(turns, var(counter)))), counter)
    if not solved or len(solved) > 1 or solved[0].test is not True or solved[0].stride > 1:
        return None
    return solved[0].lows, solved[0].highs


def is_interval(item: Item) -> bool:
    return item.is_plain or _ends(item) is not None


def laid_out(m: Machine, items: Sequence[Item]) -> list[Stretch]:
    found: list[Stretch] = []
    counters = [loop.counter for item in items for loop in item.loops]
    if len(set(counters)) < len(counters) or not all(item.is_ordered for item in items):
        m.refuse("needs the order of a collection that was sorted, or filled in a loop")
    for item in items:
        first = add(found[-1].first, found[-1].length) if found else 0
        if item.is_plain:
            found.append(Stretch(item, first, 1))
            continue
        if (ends := _ends(item)) is None:
            m.refuse("needs places among piles that were filtered")
        lows, highs = ends
        if m.alphabet:  # automata take the cases that slices past an end make
            low, high = operation("max", *lows), operation("min", *highs)
            found.append(Stretch(item, first, operation("max", 0, add(sub(high, low), 1)), low))
            continue
        low = max(lows, key=lambda bound: (len(names_in(bound)), linear_parts(bound)[0]))
        high = min(highs, key=lambda bound: (_mentions_places(bound), linear_parts(bound)[0]))
        tighter = [*(gt(other, low) for other in lows), *(gt(high, other) for other in highs)]
        m.fail_if(any_of((*tighter, gt(low, add(high, 1)))), UNCLEAR)
        found.append(Stretch(item, first, add(sub(high, low), 1), low))
    return found


def _absolute(m: Machine, laid: Sequence[Stretch], place: Value) -> Expr:
    if not is_number(place):
        m.refuse("indexes with something that is not a number")
    index, size = number(place), add(*(it.length for it in laid))
    if isinstance(index, int):
        return add(size, index) if index < 0 else index
    least = max(-MAX_BACK, min(0, linear_parts(index)[0])) if m.alphabet else 0
    m.fail_if(gt(least, index), "a negative index varies" if m.alphabet else UNCLEAR)
    wrapped: Expr = index
    for back in range(least, 0):  # automata cannot add two places, so each is a case
        wrapped = ite(eq(index, back), add(size, back), wrapped)
    return wrapped


def at_place(
    m: Machine, items: Sequence[Item], index: Value, use: Callable[[Value, Expr], Value]
) -> Value:
    """Apply a function to the member at an index, and to its place from the left."""
    place = _absolute(m, laid := laid_out(m, items), index)
    tests = [all_of((ge(place, it.first), gt(add(it.first, it.length), place))) for it in laid]
    m.fail_if(negate(any_of(tests)), "an index is out of range")

    def member(it: Stretch) -> Value:
        turn = {loop.counter: add(it.low, sub(place, it.first)) for loop in it.item.loops}
        return use(substitute_value(it.item.value, turn), place)

    if len(laid) == 1:
        return member(laid[0])
    return m.fork((test, partial(member, it)) for test, it in zip(tests, laid, strict=True))


def between(m: Machine, items: Sequence[Item], start: Value, stop: Value) -> tuple[Item, ...]:
    """Return a slice, with counters of its own."""
    laid, found = laid_out(m, items), []
    low, high = (None if end is None else _absolute(m, laid, end) for end in (start, stop))
    for it in laid:
        tests = (low is None or ge(it.place, low), high is None or gt(high, it.place))
        item = it.item._replace(guard=all_of((it.item.guard, *tests)))
        for counter, turns in it.item.loops:
            item = substitute_value(item, {counter: var(new := m.new_counter())})
            item = item._replace(loops=(Loop(new, turns),))
        found.append(item)
    return tuple(item for item in found if item.guard is not False)


def backwards(m: Machine, items: Sequence[Item]) -> tuple[Item, ...]:
    turned = (
        substitute_value(it.item, {k: sub(turns, add(var(k), 1)) for k, turns in it.item.loops})
        for it in laid_out(m, items)
    )
    return tuple(turned)[::-1]
