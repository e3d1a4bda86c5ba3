"""Formulas in one coordinate: a period, and what comes before it."""

import numpy as np
from numpy.typing import NDArray

from grundy.guesser.features import length
from grundy.logic.arithmetic import mod
from grundy.logic.arrays import Mask
from grundy.logic.conditions import all_of, among, any_of, choose, ge, negate
from grundy.logic.terms import Expr, subterms, var

__all__ = ["fit_periodic", "is_plain"]

MAX_SPAN = 1 << 26
MAX_PIECES = 3
SHARES = (2, 8, 32)  # a piece must repeat through the last half, eighth, ... of its range
MAX_LISTED = 10_000
SHORT, LONG = 7.0, 12.0
UNSEEN = 2


def fit_periodic(name: str, numbers: NDArray[np.int64], labels: Mask) -> Expr | None:
    """Return a condition that fits, if the labels repeat through the last half of their range."""
    low, high = int(numbers.min()), int(numbers.max())
    if high - low > min(MAX_SPAN, 1_000 * len(numbers)):
        return None
    row = np.full(high - low + 1, UNSEEN, dtype=np.uint8)
    row[numbers - low] = labels
    return _fit(var(name), low, row, MAX_PIECES, share=2)


def is_plain(fitted: Expr) -> bool:
    """Tell whether it is short, or is a short cycle with one short test for its exceptions."""
    tests = [term for term in subterms(fitted) if term.op in ("in", "ge")]
    return length(fitted) <= SHORT or (len(tests) == 2 and max(map(length, tests)) <= SHORT)


def _fit(n: Expr, low: int, row: NDArray[np.uint8], pieces: int, share: int) -> Expr | None:
    tail = row[-max(2, len(row) // share) :].tobytes()
    period = tail.find(tail[: len(tail) // 2], 1)
    if period < 1 or tail[period:] != tail[:-period]:
        return None
    cycle = np.roll(row[-period:], (low + len(row)) % period)
    fitted = _with_head(n, low, row, _folded(cycle), pieces)
    if fitted is None or length(fitted) <= SHORT:
        return fitted
    # A remainder that occurs only before the period sets in can be listed in place of exceptions.
    early = (np.flatnonzero(row == 1) + low) % period
    if not (free := early[cycle[early] == UNSEEN]).size:
        return fitted
    cycle[free] = 1
    other = _with_head(n, low, row, _folded(cycle), pieces)
    return fitted if other is None else min(fitted, other, key=length)


def _folded(cycle: NDArray[np.uint8]) -> Mask:
    """Return the true remainders of the least period. Those that never occur are free."""
    for period in range(1, len(cycle)):
        if len(cycle) % period == 0:
            turns = cycle.reshape(-1, period)
            is_true: Mask = np.logical_or.reduce(turns == 1)
            if not (is_true & (turns == 0)).any():
                return is_true
    return np.equal(cycle, 1)


def _with_head(
    n: Expr, low: int, row: NDArray[np.uint8], is_true: Mask, pieces: int
) -> Expr | None:
    """Return a condition for these true remainders, mended where the row starts otherwise."""
    period = len(is_true)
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
