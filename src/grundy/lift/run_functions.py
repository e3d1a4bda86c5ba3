"""What Python's functions and methods do to sequences with runs (see `runs`)."""

import itertools
from collections.abc import Sequence

from grundy.lift.machine import Machine
from grundy.lift.runs import Stretch, between, is_run, laid_out, total, whole_piles
from grundy.lift.symbolic_values import (
    Collection,
    Item,
    Value,
    is_integer,
    is_letter,
    is_row,
    merge,
    same,
    substitute_value,
)
from grundy.logic.arithmetic import add, ite, operation, sub
from grundy.logic.conditions import all_of, eq, ge, gt, ne, negate
from grundy.logic.substitution import substitute
from grundy.logic.terms import Expr, Term, span, subterms, var
from grundy.model.ir import Loop
from grundy.model.sequences import UNCLEAR, array_of

__all__ = ["arranged", "assignments", "extreme", "place_of", "replaced", "without", "zipped"]

MAX_PICKED = 3


def extreme(
    m: Machine, op: str, items: Sequence[Item], default: Value, *, has_default: bool
) -> Value:
    def above_zero(value: Value) -> Expr:
        if not is_integer(value):
            m.refuse(f"takes the {op} over the piles of something that is not a number")
        return add(value, 1)

    found: Expr
    if piles := whole_piles(items):
        is_empty, found = eq(piles.size), piles.at(0 if op == "min" else sub(piles.size, 1))
    elif op == "max" and same(default, 0) and all(map(_is_of_cells, items)):
        return total(m, op, items, lambda value: value, needs_count=False)
    else:
        # A total passes over 0, so the numbers are shifted until all are positive.
        has_negative = total(
            m, "max", items, lambda v: ite(ge(above_zero(v), 1), 0, 1), needs_count=False
        )
        lows = [span(item.value)[0] for item in items]
        shift = int(not all(ge(item.value, 1) is True for item in items))
        if None in lows or all(all_of((it.guard, gt(0, it.value))) is False for it in items):
            m.fail_if(ge(has_negative, 1), "a number is negative")
        else:
            shift = 1 - min(low or 0 for low in lows)
        found = total(m, op, items, lambda v: sub(above_zero(v), 1 - shift), needs_count=False)
        is_empty, found = eq(found), sub(found, shift)
    if has_default:
        return merge(is_empty, default, found)
    m.fail_if(is_empty, f"{op} of nothing")
    return found


def _is_of_cells(item: Item) -> bool:
    """Tell whether the members are naturals that come from a `Row`."""
    is_natural = is_integer(item.value) and ge(item.value) is True
    return is_natural and any(term.op == "cell" for term in subterms(item.value))


def zipped(m: Machine, columns: Sequence[Sequence[Item]], *, may_cut: bool) -> tuple[Item, ...]:
    """Pair the members, which must be of single runs of one length unless it `may_cut` them."""
    if not all(len(items) == 1 and is_run(items[0]) for items in columns):
        if not may_cut or not all(columns):
            m.refuse("zips the piles with something of another length")
        laid, place = [laid_out(m, items) for items in columns], m.new_counter()
        turns = operation("min", *(add(*(it.length for it in column)) for column in laid))
        row = tuple(_member_at(column, var(place)) for column in laid)
        return (Item(row, True, (Loop(place, turns),)),)
    first, *others = (laid_out(m, items)[0] for items in columns)
    members = [first.item.value]
    guard = all_of((first.item.guard, *(gt(it.length, first.place) for it in others if may_cut)))
    for it in others:
        m.fail_if(not may_cut and ne(it.length, first.length), UNCLEAR)
        members.append(it.member(first.place))
    return (first.item._replace(value=tuple(members), guard=guard),)


def _member_at(laid: Sequence[Stretch], place: Expr) -> Value:
    found = laid[-1].member(place)
    for it in reversed(laid[:-1]):
        found = merge(gt(add(it.first, it.length), place), it.member(place), found)
    return found


