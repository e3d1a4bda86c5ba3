"""A race from when each pile arrives. The piles are independent, so each is followed by itself.

If they arrive on turns T and U, the first player wins if T <= U, and the second if U < T.
"""

import itertools
import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from flint import fmpq, fmpz_poly

from grundy.families.chance.chances import INFINITE, NARROW, Chances, Figure
from grundy.families.chance.linear_systems import Rational, fraction
from grundy.families.chance.race_pile import Pile
from grundy.limits.budget import Budget

__all__ = ["bounded_race", "exact_race"]

MAX_WORK = 2 * 10**9  # products, with each turn counted as some thousands
NEGLIGIBLE = 1e-30
SLACK = 1e-18  # more than all that is dropped as negligible, or lost to underflow


def _survival_function(pile: Pile) -> Iterator[Rational]:
    """Yield P(T > k) for k = 1, 2, ..., where every step is positive."""
    scale = math.lcm(*(chance.denominator for _, chance in pile.steps))
    least, weights = pile.steps[0][0], dict(pile.steps)
    step = fmpz_poly([int(weights.get(s, 0) * scale) for s in range(least, pile.steps[-1][0] + 1)])
    counts, total = fmpz_poly([1]), 1
    for turn in itertools.count(1):
        room = pile.target - pile.start - turn * least
        counts, total = fmpz_poly((counts * step).coeffs()[: max(0, room)]), total * scale
        yield fmpq(counts(1), total)


def exact_race(first: Pile, second: Pile, budget: Budget) -> Chances:
    if first == second:
        mine, theirs = itertools.tee(_survival_function(first))
    else:
        mine, theirs = _survival_function(first), _survival_function(second)
    win, length, a, b = fmpq(0), fmpq(0), fmpq(1), fmpq(1)
    for turn, (next_a, next_b) in enumerate(zip(mine, theirs, strict=True)):
        win += (a - next_a) * b
        length += (a + next_a) * b
        if not (a := next_a) or not (b := next_b):
            break
        budget.tick("following the piles", turn)
    won = fraction(win)
    return Chances.exactly(won, Fraction(0), 1 - won, Figure(fraction(length)))


class _Spread:
    """The chance of each size of a pile that has not arrived, from `least` up.

    Only numbers that are not negative are added and multiplied, so `roundings` bounds the relative
    error of each, in units of 2**-52.
    """

    def __init__(self, pile: Pile) -> None:
        self.pile, self.mass, self.least = pile, np.ones(1), pile.start
        self.waiting, self.arrived, self.roundings, self.work = 1.0, 0.0, 0, 0
        self._steps = [(step - pile.steps[0][0], float(chance)) for step, chance in pile.steps]
        can_rise = pile.steps[-1][0] > 0
        self.is_certain = can_rise and (pile.floor or pile.drift >= 0)
        self._decay = 1.0 if self.is_certain else _decay(pile) if can_rise else 0.0

    def advance(self, turn: int) -> None:
        mass = np.zeros(len(self.mass) + self._steps[-1][0])
        for shift, chance in self._steps:
            mass[shift : shift + len(self.mass)] += chance * self.mass
        self.least += self.pile.steps[0][0]
        self.work += len(self._steps) * (len(mass) + 3_000)
        self.roundings += len(self._steps) + 1
        if self.pile.floor and self.least < 0:
            below, rest = mass[: 1 - self.least], mass[1 - self.least :]
            mass, self.least = np.concatenate(([math.fsum(below)], rest)), 0
            self.roundings += 1
        room = max(0, self.pile.target - self.least)
        self.mass, self.arrived = mass[:room], float(mass[room:].sum())
        if not turn % 16 and len(kept := np.flatnonzero(self.mass > NEGLIGIBLE)):
            self.mass, self.least = self.mass[kept[0] : kept[-1] + 1], self.least + int(kept[0])
        self.waiting = float(self.mass.sum())

    @property
    def _distances(self) -> np.ndarray:
        return self.pile.target - self.least - np.arange(len(self.mass))

    @property
    def still_to_arrive(self) -> float:
        """An upper bound, since decay ** distance does not rise on average."""
        return float(self.mass @ self._decay**self._distances)

    @property
    def turns_to_come(self) -> float:
        """An upper bound, by Wald's identity, on the sum of P(T > k) from this turn on."""
        if (drift := self.pile.drift) <= 0:
            return math.inf
        return float(self.mass @ (self._distances + self.pile.steps[-1][0])) / float(drift)

    @property
    def largest_arrival(self) -> float:
        """An upper bound on each later P(T = k): without a floor, a step spreads the mass out."""
        if self.pile.floor or not len(self.mass):
            return self.waiting
        rise = sum(step * chance for step, chance in self.pile.steps if step > 0)
        return min(self.waiting, float(self.mass.max()) * float(rise))


