"""Which views a game with a sequence can have, as far as its signature tells."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from grundy.model.model import Model
from grundy.model.projections.to_heaps import heap_view
from grundy.model.projections.to_row import row_view
from grundy.model.projections.to_word import word_view
from grundy.model.view import View
from grundy.model.views.heaps import HeapRules
from grundy.model.views.row import RowRules
from grundy.model.views.word import WordRules
from grundy.rules.definition import Game
from grundy.rules.vocabulary import Row, Sum

__all__ = ["Projection", "projections_of"]


class Projection(NamedTuple):
    """`obstacle` is what rules the view out before any line is read, if anything does."""

    project: Callable[[Model], View]
    obstacle: str | None


def projections_of(game: Game) -> Mapping[Any, Projection]:
    """Return the views for this kind of position by their classes, its own kind first."""
    has = {
        "other coordinates": len(game.position) > 1,
        "Again": game.passes,
        "Sum": Sum in game.words,
        "misère play": game.misere,
        "blocking": game.blocking > 1,
        "scores": game.family is not None,
    }

    def refusing(noun: str, *features: str) -> str | None:
        found = next((feature for feature in features if has[feature]), None)
        return found and f"has {noun} and {found}, so it is only searched"

    if game.is_word:
        obstacle = refusing("a word", "other coordinates", "Again", "Sum", "blocking", "scores")
        return {WordRules: Projection(word_view, obstacle)}
    if game.is_open:
        return {}
    piles = Projection(heap_view, refusing("piles", "scores"))
    if has["other coordinates"]:
        piles = piles._replace(
            obstacle="has other coordinates beside its piles; make them extra state"
        )
    if Row not in game.collections.values():
        return {HeapRules: piles}
    obstacle = refusing("a Row", "other coordinates", "Again", "misère play", "blocking", "scores")
    return {RowRules: Projection(row_view, obstacle), HeapRules: piles}
