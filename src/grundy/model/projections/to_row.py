"""The view of a game on a `Row` in which each move keeps to a few neighbouring cells."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from grundy.logic import substitution
from grundy.logic.arithmetic import add, ite, sub
from grundy.logic.conditions import all_of, conjuncts, eq, gt
from grundy.logic.substitution import equated, substitute
from grundy.logic.terms import Expr, Term, linear_parts, names_in, subterms, var
from grundy.model.ir import Fault, Goto, Move, Split, counter_name
from grundy.model.model import Model
from grundy.model.sequences import SIZE, UNCLEAR, Array, interval_of, runs_of
from grundy.model.views.row import LENGTH, OWN, PLACE, REACH, RowMode, RowMove, RowRules, near

__all__ = ["ONLY_AS_PILES", "placed", "row_view"]

FAR_APART = "uses cells of the row that are not next to each other"
ONLY_AS_PILES = (
    "which is proved only where the moves plainly ignore the places of the cells, the length, "
    "and cells that are 0"
)
_OF_ARRAYS = ("total", "size", "cell", "first", "exists", "way", "ways", "choice")
_OWN_CELL = Array("cell").at(var(PLACE))


def row_view(model: Model) -> RowRules:
    """The position must be one `Row`."""
    for name in model.ir.initial:
        model.refuse(f"keeps the number {name} beside a Row")
    modes = []
    for mode in model.ir.modes:
        moves = dict.fromkeys(
            _local(model, one) for move in mode.moves for one in _by_place(model, move)
        )
        modes.append(
            RowMode(mode.extras, tuple(it for it in moves if it.move.is_legal is not False))
        )
    return RowRules(model.position[0], tuple(modes))


def placed(model: Model, move: Move) -> tuple[Expr, Expr, list[Move]]:
    """Return the new row's length, its cell at PLACE, and faults where those are wrong."""
    assert isinstance(move.target, Goto)
    length: Expr = 0
    cells, faults = [], []
    for value, guard, loop in runs_of(move.target.values[0]):
        if loop is None and guard is True:
            length = add(length, 1)
        elif loop is not None and (interval := interval_of(loop, guard)) is not None:
            low, count, is_wrong = interval.usual()
            value = substitute(value, {loop.counter: add(low, sub(var(PLACE), length))})
            length = add(length, count)
            if (when := all_of((move.guard, is_wrong))) is not False:
                faults.append(Move(move.loops, when, Fault(UNCLEAR), move.line))
        else:
            model.refuse("needs places among cells that were filtered", move)
        cells.append((length, value))
    cell = cells.pop()[1] if cells else 0
    for end, value in reversed(cells):
        cell = ite(gt(end, var(PLACE)), value, cell)
    if any(it.op == "cell" and PLACE in it.names and it != _OWN_CELL for it in subterms(cell)):
        model.refuse(
            "shifts cells along the row, which changes the places of all that follow", move
        )
    return length, cell, faults


def _by_place(model: Model, move: Move) -> Iterator[Move]:
    if isinstance(move.target, Fault):
        yield move
    elif isinstance(move.target, Goto):
        length, cell, faults = placed(model, move)
        yield replace(move, target=Goto(move.target.mode, (length, cell)))
        yield from faults
    elif isinstance(move.target, Split):
        model.refuse("splits a Row into a Sum, so it is only searched", move)
    else:
        model.refuse(f"ends the game with {move.target}, {ONLY_AS_PILES}", move)


def _local(model: Model, move: Move) -> RowMove:
    """Name the cells by their distance from the move's place."""
    for part in conjuncts(move.guard):  # under `if i == 0`, cells[i] is cells[0]
        for counter, _ in move.loops:
            value = equated(part, counter)
            if value is not None and linear_parts(value)[1].keys() <= {SIZE}:
                move = _pinned(move, counter, value)
                break
    cells = {term for term in subterms(*move.terms) if term.op == "cell"} - {_OWN_CELL}
    names: dict[Term, Expr] = {SIZE: var(LENGTH), _OWN_CELL: var(OWN)}
    at = _middle([cell.args[0] for cell in cells])
    for cell in cells:
        if not isinstance(offset := sub(cell.args[0], at), int) or abs(offset) > REACH:
            model.refuse(FAR_APART, move)
        names[cell] = var(near(offset))
    counters = {counter: var(counter_name(i)) for i, (counter, _) in enumerate(move.loops)}
    at = substitute(substitution.replace(at, names), counters)
    named = move.changed(lambda term: substitution.replace(term, names)).with_plain_counters()
    is_known = all(name.startswith("_loop") for it in (*named.terms, at) for name in names_in(it))
    if not is_known or any(part.op in _OF_ARRAYS for part in subterms(*named.terms, at)):
        model.refuse("depends on more of the row than a few cells", move)
    if names_in(at) - {LENGTH, *(loop.counter for loop in named.loops)}:
        model.refuse(FAR_APART, move)
    return RowMove(named, at)


def _pinned(move: Move, counter: str, value: Expr) -> Move:
    fixed = move.changed(lambda term: substitute(term, {counter: value}))
    return replace(fixed, guard=all_of((eq(var(counter), value), fixed.guard)))


def _middle(places: Sequence[Expr]) -> Expr:
    ordered = sorted(places, key=lambda place: (linear_parts(place)[0], repr(place)))
    if not ordered:
        return 0
    width = sub(ordered[-1], ordered[0])
    return add(ordered[0], (width + 1) // 2) if isinstance(width, int) else ordered[0]
