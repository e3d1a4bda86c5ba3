"""Checking a proof, obligation by obligation."""

from collections.abc import Collection
from contextlib import suppress
from itertools import chain

from grundy.automata.decider import decider_for
from grundy.automata.elimination import fresh
from grundy.automata.linear_relations import has_right_adder
from grundy.automata.numeration import BINARY, Numeration
from grundy.automata.numeration_choice import numeration_for
from grundy.automata.sets import NotAutomaticError
from grundy.errors import TooLargeError
from grundy.kernel.arguments.outcomes.equations import obligations
from grundy.kernel.arguments.outcomes.outcome_proof import AUTOMATA, RELAXED, WINDOW, Proof
from grundy.kernel.arguments.outcomes.quantified import quantified_obligations
from grundy.kernel.induction_steps import of_ending
from grundy.limits.budget import Budget, OutOfTimeError
from grundy.logic.conditions import all_of, any_of, ge
from grundy.logic.evaluation import Point
from grundy.logic.periods import least_solution
from grundy.logic.substitution import substitute
from grundy.logic.terms import Expr, Term, is_linear, names_in, var
from grundy.rules.vocabulary import AGAIN

__all__ = ["decide", "decide_with_products", "find_flaw", "solve"]

FIRST_FUEL = 0.7
FALLBACK_STATES = 20_000
_CHECKED: set[Numeration] = set()


def find_flaw(proof: Proof, budget: Budget) -> str | None:
    """Return why the proof is wrong, or None if it is right. Raises OutOfTimeError if unsure."""
    if solve(all_of((proof.ir.naturals, proof.starts)), proof, budget) is None:
        return "no position is a start"
    if proof.numeration and not has_right_adder(decider_for(proof.numeration, budget).sets):
        return f"the adder for {proof.numeration.title} digits is wrong"
    listed = quantified_obligations(proof) if proof.method == AUTOMATA else obligations(proof)
    if (ir := proof.ir).splits:
        has_draws = any(mode.pattern.draws is not False for mode in proof.modes)
        if ir.misere or ir.has_ends or has_draws or AGAIN in ir.extras:
            return "sums need normal play, without draws, ends or Again"
        inside = [all_of((ir.naturals, mode.invariant)) for mode in proof.modes]
        listed = chain(listed, of_ending(ir, inside, [mode.ranks.win for mode in proof.modes]))
    duties = list({duty.violation: duty for duty in listed}.values())
    for done, (failure, violation, mode) in enumerate(duties):
        budget.tick("checking the proof", done, len(duties))
        if (solution := solve(violation, proof, budget)) is not None:
            # The obligations of a start leave out its fixed extra state.
            point = dict.fromkeys(proof.ir.position, 0) | dict(proof.ir.initial) | dict(solution)
            state = zip(
                (*proof.ir.position, *proof.ir.extras), proof.ir.state(mode, point), strict=True
            )
            return f"{failure}, at {', '.join(f'{name}={value!r}' for name, value in state)}"
    return None


def solve(condition: Expr, proof: Proof, budget: Budget) -> Point | None:
    """Return a solution of a condition that includes that the position is natural, or None."""
    if proof.method in RELAXED:
        return decide_with_products(condition, budget, proof.ir.initial)
    is_window = proof.method == WINDOW
    return decide(condition, budget, proof.numeration, proof.ir.initial, is_window=is_window)


def decide_with_products(
    condition: Expr, budget: Budget, signed: Collection[str] = ()
) -> Point | None:
    """Like `decide`, but what is not linear is relaxed. Raises UndecidedError."""
    if is_linear(condition):
        return decide(condition, budget, None, signed)
    from grundy.kernel.cvc5_bridge import solve_with_products

    return solve_with_products(condition, budget)


def decide(
    condition: Expr,
    budget: Budget,
    numeration: Numeration | None = None,
    signed: Collection[str] = (),
    *,
    is_window: bool = True,
) -> Point | None:
    """Return a solution, or None.

    The condition must say that its unknowns are natural, but for the `signed` ones, which only a
    linear condition may have.
    """
    if isinstance(condition, bool):
        return {} if condition else None
    if not is_linear(opened := skolemised(condition)):
        system = numeration or _with_checked_adder(numeration_for(condition) or BINARY, budget)
        return decider_for(system, budget).solve(condition)
    is_natural = (names := names_in(opened)).isdisjoint(signed)
    if is_window and is_natural and len(names) == 1:
        with suppress(TooLargeError):
            least = least_solution(opened, name := min(names))
            return None if least is None else {name: least}
    from grundy.kernel.cvc5_bridge import solve_with_cvc5

    with suppress(OutOfTimeError):
        return solve_with_cvc5(opened, budget.fueled(FIRST_FUEL))
    if is_natural:  # remainders are easy for automata
        with suppress(TooLargeError):
            return decider_for(_with_checked_adder(BINARY, budget), budget, FALLBACK_STATES).solve(
                condition
            )
    return solve_with_cvc5(opened, budget)


def _with_checked_adder(system: Numeration, budget: Budget) -> Numeration:
    """A proof's own numeration is checked with the proof; this is for those that terms ask for."""
    if system not in _CHECKED and not has_right_adder(decider_for(system, budget).sets):
        raise NotAutomaticError(f"the adder for {system.title} digits is wrong")
    _CHECKED.add(system)
    return system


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
