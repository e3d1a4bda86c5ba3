"""The IR of games on a word: each move spells the next word in pieces."""

import itertools
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from grundy.errors import TooLargeError
from grundy.logic.arithmetic import ite
from grundy.logic.conditions import eq, gt
from grundy.logic.evaluation import Point
from grundy.logic.substitution import rebuilt
from grundy.logic.terms import Expr, Term, bound_by, var
from grundy.model.ir import VARIES, Fault, Goto, Mode, Move
from grundy.model.views.row import LENGTH, PLACE
from grundy.rules.states import Option, State, make_state

__all__ = [
    "MAX_FIRST_PLACE",
    "MAX_LETTERS",
    "MAX_MARKS",
    "Alphabet",
    "Located",
    "WordRules",
    "spelled",
    "unchanged",
    "value_on",
]

Alphabet: TypeAlias = tuple[str | None, ...]
"""None, which comes last, stands for every other letter: the rules cannot tell those apart."""

MAX_LETTERS = 7
MAX_MARKS = 2
MAX_FIRST_PLACE = 100
SPARE_PLACES = 8


class Located(NamedTuple):
    """A state as its mode, the numbers of its letters, and the places in its extra state."""

    mode: int
    cells: Sequence[int]
    marks: Mapping[str, int]


def spelled(alphabet: Alphabet, cells: Sequence[int]) -> str:
    stand_in = next(letter for letter in "0abcdefgh" if letter not in alphabet)
    return "".join(alphabet[cell] or stand_in for cell in cells)


def unchanged(alphabet: Alphabet) -> Expr:
    """Return the piece that spells the word itself."""
    cell = Term("cell", (var(PLACE),))
    letter: Expr = len(alphabet)
    for number in reversed(range(len(alphabet) - 1)):
        letter = ite(eq(cell, number), number + 1, letter)
    return ite(gt(var(LENGTH), var(PLACE)), letter, 0)


def value_on(term: Expr, cells: Sequence[int], point: Point) -> int:
    """Return the value of a term on one short word."""
    if not isinstance(term, Term):
        return term
    if term.op == "var":
        return point[term.data[0]]
    if names := bound_by(term):
        turns = itertools.product(range(2 * len(cells) + SPARE_PLACES), repeat=len(names))
        points = ({**point, **dict(zip(names, turn, strict=True))} for turn in turns)
        values = (value_on(term.args[0], cells, inner) for inner in points)
        if term.op == "first":
            return next((k for k, passes in enumerate(values) if passes), 0)
        return sum(values) if term.op == "total" else any(values)
    if term.op == "ite":
        return value_on(term.args[2 - value_on(term.args[0], cells, point)], cells, point)
    if term.op in ("and", "or"):
        return (all if term.op == "and" else any)(value_on(arg, cells, point) for arg in term.args)
    args = [value_on(arg, cells, point) for arg in term.args]
    if term.op == "cell":
        return cells[args[0]] if 0 <= args[0] < len(cells) else 0
    found = rebuilt(term, [*args])
    assert isinstance(found, int)
    return found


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
        word, numbers = state[0], {letter: i for i, letter in enumerate(self.alphabet)}
        named = dict(zip(self.extras, state[1:], strict=True))
        marks = {name: named[name] for name in self.marks if type(named[name]) is int}
        extras: list[Hashable] = [VARIES if name in marks else named[name] for name in named]
        modes = (
            i for i, it in enumerate(self.modes) if make_state(it.extras) == make_state(extras)
        )
        mode, other = next(modes, None), numbers.get(None, -1)
        cells = [numbers.get(letter, other) for letter in word]
        is_inside = all(0 <= place <= len(word) for place in marks.values())
        return (
            Located(mode, cells, marks)
            if mode is not None and is_inside and -1 not in cells
            else None
        )

    def options(self, at: Located) -> Iterator[Option | Fault]:
        """Yield the options at a short word, for comparing with the real rules."""
        cells = at.cells
        for move, point in self.choices(at):
            if isinstance(target := move.target, Goto):
                marks, pieces = self.parts(target)
                places = itertools.product(pieces, range(2 * len(cells) + SPARE_PLACES))
                written = (value_on(it, cells, {**point, PLACE: k}) for it, k in places)
                marked = {name: value_on(mark, cells, point) for name, mark in marks.items()}
                yield self.state(Located(target.mode, [x - 1 for x in written if x], marked))
            else:
                yield target

    def choices(self, at: Located) -> Iterator[tuple[Move, Point]]:
        """Yield each move at a short word, with each legal setting of its counters."""

        def of_move(move: Move, point: Point, depth: int = 0) -> Iterator[tuple[Move, Point]]:
            if depth < len(move.loops):
                turns = value_on(move.loops[depth].turns, at.cells, point)
                if turns > 2 * len(at.cells) + SPARE_PLACES:
                    raise TooLargeError("a loop is too long")
                for k in range(turns):
                    yield from of_move(move, {**point, move.loops[depth].counter: k}, depth + 1)
            elif value_on(move.guard, at.cells, point):
                yield move, point

        for move in self.modes[at.mode].moves:
            yield from of_move(move, {LENGTH: len(at.cells), **at.marks})
