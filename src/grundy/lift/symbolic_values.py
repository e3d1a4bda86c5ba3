"""What a Python value is while the position is unknown.

Beside ordinary constants there are terms, tuples of values, and the classes here.
"""

import enum
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeAlias

from grundy.limits.source_text import Definition
from grundy.logic.arithmetic import ite
from grundy.logic.conditions import all_of, any_of, choose, negate
from grundy.logic.substitution import substitute
from grundy.logic.terms import Expr, Term, is_condition, subterms
from grundy.model.ir import Loop

__all__ = [
    "OTHER",
    "Cached",
    "Choice",
    "Closure",
    "Collection",
    "Endless",
    "Frame",
    "Item",
    "Lazy",
    "Method",
    "Opaque",
    "Range",
    "Ref",
    "Value",
    "View",
    "Word",
    "alternatives",
    "is_integer",
    "is_letter",
    "is_number",
    "is_row",
    "map_terms",
    "merge",
    "plain_items",
    "same",
    "substitute_value",
]

Value: TypeAlias = Any


class Item(NamedTuple):
    """A member of a collection for each value of the counters at which the guard holds."""

    value: Value
    guard: Expr = True
    loops: tuple[Loop, ...] = ()
    is_ordered: bool = True  # False where the order depends on how a set is hashed
    line: int = 0
    is_exact: bool = True  # False where a member of a set may be listed more than once

    @property
    def is_plain(self) -> bool:
        return self.guard is True and not self.loops


def plain_items(values: Iterable[Value]) -> tuple[Item, ...]:
    return tuple(map(Item, values))


@dataclass(frozen=True)
class Collection:
    """The contents of a list, set, dict (as pairs) or tuple. A set may hold repeats."""

    kind: type
    items: tuple[Item, ...]
    is_frozenset: bool = False


class View:
    """The kind of a dict's keys, values or items."""


class Word:
    """The kind of a string whose letters are unknown."""


class _Other(enum.Enum):
    OTHER = enum.auto()


OTHER = _Other.OTHER
"""Any one letter that is not named in the machine's alphabet."""


@dataclass(frozen=True)
class Cached:
    """A function under `functools.cache`: its results outlive the call."""

    function: Value


class Ref:
    """A collection that can change; the store holds its contents."""


@dataclass(frozen=True)
class Range:
    start: Expr
    step: Expr
    count: Expr | None  # None: endless


@dataclass(frozen=True, eq=False)
class Lazy:
    """An iterator: runs when it is consumed, and only once."""

    produce: Callable[[], tuple[Item, ...]]


@dataclass(frozen=True, eq=False)
class Endless(Lazy):
    """`itertools.count`: an iterator like any other, but a loop can run over its `numbers`."""

    numbers: Range


@dataclass(frozen=True)
class Choice:
    """One of several values that no single term can stand for; exactly one test holds."""

    branches: tuple[tuple[Expr, Value], ...]


@dataclass(frozen=True, eq=False)
class Opaque:
    """A value that is not known; using it ends the lifting."""

    why: str


@dataclass(eq=False)
class Frame:
    """One activation of a function or comprehension."""

    names: frozenset[str]
    parent: "Frame | None"
    outer: Mapping[str, Any]
    filename: str
    is_captured: bool = False

    def owner(self, name: str) -> "Frame | None":
        """Return the frame to which a name belongs; None if it is from outside."""
        return self if name in self.names else self.parent and self.parent.owner(name)


@dataclass(frozen=True, eq=False)
class Closure:
    definition: Definition
    home: Frame
    defaults: Mapping[str, Value] = field(default_factory=dict)


@dataclass(frozen=True)
class Method:
    owner: Value
    name: str


def is_number(value: Value) -> bool:
    return isinstance(value, Term) or type(value) in (int, bool)


def is_integer(value: Value) -> bool:
    return is_number(value) and not is_condition(value)


def is_letter(value: Value) -> bool:
    return all(
        one is OTHER or (type(one) is str and len(one) == 1) for _, one in alternatives(value)
    )


def is_row(items: Sequence[Item]) -> bool:
    """Tell whether the items are one member for each place of a `Row` or a word, in order."""
    if len(items) != 1 or len((item := items[0]).loops) != 1:
        return False
    is_each = getattr(item.loops[0].turns, "op", "") == "size" and item.guard is True
    has_cells = is_integer(item.value) and any(term.op == "cell" for term in subterms(item.value))
    return is_each and (has_cells or is_letter(item.value)) and item.is_ordered and item.is_exact


def same(a: Value, b: Value) -> bool:
    """Tell whether two values are surely the same, in type too."""
    if a is b:
        return True
    if type(a) is not type(b):
        return False
    if isinstance(a, tuple):
        return len(a) == len(b) and all(map(same, a, b))
    if isinstance(a, Collection):
        return (a.kind, a.is_frozenset) == (b.kind, b.is_frozenset) and same(a.items, b.items)
    if isinstance(a, Choice):
        return same(a.branches, b.branches)
    return isinstance(a, Term | int | str | Range) and bool(a == b)


def alternatives(value: Value) -> tuple[tuple[Expr, Value], ...]:
    return value.branches if isinstance(value, Choice) else ((True, value),)


def _blend(test: Expr, a: Value, b: Value) -> tuple[Value] | None:
    """Return `a if test else b` as one value that is no Choice, if there is one."""
    if same(a, b):
        return (a,)
    if is_number(a) and is_number(b) and is_condition(a) == is_condition(b):
        return (choose(test, a, b) if is_condition(a) else ite(test, a, b),)
    if type(a) is tuple and type(b) is tuple and len(a) == len(b):
        return (tuple(merge(test, x, y) for x, y in zip(a, b, strict=True)),)
    return None


def merge(test: Expr, yes: Value, no: Value) -> Value:
    """Return the value of `yes if test else no`."""
    if not isinstance(test, Term):
        return yes if test else no
    if (blended := _blend(test, yes, no)) is not None:
        return blended[0]
    branches: list[tuple[Expr, Value]] = []
    for side, value in ((test, yes), (negate(test), no)):
        for inner, alternative in alternatives(value):
            if (guard := all_of((side, inner))) is False:
                continue
            for i, (known_guard, known) in enumerate(branches):
                if (blended := _blend(known_guard, known, alternative)) is not None:
                    branches[i] = any_of((known_guard, guard)), blended[0]
                    break
            else:
                branches.append((guard, alternative))
    return branches[0][1] if len(branches) == 1 else Choice(tuple(branches))


def map_terms(value: Value, change: Callable[[Expr], Expr]) -> Value:
    """Return `value` with `change` applied to each term in it, outside functions and iterators."""
    match value:
        case Term():
            return change(value)
        case Item(inner, guard, loops):
            counted = tuple(Loop(loop.counter, change(loop.turns)) for loop in loops)
            return value._replace(
                value=map_terms(inner, change), guard=change(guard), loops=counted
            )
        case tuple():
            return tuple(map_terms(part, change) for part in value)
        case Collection(_, items):
            return replace(value, items=map_terms(items, change))
        case Range(start, step, count):
            return Range(change(start), change(step), None if count is None else change(count))
        case Choice(branches):
            kept = [branch for branch in map_terms(branches, change) if branch[0] is not False]
            return kept[0][1] if len(kept) == 1 else Choice(tuple(kept))
    return value


def substitute_value(value: Value, values: Mapping[str, Expr]) -> Value:
    return map_terms(value, lambda term: substitute(term, values))
