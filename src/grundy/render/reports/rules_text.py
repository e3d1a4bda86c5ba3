"""The text of a game's rules: its function, and what that uses from the same file.

The page is published, so nothing else may be on it. Each name that the rules read is followed back
to the statements that gave it the value that it then has.
"""

import ast
from collections.abc import Hashable, Iterator, Mapping
from contextlib import suppress
from types import FunctionType
from typing import Any

from grundy.limits.source_text import definition_of, text_of
from grundy.render.reports.steps import Step, split, steps_of, text_with
from grundy.rules.definition import Game

__all__ = ["rules_text"]

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def rules_text(game: Game) -> str | None:
    """Return None where the source is lost, or where the game is an object and has no function."""
    function = game.function
    if function.__module__ == Game.__module__:
        return None
    source, definition = text_of(function), definition_of(function)
    if source is None or definition is None:
        return None
    steps, root = _steps_around(ast.parse(source), definition, function)
    kept = _Uses(steps, function.__globals__).of(root)
    shown = (
        step
        for step in steps
        if step in kept
        and step.inside is None
        and not isinstance(step.node, ast.Import | ast.ImportFrom | ast.Global)
    )
    return "\n\n".join(text_with(step, kept, source).rstrip() for step in shown)


def _steps_around(
    tree: ast.Module, definition: ast.FunctionDef | ast.Lambda, function: FunctionType
) -> tuple[list[Step], Step]:
    """Return the steps of the file and of each function around the rules, and that of the rules."""

    def is_rules(node: ast.AST) -> bool:
        place = getattr(node, "lineno", None), getattr(node, "col_offset", None)
        return type(node) is type(definition) and place == (
            definition.lineno,
            definition.col_offset,
        )

    is_script = function.__globals__.get("__name__") == "__main__"
    steps: list[Step] = []
    block, depth = [it for it in tree.body if is_script or not _is_main_block(it)], 0
    while True:
        steps += (own := [*steps_of(split(block), depth)])
        root = next(it for it in reversed(own) if any(map(is_rules, ast.walk(it.node))))
        if is_rules(root.node) or not isinstance(root.node, _DEFINITIONS):
            return steps, root
        if not any(is_rules(node) for it in root.node.body for node in ast.walk(it)):
            return steps, root  # a lambda in a decorator or a default
        steps.remove(root)
        block, depth = [*_parameters(root.node), *root.node.body], depth + 1


def _is_main_block(node: ast.stmt) -> bool:
    tests = ("__name__ == '__main__'", "'__main__' == __name__")
    return isinstance(node, ast.If) and ast.unparse(node.test) in tests and not node.orelse


def _parameters(node: ast.AST) -> Iterator[ast.stmt]:
    """Like an import, a parameter hides an outer name, and is not shown."""
    if isinstance(node, ast.FunctionDef):
        for part in ast.walk(node.args):
            if isinstance(part, ast.arg):
                yield ast.Import([ast.alias(part.arg)])


class _Uses:
    """Finds the steps that the rules depend on.

    A *time* is the index of a step; the rules run after the last, with these `values`.
    """

    def __init__(self, steps: list[Step], values: Mapping[str, Any]) -> None:
        self._steps, self._values = steps, values
        self._times = {step: time for time, step in enumerate(steps)}
        self._seen: set[tuple[Step, int]] = set()

    def of(self, root: Step) -> set[Step]:
        pending = [(root, len(self._steps))]
        while pending:
            if (use := pending.pop()) not in self._seen:
                self._seen.add(use)
                pending += self._needs(*use)
        return {step for step, _ in self._seen}

    def _needs(self, step: Step, called: int) -> Iterator[tuple[Step, int]]:
        """Yield what a step needs, if the functions in it are `called` at that time."""
        time = self._times[step]
        if not self._makes_code(step):
            called = time
        if step.inside:
            yield step.inside, time
        if isinstance(step.node, ast.For | ast.While):
            yield from ((it, time) for it in self._exits(step))
        for names, when in ((step.names.read, time), (step.names.read_later, called)):
            for name in names:
                found = [*self._sources(name, when, step)]
                if not found and when == called:  # it was called later after all
                    found = [*self._sources(name, len(self._steps), step)]
                yield from ((source, called) for source in found)

    def _makes_code(self, step: Step) -> bool:
        if isinstance(step.node, _DEFINITIONS) or step.depth or not step.names.bound:
            return isinstance(step.node, _DEFINITIONS) or bool(step.names.read_later)
        return any(_holds_code(self._values.get(name)) for name in step.names.bound)

    def _exits(self, loop: Step) -> Iterator[Step]:
        for step in self._steps:
            if isinstance(step.node, ast.Break | ast.Continue) and loop in _headings(step):
                yield step

    def _sources(self, name: str, time: int, reader: Step) -> Iterator[Step]:
        """Yield the steps that may have made the value of a name at that time, latest first."""
        around = _headings(reader)
        loops = [it for it in around if isinstance(it.node, ast.For | ast.While)]
        for step in self._steps[time:]:  # an earlier turn of a loop has run these too
            is_in_loop = any(loop in _headings(step) for loop in loops)
            if is_in_loop and name in step.names.bound | step.names.changed:
                yield step
        is_final = time == len(self._steps)
        for step in reversed(self._steps[:time]):
            if step.depth > reader.depth:
                continue
            if name in step.names.bound:
                is_current = self._is_current(step, name) if is_final else None
                if is_current is False:
                    continue
                yield step
                is_final = is_final and name not in step.names.read
                is_sure = step.inside is None or step.inside in around
                if is_current or is_sure:
                    return
            elif name in step.names.changed or self._calls_to_change(step, name):
                is_final = False
                yield step

    def _is_current(self, step: Step, name: str) -> bool | None:
        """Tell whether a step sets the value that the name has now; None unless it is a literal."""
        if step.depth or any(name in it.names.changed_later for it in self._steps):
            return None
        match step.node:
            case ast.Assign([ast.Name()], value) | ast.AnnAssign(
                ast.Name(), _, ast.expr() as value
            ):
                with suppress(ValueError, TypeError, KeyError):
                    literal = ast.literal_eval(value)
                    if literal == self._values[name]:
                        return True
                    return False if isinstance(literal, Hashable) else None  # a list may grow
        return None

    def _calls_to_change(self, step: Step, name: str) -> bool:
        match step.node:
            case ast.Expr(ast.Call(ast.Name(called))):
                definitions = (it for it in self._steps if called in it.names.bound)
                return any(name in it.names.changed_later for it in definitions)
        return False


def _headings(step: Step) -> list[Step]:
    return [step.inside, *_headings(step.inside)] if step.inside else []


def _holds_code(value: object) -> bool:
    if isinstance(value, dict):
        value = [*value.values()]
    if isinstance(value, list | tuple):
        return any(map(callable, value))
    return callable(value)
