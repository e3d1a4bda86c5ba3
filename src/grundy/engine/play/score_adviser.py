"""Choosing a move in a game with scores: from the proof, by minimax, or else greedily."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from grundy.engine.play.adviser import QUICK_SECONDS
from grundy.engine.play.referee import Referee
from grundy.engine.play.scenes import Advice, Step
from grundy.engine.positions import TOO_MUCH
from grundy.portfolio.proved import Proved
from grundy.results.outcome import Outcome
from grundy.results.standing import Standing
from grundy.rules.states import size_of
from grundy.rules.vocabulary import State
from grundy.rules.watchdog import watching
from grundy.solver.minimax import Minimax, outcome_of
from grundy.solver.timed import HUGE, HUGE_OPTIONS

__all__ = ["score_advice"]


def score_advice(
    referee: Referee, state: State, proof: Proved[Any] | None, *, is_quick: bool
) -> Iterator[Advice]:
    """Yield ever better advice, so that there is a move whenever the time ends."""
    greedy = max(referee.varied(state), key=lambda step: step.points, default=None)
    yield Advice(Outcome.UNKNOWN, Standing.COMPUTED, greedy)
    if proof and (score := proof.argument.value_at(state, referee.budget)) is not None:
        move: Any = proof.move(referee.problem, state, referee.budget)
        step = None if move is None else Step(0, move.option, move.points)
        yield Advice(outcome_of(score), proof.theorem.standing, step, score)
        return
    runner, is_huge = referee.problem.runner, referee.game.is_numeric and size_of(state) > HUGE
    budget = referee.budget.within(QUICK_SECONDS if is_quick or is_huge else None)
    if is_huge:
        runner.option_limit = HUGE_OPTIONS
    minimax = Minimax(runner)
    with suppress(*TOO_MUCH):
        with watching(budget):
            value = minimax.value(state, budget)
        best = (Step(0, after, points) for points, after in minimax.best_options(state))
        yield Advice(outcome_of(value), Standing.COMPUTED, next(best, None), value)
