"""Asked positions of very different sizes: the small ones get a graph of their own."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from grundy.families.chance.asked_states import starting_states
from grundy.families.chance.chance_results import position_of, result_of
from grundy.families.chance.exploration import EXACT_STATES, computed
from grundy.families.chance.graph import Graph
from grundy.limits.budget import Budget
from grundy.results.answer import Answer
from grundy.results.outcome import Outcome
from grundy.results.result import Result
from grundy.results.standing import Standing
from grundy.rules.definition import Game
from grundy.rules.vocabulary import Score
from grundy.solver.timed import NOT_SEARCHED, SETBACKS, why_not
from grundy.solver.turns import measure

__all__ = ["small_ones_first", "split_by_size"]


def split_by_size(game: Game, asked: Sequence[Any], budget: Budget) -> tuple[list[int], list[int]]:
    """Return the indices of the smallest positions that reach few states, and of the rest."""
    graph, allowed = Graph(game), budget.within(budget.seconds / 4)
    sizes = [measure(game, graph.reader.given(position)) for position in asked]
    order, count = sorted(range(len(asked)), key=sizes.__getitem__), 0
    with suppress(*SETBACKS):
        for place in order:
            starting_states(graph, [asked[place]])
            graph.explore(EXACT_STATES, allowed)
            if not graph.is_complete:
                break
            count += 1
    return sorted(order[:count]), sorted(order[count:])


def small_ones_first(
    game: Game,
    asked: Sequence[Any],
    small: list[int],
    others: list[int],
    method: str | None,
    budget: Budget,
) -> Iterator[Result]:
    """Yield ever better results. Each has the figures of the first position that is solved."""
    graph = Graph(game)
    answers = [_unknown(graph, start) for start in starting_states(graph, asked)]
    whole, first = None, len(asked)
    for places, share in ((small, 0.5), (others, 0.95)):
        graph = Graph(game)
        starts = starting_states(graph, [asked[place] for place in places])
        try:
            for found in computed(graph, starts, method, budget.within(share * budget.seconds)):
                result = result_of(graph, starts, found, is_listed=True)
                if whole is None or places[0] <= first:
                    whole, first = result, places[0]
                for place, answer in zip(places, result.positions, strict=True):
                    answers[place] = answer
                yield replace(whole, positions=tuple(answers))
        except SETBACKS as error:
            if whole is None:
                raise
            for place in places:
                if answers[place].outcome is Outcome.UNKNOWN:
                    answers[place] = replace(answers[place], note=why_not(error, graph.size))
            yield replace(whole, positions=tuple(answers))


def _unknown(graph: Graph, state: int) -> Answer:
    return Answer(
        position_of(graph.game, graph.states[state]),
        Outcome.UNKNOWN,
        Standing.COMPUTED,
        note=NOT_SEARCHED,
        kind="score" if Score in graph.game.words else "probability",
        _place=graph.place(state),
        _headline="unknown",
    )
