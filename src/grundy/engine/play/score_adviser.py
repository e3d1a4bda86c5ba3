"""Choosing a move in a game with scores: from the proof, by minimax, or else greedily."""

from collections.abc import Iterator
from contextlib import suppress

from grundy.engine.play.adviser import QUICK_SECONDS
from grundy.engine.play.referee import Referee
from grundy.engine.play.scenes import Advice, Step
from grundy.engine.positions import HUGE, HUGE_OPTIONS, TOO_MUCH
from grundy.kernel.arguments.scores.score_proof import ScoreProof
from grundy.results.outcome import Outcome
from grundy.results.standing import Standing
from grundy.rules.states import State, size_of
from grundy.rules.watchdog import watching
from grundy.solver.minimax import Minimax, outcome_of

__all__ = ["score_advice"]


def _by_proof(proof: ScoreProof, state: State) -> Advice | None:
    if (found := proof.at(state)) is None:
        return None
    value, best = found
    step = next((Step(0, after, points) for points, after in best), None)
    return Advice(outcome_of(value), Standing.PROVED, step, value)


def score_advice(
    referee: Referee, state: State, proof: ScoreProof | None, *, is_quick: bool
) -> Iterator[Advice]:
    """Yield ever better advice, so that there is a move whenever the time ends."""
    greedy = max(referee.varied(state), key=lambda step: step.points, default=None)
    yield Advice(Outcome.UNKNOWN, Standing.COMPUTED, greedy)
    if proof and (proved := _by_proof(proof, state)):
        yield proved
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
