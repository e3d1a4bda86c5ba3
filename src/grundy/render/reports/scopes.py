"""Which outer names a statement reads, binds and changes. Python's compiler does the scoping."""

import ast
import copy
import dis
import inspect
import warnings
from collections.abc import Iterator
from types import CodeType
from typing import NamedTuple

__all__ = ["Names", "names_of"]

_COMPREHENSIONS = ("<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")
_MUTATORS = frozenset(
    [
        "add",
        "append",
        "clear",
        "difference_update",
        "discard",
        "extend",
        "insert",
        "intersection_update",
        "pop",
        "popitem",
        "remove",
        "reverse",
        "setdefault",
        "sort",
        "symmetric_difference_update",
        "update",
    ]
)


class Names(NamedTuple):
    """The outer names of a statement. The last two fields count when its functions are called."""

    read: set[str]
    bound: set[str]
    changed: set[str]
    read_later: set[str]
    changed_later: set[str]


def names_of(statement: ast.stmt) -> Names:
    names = Names(set(), set(), set(), set(), set())
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        module = ast.Module([_Standalone().visit(copy.deepcopy(statement))], [])
        try:
            code = compile(ast.unparse(module), "<statement>", "exec", dont_inherit=True)
        except SyntaxError:  # such as `return`, which gives no name a value
            return names
    _gather(code, names, is_top=True, is_later=False)
    for name in _mutated(statement):
        if name in names.read:
            names.changed.add(name)
        elif name in names.read_later:
            names.changed_later.add(name)
    return names


class _Standalone(ast.NodeTransformer):
    """Lets a function compile without the one around it."""

    def visit_Nonlocal(self, node: ast.Nonlocal) -> ast.Global:
        return ast.Global(node.names)


def _gather(code: CodeType, names: Names, *, is_top: bool, is_later: bool) -> None:
    own: set[str] = set()  # in the body of a class, its attributes so far
    for step in dis.get_instructions(code):
        if step.opname == "LOAD_GLOBAL" or (step.opname == "LOAD_NAME" and step.argval not in own):
            (names.read_later if is_later else names.read).add(step.argval)
        elif step.opname == "STORE_NAME":
            (names.bound if is_top else own).add(step.argval)
        elif step.opname == "STORE_GLOBAL":
            (names.changed_later if is_later else names.bound).add(step.argval)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            is_function = bool(inner.co_flags & inspect.CO_OPTIMIZED)
            is_called = is_function and inner.co_name not in _COMPREHENSIONS
            _gather(inner, names, is_top=False, is_later=is_later or is_called)


def _mutated(statement: ast.stmt) -> Iterator[str]:
    """Yield `x` for each `x[i] = ...`, `x.a = ...` and `x.append(...)`."""
    for node in ast.walk(statement):
        match node:
            case ast.Subscript(owner, _, ast.Store() | ast.Del()) | ast.Attribute(
                owner, _, ast.Store() | ast.Del()
            ):
                pass
            case ast.Call(ast.Attribute(owner, method)) if method in _MUTATORS:
                pass
            case _:
                continue
        while isinstance(owner, ast.Subscript | ast.Attribute):
            owner = owner.value
        if isinstance(owner, ast.Name):
            yield owner.id
