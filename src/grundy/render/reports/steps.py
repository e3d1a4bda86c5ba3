"""The statements of a file, cut so small that each can be shown without its neighbours."""

import ast
import copy
import itertools
import textwrap
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from grundy.render.reports.scopes import Names, names_of

__all__ = ["Step", "split", "steps_of", "text_with"]

_BLOCKS = ("body", "handlers", "cases", "orelse", "finalbody")
_COMPOUND = (ast.If, ast.For, ast.While, ast.With, ast.Try, ast.Match)
_CLAUSES = (ast.ExceptHandler, ast.match_case)


@dataclass(eq=False)
class Step:
    """A simple statement, a definition, or the heading of the block that others are `inside`."""

    node: ast.AST
    inside: "Step | None"
    depth: int  # how many functions are around it

    @property
    def is_heading(self) -> bool:
        return isinstance(self.node, _COMPOUND + _CLAUSES)

    @cached_property
    def names(self) -> Names:
        node = _emptied(self.node) if self.is_heading else self.node
        if isinstance(node, ast.ExceptHandler):
            node = ast.Try([ast.Expr(ast.Name("print"))], [node], [], [])
        elif isinstance(node, ast.match_case):
            node = ast.Match(ast.Name("print"), [node])
        assert isinstance(node, ast.stmt)
        return names_of(ast.fix_missing_locations(node))


def _first_line(node: ast.stmt) -> int:
    return min(it.lineno for it in (node, *getattr(node, "decorator_list", ())))


def steps_of(block: Sequence[ast.AST], depth: int, inside: Step | None = None) -> Iterator[Step]:
    """Yield them in order. In the blocks of compound statements, assignments are split in place."""
    for node in block:
        yield (step := Step(node, inside, depth))
        if step.is_heading:
            for field in _BLOCKS:
                if inner := getattr(node, field, None):
                    inner[:] = split(inner)
                    yield from steps_of(inner, depth, step)


def split(block: Sequence[ast.stmt]) -> list[ast.stmt]:
    """Return the block with `a, b = 1, 2` as two statements, wherever that means the same."""
    return [part for statement in block for part in _parts(statement)]


def _parts(node: ast.stmt) -> list[ast.stmt]:
    pairs: list[tuple[ast.expr, ast.expr]]
    match node:
        case ast.Assign([_, _, *_] as targets, ast.Constant() | ast.Tuple() as value):
            pairs = [(target, value) for target in targets]
        case ast.Assign(
            [ast.Tuple(targets) | ast.List(targets)], ast.Tuple(values) | ast.List(values)
        ) if not any(isinstance(it, ast.Starred) for it in values):
            pairs = _unpacked(targets, values)
        case _:
            return [node]
    parts = [ast.Assign([target], value, lineno=0) for target, value in pairs]
    names = [*map(names_of, parts)]
    if any(early.bound & late.read for early, late in itertools.combinations(names, 2)):
        return [node]
    return split(parts)


def _unpacked(targets: list[ast.expr], values: list[ast.expr]) -> list[tuple[ast.expr, ast.expr]]:
    for i, target in enumerate(targets):
        if isinstance(target, ast.Starred):
            stop = len(values) - len(targets) + i + 1
            targets = [*targets[:i], target.value, *targets[i + 1 :]]
            values = [*values[:i], ast.List(values[i:stop]), *values[stop:]]
    return [*zip(targets, values, strict=False)]


def _emptied(node: ast.AST) -> ast.AST:
    """Return the heading alone."""
    return _pruned(node, ())


def _pruned(node: ast.AST, kept: Collection[ast.AST]) -> ast.AST:
    if not isinstance(node, _COMPOUND + _CLAUSES):
        return node
    pruned = copy.copy(node)
    for field in _BLOCKS:
        if hasattr(node, field):
            inner = [
                _pruned(child, kept)
                for child in getattr(node, field)
                if child in kept or isinstance(child, _CLAUSES)
            ]
            is_needed = field == "body" or (field == "finalbody" and not vars(node)["handlers"])
            setattr(pruned, field, inner or ([ast.Expr(ast.Constant(...))] if is_needed else []))
    return pruned


def text_with(step: Step, kept: Collection[Step], source: str) -> str:
    """Return a statement as it was written, or with only the parts of it that are `kept`."""
    node = step.node
    assert isinstance(node, ast.stmt)
    if step.is_heading or not node.lineno:
        return ast.unparse(_pruned(node, {it.node for it in kept}))
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        lines = source.split("\n")[_first_line(node) - 1 : node.end_lineno]
        return textwrap.dedent("\n".join(lines))
    return ast.get_source_segment(source, node) or ast.unparse(node)
