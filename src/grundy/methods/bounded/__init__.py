"""Games with a collection as extra state, where the winner can keep it short."""

from grundy.kernel.domains import Domain
from grundy.portfolio.goal import Goal
from grundy.portfolio.method import Method, Refusal, Search, register

__all__ = ["Bounded"]


@register
class Bounded(Method):
    name = "bounded"
    purpose = "who wins a few numbers with a tuple or set as extra state"

    def probe(self, goal: Goal) -> float | Refusal | None:
        if goal.domain is not Domain.OUTCOME:
            return None
        if not any(isinstance(start, tuple | frozenset) for start in goal.game.extras.values()):
            return None
        from grundy.lift.flat_game import cuts_of

        return 10 if cuts_of(goal.game) else None

    def searches(self, goal: Goal) -> list[Search]:
        from grundy.methods.bounded.search import BoundedSearch

        return [BoundedSearch(goal)]
