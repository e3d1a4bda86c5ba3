"""Reading what the rules yield as moves: lotteries over numbered states.

A *target* is twice a state's number, plus 1 if the turn passes to the opponent. Two states end the
game: 0 is won by the player to move there, and 1 is drawn.
"""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any, TypeAlias

from grundy.errors import shorten
from grundy.families.chance.weights import Odds, exact_number, probabilities
from grundy.rules.definition import Game
from grundy.rules.shapes.shape import ShapeError
from grundy.rules.states import StateReader
from grundy.rules.vocabulary import DRAW, LOSS, WIN, Again, Chance, End, Score, State, Sum

__all__ = ["CERTAIN", "DRAWN", "ENDS", "LOST", "WON", "LotteryReader", "Move"]

Move: TypeAlias = tuple[int, list[int], Fraction | None]
"""The number of its odds, its targets, and the points that the mover expects of it, if any."""

WON, LOST, DRAWN = 0, 1, 2
ENDS = 2
CERTAIN = 0  # the number of the odds (1,)
MAX_OUTCOMES = 1_000_000
_TARGETS = {WIN: WON, LOSS: LOST, DRAW: DRAWN}


class LotteryReader(StateReader):
    """Numbers each state, and each list of probabilities, when it is first met."""

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.states: list[State] = [()] * ENDS
        self.odds: list[Odds] = [(Fraction(1),)]
        self._passing: dict[Any, int] = {}  # state -> the target that passes the turn
        self._written: dict[Any, int] = {}  # the same, by what was yielded and its types
        self._odds_numbers: dict[Any, int] = {1: CERTAIN}
        # Where all coordinates are integers, an option that equals a state is that state.
        self._is_numeric = not (game.heaps or game.collections) and all(
            type(default) is int and not game.choices(name) for name, default in game.extras.items()
        )
        self._find = self._passing.get if self._is_numeric else {}.get

    def number(self, state: State) -> int:
        target = self._passing.setdefault(state, 2 * len(self.states) + 1)
        if target >> 1 == len(self.states):
            self.states.append(state)
        return target >> 1

    def option(self, value: Any) -> Any:
        """Return a Move. This runs for each option of each state, so known states come first."""
        if type(value) is not Chance:
            options, odds = (value,), CERTAIN
        elif type(options := value.options) is list:
            odds = self._odds_numbers.get(len(options)) or self._odds_of(options)
        else:
            odds = self._odds_of(options := self._listed(options))
        if odds < 0:
            return self._flattened(Chance(options))
        find, targets = self._find, []
        for option in options:
            is_again = type(option) is Again
            try:
                target = find(option.option if is_again else option)
            except TypeError:  # a list, which cannot be looked up
                target = None
            if target is not None:
                targets.append(target - is_again)
            elif option is WIN:
                targets.append(WON)
            elif type(option) is Chance or type(option) is Score:
                return self._flattened(Chance(options))
            else:
                targets.append(self._target(option))
        return odds, targets, None

    def _target(self, option: Any) -> int:
        if type(option) is End:
            return _TARGETS[option]
        value = option.option if (is_again := type(option) is Again) else option
        if self._is_numeric and type(value) is tuple and len(value) == len(self._names):
            for coordinate in value:
                if type(coordinate) is not int or coordinate < 0:
                    break
            else:
                return 2 * self.number(value) + 1 - is_again
        if isinstance(value, End | Sum | Chance | Score):
            problem = f"Again holds a state, not {shorten(value)}"
            raise ShapeError(problem if is_again else "a game with Chance cannot split into a Sum")
        key = (value, *map(type, value)) if type(value) is tuple else value
        try:
            is_kept = type(value) in (tuple, int)
            target = self._written.get(key) if is_kept else None
        except TypeError:
            is_kept, target = False, None
        if target is None:
            target = 2 * self.number(self.state(value)) + 1
            if is_kept:
                self._written[key] = target
        return target - is_again

    def _listed(self, options: Any) -> Any:
        if type(options) is dict or isinstance(options, Mapping):
            return options
        if isinstance(options, str) or not isinstance(options, Iterable):
            raise ShapeError(
                f"Chance takes a dict from options to weights, or a list, not {shorten(options)}"
            )
        listed = []
        for option in options:
            listed.append(option)
            if len(listed) > MAX_OUTCOMES:
                raise ShapeError(f"it has more than {MAX_OUTCOMES:,} outcomes")
        return listed

    def _odds_of(self, options: Any) -> int:
        """Return the number of the odds, or -1 if an option has no chance and must not be read."""
        if type(options) is list:
            key: Any = len(options)
        else:
            key = (*options.values(), *map(type, options.values()))
        try:
            return self._odds_numbers[key]
        except (KeyError, TypeError):
            odds = probabilities(_weights(options))
        self._odds_numbers[key] = self._numbered(odds) if all(odds) else -1
        return self._odds_numbers[key]

    def _numbered(self, odds: Odds) -> int:
        number = self._odds_numbers.setdefault(odds, len(self.odds))
        if number == len(self.odds):
            self.odds.append(odds)
        return number

    def _flattened(self, lottery: Chance) -> Move:
        found: dict[int, Fraction] = {}
        points: Fraction | None = None

        def add(option: Any, share: Fraction) -> None:
            nonlocal points
            if type(option) is Score:
                points = (points or 0) + share * exact_number(option.points, "a score")
                add(option.option, share)
            elif type(option) is Chance:
                options = self._listed(option.options)
                number = self._odds_of(options)
                odds = self.odds[number] if number >= 0 else probabilities(_weights(options))
                for inner, chance in zip(options, odds, strict=True):
                    if chance:
                        add(inner, share * chance)
            else:
                target = self._target(option)
                found[target] = found[target] + share if target in found else share

        add(lottery, Fraction(1))
        return self._numbered(tuple(found.values())), [*found], points


def _weights(options: Any) -> list[Any]:
    return [1] * len(options) if type(options) is list else [*options.values()]
