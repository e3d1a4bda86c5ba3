"""The obligations of a proof about a `Row` of any length."""

from collections.abc import Iterator, Mapping, Sequence

from grundy.kernel.arguments.row_folds.row_proof import RowProof
from grundy.kernel.induction_steps import descends
from grundy.logic.arithmetic import add, ite, mod, operation, sub
from grundy.logic.conditions import all_of, any_of, eq, ge, gt, ne, negate
from grundy.logic.quantifiers import exists
from grundy.logic.substitution import substitute
from grundy.logic.terms import Expr, names_in, var
from grundy.model.folds import combined
from grundy.model.ir import Goto
from grundy.model.views.row import LENGTH, OWN, PLACE, REACH, RowMove, near

__all__ = ["FOLD", "SEEN", "WITNESS", "cancels", "row_violations"]

WITNESS, FOLD = "_loop_witness", "_loop_total"
SEEN = REACH + 2  # cells that matter, on each side of the witness
Cells = Mapping[int, Expr]


def _cells(first: int = 0) -> Cells:
    return {d: var(near(d + first)) for d in range(-SEEN - first, SEEN + 1 - first)}


def _is_inside(index: Expr) -> Expr:
    return all_of((ge(index), gt(var(LENGTH), index)))


def _ordered(proof: RowProof, at: Expr, cells: Cells) -> Expr:
    order, offsets = proof.order, [d for d in cells if d - 1 in cells]
    return order is None or all_of(
        any_of((negate(_is_inside(add(at, d))), ge(order.gap(add(at, d), cells[d - 1], cells[d]))))
        for d in offsets
    )


def _summand(proof: RowProof, at: Expr, cells: Cells, d: int) -> Expr:
    return proof.pattern.summand(add(at, d), var(LENGTH), cells[d - 1], cells[d])


def _after(it: RowMove, cells: Cells) -> Cells:
    assert isinstance(it.move.target, Goto)
    body, seen = it.move.target.values[1], {near(d): cells[d] for d in range(-REACH, REACH + 1)}
    changed = {
        d: substitute(body, {**seen, PLACE: add(it.at, d), OWN: cells[d]})
        for d in range(-REACH, REACH + 1)
    }
    return {**cells, **changed}


def _change(proof: RowProof, it: RowMove, at: Expr, cells: Cells) -> Expr:
    """Return the fold that a move turns into 0."""
    after = _after(it, cells)
    pairs = [
        (old, new)
        for d in range(-REACH, REACH + 2)
        if (old := _summand(proof, at, cells, d)) != (new := _summand(proof, at, after, d))
    ]
    if modulus := proof.pattern.modulus:
        return mod(add(*(sub(old, new) for old, new in pairs)), modulus)
    return combined("xor", [summand for pair in pairs for summand in pair])


def cancels(proof: RowProof, it: RowMove) -> Expr:
    """Return the condition that a move beside the WITNESS summand turns the FOLD into 0.

    Its counters are free, and the cells are named from that summand.
    """
    cells, at = _cells(proof.shift), add(var(WITNESS), proof.shift)
    legal = substitute(it.move.is_legal, {near(d): cells[d] for d in range(-REACH, REACH + 1)})
    return all_of((eq(it.at, at), legal, eq(_change(proof, it, at, cells), var(FOLD))))


def row_violations(proof: RowProof) -> Iterator[tuple[str, Expr]]:
    cells, term, moves = _cells(), proof.pattern.term, proof.rules.moves
    yield "natural-summands", all_of((ge(var("i"), 1), gt(0, term)))
    for it in moves:
        known = all_of(
            (it.move.is_legal, _ordered(proof, it.at, {d: cells[d] for d in range(-2, 3)}))
        )
        yield from ((name, all_of((known, violation))) for name, violation in _of_move(proof, it))
    yield from (_of_wins(proof, mode.moves) for mode in proof.rules.modes)


def _of_wins(proof: RowProof, moves: Sequence[RowMove]) -> tuple[str, Expr]:
    witness, fold, cells = var(WITNESS), var(FOLD), _cells()
    summand, modulus = _summand(proof, witness, cells, 0), proof.pattern.modulus
    is_witness = (
        all_of((ne(mod(summand, modulus)), gt(modulus, fold)))
        if modulus
        else gt(summand, operation("xor", summand, fold))
    )
    served = any_of(
        exists((counter for counter, _ in it.move.loops), cancels(proof, it))
        for it in moves
        if isinstance(it.move.target, Goto)
    )
    used = {
        d: cell for d, cell in cells.items() if str(cell) in names_in(all_of((served, is_witness)))
    }
    known = all_of((_is_inside(witness), ge(fold, 1), _ordered(proof, witness, used), is_witness))
    return "win-served", all_of((known, negate(served)))


def _of_move(proof: RowProof, it: RowMove) -> Iterator[tuple[str, Expr]]:
    if not isinstance(it.move.target, Goto):
        yield "no-error", True
        return
    (length, body), cells = it.move.target.values, _cells()
    after, offsets = _after(it, cells), range(-REACH, REACH + 1)
    inside = {d: _is_inside(add(it.at, d)) for d in offsets}
    is_far = all_of((_is_inside(var(PLACE)), gt(operation("abs", sub(var(PLACE), it.at)), REACH)))
    yield "same-length", ne(length, var(LENGTH))
    yield "local", all_of((is_far, ne(body, var(OWN))))
    yield "natural-cells", any_of(all_of((inside[d], gt(0, after[d]))) for d in offsets)
    yield (
        "ordered",
        negate(_ordered(proof, it.at, {d: after[d] for d in range(-2, 3)})),
    )
    read = offsets if proof.is_from_left else offsets[::-1]
    before, lowered = ([ite(inside[d], row[d], 0) for d in read] for row in (cells, after))
    if proof.is_by_sum:
        summands = (
            (_summand(proof, it.at, row, d) for d in range(-REACH, REACH + 2))
            for row in (cells, after)
        )
        falls = gt(*(add(*some) for some in summands))
    else:
        falls = descends(before, lowered)
    yield "ranked", negate(falls)
    yield "loss-options", eq(_change(proof, it, it.at, cells))
