"""A pattern in linear arithmetic, with a move for each case, by Z3 or a periodic window."""

from grundy.induction.probes import MANY_VARIABLES, covers, plain_rules
from grundy.portfolio.goal import Goal
from grundy.portfolio.method import Method, Refusal, Search, register

__all__ = ["Linear"]


@register
class Linear(Method):
    name = "linear"
    purpose = "a few numbers, with linear moves"

    def probe(self, goal: Goal) -> float | Refusal | None:
        if (ir := plain_rules(goal)) is None or isinstance(ir, Refusal):
            return ir
        if goal.numeration or ir.nonlinear_move or ir.blocking > 1:
            return None
        return 10 if len(ir.variables) < MANY_VARIABLES else 30

    def searches(self, goal: Goal) -> list[Search]:
        from grundy.methods.linear.search import LinearSearch

        return [LinearSearch(goal, starts) for starts in covers(goal.problem.starts)]
