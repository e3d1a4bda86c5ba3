"""Reading back the linear terms that `printing.show` writes. The text is never run."""

import ast
from collections.abc import Collection

from grundy.errors import GrundyError, shorten
from grundy.logic.arithmetic import add, ite, mul, operation, sub
from grundy.logic.conditions import all_of, among, any_of, eq, ge, gt, ne, negate
from grundy.logic.terms import Expr, is_linear, var

__all__ = ["parse_condition", "parse_number"]

_OPERATORS = {ast.Mult: "mul", ast.FloorDiv: "div", ast.Mod: "mod"}


def parse_number(text: str, names: Collection[str]) -> Expr:
    return _parse(text, names, as_condition=False)


def parse_condition(text: str, names: Collection[str]) -> Expr:
    return _parse(text, names, as_condition=True)


def _parse(text: str, names: Collection[str], *, as_condition: bool) -> Expr:
    def number(node: ast.expr) -> Expr:
        match node:
            case ast.Constant(value) if type(value) is int:
                return value
            case ast.Name(name) if name in names:
                return var(name)
            case ast.UnaryOp(ast.USub(), operand):
                return mul(number(operand), -1)
            case ast.BinOp(left, ast.Add() | ast.Sub() as op, right):
                return (add if isinstance(op, ast.Add) else sub)(number(left), number(right))
            case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
                a, b = number(left), number(right)
                if isinstance(op, ast.Mult) or (isinstance(b, int) and b != 0):
                    return operation(_OPERATORS[type(op)], a, b)
            case ast.IfExp(test, yes, no):
                return ite(condition(test), number(yes), number(no))
            case ast.Call(ast.Name("abs"), [arg], []):
                return operation("abs", number(arg))
            case ast.Call(ast.Name("min" | "max" as name), [_, _, *_] as args, []):
                return operation(name, *map(number, args))
        raise ValueError(ast.unparse(node))

    def constant(node: ast.expr) -> int:
        if not isinstance(value := number(node), int):
            raise ValueError(ast.unparse(node))
        return value

    def comparison(left: ast.expr, op: ast.cmpop, right: ast.expr) -> Expr:
        match op, right:
            case ast.NotIn(), _:
                return negate(comparison(left, ast.In(), right))
            case ast.In(), ast.Tuple(members):
                return among(number(left), map(constant, members))
            case ast.In(), ast.Call(ast.Name("range"), [start, stop], []):
                return all_of((ge(number(left), number(start)), gt(number(stop), number(left))))
            case ast.Eq() | ast.NotEq(), _:
                return (eq if isinstance(op, ast.Eq) else ne)(number(left), number(right))
            case ast.GtE() | ast.Gt(), _:
                return (ge if isinstance(op, ast.GtE) else gt)(number(left), number(right))
            case ast.LtE() | ast.Lt(), _:
                return (ge if isinstance(op, ast.LtE) else gt)(number(right), number(left))
        raise ValueError(ast.unparse(right))

    def condition(node: ast.expr) -> Expr:
        match node:
            case ast.Constant(bool(value)):
                return value
            case ast.UnaryOp(ast.Not(), operand):
                return negate(condition(operand))
            case ast.BoolOp(op, parts):
                return (all_of if isinstance(op, ast.And) else any_of)([*map(condition, parts)])
            case ast.Compare(left, ops, rights):
                return all_of([*map(comparison, [left, *rights], ops, rights)])
        raise ValueError(ast.unparse(node))

    kind = "condition" if as_condition else "number"
    try:
        parsed = (condition if as_condition else number)(ast.parse(text.strip(), mode="eval").body)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        parsed = None
    if parsed is None or not is_linear(parsed):
        raise GrundyError(f"{shorten(text)} is not a linear {kind} in {', '.join(names)}")
    return parsed
