"""Writing and reading certificates of each kind."""

import math
import re
from typing import Any, TypeAlias

import numpy as np

from grundy.automata.automaton_json import automaton_json
from grundy.kernel.arguments.bounded.argument import CutProof, cut_certificate, read_cut_proof
from grundy.kernel.arguments.heap_folds.heap_proof import COUNTERS, HeapProof, View
from grundy.kernel.arguments.nim_values.value_proof import (
    GUY_AND_SMITH,
    VALUE,
    Periodic,
    ValueProof,
)
from grundy.kernel.arguments.outcomes import outcome_json as certificate
from grundy.kernel.arguments.outcomes.outcome_proof import AUTOMATA, PRODUCTS, WINDOW, Proof
from grundy.kernel.arguments.row_folds.row_proof import RowProof, read_row_proof, row_json
from grundy.kernel.arguments.word_dfa.word_proof import WordProof, read_word_proof, word_json
from grundy.logic.term_printer import show
from grundy.logic.terms import Expr
from grundy.model.ir import IR
from grundy.model.json_parts import Part
from grundy.model.stored_rules import read_any_rules, read_total, rules_json, shown, total_json
from grundy.model.views.heaps import PILE, HeapRules
from grundy.model.views.pile_sum import reduction_of
from grundy.results.standing import Certificate

__all__ = ["AnyProof", "read_proof", "written"]

AnyProof: TypeAlias = Proof | ValueProof | HeapProof | RowProof | WordProof | CutProof
_KINDS = ("nim-value", "totals", "row", "word", "cut")
_STATEMENTS = ("formula", "wins", "value")


def written(proof: AnyProof) -> Certificate:
    if isinstance(proof, Proof):
        return certificate.to_certificate(proof)
    if isinstance(proof, CutProof):
        return cut_certificate(proof)
    if isinstance(proof, RowProof):
        kind, starts, own = "row", "True", row_json(proof)
    elif isinstance(proof, WordProof):
        kind, starts, own = "word", "True", word_json(proof)
    elif isinstance(proof, ValueProof):
        kind, starts, own = "nim-value", show(proof.starts), _values_json(proof)
    else:
        kind, starts, own = "totals", show(proof.starts), _totals_json(proof)
    return {
        "format": certificate.FORMAT,
        "version": 2,
        "kind": kind,
        "game": proof.game,
        "constants": dict(proof.constants),
        "starts": starts,
        "method": proof.method,
        "rules": rules_json(proof.rules),
        **own,
    }


def read_proof(data: Any) -> AnyProof:
    """Return the proof that `data` spells out, unchecked but for its shape."""
    certificate.require_known_format(data)
    if data["version"] == 1 or "kind" not in data:
        return certificate.from_certificate(data)
    top = Part(dict(data), "", {})
    top["kind"].require(data["kind"] in _KINDS, " or ".join(f'"{kind}"' for kind in _KINDS))
    if data["kind"] == "cut":
        return read_cut_proof(top)
    constants = {name: top["constants"][name].of(str) for name in top["constants"].of(dict)}
    if data["kind"] == "row":
        return read_row_proof(top, constants)
    if data["kind"] == "word":
        return read_word_proof(top, constants)
    read = _read_values if data["kind"] == "nim-value" else _read_totals
    return read(top, read_any_rules(top["rules"].value), constants)


def _values_json(proof: ValueProof) -> dict[str, Any]:
    found: dict[str, Any] = {
        "by_pile": proof.reduction is not None,
        "invariants": shown(proof.invariants),
        "ranking": [*map(shown, proof.ranks)],
        **{key: show(term) for key in _STATEMENTS if (term := getattr(proof, key)) is not None},
    }
    if (table := proof.table) is not None:
        listed = " ".join(map(str, table.values.ravel().tolist()))
        return found | {
            "preperiods": [*table.starts],
            "periods": [*table.periods],
            "values": listed,
        }
    if proof.method == PRODUCTS:
        return found | {"strategy": [*map(certificate.play_json, proof.plays)]}
    assert proof.numeration
    graphs = {graph.name: automaton_json(graph.automaton) for graph in proof.graphs}
    return found | {"numeration": proof.numeration.name, "automata": graphs}


