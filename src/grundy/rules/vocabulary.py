"""The words that rules use for their options and positions."""

import enum
from dataclasses import dataclass
from typing import Any, NewType, TypeAlias

from grundy.results.outcome import Outcome

__all__ = [
    "AGAIN",
    "DRAW",
    "LEFT_BY",
    "LOSS",
    "MAX_BLOCKING",
    "WIN",
    "Again",
    "Chance",
    "End",
    "Heaps",
    "Option",
    "Row",
    "Score",
    "State",
    "Sum",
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

LEFT_BY: dict[Any, Outcome] = {WIN: Outcome.LOSS, LOSS: Outcome.WIN, DRAW: Outcome.DRAW}
"""How the opponent stands after an option that ends the game."""

MAX_BLOCKING = 10**9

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


State: TypeAlias = tuple[Any, ...]
Option: TypeAlias = State | End | Sum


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
