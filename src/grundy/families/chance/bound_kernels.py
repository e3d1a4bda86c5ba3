"""Compiled loops that raise lower bounds, in fixed point and always rounding down.

`bounds` is indexed like targets: at 2s it is what the mover at s is sure to get on average, and at
2s + 1 what the other player is. Both only ever rise, so they hold whenever the work stops.
"""

from grundy.native.machine_words import Ints

__all__ = ["ONE", "order_states", "raise_bounds"]

ONE = 1 << 60
LOW = (1 << 30) - 1
DONE = 1 << 62


def order_states(
    first_edge: Ints, targets: Ints, roots: Ints, count: int, work: Ints, size: int
) -> int:
    """Tarjan's search, where `first_edge` is by state. Return how many states the roots reach.

    `work` has six rows of zeros. The first gets the states as they are finished, and the second
    DONE plus the number of each one's component.
    """
    finished, low, stack = work[0:], work[size:], work[2 * size :]
    path, edge, depth = work[3 * size :], work[4 * size :], work[5 * size :]
    reached, parts, height = 0, 0, 0
    for r in range(count):
        state, length = roots[r], 0
        while length > 0 or low[state] == 0:
            if low[state] == 0:
                stack[height] = state
                height += 1
                low[state] = height
                path[length], edge[length], depth[length] = state, first_edge[state], height
                length += 1
            top = path[length - 1]
            low[top] = min(low[top], low[state])
            if edge[length - 1] < first_edge[top + 1]:
                state = targets[edge[length - 1]] >> 1
                edge[length - 1] += 1
                continue
            state = top
            length -= 1
            finished[reached] = top
            reached += 1
            if low[top] == depth[length]:
                while height >= depth[length]:
                    height -= 1
                    low[stack[height]] = DONE + parts
                parts += 1
    return reached


def _expected(bounds: Ints, targets: Ints, odds: Ints, start: int, stop: int, side: int) -> int:
    """An average is never below its least term; so equal bounds lose nothing to rounding."""
    total, least = 0, ONE
    for edge in range(start, stop):
        bound, chance = bounds[targets[edge] ^ side], odds[edge]
        cross = (chance >> 30) * (bound & LOW) + (chance & LOW) * (bound >> 30)
        total += (chance >> 30) * (bound >> 30) + (cross >> 30)
        least = min(least, bound)
    return max(total, least)


def _may_last(
    states: Ints, count: int, first_move: Ints, first_edge: Ints, targets: Ints, marks: Ints
) -> int:
    """Tell whether some moves keep play among these states for ever. `marks` are all 0."""
    for i in range(count):
        marks[states[i]] = 1
    left, before, turn = count, 0, 0
    while left != before:
        before, turn = left, turn ^ 1
        for i in range(count):
            state = states[turn * i + (1 - turn) * (count - 1 - i)]
            if marks[state]:
                stays = 0
                for move in range(first_move[state], first_move[state + 1]):
                    inside = 1
                    for edge in range(first_edge[move], first_edge[move + 1]):
                        inside &= marks[targets[edge] >> 1]
                    stays |= inside
                marks[state] = stays
                left -= 1 - stays
    for i in range(count):
        marks[states[i]] = 0
    return left


def raise_bounds(
    order: Ints,
    borders: Ints,
    parts: int,
    first_move: Ints,
    first_edge: Ints,
    targets: Ints,
    odds: Ints,
    pay: Ints,
    bounds: Ints,
    best: Ints,
    saved: Ints,
    marks: Ints,
    sides: int,
    endless: int,
    sweeps: int,
    tolerance: int,
) -> int:
    """Sweep each component. Return 1 if play may last in one, plus 2 if one has not settled.

    A rising sweep sets each bound to what one move secures. That alone never sees the worth of
    `endless` play. So where play may last, all bounds are lifted to that worth and swept downwards,
    not below where they were. If they come to rest, each lifted one is secured by a move and is at
    most what endless play pays, so it holds; otherwise they are put back. `best` is the move that
    last raised the mover's bound, so it makes progress.
    """
    flags = 0
    for part in range(parts):
        states, count = order[borders[part] :], borders[part + 1] - borders[part]
        if first_move[states[0]] == first_move[states[0] + 1]:
            continue
        lasts = _may_last(states, count, first_move, first_edge, targets, marks)
        flags |= min(lasts, 1)
        is_falling, spent = 0, 0
        while spent < sweeps:
            spent += 1
            change = 0
            for i in range(count):
                state = states[i]
                for side in range(sides):
                    found, chosen = side * DONE - 1, 0
                    for move in range(first_move[state], first_move[state + 1]):
                        start, stop = first_edge[move], first_edge[move + 1]
                        worth = _expected(bounds, targets, odds, start, stop, side)
                        if (side == 0 and worth > found) or (side == 1 and worth < found):
                            found, chosen = worth, move
                    node = 2 * state + side
                    found = min(found + pay[state], ONE)
                    if is_falling:
                        found = max(saved[node], min(found, bounds[node]))
                        change |= bounds[node] - found
                        bounds[node] = found
                        if side == 0:
                            marks[state] = chosen
                    elif found > bounds[node]:
                        change = max(change, found - bounds[node])
                        bounds[node] = found
                        if side == 0:
                            best[state] = chosen
            if is_falling and (change == 0 or spent == sweeps):
                gain = 0
                for i in range(count):
                    state = states[i]
                    for node in range(2 * state, 2 * state + sides):
                        if change:
                            bounds[node] = saved[node]
                        gain = max(gain, bounds[node] - saved[node])
                    if bounds[2 * state] > saved[2 * state]:
                        best[state] = marks[state]
                    marks[state] = 0
                is_falling = 0
                if gain <= tolerance:
                    break
            elif is_falling == 0 and change <= tolerance:
                if lasts == 0 or endless == 0 or spent == sweeps:
                    break
                is_falling = 1
                for i in range(count):
                    for node in range(2 * states[i], 2 * states[i] + sides):
                        saved[node] = bounds[node]
                        bounds[node] = max(bounds[node], endless)
        if spent == sweeps:
            flags |= 2
    return flags
