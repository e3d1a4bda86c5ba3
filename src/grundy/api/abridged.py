"""A worker sends each result with all its answers; this leaves out those already sent."""

from dataclasses import replace
from typing import Any

from grundy.results.result import Result

__all__ = ["abridged", "restored"]


def abridged(solution: Result, before: Result | None) -> Result:
    """Replace with None each answer, or position, that the result `before` already had."""

    def news(answer: Any, old: Any) -> Any:
        if answer is old:
            return None
        return replace(answer, position=None) if answer.position is old.position else answer

    if before is None or len(before.positions) != len(solution.positions):
        return solution
    return replace(solution, positions=tuple(map(news, solution.positions, before.positions)))


def restored(solution: Result, before: Result | None) -> Result:
    def whole(answer: Any, old: Any) -> Any:
        if answer is None:
            return old
        return replace(answer, position=old.position) if answer.position is None else answer

    if before is None or len(before.positions) != len(solution.positions):
        return solution
    return replace(solution, positions=tuple(map(whole, solution.positions, before.positions)))
