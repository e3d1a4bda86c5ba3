"""A pattern in linear arithmetic, with a move for each case, by Z3 or a periodic window."""

from grundy.induction.probes import MANY_VARIABLES, covers, plain_rules
from grundy.portfolio.goal import Goal
from grundy.portfolio.method import Method, Refusal, Search, register

__all__ = ["Linear"]


@register
class Linear(Method):
    name = "linear"
    purpose = "who wins a few numbers with linear moves, without blocking or --numeration"

    def probe(self, goal: Goal) -> float | Refusal | None:
        if (ir := plain_rules(goal)) is None or isinstance(ir, Refusal):
            return ir
        if goal.numeration or ir.nonlinear_move or ir.blocking > 1:
            return None
        return 10 if len(ir.variables) < MANY_VARIABLES else 30

    def searches(self, goal: Goal) -> list[Search]:
        from grundy.methods.linear.quotient import quotient_of
        from grundy.methods.linear.quotient_search import QuotientSearch
        from grundy.methods.linear.search import LinearSearch

        ir, starts = goal.problem.ir, covers(goal.problem.starts)
        assert ir is not None
        found: list[Search] = []
        if quotient := quotient_of(ir, starts[0], goal.budget):
            found.append(QuotientSearch(goal, quotient))
        for covered in starts:
            found.append(LinearSearch(goal, covered, is_fallback=bool(found)))
        return found
