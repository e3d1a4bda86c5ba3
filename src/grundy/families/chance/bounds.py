"""Certain bounds for a graph that is large, or explored only in part."""

import math
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np

from grundy.families.chance.bound_kernels import ONE, order_states, raise_bounds
from grundy.families.chance.chances import Chances, Figure
from grundy.families.chance.graph import Graph
from grundy.families.chance.lotteries import DRAWN, ENDS, WON
from grundy.native.compiler import kernel

__all__ = ["Bounds"]

Array: TypeAlias = Any

FIRST_SWEEPS = 200
FIRST_EFFORTS = 2 * 10**7, 5 * 10**8  # the least and most edges visited
NEAR_BEST = ONE // 10**8
MOVE = 1 << 36  # the length of one move, in fixed point


def _spread(starts: Array, counts: Array) -> Array:
    """Return the ranges from these starts, one after another."""
    return np.repeat(starts - (np.cumsum(counts) - counts), counts) + np.arange(counts.sum())


def _offsets(counts: Array) -> Array:
    return np.concatenate(([0], np.cumsum(counts))).astype(np.int64)


@dataclass
class _Table:
    """A graph as arrays. The ends, and the states that are not explored, have no moves."""

    first_move: Array
    first_edge: Array
    targets: Array
    odds: Array
    roots: Array

    def __post_init__(self) -> None:
        self.size = size = len(self.first_move) - 1
        work, by_state = np.zeros(6 * size, np.int64), self.first_edge[self.first_move]
        count = kernel(order_states)(
            by_state, self.targets, self.roots, len(self.roots), work, size
        )
        parts = work[size:][finished := work[:count]]
        self.order = finished[np.argsort(parts, kind="stable")]
        self.borders = _offsets(np.bincount(parts - parts.min()))

    def following(self, best: Array, roots: Array, *, has_turns: bool) -> "_Table":
        """Return the Markov chain of a policy."""
        has_moves = np.diff(self.first_move) > 0
        moves = best[has_moves]
        edges = _spread(self.first_edge[moves], counts := np.diff(self.first_edge)[moves])
        targets = self.targets[edges] if has_turns else self.targets[edges] & ~1
        return _Table(_offsets(has_moves), _offsets(counts), targets, self.odds[edges], roots)

    def starting(self, ends: dict[int, int]) -> Array:
        bounds = np.zeros(2 * self.size, np.int64)
        bounds[[*ends]] = [*ends.values()]
        return bounds

    def sweep(
        self,
        bounds: Array,
        effort: int,
        tolerance: int,
        *,
        sides: int,
        endless: int = 0,
        best: Array = None,
        pay: Array = None,
    ) -> int:
        marks, spare = np.zeros((2, self.size), np.int64)
        return kernel(raise_bounds)(
            *(self.order, self.borders, len(self.borders) - 1),
            *(self.first_move, self.first_edge, self.targets, self.odds),
            np.zeros_like(marks) if pay is None else pay,
            *(bounds, spare if best is None else best, np.empty_like(bounds), marks),
            *(sides, endless, max(8, effort // max(len(self.targets), 1000)), tolerance),
        )


class Bounds:
    """Each `refine` narrows the bounds. Nothing is assumed of the states after the first `size`."""

    def __init__(self, graph: Graph, size: int) -> None:
        self._graph, self.explored = graph, size + ENDS
        self.is_whole = self.explored == len(graph.states)
        first_move = np.array(graph.first_move[: self.explored + 1])
        first_edge = np.array(graph.first_edge[: first_move[-1] + 1])
        listed = np.array([p.numerator * ONE // p.denominator for odds in graph.odds for p in odds])
        places = _offsets([len(odds) for odds in graph.odds])[
            np.array(graph.move_odds[: first_move[-1]])
        ]
        self._table = table = _Table(
            np.pad(first_move, (0, len(graph.states) - self.explored), "edge"),
            first_edge,
            np.array(graph.targets[: first_edge[-1]]),
            listed[_spread(places, np.diff(first_edge))],
            np.arange(len(graph.states)),
        )
        # A win pays 1, a loss 0 and a draw a half, so the two players' shares sum to 1.
        self._shares = table.starting({WON: ONE, DRAWN: ONE // 2, DRAWN + 1: ONE // 2})
        self.policy = table.first_move[:-1].copy()
        self.effort, self._tolerance = 0, 0
        self.may_draw, self.is_settled = True, False

    def refine(self) -> None:
        is_first = not self.effort
        least, most = FIRST_EFFORTS
        self.effort = 4 * self.effort or min(
            most, max(least, FIRST_SWEEPS * len(self._table.targets))
        )
        self._tolerance = ONE >> 42 if is_first else ONE >> 56
        flags = self._table.sweep(
            self._shares, self.effort, self._tolerance, sides=2, endless=ONE // 2, best=self.policy
        )
        has_draws = bool(flags & 1 or (self._table.targets == DRAWN).any())
        self.may_draw = has_draws or not self.is_whole
        self.is_settled = not is_first and not flags & 2

    def chances(self, starts: list[int]) -> list[Chances]:
        found = [*map(self._of_any_best_play, starts)]
        near = [state for state in starts if self.is_near_best(state)]
        closer = self._of_policy(near) if near else {}
        return [
            replace(chances, figures=chances.figures | closer.get(state, {}))
            for state, chances in zip(starts, found, strict=True)
        ]

    def is_near_best(self, state: int) -> bool:
        """Tell whether the policy is as good as best from here, so that it may be followed."""
        return not self._graph.has_choices or ONE - sum(self._pair(state)) <= NEAR_BEST

    def _pair(self, state: int) -> list[int]:
        return [*self._shares[2 * state :][:2].tolist()]

    def _of_any_best_play(self, state: int) -> Chances:
        """Use only that a player's share is their chance of winning plus half that of a draw."""
        mine, theirs = self._pair(state)
        win, loss = (
            max(0, 2 * share - ONE) if self.may_draw else share for share in (mine, theirs)
        )
        figures = {
            "win": _between(win, ONE - theirs),
            "draw": _between(0, ONE - win - loss if self.may_draw else 0),
            "loss": _between(loss, ONE - mine),
            "advantage": _between(2 * mine - ONE, ONE - 2 * theirs),
            "length": Figure(None),
        }
        return Chances(figures, int(self.policy[state] - self._table.first_move[state]))

    def _of_policy(self, starts: list[int]) -> dict[int, dict[str, Figure]]:
        """Return the length of play, and where draws may occur the chances, under the policy."""
        roots = np.array(starts)
        blind = self._table.following(self.policy, roots, has_turns=False)
        lengths, stretch = self._lengths(blind)
        found = {}
        for state in starts:
            length = _rounded_down(int(lengths[2 * state]), MOVE)
            found[state] = {"length": Figure.between(length, stretch and length * stretch)}
        if self.may_draw:
            chain = self._table.following(self.policy, roots, has_turns=True)
            wins, draws = chain.starting({WON: ONE}), blind.starting({DRAWN: ONE})
            flags = chain.sweep(wins, self.effort, self._tolerance, sides=2)
            flags |= blind.sweep(draws, self.effort, self._tolerance, sides=1, endless=ONE)
            self.is_settled &= not flags & 2
            for state in starts:
                win, loss, draw = (int(n) for n in (*wins[2 * state :][:2], draws[2 * state]))
                found[state] |= {
                    "win": _between(win, ONE - loss - draw),
                    "draw": _between(draw, ONE - win - loss),
                    "loss": _between(loss, ONE - win - draw),
                }
        return found

    def _lengths(self, chain: _Table) -> tuple[Array, float | None]:
        """Return lower bounds, and a factor that makes upper bounds of them, if there is one.

        If one more move would add at most r < 1 to each, then lengths / (1 - r) falls by at least 1
        with each move on average, so play is no longer than that.
        """
        pay = np.full(chain.size, MOVE)
        pay[[*self._graph.stuck]] = 0
        chain.sweep(
            lengths := chain.starting({}), self.effort, self._tolerance >> 14, sides=1, pay=pay
        )
        states = chain.order[chain.order >= ENDS]
        if states.max() >= self.explored:
            return lengths, None
        moves = lengths / MOVE
        ahead = np.add.reduceat(
            moves[chain.targets] * ((chain.odds + 1) / ONE), chain.first_edge[:-1]
        )
        rise = (pay[states] / MOVE + ahead[chain.first_move[states]] - moves[2 * states]).max()
        rounding = (np.diff(chain.first_edge).max() + 8) * 2.0**-51 * (1 + moves.max())
        excess = float(max(rise, 0) + rounding)
        return lengths, (1 + 2.0**-48) / (1 - excess) if excess < 0.99 else None


def _rounded_down(number: int, scale: int) -> float:
    """Return number / scale, rounded down. The scale is a power of two, so dividing is exact."""
    near = float(number)
    return (near if near <= number else math.nextafter(near, -math.inf)) / scale


def _between(lower: int, upper: int) -> Figure:
    return Figure.between(_rounded_down(lower, ONE), 0.0 - _rounded_down(-upper, ONE))
