"""Finding linear forms with larger coefficients from where the labels change."""

import numpy as np
from numpy.typing import NDArray

from grundy.limits.fuel import spend
from grundy.logic.arithmetic import combine
from grundy.logic.arrays import Columns, Mask
from grundy.logic.conditions import ge
from grundy.logic.terms import Expr, var

__all__ = ["boundary_planes"]

TRIALS = 12_000
MAX_COEFFICIENT = 40
MAX_POINTS = 300_000
KEPT = 6
TRIAL_PRICE = 800


def boundary_planes(columns: Columns, labels: Mask) -> list[Expr]:
    """Return half-spaces parallel to the planes that most often join points on the border."""
    points, size = np.stack(list(columns.values()), axis=1), len(columns)
    if (
        not 2 <= size <= 5
        or len(border := _border(points[:MAX_POINTS], labels[:MAX_POINTS])) < 3 * size
    ):
        return []
    spend(TRIAL_PRICE * TRIALS * size)
    corners = border[np.random.default_rng(0).integers(0, len(border), (TRIALS, size))]
    sides = (corners[:, 1:] - corners[:, :1]).astype(float)
    minors = [(-1) ** i * np.linalg.det(np.delete(sides, i, axis=2)) for i in range(size)]
    normals = np.rint(np.stack(minors, axis=1)).astype(np.int64)
    normals = normals[normals.any(axis=1)]
    leading = normals[np.arange(len(normals)), (normals != 0).argmax(axis=1)]
    normals //= (np.gcd.reduce(normals, axis=1) * np.sign(leading))[:, None]
    normals, counts = np.unique(normals, axis=0, return_counts=True)
    largest = np.abs(normals).max(axis=1, initial=0)
    # Chance favours small coefficients, which are tried anyway.
    scores = np.where(
        (largest <= MAX_COEFFICIENT) & (largest > 1) & (counts > 2), counts * largest, 0
    )
    best = [normals[i].tolist() for i in np.argsort(-scores, kind="stable")[:KEPT] if scores[i]]
    return [ge(combine(zip(map(var, columns), weights, strict=True))) for weights in best]


def _border(points: NDArray[np.int64], labels: Mask) -> NDArray[np.int64]:
    """Return the points with the rarer label that have a neighbour with the other."""
    rare = labels if 2 * labels.sum() < len(labels) else ~labels
    shifted = points - points.min(axis=0) + 1
    strides = np.cumprod([1, *(shifted.max(axis=0)[:-1] + 2)])
    keys = shifted @ strides
    neighbours = keys[rare][:, None] + np.concatenate([strides, -strides])
    found: NDArray[np.int64] = points[rare][np.isin(neighbours, keys[~rare]).any(axis=1)]
    return found
