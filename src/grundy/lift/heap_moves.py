"""Lifting rules, and claims, about any number of piles."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from types import FunctionType

from grundy.errors import TooLargeError
from grundy.lift.containers import items_of, kind_of
from grundy.lift.driver import UNROLL_LIMITS, Lifting, after_again, is_word, with_integers
from grundy.lift.interpreter import Interpreter
from grundy.lift.layouts import Layout, UnevenError, is_outside, layouts
from grundy.lift.machine import LiftError
from grundy.lift.runs import SIZE, all_piles, pile, within
from grundy.lift.symbolic_values import (
    Collection,
    Item,
    Range,
    Value,
    is_integer,
    map_terms,
    substitute_value,
)
from grundy.logic.arithmetic import ite, sub
from grundy.logic.conditions import all_of, conjuncts, ge, gt
from grundy.logic.substitution import equated, replace, slope, substitute
from grundy.logic.terms import Expr, Term, free_subterms, names_in, subterms, var
from grundy.model.ir import Fault, Goto, Loop, Move, Target, counter_name, mapped
from grundy.model.views.heaps import STAYS, HeapMove, HeapRules, Total
from grundy.rules.definition import Game
from grundy.rules.states import State
from grundy.rules.vocabulary import Again, End, Score

__all__ = ["in_totals", "lift_heaps"]

MAX_PLACES = 3
ENDS = ((0, 0), (1, 0), (0, 1), (1, 1), (2, 0), (0, 2))  # how many first and last piles are picked
UNEVEN = "depends on more than a few piles and totals of the others"
_OWN = ("size", "pile", "total", "choice", "way", "ways", "alike", "first", "exists")


def lift_heaps(game: Game) -> HeapRules:
    code = game.function.__code__
    place = code.co_filename, code.co_firstlineno
    if len(game.position) > 1:
        raise LiftError("has other coordinates beside its piles; make them extra state", *place)
    try:
        lifting, ir = with_integers(lambda integers: _HeapLifting(game, UNROLL_LIMITS[0], integers))
    except (RecursionError, TooLargeError):
        raise LiftError("is too intricate", *place) from None
    return HeapRules(ir, tuple(lifting.found))


def in_totals(terms: Sequence[Expr]) -> tuple[list[Expr], dict[str, Total]] | None:
    """Return terms about all the piles in named totals, if they depend on nothing else."""
    layout = Layout([True], 1)
    with suppress(UnevenError):
        found = [layout.read(term) for term in terms]
        if not any(term.op in _OWN for term in subterms(*found)):
            return found, {name: it for it, name in layout.tallies.items()}
    return None


class _HeapLifting(Lifting):
    def __init__(self, game: Game, unroll_limit: int, integers: set[str]) -> None:
        super().__init__(game, unroll_limit, integers)
        self.found: list[tuple[HeapMove, ...]] = []

    def _moves(self, rules: FunctionType, extras: State) -> tuple[Move, ...]:
        m = self.machine = Interpreter(self.unroll_limit)
        args = [all_piles(m), *self._extra_values(extras)]
        moves: dict[HeapMove, None] = {}
        for item in [*m.options(rules, args, self.constants), *m.faults]:
            m.line = item.line
            for guard, target, piles in self._heap_targets(item.guard, item.value):
                moves |= dict.fromkeys(
                    self._even(Move(item.loops, guard, target, item.line), piles)
                )
        self.found.append(tuple(moves))
        return tuple(it.move for it in moves)

    def _passing(self, extras: State) -> tuple[Move, ...]:
        moves = super()._passing(extras)
        self.found.append((HeapMove(moves[0], 0, ()),))
        return moves

    def _heap_targets(
        self, guard: Expr, yielded: Value
    ) -> Iterator[tuple[Expr, Target, tuple[Item, ...]]]:
        m = self.machine
        for test, value in self._cases(guard, yielded):
            if isinstance(value, End | Fault):
                yield test, value, ()
                continue
            if is_word(value, Again):
                after = self._heap_targets(test, after_again(value))
                yield from ((when, self._again(to), piles) for when, to, piles in after)
                continue
            m.guard = test
            if is_word(value, Score):
                m.refuse("yields a Score, and scores are not proved for any number of piles")
            is_sequence = isinstance(value, tuple | Collection | Range)
            if not is_sequence or kind_of(m, value) not in (tuple, list, Range):
                m.refuse("yields something other than a tuple or list of piles")
            items, extras = items_of(m, value), []
            if items and items[0].is_plain and isinstance(items[0].value, tuple | Collection):
                is_plain = all(item.is_plain for item in items)
                if not is_plain or kind_of(m, items[0].value) not in (tuple, list):
                    m.refuse("yields piles and extra state in a shape that cannot be followed")
                items, extras = items_of(m, items[0].value), [item.value for item in items[1:]]
            if not all(is_integer(i.value) and i.is_exact and len(i.loops) <= 1 for i in items):
                m.refuse("yields piles that cannot be followed")
            yield from ((*found, items) for found in self._states(test, [0, *extras]))

    def _even(self, move: Move, piles: Sequence[Item]) -> list[HeapMove]:
        """Return moves without places that together have the same options."""
        if move.is_legal is False:
            return []
        with suppress(UnevenError):
            draft = _Draft(move, piles)
            for first, last in ENDS:
                with suppress(UnevenError):
                    found = (
                        draft.under(*case)
                        for case in layouts(draft.places, first, last, draft.ways)
                    )
                    moves = [it for it in found if it is not None]
                    self._require_known(moves)
                    return moves
        self.machine.refuse(UNEVEN)

    def _require_known(self, moves: Sequence[HeapMove]) -> None:
        for it in moves:
            terms = (*it.move.terms, *it.added)
            if any(term.op in _OWN for term in subterms(*terms)) or any(
                not name.startswith("_loop") and name not in self.integers
                for term in terms
                for name in names_in(term)
            ):
                raise UnevenError


class _Draft:
    """A move whose counters over places are unknown places."""

    def __init__(self, move: Move, piles: Sequence[Item]) -> None:
        ways = {term for term in subterms(*_terms(move, piles)) if term.op == "way"}
        if len(ways) > 1:
            raise UnevenError
        self.ways: int = ways.pop().data[0] if ways else 1
        self.loops = [
            loop
            for loop in move.loops
            if not (isinstance(loop.turns, Term) and loop.turns.op == "ways")
        ]
        self.guard, self.target, self.line = move.guard, move.target, move.line
        self.piles = tuple(piles)
        self.places: list[str] = []
        self.is_by_size = False
        self._solve_counts()
        self._take_alike()
        self._name_places()

    def _change(self, values: Mapping[Term, Expr]) -> None:
        def change(term: Expr) -> Expr:
            return replace(term, values)

        self.guard, self.target = change(self.guard), mapped(self.target, change)
        self.piles = map_terms(self.piles, change)
        self.loops = [Loop(counter, change(turns)) for counter, turns in self.loops]

    def _open(self, counter: str, value: Expr) -> None:
        """Replace a loop by a value of its counter, which the guard keeps in range."""
        [turns] = [turns for name, turns in self.loops if name == counter]
        self.loops = [loop for loop in self.loops if loop.counter != counter]
        self.guard = all_of((ge(var(counter)), gt(turns, var(counter)), self.guard))
        self._change({var(counter): value})

    def _all_terms(self) -> list[Expr]:
        return _terms(Move(tuple(self.loops), self.guard, self.target, 0), self.piles)

    def _solve_counts(self) -> None:
        """A counter that must equal a total is that total."""
        for counter, _ in list(self.loops):
            for part in conjuncts(self.guard):
                value = equated(part, counter)
                if value is not None and any(t.op == "choice" for t in subterms(value)):
                    self._open(counter, value)
                    break

    def _take_alike(self) -> None:
        """With one pile named, and only by its size, any place of that size gives the same."""
        alike = {term for term in subterms(*self._all_terms()) if term.op == "alike"}
        if not alike:
            return
        [place] = (term := alike.pop()).args
        hidden = {term: var("#first"), pile(place): var("#size")}
        rest = [replace(one, hidden) for one in self._all_terms()]
        counters = [k for k, turns in self.loops if SIZE in free_subterms(turns)]
        is_alone = [place] == [*map(var, counters)] and not any(
            names_in(place) & names_in(one) for one in rest
        )
        if alike or not is_alone or dict(self.loops)[counters[0]] != SIZE:
            raise UnevenError
        self._change({term: place})
        self.is_by_size = True

    def _name_places(self) -> None:
        for counter, _ in list(self.loops):
            turns = dict(self.loops)[counter]
            about = {t for t in _outside_piles(turns) if t == SIZE or t.key in self.places}
            asked = [t.args[-1] for t in subterms(*self._all_terms()) if t.op in ("pile", "choice")]
            known = {counter, *self.places, *SIZE.names}
            found = (slope(place, counter) for place in asked if names_in(place) <= known)
            lines = [line for line in found if line and abs(line[0]) == 1]
            if lines or about:
                weight, rest = lines[0] if lines else (1, 0)
                self.places.append(name := f"#place{len(self.places)}")
                self._open(counter, sub(var(name), rest) if weight > 0 else sub(rest, var(name)))
        if len(self.places) > MAX_PLACES:
            raise UnevenError

    def under(self, layout: Layout, places: Mapping[str, Expr]) -> HeapMove | None:
        def read(term: Expr) -> Expr:
            return layout.read(substitute(term, places))

        if (guard := read(self.guard)) is False:
            return None
        # Among equal piles the first is meant, so such a move must be the same at every place.
        is_anywhere = layout.picks == 1 and 0 not in layout.gaps
        if any(map(is_outside, places.values())) or (self.is_by_size and not is_anywhere):
            raise UnevenError
        piles = [
            (item.loops, ite(item.guard, item.value, 0))
            for item in substitute_value(self.piles, places)
        ]
        picked, changes = layout.spread(
            "#run", [within(loops[0], term, "#run") for loops, term in piles if loops]
        )
        added = [
            layout.read(term) for term in (*picked, *(term for loops, term in piles if not loops))
        ]
        target = mapped(self.target, read)
        loops = [Loop(counter, read(turns)) for counter, turns in self.loops]
        guard = all_of((guard, layout.fact))
        loops[:0] = [Loop(name, self.ways) for name in layout.choices.values()]
        if not isinstance(target, Goto) or not any(isinstance(gap, Term) for gap in layout.gaps):
            changes = STAYS * self.ways
        renamed = {counter: var(counter_name(depth)) for depth, (counter, _) in enumerate(loops)}

        def tidy(term: Expr) -> Expr:
            return substitute(term, renamed)

        move = Move(
            tuple(Loop(renamed[k].key, tidy(n)) for k, n in loops),
            tidy(guard),
            mapped(target, tidy),
            self.line,
        )
        used = {name for term in (*move.terms, *added) for name in names_in(term)}
        tallies = tuple(
            it if name in used else Total("sum", (0,) * self.ways)
            for it, name in layout.tallies.items()
        )
        return HeapMove(
            move, layout.picks, tuple(tidy(term) for term in added if term != 0), changes, tallies
        )


def _outside_piles(expr: Expr) -> Iterator[Term]:
    """Yield the parts of a number that are not inside a pile's place or a total."""
    if isinstance(expr, Term):
        yield expr
        for arg in () if expr.op in _OWN else expr.args:
            yield from _outside_piles(arg)


def _terms(move: Move, piles: Sequence[Item]) -> list[Expr]:
    return [
        *move.terms,
        *(
            term
            for item in piles
            for term in (item.value, item.guard, *(turns for _, turns in item.loops))
        ),
    ]
