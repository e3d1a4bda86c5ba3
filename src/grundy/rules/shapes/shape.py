"""What every kind of parameter can do."""

import enum
import operator
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any, ClassVar

from grundy.errors import shorten

__all__ = ["LENGTHS", "Shape", "ShapeError", "Sort", "natural", "shorter"]

LENGTHS = (0, 1, 2, 2, 3, 3, 4, 5, 6, 7)  # of sampled collections


class ShapeError(Exception):
    """A value is not a state of the game; `advice` is for those who write rules."""

    def __init__(self, problem: str, advice: str = "") -> None:
        super().__init__(f"{problem}; {advice}" if advice else problem)
        self.problem = problem


class Sort(enum.Enum):
    """What a parameter is in the model."""

    INT = "Int"
    SEQ = "Seq"
    SET = "Set"


class Shape(ABC):
    """One kind of parameter. To add a kind, subclass this and list it in `registry.SHAPES`."""

    annotation: ClassVar[Any]  # how the rules declare it
    name: ClassVar[str]
    sort: ClassVar[Sort | None]  # None if the model cannot hold it
    empty: ClassVar[Any]
    is_listed: ClassVar[bool] = False  # whether `upto` lists its values, so that tables exist

    @abstractmethod
    def parse(self, name: str, value: Any) -> Any:
        """Return what was typed or yielded in its one form, or raise ShapeError."""

    @abstractmethod
    def sample(self, rng: Random, scale: int) -> Any:
        """Return a short random value whose numbers are about `scale` at most."""

    @abstractmethod
    def shrink(self, value: Any) -> Iterator[Any]:
        """Yield simpler values, the simplest first."""

    def show(self, value: Any, width: int) -> str:
        return shorten(value, width)

    def size(self, value: Any) -> int:
        """Return the least bound at which `upto` lists a value."""
        return len(value)

    def size_text(self, name: str) -> str:
        """Return `size` as Python."""
        return f"len({name})"

    def upto(self, bound: int) -> Sequence[Any]:
        """Return every value whose `size` is at most `bound`."""
        raise ShapeError(f"the values of a {self.name} cannot be listed")

    def count(self, bound: int) -> int:
        """Return the length of `upto` without making it; past any memory, a lower bound."""
        return len(self.upto(bound))


def natural(name: str, value: Any) -> int:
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


def shorter(members: Any) -> Iterator[Any]:
    """Yield a tuple or string without each of its members in turn."""
    return (members[:i] + members[i + 1 :] for i in range(len(members)))
