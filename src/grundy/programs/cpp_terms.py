"""Python's integer expressions in C++, with bounds that decide how wide the integers must be."""

import ast
import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

from grundy.errors import TooLargeError
from grundy.logic.evaluation import MAX_TRIPS

__all__ = ["MAX_INPUT", "Bounds", "Code", "Translator", "bit_bounds"]

MAX_INPUT = 2**63 - 1
MAX_EXPONENT = 120  # and the furthest index of a recurrence; beyond, a program reports an error

Bounds: TypeAlias = tuple[int, int]

# Loosest first. Operations on bits are put in brackets at once.
TERNARY, OR, AND, COMPARISON, SUM, PRODUCT, UNARY, ATOM = range(8)
_COMPARISONS = {
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
}
_BITWISE = {ast.BitXor: "^", ast.BitAnd: "&", ast.BitOr: "|"}


class Code(NamedTuple):
    """`is_narrow` code is made of literals, so C++ would compute with it in `int`."""

    text: str
    level: int = ATOM
    low: int = 0
    high: int = 1
    is_narrow: bool = False

    @property
    def size(self) -> int:
        return max(-self.low, self.high)

    def within(self, level: int) -> str:
        return self.text if self.level >= level else f"({self.text})"


def bit_bounds(*codes: Code) -> Bounds:
    """Return bounds for any and, or and xor of these."""
    top = (1 << max(code.size for code in codes).bit_length()) - 1
    return 0 if all(code.low >= 0 for code in codes) else -top - 1, top


def _listed(codes: Sequence[Code]) -> str:
    return ", ".join(code.text for code in codes)


