"""The letters that the rules of a game on words can tell apart."""

from collections.abc import Iterable
from typing import TypeAlias

__all__ = ["MAX_LETTERS", "Alphabet", "numbered", "spelled"]

Alphabet: TypeAlias = tuple[str | None, ...]
"""None, which comes last, stands for every other letter."""

MAX_LETTERS = 7


def spelled(alphabet: Alphabet, cells: Iterable[int]) -> str:
    stand_in = next(letter for letter in "0abcdefgh" if letter not in alphabet)
    return "".join(alphabet[cell] or stand_in for cell in cells)


def numbered(alphabet: Alphabet, word: str) -> list[int] | None:
    """Return the numbers of a word's letters, or None if the alphabet lacks one."""
    numbers = {letter: i for i, letter in enumerate(alphabet)}
    other = numbers.get(None, -1)
    cells = [numbers.get(letter, other) for letter in word]
    return None if -1 in cells else cells
