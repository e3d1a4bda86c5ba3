"""Lifting rules about a `Row`, where each move keeps to a few neighbouring cells."""

from collections.abc import Iterator, Sequence
from functools import partial
from types import FunctionType

from grundy.errors import TooLargeError
from grundy.lift.containers import items_of, kind_of
from grundy.lift.driver import UNROLL_LIMITS, Lifting, with_integers
from grundy.lift.interpreter import Interpreter
from grundy.lift.machine import LiftError
from grundy.lift.runs import SIZE, all_cells, laid_out
from grundy.lift.symbolic_values import Collection, Item, Value, is_integer, is_number
from grundy.logic.arithmetic import add, ite, sub
from grundy.logic.conditions import all_of, conjuncts, eq, gt
from grundy.logic.substitution import equated, replace, substitute
from grundy.logic.terms import Expr, Term, linear_parts, names_in, subterms, var
from grundy.model.ir import Fault, Goto, Loop, Move, counter_name, mapped
from grundy.model.views.row import LENGTH, OWN, PLACE, REACH, RowMode, RowMove, RowRules, near
from grundy.rules.definition import Game
from grundy.rules.states import State
from grundy.rules.vocabulary import End

__all__ = ["lift_row"]

FAR_APART = "uses cells of the row that are not next to each other"
_FOLLOWED = ("total", "size", "cell", "first", "exists", "way", "ways", "choice")


def lift_row(game: Game) -> RowRules:
    """Return the IR of a game whose position is one `Row`, or raise LiftError."""
    code = game.function.__code__
    place = code.co_filename, code.co_firstlineno
    for has, what in (
        (len(game.position) > 1, "other coordinates"),
        (game.passes, "Again"),
        (game.misere, "misère play"),
        (game.blocking > 1, "blocking"),
        (game.family, "scores"),
    ):
        if has:
            raise LiftError(f"has a Row and {what}, and such games are only searched", *place)
    try:
        lifting, ir = with_integers(partial(_RowLifting, game, UNROLL_LIMITS[0]))
    except (RecursionError, TooLargeError):
        raise LiftError("is too intricate", *place) from None
    modes = (
        RowMode(mode.extras, moves) for mode, moves in zip(ir.modes, lifting.found, strict=True)
    )
    return RowRules(game.position[0], tuple(modes))


class _RowLifting(Lifting):
    def __init__(self, game: Game, unroll_limit: int, integers: set[str]) -> None:
        super().__init__(game, unroll_limit, integers)
        self.found: list[tuple[RowMove, ...]] = []

    def _moves(self, rules: FunctionType, extras: State) -> tuple[Move, ...]:
        if self.integers:
            self.machine.refuse(f"keeps the number {self.integers[0]} beside a Row")
        m = self.machine = Interpreter(self.unroll_limit)
        moves: dict[RowMove, None] = {}
        for item in [*m.options(rules, [all_cells(m), *extras], self.constants), *m.faults]:
            m.line = item.line
            moves |= dict.fromkeys(_local(m, move) for move in self._of_item(item))
        self.found.append(tuple(it for it in moves if it.move.is_legal is not False))
        return ()

    def _of_item(self, item: Item) -> Iterator[Move]:
        m = self.machine
        for guard, value in self._cases(item.guard, item.value):
            if isinstance(value, End):
                m.refuse(f"ends the game with {value}, and a Row with such moves is only searched")
            is_state = type(value) is tuple and bool(value) and not is_number(value[0])
            row, *extras = value if is_state else (value,)
            targets = (
                [(guard, value)] if isinstance(value, Fault) else self._states(guard, [0, *extras])
            )
            for test, target in targets:
                known = len(m.faults)
                if not isinstance(target, Goto):
                    yield Move(item.loops, test, target, item.line)
                    continue
                for when, one in self._cases(test, row):
                    for path in m.attempt(when, {}, partial(_row, m, one)):
                        yield Move(item.loops, when, Goto(target.mode, path.value), item.line)
                yield from (Move(item.loops, f.guard, f.value, item.line) for f in m.faults[known:])


def _row(m: Interpreter, value: Value) -> tuple[Expr, Expr]:
    """Return the length of a yielded row, and its cell at PLACE."""
    if not isinstance(value, tuple | Collection) or kind_of(m, value) not in (tuple, list):
        m.refuse("yields something other than a tuple or list of cells")
    items = items_of(m, value)
    body: Expr = 0
    if not all(is_integer(item.value) and item.is_exact for item in items):
        m.refuse("yields cells that cannot be followed")
    for i, it in enumerate(reversed(laid := laid_out(m, items))):
        turn = {loop.counter: add(it.low, sub(var(PLACE), it.first)) for loop in it.item.loops}
        cell = substitute(it.item.value, turn)
        body = ite(gt(add(it.first, it.length), var(PLACE)), cell, body) if i else cell
    return add(*(it.length for it in laid)), body


def _local(m: Interpreter, move: Move) -> RowMove:
    """Name the cells by their distance from the move's place."""
    for part in conjuncts(move.guard):  # under `if i == 0`, cells[i] is cells[0]
        for counter, _ in move.loops:
            value = equated(part, counter)
            if value is not None and linear_parts(value)[1].keys() <= {SIZE}:
                move = _pinned(move, counter, value)
                break
    cells = {term for term in subterms(*move.terms) if term.op == "cell"}
    names: dict[Term, Expr] = {SIZE: var(LENGTH)}
    if (own := Term("cell", (var(PLACE),))) in cells:
        names[own] = var(OWN)
    if any(PLACE in cell.names for cell in cells - {own}):
        m.refuse("shifts cells along the row, which changes the places of all that follow")
    at = _middle([cell.args[0] for cell in cells - {own}])
    for cell in cells - {own}:
        if not isinstance(offset := sub(cell.args[0], at), int) or abs(offset) > REACH:
            m.refuse(FAR_APART)
        names[cell] = var(near(offset))
    counters = {counter: var(counter_name(i)) for i, (counter, _) in enumerate(move.loops)}

    def named(term: Expr) -> Expr:
        found = substitute(replace(term, names), counters)
        is_known = all(name.startswith("_loop") for name in names_in(found))
        if not is_known or any(part.op in _FOLLOWED for part in subterms(found)):
            m.refuse("depends on more of the row than a few cells")
        return found

    loops = tuple(Loop(counters[counter].key, named(turns)) for counter, turns in move.loops)
    if names_in(named(at)) - {LENGTH, *(loop.counter for loop in loops)}:
        m.refuse(FAR_APART)
    return RowMove(Move(loops, named(move.guard), mapped(move.target, named), move.line), named(at))


def _pinned(move: Move, counter: str, value: Expr) -> Move:
    def fixed(term: Expr) -> Expr:
        return substitute(term, {counter: value})

    loops = tuple(Loop(name, fixed(turns)) for name, turns in move.loops)
    guard = all_of((eq(var(counter), value), fixed(move.guard)))
    return Move(loops, guard, mapped(move.target, fixed), move.line)


def _middle(places: Sequence[Expr]) -> Expr:
    ordered = sorted(places, key=lambda place: (linear_parts(place)[0], repr(place)))
    if not ordered:
        return 0
    width = sub(ordered[-1], ordered[0])
    return add(ordered[0], (width + 1) // 2) if isinstance(width, int) else ordered[0]
