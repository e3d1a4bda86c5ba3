"""Patterns of a `Row`: one fold over its cells or gaps, and a proof of such a pattern."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from grundy.kernel.envelope import read_constants
from grundy.kernel.scope import with_constants
from grundy.logic.arithmetic import add, ite, mod, sub
from grundy.logic.conditions import all_of, eq, ge, gt
from grundy.logic.evaluation import evaluator
from grundy.logic.substitution import substitute
from grundy.logic.term_printer import show
from grundy.logic.terms import Expr, names_in, var
from grundy.model.folds import gathered
from grundy.model.json_parts import Part
from grundy.model.views.row import RowRules, read_row_rules

__all__ = ["PLACES", "TOTALS", "Order", "RowPattern", "RowProof", "read_row_proof", "row_json"]

TOTALS = "induction over totals of the row"
PLACES = {
    "all": slice(None),
    "odd": slice(None, None, 2),
    "even": slice(1, None, 2),
    "odd from the right": slice(None, None, -2),
    "even from the right": slice(-2, None, -2),
}
"""Places count from 1."""
MAX_MODULUS = 1_000


class Order(NamedTuple):
    """Each cell is at least `step` above the one before, and the first is at least `least`."""

    step: int
    least: int

    def gaps(self, cells: Sequence[int]) -> list[int]:
        befores = (self.least - self.step, *cells)
        return [cell - before - self.step for before, cell in zip(befores, cells, strict=False)]

    def holds(self, cells: Sequence[int]) -> bool:
        return min(self.gaps(cells), default=0) >= 0

    def gap(self, place: Expr, before: Expr, cell: Expr) -> Expr:
        return sub(cell, ite(ge(place, 1), add(before, self.step), self.least))


class RowPattern(NamedTuple):
    """The first player wins where a fold is not 0: an xor, or with a `modulus` a sum.

    It gathers `term` over the `places`, with x as the cell, or as the gap below it under an
    `order`, and i as the place.
    """

    term: Expr
    places: str = "all"
    modulus: int | None = None
    order: Order | None = None

    def summands(self, cells: Sequence[int]) -> dict[int, int]:
        """Return what each chosen index adds to the fold."""
        xs, at = self.order.gaps(cells) if self.order else cells, evaluator(self.term)
        return {i: at({"x": xs[i], "i": i + 1}) for i in range(len(cells))[PLACES[self.places]]}

    def fold(self, cells: Sequence[int]) -> int:
        summands = self.summands(cells).values()
        return sum(summands) % self.modulus if self.modulus else gathered("xor", summands)

    def summand(self, index: Expr, length: Expr, before: Expr, cell: Expr) -> Expr:
        """Return the summand at an index as a term, which is 0 beyond the row."""
        counted = sub(sub(length, 1), index) if self.places.endswith("right") else index
        is_chosen = self.places == "all" or eq(mod(counted, 2), int(self.places.startswith("even")))
        x = self.order.gap(index, before, cell) if self.order else cell
        own = substitute(self.term, {"x": x, "i": add(index, 1)})
        return ite(all_of((ge(index), gt(length, index), is_chosen)), own, 0)

    def text(self, name: str) -> str:
        x, i, a, b = (f"{letter}_" if letter == name else letter for letter in "xiab")
        members, cut = name, PLACES[self.places]
        if order := self.order:
            gap = show(sub(sub(var(b), var(a)), order.step))
            members = f"[{gap} for {a}, {b} in zip(({order.least - order.step}, *{name}), {name})]"
        has_place = "i" in names_in(self.term)
        members = f"list(enumerate({members}, 1))" if has_place else members
        if cut.step is not None:
            members += f"[{cut.start or ''}::{cut.step}]"
        if self.term != var("x"):
            term = show(substitute(self.term, {"x": var(x), "i": var(i)}))
            members = f"[{term} for {f'{i}, {x}' if has_place else x} in {members}]"
        if self.modulus:
            return f"sum({members}) % {self.modulus} != 0"
        return f"reduce(xor, {members}, 0) != 0"


@dataclass(frozen=True)
class RowProof:
    """It covers the rows in `order` and with a length of that `parity`; None stands for any.

    A winning move is made `shift` places to the right of the witness. Each move lowers the row as a
    word, read from the left or the right; or if it `is_by_sum`, the sum of the summands.
    """

    game: str
    constants: Mapping[str, str]
    rules: RowRules
    pattern: RowPattern
    order: Order | None
    shift: int
    is_from_left: bool
    is_by_sum: bool = False
    parity: int | None = None
    method: str = TOTALS

    @property
    def scope(self) -> str:
        parity = "" if self.parity is None else ("even ", "odd ")[self.parity]
        name, text = self.rules.name, f"rows of any {parity}length"
        if order := self.order:
            text += " that rise" if order.step else " that never fall"
            if order.least:
                text += f", with {name}[0] >= {order.least}"
        return with_constants(text, self.constants)


def row_json(proof: RowProof) -> dict[str, Any]:
    pattern = proof.pattern
    return {
        "total": {
            "of": show(pattern.term),
            "places": pattern.places,
            "modulus": pattern.modulus,
            "gaps": pattern.order is not None,
        },
        "order": proof.order and proof.order._asdict(),
        "shift": proof.shift,
        "from_left": proof.is_from_left,
        "by_sum": proof.is_by_sum,
        "parity": proof.parity,
    }


def read_row_proof(top: Part) -> RowProof:
    fold, order = top["total"], None
    top["method"].require(top["method"].value == TOTALS, "a known method")
    top["starts"].require(top["starts"].value == "True", '"True"')
    if top["order"].value is not None:
        order = Order(top["order"]["step"].index(2), top["order"]["least"].index(2))
    has_gaps = fold["gaps"].of(bool)
    fold["gaps"].require(order is not None or not has_gaps, "false without an order")
    fold["places"].require(fold["places"].of(str) in PLACES, " or ".join(PLACES))
    modulus = None if fold["modulus"].value is None else fold["modulus"].index(MAX_MODULUS)
    fold["modulus"].require(modulus is None or modulus > 1, "null, or at least 2")
    top["shift"].require(abs(top["shift"].of(int)) <= 1, "-1, 0 or 1")
    term, places = fold["of"].term(["x", "i"]), fold["places"].value
    return RowProof(
        top["game"].of(str),
        read_constants(top),
        read_row_rules(top["rules"].value),
        RowPattern(term, places, modulus, order if has_gaps else None),
        order,
        top["shift"].value,
        top["from_left"].of(bool),
        top["by_sum"].of(bool),
        None if top["parity"].value is None else top["parity"].index(2),
    )
