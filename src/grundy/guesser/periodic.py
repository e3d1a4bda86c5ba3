"""Formulas in one coordinate: a period, and what comes before it."""

import numpy as np
from numpy.typing import NDArray

from grundy.guesser.features import length
from grundy.logic.arithmetic import mod
from grundy.logic.arrays import Mask
from grundy.logic.conditions import all_of, among, any_of, choose, ge, negate
from grundy.logic.terms import Expr, var

__all__ = ["fit_periodic"]

MAX_SPAN = 1 << 26
MAX_PIECES = 3
SHARES = (2, 8, 32)  # a piece must repeat through the last half, eighth, ... of its range
MAX_LISTED = 10_000
LONG = 12.0
UNSEEN = 2


def fit_periodic(name: str, numbers: NDArray[np.int64], labels: Mask) -> Expr | None:
    """Return a condition that fits, if the labels repeat through the last half of their range."""
    low, high = int(numbers.min()), int(numbers.max())
    if high - low > min(MAX_SPAN, 1_000 * len(numbers)):
        return None
    row = np.full(high - low + 1, UNSEEN, dtype=np.uint8)
    row[numbers - low] = labels
    return _fit(var(name), low, row, MAX_PIECES, share=2)


def _fit(n: Expr, low: int, row: NDArray[np.uint8], pieces: int, share: int) -> Expr | None:
    tail = row[-max(2, len(row) // share) :].tobytes()
    period = tail.find(tail[: len(tail) // 2], 1)
    if period < 1 or tail[period:] != tail[:-period]:
        return None
    cycle = np.roll(row[-period:], (low + len(row)) % period)
    true, false = np.flatnonzero(cycle == 1), np.flatnonzero(cycle == 0)
    # Remainders that never occur are free, and may allow a shorter period.
    period = next(
        p
        for p in range(1, period + 1)
        if period % p == 0 and not np.intersect1d(true % p, false % p).size
    )
    is_true = np.zeros(period, dtype=bool)
    is_true[true % period] = True
    if (repeating := _cycle(n, is_true, pieces)) is None:
        return None
    wrong = np.flatnonzero((row != UNSEEN) & (row != is_true[(np.arange(len(row)) + low) % period]))
    if not wrong.size:
        return repeating
    start, head = int(wrong[-1]) + 1, row[: wrong[-1] + 1]
    is_late = ge(n, low + start)
    found = []
    if len(wrong) < MAX_LISTED:
        added, removed = (among(n, (wrong[row[wrong] == label] + low).tolist()) for label in (1, 0))
        found.append(any_of((added, all_of((repeating, negate(removed))))))
    if start < MAX_LISTED:
        early = among(n, (np.flatnonzero(head == 1) + low).tolist())
        found.append(any_of((early, all_of((is_late, repeating)))))
    if pieces > 1:
        for part in SHARES:
            if (before := _fit(n, low, head, pieces - 1, part)) is not None:
                found.append(choose(is_late, repeating, before))
    return min(found, key=length, default=None)


def _cycle(n: Expr, is_true: Mask, pieces: int) -> Expr | None:
    """Return a condition on the remainder: a list, or pieces with shorter periods of their own."""
    remainder, is_mostly_true = mod(n, len(is_true)), 2 * is_true.sum() > len(is_true)
    found = []
    if len(rare := np.flatnonzero(is_true ^ is_mostly_true)) < MAX_LISTED:
        listed = among(remainder, rare.tolist())
        found.append(negate(listed) if is_mostly_true else listed)
    if pieces > 1 and not (found and length(found[0]) <= LONG):
        for share in SHARES:
            if (inner := _fit(remainder, 0, is_true.view(np.uint8), pieces - 1, share)) is not None:
                found.append(inner)
    return min(found, key=length, default=None)
