"""A fold over a row as a program."""

from dataclasses import replace

from grundy.kernel.arguments.row_folds.argument import RowArgument
from grundy.logic.arithmetic import add, ite, mod, sub
from grundy.logic.conditions import eq, gt
from grundy.logic.substitution import substitute
from grundy.logic.terms import var
from grundy.programs.plans import IN_LOOPS, Gathering, Loop, Plan, list_name, stating
from grundy.programs.speller import Speller

__all__ = ["plan_of"]


def plan_of(argument: RowArgument) -> Plan:
    proof, speller = argument.proof, Speller()
    (term, places, modulus, has_gaps), order = proof.pattern, proof.order
    x, i, names = var("x"), var("i"), {name: name for name in IN_LOOPS}
    gap = sub(x, add(var("before"), order.step)) if order else x
    place = add(sub(var("size"), i), 1) if places.endswith("right") else i
    is_chosen = places == "all" or eq(mod(place, 2), int(places.startswith("odd")))
    summand = ite(is_chosen, substitute(term, {"x": gap if has_gaps else x}), 0)
    totals = [Gathering("total", "sum" if modulus else "xor", speller.text(summand, names))]
    if order:
        totals.append(Gathering("disorder", "sum", speller.text(ite(gt(0, gap), 1, 0), names)))
    covered = ["disorder == 0"] if order else []
    if proof.parity is not None:
        totals.append(Gathering("length", "sum", "1"))
        covered.append(f"length % 2 == {proof.parity}")
    plan = Plan(
        list_name(proof.rules.name),
        " and ".join(covered) or "True",
        f"total % {modulus} != 0" if modulus else "total != 0",
        loop=Loop("x", tuple(totals), order.least - order.step if order else None),
    )
    return stating(replace(plan, automata=speller.automata), argument)