class Translator:
    """Invariant: each value that translated code or its `helpers` compute, final or not, is at
    most `widest` in size, provided that each of the `names` and `results` keeps to its bounds.

    Python's own text is translated, so these are the very sums that C++ forms, in their order.
    """

    def __init__(self) -> None:
        self.widest = MAX_INPUT
        self.helpers: set[str] = set()
        self.results: dict[str, Bounds] = {}  # of the program's own functions

    def need(self, size: int) -> None:
        self.widest = max(self.widest, size)

    def code(self, source: str, names: Mapping[str, Bounds]) -> Code:
        return self._code(ast.parse(source, mode="eval").body, names)

    def _code(self, node: ast.expr, names: Mapping[str, Bounds]) -> Code:
        code = self._translated(node, names)
        self.need(code.size)
        return code

    def _helped(self, name: str, args: Sequence[Code], low: int = 0, high: int = 1) -> Code:
        self.helpers.add(name)
        return Code(f"{name}({_listed(args)})", ATOM, low, high)

    def _translated(self, node: ast.expr, names: Mapping[str, Bounds]) -> Code:
        def of(*nodes: ast.expr) -> list[Code]:
            return [self._code(one, names) for one in nodes]

        match node:
            case ast.Constant(bool(truth)):
                return Code(str(truth).lower())
            case ast.Constant(int(number)):
                return _literal(number)
            case ast.Name(name):
                return Code(name, ATOM, *names[name])
            case ast.UnaryOp(ast.Not(), operand):
                return Code(f"!{of(operand)[0].within(ATOM)}", UNARY)
            case ast.UnaryOp(ast.USub(), operand):
                [a] = of(operand)
                return Code(f"-{a.within(ATOM)}", UNARY, -a.high, -a.low, a.is_narrow)
            case ast.BoolOp(op, parts):
                sign, level = (" && ", AND) if isinstance(op, ast.And) else (" || ", OR)
                return Code(sign.join(part.within(COMPARISON) for part in of(*parts)), level)
            case ast.IfExp(test, yes, no):
                when, a, b = of(test, yes, no)
                text = f"{when.within(OR)} ? {a.within(OR)} : {b.text}"
                low, high = min(a.low, b.low), max(a.high, b.high)
                return Code(text, TERNARY, low, high, a.is_narrow and b.is_narrow)
            case ast.Compare(left, [ast.In() | ast.NotIn() as op], [ast.Tuple(members)]):
                found = self._helped("among", of(left, ast.List(members)))
                return found if isinstance(op, ast.In) else Code(f"!{found.text}", UNARY)
            case ast.Compare(left, [ast.NotIn()], [ast.Call(ast.Name("range"), [start, stop])]):
                x, low_end, high_end = (it.within(SUM) for it in of(left, start, stop))
                return Code(f"{x} < {low_end} || {x} >= {high_end}", OR)
            case ast.Compare(left, ops, others):
                sides = [side.within(SUM) for side in of(left, *others)]
                steps = zip(sides, ops, sides[1:], strict=False)
                text = " && ".join(f"{x} {_COMPARISONS[type(op)]} {y}" for x, op, y in steps)
                return Code(text, AND if len(ops) > 1 else COMPARISON)
            case ast.List(members):
                codes = of(*members)
                size = sum(code.size for code in codes)
                return Code(f"{{{_listed(codes)}}}", ATOM, -size, size)
            case ast.BinOp(base, ast.Pow(), ast.Constant(2)):
                [a] = of(base)
                return self._operation(ast.Mult(), a, a)._replace(low=0)
            case ast.BinOp(left, op, right):
                return self._operation(op, *of(left, right))
            case ast.Call(ast.Attribute(number, "bit_length")):
                return self._call("bit_length", of(number))
            case ast.Call(ast.Name("least"), [ast.Lambda(parameters, body)]):
                counter = parameters.args[0].arg
                inner = self._code(body, {**names, counter: (0, MAX_TRIPS)})
                function = Code(f"[&](Int {counter}) {{ return {inner.text}; }}")
                return self._helped("least", [function], 0, MAX_TRIPS)
            case ast.Call(ast.Name("accepts"), [ast.Name(rows), *args]):
                return self._call("accepts", [Code(rows), *of(ast.List(args))])
            case ast.Call(ast.Name("read_value"), [ast.Name(rows), pile]):
                return self._call("read_value", [Code(rows), *of(pile)])
            case ast.Call(ast.Name(name), args):
                return self._call(name, of(*args))
        raise TooLargeError(f"C++ has no form for {ast.unparse(node)}")

    def _operation(self, op: ast.operator, a: Code, b: Code) -> Code:
        if a.is_narrow and b.is_narrow:
            a = Code(f"Int({a.text})", ATOM, a.low, a.high)

        def infix(sign: str, level: int, *values: int) -> Code:
            text = f"{a.within(level)} {sign} {b.within(level + 1)}"
            return Code(text, level, min(values), max(values))

        are_natural = a.low >= 0 and b.low >= 0  # then C++ rounds as Python does
        match op:
            case ast.Add():
                return infix("+", SUM, a.low + b.low, a.high + b.high)
            case ast.Sub():
                return infix("-", SUM, a.low - b.high, a.high - b.low)
            case ast.Mult():
                corners = (x * y for x in (a.low, a.high) for y in (b.low, b.high))
                return infix("*", PRODUCT, *corners)
            case ast.FloorDiv() if are_natural:
                return infix("/", PRODUCT, 0, a.high // max(b.low, 1))
            case ast.FloorDiv():
                return self._helped("floor_div", [a, b], -a.size, a.size)
            case ast.Mod() if are_natural:
                return infix("%", PRODUCT, 0, min(a.high, b.high))
            case ast.Mod():
                return self._helped("floor_mod", [a, b], min(b.low, 0), max(b.high, 0))
        text = f"({a.within(UNARY)} {_BITWISE[type(op)]} {b.within(UNARY)})"
        return Code(text, ATOM, *bit_bounds(a, b))

    def _call(self, name: str, args: list[Code]) -> Code:
        size = max(arg.size for arg in args)
        match name:
            case "min" | "max":
                pick = min if name == "min" else max
                low, high = pick(arg.low for arg in args), pick(arg.high for arg in args)
                inside = _listed(args) if len(args) == 2 else f"{{{_listed(args)}}}"
                return Code(f"std::{name}<Int>({inside})", ATOM, low, high)
            case "abs" | "gcd":
                return self._helped("absolute" if name == "abs" else name, args, 0, size)
            case "isqrt":
                self.need(4 * size)
                return self._helped(name, args, 0, math.isqrt(size))
            case "bit_length" | "bit_count":
                return self._helped(name, args, 0, size.bit_length())
            case "power":
                base, exponent = args[0], self._limited(args[1])
                most = max(base.size, 1) ** max(exponent.high, 0)
                return self._helped(name, [base, exponent], 0 if base.low >= 0 else -most, most)
            case "recurrence":
                weights, first, index = args[0], args[1], self._limited(args[2])
                most = first.size * max(weights.size, 1) ** max(index.high, 0)
                return self._helped(name, [weights, first, index], -most, most)
            case "accepts":
                self.need(self.results[name][1] * size)  # the first place beyond the numbers
                return self._helped(name, args)
        return self._helped(name, args, *self.results[name])

    def _limited(self, count: Code) -> Code:
        if count.high <= MAX_EXPONENT:
            return count
        return self._helped("at_most", [count, _literal(MAX_EXPONENT)], count.low, MAX_EXPONENT)


def _literal(number: int) -> Code:
    if number <= MAX_INPUT:
        return Code(str(number), ATOM, number, number, is_narrow=True)
    upper, lower = divmod(number, 10**18)
    return Code(f"(Int({_literal(upper).text}) * {10**18} + {lower})", ATOM, number, number)
