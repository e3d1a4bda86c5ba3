"""A game made ready for the engines: its runner, its IR if it has one, and its starts."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from grundy.automata.automaton import Automaton
from grundy.automata.numeration_choice import numeration_for
from grundy.automata.places import Places
from grundy.errors import GrundyError, NotAutomaticError, RulesError, TooLargeError
from grundy.lift.crosscheck import (
    crosscheck,
    crosscheck_heaps,
    crosscheck_row,
    crosscheck_word,
)
from grundy.lift.driver import lift
from grundy.lift.flat_game import cuts_of, flat_game
from grundy.lift.heap_moves import lift_heaps
from grundy.lift.machine import LiftError
from grundy.lift.row_moves import lift_row
from grundy.lift.statements import Statement
from grundy.lift.word_moves import lift_word, with_letters
from grundy.limits.budget import Budget
from grundy.logic.arrays import Columns, Mask, holds
from grundy.logic.conditions import all_of, any_of, conjuncts, ge, gt, negate
from grundy.logic.terms import Expr, Term, is_linear, var
from grundy.model.ir import IR, Move
from grundy.model.views.cut import Cut
from grundy.model.views.heaps import HeapRules
from grundy.model.views.pile_sum import Reduction, reduction_of
from grundy.model.views.row import LENGTH, PLACE, RowRules
from grundy.model.views.word import Alphabet, WordRules
from grundy.rules.definition import Game
from grundy.rules.runner import Runner
from grundy.rules.vocabulary import State

__all__ = ["Problem", "truth_table"]

View = TypeVar("View", IR, HeapRules, RowRules, WordRules)


def truth_table(statement: Statement, columns: Columns, wanted: Mask) -> Mask:
    """Return where a statement holds among the wanted points; it is not evaluated at others."""
    names = statement.game.position

    def at(index: tuple[Any, ...]) -> bool:
        return statement.holds(
            [int(np.broadcast_to(columns[n], wanted.shape)[index]) for n in names]
        )

    found, doubtful = np.zeros(wanted.shape, dtype=bool), wanted
    if statement.lifted is not None:
        condition, doubt = statement.lifted
        found = wanted if condition is True else wanted & holds(condition, columns)
        if doubt is False:
            return found
        found, doubtful = found.copy(), wanted & holds(doubt, columns)
    found[doubtful] = [at(tuple(index)) for index in np.argwhere(doubtful)]
    return found


def _implies(condition: Expr, consequence: Expr) -> bool:
    return all_of((condition, negate(consequence))) is False


class Problem:
    def __init__(self, game: Game, budget: Budget, family: str | None = None) -> None:
        if game.family not in (None, family):
            raise GrundyError(f"{game.name} is not only won or lost; `grundy solve` answers it")
        if not game.position and family is None:
            raise RulesError(
                f"{game.place}: {game.name} needs a parameter without a default: the position"
            )
        self.game, self.budget = game, budget
        self.runner = Runner(game)
        self._flat: dict[Cut, Problem] = {}
        self.wheres = [Statement(game, where, "`where`") for where in game.wheres]
        said = {name for where in self.wheres for name in where.names}
        self.wheres += [Statement(game, f"{k} >= 1", "`where`") for k in game.free if k not in said]

    @cached_property
    def _lifted(self) -> IR | HeapRules | RowRules | WordRules | LiftError:
        self.budget.tick("reading the rules")
        code = self.game.function.__code__
        if self.game.is_open and not self.game.is_word:
            problem = "has a position that is no row of numbers, so it is only searched"
            return LiftError(problem, code.co_filename, code.co_firstlineno)
        try:
            if self.game.is_word:
                return self.on_letters(self._alphabet())
            if self.game.collections:
                crosscheck_row(row := lift_row(self.game), self.runner, self.budget)
                return row
            if self.game.heaps:
                crosscheck_heaps(rules := lift_heaps(self.game), self.runner, self.budget)
                return rules
            crosscheck(ir := lift(self.game), self.runner, self.budget)
        except LiftError as refusal:
            return refusal
        return ir

    @property
    def constants_text(self) -> dict[str, str]:
        return self.game.constants_text

    @property
    def has_scores(self) -> bool:
        return self.game.family == "scores"

    def start(self, position: Sequence[Any]) -> State:
        return self.runner.start(position)

    def flattened(self, cut: Cut) -> "Problem | None":
        """Return the flat game, which has the same starts; None if the rules have no such cut."""
        if cut not in self._flat and cut in cuts_of(self.game):
            self._flat[cut] = Problem(flat_game(self.game, cut), self.budget)
            self._flat[cut].wheres = self.wheres
        return self._flat.get(cut)

    def spelled_in(self, alphabet: Alphabet) -> WordRules | None:
        """Return the rules of a game on a word; for these letters, if they are enough."""
        own = self.view(WordRules)
        if self.game.is_word and (own is None or own.alphabet != alphabet):
            with suppress(LiftError):
                return self.on_letters(alphabet)
        return own

    def letters_of(self, alphabet: Alphabet, claims: Sequence[Any]) -> Alphabet:
        """Return the alphabet with the further letters that some statements tell apart."""
        return with_letters(alphabet, lambda letters: [it.on_words(letters) for it in claims])[0]

    def on_letters(self, alphabet: Alphabet) -> WordRules:
        """Return the rules of a game on a word for these letters, or raise LiftError."""
        crosscheck_word(rules := lift_word(self.game, alphabet), self.runner, self.budget)
        return rules

    def _alphabet(self) -> Alphabet:
        """Return the letters that `where` names, and None unless it rules out all others."""
        with suppress(TooLargeError, NotAutomaticError):
            wheres = self.wheres if len(self.game.position) == 1 else []
            alphabet, _ = with_letters((None,), lambda it: [one.on_words(it) for one in wheres])
            if len(alphabet) > 1:
                places = Places(len(alphabet), self.budget)
                other = ge(Term("cell", (var(PLACE),)), len(alphabet) - 1)
                has_other = places.holds(all_of((gt(var(LENGTH), var(PLACE)), other)))
                is_closed = places.sets.both(self.word_starts(alphabet, places), has_other).is_empty
                return alphabet[:-1] if is_closed else alphabet
        return (None,)

    def word_starts(self, alphabet: Alphabet, places: Places) -> Automaton:
        """Return words that include every start; what no automaton reads in `where` is left out."""
        found = places.holds(True)
        for lifted in filter(None, (where.on_words(alphabet) for where in self.wheres)):
            for part in conjuncts(lifted.term):
                with suppress(NotAutomaticError, TooLargeError):
                    found = places.sets.both(found, places.holds(any_of((part, lifted.doubt))))
        return found

    def view(self, kind: type[View]) -> View | None:
        """Return the rules in the form that an argument needs, or None if they have none such."""
        return self._lifted if isinstance(self._lifted, kind) else None

    def refusal(self, kind: type[View]) -> str | None:
        """Return why there is no such view; None if the position is not of its kind at all."""
        game = self.game
        shapes = {
            IR: game.is_numeric,
            HeapRules: bool(game.heaps) and not game.collections,
            RowRules: bool(game.collections) and not game.is_open,
            WordRules: game.is_word,
        }
        return str(self._lifted) if shapes[kind] and self.view(kind) is None else None

    @property
    def rules(self) -> IR | HeapRules | None:
        """The lifted rules, of numbers or of piles."""
        return self._lifted if isinstance(self._lifted, IR | HeapRules) else None

    @property
    def row_rules(self) -> RowRules | None:
        return self._lifted if isinstance(self._lifted, RowRules) else None

    @property
    def word_rules(self) -> WordRules | None:
        return self._lifted if isinstance(self._lifted, WordRules) else None

    @property
    def ir(self) -> IR | None:
        """The lifted rules, if every state is a few numbers."""
        if self.game.heaps or not isinstance(self._lifted, IR) or self._lifted.splits:
            return None
        return self._lifted

    @cached_property
    def reduction(self) -> Reduction | None:
        return None if self.rules is None else reduction_of(self.rules)

    @property
    def obstacle(self) -> str | None:
        """Why no proof can be tried, with file and line; None if one can."""
        if isinstance(rules := self._lifted, LiftError):
            return str(rules)
        if isinstance(rules, RowRules | WordRules):
            return None
        ir = rules.ir if isinstance(rules, HeapRules) else rules
        if ir.misere and ir.splits:
            return "it splits under misère play, where nim-values do not apply"
        seen: list[Expr] = []
        for _, move in ir.moves() if ir.nonlinear_move else ():
            try:
                numeration_for(*(seen := [*seen, *(t for t in move.terms if not is_linear(t))]))
            except NotAutomaticError as error:
                return self.not_provable(move, error)
        return None

    def not_provable(self, move: Move, error: NotAutomaticError) -> str:
        return (
            f"{self.game.function.__code__.co_filename}, line {move.line} makes a move that is not "
            f"linear, and that no automaton reads: {error}"
        )

    def is_start(self, position: Sequence[Any]) -> bool:
        return all(where.holds(position) for where in self.wheres)

    def starts_among(self, columns: Columns) -> Mask:
        found = holds(True, columns)
        for where in self.wheres:
            found = truth_table(where, columns, found)
        return found

    @cached_property
    def starts(self) -> Expr:
        """A linear condition that every start meets; what is not linear in `where` is left out."""
        found: list[Expr] = []
        for lifted in (where.lifted for where in self.wheres if where.lifted):
            parts = [part for part in conjuncts(lifted.term) if is_linear(part)]
            # A part that the doubt implies, as k >= 1 before n % k, needs no widening.
            found += (p if _implies(lifted.doubt, p) else any_of((p, lifted.doubt)) for p in parts)
        return all_of(filter(is_linear, found))

    @cached_property
    def exact_starts(self) -> Expr | None:
        """The starts as a condition, if every `where` lifts without a doubt."""
        lifted = [where.lifted for where in self.wheres]
        if not self.game.is_numeric or any(one is None or one.doubt is not False for one in lifted):
            return None
        return all_of(one.term for one in lifted if one)
