"""Finding the syntax tree of a function, and making sure that it is the code that runs."""

import __future__

import ast
import linecache
import sys
import warnings
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType, FunctionType
from typing import TypeAlias

from grundy.limits.magics import magic_cells

__all__ = ["Definition", "definition_of", "text_of"]

Definition: TypeAlias = ast.FunctionDef | ast.Lambda


def definition_of(function: FunctionType) -> Definition | None:
    """Return the tree of `function`, or None unless some known text compiles to its bytecode."""
    code = function.__code__
    for text in _texts(function):
        if (found := _find(text, code)) is not None:
            return found
    return None


def text_of(function: FunctionType) -> str | None:
    """Return the file or cell that has the tree of `function`."""
    return next((text for text in _texts(function) if _find(text, function.__code__)), None)


def _texts(function: FunctionType) -> Iterator[str]:
    filename = function.__code__.co_filename
    yield "".join(linecache.getlines(filename, function.__globals__))
    if not filename.startswith("<"):
        linecache.checkcache(filename)
        yield "".join(linecache.getlines(filename))
    elif "-c" in sys.orig_argv[:-1]:
        yield sys.orig_argv[sys.orig_argv.index("-c") + 1]
    if filename == "<stdin>":
        yield from _typed_blocks()
    if filename.startswith("<"):
        yield from magic_cells()


def _typed_blocks() -> Iterator[str]:
    """Yield the statements typed at the prompt, newest first: before 3.13 only history has them."""
    if (readline := sys.modules.get("readline")) is None:
        return
    block: list[str] = []
    for index in range(readline.get_current_history_length(), 0, -1):
        line = readline.get_history_item(index) or ""
        if block and not block[0][0].isspace() and not line.startswith("@"):
            block = []
        block.insert(0, line or " ")
        if not block[0][0].isspace():
            yield "\n".join(block)


@lru_cache(maxsize=256)
def _find(text: str, code: CodeType) -> Definition | None:
    flags = code.co_flags & __future__.annotations.compiler_flag
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            tree = ast.parse(text)
        except (SyntaxError, ValueError):
            return None
        # A notebook compiles each statement alone, and that can give other bytecode.
        for unit in (tree, *(ast.Module([statement], []) for statement in tree.body)):
            try:
                compiled = compile(unit, code.co_filename, "exec", flags, dont_inherit=True)
            except SyntaxError:
                continue
            twins = [c for c in _codes(compiled) if _behaviour(c) == _behaviour(code)]
            if twins:
                twin = min(twins, key=lambda c: abs(c.co_firstlineno - code.co_firstlineno))
                return _node_of(twin, unit)
    return None


def _codes(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _codes(constant)


def _behaviour(code: CodeType) -> tuple[object, ...]:
    constants = [
        _behaviour(c)
        if isinstance(c, CodeType)
        else (type(c), c if type(c) is not tuple else repr(c))
        for c in code.co_consts
    ]
    return code.co_name, code.co_code, code.co_names, code.co_varnames, code.co_freevars, constants


def _node_of(code: CodeType, tree: ast.AST) -> Definition | None:
    spans = [
        ((line, column or 0), (end_line or line, end_column or 0))
        for line, end_line, column, end_column in code.co_positions()
        if line is not None and end_column
    ]
    found: list[Definition] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            first = min([node.lineno, *(part.lineno for part in node.decorator_list)])
            if node.name == code.co_name and first == code.co_firstlineno:
                return node
        elif isinstance(node, ast.Lambda) and node.lineno == code.co_firstlineno:
            start, end = (node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset)
            if code.co_name == "<lambda>" and all(start <= a and b <= end for a, b in spans):
                found.append(node)
    # The walk goes outside in, so the last is the innermost; without columns it must be alone.
    return found[-1] if found and (spans or len(found) == 1) else None
