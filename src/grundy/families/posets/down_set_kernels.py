"""The search of `down_set_search.py` as kernels; see `native/words.py`.

A set is `width` words. `sets` has those above each element, then those comparable with each. A slot
of `table` has a position and its nim-value plus 1, or 0 if it is free. A frame of the stack has the
position and two sets to work in.
"""

from typing import Any

from grundy.native.machine_words import Ints, Words, lowest_one

__all__ = ["FRAME", "fill", "move_all"]

FRAME = 3
MIXER = 0x2545F4914F6CDD1D


def _slot(table: Words, position: Words, width: int, mask: int) -> int:
    """Return where the position's slot starts, or the free one that it would get."""
    place = 0
    for i in range(width):
        place = (place ^ position[i]) * MIXER
        place ^= place >> 32
    place = place * MIXER >> 24
    while True:
        start, difference = (place & mask) * (width + 1), 0
        for i in range(width):
            difference |= table[start + i] ^ position[i]
        if difference == 0 or table[start + width] == 0:
            return start
        place += 1


def _known(table: Words, position: Words, width: int, mask: int) -> Any:
    return table[_slot(table, position, width, mask) + width] - 1


def _take_component(near: Words, rest: Words, part: Words, waiting: Words, width: int) -> int:
    """Move one component from `rest` to `part`. Return 0 if nothing is left then."""
    word = -1
    for i in range(width):
        part[i], waiting[i] = rest[i], 0
        if word < 0 and rest[i]:
            word = i
    if word < 0:
        return 0
    waiting[word] = rest[word] & -rest[word]
    rest[word] ^= waiting[word]
    left = 1
    while word >= 0 and left:
        row = near[(64 * word + lowest_one(waiting[word])) * width :]
        waiting[word] &= waiting[word] - 1
        word, left = -1, 0
        for i in range(width):
            waiting[i] |= rest[i] & row[i]
            rest[i] &= ~row[i]
            left |= rest[i]
            if waiting[i]:
                word = i
    for i in range(width):
        part[i] ^= rest[i]
    return left


def _value(
    sets: Words, table: Words, room: Ints, frame: Words, size: int, width: int, mask: int
) -> Any:
    """Return the value of the frame's position, or -1 once the table has no `room`.

    Each call is on a smaller position, so the stack is at most `size` + 1 frames deep.
    """
    value = _known(table, frame, width, mask)
    if value >= 0:
        return value
    rest, taken, child = frame[width:], frame[2 * width :], frame[FRAME * width :]
    near = sets[size * width :]
    for i in range(width):
        rest[i] = frame[i]
    total, more = 0, _take_component(near, rest, child, taken, width)
    if more:
        while True:
            value = _value(sets, table, room, child, size, width, mask)
            if value < 0:
                return -1
            total ^= value
            if more == 0:
                return total
            more = _take_component(near, rest, child, taken, width)
    for i in range(width):
        taken[i] = 0
    for word in range(width):
        elements = frame[word]
        while elements:
            above = sets[(64 * word + lowest_one(elements)) * width :]
            elements &= elements - 1
            for i in range(width):
                child[i] = frame[i] & ~above[i]
            value = _known(table, child, width, mask)
            if value < 0:
                value = _value(sets, table, room, child, size, width, mask)
                if value < 0:
                    return -1
            taken[value >> 6] |= 1 << (value & 63)
    if room[0] == 0:
        return -1
    room[0] -= 1
    word = 0
    while taken[word] == -1:
        word += 1
    total, start = 64 * word + lowest_one(~taken[word]), _slot(table, frame, width, mask)
    for i in range(width):
        table[start + i] = frame[i]
    table[start + width] = total + 1
    return total


def fill(
    after: Ints,
    sets: Words,
    table: Words,
    room: Ints,
    stack: Words,
    size: int,
    width: int,
    mask: int,
) -> int:
    """Put the value after each move into `after`. Return 0 if the table must grow first."""
    for element in range(size):
        for i in range(width):
            whole = -1 if i < width - 1 else (1 << (size & 63)) - 1
            stack[i] = whole & ~sets[element * width + i]
        after[element] = _value(sets, table, room, stack, size, width, mask)
        if after[element] < 0:
            return 0
    return 1


def move_all(table: Words, larger: Words, width: int, slots: int) -> None:
    for slot in range(slots):
        entry = table[slot * (width + 1) :]
        if entry[width]:
            start = _slot(larger, entry, width, 2 * slots - 1)
            for i in range(width + 1):
                larger[start + i] = entry[i]
