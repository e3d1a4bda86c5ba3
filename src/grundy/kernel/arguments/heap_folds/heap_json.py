"""A proof about any number of piles as a certificate."""

import re
from typing import Any

from grundy.kernel.arguments.heap_folds.heap_proof import COUNTERS, HeapProof, Summary
from grundy.kernel.envelope import read_constants
from grundy.logic.term_printer import show
from grundy.logic.terms import Expr
from grundy.model.ir import shown
from grundy.model.json_parts import Part
from grundy.model.views.heaps import PILE, read_heap_rules, read_total, total_json

__all__ = ["read_totals", "totals_json"]


def totals_json(proof: HeapProof) -> dict[str, Any]:
    return {
        "wins": show(proof.wins),
        "totals": {name: total_json(fold) for name, fold in proof.folds.items()},
        "modes": shown(proof.modes),
        "classes": shown(proof.summary.classes),
        "further": [*map(total_json, proof.summary.further)],
        "facts": show(proof.facts),
        "ranking": {"pile": show(proof.rank), "extras": dict(proof.weights)},
    }


def read_totals(top: Part) -> HeapProof:
    constants, rules = read_constants(top), read_heap_rules(top["rules"].value)
    top["method"].require(top["method"].value == COUNTERS, "a known method")
    names: list[str] = [*top["totals"].of(dict)]
    top["totals"].require(
        all(re.fullmatch(r"_loop_(total|stated|tally)\d+", name) for name in names),
        "named _loop_total0 and so on",
    )
    summary = Summary(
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
        summary=summary,
        facts=top["facts"].condition([*map(str, summary.unknowns())]),
        folds={name: read_total(top["totals"][name]) for name in names},
        modes=modes,
        rank=top["ranking"]["pile"].term([PILE]),
        weights={name: top["ranking"]["extras"][name].of(int) for name in rules.ir.initial},
        wins=top["wins"].condition(names),
        starts=top["starts"].condition(names),
    )
