"""Deciding conditions with cvc5, which the prover does not use."""

import math
from functools import cache
from typing import Any

import cvc5
from cvc5 import Kind

from grundy.limits.budget import Budget
from grundy.limits.fuel import FUEL, spend
from grundy.logic.conditions import modulus_of, runs
from grundy.logic.evaluation import Point
from grundy.logic.residues import has_few_cases, solve_by_cases
from grundy.logic.substitution import branches
from grundy.logic.terms import Expr, Term, is_linear, names_in, subterms, var

__all__ = ["solve_with_cvc5"]

_KINDS = {
    "not": Kind.NOT,
    "and": Kind.AND,
    "or": Kind.OR,
    "div": Kind.INTS_DIVISION,  # Python's meaning, since terms divide only by 2 or more
    "mod": Kind.INTS_MODULUS,
    "mul": Kind.MULT,
}
# (largest modulus to spell out, options). No one way is quick on all remainders, so each gets a
# growing share of fuel in turn.
_WAYS: tuple[tuple[int, dict[str, str]], ...] = (
    (12, {"arith-rewrite-equalities": "true"}),
    (12, {"dio-solver": "false"}),
    (0, {}),
    (48, {"decision": "internal"}),
)
FIRST_FUEL = 0.3
QUESTION_PRICE, STEP_PRICE = 1_000_000, 3_500
MAX_LIMIT = 1 << 40
SHARED_MODULUS = 24


def solve_with_cvc5(condition: Expr, budget: Budget) -> Point | None:
    """Return a solution of a polynomial condition, or None if it surely has none."""
    fuel = FIRST_FUEL
    while True:
        for spelled_out, options in _WAYS:
            budget.check()
            terms = cvc5.TermManager()
            solver = cvc5.Solver(terms)
            limits = _limits(budget.fueled(fuel))
            for option, value in {**options, **limits, "produce-models": "true"}.items():
                solver.setOption(option, value)
            solver.setLogic("QF_LIA" if is_linear(condition) else "QF_NIA")
            translate = _Translator(terms, solver, condition, spelled_out).translate
            solver.assertFormula(translate(condition))
            result = solver.checkSat()
            spend(QUESTION_PRICE + STEP_PRICE * _steps(solver))
            if result.isUnsat():
                return None
            if result.isSat():
                names = sorted(names_in(condition))
                return {n: solver.getValue(translate(var(n))).getIntegerValue() for n in names}
        if is_linear(condition) and has_few_cases(condition):
            return solve_by_cases(condition, lambda case: solve_with_cvc5(case, budget))
        fuel *= 4


def _limits(budget: Budget) -> dict[str, str]:
    """Return cvc5's options for a budget. To cvc5, a limit of 0 is none."""
    limits = {
        "rlimit-per": budget.fuel_left * FUEL / STEP_PRICE,
        "tlimit-per": budget.time_left * 1000,
    }
    return {
        name: str(int(max(0, limit)) + 1) for name, limit in limits.items() if limit < MAX_LIMIT
    }


def _steps(solver: Any) -> int:
    return int(solver.getStatistics()["resource::resourceUnitsUsed"]["value"])


class _Translator:
    """Small remainders are spelled out, one Boolean for each value: parity becomes plain logic."""

    def __init__(self, terms: Any, solver: Any, condition: Expr, spelled_out: int) -> None:
        self._terms, self._make, self._solver = terms, terms.mkTerm, solver
        moduli = filter(None, map(modulus_of, subterms(condition)))
        self._moduli = {by for by in moduli if by <= spelled_out}
        self._done: dict[Term, Any] = {}
        self._remainders = cache(self._find_remainders)
        self._remainder = cache(self._new_remainder)

    def translate(self, expr: Expr) -> Any:
        if isinstance(expr, bool):
            return self._terms.mkBoolean(expr)
        if isinstance(expr, int):
            return self._terms.mkInteger(str(expr))
        if expr not in self._done:
            self._done[expr] = self._build(expr)
        return self._done[expr]

    def _build(self, term: Term) -> Any:
        make, of = self._make, self.translate
        match term.op, term.args:
            case "var", _:
                return self._terms.mkConst(self._terms.getIntegerSort())
            case "sum", atoms:
                weighted = zip(term.data[1:], atoms, strict=True)
                return make(
                    Kind.ADD,
                    of(term.data[0]),
                    *(make(Kind.MULT, of(w), of(a)) for w, a in weighted),
                )
            case "ite" | "abs" | "min" | "max", _:
                return make(Kind.ITE, *map(of, branches(term)))
            case "ge", (gap,):
                return make(Kind.GEQ, of(gap), of(0))
            case "in", (Term() as rest,) if modulus_of(rest) in self._moduli:
                return self._any([self._remainders(*rest.args)[value] for value in term.data])
            case "in", (form,):
                return self._any(
                    [make(Kind.LEQ, of(a), of(form), of(b)) for a, b in runs(term.data)]
                )
            case "mod", (whole, by) if by in self._moduli:
                result = of(0)
                for value, holds in enumerate(self._remainders(whole, by)):
                    result = make(Kind.ITE, holds, of(value), result)
                return result
        return make(_KINDS[term.op], *map(of, term.args))

    def _any(self, conditions: list[Any]) -> Any:
        return self._make(Kind.OR, self.translate(False), *conditions)

    def _find_remainders(self, expr: Expr, by: int) -> list[Any]:
        """Return, for each r, the condition that `expr % by == r`."""
        make, of = self._make, self.translate
        if not isinstance(expr, Term):
            return [of(expr % by == r) for r in range(by)]
        if expr.op == "sum":
            total = self._remainders(expr.data[0], by)
            for weight, atom in zip(expr.data[1:], expr.args, strict=True):
                part = list(enumerate(self._remainders(atom, by)))
                total = [
                    self._any(
                        [make(Kind.AND, holds, total[(r - weight * j) % by]) for j, holds in part]
                    )
                    for r in range(by)
                ]
            return total
        if expr.op in ("ite", "abs", "min", "max"):
            test, yes, no = branches(expr)
            sides = zip(self._remainders(yes, by), self._remainders(no, by), strict=True)
            return [make(Kind.ITE, of(test), *pair) for pair in sides]
        shared = math.lcm(*self._moduli)
        modulus = shared if shared <= SHARED_MODULUS else by
        rest = self._remainder(expr, modulus)
        is_value = [make(Kind.LEQ, of(r), rest, of(r)) for r in range(modulus)]
        return [self._any(is_value[r::by]) for r in range(by)]

    def _new_remainder(self, expr: Expr, by: int) -> Any:
        make, of = self._make, self.translate
        quotient, rest = (self._terms.mkConst(self._terms.getIntegerSort()) for _ in range(2))
        total = make(Kind.ADD, make(Kind.MULT, of(by), quotient), rest)
        self._solver.assertFormula(make(Kind.EQUAL, of(expr), total))
        self._solver.assertFormula(make(Kind.LEQ, of(0), rest, of(by - 1)))
        return rest
