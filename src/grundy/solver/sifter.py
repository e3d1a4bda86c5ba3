"""Running the rules where most options are solved already, and need not be read or kept."""

from collections.abc import Generator, Iterator, Mapping
from itertools import islice
from types import GeneratorType
from typing import Any

from grundy.errors import RulesError
from grundy.rules.definition import Game
from grundy.rules.runner import Runner
from grundy.rules.vocabulary import State, Sum

__all__ = ["Sifter"]


class Sifter(Runner):
    """`options` leaves out what is plainly `known`, and adds its number to `met` instead.

    If it `has_values`, a Sum's number is the xor of its parts'. Integers that equal a known state
    are a valid option, but so would 1.0 and True seem to be. Errors may name the wrong line.
    """

    def __init__(self, game: Game, known: Mapping[Any, int], *, has_values: bool) -> None:
        super().__init__(game)
        self._known, self._has_values = known, has_values
        self._is_only_piles = bool(game.heaps) and len(game.position) == 1 and not game.extras
        self.met: set[int] = set()

    def _call(self, state: State) -> Any:
        yielded = super()._call(state)
        if self.game.free or self.is_auditing or not isinstance(yielded, GeneratorType):
            return yielded
        return self._sifted(_without_result(yielded))

    def _sifted(self, options: Iterator[Any]) -> Iterator[Any]:
        number_of, meet = self._known.get, self.met.add
        is_only_piles = self._is_only_piles
        for option in islice(options, self.option_limit):
            number = None
            if is_only_piles:
                if type(option) in (tuple, list) and {*map(type, option)} == {int}:
                    number = number_of((tuple(sorted(filter(None, option))),))
            elif type(option) is tuple:
                for coordinate in option:
                    if type(coordinate) is not int:
                        break
                else:
                    number = number_of(option)
            elif type(option) is int:
                number = number_of((option,))
            elif type(option) is Sum and self._has_values:
                number = self._number_of_sum(option)
            if number is None:
                yield option
            else:
                meet(number)
        for _ in options:
            raise RulesError("there are too many options")

    def _number_of_sum(self, whole: Sum) -> int | None:
        total, number_of = 0, self._known.get
        for part in whole.parts:
            if type(part) is int:
                number = number_of((part,))
            elif type(part) is tuple and {*map(type, part)} == {int}:
                number = number_of(part)
            else:
                return None
            if number is None:
                return None
            total ^= number
        return total


def _without_result(yielded: Generator[Any, Any, Any]) -> Iterator[Any]:
    if (yield from yielded) is not None:
        raise RulesError("the rules return something")
