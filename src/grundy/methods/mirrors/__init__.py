"""Who wins a game that splits, where the second player copies moves between equal parts."""

from grundy.kernel.domains import Domain
from grundy.model.ir import IR
from grundy.portfolio.goal import Goal
from grundy.portfolio.method import Method, Refusal, Search, register

__all__ = ["Mirrors"]


@register
class Mirrors(Method):
    name = "mirrors"
    purpose = "who wins a few numbers whose moves split them"

    def probe(self, goal: Goal) -> float | Refusal | None:
        problem, ir = goal.problem, goal.problem.view(IR)
        if goal.domain is not Domain.OUTCOME or ir is None or not ir.splits:
            return None
        if problem.obstacle:
            return Refusal(problem.obstacle)
        if ir.has_ends or goal.game.passes:
            return Refusal("sums need play that only ends for want of a move")
        return None if (goal.needs_values or problem.reduction) and not goal.method else 5

    def searches(self, goal: Goal) -> list[Search]:
        from grundy.methods.mirrors.search import MirrorSearch

        return [MirrorSearch(goal)]
