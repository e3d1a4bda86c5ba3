"""States (a position and its extra state), and reading them from what rules yield."""

import math
import operator
from collections.abc import Hashable, Iterable, Iterator
from fractions import Fraction
from typing import Any, TypeAlias

from grundy.errors import shorten
from grundy.results.outcome import Outcome
from grundy.rules.definition import Game
from grundy.rules.typed_equality import make_state
from grundy.rules.vocabulary import DRAW, LOSS, WIN, Again, Chance, End, Row, Score, Sum

__all__ = [
    "LEFT_BY",
    "MANY_PILES",
    "Option",
    "ShapeError",
    "State",
    "StateReader",
    "describe",
    "is_pass",
    "make_state",
    "size_of",
]

State: TypeAlias = tuple[Any, ...]
Option: TypeAlias = State | End | Sum

LEFT_BY: dict[Any, Outcome] = {WIN: Outcome.LOSS, LOSS: Outcome.WIN, DRAW: Outcome.DRAW}
"""How the opponent stands after an option that ends the game."""

MANY_PILES = 24


class ShapeError(Exception):
    """A value is not a state of the game; `advice` is for those who write rules."""

    def __init__(self, problem: str, advice: str = "") -> None:
        super().__init__(f"{problem}; {advice}" if advice else problem)
        self.problem = problem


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
        if isinstance(value, frozenset):  # in an order that is the same in every run
            members = sorted(value, key=lambda member: (len(repr(member)), repr(member)))
            return f"{{{shorten(members, width)[1:].removesuffix(']')}}}" if value else "set()"
        is_list = name in game.heaps or game.collections.get(name) is Row
        if not is_list or len(value) <= MANY_PILES:
            return shorten(value, width)
        ends = (shorten(pile, width // 4) for pile in (*value[:3], value[-1]))
        return "({}, {}, {}, ..., {}; {count:,} {noun})".format(
            *ends, count=len(value), noun="piles" if name in game.heaps else "cells"
        )

    return ", ".join(f"{name}={text(name, value)}" for name, value in named)


class StateReader:
    """Turns what rules yield into options, or raises ShapeError."""

    def __init__(self, game: Game) -> None:
        self._names = (*game.position, *game.extras)
        self._size = len(game.position)
        self._defaults = tuple(game.extras.values())
        self._heaps, self._is_blocking = game.heaps, game.blocking > 1
        self._choices = {name: game.choices(name) for name in game.extras}
        self._collections = game.collections
        self._is_plain = not (game.heaps or game.extras or game.collections or game.passes)
        self._passes, self._has_scores = game.passes, game.family == "scores"
        is_alone = len(self._names) == 1 and not game.passes
        self._bare = game.collections.get(self._names[0]) if is_alone else None

    def option(self, value: Any) -> Any:
        """Return an Option, or in a game with scores a Score of one."""
        if type(value) is End:
            return value
        if type(value) is self._bare and (self._bare is not tuple or _is_hashable(value)):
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
            return make_state([*state, *[False] * self._passes])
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
        if name in self._collections:
            return _collection(name, self._collections[name], value)
        if name in self._heaps:
            if not isinstance(value, Iterable):
                raise ShapeError(f"{name} must be a collection of piles, not {shorten(value)}")
            piles = [p if type(p) is int and p >= 0 else _natural("a pile", p) for p in value]
            return tuple(sorted(filter(None, piles)))
        if name not in self._choices:
            return _natural(name, value)
        allowed = self._choices[name]
        if allowed and value not in allowed and value != self._default(name):
            raise ShapeError(f"{name} must be one of {shorten(allowed)}, not {shorten(value)}")
        if value is None or type(value) in (int, bool, str):
            return value
        if isinstance(self._default(name), tuple | frozenset) and not _is_hashable(value):
            kind = frozenset if isinstance(self._default(name), frozenset) else tuple
            return kind() if value == {} else _frozen(name, value, kind)
        if isinstance(value, Iterator):
            raise ShapeError(f"{name} is an iterator, which can be read only once", "use a tuple")
        if isinstance(value, float | End | Sum) or not _is_hashable(value):
            raise ShapeError(f"{name} must be an integer, None or a Literal, not {shorten(value)}")
        return value

    def _default(self, name: str) -> Hashable:
        return self._defaults[self._names.index(name) - self._size]


def _collection(name: str, kind: Any, value: Any) -> Any:
    is_set = isinstance(value, set | frozenset)
    if (
        not isinstance(value, Iterable)
        or isinstance(value, str) != (kind is str)
        or (is_set and kind is not frozenset)
    ):
        raise ShapeError(f"{name} must be a {kind.__name__}, not {shorten(value)}")
    if kind is Row:
        return tuple([n if type(n) is int and n >= 0 else _natural("a cell", n) for n in value])
    members = value if kind is str else tuple(value)
    return kind(members) if _is_hashable(members) else _frozen(name, members, kind)


def _is_hashable(value: Any) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True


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


def _frozen(name: str, value: Any, kind: Any = tuple) -> Any:
    """Turn the lists and sets within a position into tuples and frozensets."""
    if isinstance(value, tuple | list | set | frozenset):
        kind = frozenset if isinstance(value, set | frozenset) else kind
        return kind(_frozen(name, part) for part in value)
    if not isinstance(value, Hashable):
        raise ShapeError(f"{name} holds a {type(value).__name__}", "use tuples and frozensets")
    return value


def _natural(name: str, value: Any) -> int:
    if isinstance(value, bool):
        raise ShapeError(
            f"{name} must be a natural number, not {value}", "yield WIN or LOSS to end the game"
        )
    try:
        number = int(operator.index(value))
    except TypeError:
        hint = "divide with // to stay whole" if isinstance(value, float) else ""
        raise ShapeError(f"{name} must be a natural number, not {shorten(value)}", hint) from None
    if number < 0:
        raise ShapeError(
            f"{name} is {shorten(number)}, but coordinates are never negative",
            "guard the move with `if ... >= 0`, or yield LOSS if overshooting loses",
        )
    return number
