"""Nim-values as Python expressions and as words."""

from contextlib import suppress

import numpy as np

from grundy.errors import TooLargeError
from grundy.kernel.argument import Formulas
from grundy.kernel.arguments.nim_values.value_proof import Periodic, ValueProof
from grundy.logic.conditions import ne, negate
from grundy.logic.term_printer import show
from grundy.logic.terms import var

__all__ = ["MAX_WINS_TEXT", "periods_text", "table_text", "value_formulas"]

MAX_LISTED = 20_000
MAX_WINS_TEXT = 2_000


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
        f"period {period:,}{f' in {x}' if len(names) > 1 else ''} from {x} = {start:,}"
        for x, start, period in zip(names, table.starts, table.periods, strict=False)
    )


def _wins(proof: ValueProof, value: str | None) -> str | None:
    ir = proof.ir
    if proof.table is not None and len(ir.variables) == 1:
        with suppress(TooLargeError):
            text = show(negate(proof.table.has([var(ir.position[0])], 0, 0)))
            if len(text) <= MAX_WINS_TEXT:
                return text
    return value and f"({value}) != 0" if proof.formula is None else show(ne(proof.formula))


def value_formulas(proof: ValueProof) -> Formulas:
    ir = proof.ir
    value = None if proof.formula is None else show(proof.formula)
    if value is None and proof.table is not None:
        value = table_text(proof.table, ir.position, tuple(ir.initial.values()))
    if proof.reduction and value is not None:
        piles = proof.position[0] if proof.is_of_heaps else f"({', '.join(proof.position)})"
        each = piles if value == ir.position[0] else f"({value} for {ir.position[0]} in {piles})"
        value = f"reduce(xor, {each}, 0)"
        wins: str | None = f"{value} != 0"
    else:
        wins = None if proof.reduction else _wins(proof, value)
    return Formulas(
        value if proof.value is None else show(proof.value),
        wins if proof.wins is None else show(proof.wins),
    )
