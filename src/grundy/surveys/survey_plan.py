"""What a survey solves, as plain data that workers on other machines can be sent."""

import hashlib
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeAlias

from grundy.api.game_names import load_from
from grundy.rules.definition import Game
from grundy.rules.instances import Question
from grundy.surveys.ranges import Values

__all__ = ["MARK", "RESULTS", "VERSION", "Plan", "Row", "written"]

VERSION = 1
PROBES = 16
MARK = "survey"
RESULTS = (
    "status",
    "standing",
    "method",
    "kind",
    "period",
    "preperiod",
    "wins",
    "draws",
    "value",
    "lower",
    "upper",
    "outcome",
    "move",
    "scope",
    "reason",
    "details",
)
Row: TypeAlias = dict[str, str]


def written(value: Any) -> str:
    """Like `repr`, but write a fraction as 1/2, and a set in the same order in every process."""
    if isinstance(value, tuple):
        parts = ", ".join(map(written, value))
        return f"({parts},)" if len(value) == 1 else f"({parts})"
    if isinstance(value, set | frozenset) and value:
        return f"{{{', '.join(sorted(map(written, value), key=lambda text: (len(text), text)))}}}"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{written(k)}: {written(v)}' for k, v in value.items())}}}"
    return str(value) if isinstance(value, Fraction) else repr(value)


@dataclass(frozen=True)
class Plan:
    """`source` is the text of the rules file, if `name` is one.

    `data` is a digest of the other files that all members may read, and `named_data` has one for
    each value in a range that names files.
    """

    name: str
    source: bytes | None
    fixed: Mapping[str, Any]
    varied: Mapping[str, Values]
    where: str | None
    has_values: bool
    timeout: float
    runs: int | None = None
    seed: int | None = None
    data: str = ""
    named_data: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def _sizes(self) -> list[int]:
        return [*map(len, self.varied.values())]

    @property
    def count(self) -> int:
        return math.prod(self._sizes)

    @property
    def probes(self) -> list[int]:
        """The numbers of a few members from all over the ranges."""
        return sorted({*range(0, self.count, 1 + self.count // PROBES), self.count - 1})

    def game(self) -> Game:
        return load_from(self.name, self.source).using(**self.fixed).starting_where(self.where)

    def question(self, game: Game) -> Question:
        return Question(game.name, values=self.has_values, runs=self.runs, seed=self.seed)

    def member(self, number: int) -> dict[str, Any]:
        """Return the varied constants; the last one changes fastest."""
        places = []
        for size in reversed(self._sizes):
            number, place = divmod(number, size)
            places.append(place)
        return {name: values[places.pop()] for name, values in self.varied.items()}

    @cached_property
    def keys(self) -> tuple[str, ...]:
        """The columns that say which member a row is about."""
        return tuple(f"set_{name}" if name in (*RESULTS, MARK) else name for name in self.varied)

    def key(self, number: int) -> tuple[str, ...]:
        return tuple(map(written, self.member(number).values()))

    @cached_property
    def mark(self) -> str:
        """The format's version, and a digest of all that rows depend on but the ranges and time."""
        rules = self.name if self.source is None else self.source.splitlines()
        chosen = self.name.rpartition(":")[2] if self.source and ":" in self.name else ""
        about = (
            rules,
            chosen.isidentifier() and chosen,
            sorted((name, written(value)) for name, value in self.fixed.items()),
            sorted(self.varied),
            self.runs,
            self.seed or 0,
        )
        digest = hashlib.sha256(repr((*about, self.where, self.has_values)).encode()).hexdigest()
        return f"v{VERSION}-{digest[:10]}"

    def mark_of(self, key: tuple[str, ...]) -> str:
        """The mark of one row: where its member reads files, a digest of those follows."""
        data = self.data + "".join(self.named_data.get(cell, "") for cell in key)
        if not data:
            return self.mark
        return f"{self.mark}-{hashlib.sha256(data.encode()).hexdigest()[:10]}"

    def row(self, number: int, **results: Any) -> Row:
        texts = {
            name: " ".join(str(results.get(name, "")).split())
            for name in RESULTS
            if results.get(name) is not None
        }
        return {
            **dict(zip(self.keys, key := self.key(number), strict=True)),
            **dict.fromkeys(RESULTS, ""),
            **texts,
            MARK: self.mark_of(key),
        }
