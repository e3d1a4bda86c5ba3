"""The registers and the transposition table of the search kernels.

Like the kernels, this is written in `native.words` and also runs as plain Python, on lists and
masks of any width. So masks are never ordered for a result, and arrays are never sliced.
"""

from grundy.native.machine_words import Words, lowest_one

__all__ = [
    "ALLOWED",
    "ALL_URGENT",
    "ATTACKER",
    "BOARD",
    "BUCKET",
    "BUCKETS",
    "COVERED",
    "LIMIT",
    "NO",
    "REGISTERS",
    "SPENT",
    "SYMMETRIC_TURNS",
    "SYMMETRIES",
    "UNKNOWN",
    "URGENT",
    "WIDTH",
    "YES",
    "ZONE",
    "image_of",
    "recall",
    "remember",
    "source_of",
    "view",
]

NO, YES, UNKNOWN = 0, 1, 2

# Places in `state`: what the caller sets, and then what routines return beside their result.
SPENT, ALLOWED, LIMIT, ATTACKER, WIDTH, BOARD, BUCKETS, SYMMETRIES, SYMMETRIC_TURNS = range(9)
ZONE, COVERED, URGENT, ALL_URGENT = range(9, 13)
REGISTERS = 13

# An entry has the three masks of its key, its turn and attacker, its finding, and a zone.
ENTRY = 6
BUCKET = 2 * ENTRY
LIMIT_BITS = 12


def image_of(images: Words, start: int, mask: int) -> int:
    """`images[start + cell]` is the bit to which one symmetry takes a cell; 0 is the identity."""
    if start == 0:
        return mask
    image = 0
    while mask:
        image |= images[start + lowest_one(mask)]
        mask &= mask - 1
    return image


def source_of(images: Words, start: int, image: int, among: int) -> int:
    """Undo `image_of`, for a mask that lies `among` these cells."""
    if start == 0:
        return image
    source = 0
    while among:
        if images[start + lowest_one(among)] & image:
            source |= among & -among
        among &= among - 1
    return source


def view(images: Words, state: Words, turn: int, mine: int, yours: int) -> int:
    """Return the start of a symmetry under which symmetric positions look the same.

    Any choice is sound, so after the opening, where few positions meet, it is the identity.
    """
    if turn > state[SYMMETRIC_TURNS]:
        return 0
    state[SPENT] += state[SYMMETRIES] * turn // 2
    chosen, least_mine, least_yours = 0, mine, yours
    for start in range(state[WIDTH], state[WIDTH] * state[SYMMETRIES], state[WIDTH]):
        my_image = image_of(images, start, mine)
        if my_image <= least_mine:
            your_image = image_of(images, start, yours)
            if my_image != least_mine or your_image < least_yours:
                chosen, least_mine, least_yours = start, my_image, your_image
    return chosen


def bucket_of(buckets: int, tag: int, mine: int, yours: int, free: int) -> int:
    mixed = mine * 0x1E3779B97F4A7C15 + yours * 0x42B2AE3D27D4EB4F + free * 0x165667B19E3779F9
    return (mixed + tag) % buckets * BUCKET


def recall(table: Words, state: Words, turn: int, mine: int, yours: int, free: int) -> int:
    """Return what is known of a position, and set ZONE. Keys are whole, so none is mistaken.

    A win within fewer turns is a win, and so no win within more turns is no win.
    """
    tag = 2 * turn + state[ATTACKER]
    bucket = bucket_of(state[BUCKETS], tag, mine, yours, free)
    for at in range(bucket, bucket + BUCKET, ENTRY):
        is_same = (table[at] == mine) & (table[at + 1] == yours) & (table[at + 2] == free)
        if is_same and table[at + 3] == tag:
            limit = table[at + 4] >> 1 & (1 << LIMIT_BITS) - 1
            if table[at + 4] & 1 == NO and limit >= state[LIMIT]:
                return NO
            if table[at + 4] & 1 == YES and limit <= state[LIMIT]:
                state[ZONE] = table[at + 5]
                return YES
    return UNKNOWN


def remember(
    table: Words,
    state: Words,
    turn: int,
    mine: int,
    yours: int,
    free: int,
    finding: int,
    zone: int,
    cost: int,
) -> None:
    """Store a result. Each bucket keeps its costliest entry and its latest."""
    tag = 2 * turn + state[ATTACKER]
    at = bucket_of(state[BUCKETS], tag, mine, yours, free)
    packed = (cost << LIMIT_BITS | state[LIMIT]) << 1 | finding
    if packed < table[at + 4]:
        at += ENTRY
    else:
        for part in range(at, at + ENTRY):
            table[part + ENTRY] = table[part]
    table[at], table[at + 1], table[at + 2] = mine, yours, free
    table[at + 3], table[at + 4], table[at + 5] = tag, packed, zone
