"""Lifting rules and statements about a word."""

from collections.abc import Callable, Iterator
from functools import partial
from types import FunctionType
from typing import TypeVar

from grundy.errors import TooLargeError
from grundy.lift.containers import items_of
from grundy.lift.driver import UNROLL_LIMITS, Lifting, with_integers
from grundy.lift.interpreter import Interpreter
from grundy.lift.machine import LiftError
from grundy.lift.runs import SIZE, is_run, within
from grundy.lift.strings import NewLetterError, is_text, whole_word
from grundy.lift.symbolic_values import OTHER, Item, Value, alternatives
from grundy.logic.arithmetic import add, ite
from grundy.logic.conditions import all_of, eq
from grundy.logic.substitution import rebuilt, substitute, tidy_binders
from grundy.logic.terms import Expr, Term, names_in, var
from grundy.model.ir import Fault, Goto, Loop, Move, Target, counter_name, mapped
from grundy.model.views.row import LENGTH, PLACE
from grundy.model.views.word import MAX_FIRST_PLACE, MAX_LETTERS, MAX_MARKS, Alphabet, WordRules
from grundy.rules.definition import Game
from grundy.rules.states import State
from grundy.rules.vocabulary import End, Sum

__all__ = ["in_places", "lift_word", "reader_of", "with_letters"]

T = TypeVar("T")


def with_letters(alphabet: Alphabet, lift: Callable[[Alphabet], T]) -> tuple[Alphabet, T]:
    """Lift again whenever a further letter turns out to matter."""
    while len(alphabet) <= MAX_LETTERS + (None in alphabet):
        try:
            return alphabet, lift(alphabet)
        except NewLetterError as letter:
            named = sorted([*filter(None, alphabet), str(letter)])
            alphabet = (*named, *[None] * (None in alphabet))
    raise TooLargeError(f"there are more than {MAX_LETTERS} letters")


def reader_of(alphabet: Alphabet) -> tuple[Interpreter, Value]:
    """Return a new interpreter, and any word as it sees it."""
    m = Interpreter(UNROLL_LIMITS[0])
    m.alphabet = alphabet
    return m, whole_word(m)


def in_places(expr: Expr) -> Expr:
    """Return a term of the interpreter as one of `WordRules`."""

    def plain(term: Expr) -> Expr:
        if not isinstance(term, Term) or term.op == "var":
            return term
        args = [*map(plain, term.args)]
        if term.op == "total" and term.data[0] != "sum":
            raise LiftError(f"takes the {term.data[0]} of numbers along the word")
        return (
            var(LENGTH)
            if term == SIZE
            else rebuilt(term, [add(*args)] if term.op == "total" else args)
        )

    return tidy_binders(plain(expr))


def lift_word(game: Game, alphabet: Alphabet) -> WordRules:
    """Return the IR of a game on one word of these and perhaps more letters, or raise LiftError."""
    code = game.function.__code__
    place = code.co_filename, code.co_firstlineno
    for has, what in (
        (len(game.position) > 1, "other coordinates"),
        (game.passes, "Again"),
        (Sum in game.words, "Sum"),
        (game.blocking > 1, "blocking"),
        (game.family, "scores"),
    ):
        if has:
            raise LiftError(f"has a word and {what}, so it is only searched", *place)
    try:
        alphabet, (_, ir) = with_letters(
            alphabet, lambda letters: with_integers(partial(_WordLifting, game, letters))
        )
    except (RecursionError, TooLargeError) as error:
        why = f": {error}" * isinstance(error, TooLargeError)
        raise LiftError(f"is too intricate{why}", *place) from None
    if len(ir.initial) > MAX_MARKS:
        raise LiftError(f"keeps more than {MAX_MARKS} numbers beside a word", *place)
    for name, first in ir.initial.items():
        if not 0 <= first <= MAX_FIRST_PLACE:
            raise LiftError(
                f"starts {name} at {first}, but a number beside a word must be a place in it, "
                f"at first from 0 to {MAX_FIRST_PLACE}",
                *place,
            )
    return WordRules(ir.position[0], alphabet, ir.extras, ir.initial, ir.modes, ir.misere)


class _WordLifting(Lifting):
    def __init__(self, game: Game, alphabet: Alphabet, integers: set[str]) -> None:
        super().__init__(game, UNROLL_LIMITS[0], integers)
        self.alphabet = alphabet

    def _moves(self, rules: FunctionType, extras: State) -> tuple[Move, ...]:
        m, word = reader_of(self.alphabet)
        self.machine = m
        moves: dict[tuple[object, ...], Move] = {}
        yielded = m.options(rules, [word, *self._extra_values(extras)], self.constants)
        for item in [*yielded, *m.faults]:
            m.line = item.line
            for guard, target in self._targets(item):
                move = self._tidy(Move(item.loops, guard, target, item.line))
                if move.is_legal is not False:
                    moves.setdefault((move.loops, move.guard, move.target), move)
        return tuple(moves.values())

    def _targets(self, item: Item) -> Iterator[tuple[Expr, Target]]:
        for guard, value in self._cases(item.guard, item.value):
            if isinstance(value, End | Fault):
                yield guard, value
                continue
            word, *extras = value if type(value) is tuple and value else (value,)
            for test, target in self._states(guard, [0, *extras]):
                if not isinstance(target, Goto):
                    yield test, target
                    continue
                for when, one in self._cases(test, word):
                    yield when, Goto(target.mode, (*target.values[1:], *self._pieces(one)))

    def _pieces(self, word: Value) -> Iterator[Expr]:
        """Letters outside loops share a piece with those next to them."""
        m, waiting = self.machine, list[Expr]()
        if not is_text(word):
            m.refuse("yields something other than a word, or a word and extra state")
        for item in (*items_of(m, word), None):
            if item and not item.loops:
                waiting.append(ite(item.guard, self._number(item.value), 0))
                continue
            if waiting:
                piece: Expr = 0
                for place, letter in enumerate(waiting):
                    piece = ite(eq(var(PLACE), place), letter, piece)
                waiting = []
                yield piece
            if item and not (is_run(item) and item.is_ordered and item.is_exact):
                m.refuse("yields letters that cannot be followed")
            if item:
                yield within(item.loops[0], ite(item.guard, self._number(item.value), 0), PLACE)

    def _number(self, letter: Value) -> Expr:
        """Return one more than the number of a letter."""
        found: Expr = 0
        for i, (test, one) in enumerate(reversed(alternatives(letter))):
            if (named := None if one is OTHER else one) not in self.alphabet:
                raise NewLetterError(named)
            found = ite(all_of([test] * bool(i)), self.alphabet.index(named) + 1, found)
        return found

    def _tidy(self, move: Move) -> Move:
        counters = {counter: var(counter_name(i)) for i, (counter, _) in enumerate(move.loops)}
        known = {LENGTH, PLACE, *self.integers, *map(str, counters.values())}

        def named(term: Expr) -> Expr:
            try:
                found = in_places(substitute(term, counters))
            except LiftError as refusal:
                self.machine.refuse(refusal.problem)
            if names_in(found) - known:
                self.machine.refuse("uses a value outside the loop that made it")
            return found

        loops = tuple(Loop(str(counters[counter]), named(turns)) for counter, turns in move.loops)
        return Move(loops, named(move.guard), mapped(move.target, named), move.line)
