"""A picture of the cells."""

import textwrap

from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from grundy.families.coordinates import Point
from grundy.results.result import Result

__all__ = ["draw_cells"]

COLOURS = {"white": "C5", "black": "C1", "neutral": "0.85"}
MOST_STRETCHED = 12  # a longer rectangle is not drawn to scale


def draw_cells(figure: Figure, size: Point, result: Result) -> None:
    axes, details = figure.subplots(), result.details
    for owner, colour in COLOURS.items():
        cells = [cell["corners"] for cell in details["cells"] if cell["owner"] == owner]
        if cells:
            outlines = [[(float(x), float(y)) for x, y in corners] for corners in cells]
            label = f"{owner}: {float(details['areas'][owner]):.6g}"
            style = {"facecolor": colour, "edgecolor": "0.3", "linewidth": 0.6, "label": label}
            axes.add_collection(PolyCollection(outlines, **style))  # type: ignore[arg-type]
    for player, marker_size in (("white", 60), ("black", 22)):
        xs, ys = ([float(point[axis]) for point in details[player]] for axis in (0, 1))
        crowding = max(1.0, len(details["white"]) / 30)
        axes.scatter(xs, ys, marker_size / crowding, player, edgecolors="black", clip_on=False)
    axes.set(xlim=(0, float(size[0])), ylim=(0, float(size[1])))
    if max(size) <= MOST_STRETCHED * min(size):
        axes.set_aspect("equal")
    axes.set_title(textwrap.fill(textwrap.shorten(result._headline, 150), 75), fontsize=10)
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
