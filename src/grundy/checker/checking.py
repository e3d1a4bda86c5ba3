"""Checking a proof, obligation by obligation."""

from contextlib import suppress

from grundy.checker.obligations import obligations
from grundy.errors import TooLargeError
from grundy.limits.budget import Budget
from grundy.logic.conditions import all_of
from grundy.logic.evaluation import Point
from grundy.logic.periods import least_solution
from grundy.logic.terms import Expr, names_in
from grundy.patterns.proof import WINDOW, Proof

__all__ = ["find_flaw", "solve"]


def find_flaw(proof: Proof, budget: Budget) -> str | None:
    """Return why the proof is wrong, or None if it is right. Raises OutOfTimeError if unsure."""
    if solve(all_of((proof.ir.naturals, proof.starts)), proof, budget) is None:
        return "no position is a start"
    # A start's obligations leave out its fixed extra state, hence the defaults below.
    duties = list({duty.breach: duty for duty in obligations(proof)}.values())
    for done, (failure, breach, mode) in enumerate(duties):
        budget.tick("checking the proof", done, len(duties))
        if (solution := solve(breach, proof, budget)) is not None:
            point = dict.fromkeys(proof.ir.position, 0) | dict(proof.ir.initial) | dict(solution)
            state = zip(
                (*proof.ir.position, *proof.ir.extras), proof.ir.state(mode, point), strict=True
            )
            return f"{failure}, at {', '.join(f'{name}={value!r}' for name, value in state)}"
    return None


def solve(condition: Expr, proof: Proof, budget: Budget) -> Point | None:
    """Return a solution of a condition that includes that the position is natural, or None."""
    if isinstance(condition, bool):
        return {} if condition else None
    if proof.method == WINDOW and names_in(condition) == {name := proof.ir.position[0]}:
        with suppress(TooLargeError):
            least = least_solution(condition, name)
            return None if least is None else {name: least}
    from grundy.checker.deciding import solve_with_cvc5

    return solve_with_cvc5(condition, budget)
