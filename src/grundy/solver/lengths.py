"""The length of best play: the winner hurries, and the loser holds out."""

import heapq
import itertools
from collections import defaultdict

from grundy.errors import TooLargeError
from grundy.limits.budget import Budget
from grundy.rules.states import is_pass
from grundy.rules.vocabulary import LOSS, WIN, End, Option
from grundy.solver.reference import Reference

__all__ = ["length_of"]

MAX_EDGES = 20_000_000


def length_of(reference: Reference, root: Option, budget: Budget) -> int | None:
    """Return the number of moves, or None for a draw. Raises TooLargeError or OutOfTimeError.

    States are settled in the order of their lengths, so a win gets its quickest lost option and a
    loss its slowest won one.
    """
    parents: dict[Option, list[Option]] = defaultdict(list)
    lacking: dict[Option, list[int]] = {}  # how many more lost options, or won ones, settle it
    order, waiting, edges = itertools.count(), [root], 0
    queue: list[tuple[int, int, Option, bool]] = [(0, -2, WIN, False), (0, -1, LOSS, True)]
    while waiting:
        if (state := waiting.pop()) in lacking or isinstance(state, End):
            continue
        budget.tick("measuring best play")
        options = dict.fromkeys(reference.options(state))
        if (edges := edges + len(options)) > MAX_EDGES:
            raise TooLargeError("play reaches too many positions")
        needed = reference.needed(len(options))
        lacking[state] = [needed, len(options) - needed + 1]
        if min(lacking[state]) <= 0:
            queue.append((0, next(order), state, needed == 0))
        for option in options:
            parents[option].append(state)
        waiting += options
    while queue:
        length, _, state, is_won = heapq.heappop(queue)
        if state == root:
            return length
        for parent in parents[state]:
            counts = lacking[parent]
            counts[is_won] -= 1
            if counts[is_won] == 0:
                step = not is_pass(reference.runner.game, parent)
                heapq.heappush(queue, (length + step, next(order), parent, not is_won))
    return None
