"""The words that rules use for their options and positions."""

import enum
from collections.abc import Iterator
from dataclasses import dataclass
from types import CodeType, FunctionType, ModuleType
from typing import Any, NewType

__all__ = [
    "AGAIN",
    "DRAW",
    "LOSS",
    "WIN",
    "Again",
    "Chance",
    "End",
    "Heaps",
    "Row",
    "Score",
    "Sum",
    "words_in",
]


class End(enum.Enum):
    """An option that ends the game, seen from the player who takes it."""

    WIN = "WIN"
    LOSS = "LOSS"
    DRAW = "DRAW"

    def __repr__(self) -> str:
        return self.name

    __str__ = __repr__


WIN, LOSS, DRAW = End.WIN, End.LOSS, End.DRAW

AGAIN = "_again"
"""The name of the flag in a state after `Again`: its mover can only pass."""

Heaps = NewType("Heaps", tuple[int, ...])
"""Annotates a parameter that holds any number of piles: a sorted tuple without zeros."""

Row = NewType("Row", tuple[int, ...])
"""Annotates a parameter that holds any number of naturals, in order and with their zeros."""


class Sum:
    """An option that splits the game into positions that are played side by side."""

    __slots__ = ("parts",)

    def __init__(self, *parts: Any) -> None:
        self.parts = parts

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sum) and self.parts == other.parts

    def __hash__(self) -> int:
        return hash(self.parts)

    def __repr__(self) -> str:
        return f"Sum({', '.join(map(repr, self.parts))})"


class Again:
    """An option after which the same player moves: `Again(a, b)`, or `Again((a, b))`."""

    __slots__ = ("option",)

    def __init__(self, *state: Any) -> None:
        self.option = state[0] if len(state) == 1 else state

    def __eq__(self, other: object) -> bool:
        return type(other) is Again and self.option == other.option

    def __hash__(self) -> int:
        return ~hash(self.option)

    def __repr__(self) -> str:
        return f"Again({self.option!r})"


class Score:
    """An option that earns the mover points: `Score(5, a, b)`. `Score(5)` also ends the game."""

    __slots__ = ("option", "points")

    def __init__(self, points: Any, *state: Any) -> None:
        self.points = points
        self.option = state[0] if len(state) == 1 else state or DRAW

    def __eq__(self, other: object) -> bool:
        return type(other) is Score and (self.points, self.option) == (other.points, other.option)

    def __hash__(self) -> int:
        return hash((self.points, self.option))

    def __repr__(self) -> str:
        return f"Score({self.points!r}, {self.option!r})"


@dataclass(slots=True, eq=False)
class Chance:
    """An option that is a lottery: a dict from options to weights, or equally likely options."""

    options: Any


def words_in(function: FunctionType) -> frozenset[type]:
    """Return which of Again, Score, Chance and Sum a function or its helpers name."""
    found: set[Any] = set()
    seen, waiting = {function}, [function]
    while waiting:
        for value in _named_by(waiting.pop()):
            if any(value is word for word in (Again, Score, Chance, Sum)):
                found.add(value)
            for helper in _functions_of(value):
                if helper not in seen and len(seen) < 500:
                    seen.add(helper)
                    waiting.append(helper)
    return frozenset(found)


def _functions_of(value: object) -> Iterator[FunctionType]:
    """Look through `functools.cache` and `@game`; functions of `_LIBRARIES` are left out."""
    for one in (value, *(getattr(value, "__dict__", {}).get(k) for k in _WRAPPED)):
        if (
            isinstance(one, FunctionType)
            and str(one.__module__).partition(".")[0] not in _LIBRARIES
        ):
            yield one


_WRAPPED = ("__wrapped__", "function")
_LIBRARIES = {"numpy", "sympy", "networkx", "random", "functools", "typing"}


def _named_by(function: FunctionType) -> Iterator[object]:
    names = {*_names(function.__code__)}
    values = [function.__globals__[name] for name in names if name in function.__globals__]
    for cell in function.__closure__ or ():
        try:
            values.append(cell.cell_contents)
        except ValueError:  # it is not bound yet
            continue
    for value in values:
        yield value
        if isinstance(value, ModuleType):
            yield from (vars(value)[name] for name in names if name in vars(value))


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
