"""The winning sets of a connection game: the minimal sets of free cells that join two borders."""

from collections.abc import Sequence

from grundy.errors import TooLargeError
from grundy.families.boards.position import cells_of

__all__ = ["minimal_paths"]

STEPS_FOR_EACH_PATH = 12


def _around(neighbours: Sequence[int], mask: int) -> int:
    around = 0
    for cell in cells_of(mask):
        around |= neighbours[cell]
    return around


def minimal_paths(
    neighbours: Sequence[int], start: int, end: int, own: int, free: int, longest: int, most: int
) -> list[int]:
    """Return those of at most `longest` cells, as masks; refuse more than `most` of them.

    The free cells around a group of `own` stones count as neighbours, and as part of any border
    that the group touches. A set is then minimal exactly if it is a path with no short cut.
    """
    near = [mask & free for mask in neighbours]
    while own:
        group = own & -own
        while (grown := group | _around(neighbours, group) & own) != group:
            group = grown
        own ^= group
        if group & start and group & end:
            return [0]
        rim = _around(neighbours, group) & free
        if group & start:
            start |= rim
        if group & end:
            end |= rim
        for cell in cells_of(rim):
            near[cell] |= rim
    start, end = start & free, end & free

    within = [0, end]  # within[n]: the cells from which n cells, that one included, reach the end
    while len(within) <= longest:
        within.append(within[-1] | _around(near, within[-1] & ~within[-2]))
    paths: list[int] = []
    waiting = [(cell, 0, start, longest) for cell in cells_of(start & within[longest])]
    for _ in range(STEPS_FOR_EACH_PATH * most):
        if not waiting:
            return paths
        cell, path, barred, left = waiting.pop()
        path |= 1 << cell
        if end >> cell & 1:
            paths.append(path)
            if len(paths) > most:
                break
        else:
            for step in cells_of(near[cell] & ~barred & within[left - 1]):
                waiting.append((step, path, barred | near[cell], left - 1))
    raise TooLargeError(
        f"too many paths join the borders (the limit is {most:,}); "
        "place more stones, or allow fewer turns"
    )
