"""The view of a game as moves on a few picked piles, which see only totals of the others.

A `Row` has this view too, if its moves keep the places of the cells, and depend neither on those
places, nor on the length, nor on the cells that are 0.
"""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from grundy.automata.elimination import simplified
from grundy.logic import substitution
from grundy.logic.arithmetic import ite, operation, sub
from grundy.logic.conditions import all_of, conjuncts, ge, gt, ne
from grundy.logic.substitution import equated, is_impossible, slope, substitute
from grundy.logic.terms import Expr, Term, free_subterms, names_in, subterms, var
from grundy.model.ir import Fault, Goto, Loop, Mode, Move, Split, mapped
from grundy.model.model import Model
from grundy.model.projections.pile_layouts import AT_PLACE, Layout, UnevenError, is_outside, layouts
from grundy.model.projections.to_row import placed
from grundy.model.sequences import SIZE, Array, Run, runs_of, sequence, within
from grundy.model.views.heaps import STAYS, Fold, HeapMove, HeapRules, at_pile, pick
from grundy.model.views.row import PLACE

__all__ = ["heap_view", "in_totals"]

MAX_PLACES = 3
ENDS = ((0, 0), (1, 0), (0, 1), (1, 1), (2, 0), (0, 2))  # how many first and last piles are picked
UNEVEN = "depends on more than a few piles and totals of the others"
BY_PLACE = "depends on the places of the cells, on the length, or on cells that are 0"
_OWN = (*AT_PLACE, "size", "total", "way", "ways", "alike", "first", "exists")


def heap_view(model: Model) -> HeapRules:
    """The position must be one `Heaps` or one `Row`."""
    is_row = model.arrays[model.position[0]].op == "cell"
    found = []
    for mode in model.ir.modes:
        given = mode.moves
        if is_row:
            given = tuple(one for move in given for one in _in_place(model, move))
        moves = tuple(dict.fromkeys(it for move in given for it in _even(model, move, is_row)))
        if is_row:
            _require_no_places(model, moves)
        found.append(moves)
    pairs = zip(model.ir.modes, found, strict=True)
    modes = (Mode(mode.extras, tuple(it.move for it in moves)) for mode, moves in pairs)
    return HeapRules(replace(model.ir, modes=tuple(modes)), tuple(found), is_row)


def in_totals(terms: Sequence[Expr], *, is_row: bool) -> tuple[list[Expr], dict[str, Fold]] | None:
    """Return terms about all the piles in named totals, if they depend on nothing else."""
    layout = Layout([True], 1)
    with suppress(UnevenError):
        found = [layout.read(term) for term in terms]
        totals = {name: it for it, name in layout.tallies.items()}
        if any(term.op in _OWN for term in subterms(*found)):
            return None
        if is_row:
            totals = {name: it for name, it in totals.items() if var(name) in subterms(*found)}
            if any(at_pile(it.terms[0], 0) for it in totals.values()):
                return None
        return found, totals
    return None


def _in_place(model: Model, move: Move) -> Iterator[Move]:
    """Write the new row as one run over the old places, or refuse if its length may change."""
    if not isinstance(move.target, Goto):
        yield move
        return
    length, cell, faults = placed(model, move)
    row = sequence([Run(cell, True, Loop(PLACE, SIZE))])
    yield replace(move, target=Goto(move.target.mode, (row, *move.target.values[1:])))
    yield from faults
    resized = replace(move, guard=all_of((move.guard, ne(length, SIZE))), target=Fault(""))
    if _even(model, resized, True):
        model.refuse("changes the length of the row", move)


def _require_no_places(model: Model, moves: Sequence[HeapMove]) -> None:
    """Refuse unless the moves of a row are the same on its cells that are not 0, in any order.

    The picks of these moves stand from left to right, and any pick or other cell may be 0.
    """
    known = {_renumbered(it, range(it.picks)) for it in moves}
    for it in moves:
        picks = [var(pick(i)) for i in range(it.picks)]
        is_legal = all_of((it.move.is_legal, *map(ge, picks)))
        may_pick_zero = not all(_is_never(substitute(is_legal, {one.key: 0})) for one in picks)
        of_others = itertools.chain(*it.changes, *(total.terms for total in it.tallies))
        sees_zeros = any(at_pile(term, 0) for term in of_others)
        orders = itertools.permutations(range(it.picks))
        if may_pick_zero or sees_zeros or not known >= {_renumbered(it, one) for one in orders}:
            model.refuse(BY_PLACE, it.move)


def _is_never(condition: Expr) -> bool:
    return is_impossible(condition) or simplified(condition) is False


def _renumbered(it: HeapMove, order: Sequence[int]) -> object:
    """Return what a move does if its picks, which are positive, are taken in another order."""
    names = {pick(old): operation("max", 1, var(pick(new))) for old, new in enumerate(order)}
    move = replace(it.move, line=0).changed(lambda term: substitute(term, names))
    added = frozenset(zip(order, (substitute(term, names) for term in it.added), strict=False))
    return it.picks, move, added, it.changes, it.tallies


