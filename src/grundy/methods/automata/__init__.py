"""A pattern in the digits of the numbers, learned as an automaton."""

from grundy.induction.probes import MANY_VARIABLES, covers, plain_rules
from grundy.logic.terms import is_linear
from grundy.model.ir import IR
from grundy.portfolio.goal import Goal
from grundy.portfolio.method import Method, Refusal, Search, register

__all__ = ["Automata"]


@register
class Automata(Method):
    name = "automata"
    purpose = "who wins a few numbers, with moves that an automaton can read"

    def probe(self, goal: Goal) -> float | Refusal | None:
        if (ir := plain_rules(goal)) is None or isinstance(ir, Refusal):
            return ir
        if goal.problem.obstacle:
            return Refusal(goal.problem.obstacle)
        if _is_claim_first(goal, ir):
            return 5
        # One heap with bounded moves is periodic in the end, so digits have nothing to add.
        is_one_heap = len(ir.variables) == 1 and not any(move.loops for _, move in ir.moves())
        is_periodic = is_one_heap and ir.has_bounded_steps and not _needs_digits(goal, ir)
        return None if is_periodic else 20

    def searches(self, goal: Goal) -> list[Search]:
        from grundy.methods.automata.search import AutomatonSearch

        ir = goal.problem.ir
        assert ir is not None
        is_first = _is_claim_first(goal, ir)
        return [
            AutomatonSearch(goal, starts, is_claim_first=is_first, is_fallback=place > 0)
            for place, starts in enumerate(covers(goal.problem.starts))
        ]


def _needs_digits(goal: Goal, ir: IR) -> bool:
    return bool(goal.method or goal.numeration or ir.nonlinear_move or ir.blocking > 1)


def _is_claim_first(goal: Goal, ir: IR) -> bool:
    """Tell whether there is a claim that is to be tried here, before linear arithmetic."""
    if goal.claim is None or (claim := goal.claim.readable) is None:
        return False
    is_wide = len(ir.variables) >= MANY_VARIABLES and len(ir.modes) == 1 and not ir.initial
    return is_wide or not is_linear(claim) or _needs_digits(goal, ir)
