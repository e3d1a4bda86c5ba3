"""Telling a quadratic irrational from the lines along which points lie."""

from collections.abc import Iterator

import numpy as np

from grundy.automata.automaton import Numbers
from grundy.logic.surds import Surd

__all__ = ["quadratics_near", "slopes"]

MAX_HEIGHT = 40
LEAST_POINTS = 8
MAX_LINES = 6
SURPRISING = 0.6  # of the error times the cube of the height; by chance it is about 3


def quadratics_near(number: float, count: int) -> Iterator[tuple[float, Surd]]:
    """Yield the roots of small equations that are near a number, likeliest first, with a score."""
    a, b = (axis.ravel() for axis in np.mgrid[0:13, -MAX_HEIGHT : MAX_HEIGHT + 1])
    c = np.rint(-a * number**2 - b * number).astype(int)
    rise, square = 2 * a * number + b, b * b - 4 * a * c
    errors = np.abs(a * number**2 + b * number + c) / np.maximum(np.abs(rise), 1e-9)
    scores = (errors + 1e-12) * (a + np.abs(b) + np.abs(c)) ** np.where(a, 3.0, 2.0)
    kept = np.flatnonzero((square > 0) & (np.abs(c) < 200))
    for i in kept[scores[kept].argsort()[:count]].tolist():
        if a[i]:
            root = Surd.root(int(square[i])) * (1 if rise[i] > 0 else -1)
            yield float(scores[i]), (root - int(b[i])) / int(2 * a[i])
        else:
            yield float(scores[i]), Surd.of(-int(c[i])) / int(b[i])


def slopes(xs: Numbers, ys: Numbers, width: float) -> list[Surd]:
    """Return the irrational slopes of the lines that the farther points keep within `width` of."""
    sizes = np.maximum(xs, ys)
    is_far = sizes > (side := sizes.max(initial=0)) // 3
    angles = np.arctan2(ys[is_far], xs[is_far])
    order = angles.argsort()
    breaks = np.flatnonzero(np.diff(angles[order]) > max(0.02, 3 / (side + 1))) + 1
    found = []
    for line in sorted(np.split(order, breaks), key=len, reverse=True)[:MAX_LINES]:
        short, long = sorted((xs[is_far][line], ys[is_far][line]), key=np.sum)
        if len(line) >= LEAST_POINTS and np.ptp(short) > 0 and np.ptp(long) > 0:
            fit = np.polyfit(long, short, 1)
            if fit[0] > 0.02 and np.abs(np.polyval(fit, long) - short).max() <= width:
                score, slope = next(quadratics_near(1 / fit[0], 1))
                found += [slope] if score < SURPRISING and slope.irrational else []
    return list(dict.fromkeys(found))
