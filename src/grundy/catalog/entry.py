"""What the catalog holds for one game."""

import shlex
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from grundy.answer import Printed
from grundy.rules.definition import Game

__all__ = ["Entry", "Known"]


@dataclass(frozen=True)
class Known:
    """A stated answer: with these constants, the first player wins exactly when `wins`.

    A published answer that is wrong has the least position at which it fails.
    """

    wins: str
    source: str
    constants: Mapping[str, Any] = field(default_factory=dict)
    counterexample: tuple[int, ...] | None = None


@dataclass(frozen=True, repr=False)
class Entry(Printed):
    """A game of the catalog: its name, rules and known results."""

    game: Game
    known: tuple[Known, ...]

    @property
    def name(self) -> str:
        return self.game.name

    @property
    def summary(self) -> str:
        return " ".join((self.game.function.__doc__ or "").split())

    def __str__(self) -> str:
        lines = [self.game.heading, textwrap.indent(textwrap.fill(self.summary, 96), "  ")]
        for name, value in self.game.constants.items():
            text = ",".join(map(str, value)) if isinstance(value, tuple) else str(value)
            choices = " or ".join(map(str, self.game.choices(name)))
            setting = f"  --set {name}={shlex.quote(text.replace(' ', ''))}"
            lines.append(f"{setting}  ({choices})" if choices else setting)
        return "\n".join(lines)

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "summary": self.summary,
            "position": self.game.position,
            "constants": self.game.constants,
        }
