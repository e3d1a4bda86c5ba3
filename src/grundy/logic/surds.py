"""Exact arithmetic with one square root, and floors of its multiples as integer terms."""

import ast
import math
from dataclasses import dataclass
from fractions import Fraction

from grundy.errors import TooLargeError
from grundy.logic.arithmetic import add, div, ite, mul, operation, sub
from grundy.logic.conditions import ge
from grundy.logic.terms import Expr, Term, linear_parts

__all__ = ["Surd", "floor_multiple", "floor_of_multiple", "read_surd", "root_multiple"]

MAX_RADICAND = 10**10


@dataclass(frozen=True)
class Surd:
    """`rational + irrational * sqrt(radicand)`; the radicand is square-free, or 1 with no root."""

    rational: Fraction = Fraction(0)
    irrational: Fraction = Fraction(0)
    radicand: int = 1

    @staticmethod
    def of(value: "Surd | Fraction | int") -> "Surd":
        return value if isinstance(value, Surd) else Surd(Fraction(value))

    @staticmethod
    def root(square: Fraction | int) -> "Surd":
        radicand, outside = square.numerator * square.denominator, Fraction(1, square.denominator)
        if radicand < 0:
            raise ValueError("a negative number has no square root")
        if radicand > MAX_RADICAND:
            raise TooLargeError(f"a square root is of a number above {MAX_RADICAND:,}")
        for factor in range(2, math.isqrt(radicand) + 1):
            while radicand % factor**2 == 0:
                radicand, outside = radicand // factor**2, outside * factor
        return Surd(Fraction(0), outside, radicand) if radicand > 1 else Surd(outside * radicand)

    def _with(self, other: "Surd", rational: Fraction, irrational: Fraction) -> "Surd":
        if self.irrational and other.irrational and self.radicand != other.radicand:
            raise ValueError("two different square roots are mixed")
        return Surd(rational, irrational, max(self.radicand, other.radicand) if irrational else 1)

    def __add__(self, other: "Surd | Fraction | int") -> "Surd":
        it = Surd.of(other)
        return self._with(it, self.rational + it.rational, self.irrational + it.irrational)

    def __sub__(self, other: "Surd | Fraction | int") -> "Surd":
        return self + Surd.of(other) * -1

    def __mul__(self, other: "Surd | Fraction | int") -> "Surd":
        it = Surd.of(other)
        rational = self.rational * it.rational + self.irrational * it.irrational * self.radicand
        return self._with(
            it, rational, self.rational * it.irrational + self.irrational * it.rational
        )

    def __truediv__(self, other: "Surd | Fraction | int") -> "Surd":
        return self * Surd.of(other).inverse()

    def conjugate(self) -> "Surd":
        return Surd(self.rational, -self.irrational, self.radicand)

    def inverse(self) -> "Surd":
        return self.conjugate() * (1 / (self * self.conjugate()).rational)

    def whole_parts(self) -> tuple[int, int, int]:
        """Return (a, b, c) with c > 0, such that this is (a + b * sqrt(radicand)) / c."""
        scale = math.lcm(self.rational.denominator, self.irrational.denominator)
        return int(self.rational * scale), int(self.irrational * scale), scale

    def __floor__(self) -> int:
        a, b, c = self.whole_parts()
        root = math.isqrt(b * b * self.radicand)
        return (a + (root if b >= 0 else -root - 1)) // c

    def __float__(self) -> float:
        return float(self.rational) + float(self.irrational) * math.sqrt(self.radicand)

    def __str__(self) -> str:
        a, b, c = self.whole_parts()
        root = f"sqrt({self.radicand})"
        if abs(b) > 1:
            root = f"{abs(b)}*{root}"
        if not b:
            return str(self.rational)
        if not a:
            text = f"-{root}" if b < 0 else root
            return f"{text}/{c}" if c > 1 else text
        text = f"{root} - {-a}" if a < 0 < b else f"{a} {'+' if b > 0 else '-'} {root}"
        return f"({text})/{c}" if c > 1 else text


def read_surd(source: str | ast.expr) -> Surd | None:
    """Return the exact value of a constant such as "(1 + sqrt(5)) / 2", or None."""

    def value(node: ast.expr) -> Surd:
        match node:
            case ast.Constant(number) if type(number) is int:
                return Surd.of(number)
            case ast.Call(ast.Name("sqrt"), [square], []) | ast.BinOp(
                square, ast.Pow(), ast.Constant(0.5)
            ) if not (inner := value(square)).irrational:
                return Surd.root(inner.rational)
            case ast.UnaryOp(ast.USub(), operand):
                return value(operand) * -1
            case ast.BinOp(left, ast.Add() | ast.Sub() as op, right):
                return value(left) + value(right) * (1 if isinstance(op, ast.Add) else -1)
            case ast.BinOp(left, ast.Mult(), right):
                return value(left) * value(right)
            case ast.BinOp(left, ast.Div(), right):
                return value(left) / value(right)
        raise ValueError

    try:
        return value(ast.parse(source, mode="eval").body if isinstance(source, str) else source)
    except (SyntaxError, ValueError, ZeroDivisionError, RecursionError):
        return None


def floor_of_multiple(factor: Surd, count: Expr) -> Expr:
    """Return `floor(factor * count)`, where `count` is natural."""
    a, b, c = factor.whole_parts()
    root = operation("isqrt", mul(mul(count, count), b * b * factor.radicand))
    return div(add(mul(count, a), root if b >= 0 else sub(ite(ge(count, 1), -1, 0), root)), c)


def root_multiple(square: Expr) -> tuple[Surd, Expr] | None:
    """Return (r, e) with `isqrt(square) == floor(r * abs(e))`, if `square` has that form."""
    scale = Fraction(1)
    if isinstance(square, Term) and square.op == "div" and isinstance(by := square.args[1], int):
        square, scale = square.args[0], Fraction(1, by)
    constant, atoms = linear_parts(square)
    if constant or len(atoms) != 1:
        return None
    [(product, weight)] = atoms.items()
    if product.op != "mul" or product.args[0] != product.args[1] or weight < 0:
        return None
    return Surd.root(scale * weight), product.args[0]


def floor_multiple(term: Term) -> tuple[Expr, Surd, Surd] | None:
    """Return (e, up, down) if `term` is floor(up * e) for e >= 0, and else floor(down * -e)."""
    whole, by = term.args if term.op == "div" else (term, 1)
    if not isinstance(by, int):
        return None
    roots = [t for t, weight in linear_parts(whole)[1].items() if t.op == "isqrt" and weight == 1]
    for root in roots:
        if (found := root_multiple(root.args[0])) is None:
            continue
        (factor, form), rest = found, sub(whole, root)
        for part, sign in ((form, -1), (operation("abs", form), 1)):
            atom, weight = next(iter(linear_parts(part)[1].items()))
            if rest == mul(part, times := linear_parts(rest)[1].get(atom, 0) // weight):
                return form, (factor + times) / by, (factor + sign * times) / by
    return None
