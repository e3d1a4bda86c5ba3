"""What one player can get by changing to any other unitary, while the others keep theirs."""

from typing import NamedTuple

import numpy as np

from grundy.families.quantum.amplitudes import Array
from grundy.limits.budget import Budget

__all__ = ["Reply", "best_reply"]

STARTS = 6
MAX_STEPS = 2_000
BOUND_STEPS = 60
OVERSHOOT = 1.5
FLAT = 1e-6  # a flatter slope would make a step so long that rounding could spoil the bound
SETTLED = 1e-15


class Reply(NamedTuple):
    """`strategy` pays `lower`, and none pays more than `upper`."""

    strategy: Array
    lower: float
    upper: float


def best_reply(worth: Array, current: Array, within: float, budget: Budget) -> Reply:
    """Maximise the sum of w_j* worth[j] w_j over orthonormal bases, until that is known `within`.

    The search may end at a local maximum. The upper bound holds wherever it ends.
    """
    random, size = np.random.default_rng(0), len(current)
    best = current.conj()
    lower, upper = _paid(worth, best), _bound(worth, best, within, budget)
    for _ in range(STARTS):
        if upper - lower <= within:
            break
        start = random.normal(size=(size, size)) + 1j * random.normal(size=(size, size))
        if (paid := _paid(worth, basis := _local_optimum(worth, start, budget))) > lower + within:
            best, lower = basis, paid
            upper = min(upper, _bound(worth, best, within, budget))
    return Reply(best.conj(), lower, max(lower, upper))


def _pulls(worth: Array, basis: Array) -> Array:
    return np.asarray((worth @ basis[:, :, None])[:, :, 0])


def _local_optimum(worth: Array, pulls: Array, budget: Budget) -> Array:
    """Return a basis, as rows, that no small change improves.

    Taking one matrix from all of `worth`, or a multiple of the identity from one, changes every
    payoff alike. That makes them semidefinite and the payoff convex, so that the unitary nearest
    to its gradient never pays less.
    """
    worth = worth - worth.mean(0)
    worth -= np.linalg.eigvalsh(worth)[:, :1, None] * np.eye(len(worth))
    reached = -np.inf
    for _ in range(MAX_STEPS):
        budget.tick("seeking a better strategy")
        left, _, right = np.linalg.svd(pulls)
        pulls = _pulls(worth, basis := left @ right)
        before, reached = reached, np.vdot(basis, pulls).real
        if reached - before <= SETTLED * reached:
            break
    return np.asarray(basis)


def _paid(worth: Array, basis: Array) -> float:
    return float(np.vdot(basis, _pulls(worth, basis)).real)


def _bound(worth: Array, basis: Array, within: float, budget: Budget) -> float:
    """Return a number that no basis pays more than; the payoff of this one, if that can be shown.

    For any Hermitian Y, a basis pays the trace of Y plus the sum of w_j* (worth[j] - Y) w_j, and
    each of those is at most the largest eigenvalue. For that to be tight, Y must be the sum of
    worth[j] w_j w_j* but for its diagonal in this basis, which Polyak's subgradient steps seek.
    """
    size, paid, least = len(basis), _paid(worth, basis), np.inf
    turned = basis.conj() @ worth @ basis.T
    y = turned[range(size), :, range(size)].T
    y = (y + y.conj().T) / 2
    for _ in range(BOUND_STEPS):
        budget.tick("bounding all strategies")
        values, vectors = np.linalg.eigh(turned - y)
        least = min(least, bound := float(y.trace().real + values[:, -1].sum()))
        slope = 1 - (abs(vectors[:, :, -1]) ** 2).sum(0)
        if least - paid <= within or slope @ slope < FLAT:
            break
        y = y - np.diag(slope) * OVERSHOOT * (bound - paid) / (slope @ slope)
    return least
