"""The view of games on a word: each move spells the next word in pieces."""

import itertools
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from grundy.logic.arithmetic import ite
from grundy.logic.conditions import eq, gt
from grundy.logic.evaluation import Point
from grundy.logic.terms import Expr, Term, span, var
from grundy.model.alphabet import MAX_LETTERS, Alphabet, numbered, spelled
from grundy.model.ir import IR, MAX_TRIPS, VARIES, Fault, Goto, Mode, Move
from grundy.model.ir_json import read_ir, read_move
from grundy.model.json_parts import Part
from grundy.model.sequence_values import horizon, value_on
from grundy.model.views.row import LENGTH, PLACE
from grundy.rules.typed_equality import make_state
from grundy.rules.vocabulary import Option, State

__all__ = ["MAX_FIRST_PLACE", "MAX_MARKS", "Located", "WordRules", "read_word_rules", "unchanged"]

MAX_MARKS = 2
MAX_FIRST_PLACE = 100


class Located(NamedTuple):
    """A state as its mode, the numbers of its letters, and the places in its extra state."""

    mode: int
    cells: Sequence[int]
    marks: Mapping[str, int]


def unchanged(alphabet: Alphabet) -> Expr:
    """Return the piece that spells the word itself."""
    cell = Term("cell", (var(PLACE),))
    letter: Expr = len(alphabet)
    for number in reversed(range(len(alphabet) - 1)):
        letter = ite(eq(cell, number), number + 1, letter)
    return ite(gt(var(LENGTH), var(PLACE)), letter, 0)


@dataclass(frozen=True)
class WordRules:
    """Terms see LENGTH, `cell(place)` as the number of a letter, totals over places, and `marks`.

    The `marks` are the extra state that is a place from 0 to LENGTH, with their starting values.
    A target holds their new values, and then the pieces. At each PLACE, a piece is one more than
    the number of the letter that it writes, or 0 for none.
    """

    name: str
    alphabet: Alphabet
    extras: tuple[str, ...]
    marks: Mapping[str, int]
    modes: tuple[Mode, ...]
    misere: bool

    @property
    def position(self) -> tuple[str, ...]:
        return (self.name,)

    def marks_in(self, mode: int) -> list[str]:
        named = zip(self.extras, self.modes[mode].extras, strict=True)
        return [name for name, value in named if value is VARIES]

    def parts(self, target: Goto) -> tuple[dict[str, Expr], tuple[Expr, ...]]:
        """Return the marks that the target's mode has, and its pieces."""
        values = dict(zip(self.marks, target.values, strict=False))
        marks = {name: values[name] for name in self.marks_in(target.mode)}
        return marks, target.values[len(self.marks) :]

    def state(self, at: Located) -> State:
        named = zip(self.extras, self.modes[at.mode].extras, strict=True)
        extras = (at.marks[name] if value is VARIES else value for name, value in named)
        return make_state([spelled(self.alphabet, at.cells), *extras])

    def locate(self, state: State) -> Located | None:
        """Return None for a state with other letters or modes, or a mark outside the word."""
        named = dict(zip(self.extras, state[1:], strict=True))
        marks = {name: named[name] for name in self.marks if type(named[name]) is int}
        extras: list[Hashable] = [VARIES if name in marks else named[name] for name in named]
        modes = (
            i for i, it in enumerate(self.modes) if make_state(it.extras) == make_state(extras)
        )
        mode, cells = next(modes, None), numbered(self.alphabet, state[0])
        if mode is None or cells is None:
            return None
        is_inside = all(0 <= place <= len(cells) for place in marks.values())
        return Located(mode, cells, marks) if is_inside else None

    def unnamed(self) -> "WordRules":
        return replace(self, name="x0")

    def covers(self, state: State) -> bool:
        return self.locate(state) is not None

    def options(self, state: State) -> Iterator[Option | Fault]:
        """In the options one letter stands for all that the rules cannot tell apart."""
        at = self.locate(state)
        assert at is not None
        value = partial(value_on, arrays=[at.cells])
        for move, point in self.choices(at):
            if not isinstance(target := move.target, Goto):
                yield target
                continue
            marks, pieces = self.parts(target)
            places = itertools.product(pieces, range(horizon([at.cells])))
            written = (value(piece, {**point, PLACE: place}) for piece, place in places)
            marked = {name: value(mark, point) for name, mark in marks.items()}
            yield self.state(Located(target.mode, [x - 1 for x in written if x], marked))

    def choices(self, at: Located) -> Iterator[tuple[Move, Point]]:
        """Yield each move at a short word, with each legal setting of its counters."""
        point, value = {LENGTH: len(at.cells), **at.marks}, partial(value_on, arrays=[at.cells])
        for move in self.modes[at.mode].moves:
            yield from ((move, choice) for choice in move.choices(point, MAX_TRIPS, value))

    def to_json(self) -> dict[str, Any]:
        plain = IR(self.position, self.extras, self.marks, self.modes, self.misere)
        return plain.to_json() | {"letters": [*self.alphabet]}


def _read_word_move(move: Part, variables: Sequence[str], modes: int) -> Move:
    def read_values(part: Part, names: Sequence[str]) -> tuple[Expr, ...]:
        values, count = [*part], len(variables) - 1
        part.require(len(values) >= count, "the marks and the pieces")
        marks = (value.term(names) for value in values[:count])
        return (*marks, *(piece.term([*names, PLACE]) for piece in values[count:]))

    return read_move(move, [LENGTH, *variables[1:]], modes, read_values)


def read_word_rules(data: Any) -> WordRules:
    rules = Part(data, "rules", {}, has_cells=True)
    ir = read_ir(rules, _read_word_move)
    alphabet = tuple(None if it.value is None else it.of(str) for it in rules["letters"])
    are_letters = all(it is None or len(it) == 1 for it in alphabet) and None not in alphabet[:-1]
    is_sized = 0 < len(set(alphabet)) == len(alphabet) <= MAX_LETTERS + 1
    rules["letters"].require(are_letters and is_sized, "a few distinct letters, and perhaps null")
    rules["position"].sized(1)
    are_places = all(0 <= place <= MAX_FIRST_PLACE for place in ir.initial.values())
    rules["initial"].require(are_places and len(ir.initial) <= MAX_MARKS, "a few early places")
    moves = [move for mode in ir.modes for move in mode.moves]
    rules.require(
        ir.blocking == 1 and all(move.points == 0 for move in moves), "without blocking or points"
    )
    targets = (move.target for move in moves if isinstance(move.target, Goto))
    spans = (span(piece) for target in targets for piece in target.values[len(ir.initial) :])
    rules["modes"].require(
        all(
            low is not None and high is not None and 0 <= low <= high <= len(alphabet)
            for low, high in spans
        ),
        "moves that write only the letters",
    )
    return WordRules(ir.position[0], alphabet, ir.extras, ir.initial, ir.modes, ir.misere)
