"""Subtraction games: one heap, and a finite set of amounts that may be taken."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from grundy.catalog.entry import Entry, Known
from grundy.errors import GrundyError, shorten
from grundy.rules.definition import game

__all__ = ["ENTRY"]


@game
def subtract(n: int, *, moves: tuple[int, ...] = (1, 3, 4)) -> Iterator[int]:
    """Take one of the amounts from a heap of n. Who cannot move loses. Also as subtract:1,3,4"""
    for taken in moves:
        if taken <= n:
            yield n - taken


def _prepare(moves: Any) -> tuple[tuple[str, ...], dict[str, Any]]:
    amounts = (moves,) if isinstance(moves, int) else moves
    is_listed = isinstance(amounts, tuple | list | set | frozenset | range)
    if not is_listed or not all(type(taken) is int and taken > 0 for taken in amounts):
        raise GrundyError(f"moves must be positive integers such as 1,3,4, not {shorten(moves)}")
    return ("n",), {"moves": amounts if isinstance(amounts, range) else tuple(sorted(set(amounts)))}


ENTRY = Entry(
    replace(subtract, prepare=_prepare),
    (
        Known("n % 4 != 0", "Bachet's game", {"moves": (1, 2, 3)}),
        Known("n % 7 not in (0, 2)", "brute force", {"moves": (1, 3, 4)}),
        Known("n % 7 >= 2", "HackerRank, Game of Stones", {"moves": (2, 3, 5)}),
    ),
)
