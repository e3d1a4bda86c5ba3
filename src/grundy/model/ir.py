"""The IR: a game as guarded moves between finitely many modes, over integer variables.

A *mode* is one value of the finite extra state. Everything else is a variable: the position's
coordinates, which are natural, and the extra state that can be any integer.
"""

import enum
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

from grundy.errors import TooLargeError
from grundy.limits.fuel import spend
from grundy.logic.arithmetic import sub
from grundy.logic.conditions import all_of, eq, ge, gt
from grundy.logic.evaluation import TRIP_PRICE, Point, evaluate
from grundy.logic.substitution import substitute
from grundy.logic.term_printer import show
from grundy.logic.terms import Expr, is_linear, span, var
from grundy.rules.typed_equality import make_state
from grundy.rules.vocabulary import AGAIN, End, Option, Score, State, Sum

__all__ = [
    "IR",
    "MAX_TRIPS",
    "NEVER_ENDS",
    "VARIES",
    "Fault",
    "Goto",
    "Loop",
    "Mode",
    "Move",
    "Split",
    "Target",
    "counter_name",
    "mapped",
    "parts_of",
    "shown",
    "with_points",
]

MAX_TRIPS = 400  # of the loops of one move, where all options of a state are listed


class _Varies(enum.Enum):
    VARIES = enum.auto()


VARIES = _Varies.VARIES
"""In a mode: this part of the extra state is the integer variable of the same name."""


class Loop(NamedTuple):
    """A counter that takes each value with 0 <= counter < turns."""

    counter: str
    turns: Expr


def counter_name(depth: int) -> str:
    """Return the name of the counter of a move's loop; outermost is 0."""
    return f"_loop{depth}"


class Goto(NamedTuple):
    mode: int
    values: tuple[Expr, ...]


class Split(NamedTuple):
    """The game goes on as these states, side by side."""

    parts: tuple[Goto, ...]


class Fault(NamedTuple):
    """In place of a target: here the rules raise an error or break the convention."""

    problem: str


NEVER_ENDS = "a loop never ends"

Target: TypeAlias = Goto | Split | End | Fault


def parts_of(target: Target) -> tuple[Goto, ...]:
    if isinstance(target, Goto):
        return (target,)
    return target.parts if isinstance(target, Split) else ()


def mapped(target: Target, change: Callable[[Expr], Expr]) -> Target:
    """Return the target with `change` applied to each of its terms."""
    parts = tuple(Goto(part.mode, tuple(map(change, part.values))) for part in parts_of(target))
    return Split(parts) if isinstance(target, Split) else parts[0] if parts else target


def with_points(option: Option | Fault, points: int) -> Option | Score | Fault:
    return Score(points, option) if points and not isinstance(option, Fault) else option


def shown(terms: Sequence[Expr]) -> list[str]:
    return list(map(show, terms))


def _target_json(target: Target) -> Any:
    if isinstance(target, Goto):
        return {"mode": target.mode, "values": shown(target.values)}
    if isinstance(target, Split):
        return {"sum": [*map(_target_json, target.parts)]}
    return target.name if isinstance(target, End) else "ERROR"


