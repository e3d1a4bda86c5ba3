"""How far to explore a game, and when to settle for bounds."""

import math
from collections.abc import Iterator, Sequence

from grundy.errors import GrundyError, TooLargeError
from grundy.families.chance.chance_results import Found
from grundy.families.chance.chances import NARROW
from grundy.families.chance.graph import Graph
from grundy.limits.budget import Budget, OutOfTimeError
from grundy.results.standing import Standing
from grundy.rules.vocabulary import Score

__all__ = ["EXACT_STATES", "computed"]

SMALL_STATES = 300  # solved exactly without a first look in fixed point
EXACT_STATES = 40_000
EXACT_SECONDS = 15
MAX_EXACT_STATES = 1_000_000
STAGES = (2_000, EXACT_STATES, 1_000_000, 3_000_000)
STAGE_EFFORT = 5 * 10**7  # edges visited, after which exploring further is the better bet


def computed(
    graph: Graph, starts: list[int], method: str | None, budget: Budget
) -> Iterator[Found]:
    """Yield ever closer bounds, and the exact answer if it is asked for or affordable."""
    spare = min(budget.seconds / 4, 15)
    graph.explore(EXACT_STATES, budget, spare)
    is_scored = bool(graph.points) or (Score in graph.game.words and not graph.is_complete)
    if is_scored and method == "bounded":
        raise GrundyError("a game with Score has no bounds; use --method exact or simulated")
    is_small = graph.is_complete and graph.size <= SMALL_STATES
    if is_scored or method == "exact" or (is_small and method is None):
        graph.explore(MAX_EXACT_STATES, budget)
        if not graph.is_complete:
            raise TooLargeError(
                f"{graph.game.name} has more than {graph.size:,} states, too many to solve "
                f"exactly; try --method {'simulated' if is_scored else 'bounded'}"
            )
        is_guessed = graph.size > SMALL_STATES and graph.has_choices and not is_scored
        guess = next(_bounded(graph, starts, graph.size))[0].policy if is_guessed else None
        yield _exactly(graph, starts, budget, guess)
        return
    least = math.inf
    for found in _ever_closer_bounds(graph, starts, method is None, budget, spare):
        if found.gap <= least:
            yield found
            least = found.gap


def _ever_closer_bounds(
    graph: Graph, starts: list[int], may_be_exact: bool, budget: Budget, spare: float
) -> Iterator[Found]:
    reached = math.inf
    for stage in STAGES:
        graph.explore(stage, budget, spare)
        is_whole, is_last = graph.is_complete, stage == STAGES[-1] or budget.seconds < spare
        size = graph.size if is_whole or is_last else min(stage, graph.size)
        gap = math.inf
        for found, effort in _bounded(graph, starts, size):
            yield found
            before, gap = gap, found.gap
            # Sweeps are slow where play wanders for long, but elimination need not be.
            if is_whole and may_be_exact and (graph.size <= EXACT_STATES or gap > 1e-3):
                may_be_exact = False
                try:
                    yield _exactly(graph, starts, budget.within(EXACT_SECONDS), found.policy)
                    return
                except OutOfTimeError:
                    pass
            if gap <= NARROW:
                return
            if not is_whole and (gap > 0.9 * before or (effort > STAGE_EFFORT and not is_last)):
                break
            budget.tick("narrowing the bounds")
        # A wider horizon that taught nothing suggests that play can leave for good.
        if is_whole or is_last or (stage > STAGES[1] and 0.99 * reached < gap < 1.99):
            return
        reached = min(reached, gap)


def _exactly(graph: Graph, starts: list[int], budget: Budget, guess: Sequence[int] | None) -> Found:
    from grundy.families.chance.exact import Exact

    exact = Exact(graph, budget, None if guess is None else [*map(int, guess)])
    method = f"{'policy iteration' if graph.has_choices else 'linear equations'} in rationals"
    return Found(Standing.COMPUTED, method, exact.chances(starts), exact.policy, None, graph.size)


def _bounded(graph: Graph, starts: list[int], size: int) -> Iterator[tuple[Found, int]]:
    """Yield bounds from the first `size` states, with the effort spent, until they settle."""
    from grundy.families.chance.bounds import Bounds

    bounds = Bounds(graph, size)
    while not bounds.is_settled:
        bounds.refine()
        chances, reasons = bounds.chances(starts), []
        if not bounds.is_whole:
            reasons.append("play reaches more states, and the bounds allow for any result there")
        if bounds.may_draw and graph.has_choices and any(map(bounds.is_near_best, starts)):
            reasons.append("other moves that are as good may trade draws for wins and losses")
        policy, reason = bounds.policy[: bounds.explored].copy(), "; ".join(reasons) or None
        found = Found(Standing.BOUNDED, "interval iteration", chances, policy, reason, size)
        yield found, bounds.effort
