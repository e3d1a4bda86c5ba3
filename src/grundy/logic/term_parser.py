"""Reading back the terms that `term_printer.show` writes. The text is never run."""

import ast
import re
from collections.abc import Collection, Mapping

from grundy.errors import GrundyError, shorten
from grundy.logic.arithmetic import add, ite, mul, operation, sub
from grundy.logic.conditions import all_of, among, any_of, eq, ge, gt, ne, negate
from grundy.logic.quantifiers import Relation, exists, member
from grundy.logic.recurrences import recurrence
from grundy.logic.terms import Expr, Term, is_linear, var

__all__ = ["Relations", "parse_condition", "parse_number"]

Relations = Mapping[str, Relation] | None
"""The sets that a text may name; None if it must be linear."""

_OPERATORS = {
    ast.Mult: "mul",
    ast.FloorDiv: "div",
    ast.Mod: "mod",
    ast.Pow: "pow",
    ast.BitXor: "xor",
    ast.BitAnd: "bitand",
    ast.BitOr: "bitor",
}
MAX_ORDER = 12


def parse_number(
    text: str, names: Collection[str], relations: Relations = None, *, has_cells: bool = False
) -> Expr:
    """With `has_cells`, the text may read the cells of a word, and add up over its places."""
    return _parse(text, names, relations, as_condition=False, has_cells=has_cells)


def parse_condition(
    text: str, names: Collection[str], relations: Relations = None, *, has_cells: bool = False
) -> Expr:
    return _parse(text, names, relations, as_condition=True, has_cells=has_cells)


def _parse(
    text: str, free: Collection[str], relations: Relations, *, as_condition: bool, has_cells: bool
) -> Expr:
    names = list(free)

    def bound(
        target: ast.expr, source: ast.expr, inner: ast.expr, *, is_number: bool = False
    ) -> tuple[str, Expr]:
        """Counters have names of their own, so that nothing put in later can be captured."""
        if not re.fullmatch(r"_loop_turn\d+", name := ast.unparse(target)):
            raise ValueError(name)
        if ast.unparse(source) != "count()":
            raise ValueError(ast.unparse(source))
        names.append(name)
        body = (number if is_number else condition)(inner)
        return names.pop(), body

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
                if not isinstance(op, ast.FloorDiv | ast.Mod) or b != 0:
                    return operation(_OPERATORS[type(op)], a, b)
            case ast.IfExp(test, yes, no):
                return ite(condition(test), number(yes), number(no))
            case ast.Call(ast.Name("abs" | "isqrt" as name), [arg], []) | ast.Call(
                ast.Attribute(arg, "bit_length" | "bit_count" as name), [], []
            ):
                return operation(name, number(arg))
            case ast.Call(ast.Name("recurrence"), [ast.List(weights), ast.List(first), index], []):
                if 0 < len(weights) == len(first) <= MAX_ORDER:
                    listed = (tuple(map(constant, part)) for part in (weights, first))
                    return recurrence(next(listed), next(listed), number(index))
            case ast.Call(
                ast.Name("next"),
                [ast.GeneratorExp(ast.Name(name), [ast.comprehension(target, source, [test])])],
                [],
            ) if name == ast.unparse(target):
                name, body = bound(target, source, test)
                return Term("first", (body,), (name,))
            case ast.Call(ast.Name("cell"), [place], []) if has_cells:
                return Term("cell", (number(place),))
            case ast.Call(
                ast.Name("sum"),
                [ast.GeneratorExp(each, [ast.comprehension(target, source, [])])],
                [],
            ) if has_cells:
                name, body = bound(target, source, each, is_number=True)
                return Term("total", (body,), ("sum", name))
            case ast.Call(ast.Name("gcd"), [left, right], []):
                return operation("gcd", number(left), number(right))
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
            case ast.Call(
                ast.Name("any"),
                [ast.GeneratorExp(test, [ast.comprehension(target, source, [])])],
                [],
            ):
                name, body = bound(target, source, test)
                return exists([name], body)
            case ast.Call(ast.Name(name), args, []) if relations and name in relations:
                if len(args) == relations[name].arity:
                    return member(relations[name], [*map(number, args)])
        raise ValueError(ast.unparse(node))

    kind = "condition" if as_condition else "number"
    try:
        parsed = (condition if as_condition else number)(ast.parse(text.strip(), mode="eval").body)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        parsed = None
    if parsed is None or (relations is None and not is_linear(parsed)):
        kind = f"linear {kind}" if relations is None else kind
        raise GrundyError(f"{shorten(text)} is not a {kind} in {', '.join(free)}")
    return parsed