@dataclass(frozen=True)
class Move:
    """One option for each value of the counters at which the guard holds."""

    loops: tuple[Loop, ...]
    guard: Expr
    target: Target
    line: int
    points: Expr = 0  # for the mover, in a game with scores

    @cached_property
    def is_legal(self) -> Expr:
        """The guard, with each counter in its range."""
        ranges = (all_of((ge(var(k)), gt(count, var(k)))) for k, count in self.loops)
        return all_of((*ranges, self.guard))

    @property
    def terms(self) -> tuple[Expr, ...]:
        values = (value for part in parts_of(self.target) for value in part.values)
        terms = (*(loop.turns for loop in self.loops), self.guard, *values)
        return terms if self.points == 0 else (*terms, self.points)

    def to_json(self) -> dict[str, Any]:
        loops = shown([turns for _, turns in self.loops])
        written = {"loops": loops, "if": show(self.guard), "to": _target_json(self.target)}
        return written if self.points == 0 else written | {"points": show(self.points)}

    def changed(self, change: Callable[[Expr], Expr]) -> "Move":
        """Return the move with `change` applied to each of its terms."""
        loops = tuple(Loop(counter, change(turns)) for counter, turns in self.loops)
        target = mapped(self.target, change)
        return Move(loops, change(self.guard), target, self.line, change(self.points))

    def renamed(self, names: Mapping[str, str]) -> "Move":
        """Return the move with other names for some variables or counters."""
        values = {old: var(new) for old, new in names.items()}
        move = self.changed(lambda term: substitute(term, values))
        return replace(move, loops=tuple(Loop(names.get(k, k), turns) for k, turns in move.loops))

    def with_plain_counters(self) -> "Move":
        """Name the counters by their depth, so that equal rules give equal moves."""
        return self.renamed({loop.counter: counter_name(i) for i, loop in enumerate(self.loops)})

    def choosing(self, counters: Sequence[Expr]) -> "Move":
        """Return the move without loops that has these values for the counters."""
        chosen = {loop.counter: value for loop, value in zip(self.loops, counters, strict=True)}
        target = mapped(self.target, lambda value: substitute(value, chosen))
        return Move(
            (),
            substitute(self.is_legal, chosen),
            target,
            self.line,
            substitute(self.points, chosen),
        )

    def choices(
        self, point: Point, limit: int, value: Callable[[Expr, Point], int] = evaluate
    ) -> Iterator[Point]:
        """Yield `point` with each legal value of the counters; TooLargeError past `limit` trips."""
        trips = 0

        def extend(known: Point, loops: tuple[Loop, ...]) -> Iterator[Point]:
            nonlocal trips
            if not loops:
                if value(self.guard, known):
                    yield known
                return
            count = value(loops[0].turns, known)
            trips += max(count, 0)
            if trips > limit:
                raise TooLargeError(f"a move has more than {limit:,} choices")
            spend(TRIP_PRICE * max(count, 0))
            for turn in range(count):
                yield from extend({**known, loops[0].counter: turn}, loops[1:])

        return extend(point, self.loops)


@dataclass(frozen=True)
class Mode:
    extras: tuple[Hashable, ...]
    moves: tuple[Move, ...]


