"""The code under IPython's `%%time` and the like, which has no file and no cell of its own."""

import ast
import linecache
import sys
from contextlib import suppress

__all__ = ["from_parent", "magic_cells"]

from_parent: list[str] = []
"""In a worker that is no fork: what `magic_cells` gave in the notebook."""


def magic_cells() -> list[str]:
    """Return each such piece of code, newest first.

    IPython turns a magic into a call with the code as its last argument, and keeps that text.
    """
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is None:
        return from_parent
    cells: list[str] = []
    for name in reversed([*linecache.cache]):
        text = "".join(linecache.getlines(name))
        if "get_ipython().run_" in text:
            with suppress(SyntaxError):
                cells += map(shell.transform_cell, _arguments(ast.parse(text)))
    return cells


def _arguments(tree: ast.Module) -> list[str]:
    found = []
    for node in ast.walk(tree):
        match node:
            case ast.Call(
                ast.Attribute(_, "run_cell_magic" | "run_line_magic"), [*_, ast.Constant(str(code))]
            ):
                found.append(code)
    return found
