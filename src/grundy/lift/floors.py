"""Rewriting `floor(n * (1 + sqrt(5)) / 2)` in a claim to whole numbers, so that it is exact."""

import ast
from collections.abc import Callable, Collection
from fractions import Fraction
from typing import NamedTuple

from grundy.errors import GrundyError, TooLargeError, shorten
from grundy.logic.surds import Surd

__all__ = ["ExactFloors"]

MAX_TEXT = 100_000
PHI = (Surd.root(5) + 1) / 2


class _Real(NamedTuple):
    """`(whole + times * sqrt(radicand)) / by`, where the first two are Python for integers."""

    whole: str
    times: str = "0"
    radicand: int = 1
    by: int = 1

    @staticmethod
    def of(surd: Surd) -> "_Real":
        whole, times, by = surd.whole_parts()
        return _Real(f"({whole})", f"({times})" if times else "0", surd.radicand, by)


class _InexactError(Exception):
    """The message completes "the claim ..."."""


def _sum(*products: tuple[str | int, ...]) -> str:
    kept = (" * ".join(map(str, factors)) for factors in products if "0" not in factors)
    if len(text := " + ".join(kept)) > MAX_TEXT:
        raise TooLargeError("the expression grows too large")
    return f"({text})" if text else "0"


def _radicand(a: _Real, b: _Real) -> int:
    if min(a.radicand, b.radicand) > 1 and a.radicand != b.radicand:
        raise _InexactError("mixes two different square roots in one floor")
    return max(a.radicand, b.radicand)


def _plus(a: _Real, b: _Real) -> _Real:
    whole, times = (_sum((x, b.by), (y, a.by)) for x, y in ((a.whole, b.whole), (a.times, b.times)))
    return _Real(whole, times, _radicand(a, b), a.by * b.by)


def _times(a: _Real, b: _Real) -> _Real:
    whole = _sum((a.whole, b.whole), (a.times, b.times, radicand := _radicand(a, b)))
    return _Real(whole, _sum((a.whole, b.times), (a.times, b.whole)), radicand, a.by * b.by)


def _negative(a: _Real) -> _Real:
    return _times(a, _Real("(-1)"))


def _floor(a: _Real) -> str:
    root = f"isqrt({a.radicand} * {a.times} ** 2)"
    signed = "0" if a.times == "0" else f"({root} if {a.times} >= 0 else -{root} - 1)"
    return f"(({a.whole} + {signed}) // {a.by})"


class ExactFloors(ast.NodeTransformer):
    """`constant` gives the value of Python text that is a whole constant, or None."""

    def __init__(
        self, constant: Callable[[str], int | None], taken: Collection[str], what: str
    ) -> None:
        self._constant, self._taken, self._what = constant, taken, what
        self.has_roots = False

    def _is_named(self, node: ast.AST, *names: str) -> bool:
        if isinstance(node, ast.Attribute) and ast.unparse(node.value) == "math":
            node = ast.Name(node.attr)
        return isinstance(node, ast.Name) and node.id in names and node.id not in self._taken

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        is_known = self._is_named(node, "isqrt", "gcd")
        return ast.Name(node.attr, ast.Load()) if is_known else self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if self._is_named(node.func, "sqrt"):
            raise GrundyError(f"{self._what} can have sqrt() only inside floor(); or use isqrt()")
        if not self._is_named(node.func, "floor", "ceil", "int") or len(node.args) != 1:
            return self.generic_visit(node)
        kind, had_roots = ast.unparse(node.func).removeprefix("math."), self.has_roots
        try:
            real = self._real(node.args[0])
        except _InexactError as error:
            if kind != "int":
                raise GrundyError(f"{self._what} {error}: {shorten(ast.unparse(node))}") from None
            real = None
        if real is None or (kind == "int" and real.radicand == 1):  # Python's own meaning stands
            self.has_roots = had_roots
            return self.generic_visit(node)
        down, up = _floor(real), f"-{_floor(_negative(real))}"
        text = {"floor": down, "ceil": up}.get(kind, f"({down} if {down} >= 0 else {up})")
        return ast.parse(text, mode="eval").body

    def _real(self, node: ast.expr) -> _Real:
        match node:
            case ast.Name() if self._is_named(node, "phi"):
                self.has_roots = True
                return _Real.of(PHI)
            case ast.Call(name, [square], []) if self._is_named(name, "sqrt"):
                return self._root(square)
            case ast.BinOp(square, ast.Pow(), ast.Constant(0.5)):
                return self._root(square)
            case ast.BinOp(base, ast.Pow(), ast.Constant(2)) if (
                one := self._real(base)
            ).times != "0":
                return _times(one, one)
            case ast.UnaryOp(ast.USub(), operand):
                return _negative(self._real(operand))
            case ast.BinOp(left, ast.Add(), right):
                return _plus(self._real(left), self._real(right))
            case ast.BinOp(left, ast.Sub(), right):
                return _plus(self._real(left), _negative(self._real(right)))
            case ast.BinOp(left, ast.Mult(), right):
                return _times(self._real(left), self._real(right))
            case ast.BinOp(left, ast.Div(), right):
                if (divisor := self._surd(right)) == Surd():
                    raise _InexactError("divides by zero")
                return _times(self._real(left), _Real.of(divisor.inverse()))
            case ast.Constant(float()):
                raise _InexactError("has a decimal where an exact number is needed")
        return _Real(f"({ast.unparse(self.visit(ast.parse(ast.unparse(node), mode='eval').body))})")

    def _surd(self, node: ast.expr) -> Surd:
        real = self._real(node)
        whole, times = self._constant(real.whole), self._constant(real.times)
        if whole is None or times is None:
            raise _InexactError("takes a root of an unknown, or divides by one; use isqrt() or //")
        return Surd.root(real.radicand) * Fraction(times, real.by) + Fraction(whole, real.by)

    def _root(self, node: ast.expr) -> _Real:
        if (square := self._surd(node)).irrational or square.rational < 0:
            raise _InexactError("takes the root of a negative or irrational number")
        root = Surd.root(square.rational)
        self.has_roots |= bool(root.irrational)
        return _Real.of(root)
