"""Keeping the solved rows of a table: where losses are rare, only the words that have some.

Fresh memory can cost more than the sweep that fills it.
"""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grundy.solver.packed.layout import Rows

__all__ = ["KeptRows"]

SMALL_WORDS = 1 << 22  # so many are simply kept
SPARSE_SHARE = 1 / 32  # of all words may be listed, before all are kept


class KeptRows:
    """Rows are all put, in order, before any is read. Those never put are zero."""

    def __init__(self, count: int, words: int) -> None:
        self.count, self.words = count, words
        self._whole: Rows | None = None
        self._parts = [(np.empty(0, dtype=np.int64), np.empty(0, dtype=np.uint64))]
        self._room = count * words * SPARSE_SHARE if count * words > SMALL_WORDS else -1

    def put(self, first: int, rows: Rows) -> None:
        if self._room >= 0:
            places = np.flatnonzero(rows != 0)
            self._parts.append((first * self.words + places, rows.ravel()[places]))
            self._room -= len(places)
            return
        if self._whole is None:
            self._whole = np.zeros((self.count, self.words), dtype=np.uint64)
            while self._parts:
                self._whole.put(*self._parts.pop())
        self._whole[first : first + len(rows)] = rows

    @cached_property
    def _listed(self) -> tuple[NDArray[np.int64], NDArray[np.uint64]]:
        """The places of the words in order, then an end mark; and the words."""
        end = np.array([self.count * self.words]), np.zeros(1, dtype=np.uint64)
        places, words = map(np.concatenate, zip(*self._parts, end, strict=True))
        return places, words

    def words_at(self, row: Any, word: Any) -> NDArray[np.uint64]:
        if self._whole is not None:
            return np.asarray(self._whole[row, word])
        (places, words), wanted = self._listed, row * self.words + word
        found = places.searchsorted(wanted)
        return np.where(places[found] == wanted, words[found], np.uint64(0))

    def between(self, first: int, stop: int) -> Rows:
        if self._whole is not None:
            return self._whole[first:stop]
        (places, words), start = self._listed, first * self.words
        part = slice(*places.searchsorted([start, stop * self.words]))
        rows = np.zeros((stop - first, self.words), dtype=np.uint64)
        rows.put(places[part] - start, words[part])
        return rows
