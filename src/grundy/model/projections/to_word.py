"""The view of a game on one word, in terms that automata read."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from grundy.logic.arithmetic import add, ite
from grundy.logic.conditions import eq
from grundy.logic.substitution import rebuilt, tidy_binders
from grundy.logic.terms import Expr, Term, var
from grundy.model.ir import Goto, Mode, Move, Split
from grundy.model.model import LiftError, Model
from grundy.model.sequences import SIZE, runs_of, sizes_in, within
from grundy.model.views.row import LENGTH, PLACE
from grundy.model.views.word import MAX_FIRST_PLACE, MAX_MARKS, WordRules

__all__ = ["in_places", "word_view"]


def word_view(model: Model) -> WordRules:
    """The position must be one word."""
    ir, modes = model.ir, []
    for mode in ir.modes:
        moves: dict[Move, Move] = {}
        for move in (_in_pieces(model, move) for move in mode.moves):
            if move.is_legal is not False:
                moves.setdefault(replace(move, line=0), move)
        modes.append(Mode(mode.extras, tuple(moves.values())))
    if len(ir.initial) > MAX_MARKS:
        model.refuse(f"keeps more than {MAX_MARKS} numbers beside a word")
    for name, first in ir.initial.items():
        if not 0 <= first <= MAX_FIRST_PLACE:
            model.refuse(
                f"starts {name} at {first}, but a number beside a word must be a place in it, "
                f"at first from 0 to {MAX_FIRST_PLACE}"
            )
    return WordRules(ir.position[0], model.alphabet, ir.extras, ir.initial, tuple(modes), ir.misere)


def in_places(expr: Expr) -> Expr:
    """Return a term of the model as one of `WordRules`."""

    def plain(term: Expr) -> Expr:
        if not isinstance(term, Term) or term.op == "var":
            return term
        if term == SIZE:
            return var(LENGTH)
        if term.op in ("way", "ways", "choice"):
            raise LiftError("chooses any number of the letters")
        if term.op == "total" and term.data[0] != "sum":
            raise LiftError(f"takes the {term.data[0]} of numbers along the word")
        args = [*map(plain, term.args)]
        return rebuilt(term, [add(*args)] if term.op == "total" else args)

    return tidy_binders(plain(expr))


def _in_pieces(model: Model, move: Move) -> Move:
    try:
        if isinstance(target := move.target, Split):
            raise LiftError("has a word and Sum, so it is only searched")
        if isinstance(target, Goto):
            word, *marks = target.values
            move = replace(move, target=Goto(target.mode, (*marks, *_pieces(word))))
        return move.with_plain_counters().changed(in_places)
    except LiftError as refusal:
        model.refuse(refusal.problem, move)


def _pieces(word: Expr) -> Iterator[Expr]:
    """Letters outside loops share a piece with those next to them."""
    waiting: list[Expr] = []
    for letter, guard, loop in runs_of(word):
        written = ite(guard, add(letter, 1), 0)
        if loop is None:
            waiting.append(written)
            continue
        if waiting:
            yield _one_by_one(waiting)
            waiting = []
        if not sizes_in(loop.turns):
            raise LiftError("yields letters that cannot be followed")
        yield within(loop, written, PLACE)
    if waiting:
        yield _one_by_one(waiting)


def _one_by_one(letters: Sequence[Expr]) -> Expr:
    piece: Expr = 0
    for place, letter in enumerate(letters):
        piece = ite(eq(var(PLACE), place), letter, piece)
    return piece
