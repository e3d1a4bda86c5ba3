"""Exact answers for a graph that is explored in full, one component at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction

from flint import fmpq, fmpz

from grundy.errors import RulesError
from grundy.families.chance.arena import Choice, solve_arena
from grundy.families.chance.chances import INFINITE, Chances, Figure
from grundy.families.chance.graph import Graph
from grundy.families.chance.linear_systems import Rational, components, fraction, rational, reaching
from grundy.families.chance.lotteries import DRAWN, ENDS, LOST, WON
from grundy.limits.budget import Budget

__all__ = ["Exact"]

_ZERO, _ONE = fmpq(0), fmpq(1)


class Exact:
    """`values` holds win minus loss, or the expected score, by target; `policy` the best moves."""

    def __init__(self, graph: Graph, budget: Budget, guess: Sequence[int] | None = None) -> None:
        self._graph, self._budget = graph, budget
        self._odds = [[*map(rational, odds)] for odds in graph.odds]
        self.policy = [*(graph.first_move[:-1] if guess is None else guess)]
        points = {move: rational(points) for move, points in graph.points.items()}
        if points:
            self._require_finite_scores()
        self.values = self._solved(
            range(ENDS, graph.explored),
            graph.moves,
            lambda _, move: points.get(move, _ZERO),
            won=_ZERO if points else _ONE,
            passing=-1,
        )

    def chances(self, starts: Sequence[int]) -> list[Chances]:
        graph, chosen = self._graph, self._chosen
        played = [s for part in components(starts, self._successors(chosen)) for s in part]
        edges = [(s, t >> 1) for s in played for t in graph.targets_of(self.policy[s])]
        unending = {*played} - reaching(range(ENDS), edges)
        endless = reaching(unending, edges)
        decided = None
        if not graph.points and (endless or any(t == DRAWN >> 1 for _, t in edges)):
            decided = self._solved(starts, chosen, lambda *_: _ZERO, won=_ONE, passing=1)
        lengths = self._solved(
            [s for s in starts if s not in endless],
            chosen,
            lambda state, _: _ZERO if state in graph.stuck else _ONE,
            won=_ZERO,
            passing=1,
        )

        def at(state: int) -> Chances:
            lead = self.values[2 * state]
            length = INFINITE if state in endless else Figure(fraction(lengths[2 * state]))
            move = self.policy[state] - graph.first_move[state]
            if graph.points:
                return Chances({"score": Figure(fraction(lead)), "length": length}, move)
            ended = _ONE if decided is None else decided[2 * state]
            win, loss = fraction((ended + lead) / 2), fraction((ended - lead) / 2)
            return Chances.exactly(win, fraction(1 - ended), loss, length, move)

        return [*map(at, starts)]

    def _chosen(self, state: int) -> range:
        return range(self.policy[state], self.policy[state] + 1)

    def _successors(self, moves: Callable[[int], range]) -> Callable[[int], list[int]]:
        targets, first = self._graph.targets, self._graph.first_edge

        def successors(state: int) -> list[int]:
            own = moves(state)
            return [t >> 1 for t in targets[first[own.start] : first[own.stop]] if t >= 2 * ENDS]

        return successors

    def _solved(
        self,
        roots: Iterable[int],
        moves: Callable[[int], range],
        points: Callable[[int, int], Rational],
        *,
        won: Rational,
        passing: int,
    ) -> list[Rational]:
        """Return the best expected points by target. Passing the turn multiplies by `passing`."""
        graph, odds = self._graph, self._odds
        values: list[Rational] = [None] * (2 * graph.explored)
        values[WON], values[LOST], values[DRAWN] = won, passing * won, _ZERO
        done = 0
        for part in components(roots, self._successors(moves)):
            place = {state: i for i, state in enumerate(part)}
            listed = [[(move, graph.targets_of(move)) for move in moves(state)] for state in part]
            outside = {t for own in listed for _, ts in own for t in ts if t >> 1 not in place}
            # Over one denominator the long numbers are whole, which spares most of the gcds.
            scale = fmpz(1)
            for denominator in (values[t].q for t in outside):
                scale = scale if scale % denominator == 0 else scale.lcm(denominator)
            known = {t: values[t].p * (scale // values[t].q) for t in outside}
            arena = []
            for state, own in zip(part, listed, strict=True):
                choices = []
                for move, targets in own:
                    constant, factors = points(state, move) * scale, []
                    for t, chance in zip(targets, odds[graph.move_odds[move]], strict=True):
                        if t in known:
                            constant += chance * known[t]
                        else:
                            factors.append((place[t >> 1], passing * chance if t & 1 else chance))
                    choices.append(Choice(constant, factors, len(factors) < len(targets)))
                arena.append(choices)
            if len(part) == 1 and not any(choice.factors for choice in arena[0]):
                worths = [choice.constant for choice in arena[0]]
                found, best = [max(worths)], [worths.index(max(worths))]
            else:
                guess = [self.policy[state] - moves(state).start for state in part]
                found, best = solve_arena(arena, guess, self._budget)
            for state, value, k in zip(part, found, best, strict=True):
                values[2 * state] = value = value / scale
                values[2 * state + 1] = value if passing > 0 else -value
                self.policy[state] = moves(state)[k]
            self._budget.tick("solving exactly", done := done + len(part), graph.size)
        return values

    def _require_finite_scores(self) -> None:
        graph = self._graph
        for state in range(ENDS, graph.explored):
            ends = {t for move in graph.moves(state) for t in graph.targets_of(move)}
            if state not in graph.stuck and ends & {WON, LOST}:
                raise graph.not_for_points(state)
        for state, move in self._end_component_moves():
            if graph.points.get(move, Fraction(0)):
                raise RulesError(
                    f"{graph.game.place}: at {graph.place(state)} a move with a Score can be "
                    "repeated for ever, so the total may have no bound; make each cycle that "
                    "scores end with some chance"
                )

    def _end_component_moves(self) -> Iterator[tuple[int, int]]:
        """Yield the moves of the end components: sets that the players together can stay in."""
        graph = self._graph
        kept = {state: [*graph.moves(state)] for state in range(ENDS, graph.explored)}

        def successors(state: int) -> list[int]:
            return [t >> 1 for m in kept[state] for t in graph.targets_of(m) if t >> 1 in kept]

        waiting = [[*kept]]
        while waiting:
            self._budget.check()
            for part in components(waiting.pop(), successors):
                inside, count = {*part}, sum(len(kept[state]) for state in part)
                for state in part:
                    kept[state] = [
                        m for m in kept[state] if all(t >> 1 in inside for t in graph.targets_of(m))
                    ]
                if (left := sum(len(kept[state]) for state in part)) == count:
                    yield from ((state, move) for state in part for move in kept[state])
                elif left:
                    waiting.append(part)
