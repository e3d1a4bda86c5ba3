"""States (a position and its extra state), and reading them from what rules yield."""

import math
import operator
from collections.abc import Hashable, Iterable, Iterator
from fractions import Fraction
from typing import Any

from grundy.errors import shorten
from grundy.rules.definition import Game
from grundy.rules.shapes.naturals import NUMBER
from grundy.rules.shapes.registry import shape_of
from grundy.rules.shapes.shape import ShapeError
from grundy.rules.shapes.unlisted import deeply_frozen, is_hashable
from grundy.rules.typed_equality import make_state
from grundy.rules.vocabulary import (
    Again,
    Chance,
    End,
    Row,
    Score,
    State,
    Sum,
)

__all__ = [
    "StateReader",
    "describe",
    "is_pass",
    "size_of",
]


def is_pass(game: Game, option: object) -> bool:
    return game.passes and isinstance(option, tuple) and option[-1] is True


def size_of(value: Any) -> int:
    """Return the sum of the numbers in a state."""
    if isinstance(value, tuple):
        return sum(map(size_of, value))
    return abs(value) if isinstance(value, int) else 0


def describe(game: Game, state: State, width: int = 120) -> str:
    """Return `state` for a message, without extra state that is at its starting value."""
    size = len(game.position)
    named = list(zip(game.position, state, strict=False))
    extras = zip(game.extras.items(), state[size:], strict=False)
    named += [(name, value) for (name, default), value in extras if repr(value) != repr(default)]

    def text(name: str, value: Any) -> str:
        shape = shape_of(frozenset) if isinstance(value, frozenset) else game.shapes.get(name)
        return (shape or NUMBER).show(value, width)

    return ", ".join(f"{name}={text(name, value)}" for name, value in named)


