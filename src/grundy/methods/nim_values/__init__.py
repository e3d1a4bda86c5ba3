"""Nim-values: by a window, by Guy and Smith's theorem, by a formula, or over automata."""

from grundy.induction.probes import kept_coordinates
from grundy.kernel.domains import Domain
from grundy.model.ir import IR
from grundy.portfolio.goal import Goal
from grundy.portfolio.method import Method, Refusal, Search, register

__all__ = ["NimValues"]


@register
class NimValues(Method):
    name = "nim-values"
    purpose = "a few numbers, and sums of one-pile games"

    def probe(self, goal: Goal) -> float | Refusal | None:
        problem, ir = goal.problem, goal.problem.view(IR)
        if goal.domain is Domain.SCORE:
            return None
        if not (goal.needs_values or goal.method or (ir is not None and ir.splits)):
            if problem.obstacle or not _is_plain_sum(goal):
                return None
            return 9 if goal.game.collections else 4  # one fold of a row reads better
        has_variable_period = goal.needs_values and problem.ir and kept_coordinates(problem.ir)
        if problem.obstacle and not has_variable_period:
            return Refusal(problem.obstacle)
        if ir is None and problem.reduction is None:
            if goal.game.is_word:
                return Refusal("the nim-values of a word are only computed")
            what = "any number of piles" if goal.game.heaps else "a Row"
            return Refusal(f"nim-values of {what} are proved only for sums of one-pile games")
        if goal.game.passes:
            return Refusal("nim-values do not apply where a player may move again")
        return 0

    def searches(self, goal: Goal) -> list[Search]:
        from grundy.methods.nim_values.graph_search import GraphSearch
        from grundy.methods.nim_values.period_search import OctalSearch, WindowSearch
        from grundy.methods.nim_values.variable_period import VariablePeriodSearch

        cost, problem = 0 if goal.needs_values else 4, goal.problem
        found: list[Search] = []
        if not (goal.numeration or problem.reduction):
            found.append(VariablePeriodSearch(goal, cost))
        if not (goal.numeration or problem.obstacle):
            found += [WindowSearch(goal, cost), OctalSearch(goal, cost)]
        if not problem.obstacle:
            found.append(GraphSearch(goal, cost))
        return found


def _is_plain_sum(goal: Goal) -> bool:
    """Other methods can state a claim as it stands, unless it is an xor over the piles."""
    if goal.problem.reduction is None or goal.game.passes:
        return False
    if goal.claim is None:
        return True
    from grundy.kernel.arguments.nim_values.argument import claimed_pile_value

    return claimed_pile_value(goal.claim) is not None
