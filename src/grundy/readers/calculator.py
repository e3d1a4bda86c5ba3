"""Working out a constant expression from its syntax tree, within limits and without `eval`."""

import ast
import math
import operator
from collections.abc import Callable, Iterator, Sized
from fractions import Fraction
from typing import Any, TypeAlias

__all__ = ["MAX_MEMBERS", "UNLIMITED_OPERATORS", "Calculator", "LimitError"]

MAX_BITS = 1 << 20
MAX_MEMBERS = 1 << 22
MAX_STEPS = 1 << 20
MAX_EXPONENT = 400  # of a decimal such as 1e-9

Scope: TypeAlias = dict[str, Any]

# These make nothing larger than what they get.
UNLIMITED_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: operator.invert,
    ast.Not: operator.not_,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda member, whole: member in whole,
    ast.NotIn: lambda member, whole: member not in whole,
}
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    **UNLIMITED_OPERATORS,
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{f.__name__: f for f in (abs, all, any, divmod, len, max, min, sorted, sum)},
    **{kind.__name__: kind for kind in (bool, frozenset, int, list, range, set, tuple)},
    "enumerate": lambda *given: list(enumerate(*given)),
    "reversed": lambda given: list(reversed(given)),
    "zip": lambda *given: list(zip(*given, strict=False)),
    "round": lambda number: round(number),
    "gcd": math.gcd,
    "isqrt": math.isqrt,
    "xor": operator.xor,
    "Fraction": lambda above, below=1: Fraction(above, below),
}


class LimitError(Exception):
    """The value is too large, or takes too long to work out."""


