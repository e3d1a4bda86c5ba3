"""Deciding a condition by cases on the remainders of its unknowns.

Solvers can stall on remainders of sums. With x = p * x' + r for a suitable p, no remainder is left.
"""

import math
from collections.abc import Callable

from grundy.logic.arithmetic import add, mul
from grundy.logic.evaluation import Point
from grundy.logic.substitution import substitute
from grundy.logic.terms import Expr, Term, linear_parts, names_in, subterms, var

__all__ = ["has_few_cases", "solve_by_cases"]

MAX_CASES = 3_000


def _stride(condition: Expr) -> tuple[str, int] | None:
    """Return an unknown, and a step that takes it out of some innermost remainder or quotient."""
    found = []
    for term in subterms(condition):
        if term.op in ("div", "mod") and isinstance(by := term.args[1], int):
            atoms = linear_parts(term.args[0])[1]
            if all(atom.op == "var" for atom in atoms):
                found += [(atom.data[0], by // math.gcd(by, w)) for atom, w in atoms.items()]
    return min((entry for entry in found if entry[1] > 1), key=lambda entry: entry[1], default=None)


def has_few_cases(condition: Expr) -> bool:
    """Tell whether there is something to split, and about at most MAX_CASES cases of it."""
    cases = 1
    while cases <= MAX_CASES and (stride := _stride(condition)):
        name, step = stride
        cases *= step
        divisions = [t for t in subterms(condition) if t.op in ("div", "mod")]
        strided = (substitute(term, {name: mul(var(name), step)}) for term in divisions)
        condition = Term("and", tuple(strided))  # only a holder, which nothing simplifies
    return 1 < cases <= MAX_CASES


def solve_by_cases(condition: Expr, solve: Callable[[Expr], Point | None]) -> Point | None:
    """Return a solution in integers, or None; `solve` gets the cases."""
    if isinstance(condition, bool):
        return {} if condition else None
    if (stride := _stride(condition)) is None:
        return solve(condition)
    name, step = stride
    for rest in range(step):
        case = substitute(condition, {name: add(mul(var(name), step), rest)})
        if (found := solve_by_cases(case, solve)) is not None:
            point = dict.fromkeys(sorted(names_in(condition)), 0) | dict(found)
            return point | {name: step * point[name] + rest}
    return None