def _read_values(top: Part, rules: IR | HeapRules, constants: dict[str, str]) -> ValueProof:
    reduction = reduction_of(rules) if top["by_pile"].of(bool) else None
    ir = reduction.pile if reduction else rules
    top["rules"].require(
        isinstance(ir, IR) and top["by_pile"].value == bool(reduction), "a sum of one-pile games"
    )
    assert isinstance(ir, IR)
    method, count = top["method"].value, len(ir.modes)
    top["method"].require(method in (AUTOMATA, PRODUCTS, WINDOW, GUY_AND_SMITH), "a known method")
    position = () if isinstance(rules, HeapRules) else rules.position
    ranks = tuple(part.terms(ir.variables) for part in top["ranking"].sized(count))
    top["ranking"].require(len(set(map(len, ranks))) == 1, "tuples of one length")
    invariants = tuple(part.condition(ir.variables) for part in top["invariants"].sized(count))
    parts: dict[str, Any] = {}
    for key in (key for key in _STATEMENTS if key in top.value):
        top[key].require(key == "formula" or bool(position), "left out for any number of piles")
        parts[key] = top[key].term(
            ir.position if key == "formula" else position, is_condition=key == "wins"
        )
    if method == AUTOMATA:
        parts["numeration"], named = certificate.read_automata(top)
        graphs = parts["graphs"] = tuple(named.get(f"values{mode}") for mode in range(count))
        top["automata"].require(
            all(it and it.arity == len(ir.variables) + 1 for it in graphs),
            "values0, values1, ..., on the variables and a value",
        )
    elif method == PRODUCTS:
        is_plain = "formula" in parts and not (reduction or ir.extras or ir.splits)
        top["method"].require(is_plain and count == 1, "one for a formula, in a plain game")
        names = (*ir.variables, VALUE)
        parts["plays"] = tuple(
            certificate.read_play(it, ir.modes[0], names) for it in top["strategy"]
        )
    else:
        parts["table"] = _read_table(top, ir)
    starts = top["starts"].condition(position)
    return ValueProof(
        top["game"].of(str), constants, ir, reduction, starts, method, invariants, ranks, **parts
    )


def _read_table(top: Part, ir: IR) -> Periodic:
    starts, periods = (
        tuple(part.index(1 << 31) for part in top[key].sized(len(ir.variables)))
        for key in ("preperiods", "periods")
    )
    shape = (*map(sum, zip(starts, periods, strict=True)), len(ir.modes))
    words = top["values"].of(str).split()
    is_listed = len(words) == math.prod(shape) and all(
        re.fullmatch("[0-9]{1,6}", word) for word in set(words)
    )
    top["values"].require(
        min(periods) > 0 and is_listed, "a natural for each state up to the end of the first period"
    )
    return Periodic(starts, periods, np.array(words, dtype=np.int32).reshape(shape))


def _totals_json(proof: HeapProof) -> dict[str, Any]:
    return {
        "wins": show(proof.wins),
        "totals": {name: total_json(total) for name, total in proof.totals.items()},
        "modes": shown(proof.modes),
        "classes": shown(proof.view.classes),
        "further": [*map(total_json, proof.view.further)],
        "facts": show(proof.facts),
        "ranking": {"pile": show(proof.rank), "extras": dict(proof.weights)},
    }


def _read_totals(top: Part, rules: IR | HeapRules, constants: dict[str, str]) -> HeapProof:
    top["rules"].require(isinstance(rules, HeapRules), "about any number of piles")
    assert isinstance(rules, HeapRules)
    top["method"].require(top["method"].value == COUNTERS, "a known method")
    names: list[str] = [*top["totals"].of(dict)]
    top["totals"].require(
        all(re.fullmatch(r"_loop_(total|stated|tally)\d+", name) for name in names),
        "named _loop_total0 and so on",
    )
    view = View(
        tuple(part.condition([PILE]) for part in top["classes"]),
        tuple(map(read_total, top["further"])),
    )
    modes: tuple[Expr, ...] = tuple(
        part.condition([*names, *rules.ir.initial]) for part in top["modes"].sized(len(rules.moves))
    )
    return HeapProof(
        game=top["game"].of(str),
        constants=constants,
        rules=rules,
        view=view,
        facts=top["facts"].condition([*map(str, view.unknowns())]),
        totals={name: read_total(top["totals"][name]) for name in names},
        modes=modes,
        rank=top["ranking"]["pile"].term([PILE]),
        weights={name: top["ranking"]["extras"][name].of(int) for name in rules.ir.initial},
        wins=top["wins"].condition(names),
        starts=top["starts"].condition(names),
    )
