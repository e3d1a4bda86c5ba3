"""Finding remainders of linear forms from the strongest frequencies in the labels."""

import numpy as np

from grundy.limits.fuel import spend
from grundy.logic.arithmetic import combine, mod
from grundy.logic.arrays import Columns, Mask
from grundy.logic.conditions import eq
from grundy.logic.terms import Expr, var

__all__ = ["strongest_waves"]

CELLS = 1 << 20
MAX_MODULUS = 64
PEAKS = 4
CELL_PRICE, PEAK_PRICE = 60, 20_000_000
SIGNIFICANT = 8  # times the strength that chance gives


def strongest_waves(columns: Columns, labels: Mask) -> list[Expr]:
    """Return tests of k . x % m, for the frequencies k / m at which the labels swing most."""
    points = np.stack([column - column.min() for column in columns.values()], axis=1)
    side = min(int(CELLS ** (1 / len(columns))) // 2, int(points.max()) + 1)
    inside = (points < side).all(axis=1)
    if not inside.any():
        return []
    points, swings = points[inside], labels[inside] - labels[inside].mean()
    grid = np.zeros((2 * side,) * len(columns))
    grid[tuple(points.T)] = swings
    spend(CELL_PRICE * grid.size)
    strengths = np.abs(np.fft.rfftn(grid))
    moduli = np.arange(2, MAX_MODULUS + 1)
    some = np.random.default_rng(0).integers(0, len(points), 4_000)
    found = []
    for _ in range(PEAKS):
        peak = np.array(np.unravel_index(strengths.argmax(), strengths.shape))
        if strengths.max() <= SIGNIFICANT * np.linalg.norm(swings):
            break
        spend(PEAK_PRICE)
        near = [(i + np.arange(-3, 4)) % n for i, n in zip(peak, strengths.shape, strict=True)]
        strengths[np.ix_(*near)] = 0
        weights = np.rint(moduli[:, None] * peak / (2 * side))
        phases = np.exp(2j * np.pi * (weights / moduli[:, None]) @ points[some].T)
        best = int((np.abs(phases @ swings[some]) * (1 - moduli / (20 * MAX_MODULUS))).argmax())
        form = combine(zip(map(var, columns), map(int, weights[best]), strict=True))
        found.append(eq(mod(form, int(moduli[best]))))
    return found
