"""The one model of a game's rules: guarded moves over integers, sequences and sets.

It holds all that the lifter read. An argument speaks of a view of it (see `projections`).
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, NoReturn

from grundy.logic.evaluation import Point
from grundy.logic.terms import Expr
from grundy.model.alphabet import Alphabet, numbered, spelled
from grundy.model.ir import IR, MAX_TRIPS, Fault, Goto, Move, Split, Target, with_points
from grundy.model.sequence_values import Arrays, value_on
from grundy.model.sequences import Array, runs_of
from grundy.rules.shapes.shape import Shape
from grundy.rules.vocabulary import Heaps, Option, Row, Score, State, Sum

__all__ = ["MEMBERS", "LiftError", "Model"]

MEMBERS: Mapping[Any, str] = {Heaps: "pile", Row: "cell", str: "cell", frozenset: "element"}
"""What the members of each annotation's array are."""


class LiftError(Exception):
    """The rules have no model, or no such view of it; `problem` completes "line 7 ..."."""

    def __init__(self, problem: str, filename: str = "", line: int = 0) -> None:
        super().__init__(f"{filename}, line {line} {problem}" if filename else problem)
        self.problem = problem


@dataclass(frozen=True)
class Model:
    """`ir` has the modes and moves, and `shapes` the shape, and so the sort, of each variable.

    A variable that is no integer is one of the `arrays`, and its value in a target is a `seq`.
    Without arrays, `ir` itself is the view for games of numbers.
    """

    ir: IR
    shapes: Mapping[str, Shape]
    arrays: Mapping[str, Array]
    alphabet: Alphabet
    filename: str
    line: int

    @property
    def position(self) -> tuple[str, ...]:
        return self.ir.position

    def refuse(self, problem: str, move: Move | None = None) -> NoReturn:
        raise LiftError(problem, self.filename, move.line if move else self.line)

    def covers(self, state: State) -> bool:
        located = self.ir.locate(state)
        return located is not None and None not in self._arrays_at(located[1])

    def options(self, state: State) -> Iterator[Option | Score | Fault]:
        mode, point = self.ir.locate(state) or (0, {})
        arrays = self._arrays_at(point)
        value = partial(value_on, arrays=arrays)
        for move in self.ir.modes[mode].moves:
            for choice in move.choices(point, MAX_TRIPS, value):
                option = self._option(move.target, choice, arrays)
                yield with_points(option, value(move.points, choice))

    def _arrays_at(self, point: Mapping[str, Any]) -> list[Any]:
        """Return the members of each array; None for a value that no array can be."""
        return [self._members(point[name]) for name in self.arrays]

    def _members(self, value: Any) -> list[int] | None:
        if isinstance(value, str):
            return numbered(self.alphabet, value)
        if not isinstance(value, tuple | frozenset):
            return None
        return [*value] if all(type(member) is int and member >= 0 for member in value) else None

    def _option(self, target: Target, point: Point, arrays: Arrays) -> Option | Fault:
        if isinstance(target, Split):
            parts = [self._option(part, point, arrays) for part in target.parts]
            return next((part for part in parts if isinstance(part, Fault)), Sum(*parts))
        if not isinstance(target, Goto):
            return target
        reached: dict[str, Any] = {}
        for name, term in zip(self.ir.variables, target.values, strict=True):
            if name not in self.arrays:
                reached[name] = value_on(term, point, arrays)
                if reached[name] < 0 and name in self.position:
                    return Fault("a coordinate is negative")
            elif min(members := [*_listed(term, point, arrays)], default=0) < 0:
                return Fault("a member is negative")
            elif self.shapes[name].annotation is str:
                reached[name] = spelled(self.alphabet, members)
            else:
                reached[name] = self.shapes[name].parse(name, members)
        return self.ir.state(target.mode, reached)


def _listed(sequence: Expr, point: Point, arrays: Arrays) -> Iterator[int]:
    value = partial(value_on, arrays=arrays)
    for member, guard, loop in runs_of(sequence):
        turns = Move((loop,) if loop else (), guard, Split(()), 0)
        yield from (value(member, turn) for turn in turns.choices(point, MAX_TRIPS, value))
