"""Which kinds of option the rules name, found without running them."""

from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

from grundy.rules.vocabulary import Again, Chance, Score, Sum

__all__ = ["words_in"]


def words_in(function: FunctionType) -> frozenset[type]:
    """Return which of Again, Score, Chance and Sum a function or its helpers name."""
    found: set[Any] = set()
    seen, waiting = {function}, [function]
    while waiting:
        for value in _named_by(waiting.pop()):
            if any(value is word for word in (Again, Score, Chance, Sum)):
                found.add(value)
            for helper in _functions_of(value):
                if helper not in seen and len(seen) < 500:
                    seen.add(helper)
                    waiting.append(helper)
    return frozenset(found)


def _functions_of(value: object) -> Iterator[FunctionType]:
    """Look through `functools.cache` and `@game`; functions of `_LIBRARIES` are left out."""
    for one in (value, *(getattr(value, "__dict__", {}).get(k) for k in _WRAPPED)):
        if (
            isinstance(one, FunctionType)
            and str(one.__module__).partition(".")[0] not in _LIBRARIES
        ):
            yield one


_WRAPPED = ("__wrapped__", "function")
_LIBRARIES = {"numpy", "sympy", "networkx", "random", "functools", "typing"}


def _named_by(function: FunctionType) -> Iterator[object]:
    names = {*_names(function.__code__)}
    values = [function.__globals__[name] for name in names if name in function.__globals__]
    for cell in function.__closure__ or ():
        try:
            values.append(cell.cell_contents)
        except ValueError:  # it is not bound yet
            continue
    for value in values:
        yield value
        if isinstance(value, ModuleType):
            yield from (vars(value)[name] for name in names if name in vars(value))


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
