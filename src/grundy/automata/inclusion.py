"""Finding a word that one automaton accepts and some nondeterministic ones do not.

Their subsets are never all built. If a set of their states leads to no such word, then neither does
a larger one, so the search keeps only the least sets (De Wulf, Doyen, Henzinger and Raskin's
antichains).
"""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from grundy.automata.automaton import Automaton, Numbers
from grundy.automata.constructions import Allowance, followed, padded_start
from grundy.limits.fuel import spend

__all__ = ["uncovered_word"]

LETTER_PRICE, SET_PRICE, WORD_PRICE = 2_000, 20_000, 3

_Word = tuple[int, "_Word"] | None  # the last letter, and those before it


def uncovered_word(
    wanted: Automaton, covers: Sequence[Automaton], allowance: Allowance
) -> list[tuple[int, ...]] | None:
    """All have the same tracks. A cover also accepts what it would after more zeros."""
    firsts = np.cumsum([0, *(cover.size for cover in covers)])
    parts = [
        (c.sources + n, c.letters, c.targets + n) for c, n in zip(covers, firsts, strict=False)
    ]
    columns, accepting = zip(*parts, strict=True), np.concatenate([c.accepting for c in covers])
    union = Automaton.of(wanted.tracks, wanted.radix, map(np.concatenate, columns), accepting)
    start = np.concatenate(
        [padded_start(c, allowance) + n for c, n in zip(covers, firsts, strict=False)]
    )
    waiting: list[tuple[int, int, int, Numbers, _Word]] = [(0, 0, 0, start, None)]
    kept: dict[int, _Antichain] = defaultdict(lambda: _Antichain(union.size))
    seen: set[tuple[int, bytes]] = set()
    stored = 0
    while waiting:
        _, _, state, subset, word = heapq.heappop(waiting)
        if wanted.accepting[state] and not union.accepting[subset].any():
            return [wanted.column(letter) for letter in _letters(word)][::-1]
        if not kept[state].adds(subset):
            continue
        letters, reached = followed(union, subset * 0, subset, 1)
        own = slice(*wanted.offsets[state : state + 2])
        ends = (
            np.searchsorted(letters, wanted.letters[own], side).tolist()
            for side in ("left", "right")
        )
        steps = wanted.letters[own].tolist(), wanted.targets[own].tolist(), *ends
        for letter, target, first, last in zip(*steps, strict=True):
            if (key := (target, reached[first:last].tobytes())) not in seen:
                seen.add(key)
                after, stored = np.frombuffer(key[1], dtype=np.int64), stored + last - first
                heapq.heappush(waiting, (last - first, len(seen), target, after, (letter, word)))
        spend(LETTER_PRICE * len(steps[0]))
        allowance.require(len(seen), stored)
    return None


def _letters(word: _Word) -> Iterator[int]:
    while word:
        letter, word = word
        yield letter


class _Antichain:
    def __init__(self, size: int) -> None:
        self._size, self._count = -(-size // 64) * 64, 0
        self._rows: NDArray[np.uint64] = np.zeros((4, self._size // 64), dtype=np.uint64)

    def adds(self, subset: Numbers) -> bool:
        """Keep a set, unless it includes one that is kept; tell whether it is kept."""
        flags = np.zeros(self._size, dtype=bool)
        flags[subset] = True
        row = np.packbits(flags).view(np.uint64)
        spend(SET_PRICE + WORD_PRICE * self._count * len(row))
        if not (self._rows[: self._count] & ~row).any(axis=1).all():
            return False
        if self._count == len(self._rows):
            self._rows = np.concatenate([self._rows, self._rows])
        self._rows[self._count], self._count = row, self._count + 1
        return True
