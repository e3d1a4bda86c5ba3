"""Cheap questions about a game of a few numbers, for the probes of the methods."""

from grundy.kernel.domains import Domain
from grundy.logic.conditions import all_of, conjuncts
from grundy.logic.sample_points import constants_in
from grundy.logic.terms import Expr
from grundy.model.ir import IR
from grundy.portfolio.goal import Goal
from grundy.portfolio.method import Refusal

__all__ = ["MANY_VARIABLES", "covers", "kept_coordinates", "plain_rules"]

MANY_VARIABLES = 5  # from here on, naming every winning move costs more than automata do
NEAR = 64


def plain_rules(goal: Goal) -> IR | Refusal | None:
    """Return the rules, if the goal is who wins a few numbers and no move splits."""
    if goal.domain is not Domain.OUTCOME:
        return None
    if reason := goal.problem.refusal(IR):
        return Refusal(reason)
    return goal.problem.ir


def covers(starts: Expr) -> list[Expr]:
    """Return the sets of starts to try. Bounds such as n <= 10**9 rarely matter to a proof, and no
    table reaches them, so the first is without those, and any other is a fallback."""
    near = all_of(it for it in conjuncts(starts) if max(constants_in(it), default=0) <= NEAR)
    return [*dict.fromkeys((near, starts))]


def kept_coordinates(ir: IR) -> list[str]:
    """Return those that every move leaves as they are, or swaps with each other."""
    return [
        name
        for i, name in enumerate(ir.position)
        if all(str(goto.values[i]) in ir.position for goto in ir.gotos)
    ]
