"""A pattern with products, or remainders by unknowns, proved on a linear relaxation."""

from grundy.induction.probes import kept_coordinates, plain_rules
from grundy.portfolio.goal import Goal
from grundy.portfolio.method import Method, Refusal, Search, register

__all__ = ["Products"]


@register
class Products(Method):
    name = "products"
    purpose = "who wins a few numbers, without blocking or --numeration"

    def probe(self, goal: Goal) -> float | Refusal | None:
        if (ir := plain_rules(goal)) is None or isinstance(ir, Refusal):
            return ir
        if ir.blocking > 1 or goal.numeration:
            return None
        return 2 if _is_needed(goal) or kept_coordinates(ir) else None

    def searches(self, goal: Goal) -> list[Search]:
        from grundy.methods.products.search import ProductSearch

        return [ProductSearch(goal, is_needed=_is_needed(goal))]


def _is_needed(goal: Goal) -> bool:
    """Tell whether it was asked for, or no other method can read the rules or the claim."""
    claim = goal.claim
    is_claimed = claim is not None and claim.lifted is not None and claim.obstacle is not None
    return bool(goal.method or goal.problem.obstacle or is_claimed)
