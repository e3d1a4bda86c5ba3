"""The states that a question is about."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

from grundy.errors import GrundyError, shorten
from grundy.families.chance.graph import Graph
from grundy.rules.definition import Game
from grundy.rules.shapes.shape import ShapeError
from grundy.rules.vocabulary import State

__all__ = ["starting_states"]

SHOWN_STARTS = 10
TRIED_STARTS = 20_000


def starting_states(graph: Graph, asked: Sequence[Any]) -> list[int]:
    """Return the states that were asked about; or else the only start, or the least few."""
    game, reader = graph.game, graph.reader
    if not asked:
        least = _least_starts(game) if game.position else [()]
        return [reader.number(reader.state((*p, *game.extras.values()))) for p in least]
    found = []
    for position in asked:
        try:
            found.append(reader.number(reader.given(position)))
        except ShapeError as error:
            raise GrundyError(
                f"{shorten(position)} is not a position of {game.heading}: {error.problem}"
            ) from None
    return found


def _least_starts(game: Game) -> list[State]:
    if game.heaps or game.collections:
        raise GrundyError(f"{game.heading} is solved one position at a time; give one with --at")
    size = len(game.position)
    positions: Iterator[State] = (
        tuple(b - a for a, b in itertools.pairwise((0, *cuts, total)))
        for total in itertools.count()
        for cuts in itertools.combinations_with_replacement(range(total + 1), size - 1)
    )
    positions = itertools.islice(positions, TRIED_STARTS)
    if game.wheres:
        from grundy.lift.statements import Statement

        for where in game.wheres:
            positions = filter(Statement(game, where, "`where`").holds, positions)
    if not (found := [*itertools.islice(positions, SHOWN_STARTS)]):
        raise GrundyError(f"no small position of {game.heading} meets `where`; give one with --at")
    return found
