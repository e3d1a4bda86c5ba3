"""What a person asks to move to, which may leave out whatever the rules imply."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from grundy.engine.play.scenes import parts_in
from grundy.rules.definition import Game
from grundy.rules.vocabulary import End, Option

__all__ = ["Piece", "Wish", "arrangements", "fulfils"]

Piece: TypeAlias = Mapping[str, Any]
"""Some of the coordinates and extra state of one state, by name."""
Wish: TypeAlias = tuple[Piece, ...] | End
"""The pieces that a move should leave, in any order. Empty ones need not be named."""

MAX_PIECES = 6


def arrangements(game: Game, pieces: Sequence[Piece], count: int) -> Iterator[Sequence[Piece]]:
    """Yield the ways to give the pieces to the `count` parts of an option."""
    own = game.position[: len(game.position) - len(game.free)]
    empty = {name: game.shapes[name].empty for name in own}
    if len(pieces) > count:
        pieces = [piece for piece in pieces if not empty.items() <= piece.items()]
    if len(pieces) <= count:
        padded = [*pieces, *[empty] * (count - len(pieces))]
        yield from itertools.permutations(padded) if count <= MAX_PIECES else [padded]


def fulfils(game: Game, option: Option, wish: Wish) -> bool:
    if isinstance(option, End) or isinstance(wish, End):
        return option is wish
    names = (*game.position, *game.extras)
    parts = [dict(zip(names, part, strict=False)).items() for part in parts_in(option)]
    if len(parts) == len(wish) == 1:
        return wish[0].items() <= parts[0]
    return any(
        all(piece.items() <= part for piece, part in zip(order, parts, strict=True))
        for order in arrangements(game, wish, len(parts))
    )
