"""Proofs about a `Row`: one total, which every move changes and some move can bring to 0."""

import itertools
from collections.abc import Iterator
from contextlib import suppress

from grundy.kernel.arguments.row_folds.row_proof import RowPattern, RowProof
from grundy.logic.arithmetic import add, mul, sub
from grundy.logic.conditions import all_of, eq, ge, gt, ne
from grundy.logic.substitution import slope, substitute
from grundy.logic.terms import Expr, var
from grundy.methods.row_folds.play import row_move
from grundy.model.ir import Goto, Loop, Move
from grundy.model.views.row import LENGTH, OWN, PLACE, RowMove, near
from grundy.prose.blocks import Block, Heading, Items, code, renamed
from grundy.prose.phrases import capped, formula, named_counters
from grundy.prose.reasoner import UNDECIDED, Reasoner

__all__ = ["of_row"]

CELLS = {-1: "left", 0: "here", 1: "right"}
SYMBOLS = {*"xinkjh", *CELLS.values()}
_PLACES = {
    "all": "every place",
    "odd": "the places 1, 3, 5 and so on",
    "even": "the places 2, 4, 6 and so on",
    "odd from the right": "the last place, and every second one before it",
    "even from the right": "the last place but one, and every second one before it",
}


def of_row(proof: RowProof, reasoner: Reasoner) -> Iterator[Block]:
    """The symbols here are all made up, so one that is also a name in the game gets a `_`."""
    taken = {proof.rules.name, *proof.constants}
    return (renamed(block, taken & SYMBOLS) for block in _argument(proof, reasoner))


def _argument(proof: RowProof, reasoner: Reasoner) -> Iterator[Block]:
    pattern, modulus = proof.pattern, proof.pattern.modulus
    what = "its cell"
    if order := pattern.order:
        less = f", less {order.step}" if order.step else ""
        what = (
            f"its cell less the cell before{less} (at place 1, the cell"
            f"{f' less {order.least}' if order.least else ''})"
        )
    summand = (
        what if pattern.term == var("x") else f"{formula(pattern.term)}, with {code('x')} as {what}"
    )
    witness = f"is not a multiple of {modulus}" if modulus else "has the highest bit of the total"
    fold = f"the sum of the shares, modulo {modulus}" if modulus else "the xor of the shares"
    side = {0: "at that place", 1: "one place to its right", -1: "one place to its left"}
    yield Heading("Strategy")
    yield Items(
        [
            f"Count places from 1. Look at {_PLACES[pattern.places]}. The share of such a place "
            f"{code('i')} is {summand}.",
            f"The total is {fold}. If it is 0, you lose.",
            f"Otherwise find a share that {witness}. Move {side[proof.shift]}, so that the total "
            "becomes 0.",
        ],
        is_numbered=True,
    )
    yield from _example(proof, reasoner)
    yield Heading("Proof")
    yield (
        f"A move at place {code('i')} of {code('n')} sees the cell {code('here')} and its "
        f"neighbours {code('left')} and {code('right')}, and changes no others. "
        "Beyond an end of the row it sees 0, and what it puts there is lost."
    )
    rows = [row for it in proof.rules.moves if (row := _move_row(it, reasoner))]
    yield from capped(["allowed if", *(f"{code(it)} becomes" for it in CELLS.values())], rows)
    side_read = "left" if proof.is_from_left else "right"
    falls = (
        "Each move lowers the sum of the shares, so play ends."
        if proof.is_by_sum
        else f"Read from the {side_read}, the first cell that a move changes gets smaller. "
        "The length stays, so play ends."
    )
    in_order = " Each move also keeps the row in order." if proof.order else ""
    yield f"Step 1: induction. {falls}{in_order}"
    if len(proof.rules.modes) > 1:
        yield "The table mixes the moves under all extra state; each step holds under each."
    yield (
        "Step 2: a total of 0 is a loss. A move changes only the shares next to its place, and in "
        "each row of the table those changes never cancel. So it leaves a total that is not 0."
    )
    yield (
        f"Step 3: any other total is a win. Some share {witness}, or the total could not be what "
        f"it is. Whatever the cells around it are, a move {side[proof.shift]} is allowed that "
        + (
            f"takes the total off the sum, modulo {modulus}."
            if modulus
            else "changes the xor of the shares there by exactly the total."
        )
        + " That involves only a few cells, so it was checked for all numbers and every length."
    )


def _move_row(it: RowMove, reasoner: Reasoner) -> list[str] | None:
    """Return the move at a place i, which stands in for the counter that runs along the row."""
    if not isinstance(target := it.move.target, Goto):
        return None
    index = sub(var("i"), 1)
    named: dict[str, Expr] = {LENGTH: var("n"), **{near(d): var(name) for d, name in CELLS.items()}}
    loops: list[Loop] = []
    tests = [it.move.guard]
    for counter, turns in it.move.loops:
        line = slope(it.at, counter)
        if line and abs(line[0]) == 1 and not loops and len(tests) == 1:
            named[counter] = substitute(mul(sub(index, line[1]), line[0]), named)
            tests += [ge(var(counter)), gt(turns, var(counter))]
        else:
            loops.append(Loop(counter, substitute(turns, named)))
    guard = substitute(all_of((*tests, eq(it.at, index))), named)
    after = [
        substitute(substitute(target.values[1], {PLACE: add(it.at, d), OWN: var(near(d))}), named)
        for d in CELLS
    ]
    counters, texts, ranges = named_counters(Move(tuple(loops), guard, target, 0), after, "in")
    lettered = dict(zip((k for k, _ in loops), counters, strict=True))
    guard = reasoner.shortened(substitute(guard, lettered), ranges)
    if guard is False:
        return None
    known, cells = all_of((guard, ranges)), []
    for (d, name), cell in zip(CELLS.items(), after, strict=True):
        inside = all_of((known, ge(add(index, d)), gt(var("n"), add(index, d))))
        new = reasoner.straight(substitute(cell, lettered), inside)
        cells.append("" if reasoner.never(inside, ne(new, var(name))) else formula(new))
    return [", ".join([formula(guard), *texts]), *cells]


def _example(proof: RowProof, reasoner: Reasoner) -> Iterator[Block]:
    def described(pattern: RowPattern, cells: tuple[int, ...]) -> str:
        summands = ", ".join(str(summand) for _, summand in sorted(pattern.summands(cells).items()))
        return f"{code(cells)} has the shares {summands} and the total {pattern.fold(cells)}"

    rows = itertools.combinations((2, 3, 6, 8, 13, 15, 19), 4 if proof.parity == 0 else 5)
    with suppress(*UNDECIDED):
        for cells in rows:
            state = (cells, *proof.rules.modes[0].extras)
            if isinstance(found := row_move(proof, state, reasoner.budget), tuple):
                before, after = (described(proof.pattern, it) for it in (cells, found[0]))
                yield f"For example, {before}. One move on, {after}."
                return
