"""What the search kernels ask of a player's live sets: those that can still be completed in time.

Routines reorder `sets[:count]` and never change it, so a caller's own prefix stays valid.
"""

from grundy.families.boards.memory import ALL_URGENT, COVERED, SPENT, URGENT
from grundy.native.machine_words import Words, lowest_one

__all__ = ["can_be_stopped", "clear", "count_ones", "heaviest", "keep_live", "weigh"]

count_ones = int.bit_count  # compiled, the name means the instruction

SCALE = 40  # a set with n free cells weighs 2**(SCALE - n), rounded up


def keep_live(
    sets: Words, count: int, state: Words, own: int, other: int, turns: int, soon: int
) -> int:
    """Move the live sets to the front, and count them.

    COVERED becomes their cells. Of those that need at most `soon` more, URGENT becomes the free
    cells of the smallest, and ALL_URGENT those of all.
    """
    state[SPENT] += count + 4
    kept, covered, urgent, all_urgent, least, not_own = 0, 0, 0, 0, soon + 1, ~own
    for index in range(count):
        one = sets[index]
        if one & other == 0:
            size = count_ones(one & not_own)
            if size <= turns:
                sets[index], sets[kept] = sets[kept], one
                kept += 1
                covered |= one
                if size <= soon:
                    all_urgent |= one & not_own
                    if size < least:
                        least, urgent = size, one & not_own
    state[COVERED], state[URGENT], state[ALL_URGENT] = covered, urgent, all_urgent
    return kept


def can_be_stopped(sets: Words, count: int, state: Words, free: int, is_to_move: int) -> int:
    """Tell whether an opponent who answers every move is sure to block all these sets.

    A set with two free cells of its own is blocked by pairing them, and is put aside. The others
    are blocked if their weights add up to less than 1/2, or to less than 1 when the opponent moves
    next (Erdős and Selfridge).
    """
    while True:
        state[SPENT] += 2 * count
        once, twice, weight = 0, 0, 0
        for index in range(count):
            rest = sets[index] & free
            twice |= once & rest
            once |= rest
            weight += 1 << max(SCALE - count_ones(rest), 0)
        if weight < 1 << SCALE - is_to_move:
            return 1
        private, kept = once & ~twice, 0
        if private & private - 1 == 0:
            return 0
        for index in range(count):
            one = sets[index]
            if count_ones(one & private) < 2:
                sets[index], sets[kept] = sets[kept], one
                kept += 1
        if kept == count:
            return 0
        count = kept


def weigh(
    sets: Words, count: int, state: Words, free: int, moves: int, notes: Words, row: int
) -> None:
    """For each move, add up the weights of its sets in `notes[row + 2 * cell]`, and keep only the
    cells that they share in the next place."""
    state[SPENT] += 4 * count
    for index in range(count):
        one = sets[index]
        weight, rest = 1 << max(SCALE - count_ones(one & free), 0), one & moves
        while rest:
            at = row + 2 * lowest_one(rest)
            notes[at] += weight
            notes[at + 1] &= one
            rest &= rest - 1


def clear(notes: Words, row: int, moves: int, board: int) -> None:
    while moves:
        at = row + 2 * lowest_one(moves)
        notes[at], notes[at + 1] = 0, board
        moves &= moves - 1


def heaviest(notes: Words, row: int, moves: int, sign: int) -> int:
    """Return the cell of greatest weight, or with the sign -1 of least."""
    best = lowest_one(moves)
    most = sign * notes[row + 2 * best]
    while moves:
        cell = lowest_one(moves)
        if sign * notes[row + 2 * cell] > most:
            best, most = cell, sign * notes[row + 2 * cell]
        moves &= moves - 1
    return best