def _even(model: Model, move: Move, is_row: bool) -> list[HeapMove]:
    """Return moves without places that together have the same options."""
    if isinstance(move.target, Split):
        model.refuse("yields a Sum; yield all the piles in one tuple", move)
    if move.is_legal is False:
        return []
    with suppress(UnevenError):
        draft = _Draft(move, is_row)
        for first, last in ENDS[:1] if is_row else ENDS:
            with suppress(UnevenError):
                cases = layouts(draft.places, first, last, draft.ways)
                moves = [it for case in cases if (it := draft.under(*case)) is not None]
                _require_known(model, moves)
                return moves
    model.refuse(BY_PLACE if is_row else UNEVEN, move)


def _require_known(model: Model, moves: Sequence[HeapMove]) -> None:
    for it in moves:
        terms = (*it.move.terms, *it.added)
        names = {name for term in terms for name in names_in(term)} - model.ir.initial.keys()
        if any(term.op in _OWN for term in subterms(*terms)):
            raise UnevenError
        if not all(name.startswith("_loop") for name in names):
            raise UnevenError


class _Draft:
    """A move whose counters over places are unknown places."""

    def __init__(self, move: Move, is_row: bool) -> None:
        self.is_row = is_row
        ways = {term for term in subterms(*move.terms) if term.op == "way"}
        if len(ways) > 1:
            raise UnevenError
        self.ways: int = ways.pop().data[0] if ways else 1
        self.loops = [
            loop
            for loop in move.loops
            if not (isinstance(loop.turns, Term) and loop.turns.op == "ways")
        ]
        self.guard, self.target, self.line = move.guard, move.target, move.line
        self.places: list[str] = []
        self.is_by_size = False
        self._solve_counts()
        self._take_alike()
        self._name_places()

    def _change(self, values: Mapping[Term, Expr]) -> None:
        def change(term: Expr) -> Expr:
            return substitution.replace(term, values)

        self.guard, self.target = change(self.guard), mapped(self.target, change)
        self.loops = [Loop(counter, change(turns)) for counter, turns in self.loops]

    def _open(self, counter: str, value: Expr) -> None:
        """Replace a loop by a value of its counter, which the guard keeps in range."""
        [turns] = [turns for name, turns in self.loops if name == counter]
        self.loops = [loop for loop in self.loops if loop.counter != counter]
        self.guard = all_of((ge(var(counter)), gt(turns, var(counter)), self.guard))
        self._change({var(counter): value})

    def _all_terms(self) -> list[Expr]:
        terms = Move(tuple(self.loops), self.guard, self.target, 0).terms
        if not isinstance(self.target, Goto):
            return [*terms]
        piles = self.target.values[0]
        return [*(term for term in terms if term is not piles), piles]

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
        hidden = {term: var("#first"), Array("pile").at(place): var("#size")}
        rest = [substitution.replace(one, hidden) for one in self._all_terms()]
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
            asked = [t.args[-1] for t in subterms(*self._all_terms()) if t.op in AT_PLACE]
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
        runs, target = [], self.target
        if isinstance(target, Goto):
            runs = runs_of(substitute(target.values[0], places))
            target = mapped(Goto(target.mode, (0, *target.values[1:])), read)
        piles = [(run.loop, ite(run.guard, run.value, 0)) for run in runs]
        picked, changes = layout.spread(
            "#run", [within(loop, term, "#run") for loop, term in piles if loop]
        )
        singles = (term for loop, term in piles if loop is None)
        added = [layout.read(term) for term in (*picked, *singles)]
        loops = [Loop(counter, read(turns)) for counter, turns in self.loops]
        if self.is_row:
            changes = tuple(way or (0,) for way in changes)
        else:
            guard = all_of((guard, layout.fact))
            added = [term for term in added if term != 0]
        loops[:0] = [Loop(name, self.ways) for name in layout.choices.values()]
        if not isinstance(target, Goto) or not any(isinstance(gap, Term) for gap in layout.gaps):
            changes = STAYS * self.ways
        move = Move(tuple(loops), guard, target, self.line).with_plain_counters()
        renamed = {
            old.counter: var(new.counter) for old, new in zip(loops, move.loops, strict=True)
        }
        used = {name for term in (*move.terms, *added) for name in names_in(term)}
        tallies = tuple(
            it if name in used else Fold("sum", (0,) * self.ways)
            for it, name in layout.tallies.items()
        )
        added = [substitute(term, renamed) for term in added]
        return HeapMove(move, layout.picks, tuple(added), changes, tallies)


def _outside_piles(expr: Expr) -> Iterator[Term]:
    """Yield the parts of a number that are not inside a pile's place or a total."""
    if isinstance(expr, Term):
        yield expr
        for arg in () if expr.op in _OWN else expr.args:
            yield from _outside_piles(arg)