def _decay(pile: Pile) -> float:
    """Return a small z <= 1 with E[z ** -step] <= 1, by more than rounding could explain."""
    low, high = 0.0, 1.0
    for _ in range(40):
        z = (low + high) / 2
        powers = [(float(chance), -step * math.log(z)) for step, chance in pile.steps]
        is_safe = powers[-1][1] < 600 and sum(p * math.exp(e) for p, e in powers) < 1 - 1e-11
        low, high = (low, z) if is_safe else (z, high)
    return high


def bounded_race(first: Pile, second: Pile, budget: Budget) -> Iterator[Chances]:
    """Yield ever closer bounds: what is decided so far, and what may become of the rest."""
    mine = _Spread(first)
    theirs = mine if first == second else _Spread(second)
    win = loss = length = 0.0
    report = 64
    for turn in itertools.count(1):
        a, b = mine.waiting, theirs.waiting
        mine.advance(turn)
        if theirs is not mine:
            theirs.advance(turn)
        win += mine.arrived * b
        loss += theirs.arrived * mine.waiting
        length += (a + mine.waiting) * b
        is_last = mine.work + theirs.work > MAX_WORK or mine.waiting * theirs.waiting < SLACK
        if turn >= report or is_last:
            report += report // 4
            yield (chances := _allowing_for_the_rest(mine, theirs, win, loss, length, turn))
            if is_last or chances.gap < NARROW / 10:
                return
            budget.tick("following the piles", turn)


def _allowing_for_the_rest(
    mine: _Spread, theirs: _Spread, win: float, loss: float, length: float, turn: int
) -> Chances:
    sums = len(mine.mass) + len(theirs.mass) + 4 * (turn + 100)
    error = (mine.roundings + theirs.roundings + sums) * 2.0**-50 + SLACK
    rest = mine.waiting * theirs.waiting
    a, b = mine.still_to_arrive, theirs.still_to_arrive
    wins, losses = (0.0, a * theirs.waiting), (0.0, b * mine.waiting)
    draws = (max(0, mine.waiting - a) * max(0, theirs.waiting - b), rest)
    if ends := mine.is_certain or theirs.is_certain:
        wins, losses = (max(0, rest - losses[1]), wins[1]), (max(0, rest - wins[1]), losses[1])
    if mine is theirs and mine.is_certain:  # the rest is shared evenly, but for equal times
        tied = mine.largest_arrival * mine.waiting
        wins, losses = (rest / 2, (rest + tied) / 2), ((rest - tied) / 2, rest / 2)

    def widened(base: float, more: tuple[float, float], least: float = 0.0) -> Figure:
        return Figure.between(max(least, base + more[0] - error), min(1.0, base + more[1] + error))

    figures = {
        "win": widened(win, wins),
        "draw": Figure.between(0.0, 0.0) if ends else widened(0, draws),
        "loss": widened(loss, losses),
        "advantage": widened(win - loss, (wins[0] - losses[1], wins[1] - losses[0]), -1.0),
    }
    # The game lasts at most twice the turns of either pile.
    further = [
        2 * (one.turns_to_come * other.waiting + SLACK * one.pile.target / float(one.pile.drift))
        for one, other in ((mine, theirs), (theirs, mine))
        if one.pile.drift > 0
    ]
    most = (length + min(further)) * (1 + error) if further else None
    is_endless = figures["draw"].lower > 0
    figures["length"] = INFINITE if is_endless else Figure.between(length * (1 - error), most)
    return Chances(figures)
