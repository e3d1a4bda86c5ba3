"""Parameters that are no integers: as the interpreter gets them, and as the model keeps them."""

from collections.abc import Mapping

from grundy.lift.containers import items_of, kind_of
from grundy.lift.machine import Machine
from grundy.lift.strings import NewLetterError, is_text
from grundy.lift.symbolic_values import (
    OTHER,
    Choice,
    Collection,
    Item,
    Range,
    Value,
    Word,
    alternatives,
    is_integer,
    is_number,
)
from grundy.logic.arithmetic import ite, sub
from grundy.logic.conditions import among, eq, negate
from grundy.logic.terms import Expr, Term, var
from grundy.model.ir import Loop
from grundy.model.model import MEMBERS
from grundy.model.sequences import Array, Run, sequence
from grundy.rules.definition import Game
from grundy.rules.shapes.registry import shape_of
from grundy.rules.shapes.shape import Shape, Sort
from grundy.rules.vocabulary import Heaps, Row

__all__ = ["arrays_of", "as_sequence", "parts_beside", "shapes_of", "unknown"]

_YIELDED = {
    Heaps: ((tuple, list, Range), "a tuple or list of piles"),
    Row: ((tuple, list), "a tuple or list of cells"),
    frozenset: ((set,), "a set of numbers"),
}


def shapes_of(game: Game) -> dict[str, Shape]:
    """Return the shapes of the position, and of extra state that starts as a set of naturals."""
    shapes = dict(game.shapes)
    for name, start in game.extras.items():
        is_set = type(start) is frozenset and not game.choices(name)
        if is_set and all(type(member) is int and member >= 0 for member in start):  # type: ignore[attr-defined]
            shapes[name] = shape_of(frozenset)
    return shapes


def arrays_of(shapes: Mapping[str, Shape]) -> dict[str, Array]:
    names = [name for name, shape in shapes.items() if shape.sort in (Sort.SEQ, Sort.SET)]
    return {name: Array(MEMBERS[shapes[name].annotation], i) for i, name in enumerate(names)}


def unknown(m: Machine, shape: Shape, array: Array) -> Collection:
    """Return any value of a shape."""
    member: Value = array.at(var(counter := m.new_counter()))
    if shape.annotation is str:
        member = _letter(m, member)
    items = (Item(member, True, (Loop(counter, array.size),)),)
    if shape.sort is Sort.SET:
        return Collection(set, items, is_frozenset=True)
    return Collection(Word if shape.annotation is str else tuple, items)


def _letter(m: Machine, cell: Term) -> Value:
    *named, last = (OTHER if letter is None else letter for letter in m.alphabet)
    branches = [(eq(cell, number), letter) for number, letter in enumerate(named)]
    return Choice((*branches, (negate(among(cell, range(len(named)))), last))) if named else last


def parts_beside(m: Machine, shape: Shape, option: Value) -> list[Value]:
    """Return the parts of an option where the position is one collection, which may stand bare."""
    if kind_of(m, option) not in (tuple, list):
        return [option]
    items = items_of(m, option)
    if not items or not items[0].is_plain or is_number(items[0].value):
        return [option]
    is_clear = shape.sort is not Sort.SET or (type(option) is tuple and len(option) > 1)
    if not is_clear or not all(item.is_plain and item.is_ordered for item in items):
        m.refuse("yields a collection and extra state in a shape that cannot be followed")
    return [item.value for item in items]


def as_sequence(m: Machine, shape: Shape, value: Value) -> Term:
    """Return a new value for a parameter of this shape as a term."""
    if shape.annotation is str:
        if not is_text(value):
            m.refuse("yields something other than a word, or a word and extra state")
        items = [item._replace(value=_number(m, item.value)) for item in items_of(m, value)]
    else:
        kinds, expected = _YIELDED[shape.annotation]
        if kind_of(m, value) not in kinds:
            m.refuse(f"yields something other than {expected}")
        items = [*items_of(m, value)]
    may_repeat = shape.sort is Sort.SET
    for item in items:
        if not is_integer(item.value) or len(item.loops) > 1 or not (item.is_exact or may_repeat):
            m.refuse(f"yields a {shape.name} whose members cannot be followed")
    counters = [loop.counter for item in items for loop in item.loops]
    # Members that one loop adds at several lines would take turns.
    is_ordered = len(set(counters)) == len(counters) and all(item.is_ordered for item in items)
    if shape.annotation in (Row, str) and not is_ordered:
        m.refuse("needs the order of a collection that was sorted, or filled in a loop")
    return sequence(Run(item.value, item.guard, *item.loops) for item in items)


def _number(m: Machine, letter: Value) -> Expr:
    """Return the number of a letter. Its cases count from 1, as the pieces of a word do."""
    found: Expr | None = None
    for test, one in reversed(alternatives(letter)):
        if (named := None if one is OTHER else one) not in m.alphabet:
            raise NewLetterError(named)
        number = m.alphabet.index(named) + 1
        found = number if found is None else ite(test, number, found)
    assert found is not None
    return sub(found, 1)