class Calculator:
    """Evaluates the tree of `source`. Raises LimitError, or what Python would raise.

    If it `is_exact`, then 3/2 and 0.1 are Fractions, bare words are text, lists are tuples
    and sets are frozen.
    """

    def __init__(self, source: str, is_exact: bool) -> None:
        self._source, self._is_exact = source.encode(), is_exact
        self._steps = MAX_STEPS + len(source)
        self._members = 4 * MAX_MEMBERS

    def value(self, node: ast.expr, scope: Scope) -> Any:
        self._spend(1)
        match node:
            case ast.Constant(float()) if self._is_exact:
                return _decimal(self._source[node.col_offset : node.end_col_offset].decode())
            case ast.Constant(complex()) if self._is_exact:
                return node.value
            case ast.Constant(int() | float() | str() | None):
                return node.value
            case ast.Name(name) if name in scope or self._is_exact:
                return scope.get(name, name)
            case ast.Name(name):
                raise NameError(name)
            case ast.UnaryOp(how, operand):
                return _OPERATORS[type(how)](self.value(operand, scope))
            case ast.BinOp(left, how, right):
                return self._binary(type(how), self.value(left, scope), self.value(right, scope))
            case ast.Compare(left, hows, rights) if all(type(how) in _OPERATORS for how in hows):
                sides = [self._counted(self.value(side, scope)) for side in (left, *rights)]
                return all(_OPERATORS[type(how)](*sides[i : i + 2]) for i, how in enumerate(hows))
            case ast.BoolOp(how, operands):
                for operand in operands:
                    found = self.value(operand, scope)
                    if bool(found) == isinstance(how, ast.Or):
                        break
                return found
            case ast.IfExp(test, then, otherwise):
                return self.value(then if self.value(test, scope) else otherwise, scope)
            case ast.Subscript(whole, index):
                return self._counted(self.value(whole, scope)[self.value(index, scope)])
            case ast.Slice(lower, upper, step):
                return slice(*(end and self.value(end, scope) for end in (lower, upper, step)))
            case ast.Call(ast.Name(name), arguments, []):
                return self._call(name, self._listed(arguments, scope))
        return self._collection(node, scope)

    def _collection(self, node: ast.expr, scope: Scope) -> Any:
        match node:
            case ast.Tuple(parts) | ast.List(parts) | ast.Set(parts):
                members = self._listed(parts, scope)
            case (
                ast.ListComp(part, loops) | ast.SetComp(part, loops) | ast.GeneratorExp(part, loops)
            ):
                members = [self.value(part, inner) for inner in self._scopes(loops, scope)]
            case ast.Dict(keys, parts) if all(keys):
                names = [_hashable(self.value(key, scope)) for key in keys if key]
                if len({*names}) < len(names):
                    raise ValueError("a key is given twice")
                return dict(zip(names, self._listed(parts, scope), strict=True))
            case _:
                raise ValueError(f"{ast.unparse(node)[:40]} is not a number, text or collection")
        if isinstance(node, ast.Set | ast.SetComp):
            return (frozenset if self._is_exact else set)(map(_hashable, members))
        if isinstance(node, ast.List | ast.ListComp) and not self._is_exact:
            return members
        return tuple(members)

    def _listed(self, nodes: list[ast.expr], scope: Scope) -> list[Any]:
        members: list[Any] = []
        for node in nodes:
            if isinstance(node, ast.Starred):
                members += self._counted(self.value(node.value, scope))
            else:
                members.append(self.value(node, scope))
        return members

    def _scopes(self, loops: list[ast.comprehension], scope: Scope) -> Iterator[Scope]:
        """Yield the names' values in each round of a comprehension."""
        if not loops:
            yield scope
            return
        for member in self._counted(self.value(loops[0].iter, scope)):
            self._spend(1)
            inner = scope | _bound(loops[0].target, member)
            if all(self.value(test, inner) for test in loops[0].ifs):
                yield from self._scopes(loops[1:], inner)

    def _call(self, name: str, arguments: list[Any]) -> Any:
        if name == "pow" and len(arguments) == 2:
            return self._binary(ast.Pow, *arguments)
        if name == "pow" and len(arguments) == 3:
            self._spend(_bits(arguments[1]) * (1 + _bits(arguments[2]) // 1024) ** 2)
            return pow(*arguments)
        if name not in _FUNCTIONS:
            raise NameError(name)
        return _FUNCTIONS[name](*map(self._counted, arguments))

    def _binary(self, how: type, left: Any, right: Any) -> Any:
        if how not in _OPERATORS:
            raise TypeError("that is no operator on numbers")
        has_word = isinstance(left, str) or isinstance(right, str)
        if has_word and (self._is_exact or how is ast.Mod):
            raise TypeError("a word is not a number")
        if how is ast.Mult:
            for sequence, times in ((left, right), (right, left)):
                if isinstance(sequence, Sized) and isinstance(times, int):
                    _require_few(_size(sequence) * times)
        if how is ast.Pow and not (isinstance(right, int) and (right >= 0 or self._is_exact)):
            raise ValueError("that power would be inexact")
        bits = _result_bits(how, left, right)
        if bits > MAX_BITS:
            raise LimitError(f"a number has at most {int(MAX_BITS * math.log10(2)):,} digits")
        self._spend(bits // 64)
        if self._is_exact and how in (ast.Div, ast.Pow) and isinstance(left, int):
            left = Fraction(left)
        return self._counted(_whole(_OPERATORS[how](left, right)))

    def _counted(self, value: Any) -> Any:
        """Return the value, having paid for going through its members."""
        if isinstance(value, Sized):
            size = len(value[: MAX_MEMBERS + 1] if isinstance(value, range) else value)
            _require_few(size)
            self._members -= size
            self._spend(0)
        return value

    def _spend(self, steps: int) -> None:
        self._steps -= steps
        if self._steps < 0 or self._members < 0:
            raise LimitError("it takes too long to work out")


def _require_few(count: int) -> None:
    if count > MAX_MEMBERS:
        raise LimitError(f"a list has at most {MAX_MEMBERS:,} members")


def _size(value: Any) -> int:
    """Return the number of members at every depth."""
    if isinstance(value, tuple | list | set | frozenset):
        return sum(max(_size(member), 1) for member in value)
    return len(value) if isinstance(value, Sized) else 1


def _bits(value: Any) -> int:
    if isinstance(value, int | Fraction):
        return max(value.numerator.bit_length(), value.denominator.bit_length())
    return 0


def _result_bits(how: type, left: Any, right: Any) -> int:
    """Return about how many bits the result has, without working it out."""
    if how is ast.Pow and isinstance(left, int | Fraction):
        base = max(abs(left.numerator), left.denominator)
        return int(math.log2(base) * min(abs(right), 2 * MAX_BITS))
    if how is ast.LShift and isinstance(right, int):
        return _bits(left) + max(right, 0)
    if how is ast.Mult:
        return _bits(left) + _bits(right)
    return max(_bits(left), _bits(right))


def _decimal(digits: str) -> Any:
    digits = digits.replace("_", "").lower()
    if abs(int(digits.partition("e")[2] or 0)) > MAX_EXPONENT:
        raise LimitError(f"the exponent of a decimal is at most {MAX_EXPONENT}")
    return _whole(Fraction(digits))


def _whole(value: Any) -> Any:
    return value.numerator if isinstance(value, Fraction) and value.denominator == 1 else value


def _hashable(value: Any) -> Any:
    if isinstance(value, set):
        return frozenset(value)
    return tuple(map(_hashable, value)) if isinstance(value, tuple) else value


def _bound(target: ast.expr, value: Any) -> Scope:
    match target:
        case ast.Name(name):
            return {name: value}
        case ast.Tuple(parts):
            pairs = zip(parts, value, strict=True)
            return {name: it for pair in pairs for name, it in _bound(*pair).items()}
    raise ValueError("a loop needs a name after `for`")
