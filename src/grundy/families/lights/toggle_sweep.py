"""The toggling lights for every n at once: a sweep over Bob's forced toggles, until it repeats.

Some best reply of Bob's leaves no light above p on (see docs/families/lights.md). Going from
the right, Alice's choice of light j + p - 1 then forces his toggle of block j, for each j >= 2, and
either toggle can be forced. A *window* holds the last p - 1 of those toggles, the newest in bit 0.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from grundy.errors import TooLargeError
from grundy.families.lights.growth import Growth
from grundy.limits.budget import Budget

__all__ = ["Play", "Sweep", "swept"]

MAX_STEPS = 2_000


class Play(NamedTuple):
    """The lights that Alice turns on, and the first light of each block that Bob toggles."""

    lights: list[int]
    blocks: list[int]


def _replies(p: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """For each state of lights 1..p: what they add if Bob leaves block 1, and if he toggles it."""
    states = np.arange(1 << p, dtype=np.int32)
    left = sum(((states >> i & 1) * (i + 1) for i in range(p)), np.zeros_like(states))
    return left, 1 + p * (p + 1) // 2 - left


def _toggled_by(windows: Any, p: int) -> Any:
    """Return which of the lights 1..p the blocks 2..p of a window toggle, light 1 in bit 0."""
    toggled = 0 * windows
    for block in range(2, p + 1):
        toggled ^= (windows >> block - 2 & 1) * ((1 << p) - (1 << block - 1))
    return toggled


def _endings(p: int) -> NDArray[Any]:
    """For each window, the most that Alice gets from lights 1..p against Bob's choice of block 1.

    She pays for each light in which the state that she wants differs from the one that the window
    makes; that maximum is taken one light at a time.
    """
    best, states = np.minimum(*_replies(p)), np.arange(1 << p, dtype=np.int32)
    for light in range(p):
        best = np.maximum(best, best[states ^ 1 << light] - 1)
    endings: NDArray[Any] = best[_toggled_by(states[: 1 << p - 1], p)]
    return endings


@dataclass(frozen=True)
class Sweep:
    """`toggles[k]` has a bit for each window: Alice's best forced toggle with k + 1 to go."""

    p: int
    growth: Growth
    toggles: tuple[bytes, ...]

    def play(self, n: int) -> Play:
        p, period = self.p, self.growth.period
        if n < p:
            return Play([*range(1, n + 1)], [])
        lights, blocks, window = [], [], 0
        start = len(self.toggles) - period
        for left in reversed(range(n - p)):
            row = self.toggles[left if left < start else start + (left - start) % period]
            recent = window << 1 | row[window >> 3] >> (window & 7) & 1
            if recent & 1:
                blocks.append(left + 2)
            if recent.bit_count() & 1:
                lights.append(left + p + 1)
            window = recent % (1 << p - 1)
        (kept, toggled), made = _replies(p), _toggled_by(window, p)
        paid = np.bitwise_count(np.arange(1 << p) ^ made)
        state = int((np.minimum(kept, toggled) - paid).argmax())
        first = [i + 1 for i in range(p) if (state ^ made) >> i & 1]
        if toggled[state] < kept[state]:
            blocks.append(1)
        return Play(first + lights[::-1], blocks[::-1])


def swept(p: int, budget: Budget) -> Sweep:
    """Sweep until the values of all windows are those of an earlier step plus one constant.

    After k steps `values[w]` is the most that Alice can add from window w with k forced toggles to
    go, so `values[0]` is the value of p + k lights. A step commutes with adding a constant, so from
    a repeat on, the values and the best choices repeat for ever.
    """
    recent = np.arange(1 << p, dtype=np.int32)
    gains = ((recent & 1) - (np.bitwise_count(recent) & 1)).astype(np.int16)
    values = _endings(p).astype(np.int16)
    scores = [n * (n - 1) // 2 for n in range(1, p)]
    seen: dict[bytes, int] = {}
    toggles: list[bytes] = []
    for step in range(MAX_STEPS):
        budget.tick("sweeping the lights", step)
        scores.append(int(values[0]))
        if (earlier := seen.setdefault((values - values[0]).tobytes(), step)) < step:
            rise = scores[-1] - scores[earlier + p - 1]
            return Sweep(p, Growth(tuple(scores[:-1]), step - earlier, rise), tuple(toggles))
        totals = gains + np.tile(values, 2)
        toggles.append(np.packbits(totals[1::2] > totals[::2], bitorder="little").tobytes())
        values = np.maximum(totals[::2], totals[1::2])
    raise TooLargeError(f"the sweep does not repeat within {MAX_STEPS:,} steps")
