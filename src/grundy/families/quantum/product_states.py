"""A state of few terms, with payoffs by crowd: nothing here lists the outcomes.

The amplitude of an outcome is a sum over the terms, of products with a factor for each player. So
its probability is such a sum over the *pairs* of terms. Within one pair the players choose
independently, with complex weights in place of probabilities, and the usual counting applies.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from grundy.families.quantum.amplitudes import Array, Cyclotomic, Floating, Numbers
from grundy.families.quantum.quantum_problem import Found, Setting
from grundy.limits.budget import Budget

__all__ = ["MAX_CELLS", "MAX_TERMS", "Pairs"]

MAX_TERMS = 256
MAX_CELLS = 1 << 22  # pairs times the sets of players, or times choices and players


class _Group(NamedTuple):
    players: list[int]
    weights: Array  # by pair and choice


class Pairs:
    def __init__(self, setting: Setting, numbers: Floating) -> None:
        self._setting, self._numbers = setting, numbers
        amplitudes, matrices = numbers.array(setting.state.amplitudes), setting.matrices(numbers)
        self._left, self._right = left, right = np.indices([len(amplitudes)] * 2).reshape(2, -1)
        self._scales = numbers.reduced(amplitudes[left] * numbers.conjugate(amplitudes)[right])
        self._groups = []
        for players in setting.groups:
            columns = matrices[players[0]].T[setting.state.outcomes[:, players[0]]]
            weights = numbers.reduced(columns[left] * numbers.conjugate(columns)[right])
            self._groups.append(_Group(players, weights))
        if isinstance(numbers, Cyclotomic):
            self._merge()

    @staticmethod
    def cells(setting: Setting) -> int:
        """Return the size of the largest array."""
        subsets = setting.subsets if setting.players <= setting.choices else 0
        return len(setting.state.outcomes) ** 2 * max(subsets, setting.choices * setting.players)

    @staticmethod
    def weights(setting: Setting) -> int:
        """Return how many weights there are before any are merged."""
        return len(setting.state.outcomes) ** 2 * setting.choices * len(setting.groups)

    @property
    def work(self) -> int:
        """About how many multiplications `found` takes."""
        setting = self._setting
        each = setting.players**2
        if setting.players <= setting.choices:
            each += setting.subsets // 2
        return len(self._scales) * setting.choices * len(self._groups) * each

    def _merge(self) -> None:
        """Add up the pairs whose weights are equal, and drop those that cannot occur."""
        firsts: dict[str, int] = {}
        for pair in range(len(self._scales)):
            rows = [group.weights[pair].tolist() for group in self._groups]
            if all(map(any, rows)) and (first := firsts.setdefault(str(rows), pair)) != pair:
                self._scales[first] += self._scales[pair]
        kept = [*firsts.values()]
        self._scales = self._scales[kept]
        self._groups = [_Group(players, weights[kept]) for players, weights in self._groups]

    def found(self, by_crowd: Numbers, budget: Budget) -> Found:
        """Return the probabilities and payoffs; `worth` only in floating point."""
        table = self._numbers.array(by_crowd)
        payoffs: dict[int, Any] = {}
        worth: dict[int, Array] = {}
        for group in self._groups:
            paid = (self._crowds(group, budget) * table).sum(2) * self._scales[:, None]
            payoffs |= dict.fromkeys(group.players, (paid * group.weights).sum())
            if paid.dtype != object:
                worth |= dict.fromkeys(group.players, self._worth(group.players[0], paid))
        in_order = ([found[player] for player in sorted(found)] for found in (payoffs, worth))
        return Found(self._all_differ(budget), self._all_same(), *in_order)

    def _all_same(self) -> object:
        product = self._scales[:, None]
        for players, weights in self._groups:
            for _ in players:
                product = self._numbers.reduced(product * weights)
        return product.sum()

    def _all_differ(self, budget: Budget) -> object:
        """A permanent. Each choice in turn goes to nobody, or to one more player of some group.

        `ways` has an axis for each group, by how many of its players have a choice so far.
        """
        setting, sizes = self._setting, [len(group.players) for group in self._groups]
        if setting.players > setting.choices:
            return 0
        ways = np.zeros([*(size + 1 for size in sizes), len(self._scales)], self._scales.dtype)
        ways[(0,) * len(sizes)] = self._scales
        for choice in range(setting.choices):
            budget.tick("counting outcomes", choice, setting.choices)
            grown = ways.copy()
            for axis, group in enumerate(self._groups):
                fewer, more = np.moveaxis(ways, axis, 0)[:-1], np.moveaxis(grown, axis, 0)[1:]
                more += fewer * group.weights[:, choice]
            ways = self._numbers.reduced(grown)
        return ways[tuple(sizes)].sum() * math.prod(map(math.factorial, sizes))

    def _crowds(self, own: _Group, budget: Budget) -> Array:
        """Return the weight, by pair and choice, that so many of the other players make it."""
        crowds = np.zeros((self._setting.players, *own.weights.shape), self._scales.dtype)
        crowds[0], others = 1, 0
        for group in self._groups:
            elsewhere = group.weights.sum(1, keepdims=True) - group.weights
            for _ in range(len(group.players) - (group is own)):
                budget.tick("counting crowds")
                others += 1
                joined = crowds[:others] * group.weights
                crowds[:others] *= elsewhere
                crowds[1 : others + 1] += joined
                crowds[: others + 1] = self._numbers.reduced(crowds[: others + 1])
        return np.moveaxis(crowds, 0, 2)

    def _worth(self, player: int, paid: Array) -> Array:
        column = self._setting.state.outcomes[:, player]
        worth = np.zeros((self._setting.choices,) * 3, complex)
        np.add.at(worth, (column[self._left], column[self._right]), paid)
        return np.moveaxis(worth, 2, 0)