class StateReader:
    """Turns what rules yield into options, or raises ShapeError."""

    def __init__(self, game: Game) -> None:
        self._names = (*game.position, *game.extras)
        self._size = len(game.position)
        self._defaults = tuple(game.extras.values())
        self._heaps, self._is_blocking = game.heaps, game.blocking > 1
        self._choices = {name: game.choices(name) for name in game.extras}
        self._shapes, self._collections = game.shapes, game.collections
        self._is_plain = game.is_numeric and not (game.extras or game.passes)
        self._passes, self._has_scores = game.passes, game.family == "scores"
        is_alone = len(self._names) == 1 and not game.passes
        self._bare = game.collections.get(self._names[0]) if is_alone else None

    def option(self, value: Any) -> Any:
        """Return an Option, or in a game with scores a Score of one."""
        if type(value) is End:
            return value
        if type(value) is self._bare and (self._bare is not tuple or is_hashable(value)):
            return make_state((value,))
        if type(value) is Score and self._has_scores:
            if type(value.option) is Score:
                raise ShapeError("a Score is within a Score", "add the points")
            points, option = _points(value.points), self.option(value.option)
            return Score(points, option) if points else option
        if type(value) is Again and self._passes:
            if self._is_blocking:
                raise ShapeError("a game with blocking cannot have Again")
            return make_state([*self.state(value.option)[:-1], True])
        if type(value) is Sum:
            if self._is_blocking:
                raise ShapeError("a game with blocking cannot split into a Sum")
            return Sum(*[self.state(part) for part in value.parts])
        return self.state(value)

    def given(self, value: Any) -> State:
        """Read what a user typed: also by name, or in a further pair of brackets."""
        first = self._collections.get(self._names[0]) if self._names else None
        is_wrapped = isinstance(value, tuple) and len(value) == 1
        may_nest = first in (tuple, frozenset) and self._size == 1
        if is_wrapped and isinstance(value[0], dict if may_nest else tuple | list | dict):
            value = value[0]
        value = () if may_nest and value == {} else value
        if isinstance(value, dict):
            named = dict(zip(self._names[self._size :], self._defaults, strict=True)) | value
            if named.keys() != set(self._names):
                raise ShapeError(f"its names are {', '.join(self._names)}")
            state = [self._coordinate(name, named[name]) for name in self._names]
            return make_state([*state, False] if self._passes else state)
        if type(value) is int and (
            self._heaps == self._names[:1] or first in (Row, tuple, frozenset)
        ):
            value = (value,)
        return self.state(value)

    def start(self, position: Iterable[Any]) -> State:
        if not self._collections:
            return self.state(tuple(position))
        return self.given(dict(zip(self._names, position, strict=False)))

    def state(self, value: Any) -> State:
        if self._is_plain:  # most options of most games; this is the reference solver's hot path
            plain = value if type(value) is tuple else (value,)
            for coordinate in plain:
                if type(coordinate) is not int or coordinate < 0:
                    break
            else:
                if len(plain) == self._size:
                    return plain
        values = self._values(value)
        if not self._size <= len(values) <= len(self._names):
            most = f" to {len(self._names)}" if self._defaults else ""
            raise ShapeError(
                f"its length is {len(values)}, but a position here has {self._size}{most}: "
                + ", ".join(self._names)
            )
        state = [self._coordinate(*pair) for pair in zip(self._names, values, strict=False)]
        state += self._defaults[len(values) - self._size :]
        return make_state([*state, False] if self._passes else state)

    def _values(self, value: Any) -> tuple[Any, ...]:
        if type(value) is tuple and not (self._collections or self._heaps):
            return value
        if isinstance(value, End | Sum):
            raise ShapeError(f"{shorten(value)} cannot be a part of a Sum, or follow Again")
        if isinstance(value, Again | Score | Chance):
            raise ShapeError(
                f"{type(value).__name__} cannot stand here",
                "yield it directly, and name it in the rules or in a function that they call",
            )
        if isinstance(value, str) or not isinstance(value, Iterable):
            return (value,)
        if self._size == 1 and (kind := self._collections.get(self._names[0])):
            return self._with_collection(kind, value)
        if isinstance(value, set | frozenset | dict) and not self._heaps:
            raise ShapeError(f"a {type(value).__name__} has no order of coordinates", "use a tuple")
        values = tuple(value)
        is_only_piles = self._heaps == self._names[:1] and not (
            values and isinstance(values[0], Iterable)
        )
        return (values,) if is_only_piles else values

    def _with_collection(self, kind: Any, value: Iterable[Any]) -> tuple[Any, ...]:
        """Tell a bare collection from one that extra state follows."""
        if kind is str:
            return tuple(value)
        values = tuple(value)
        inner = set | frozenset if kind is frozenset else tuple | list
        is_state = 0 < len(values) <= len(self._names) and isinstance(values[0], inner)
        if is_state and kind is not Row:  # the members of a board may be collections too
            extras = zip(values[1:], self._defaults, strict=False)
            are_extras = (isinstance(x, inner) <= isinstance(start, inner) for x, start in extras)
            is_state = type(value) is tuple and len(values) > 1 and all(are_extras)
        return values if is_state else (value if isinstance(value, set | frozenset) else values,)

    def _coordinate(self, name: str, value: Any) -> Any:
        if name in self._shapes:
            return self._shapes[name].parse(name, value)
        allowed = self._choices[name]
        if allowed and value not in allowed and value != self._default(name):
            raise ShapeError(f"{name} must be one of {shorten(allowed)}, not {shorten(value)}")
        if value is None or type(value) in (int, bool, str):
            return value
        if isinstance(self._default(name), tuple | frozenset) and not is_hashable(value):
            kind = frozenset if isinstance(self._default(name), frozenset) else tuple
            return kind() if value == {} else deeply_frozen(name, value, kind)
        if isinstance(value, Iterator):
            raise ShapeError(f"{name} is an iterator, which can be read only once", "use a tuple")
        if isinstance(value, float | End | Sum) or not is_hashable(value):
            raise ShapeError(f"{name} must be an integer, None or a Literal, not {shorten(value)}")
        return value

    def _default(self, name: str) -> Hashable:
        return self._defaults[self._names.index(name) - self._size]


def _points(value: Any) -> int | Fraction:
    if isinstance(value, Fraction) or (isinstance(value, float) and math.isfinite(value)):
        exact = Fraction(str(value))
        return exact.numerator if exact.denominator == 1 else exact
    try:
        return int(operator.index(value))
    except TypeError:
        raise ShapeError(
            f"the points must be a number, not {shorten(value)}", "write Score(points, position)"
        ) from None
