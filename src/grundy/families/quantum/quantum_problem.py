"""What the two engines are given, and what they find."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from grundy.families.quantum.amplitudes import Array, Floating, Numbers
from grundy.families.quantum.input_checks import State

__all__ = ["Found", "Setting"]


class Found(NamedTuple):
    """What an engine finds, in its own arithmetic and not yet converted by `real`.

    `worth[player][j]` is a Hermitian matrix. If the player alone changes to the strategy whose
    row j is the conjugate of w_j, the payoff is the sum of all w_j* worth[player][j] w_j.
    """

    all_differ: Any
    all_same: Any
    payoffs: list[Any]
    worth: list[Array]


@dataclass(frozen=True, eq=False)
class Setting:
    """The state, and a strategy for each player, whose entry [j, k] takes |k> to |j>."""

    state: State
    strategies: list[Numbers]

    @property
    def players(self) -> int:
        return len(self.strategies)

    @property
    def choices(self) -> int:
        return len(self.strategies[0].floats)

    @property
    def parts(self) -> list[Numbers]:
        return [self.state.amplitudes, *self.strategies]

    @cached_property
    def groups(self) -> list[list[int]]:
        """The players in groups, each with the same strategy and the same part in every term."""
        found: dict[tuple[int, bytes], list[int]] = {}
        for player, strategy in enumerate(self.strategies):
            key = id(strategy), self.state.outcomes[:, player].tobytes()
            found.setdefault(key, []).append(player)
        return [*found.values()]

    @property
    def subsets(self) -> int:
        """How many sets of players there are, if those of a group are not told apart."""
        return math.prod(len(group) + 1 for group in self.groups)

    def matrices(self, numbers: Floating) -> list[Array]:
        distinct = {id(strategy): strategy for strategy in self.strategies}
        arrays = {key: numbers.array(strategy) for key, strategy in distinct.items()}
        return [arrays[id(strategy)] for strategy in self.strategies]

    def probability(self, outcome: tuple[int, ...], numbers: Floating) -> Any:
        terms = numbers.array(self.state.amplitudes)
        columns = self.state.outcomes.T
        for matrix, choice, column in zip(self.matrices(numbers), outcome, columns, strict=True):
            terms = numbers.reduced(terms * matrix[choice, column])
        amplitude = np.sum(terms, keepdims=True)
        return (amplitude * numbers.conjugate(amplitude))[0]
