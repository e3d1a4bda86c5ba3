"""Deciding conditions with automata, in a numeration whose adder has been proved right."""

from grundy.automata.decider import decider_for
from grundy.automata.elimination import fresh
from grundy.automata.linear_relations import has_right_adder
from grundy.automata.numeration import BINARY, Numeration
from grundy.automata.numeration_choice import numeration_for
from grundy.errors import NotAutomaticError
from grundy.kernel.trust import AUTOMATA_LIBRARY, rely_on
from grundy.limits.budget import Budget
from grundy.limits.fuel import cached
from grundy.logic.conditions import all_of, any_of, ge
from grundy.logic.evaluation import Point
from grundy.logic.substitution import substitute
from grundy.logic.terms import Expr, Term, is_linear, var

__all__ = ["require_right_adder", "skolemised", "solve_with_automata"]


@cached(1)
def _checked() -> set[Numeration]:
    return set()


def require_right_adder(system: Numeration, budget: Budget) -> None:
    rely_on(AUTOMATA_LIBRARY)
    if system not in _checked() and not has_right_adder(decider_for(system, budget).sets):
        raise NotAutomaticError(f"the adder for {system.title} digits is wrong")
    _checked().add(system)


def solve_with_automata(
    condition: Expr, budget: Budget, system: Numeration | None = None, states: int | None = None
) -> Point | None:
    """Return a solution in natural numbers, or None. Raises TooLargeError past `states`."""
    system = system or numeration_for(condition) or BINARY
    require_right_adder(system, budget)
    return decider_for(system, budget, states).solve(condition)


def skolemised(condition: Expr) -> Expr:
    """Return a condition that has a solution just if this one has, with fewer quantifiers."""
    if not isinstance(condition, Term) or is_linear(condition):
        return condition
    if condition.op in ("and", "or"):
        return (all_of if condition.op == "and" else any_of)(map(skolemised, condition.args))
    if condition.op != "exists" or condition.data[0] > 1:
        return condition
    own = {name: var(fresh()) for name in condition.data[1:]}
    return all_of((*map(ge, own.values()), skolemised(substitute(condition.args[0], own))))
