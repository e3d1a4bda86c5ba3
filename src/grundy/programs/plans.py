"""What a program has to compute, for each kind of proof."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from grundy.automata.predicate import Predicate
from grundy.errors import TooLargeError
from grundy.kernel.arguments.bounded.argument import CutProof
from grundy.kernel.arguments.heap_folds.heap_proof import HeapProof
from grundy.kernel.arguments.nim_values.value_proof import Periodic, ValueProof, xor_of
from grundy.kernel.arguments.nim_values.value_text import periods_text, spelled
from grundy.kernel.arguments.outcomes.outcome_proof import INDUCTION, Pattern, Proof
from grundy.kernel.arguments.row_folds.row_proof import RowProof
from grundy.kernel.arguments.scores.score_proof import ScoreProof
from grundy.kernel.arguments.word_dfa.word_proof import DFA, WordProof
from grundy.kernel.certificate import AnyProof
from grundy.logic.arithmetic import add, combine, ite, mod, sub
from grundy.logic.conditions import all_of, eq, ge, gt, ne, negate
from grundy.logic.substitution import substitute
from grundy.logic.term_printer import show
from grundy.logic.terms import Expr, Term, names_in, var
from grundy.model.views.heaps import PILE, HeapRules
from grundy.model.views.word import Alphabet
from grundy.programs.speller import Speller, safe_names

__all__ = ["Gathering", "Loop", "Plan", "plan_of"]

MAX_FORMULA = 400
_IN_LOOPS = ("p", "x", "i", "before", "size", "disorder", "length", "total")


class Gathering(NamedTuple):
    """A total of one of `rules.heaps.KINDS`."""

    name: str
    kind: str
    term: str


class Loop(NamedTuple):
    """One pass over a list of `size` numbers, with `i` as the place from 1.

    Piles are called `p`, and those of size 0 are passed over. Cells are called `x`, and `before`,
    which has this value at first, is the previous one.
    """

    member: str
    totals: tuple[Gathering, ...]
    before: int | None = None


@dataclass(frozen=True)
class Plan:
    """The expressions are Python, in the `position`, or with a `loop` in its totals.

    They may call `value(p)`, which is the nim-value of one pile; `listed(i)`, which is `table[i]`;
    and `accepts` and `read_value` on the `automata`. Those after `starts` need it to hold.
    """

    position: tuple[str, ...]
    starts: str
    wins: str
    draws: str = "False"
    loop: Loop | None = None
    value: str | None = None
    table: NDArray[np.int32] | None = None
    automata: Mapping[str, Predicate] = field(default_factory=dict)
    statement: str = ""
    standing: str = ""
    dfa: tuple[DFA, Alphabet] | None = None  # for a word, in place of the expressions

    def mentions(self, name: str) -> bool:
        totals = (total.term for total in self.loop.totals) if self.loop else ()
        texts = (self.starts, self.wins, self.draws, self.value or "", *totals)
        return any(re.search(rf"\b{name}\b", text) for text in texts)


def plan_of(proof: AnyProof | ScoreProof) -> Plan:
    """Raises TooLargeError if the pattern has no form that a program can run."""
    speller = Speller()
    match proof:
        case ScoreProof(value=score):
            pattern = Pattern(gt(score, 0), eq(score))
            plan = _of_numbers(proof.ir.position, proof.starts, pattern, speller)
        case Proof():
            plan = _of_numbers(proof.ir.position, proof.starts, proof.pattern, speller)
        case CutProof(flat=flat):
            plan = _of_numbers(flat.ir.position, flat.starts, flat.pattern, speller)
        case ValueProof():
            plan = (_of_sum if proof.reduction else _of_values)(proof, speller)
        case HeapProof():
            plan = _of_totals(proof, speller)
        case WordProof():
            plan = Plan(
                (proof.rules.name,), "True", "", dfa=(proof.of_starts, proof.rules.alphabet)
            )
        case RowProof():
            plan = _of_row(proof, speller)
    method = INDUCTION if isinstance(proof, ScoreProof) else proof.method
    standing = f"proved for {proof.scope} ({method})"
    return replace(plan, automata=speller.automata, statement=_statement(proof), standing=standing)


def _statement(proof: AnyProof | ScoreProof) -> str:
    if isinstance(proof, ScoreProof):
        score = show(proof.value) if len(show(proof.value)) <= MAX_FORMULA else "as computed below"
        return f"The higher score wins, and the first player's less the second's is  {score}"
    if isinstance(proof, WordProof):
        return "The automaton in ROWS reads the word, and says who wins under best play."
    _, wins, draws = spelled(proof)
    if wins and draws and len(wins + draws) <= MAX_FORMULA:
        drawn = f"  and else draws when  {draws}" * (draws != "False")
        return f"The first player wins exactly when  {wins}{drawn}"
    if isinstance(proof, ValueProof) and proof.table is not None:
        whose = "The nim-values of one pile" if proof.reduction else "The nim-values"
        return f"{whose} have {periods_text(proof.table, proof.ir.position)}."
    return "The function `outcome` says who wins under best play."


def _naturals(names: Sequence[str]) -> Expr:
    return all_of(ge(var(name)) for name in names)


def _of_numbers(position: Sequence[str], starts: Expr, pattern: Pattern, speller: Speller) -> Plan:
    names, naturals = safe_names(position), _naturals(position)
    wins, draws = (speller.text(part, names, all_of((naturals, starts))) for part in pattern)
    return Plan(tuple(names.values()), speller.text(starts, names, naturals), wins, draws)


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

    def stating(wins: Expr) -> Plan:
        return _of_numbers(ir.position, proof.starts, Pattern(wins), speller)

    if proof.formula is not None:
        return stating(ne(proof.formula))
    if table is None:
        return stating(negate(proof.start_has(0)))
    if len(ir.variables) == 1:
        with suppress(TooLargeError):
            plan = stating(negate(table.has([var(ir.position[0])], 0, 0)))
            if len(plan.wins) <= MAX_FORMULA:
                return plan
    grid = np.ix_(*map(np.arange, table.values.shape[: len(ir.position)]))
    flags = np.sign(table.at([*grid, *ir.initial.values()], 0)).ravel()
    return replace(stating(ne(_looked_up(table, ir.position))), table=flags)


def _of_sum(proof: ValueProof, speller: Speller) -> Plan:
    [pile], table = proof.ir.position, None
    if proof.formula is not None:
        value = speller.text(proof.formula, {pile: "p"}, _naturals([pile]))
    elif proof.table is not None:
        value = speller.text(_looked_up(proof.table, [pile]), {pile: "p"})
        table = proof.table.values[:, 0]
    else:
        value = f"read_value({speller.table_name(proof.graphs[0])}, p)"
    if isinstance(proof.rules, HeapRules):
        total = Gathering("total", "xor", "p" if value == "p" else "value(p)")
        plan = Plan(_list_name(proof.position[0]), "True", "total != 0", loop=Loop("p", (total,)))
    else:
        each = [x if value == "p" else Term("value", (x,)) for x in map(var, proof.position)]
        plan = _of_numbers(proof.position, proof.starts, Pattern(ne(xor_of(each))), speller)
    return replace(plan, value=None if value == "p" else value, table=table)


def _list_name(name: str) -> tuple[str, ...]:
    is_taken = name.rstrip("0123456789") in _IN_LOOPS
    return tuple(safe_names([name], [name] * is_taken).values())


def _of_totals(proof: HeapProof, speller: Speller) -> Plan:
    used = [key for key in proof.totals if key in names_in(proof.wins) | names_in(proof.starts)]
    names = {key: f"total{i if len(used) > 1 else ''}" for i, key in enumerate(used, 1)}
    totals = tuple(
        Gathering(names[key], kind, speller.text(terms[0], {PILE: "p"}, ge(var(PILE), 1)))
        for key, (kind, terms) in proof.totals.items()
        if key in used
    )
    starts, wins = (speller.text(part, names) for part in (proof.starts, proof.wins))
    return Plan(_list_name(proof.rules.ir.position[0]), starts, wins, loop=Loop("p", totals))


def _of_row(proof: RowProof, speller: Speller) -> Plan:
    (term, places, modulus, has_gaps), order = proof.pattern, proof.order
    x, i, names = var("x"), var("i"), {name: name for name in _IN_LOOPS}
    gap = sub(x, add(var("before"), order.step)) if order else x
    place = add(sub(var("size"), i), 1) if places.endswith("right") else i
    is_chosen = places == "all" or eq(mod(place, 2), int(places.startswith("odd")))
    share = ite(is_chosen, substitute(term, {"x": gap if has_gaps else x}), 0)
    totals = [Gathering("total", "sum" if modulus else "xor", speller.text(share, names))]
    if order:
        totals.append(Gathering("disorder", "sum", speller.text(ite(gt(0, gap), 1, 0), names)))
    covered = ["disorder == 0"] * bool(order)
    if proof.parity is not None:
        totals.append(Gathering("length", "sum", "1"))
        covered.append(f"length % 2 == {proof.parity}")
    return Plan(
        _list_name(proof.rules.name),
        " and ".join(covered) or "True",
        f"total % {modulus} != 0" if modulus else "total != 0",
        loop=Loop("x", tuple(totals), order.least - order.step if order else None),
    )
