"""The IR of games on a `Row`: each move looks at, and changes, a few neighbouring cells."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from grundy.logic.evaluation import Point, evaluate
from grundy.logic.terms import Expr
from grundy.model.ir import Fault, Goto, Move
from grundy.rules.states import State, make_state

__all__ = ["LENGTH", "OWN", "PLACE", "REACH", "RowMode", "RowMove", "RowRules", "near", "window"]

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

    def options(self, cells: Sequence[int], limit: int, mode: int = 0) -> Iterator[State | Fault]:
        """Yield the options whose places are near the row, for comparing with the real rules."""
        for it in self.modes[mode].moves:
            for place in range(-REACH - 1, len(cells) + REACH + 2):
                point = {LENGTH: len(cells), **window(cells, place)}
                for choice in it.move.choices(point, limit):
                    if evaluate(it.at, choice) == place:
                        yield it.option(cells, choice, self.modes)
