"""The Hasse diagram of an order, with its winning moves."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from statistics import fmean
from typing import TYPE_CHECKING

from grundy.errors import TooLargeError
from grundy.families.posets.orders import Order, covers
from grundy.families.posets.series_parallel import values_of
from grundy.limits.budget import Budget

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["draw_diagram"]

MAX_DRAWN = 200


def _layout(edges: Sequence[tuple[int, int]], size: int) -> list[tuple[float, int]]:
    """Put each element one level above all that are below it, and near the mean of those."""
    below: list[list[int]] = [[] for _ in range(size)]
    for lower, upper in edges:
        below[upper].append(lower)
    heights, levels = [0] * size, defaultdict(list)
    for element in range(size):
        heights[element] = max((heights[lower] + 1 for lower in below[element]), default=0)
        levels[heights[element]].append(element)
    across = [0.0] * size
    for _, level in sorted(levels.items()):
        level.sort(key=lambda element: fmean([across[lower] for lower in below[element]] or [0]))
        for place, element in enumerate(level):
            across[element] = place - (len(level) - 1) / 2
    return [*zip(across, heights, strict=True)]


def draw_diagram(
    figure: "Figure", title: str, names: Sequence[Hashable], order: Order, budget: Budget
) -> None:
    if len(order) > MAX_DRAWN:
        raise TooLargeError(f"a picture shows up to {MAX_DRAWN} elements, not {len(order):,}")
    value, after, _ = values_of(order, budget)
    edges = [(lower, upper) for lower in range(len(order)) for upper in covers(order, lower)]
    places, axes = _layout(edges, len(order)), figure.subplots()
    for lower, upper in edges:
        axes.plot(*zip(places[lower], places[upper], strict=True), color="0.75", zorder=1)
    for name, place, left in zip(names, places, after, strict=True):
        axes.scatter(*place, color="C0" if left else "C1", s=30 if left else 110, zorder=2)
        size = 9 if len(order) < 40 else 6
        axes.annotate(str(name), place, (7, -3), textcoords="offset points", fontsize=size)
    key = "; the large dots are winning moves" if value else ""
    axes.set_title(f"{title}: nim-value {value}{key}")
    axes.set_axis_off()
