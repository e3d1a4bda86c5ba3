"""From cells to pixels. Where cells outnumber pixels, a rare outcome must not vanish."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import Colormap, ListedColormap, to_rgb
from numpy.typing import NDArray

from grundy.results.outcome import Outcome
from grundy.solver.cells import CODES, NOT_A_START, UNKNOWN_VALUE

__all__ = [
    "COLOURS",
    "DRAW",
    "LOSS",
    "UNKNOWN",
    "WIN",
    "Blocks",
    "blocks_of",
    "outcome_codes",
    "painted",
    "value_colours",
]

LOSS, WIN, DRAW, UNKNOWN = CODES.values()
# Blue against orange survives each common colour blindness, and the five differ in lightness too.
COLOURS = {
    NOT_A_START: "#FFFFFF",
    WIN: "#EFE9DA",
    UNKNOWN: "#808080",
    DRAW: "#E69F00",
    LOSS: "#004C8C",
}
MIXED = (0.6, 0.85)  # how strongly an outcome colours a block that it only partly fills


class Blocks(NamedTuple):
    """For each square of cells: how many have each code, and the sum of their nim-values."""

    counts: dict[int, NDArray[np.int64]]
    totals: NDArray[np.int64] | None


def value_colours() -> Colormap:
    return ListedColormap(colormaps["YlOrBr"](np.linspace(0.05, 0.72, 256)))


def outcome_codes(cells: NDArray[Any], has_values: bool) -> NDArray[Any]:
    if not has_values:
        return cells
    codes = cells.clip(max=WIN).astype(np.int8)
    codes[codes == UNKNOWN_VALUE] = CODES[Outcome.UNKNOWN]
    return codes


def blocks_of(
    slabs: Iterable[NDArray[Any]], sides: tuple[int, ...], step: int, has_values: bool
) -> Blocks:
    """Gather a table, which comes as runs of whole rows, into squares of `step` cells a side."""
    shape = (-(-sides[0] // step), -(-sides[1] // step))
    counts = {code: np.zeros(shape, np.int64) for code in COLOURS}
    totals = np.zeros(shape, np.int64) if has_values else None
    columns, row = np.arange(0, sides[1], step), 0
    for slab in slabs:
        cuts = range(-row % step or step, len(slab), step)
        for block, band in enumerate(np.split(slab, [*cuts]), row // step):
            codes = outcome_codes(band, has_values)
            for code in range(int(codes.min()), int(codes.max()) + 1):
                down = (codes == code).sum(axis=0, dtype=np.int32)
                counts[code][block] += np.add.reduceat(down, columns)
            if totals is not None:
                totals[block] += np.add.reduceat(band.clip(0).sum(axis=0, dtype=np.int64), columns)
        row += len(slab)
    return Blocks(counts, totals)


def painted(blocks: Blocks, largest: int) -> NDArray[np.float64]:
    """Return red, green and blue for each block; `largest` is the end of the scale of nim-values.

    Wins are the reachable. Each other outcome is laid over it wherever it occurs at all, the rarest
    last, and at full strength only where it fills the block.
    """
    counts = blocks.counts
    starts = np.sum([count for code, count in counts.items() if code != NOT_A_START], axis=0)
    image = np.empty((*starts.shape, 3))
    image[:] = to_rgb(COLOURS[WIN])
    if blocks.totals is not None:
        means = blocks.totals / np.maximum(counts[WIN], 1)
        image[:] = value_colours()((means - 1) / max(1, largest - 1))[..., :3]
    for code in sorted((LOSS, DRAW, UNKNOWN), key=lambda code: -counts[code].sum()):
        share = counts[code] / np.maximum(starts, 1)
        strength = np.where((share > 0) & (share < 1), np.interp(share, (0, 1), MIXED), share)
        image += strength[..., None] * (np.array(to_rgb(COLOURS[code])) - image)
    image[starts == 0] = to_rgb(COLOURS[NOT_A_START])
    return image.clip(0, 1)
