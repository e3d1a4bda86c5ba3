"""Fitting a short condition to labelled points."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from grundy.guesser.atoms import Pool
from grundy.guesser.cover import cover
from grundy.guesser.features import bases, features, length
from grundy.guesser.periodic import fit_periodic, is_plain
from grundy.guesser.planes import boundary_planes
from grundy.guesser.prune import pruned
from grundy.guesser.waves import strongest_waves
from grundy.limits.budget import Budget
from grundy.logic.arrays import Columns, Mask, holds
from grundy.logic.conditions import negate
from grundy.logic.sample_points import constants_in, select
from grundy.logic.terms import Expr

__all__ = ["MAX_LENGTH", "fit"]

TRAINING_POINTS = 3_000
ROUNDS = 4
MAX_LENGTH = 110.0
# Once a formula is this short, the search that comes next is not worth its time.
GOOD_ENOUGH = {False: 5.0, True: 13.0}


def fit(
    columns: Columns,
    labels: Mask,
    hints: Sequence[Expr],
    budget: Budget,
    limit: float = MAX_LENGTH,
    *,
    is_quick: bool = False,
) -> Expr | None:
    """Return a condition that is true at exactly the true points, or None if no short one is found.

    The comparisons and constants in `hints` are tried beside the usual ones. A quick search
    keeps to those and to forms with coefficients 1 and -1.
    """
    if labels.all() or not labels.any():
        return bool(labels.any())
    columns = {name: column for name, column in columns.items() if column.min() < column.max()}
    periodic = None
    if len(columns) == 1:
        [(name, numbers)] = columns.items()
        if (periodic := fit_periodic(name, numbers, labels)) is not None:
            if is_plain(periodic) or length(periodic) > 4 * MAX_LENGTH:
                return periodic
            hints, limit = [periodic, *hints], min(limit, length(periodic))
    discover = cache(lambda: [*strongest_waves(columns, labels), *boundary_planes(columns, labels)])
    training = _training_set(columns, labels, TRAINING_POINTS // (3 if is_quick else 1))
    limit = min(limit, _worthwhile(columns, labels))
    for _ in range(ROUNDS):
        if (
            found := _search(
                select(columns, training),
                labels[training],
                hints,
                limit,
                budget,
                None if is_quick else discover,
            )
        ) is None:
            break
        wrong = np.flatnonzero(holds(found, columns) != labels)
        if not wrong.size:
            return pruned(found, columns)
        if length(found) > MAX_LENGTH / 2:  # long and wrong: more data would only make it longer
            break
        training = np.union1d(training, _some(wrong, TRAINING_POINTS // 10))
    return periodic


def _worthwhile(columns: Columns, labels: Mask) -> float:
    """Return the length past which a formula only lists points, and will miss the next ones."""
    rare = labels if 2 * labels.sum() < len(labels) else ~labels
    has_ended = all(
        2 * np.abs(column[rare]).max() < np.abs(column).max() for column in columns.values()
    )
    return MAX_LENGTH if has_ended else 14 + 0.4 * float(rare.sum())


def _some(indices: NDArray[np.intp], count: int) -> NDArray[np.intp]:
    return (
        indices
        if len(indices) <= count
        else np.random.default_rng(0).choice(indices, count, replace=False)
    )


def _training_set(columns: Columns, labels: Mask, size: int) -> NDArray[np.intp]:
    """Return the smallest points, and as many of each label from anywhere."""
    if len(labels) <= size:
        return np.arange(len(labels))
    third = size // 3
    sizes = np.max([np.abs(column) for column in columns.values()], axis=0)
    changes = np.flatnonzero(labels[1:] != labels[:-1])  # neighbours in the table that differ
    edges = _some(changes, third // 4)
    parts = [np.argpartition(sizes, third)[:third], edges, edges + 1]
    parts += [_some(np.flatnonzero(labels == label), third * 3 // 4) for label in (True, False)]
    return np.unique(np.concatenate(parts))


def _search(
    columns: Columns,
    labels: Mask,
    hints: Sequence[Expr],
    limit: float,
    budget: Budget,
    discover: Callable[[], list[Expr]] | None,
) -> Expr | None:
    best: Expr | None = None
    narrow_limit = max(limit / 2, GOOD_ENOUGH[True])  # past it, the wide search does better
    constants = set(sorted(constants_in(*hints))[-12:])
    choices = list(bases(columns, labels))[::-1]
    stages = (False, True) if len(columns) > 1 and discover else (False,)
    for is_wide in stages:
        for basis in choices[:1] if is_wide else choices:
            if best is not None and length(best) <= GOOD_ENOUGH[is_wide]:
                return best
            tried = [*hints, *(discover() if discover and is_wide else ())]
            pool = Pool(features(columns, labels, basis, tried, is_wide=is_wide), constants)
            for is_negated in sorted((False, True), key=lambda flip: (labels ^ flip).sum()):
                most = limit if is_wide == stages[-1] else min(limit, narrow_limit)
                found = cover(pool, labels ^ is_negated, 4, most, budget)
                if found is not None and length(found) < limit:
                    best, limit = negate(found) if is_negated else found, length(found)
    return best
