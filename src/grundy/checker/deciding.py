"""Deciding conditions with cvc5, which the prover does not use."""

from functools import reduce
from typing import Any

import cvc5
from cvc5 import Kind

from grundy.limits.budget import Budget, OutOfTimeError
from grundy.logic.conditions import runs
from grundy.logic.evaluation import Point
from grundy.logic.terms import Expr, Term, names_in, var

__all__ = ["solve_with_cvc5"]

_KINDS = {"ite": Kind.ITE, "not": Kind.NOT, "and": Kind.AND, "or": Kind.OR}
# Settings differ widely on remainders, so each gets a growing share of time in turn.
_SETTINGS: tuple[dict[str, str], ...] = (
    {},
    {"decision": "justification", "arith-rewrite-equalities": "true"},
    {"dio-solver": "false", "cut-all-bounded": "true"},
)
FIRST_SECONDS = 0.25


def solve_with_cvc5(condition: Expr, budget: Budget) -> Point | None:
    """Return a solution of a linear condition, or None if it surely has none."""
    seconds = FIRST_SECONDS
    while True:
        for settings in _SETTINGS:
            if budget.seconds <= 0:
                raise OutOfTimeError("cvc5 did not finish in time")
            terms = cvc5.TermManager()
            solver = cvc5.Solver(terms)
            limit = str(int(min(seconds, budget.seconds) * 1000) + 1)
            for option, value in {
                **settings,
                "produce-models": "true",
                "tlimit-per": limit,
            }.items():
                solver.setOption(option, value)
            solver.setLogic("QF_LIA")
            translator = _Translator(terms, solver)
            solver.assertFormula(translator.translate(condition))
            result = solver.checkSat()
            if result.isUnsat():
                return None
            if result.isSat():
                values = {name: translator.translate(var(name)) for name in names_in(condition)}
                return {
                    name: solver.getValue(value).getIntegerValue() for name, value in values.items()
                }
        seconds *= 4


class _Translator:
    def __init__(self, terms: Any, solver: Any) -> None:
        self._terms, self._solver = terms, solver
        self._done: dict[Term, Any] = {}
        self._divisions: dict[tuple[Expr, ...], tuple[Any, Any]] = {}

    def translate(self, expr: Expr) -> Any:
        if isinstance(expr, bool):
            return self._terms.mkBoolean(expr)
        if isinstance(expr, int):
            return self._terms.mkInteger(str(expr))
        if expr not in self._done:
            self._done[expr] = self._build(expr, [self.translate(arg) for arg in expr.args])
        return self._done[expr]

    def _build(self, term: Term, args: list[Any]) -> Any:
        make, number = self._terms.mkTerm, self.translate
        match term.op:
            case "var":
                return self._unknown()
            case "sum":
                weighted = zip(term.data[1:], args, strict=True)
                return make(
                    Kind.ADD,
                    number(term.data[0]),
                    *(make(Kind.MULT, number(w), a) for w, a in weighted),
                )
            case "div" | "mod":
                if term.args not in self._divisions:
                    self._divisions[term.args] = self._divide(*args)
                return self._divisions[term.args][term.op == "mod"]
            case "abs":
                return make(
                    Kind.ITE, make(Kind.GEQ, args[0], number(0)), args[0], make(Kind.NEG, args[0])
                )
            case "min" | "max":
                kind = Kind.LEQ if term.op == "min" else Kind.GEQ
                return reduce(lambda a, b: make(Kind.ITE, make(kind, a, b), a, b), args)
            case "ge":
                return make(Kind.GEQ, args[0], number(0))
            case "in":
                within = (
                    make(Kind.LEQ, number(low), args[0], number(high))
                    for low, high in runs(term.data)
                )
                return make(Kind.OR, number(False), *within)
        return make(_KINDS[term.op], *args)

    def _unknown(self) -> Any:
        return self._terms.mkConst(self._terms.getIntegerSort())

    def _divide(self, number: Any, by: Any) -> tuple[Any, Any]:
        """Return Python's divmod; terms only ever divide by constants of 2 or more."""
        make, quotient, remainder = self._terms.mkTerm, self._unknown(), self._unknown()
        self._solver.assertFormula(
            make(Kind.EQUAL, number, make(Kind.ADD, make(Kind.MULT, by, quotient), remainder))
        )
        self._solver.assertFormula(make(Kind.GEQ, remainder, self.translate(0)))
        self._solver.assertFormula(make(Kind.LT, remainder, by))
        return quotient, remainder
