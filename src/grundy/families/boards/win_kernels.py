"""Can the attacker force a win within the limit? One search for making sets, one for avoiding them.

`ours` and `mine` are the attacker's sets and stones, `theirs` and `yours` the defender's. Nobody
owns a whole set yet. The answer is YES, NO, or UNKNOWN once more is SPENT than ALLOWED.

A position is remembered by its turn and the stones and free cells of its live sets. Those fix the
live sets, and so the rest of the game. The kernels also run as plain Python; see `memory`.
"""

from grundy.families.boards.live_sets import (
    can_be_stopped,
    clear,
    count_ones,
    heaviest,
    keep_live,
    weigh,
)
from grundy.families.boards.memory import (
    ALL_URGENT,
    ALLOWED,
    BOARD,
    COVERED,
    LIMIT,
    NO,
    SPENT,
    UNKNOWN,
    URGENT,
    WIDTH,
    YES,
    ZONE,
    image_of,
    recall,
    remember,
    source_of,
    view,
)
from grundy.native.machine_words import Words

__all__ = ["STEP", "enter"]

# `plan` has a step for each turn: whether the attacker moves; each player's turns from here to the
# limit; how many of them come in a row next; whether the defender answers every later attack.
IS_OURS, OUR_TURNS, THEIR_TURNS, OUR_RUN, THEIR_RUN, IS_ANSWERED = range(6)
STEP = 6


# fmt: off
def make(
    ours: Words, theirs: Words, plan: Words, images: Words, table: Words, notes: Words,
    state: Words, turn: int, mine: int, yours: int, our_count: int, their_count: int,
) -> int:
    """The first to own a set wins. A stone never harms its owner, which makes each cut sound:

    - Who cannot win in this run of turns must block a set that the other would complete next.
    - A cell is no better than another that lies in all its live sets.
    - After YES, ZONE holds free cells that suffice for the attacker against mere blocking. If the
      defender has no live set, any defence outside the zone of a failed defence fails too.
    """
    if state[SPENT] > state[ALLOWED]:
        return UNKNOWN
    step, spent = turn * STEP, state[SPENT]
    is_ours = plan[step + IS_OURS]
    our_count = keep_live(
        ours, our_count, state, mine, yours, plan[step + OUR_TURNS], plan[step + OUR_RUN]
    )
    our_cells, our_threat = state[COVERED], state[URGENT]
    if our_count == 0:
        return NO
    if is_ours and our_threat:
        state[ZONE] = our_threat
        return YES
    their_count = keep_live(
        theirs, their_count, state, yours, mine, plan[step + THEIR_TURNS], plan[step + THEIR_RUN]
    )
    their_cells, their_threat = state[COVERED], state[URGENT]
    if their_threat and not is_ours:
        return NO
    free = (our_cells | their_cells) & ~(mine | yours)
    if plan[step + IS_ANSWERED] and can_be_stopped(ours, our_count, state, free, is_ours):
        return NO

    start = view(images, state, turn, mine, yours)
    my_key = image_of(images, start, mine & our_cells)
    your_key = image_of(images, start, yours & their_cells)
    free_key = image_of(images, start, free)
    finding = recall(table, state, turn, my_key, your_key, free_key)
    if finding != UNKNOWN:
        state[ZONE] = source_of(images, start, state[ZONE], free)
        return finding

    zone = their_threat if is_ours else our_threat
    moves, tried, row = zone if zone else free, 0, 2 * turn * state[WIDTH]
    clear(notes, row, moves, free)
    if moves & moves - 1:
        weigh(ours, our_count, state, free, moves, notes, row)
        weigh(theirs, their_count, state, free, moves, notes, row)
    finding = NO if is_ours else YES
    while moves:
        cell = heaviest(notes, row, moves, 1)
        move = 1 << cell
        moves ^= move
        if notes[row + 2 * cell + 1] & tried:
            continue
        tried |= move
        after = make(
            ours, theirs, plan, images, table, notes, state, turn + 1,
            mine | move if is_ours else mine, yours if is_ours else yours | move,
            our_count, their_count,
        )
        if after == UNKNOWN:
            return UNKNOWN
        if after != finding:
            finding, zone = after, state[ZONE] | move
            break
        if not is_ours and their_count == 0:
            zone |= state[ZONE]
            moves &= state[ZONE]
    state[ZONE] = free if their_count else zone & free
    remember(
        table, state, turn, my_key, your_key, free_key,
        finding, image_of(images, start, state[ZONE]), state[SPENT] - spent,
    )
    return finding


def avoid(
    ours: Words, theirs: Words, plan: Words, images: Words, table: Words, notes: Words,
    state: Words, turn: int, mine: int, yours: int, our_count: int, their_count: int,
) -> int:
    """The first to own a set loses. Cells in no live set are alike, so only one is tried."""
    if state[SPENT] > state[ALLOWED]:
        return UNKNOWN
    step, spent, free = turn * STEP, state[SPENT], state[BOARD] & ~(mine | yours)
    is_ours = plan[step + IS_OURS]
    their_count = keep_live(theirs, their_count, state, yours, mine, plan[step + THEIR_TURNS], 1)
    their_cells, fatal = state[COVERED], state[ALL_URGENT]
    if their_count == 0 or count_ones(free & ~their_cells) >= state[LIMIT] - turn:
        return NO  # safe cells will last the defender to the limit
    our_count = keep_live(ours, our_count, state, mine, yours, plan[step + OUR_TURNS], 1)
    our_cells = state[COVERED]
    live = free & (our_cells | their_cells)
    dead = free ^ live
    moves = live & ~(state[ALL_URGENT] if is_ours else fatal) | dead & -dead
    finding = NO if is_ours else YES
    if moves == 0:
        return finding

    start = view(images, state, turn, mine, yours)
    my_key = image_of(images, start, mine & our_cells)
    your_key = image_of(images, start, yours & their_cells)
    live_key = image_of(images, start, live)
    known = recall(table, state, turn, my_key, your_key, live_key)
    if known != UNKNOWN:
        return known

    row = 2 * turn * state[WIDTH]
    clear(notes, row, moves, 0)
    weigh(ours, our_count, state, free, moves, notes, row)
    weigh(theirs, their_count, state, free, moves, notes, row)
    while moves:
        move = 1 << heaviest(notes, row, moves, -1)
        moves ^= move
        after = avoid(
            ours, theirs, plan, images, table, notes, state, turn + 1,
            mine | move if is_ours else mine, yours if is_ours else yours | move,
            our_count, their_count,
        )
        if after == UNKNOWN:
            return UNKNOWN
        if after != finding:
            finding = after
            break
    remember(table, state, turn, my_key, your_key, live_key, finding, 0, state[SPENT] - spent)
    return finding


def enter(
    ours: Words, theirs: Words, plan: Words, images: Words, table: Words, notes: Words,
    state: Words, mine: int, yours: int, our_count: int, their_count: int, is_avoidance: int,
) -> int:
    """Search on from the first move."""
    if is_avoidance:
        return avoid(
            ours, theirs, plan, images, table, notes, state, 1, mine, yours, our_count, their_count
        )
    return make(
        ours, theirs, plan, images, table, notes, state, 1, mine, yours, our_count, their_count
    )
# fmt: on
