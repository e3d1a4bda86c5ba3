"""One number and some extra state: the strategy and the whole induction as one table.

A cell has exactly the numbers at which its move is legal and leaves a loss. The certificate shows
that the losses are the numbers in no cell, so a reader can check each row from the other rows.
"""

from collections.abc import Sequence
from typing import NamedTuple

from grundy.errors import TooLargeError
from grundy.kernel.arguments.outcomes.equations import leads_to
from grundy.kernel.arguments.outcomes.outcome_proof import OutcomeProof
from grundy.logic.conditions import all_of, any_of
from grundy.logic.symbols import letters
from grundy.logic.terms import Expr, is_linear
from grundy.model.ir import IR, Goto, Move
from grundy.prose.blocks import Block, Grid, Heading, Items, code
from grundy.prose.phrases import MAX_ROWS, formula, state_text
from grundy.prose.progressions import progressions
from grundy.prose.reasoner import Reasoner
from grundy.results.outcome import Outcome
from grundy.rules.vocabulary import AGAIN, End

__all__ = ["chart_of"]

MAX_COLUMNS = 5


class _Column(NamedTuple):
    """Moves that read alike: each extra becomes a constant, or the old value of some extra."""

    values: tuple[Expr, ...]
    readings: list[list[str]]
    moves: list[tuple[int, Move]]


def _columns(ir: IR) -> list[_Column]:
    columns: list[_Column] = []
    for mode, move in ir.moves():
        if not isinstance(target := move.target, Goto):
            continue
        old = [*zip(ir.extras, map(repr, ir.modes[mode].extras), strict=True)]
        readings = [
            [new, *(name for name, value in old if value == new)]
            for new in map(repr, ir.modes[target.mode].extras)
        ]
        for column in (it for it in columns if it.values == target.values):
            pairs = zip(column.readings, readings, strict=True)
            if all(shared := [[it for it in known if it in own] for known, own in pairs]):
                column.readings[:] = shared
                column.moves.append((mode, move))
                break
        else:
            columns.append(_Column(target.values, readings, [(mode, move)]))
    return columns


def _suits(proof: OutcomeProof) -> bool:
    ir = proof.ir
    return (
        1 < len(ir.modes) <= MAX_ROWS
        and (len(ir.variables), ir.blocking, ir.misere) == (1, 1, False)
        and AGAIN not in ir.extras
        and not any(move.loops for _, move in ir.moves())
        and all(mode.pattern.draws is False for mode in proof.modes)
        and is_linear(*ir.terms, *(e for m in proof.modes for e in (m.invariant, m.pattern.wins)))
    )


def _grid(proof: OutcomeProof, letter: str) -> Grid:
    ir, [name] = proof.ir, proof.ir.position
    columns: dict[str, Sequence[tuple[int, Move]]] = {
        f"to {code(state_text(ir, Goto(0, it.values), [own[0] for own in it.readings]))}": it.moves
        for it in _columns(ir)
    }
    if wins := [(mode, move) for mode, move in ir.moves() if move.target is End.WIN]:
        columns["at once"] = wins
    if len(columns) > MAX_COLUMNS:
        raise TooLargeError("there are too many kinds of move")

    def cell(mode: int, condition: Expr) -> str:
        terms = progressions(all_of((proof.modes[mode].invariant, condition)), name, letter)
        return ", ".join(map(code, terms)) or "-"

    def winning(mode: int, moves: Sequence[tuple[int, Move]]) -> Expr:
        own = (move for number, move in moves if number == mode)
        return any_of(all_of((it.guard, leads_to(proof, it.target, Outcome.LOSS))) for it in own)

    rows = [
        [
            *(code(repr(value)) for value in ir.modes[number].extras),
            cell(number, mode.pattern.where(Outcome.LOSS)),
            *(cell(number, winning(number, moves)) for moves in columns.values()),
        ]
        for number, mode in enumerate(proof.modes)
    ]
    return Grid([*map(code, ir.extras), "lost", *columns], rows)


def chart_of(proof: OutcomeProof, ending: str, reasoner: Reasoner) -> list[Block] | None:
    """Return None if the game does not fit such a table. `ending` shows that all play ends."""
    if not _suits(proof):
        return None
    ir, name = proof.ir, code(proof.ir.position[0])
    letter = next(letters((*ir.position, *ir.extras, *proof.constants)))
    try:
        grid = _grid(proof, letter)
    except TooLargeError:
        return None
    reached = {reasoner.shortened(mode.invariant) for mode in proof.modes}
    only = f" A row leaves out any {name} that play never reaches with it."
    if len(reached) == 1:
        only = "".join(f" Play keeps {formula(it)}." for it in reached if it is not True)
    return [
        Heading("Strategy"),
        f"Find your row; play starts in the first. Find {name} in it, for some "
        f"{code(f'{letter} >= 0')}, and make the move at the top of that column. "
        f'If {name} is under "lost", no move helps.{only}',
        grid,
        Heading("Proof"),
        Items(
            [
                f"{ending} Use induction on its length.",
                f"Each cell lists exactly the {name} for which its move is allowed and wins at "
                'once or reaches a "lost" entry. To check one, make the move and look in the new '
                "row. So there the mover wins.",
                f'In each row, "lost" lists exactly the {name} that are in no other cell. From '
                "there each allowed move loses at once or leaves the opponent a win, so the mover "
                "loses.",
            ],
            is_numbered=True,
        ),
    ]
