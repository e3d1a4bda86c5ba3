"""States that are equal only if their types agree at every depth.

To Python `True == 1 == 1.0`, but rules can tell these apart, so such states may have different
options. Most states hold nothing of the kind and stay plain tuples, which compare fastest.
"""

import dataclasses
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

__all__ = ["make_state"]

# No value of one of these types equals a value of another.
_ATOMS = frozenset({int, str, type(None)})
_COLLECTIONS = frozenset({tuple, frozenset})
_PLAIN = _ATOMS | _COLLECTIONS
_ATOMS_AND_FLAGS = _ATOMS | {bool}


def make_state(values: Sequence[Any]) -> tuple[Any, ...]:
    """Return the values as a tuple that can stand as a key for its outcome.

    >>> make_state([3, (True,)]) == make_state([3, (1,)])
    False
    """
    kinds = {*map(type, values)}
    if kinds <= _ATOMS:
        return tuple(values)
    if kinds <= _ATOMS_AND_FLAGS:
        return _StateWithFlags(values)
    if not _is_plain([value for value in values if type(value) not in _ATOMS_AND_FLAGS]):
        return _MixedState(values)
    return _StateWithFlags(values) if bool in kinds else tuple(values)


def _is_plain(level: list[Any]) -> bool:
    while (kinds := {*map(type, level)}) <= _PLAIN:
        if kinds <= _ATOMS:
            return True
        if not kinds <= _COLLECTIONS:
            level = [value for value in level if type(value) in _COLLECTIONS]
        level = [*chain.from_iterable(level)]
    return False


class _StateWithFlags(tuple[Any, ...]):
    """A state that is plain but for bools among its own coordinates."""

    __slots__ = ()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, tuple) or not tuple.__eq__(self, other):
            return False
        return [*map(type, self)] == [*map(type, other)]

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = tuple.__hash__


class _MixedState(_StateWithFlags):
    """Any other state. As a subclass, it is asked first from either side of `==`."""

    __slots__ = ()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, tuple) or not tuple.__eq__(self, other):
            return False
        return all(map(_types_agree, self, other))

    __hash__ = tuple.__hash__


def _types_agree(a: Any, b: Any) -> bool:
    """`a` and `b` are equal to Python."""
    if a is b:
        return True
    if type(a) is not type(b):
        return False
    ours: Iterable[Any]
    theirs: Iterable[Any]
    if isinstance(a, tuple):
        ours, theirs = a, b
    elif isinstance(a, frozenset):
        twins = {member: member for member in b}
        ours, theirs = a, map(twins.get, a)
    elif dataclasses.is_dataclass(a):
        names = [field.name for field in dataclasses.fields(a) if field.compare]
        pairs = [(getattr(a, name), getattr(b, name)) for name in names]
        return all(_types_agree(x, y) for x, y in pairs if x == y)
    else:
        return True
    return all(map(_types_agree, ours, theirs))
