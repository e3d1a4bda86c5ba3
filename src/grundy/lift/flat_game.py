"""Games that keep a tuple or set of numbers as extra state, cut off where it grows long.

In the flat game a move to a longer collection is a draw. Whoever can force a win there forces it
in the real game by the same moves, since that play never meets such a move.
"""

import inspect
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from types import FunctionType
from typing import Any, cast

from grundy.model.views.cut import MAX_MEMBERS, Cut
from grundy.rules.definition import Game
from grundy.rules.vocabulary import DRAW, LOSS, WIN

__all__ = ["cuts_of", "flat_game"]


def cuts_of(game: Game) -> list[Cut]:
    """Return the cuts that are worth trying, the shortest first."""
    kept = [name for name, start in game.extras.items() if type(start) in (tuple, frozenset)]
    is_plain = game.is_numeric and not (
        game.words or game.free or game.prepare or game.blocking > 1
    )
    if not is_plain or len(kept) != 1 or game.choices(kept[0]):
        return []
    names, start = [*game.position, *game.extras], game.extras[kept[0]]
    assert isinstance(start, tuple | frozenset)
    sizes = range(max(1, len(start)), MAX_MEMBERS + 1)
    cuts = (Cut(kept[0], names.index(kept[0]), most, type(start) is frozenset) for most in sizes)
    starting = (*game.position, *game.extras.values())
    return [cut for cut in cuts if cut.flat(starting) and not {*cut.names} & {*names}]


@dataclass(frozen=True, eq=False, repr=False)
class _FlatGame(Game):
    whole: Any = None
    cut: Any = None

    @cached_property
    def _parameters(self) -> list[inspect.Parameter]:
        whole, cut = self.whole, self.cut
        names = [*whole.position, *whole.extras]
        names[cut.place : cut.place + 1] = cut.names
        starts = cut.flat(
            (*[inspect.Parameter.empty] * len(whole.position), *whole.extras.values())
        )
        kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
        return [inspect.Parameter(n, kind, default=x) for n, x in zip(names, starts, strict=True)]

    @cached_property
    def _annotations(self) -> dict[str, Any]:
        return {k: v for k, v in self.whole._annotations.items() if k != self.cut.name}

    @cached_property
    def constants_text(self) -> dict[str, str]:
        return dict(self.whole.constants_text)


def flat_game(game: Game, cut: Cut) -> Game:
    """Return the game whose states are those of `cut.flat`. The lifter reads the code below."""
    _, place, most, is_set = cut
    size, defaults = len(game.position), tuple(game.extras.values())

    def rules(*state: Any) -> Iterator[Any]:
        members = state[place + 1 : place + 1 + state[place]]
        own = frozenset(members) if is_set else members
        for option in game(*state[:place], own, *state[place + 1 + most :]):
            if option is WIN or option is LOSS or option is DRAW:
                yield option
                continue
            if not isinstance(option, (int, tuple, list)):
                raise TypeError("the option is not a state")
            given = (option,) if isinstance(option, int) else tuple(option)
            after = given + defaults[len(given) - size :]
            if len(given) < size or not isinstance(after[place], frozenset if is_set else tuple):
                raise TypeError("the option is not a state")
            kept = tuple(sorted(after[place])) if is_set else after[place]
            if len(kept) > most:
                yield DRAW
            else:
                padded = (*kept, *(0,) * most)[:most]
                yield *after[:place], len(kept), *padded, *after[place + 1 :]

    rules.__name__ = game.name
    return _FlatGame(cast(FunctionType, rules), game.misere, whole=game, cut=cut)
