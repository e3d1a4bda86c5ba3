"""Any state and any payoffs, on an array with an amplitude for each outcome."""

import numpy as np

from grundy.families.quantum.amplitudes import Array, Floating
from grundy.families.quantum.payoffs import Payoffs
from grundy.families.quantum.quantum_problem import Found, Setting
from grundy.limits.budget import Budget

__all__ = ["Amplitudes"]


class Amplitudes:
    """The state after all strategies, each applied along its player's axis."""

    def __init__(self, setting: Setting, numbers: Floating) -> None:
        self._setting, self._numbers = setting, numbers
        amplitudes = numbers.array(setting.state.amplitudes)
        state = np.zeros((setting.choices,) * setting.players, amplitudes.dtype)
        state[tuple(setting.state.outcomes.T)] = amplitudes
        for matrix in setting.matrices(numbers):  # each takes the first axis, and makes it the last
            state = numbers.reduced(np.tensordot(state, matrix, (0, 1)))
        self._state = state
        self.probabilities = (state * numbers.conjugate(state)).ravel()

    @staticmethod
    def work(setting: Setting) -> int:
        """Return about how many multiplications it takes."""
        return int(setting.choices ** (setting.players + 1) * setting.players)

    def found(self, payoffs: Payoffs, budget: Budget) -> Found:
        """Return the probabilities and payoffs; `worth` only in floating point."""
        shape, chances = self._state.shape, self.probabilities
        made = np.sort(np.indices(shape, np.uint8).reshape(len(shape), -1), 0)
        is_new = made[1:] != made[:-1]
        values, means, worth = self._numbers.array(payoffs.values).ravel(), [], []
        for player, places in enumerate(payoffs.listed().T):
            budget.tick("summing payoffs", player, len(shape))
            means.append((chances * (paid := values[places])).sum())
            if paid.dtype != object:
                worth.append(self._worth(player, paid.reshape(shape)))
        return Found(chances[is_new.all(0)].sum(), chances[~is_new.any(0)].sum(), means, worth)

    def _worth(self, player: int, paid: Array) -> Array:
        after, paid = (
            np.moveaxis(part, player, 0).reshape(len(part), -1) for part in (self._state, paid)
        )
        before = self._setting.strategies[player].floats.conj().T @ after
        return np.array([(before * row) @ before.conj().T for row in paid])
