"""What the catalog holds for one game."""

import shlex
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any

from grundy.errors import read_whole
from grundy.results.printed import Printed, jsonable
from grundy.rules.definition import Game, Prepare

__all__ = [
    "Entry",
    "Known",
    "Listed",
    "Period",
    "constants_between",
    "family",
    "points",
    "require_whole",
]


@dataclass(frozen=True)
class Known:
    """A stated answer: with these constants, the first player wins exactly when `wins`.

    A published answer that is wrong has the least position at which it fails.
    """

    wins: str
    source: str
    constants: Mapping[str, Any] = field(default_factory=dict)
    counterexample: tuple[int, ...] | None = None


@dataclass(frozen=True)
class Listed:
    """Values that were computed elsewhere, for the starts with each coordinate below `side`.

    `count` of them are lost. The `losses` are among those; with `is_all`, they are all that have
    rising coordinates.
    """

    side: int
    constants: Mapping[str, Any] = field(default_factory=dict)
    count: int | None = None
    losses: Sequence[tuple[int, ...]] = ()
    is_all: bool = False


@dataclass(frozen=True)
class Period:
    """The nim-values repeat along each coordinate, from these starts on and with these periods."""

    preperiods: tuple[int, ...]
    periods: tuple[int, ...]
    constants: Mapping[str, Any] = field(default_factory=dict)


def points(text: str) -> list[tuple[int, ...]]:
    """Read positions written as "1,2 3,5", or with one digit a coordinate as "012 114"."""
    return [tuple(map(int, word.split(",") if "," in word else word)) for word in text.split()]


def require_whole(least: int, most: int, **constants: Any) -> None:
    for name, value in constants.items():
        read_whole(value, name, least, most)


def constants_between(position: str, least: int, most: int) -> Prepare:
    """Return the `prepare` of a game whose constants all lie in one range."""

    def prepare(**constants: Any) -> tuple[tuple[str, ...], dict[str, Any]]:
        require_whole(least, most, **constants)
        return tuple(position), constants

    return prepare


def family(rules: Callable[..., Any], prepare: Prepare, **details: Any) -> Game:
    """Return a game whose constants `prepare` checks; they may set its number of heaps."""
    assert isinstance(rules, FunctionType)
    return Game(rules, prepare=prepare, **details)


def _typed(value: Any, is_inner: bool = False) -> str:
    """Return a constant as `--set` takes it."""
    if not isinstance(value, tuple):
        return str(value)
    text = ",".join(_typed(part, True) for part in value)
    if len(value) == 1 and (is_inner or isinstance(value[0], tuple)):
        text += ","
    return f"({text})" if is_inner or not value else text


@dataclass(frozen=True, repr=False)
class Entry(Printed):
    """A game of the catalog: its name, rules and known results."""

    game: Game
    known: tuple[Known, ...] = ()
    listed: tuple[Listed, ...] = ()
    periods: tuple[Period, ...] = ()

    @property
    def name(self) -> str:
        return self.game.name

    @property
    def summary(self) -> str:
        return " ".join((self.game.function.__doc__ or "").split())

    def __str__(self) -> str:
        lines = [self.game.heading, textwrap.indent(textwrap.fill(self.summary, 96), "  ")]
        for name, value in self.game.constants.items():
            text = _typed(value)
            choices = " or ".join(map(str, self.game.choices(name)))
            setting = f"  --set {name}={shlex.quote(text.replace(' ', ''))}"
            lines.append(f"{setting}  ({choices})" if choices else setting)
        if remark := self.game.remark:
            lines.append(textwrap.indent(textwrap.fill(remark, 96), "  "))
        return "\n".join(lines)

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "summary": self.summary,
            "position": self.game.position,
            "constants": jsonable(self.game.constants),
        }
