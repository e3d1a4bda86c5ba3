"""Checking a proof about a `Row` of any length.

A move keeps the length and changes only cells next to its place, so it changes a few shares of the
total. It lowers the row in the order of words, or the sum of the shares, so play ends. Every move
changes the total, so from 0 it leads away. And a total that is not 0 has a share to blame: for a
sum, one that is no multiple of the modulus; for an xor, one that has the total's highest bit.
Whatever cells lie around that share, some move there must bring the total to 0.

All modes have the same pattern, and each must have such moves of its own. The length never changes,
so every obligation may assume its parity.
"""

from collections.abc import Iterator, Mapping, Sequence

from grundy.kernel.arguments.nim_values.value_proof import xor_of
from grundy.kernel.arguments.outcomes.equations import descends
from grundy.kernel.arguments.row_folds.row_proof import RowProof
from grundy.kernel.deciders import decide
from grundy.limits.budget import Budget
from grundy.logic.arithmetic import add, ite, mod, operation, sub
from grundy.logic.conditions import all_of, any_of, eq, ge, gt, ne, negate
from grundy.logic.quantifiers import exists
from grundy.logic.substitution import substitute
from grundy.logic.terms import Expr, names_in, var
from grundy.model.ir import Goto
from grundy.model.views.row import LENGTH, OWN, PLACE, REACH, RowMove, near

__all__ = ["NO_END", "NO_MOVE", "SEEN", "TOTAL", "WITNESS", "find_row_flaw", "mends"]

WITNESS, TOTAL = "_loop_witness", "_loop_total"
NO_MOVE = "a win has no winning move"
NO_END = "play goes on for ever"
SEEN = REACH + 2  # cells that matter, on each side of the witness share
Cells = Mapping[int, Expr]


def find_row_flaw(proof: RowProof, budget: Budget) -> str | None:
    for failure, violation in _violations(proof):
        budget.tick("checking the proof")
        violation = all_of(
            (violation, proof.parity is None or eq(mod(var(LENGTH), 2), proof.parity))
        )
        if (
            decide(all_of((*(ge(var(n)) for n in names_in(violation)), violation)), budget)
            is not None
        ):
            return failure
    return None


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


def _share(proof: RowProof, at: Expr, cells: Cells, d: int) -> Expr:
    return proof.pattern.share(add(at, d), var(LENGTH), cells[d - 1], cells[d])


def _after(it: RowMove, cells: Cells) -> Cells:
    assert isinstance(it.move.target, Goto)
    body, seen = it.move.target.values[1], {near(d): cells[d] for d in range(-REACH, REACH + 1)}
    changed = {
        d: substitute(body, {**seen, PLACE: add(it.at, d), OWN: cells[d]})
        for d in range(-REACH, REACH + 1)
    }
    return {**cells, **changed}


def _change(proof: RowProof, it: RowMove, at: Expr, cells: Cells) -> Expr:
    """Return the total that a move turns into 0."""
    after = _after(it, cells)
    pairs = [
        (old, new)
        for d in range(-REACH, REACH + 2)
        if (old := _share(proof, at, cells, d)) != (new := _share(proof, at, after, d))
    ]
    if modulus := proof.pattern.modulus:
        return mod(add(*(sub(old, new) for old, new in pairs)), modulus)
    return xor_of([share for pair in pairs for share in pair])


def mends(proof: RowProof, it: RowMove) -> Expr:
    """Return the condition that a move beside the WITNESS share turns the TOTAL into 0.

    Its counters are free, and the cells are named from that share.
    """
    cells, at = _cells(proof.shift), add(var(WITNESS), proof.shift)
    legal = substitute(it.move.is_legal, {near(d): cells[d] for d in range(-REACH, REACH + 1)})
    return all_of((eq(it.at, at), legal, eq(_change(proof, it, at, cells), var(TOTAL))))


def _violations(proof: RowProof) -> Iterator[tuple[str, Expr]]:
    cells, term, moves = _cells(), proof.pattern.term, proof.rules.moves
    yield "a share may be negative", all_of((ge(var("i"), 1), gt(0, term)))
    for it in moves:
        known = all_of(
            (it.move.is_legal, _ordered(proof, it.at, {d: cells[d] for d in range(-2, 3)}))
        )
        yield from (
            (failure, all_of((known, violation))) for failure, violation in _of_move(proof, it)
        )
    yield from (_of_wins(proof, mode.moves) for mode in proof.rules.modes)


def _of_wins(proof: RowProof, moves: Sequence[RowMove]) -> tuple[str, Expr]:
    witness, total, cells = var(WITNESS), var(TOTAL), _cells()
    share, modulus = _share(proof, witness, cells, 0), proof.pattern.modulus
    is_to_blame = (
        all_of((ne(mod(share, modulus)), gt(modulus, total)))
        if modulus
        else gt(share, operation("xor", share, total))
    )
    served = any_of(
        exists((counter for counter, _ in it.move.loops), mends(proof, it))
        for it in moves
        if isinstance(it.move.target, Goto)
    )
    used = {
        d: cell for d, cell in cells.items() if str(cell) in names_in(all_of((served, is_to_blame)))
    }
    known = all_of((_is_inside(witness), ge(total, 1), _ordered(proof, witness, used), is_to_blame))
    return NO_MOVE, all_of((known, negate(served)))


def _of_move(proof: RowProof, it: RowMove) -> Iterator[tuple[str, Expr]]:
    if not isinstance(it.move.target, Goto):
        yield "a move may be an error", True
        return
    (length, body), cells = it.move.target.values, _cells()
    after, offsets = _after(it, cells), range(-REACH, REACH + 1)
    inside = {d: _is_inside(add(it.at, d)) for d in offsets}
    is_far = all_of((_is_inside(var(PLACE)), gt(operation("abs", sub(var(PLACE), it.at)), REACH)))
    yield "a move changes the length of the row", ne(length, var(LENGTH))
    yield "a move changes a cell far from its place", all_of((is_far, ne(body, var(OWN))))
    yield "a cell becomes negative", any_of(all_of((inside[d], gt(0, after[d]))) for d in offsets)
    yield (
        "a move breaks the order of the row",
        negate(_ordered(proof, it.at, {d: after[d] for d in range(-2, 3)})),
    )
    read = offsets if proof.is_from_left else offsets[::-1]
    before, lowered = ([ite(inside[d], row[d], 0) for d in read] for row in (cells, after))
    if proof.is_by_sum:
        shares = (
            (_share(proof, it.at, row, d) for d in range(-REACH, REACH + 2))
            for row in (cells, after)
        )
        falls = gt(*(add(*some) for some in shares))
    else:
        falls = descends(before, lowered)
    yield NO_END, negate(falls)
    yield "a loss has an option that is not a win", eq(_change(proof, it, it.at, cells))