def replaced(
    m: Machine, items: Sequence[Item], place: Expr, new: Sequence[Value]
) -> tuple[Item, ...]:
    """Put any number of members in the place of one."""
    if len(new) == 1 and (is_integer(new[0]) or is_letter(new[0])) and is_row(items):  # one run
        is_there = eq(var(items[0].loops[0].counter), place)
        return (items[0]._replace(value=merge(is_there, new[0], items[0].value)),)
    return (
        *between(m, items, None, place),
        *map(Item, new),
        *between(m, items, add(place, 1), None),
    )


def _place_named_by(m: Machine, value: Value) -> Expr:
    if not (isinstance(value, Term) and value.op == "pile"):
        m.refuse("looks among the piles for a number that is not one of them")
    return value.args[0]


def place_of(m: Machine, items: Sequence[Item], value: Value) -> Expr:
    """Return the first place of a pile's size, as a term that only a move on one pile can use."""
    place = _place_named_by(m, value)
    if whole_piles(items) != array_of(value):
        m.refuse("looks for a place among some of the piles")
    return Term("alike", (place,), value.data)


def without(m: Machine, items: Sequence[Item], value: Value) -> tuple[Item, ...]:
    """Remove a pile by its size. The piles are in order, so any of that size leaves the same."""
    (run, *others), place = items, _place_named_by(m, value)
    if (
        not is_run(run)
        or not run.is_exact
        or run.value != array_of(value).at(var(counter := run.loops[0].counter))
    ):
        m.refuse("removes from piles that were changed")
    m.fail_if(
        negate(all_of((substitute(run.guard, {counter: place}), gt(run.loops[0].turns, place)))),
        UNCLEAR,
    )
    return (run._replace(guard=all_of((run.guard, ne(var(counter), place)))), *others)


def _one_of_many(m: Machine, size: int) -> tuple[Loop, Term]:
    """Return a loop over all ways to give each place a number below `size`, and such a way."""
    counter = m.new_counter()
    ways = Term("ways", (var(counter + "'"),), (size,))
    return Loop(counter, ways), Term("way", (var(counter),), (size,))


def _chosen(way: Term, place: Expr) -> Term:
    return Term("choice", (way, place), way.data)


def assignments(m: Machine, members: Sequence[Value], count: Expr) -> tuple[Item, ...]:
    """Return `product(members, repeat=count)`."""
    if not members or not all(map(is_integer, members)):
        m.refuse("makes a product over the piles of something other than numbers")
    m.fail_if(gt(0, count), "a negative number of members")
    (loop, way), counter = _one_of_many(m, len(members)), m.new_counter()
    value = members[-1]
    for i, member in reversed(list(enumerate(members[:-1]))):
        value = ite(eq(_chosen(way, var(counter)), i), member, value)
    row = Collection(tuple, (Item(value, True, (Loop(counter, count),)),))
    return (Item(row, True, (loop,), is_ordered=False),)


def arranged(m: Machine, function: object, items: Sequence[Item], size: Value) -> tuple[Item, ...]:
    """Return `combinations` or `permutations` of a run."""
    if len(items) != 1 or not items[0].is_exact or not items[0].is_ordered or not is_integer(size):
        m.refuse("chooses among the piles in a way that cannot be followed")
    m.fail_if(gt(0, size), "a negative number of members")
    [run], [(counter, turns)] = items, items[0].loops
    if isinstance(size, int) and size <= MAX_PICKED:
        names = [m.new_counter() for _ in range(size)]
        copies = [substitute_value(run, {counter: var(name)}) for name in names]
        apart = {itertools.combinations: gt, itertools.permutations: ne}.get(function, ge)  # type: ignore[call-overload]
        tests = (apart(var(b), var(a)) for a, b in itertools.combinations(names, 2))
        guard = all_of((*(copy.guard for copy in copies), *tests))
        return (
            Item(
                tuple(copy.value for copy in copies),
                guard,
                tuple(Loop(name, turns) for name in names),
            ),
        )
    if function is not itertools.combinations:
        m.refuse("orders any number of the piles")
    loop, way = _one_of_many(m, 2)
    some = (run._replace(guard=all_of((run.guard, eq(_chosen(way, var(counter)), 1)))),)
    return (
        Item(
            Collection(tuple, some),
            eq(total(m, "sum", some, lambda _: 1), size),
            (loop,),
            is_ordered=False,
        ),
    )
