"""Asking Z3 for a solution of a linear or polynomial condition."""

import math
import threading
from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from typing import Any, TypeAlias

import z3

from grundy.limits.budget import Budget
from grundy.limits.fuel import FUEL, cached, spend
from grundy.logic.conditions import runs
from grundy.logic.evaluation import Point
from grundy.logic.terms import Expr, Term, is_linear

__all__ = ["UnknownError", "ask_z3", "ask_z3_for_fractions"]

FIRST_FUEL = 0.3
QUESTION_PRICE, CHARACTER_PRICE, STEP_PRICE = 2_000_000, 250, 250
MAX_LIMIT = (1 << 32) - 1  # of Z3's parameters

_Attempt: TypeAlias = tuple[Any, dict[str, int], float]
"""A kind of solver, its settings, and the most fuel that it gets."""


class UnknownError(Exception):
    """Z3 answered `unknown`."""


class _ThisThread(threading.local):
    """Z3 crashes if two threads use one context."""

    def __init__(self) -> None:
        self.context = z3.Context()
        self.steps = 0  # Z3 counts them for the whole context


@cached(1)
def _own() -> _ThisThread:
    """Earlier questions leave traces in a context, which change the work on later ones."""
    return _ThisThread()


def _checked(solver: Any, script: str, budget: Budget) -> Any:
    """Return Z3's answer within the budget's fuel, and pay for it."""
    spend(QUESTION_PRICE + CHARACTER_PRICE * len(script))
    steps = min(budget.fuel_left * FUEL / STEP_PRICE, MAX_LIMIT)
    solver.set("rlimit", max(1, int(steps)))
    solver.set("timeout", max(1, int(min(budget.time_left * 1000 + 1, MAX_LIMIT))))
    solver.from_string(script)
    answer, own = solver.check(), _own()
    counted = int(solver.statistics().get_key_value("rlimit count"))
    spend(STEP_PRICE * ((counted - own.steps) % (1 << 32)))
    own.steps = counted
    return answer


def _constant(value: int) -> str:
    return str(value).lower() if value >= 0 else f"(- {-value})"


def _script(conditions: Sequence[Expr], sort: str = "Int") -> tuple[str, dict[str, str]]:
    """Return SMT-LIB text that asserts `conditions`, and the symbol of each unknown in it."""
    symbols: dict[str, str] = {}
    named: dict[Term, str] = {}
    bindings: list[str] = []

    def bind(text: str) -> str:
        bindings.append(f"(let ((t{len(bindings)} {text}))")
        return f"t{len(bindings) - 1}"

    def write(expr: Expr) -> str:
        if not isinstance(expr, Term):
            return _constant(expr)
        if expr.op == "var":
            return symbols.setdefault(expr.data[0], f"x{len(symbols)}")
        if expr not in named:
            named[expr] = bind(spell(expr, [write(arg) for arg in expr.args]))
        return named[expr]

    def spell(term: Term, args: list[str]) -> str:
        match term.op:
            case "sum":
                products = (
                    f"(* {_constant(w)} {a})" for w, a in zip(term.data[1:], args, strict=True)
                )
                return f"(+ {_constant(term.data[0])} {' '.join(products)})"
            case "min" | "max":
                order = "<=" if term.op == "min" else ">="
                return reduce(lambda a, b: bind(f"(ite ({order} {a} {b}) {a} {b})"), args)
            case "mul":
                return f"(* {' '.join(args)})"
            case "ge":
                return f"(>= {args[0]} 0)"
            case "in":
                tests = (
                    f"(= {args[0]} {_constant(low)})"
                    if low == high
                    else f"(<= {_constant(low)} {args[0]} {_constant(high)})"
                    for low, high in runs(term.data)
                )
                return f"(or {' '.join(tests)})"
        # SMT-LIB's div and mod are Python's for a positive divisor, and terms have no other.
        return f"({term.op} {' '.join(args)})"

    body = f"(and {' '.join(map(write, conditions))})"
    declared = "".join(f"(declare-const {symbol} {sort})" for symbol in symbols.values())
    return f"{declared}(assert {''.join(bindings)} {body}{')' * len(bindings)})", symbols


def ask_z3(conditions: Sequence[Expr], budget: Budget, *, is_quick: bool = False) -> Point | None:
    """Return a solution, or None if Z3 says `unsat`. A quick question gets one short attempt."""
    script, symbols = _script(conditions)
    # The bare solver starts at once; the others prepare more, and often succeed where it is slow.
    bare: _Attempt = z3.SimpleSolver, {}, FIRST_FUEL
    simplex: _Attempt = z3.SimpleSolver, {"arith.solver": 2}, budget.fuel_left / 4
    full: _Attempt = z3.Solver, {}, math.inf
    if is_linear(*conditions):
        attempts = [bare] if is_quick else [bare, simplex, full]
    else:
        attempts = [full, bare]
    for make, settings, fuel in attempts:
        solver = make(ctx=_own().context)
        for name, value in settings.items():
            solver.set(name, value)
        answer = _checked(solver, script, budget.fueled(fuel))
        if answer == z3.unsat:
            return None
        if answer == z3.sat:
            model = solver.model()
            return {
                name: model.eval(z3.Int(symbol, solver.ctx), model_completion=True).as_long()
                for name, symbol in symbols.items()
            }
    raise UnknownError


def ask_z3_for_fractions(conditions: Sequence[Expr], budget: Budget) -> dict[str, Fraction] | None:
    """Return a rational solution of plain inequalities, if one is found within the budget."""
    script, symbols = _script(conditions, "Real")
    solver = z3.SolverFor("QF_LRA", ctx=_own().context)
    if _checked(solver, script, budget) != z3.sat:
        return None
    model = solver.model()
    return {
        name: model.eval(z3.Real(symbol, solver.ctx), model_completion=True).as_fraction()
        for name, symbol in symbols.items()
    }
