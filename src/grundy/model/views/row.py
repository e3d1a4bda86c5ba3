"""The view of games on a `Row`: each move looks at, and changes, a few neighbouring cells."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from grundy.logic.evaluation import Point, evaluate
from grundy.logic.term_printer import show
from grundy.logic.terms import Expr
from grundy.model.ir import MAX_TRIPS, Fault, Goto, Move
from grundy.model.ir_json import is_name, read_extra, read_move
from grundy.model.json_parts import Part
from grundy.rules.typed_equality import make_state
from grundy.rules.vocabulary import State

__all__ = [
    "LENGTH",
    "OWN",
    "PLACE",
    "REACH",
    "RowMode",
    "RowMove",
    "RowRules",
    "near",
    "read_row_rules",
    "window",
]

LENGTH, PLACE, OWN = "_loop_length", "_loop_place", "_loop_own"
REACH = 1


def near(offset: int) -> str:
    """Return the name of the cell that far to the right of a move's place."""
    return f"_loop_{'left' if offset < 0 else 'right'}{abs(offset)}"


def window(cells: Sequence[int], place: int, reach: int = REACH) -> Point:
    """Return the cells around a place; 0 stands for those beyond the ends."""
    offsets = range(-reach, reach + 1)
    return {near(d): cells[place + d] if 0 <= place + d < len(cells) else 0 for d in offsets}


class RowMove(NamedTuple):
    """`at` is the move's place, in LENGTH and the counters. The move also sees the cells `near` it.

    Its target holds the new length, and what the cell OWN at any PLACE becomes.
    """

    move: Move
    at: Expr

    def option(
        self, cells: Sequence[int], choice: Point, modes: Sequence["RowMode"]
    ) -> State | Fault:
        if not isinstance(target := self.move.target, Goto):
            return Fault("an error")
        length, body = target.values
        size = evaluate(length, choice)
        padded = [*cells, *[0] * (size - len(cells))][:size]
        row = tuple(evaluate(body, {**choice, PLACE: i, OWN: x}) for i, x in enumerate(padded))
        return (
            Fault("a cell is negative")
            if min(row, default=0) < 0
            else make_state([row, *modes[target.mode].extras])
        )


class RowMode(NamedTuple):
    extras: tuple[Hashable, ...]
    moves: tuple[RowMove, ...]


@dataclass(frozen=True)
class RowRules:
    """There is a mode for each value of the extra state, such as whose turn it is."""

    name: str
    modes: tuple[RowMode, ...]

    @property
    def moves(self) -> tuple[RowMove, ...]:
        return tuple(it for mode in self.modes for it in mode.moves)

    def mode_of(self, state: State) -> RowMode | None:
        return next(
            (it for it in self.modes if make_state(it.extras) == make_state(state[1:])), None
        )

    @property
    def position(self) -> tuple[str, ...]:
        return (self.name,)

    def unnamed(self) -> "RowRules":
        return replace(self, name="x0")

    def covers(self, state: State) -> bool:
        return self.mode_of(state) is not None

    def options(self, state: State) -> Iterator[State | Fault]:
        """Only the moves whose places are near the row are tried."""
        cells, mode = state[0], self.mode_of(state)
        for it in mode.moves if mode else ():
            for place in range(-REACH - 1, len(cells) + REACH + 2):
                point = {LENGTH: len(cells), **window(cells, place)}
                for choice in it.move.choices(point, MAX_TRIPS):
                    if evaluate(it.at, choice) == place:
                        yield it.option(cells, choice, self.modes)

    def to_json(self) -> dict[str, Any]:
        modes = [
            {
                "extras": [*extras],
                "moves": [it.move.to_json() | {"at": show(it.at)} for it in moves],
            }
            for extras, moves in self.modes
        ]
        return {"position": [self.name], "row": True, "modes": modes}


def read_row_rules(data: Any) -> RowRules:
    rules = Part(data, "rules", {})
    [name] = (part.of(str) for part in rules["position"].sized(1))
    rules["position"].require(is_name(name), "a name")

    def read_values(values: Part, names: Sequence[str]) -> tuple[Expr, ...]:
        length, body = values.sized(2)
        return length.term(names), body.term([*names, PLACE, OWN])

    def read(part: Part) -> RowMove:
        seen = [LENGTH, *map(near, range(-REACH, REACH + 1))]
        move = read_move(part, seen, len(rules["modes"].of(list)), read_values)
        is_plain = isinstance(move.target, Goto | Fault) and move.points == 0
        part["to"].require(is_plain, "ERROR or a state, without points")
        return RowMove(move, part["at"].term([LENGTH, *(loop.counter for loop in move.loops)]))

    modes = tuple(
        RowMode(tuple(map(read_extra, mode["extras"])), tuple(map(read, mode["moves"])))
        for mode in rules["modes"]
    )
    rules["modes"].require(bool(modes), "one mode or more")
    return RowRules(name, modes)
