"""A job words each result as if the time ended there. These reword one for when it has not."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from grundy.results.claim_check import Check
from grundy.results.result import Result

__all__ = ["INTERRUPTED", "interrupted", "so_far"]

R = TypeVar("R", Result, Check)

TIMED_OUT = "the time ran out"
INTERRUPTED = "the search was interrupted"
RUNNING = "the search is still running"
SHOWN_POSITIONS = 100  # more than a terminal has rows


def interrupted(result: R) -> R:
    return _reworded(result, lambda reason: reason.replace(TIMED_OUT, INTERRUPTED))


def so_far(result: R) -> str:
    """Return the text to show while the search goes on."""
    if isinstance(result, Result):
        result = replace(result, positions=result.positions[:SHOWN_POSITIONS])
    return str(_reworded(result, lambda reason: RUNNING if TIMED_OUT in reason else reason))


def _reworded(result: R, reword: Callable[[str], str]) -> R:
    if isinstance(result, Result):
        answers = (replace(it, note=it.note and reword(it.note)) for it in result.positions)
        result = replace(result, positions=tuple(answers))
    return replace(result, reason=result.reason and reword(result.reason))
