"""Nim-values as a program."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from grundy.errors import TooLargeError
from grundy.kernel.arguments.nim_values.argument import ValueArgument
from grundy.kernel.arguments.nim_values.value_proof import Periodic, ValueProof, xor_of
from grundy.kernel.arguments.nim_values.value_text import periods_text
from grundy.logic.arithmetic import add, combine, ite, sub
from grundy.logic.conditions import gt, ne, negate
from grundy.logic.terms import Expr, Term, var
from grundy.programs.plans import (
    MAX_FORMULA,
    Gathering,
    Loop,
    Plan,
    list_name,
    naturals_of,
    of_numbers,
    stating,
)
from grundy.programs.speller import Speller

__all__ = ["plan_of"]


def plan_of(argument: ValueArgument) -> Plan:
    proof, speller, statement = argument.proof, Speller(), None
    plan = _of_sum(proof, speller) if proof.reduction else _of_values(proof, speller)
    if proof.table is not None:
        whose = "The nim-values of one pile" if proof.reduction else "The nim-values"
        statement = f"{whose} have {periods_text(proof.table, proof.ir.position)}."
    return stating(replace(plan, automata=speller.automata), argument, statement)


def _looked_up(table: Periodic, position: Sequence[str]) -> Expr:
    """Return the entry for a position, in a table with one row after another."""
    index: Expr = 0
    for name, start, period in zip(position, table.starts, table.periods, strict=False):
        x = var(name)
        repeated = add(Term("mod", (sub(x, start), period)), start) if period > 1 else start
        place = ite(gt(start, x), x, repeated) if start else repeated
        index = combine(((index, start + period), (place, 1)))
    return Term("listed", (index,))


def _of_values(proof: ValueProof, speller: Speller) -> Plan:
    """Of a single position, it matters only whether its value is 0."""
    ir, table = proof.ir, proof.table

    def with_wins(wins: Expr) -> Plan:
        return of_numbers(ir.position, proof.starts, wins, False, speller)

    if proof.formula is not None:
        return with_wins(ne(proof.formula))
    if table is None:
        return with_wins(negate(proof.start_has(0)))
    if len(ir.variables) == 1:
        with suppress(TooLargeError):
            plan = with_wins(negate(table.has([var(ir.position[0])], 0, 0)))
            if len(plan.wins) <= MAX_FORMULA:
                return plan
    grid = np.ix_(*map(np.arange, table.values.shape[: len(ir.position)]))
    flags = np.sign(table.at([*grid, *ir.initial.values()], 0)).ravel()
    return replace(with_wins(ne(_looked_up(table, ir.position))), table=flags)


def _of_sum(proof: ValueProof, speller: Speller) -> Plan:
    [pile], table = proof.ir.position, None
    if proof.formula is not None:
        value = speller.text(proof.formula, {pile: "p"}, naturals_of([pile]))
    elif proof.table is not None:
        value = speller.text(_looked_up(proof.table, [pile]), {pile: "p"})
        table = proof.table.values[:, 0]
    else:
        value = f"read_value({speller.table_name(proof.graphs[0])}, p)"
    if proof.is_of_heaps:
        total = Gathering("total", "xor", "p" if value == "p" else "value(p)")
        plan = Plan(list_name(proof.position[0]), "True", "total != 0", loop=Loop("p", (total,)))
    else:
        each = [x if value == "p" else Term("value", (x,)) for x in map(var, proof.position)]
        plan = of_numbers(proof.position, proof.starts, ne(xor_of(each)), False, speller)
    return replace(plan, value=None if value == "p" else value, table=table)
