"""Folds over the piles as a program."""

from dataclasses import replace

from grundy.kernel.arguments.heap_folds.argument import HeapArgument
from grundy.logic.conditions import ge
from grundy.logic.terms import names_in, var
from grundy.model.views.heaps import PILE
from grundy.programs.plans import Gathering, Loop, Plan, list_name, stating
from grundy.programs.speller import Speller

__all__ = ["plan_of"]


def plan_of(argument: HeapArgument) -> Plan:
    proof, speller = argument.proof, Speller()
    used = [key for key in proof.folds if key in names_in(proof.wins) | names_in(proof.starts)]
    names = {key: f"total{i if len(used) > 1 else ''}" for i, key in enumerate(used, 1)}
    folds = tuple(
        Gathering(names[key], kind, speller.text(terms[0], {PILE: "p"}, ge(var(PILE), 1)))
        for key, (kind, terms) in proof.folds.items()
        if key in used
    )
    starts, wins = (speller.text(part, names) for part in (proof.starts, proof.wins))
    plan = Plan(list_name(proof.rules.ir.position[0]), starts, wins, loop=Loop("p", folds))
    return stating(replace(plan, automata=speller.automata), argument)
