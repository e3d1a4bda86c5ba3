"""What is proved, as Python expressions and as words."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from grundy.errors import TooLargeError
from grundy.kernel.arguments.bounded.argument import CutProof
from grundy.kernel.arguments.heap_folds.heap_proof import HeapProof
from grundy.kernel.arguments.nim_values.value_proof import Periodic, ValueProof
from grundy.kernel.arguments.outcomes.outcome_proof import Proof, formula
from grundy.kernel.arguments.row_folds.row_proof import RowProof
from grundy.kernel.arguments.word_dfa.word_proof import WordProof
from grundy.kernel.certificate import AnyProof
from grundy.logic.conditions import ne, negate
from grundy.logic.term_printer import show
from grundy.logic.terms import var
from grundy.model.views.heaps import HeapRules
from grundy.results.outcome import Outcome

__all__ = ["MAX_WINS_TEXT", "Spelled", "periods_text", "spelled", "table_text"]

MAX_LISTED = 20_000
MAX_WINS_TEXT = 2_000


class Spelled(NamedTuple):
    value: str | None
    wins: str | None
    draws: str | None = "False"


def table_text(
    table: Periodic, names: tuple[str, ...], initial: tuple[int, ...] = ()
) -> str | None:
    """Return an expression for the values of the starts, unless it would list too many."""
    grid = np.ix_(*map(np.arange, table.values.shape[: len(names)]))
    values = table.at([*grid, *initial], 0)
    if values.size > MAX_LISTED:
        return None
    if not np.ptp(values):
        return str(values.flat[0])
    places = [
        f"{x} % {period}"
        if not start
        else f"min({x}, {start})"
        if period == 1
        else f"{x} if {x} < {start} else {start} + ({x} - {start}) % {period}"
        for x, start, period in zip(names, table.starts, table.periods, strict=False)
    ]
    if values.ndim == 1 and np.array_equal(values, np.arange(len(values))):
        return places[0]
    return str(values.tolist()) + "".join(f"[{place}]" for place in places)


def periods_text(table: Periodic, names: tuple[str, ...]) -> str:
    return ", and ".join(
        f"period {period:,}" + f" in {x}" * (len(names) > 1) + f" from {x} = {start:,}"
        for x, start, period in zip(names, table.starts, table.periods, strict=False)
    )


def spelled(proof: AnyProof) -> Spelled:
    """Return what a proof states, as far as Python has a short way to say it."""
    if isinstance(proof, Proof):
        return Spelled(None, *map(formula, proof.pattern))
    if isinstance(proof, CutProof):
        return spelled(proof.flat)
    if isinstance(proof, HeapProof):
        return Spelled(None, proof.text(proof.wins))
    if isinstance(proof, RowProof):
        return Spelled(None, proof.pattern.text(proof.rules.name))
    if isinstance(proof, WordProof):
        ends = set(proof.of_starts.outcomes)
        wins, draws = (
            "False" if it not in ends else "True" if ends == {it} else None
            for it in (Outcome.WIN, Outcome.DRAW)
        )
        return Spelled(None, None if draws is None or Outcome.UNKNOWN in ends else wins, draws)
    ir = proof.ir
    value = None if proof.formula is None else show(proof.formula)
    if value is None and proof.table is not None:
        value = table_text(proof.table, ir.position, tuple(ir.initial.values()))
    if proof.reduction and value is not None:
        piles = (
            proof.position[0]
            if isinstance(proof.rules, HeapRules)
            else f"({', '.join(proof.position)})"
        )
        each = piles if value == ir.position[0] else f"({value} for {ir.position[0]} in {piles})"
        value = f"reduce(xor, {each}, 0)"
        wins = f"{value} != 0"
    else:
        wins = None if proof.reduction else _wins(proof, value)
    return Spelled(
        value if proof.value is None else show(proof.value),
        wins if proof.wins is None else show(proof.wins),
    )


def _wins(proof: ValueProof, value: str | None) -> str | None:
    ir = proof.ir
    if proof.table is not None and len(ir.variables) == 1:
        with suppress(TooLargeError):
            text = show(negate(proof.table.has([var(ir.position[0])], 0, 0)))
            if len(text) <= MAX_WINS_TEXT:
                return text
    return value and f"({value}) != 0" if proof.formula is None else show(ne(proof.formula))
