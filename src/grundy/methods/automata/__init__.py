"""A pattern in the digits of the numbers, learned as an automaton."""

from grundy.induction.probes import MANY_VARIABLES, covers, plain_rules
from grundy.logic.terms import Expr, is_linear
from grundy.model.ir import IR
from grundy.portfolio.goal import Goal
from grundy.portfolio.method import Method, Refusal, Search, register

__all__ = ["Automata"]


@register
class Automata(Method):
    name = "automata"
    purpose = "a few numbers, with moves that an automaton can read"

    def probe(self, goal: Goal) -> float | Refusal | None:
        if (ir := plain_rules(goal)) is None or isinstance(ir, Refusal):
            return ir
        if goal.problem.obstacle:
            return Refusal(goal.problem.obstacle)
        if _first_guess(goal, ir) is not None:
            return 5
        # One heap with bounded moves is periodic in the end, so digits have nothing to add.
        is_one_heap = len(ir.variables) == 1 and not any(move.loops for _, move in ir.moves())
        is_periodic = is_one_heap and ir.has_bounded_steps and not _needs_digits(goal, ir)
        return None if is_periodic else 20

    def searches(self, goal: Goal) -> list[Search]:
        from grundy.methods.automata.search import AutomatonSearch

        ir = goal.problem.ir
        assert ir is not None
        return [
            AutomatonSearch(goal, starts, _first_guess(goal, ir))
            for starts in covers(goal.problem.starts)
        ]


def _needs_digits(goal: Goal, ir: IR) -> bool:
    return bool(goal.method or goal.numeration or ir.nonlinear_move or ir.blocking > 1)


def _first_guess(goal: Goal, ir: IR) -> Expr | None:
    """Return the claim, if it is to be tried here before it is tried in linear arithmetic."""
    claim = goal.claim.readable if goal.claim else None
    if claim is None or len(ir.modes) > 1 or ir.initial:
        return None
    is_plain = is_linear(claim) and len(ir.variables) < MANY_VARIABLES
    return None if is_plain and not _needs_digits(goal, ir) else claim
