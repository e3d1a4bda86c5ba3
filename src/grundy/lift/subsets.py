"""Lifting once for all the subsets that a constant may be, with an unknown flag for each member."""

from collections.abc import Collection as Members
from collections.abc import Sequence
from dataclasses import replace

from grundy.errors import TooLargeError
from grundy.lift.driver import UNROLL_LIMITS, Lifting, with_integers
from grundy.lift.parameters import arrays_of, shapes_of
from grundy.lift.symbolic_values import Collection, Item
from grundy.logic.conditions import ge
from grundy.logic.substitution import substitute
from grundy.logic.terms import names_in, var
from grundy.model.ir import IR, Mode, Move
from grundy.model.model import LiftError
from grundy.rules.definition import Game

__all__ = ["SubsetRules"]


class SubsetRules:
    """The constant `name` is a sorted tuple of some of the `members`. Raises LiftError."""

    def __init__(self, game: Game, name: str, members: Sequence[int]) -> None:
        if arrays_of(shapes_of(game)):
            raise LiftError("has a state that is more than a few numbers")
        self.constants = game.constants
        flags = {f"_loop_has{i}": member for i, member in enumerate(members)}
        items = tuple(Item(member, ge(var(flag), 1)) for flag, member in flags.items())

        def start(integers: set[str]) -> Lifting:
            lifting = Lifting(game, UNROLL_LIMITS[0], integers)
            lifting.constants[name], lifting.unknowns = Collection(tuple, items), {*flags}
            return lifting

        try:
            self._ir = with_integers(start).ir
        except (RecursionError, TooLargeError):
            raise LiftError("is too intricate") from None
        # For each move: the flags that it mentions, and what it is under the values seen so far.
        self._moves: list[list[tuple[Move, dict[str, int], dict[tuple[bool, ...], Move]]]] = [
            [
                (move, {f: m for f, m in flags.items() if f in _names(move)}, {})
                for move in mode.moves
            ]
            for mode in self._ir.modes
        ]

    def of(self, chosen: Members[int]) -> IR:
        modes = []
        for mode, listed in zip(self._ir.modes, self._moves, strict=True):
            moves = []
            for move, flags, known in listed:
                if (key := tuple([member in chosen for member in flags.values()])) not in known:
                    known[key] = _given(move, dict(zip(flags, map(int, key), strict=True)))
                if known[key].guard is not False:
                    moves.append(known[key])
            modes.append(Mode(mode.extras, tuple(moves)))
        return replace(self._ir, modes=tuple(modes))


def _names(move: Move) -> frozenset[str]:
    return frozenset().union(*map(names_in, move.terms))


def _given(move: Move, flags: dict[str, int]) -> Move:
    return move.changed(lambda term: substitute(term, flags))
