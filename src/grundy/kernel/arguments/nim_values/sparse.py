"""Sparse spaces: telling the values of an octal game into common and rare ones.

Two heaps with common values never make an option with a common value, so the few rare heaps give
all such options. A value is common if its bits under a mask have odd parity. Where all splits take
counts of one parity, the heap's own parity may be a further bit. Any mask is right, and a good one
is fast.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from grundy.model.views.octal_form import Octal
from grundy.native.machine_words import Bytes, Ints, Shorts, lowest_one, mark_lanes

__all__ = [
    "HEAPS",
    "PITCH",
    "SPAN",
    "common_values",
    "has_split",
    "mark_block",
    "mark_others",
    "rare_heaps",
    "split_rows",
]

SPAN = 1 << 12  # values stay below this power of two
HEAPS = 16  # whose options are marked at once
PITCH = SPAN + 64  # between their rows of marks
SMALL = 256  # heaps from HEAPS up to this count as rare: their splits give most rare options
MASKS = 1 << 10


def common_values(form: Octal, values: NDArray[Any]) -> NDArray[np.uint8]:
    """Return, by the parity of the heap and by value, 1 for what is common under the best mask."""
    span = 1 << int(values.max()).bit_length()
    counts = np.array([np.bincount(values[odd::2], minlength=span) for odd in (0, 1)])
    parities = {taken % 2 for taken in form.splits}
    flips = np.array([(0, 0)])
    if len(parities) == 1:
        flips = np.array([(0, 0), (min(parities), 1 - min(parities))])
    is_odd = np.bitwise_count(np.arange(min(span, MASKS))[:, None] & np.arange(span)) & 1
    odd = (is_odd @ counts.T)[:, None]
    mask, flip = divmod(
        int(np.where(flips, counts.sum(axis=1) - odd, odd).sum(axis=2).argmax()), len(flips)
    )
    return np.asarray(np.bitwise_count(np.arange(SPAN) & mask) & 1 ^ flips[flip][:, None], np.uint8)


def rare_heaps(common: NDArray[np.uint8], values: NDArray[Any]) -> NDArray[np.int64]:
    each = (2 * np.flatnonzero(common[odd].take(values[odd::2]) == 0) + odd for odd in (0, 1))
    return np.union1d(np.concatenate([*each]), np.arange(HEAPS, min(SMALL, len(values))))


def split_rows(form: Octal) -> NDArray[np.int64]:
    """Return for each split what it takes, the least part, and 1 if the parts must differ."""
    return np.array([(k, least, k in form.unequal) for k, least in form.splits.items()], np.int64)


def mark_block(seen: Bytes, values: Shorts, rare: Ints, count: int, n: int, split: Ints) -> int:
    """For HEAPS heaps from n on, mark the splits with those rare parts that serve them all.

    No value from n on is read. Returns the range of those parts in `rare`, as two halves of a word.
    """
    rest, first = n - split[0], 0
    while count and rare[count - 1] > rest - split[1]:
        count -= 1
    while first < count and rare[first] < max(split[1], HEAPS):
        first += 1
    if split[2] and count > first and 2 * rare[count - 1] >= rest:
        count = _before_half(rare, first, count, rest)
    if first < count:  # each load is made before the stores of the part before it
        options = values[rest - rare[first] :][0 : 0 + HEAPS] ^ values[rare[first]]
        for i in range(first, count):
            part = rare[min(i + 1, count - 1)]
            following = values[rest - part :][0 : 0 + HEAPS] ^ values[part]
            mark_lanes(seen, options, PITCH)
            options = following
    return first << 32 | count


def _before_half(rare: Ints, first: int, count: int, rest: int) -> int:
    """Return where the first part is that would be half of one of the heaps, or `count`."""
    for i in range(first, count):
        if 2 * rare[i] >= rest and 2 * rare[i] < rest + HEAPS:
            return i
    return count


def mark_others(
    seen: Bytes, values: Shorts, rare: Ints, count: int, n: int, split: Ints, done: int
) -> None:
    """For one heap, mark the splits with the rare parts outside the range that is `done`."""
    rest, i = n - split[0], 0
    while i < count:
        if i == done >> 32:
            i = done & 0xFFFF_FFFF
        if (
            i < count
            and min(rare[i], rest - rare[i]) >= split[1]
            and not (split[2] and 2 * rare[i] == rest)
        ):
            seen[values[rare[i]] ^ values[rest - rare[i]]] = 1
        i += 1


def has_split(
    value: int, values: Shorts, mirrored: Shorts, n: int, splits: Ints, count: int
) -> int:
    """Tell whether some split of n has this value. `mirrored[-i]` is `values[i]`."""
    for i in range(0, 3 * count, 3):
        others, last = mirrored[splits[i] - n :], (n - splits[i] - splits[i + 2]) >> 1
        for part in range(splits[i + 1], last + 1, 64):
            found = values[part : part + 64] ^ others[part : part + 64] == value
            if found and part + lowest_one(found) <= last:
                return 1
    return 0