@dataclass(frozen=True)
class IR:
    """Play starts in mode 0, with `initial` as the variables that are not the position."""

    position: tuple[str, ...]
    extras: tuple[str, ...]
    initial: Mapping[str, int]
    modes: tuple[Mode, ...]
    misere: bool
    blocking: int = 1

    @cached_property
    def variables(self) -> tuple[str, ...]:
        return (*self.position, *self.initial)

    @cached_property
    def naturals(self) -> Expr:
        return all_of(ge(var(name)) for name in self.position)

    def moves(self) -> Iterator[tuple[int, Move]]:
        return ((index, move) for index, mode in enumerate(self.modes) for move in mode.moves)

    @cached_property
    def terms(self) -> tuple[Expr, ...]:
        return tuple(term for _, move in self.moves() for term in move.terms)

    @cached_property
    def gotos(self) -> tuple[Goto, ...]:
        return tuple(part for _, move in self.moves() for part in parts_of(move.target))

    @cached_property
    def splits(self) -> bool:
        return any(isinstance(move.target, Split) for _, move in self.moves())

    @cached_property
    def has_ends(self) -> bool:
        return any(isinstance(move.target, End) for _, move in self.moves())

    def is_pass(self, mode: int) -> bool:
        """Tell whether a mode follows `Again`: its one move hands the turn back."""
        return self.extras[-1:] == (AGAIN,) and self.modes[mode].extras[-1] is True

    @cached_property
    def flattened(self) -> "IR":
        """The game in which each part of a split is an option: it reaches the same states."""

        def apart(move: Move) -> list[Move]:
            parts = move.target.parts if isinstance(move.target, Split) else (move.target,)
            return [replace(move, target=part) for part in parts]

        modes = (
            Mode(m.extras, tuple(one for move in m.moves for one in apart(move)))
            for m in self.modes
        )
        return replace(self, modes=tuple(modes))

    def at_start(self, starts: Expr) -> Expr:
        """Return `starts` with the extra variables at their starting values."""
        return all_of((starts, *(eq(var(name), value) for name, value in self.initial.items())))

    @cached_property
    def nonlinear_move(self) -> Move | None:
        return next((move for _, move in self.moves() if not is_linear(*move.terms)), None)

    @cached_property
    def has_bounded_steps(self) -> bool:
        """Whether no move changes a variable by more than a constant, unless to a constant."""
        pairs = (
            pair for goto in self.gotos for pair in zip(goto.values, self.variables, strict=True)
        )
        return all(
            None not in span(new) or None not in span(sub(new, var(old))) for new, old in pairs
        )

    def after(self, expr: Expr, target: Goto) -> Expr:
        """Return `expr` as it reads at the target of a move."""
        return substitute(expr, dict(zip(self.variables, target.values, strict=True)))

    def state(self, mode: int, point: Point) -> State:
        extras = zip(self.extras, self.modes[mode].extras, strict=True)
        values = (point[name] if value is VARIES else value for name, value in extras)
        return make_state([*(point[name] for name in self.position), *values])

    def locate(self, state: State) -> tuple[int, Point] | None:
        """Return the mode and variables of `state`, or None if play never reaches its mode."""
        point = dict.fromkeys(self.variables, 0) | dict(zip(self.position, state, strict=False))
        extras = []
        for name, value in zip(self.extras, state[len(self.position) :], strict=True):
            if name in self.initial and type(value) is type(self.initial[name]):
                point[name], value = value, VARIES
            extras.append(value)
        mode = self._mode_numbers.get(make_state(extras))
        return None if mode is None else (mode, point)

    def covers(self, state: State) -> bool:
        return self.locate(state) is not None

    def options(self, state: State) -> Iterator[Option | Score | Fault]:
        mode, point = self.locate(state) or (0, {})
        for move in self.modes[mode].moves:
            for choice in move.choices(point, MAX_TRIPS):
                option = self.option(move.target, choice)
                yield with_points(option, 0 if move.points == 0 else evaluate(move.points, choice))

    def unnamed(self) -> "IR":
        names = {name: f"x{place}" for place, name in enumerate(self.variables)}
        modes = (Mode(it.extras, tuple(m.renamed(names) for m in it.moves)) for it in self.modes)
        position = tuple(names[name] for name in self.position)
        initial = {names[name]: value for name, value in self.initial.items()}
        return replace(self, position=position, initial=initial, modes=tuple(modes))

    def to_json(self) -> dict[str, Any]:
        modes = [
            {
                "extras": [{"variable": True} if it is VARIES else it for it in mode.extras],
                "moves": [move.to_json() for move in mode.moves],
            }
            for mode in self.modes
        ]
        return {
            "position": list(self.position),
            "extras": list(self.extras),
            "initial": dict(self.initial),
            "misere": self.misere,
            **({"blocking": self.blocking} if self.blocking > 1 else {}),
            "modes": modes,
        }

    def reach(self, target: Goto, point: Point) -> Point:
        return {n: evaluate(v, point) for n, v in zip(self.variables, target.values, strict=True)}

    def option(self, target: Target, point: Point) -> Option | Fault:
        if isinstance(target, Split):
            parts = [self.option(part, point) for part in target.parts]
            return next((part for part in parts if isinstance(part, Fault)), Sum(*parts))
        if not isinstance(target, Goto):
            return target
        reached = self.reach(target, point)
        if any(reached[name] < 0 for name in self.position):
            return Fault("a coordinate is negative")
        return self.state(target.mode, reached)

    @cached_property
    def _mode_numbers(self) -> dict[State, int]:
        return {make_state(mode.extras): index for index, mode in enumerate(self.modes)}
