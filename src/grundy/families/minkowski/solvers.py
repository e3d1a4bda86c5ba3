"""Linear arithmetic over the rationals: Z3 finds, and cvc5 confirms.

Conditions are SMT-LIB text, which both read, and read much faster than they build terms in Python.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

import z3

from grundy.errors import GrundyError
from grundy.kernel.argument import Obligation
from grundy.kernel.trust import CVC5, rely_on
from grundy.limits.budget import Budget, OutOfTimeError

__all__ = [
    "UndecidedError",
    "all_of",
    "any_of",
    "eliminated",
    "impossibility",
    "is_satisfiable",
    "linear",
    "number",
    "parsed",
    "solution",
    "solver_for",
    "values",
]

LONGEST_MILLISECONDS = 2**31 - 1


class UndecidedError(GrundyError):
    """A solver gave up before the time ran out."""


def number(value: Fraction | int) -> str:
    text = f"{abs(value.numerator)}.0"
    text = text if value.denominator == 1 else f"(/ {text} {value.denominator}.0)"
    return f"(- {text})" if value < 0 else text


def linear(weights: Iterable[Fraction | int], terms: Iterable[str]) -> str:
    products = [f"(* {number(w)} {term})" for w, term in zip(weights, terms, strict=True) if w]
    return f"(+ 0.0 0.0 {' '.join(products)})"


def all_of(conditions: Iterable[str]) -> str:
    return f"(and true true {' '.join(conditions)})"


def any_of(conditions: Iterable[str]) -> str:
    return f"(or false false {' '.join(conditions)})"


def _script(condition: str, names: Sequence[str]) -> str:
    return f"{''.join(f'(declare-const {name} Real)' for name in names)}(assert {condition})"


def _milliseconds(budget: Budget) -> int:
    budget.check()
    return int(min(budget.seconds * 1000 + 1, LONGEST_MILLISECONDS))


def _gave_up(solver: str, why: object, budget: Budget) -> GrundyError:
    if budget.seconds < 0.05:
        return OutOfTimeError("the time ran out")
    return UndecidedError(f"{solver} gave up: {why}")


def parsed(condition: str, names: Sequence[str]) -> Any:
    return z3.parse_smt2_string(_script(condition, names))[0]


def solver_for(formula: Any, budget: Budget) -> Any:
    solver = z3.SimpleSolver()
    solver.set(timeout=_milliseconds(budget))
    solver.add(formula)
    return solver


def is_satisfiable(solver: Any, budget: Budget, assumed: Sequence[Any] = ()) -> bool:
    budget.check()
    # `Solver.check` spends longer on checking the types of assumptions than Z3 does on them.
    asts = (z3.Ast * len(assumed))(*(literal.ast for literal in assumed))
    answer = z3.Z3_solver_check_assumptions(solver.ctx.ref(), solver.solver, len(assumed), asts)
    if answer == z3.Z3_L_UNDEF:
        raise _gave_up("Z3", solver.reason_unknown(), budget)
    return bool(answer == z3.Z3_L_TRUE)


def values(solver: Any, names: Sequence[str]) -> tuple[Fraction, ...]:
    model = solver.model()
    return tuple(Fraction(model.eval(z3.Real(name), True).as_string()) for name in names)


def solution(condition: str, names: Sequence[str], budget: Budget) -> tuple[Fraction, ...] | None:
    solver = solver_for(parsed(condition, names), budget)
    return values(solver, names) if is_satisfiable(solver, budget) else None


def eliminated(condition: str, names: Sequence[str], budget: Budget) -> Any:
    """Return a formula without quantifiers that says the same."""
    if "(exists" not in condition and "(forall" not in condition:
        return parsed(condition, names)
    try:
        tactic = z3.TryFor(z3.Tactic("qe2"), _milliseconds(budget))
        return tactic(parsed(condition, names)).as_expr()
    except z3.Z3Exception as error:
        raise _gave_up("Z3", error, budget) from None


def impossibility(name: str, condition: str, names: Sequence[str], budget: Budget) -> Obligation:
    """Return the obligation that cvc5 finds no solution. Deciding it may raise UndecidedError."""
    return Obligation(name, lambda: None if _is_impossible(condition, names, budget) else {})


def _is_impossible(condition: str, names: Sequence[str], budget: Budget) -> bool:
    import cvc5

    rely_on(CVC5)
    terms = cvc5.TermManager()
    solver, symbols = cvc5.Solver(terms), cvc5.SymbolManager(terms)
    solver.setOption("tlimit-per", str(_milliseconds(budget)))
    logic = "LRA" if "(exists" in condition or "(forall" in condition else "QF_LRA"
    parser = cvc5.InputParser(solver, symbols)
    script = f"(set-logic {logic}){_script(condition, names)}"
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "a Minkowski game")
    while not (command := parser.nextCommand()).isNull():
        command.invoke(solver, symbols)
    answer = solver.checkSat()
    if not (answer.isSat() or answer.isUnsat()):
        raise _gave_up("cvc5", answer, budget)
    return bool(answer.isUnsat())
