"""The ways of deciding a condition face the same cases."""

from contextlib import suppress

from hypothesis import given, settings
from random_terms import conditions

from grundy.errors import TooLargeError
from grundy.kernel.cvc5_bridge import solve_with_cvc5
from grundy.limits.budget import Budget
from grundy.logic.periods import least_solution, window
from grundy.logic.residues import has_few_cases, solve_by_cases
from grundy.logic.term_parser import parse_condition
from grundy.logic.terms import Term
from grundy.prover.smt import ask_z3

SOLVERS = (
    lambda c: ask_z3([c], Budget()),
    lambda c: solve_with_cvc5(c, Budget()),
    lambda c: solve_by_cases(c, SOLVERS[0]) if has_few_cases(c) else SOLVERS[0](c),
)


@settings(max_examples=150)
@given(conditions(["x", "y"]))
def test_the_solvers_agree_with_python(text):
    boxed = f"({text}) and -6 <= x <= 6 and -6 <= y <= 6"
    condition = parse_condition(boxed, ["x", "y"])
    exists = any(eval(boxed, {"x": x, "y": y}) for x in range(-6, 7) for y in range(-6, 7))
    for solve in SOLVERS if isinstance(condition, Term) else ():
        solution = solve(condition)
        assert (solution is not None) == exists
        assert solution is None or eval(boxed, {"x": 0, "y": 0, **solution})


@settings(max_examples=300)
@given(conditions(["x"], depth=4))
def test_a_window_holds_the_least_solution_if_there_is_any(text):
    condition = parse_condition(f"({text}) and x >= 0", ["x"])
    with suppress(TooLargeError):
        least = least_solution(condition, "x")
        if least is None:
            assert ask_z3([condition], Budget()) is None
        else:
            assert next(x for x in range(least + 1) if eval(text, {"x": x})) == least


def test_a_window_reaches_past_thresholds_and_over_all_moduli():
    condition = parse_condition("x > 100000 and x % 7 == 3 and x // 3 % 11 == 5", ["x"])
    assert window(condition, "x") >= 100_000 + 7 * 33
    assert least_solution(condition, "x") == next(
        x for x in range(100_001, 101_000) if x % 7 == 3 and x // 3 % 11 == 5
    )
