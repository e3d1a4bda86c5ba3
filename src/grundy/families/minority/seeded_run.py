"""One run of a minority game: drawing the strategies, and playing its turns."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from grundy.families.minority.minority_constants import Rules
from grundy.families.minority.rooms import ring_of
from grundy.families.minority.turn_kernels import LANES, play
from grundy.limits.budget import Budget
from grundy.native.compiler import kernel

__all__ = ["Measures", "Run", "Turns"]

STRETCH_WORK = 1 << 28  # bytes that the kernel reads between two looks at the clock
STRETCH_COUNTS = 1 << 16
TERM_BYTES = 1 << 16


class Turns(NamedTuple):
    attendance: NDArray[np.int64]  # by turn and room
    winners: NDArray[np.int64]


class Measures(NamedTuple):
    variance: float  # of a room's attendance, about the even share
    success: float  # the share of the agents who win a turn


class Run:
    """One run of the game. The same rules, seed and number give the same turns.

    `drawn` has a column for each strategy, laid out as the kernel's lines. Its rows are the rooms
    for each history, or else the bias and then the weights, that of the oldest winner first.
    """

    def __init__(self, rules: Rules, seed: int, number: int) -> None:
        self.rules, random = rules, np.random.default_rng([number, seed])
        choices, memory, width = rules.choices, rules.memory, rules._width
        is_table = rules.form == "table" or not memory
        rows = choices**memory if is_table else memory + 1
        self.drawn = random.integers(choices, size=(rows, width), dtype=np.uint8)
        self._moduli = np.array([choices]) if is_table else ring_of(choices).moduli
        self._terms, self._span = (1, memory) if is_table else self._split_memory()
        self._lines = self.drawn if is_table else self._linear_lines()
        self.history = np.zeros(self._terms * self._span, np.int64)
        self.history[len(self.history) - memory :] = random.integers(choices, size=memory)
        self._seed = random.integers(1 << 64, size=1, dtype=np.uint64)
        self._misses, self._excess = np.zeros(width, np.uint8), np.zeros(width, np.int64)

    def _split_memory(self) -> tuple[int, int]:
        """Return how many terms there are and how many winners each reads: all that fit a cache."""
        rules, span = self.rules, 1
        while rules.choices ** (span + 1) * len(self._moduli) * rules._width <= TERM_BYTES:
            span += 1
        terms = -(-rules.memory // span)
        return terms, -(-rules.memory // terms)

    def _linear_lines(self) -> NDArray[np.uint8]:
        """The first term has the bias too. The others are negated, as the kernel subtracts them."""
        ring, (biases, *weights) = ring_of(self.rules.choices), self.drawn
        terms, span, shape = self._terms, self._span, (len(self._moduli), len(biases))
        weights[:0] = [0 * biases] * (terms * span - len(weights))  # for winners past the memory
        moduli = ring.moduli[:, None].astype(np.uint16)
        negated = (moduli - ring.products) % moduli
        lines = np.empty((terms, self.rules.choices**span, *shape), np.uint8)
        for term in range(terms):
            sums = ring.digits.take(0 * biases if term else biases, 1).astype(np.uint16)[None]
            for weight in weights[term * span : (term + 1) * span]:
                sums = sums[:, None] + (negated if term else ring.products).take(weight, 2)
                sums = np.minimum(sums, sums - moduli).reshape(-1, *shape)
            lines[term] = sums
        return lines

    def play(self, turns: int, budget: Budget) -> Iterator[Turns]:
        """Yield the next turns, in stretches."""
        rules, digits, width = self.rules, len(self._moduli), self.rules._width
        work = width * (self._terms * digits + rules.choices)
        stretch = max(1, min(STRETCH_WORK // work, STRETCH_COUNTS // rules.choices))
        state = self._misses, self._excess, self._seed
        scratch = (
            np.zeros(2 * width, np.uint8),
            np.zeros(2 * width // LANES, np.uint64),
            np.zeros(self._terms, np.int64),
        )
        sizes = rules.agents, rules.choices, rules.strategies, self._terms, self._span, digits
        for done in range(0, turns, stretch):
            budget.check()
            count = min(stretch, turns - done)
            history = np.concatenate([self.history, np.zeros(count, np.int64)])
            attendance = np.empty((count, rules.choices), np.int64)
            arrays = self._lines, self._moduli, history, *state, *scratch, attendance
            kernel(play)(*arrays, count, *sizes, not rules.empty_wins)
            self.history = history[count:]
            yield Turns(attendance, history[len(self.history) :])

    def warm_up(self, budget: Budget) -> None:
        for _ in self.play(self.rules.warmup, budget):
            pass

    def measured(self, budget: Budget) -> Measures:
        rules, squares, wins = self.rules, 0, 0
        self.warm_up(budget)
        for attendance, winners in self.play(rules.turns, budget):
            counts = attendance.ravel()
            squares += int(counts @ counts)  # at most 2**15 turns of 10**14 each
            wins += int(counts[np.arange(0, len(counts), rules.choices) + winners].sum())
        spread = squares * rules.choices - rules.turns * rules.agents**2
        return Measures(
            spread / (rules.turns * rules.choices**2), wins / (rules.turns * rules.agents)
        )
