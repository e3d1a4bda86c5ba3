"""Races without choices: each player's own pile moves at random until one reaches its target."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from grundy.errors import GrundyError, shorten
from grundy.families.chance.chance_rules import METHODS, ChanceRules, method_of
from grundy.families.chance.chances import draw_chances, latest
from grundy.families.chance.race_pile import Pile
from grundy.families.chance.weights import probabilities
from grundy.limits.budget import Budget
from grundy.results.result import Result
from grundy.results.standing import Standing
from grundy.rules.definition import Game, game
from grundy.rules.instances import Instance, Question
from grundy.rules.shapes.shape import ShapeError
from grundy.rules.vocabulary import WIN, Chance

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["Race"]

MAX_TARGET = 10**6
MAX_STEP = 10**4
EXACT_TARGET = 2_000
EXACT_CHAIN = 1_000  # states

Steps = Mapping[int, Any] | Iterable[int]


class Race(Instance):
    """In turn, each player adds a random step to their own pile. The first to reach `target` wins.

    `steps` is a list of equally likely integers, or a dict from integers to weights as in `Chance`.
    With `floor`, a pile never falls below 0. The second player may have other steps, or a target.

    >>> import grundy
    >>> grundy.solve(Race([1, 2], 5, second_target=4)).details["loss"]
    Fraction(73, 128)
    """

    _options = ("runs", "seed")
    _methods = METHODS

    def __init__(
        self,
        steps: Steps,
        target: int,
        *,
        second_steps: Steps | None = None,
        second_target: int | None = None,
        start: int = 0,
        floor: bool = False,
    ) -> None:
        if type(start) is not int or not 0 <= start < MAX_TARGET:
            raise GrundyError(
                f"start must be a whole number from 0 to {MAX_TARGET - 1:,}, not {shorten(start)}"
            )
        if floor not in (True, False):
            raise GrundyError(f"floor must be True or False, not {shorten(floor)}")
        first = _steps(steps)
        second = first if second_steps is None else _steps(second_steps)
        targets = target, target if second_target is None else second_target
        for one in targets:
            if type(one) is not int or not start < one <= MAX_TARGET:
                raise GrundyError(
                    f"a target must be a whole number from {start + 1} to {MAX_TARGET:,}, "
                    f"not {shorten(one)}"
                )
        self._piles = Pile(first, targets[0], start, floor), Pile(second, targets[1], start, floor)

    def _solve(self, question: Question, budget: Budget) -> Iterator[Result]:
        from grundy.families.chance.arrivals import bounded_race, exact_race

        first, second = piles = self._piles
        scope = str(first) if first == second else f"{first}, against {second}"
        if first.floor:
            scope += ", never below 0"
        method, is_finite = method_of(question), first.is_finite and second.is_finite
        if method == "exact" and not is_finite:
            raise GrundyError(
                "a pile can fall without end, so the answer may be irrational; "
                "set a floor, or use --method bounded"
            )
        is_rising = all(pile.steps[0][0] > 0 for pile in piles)
        longest, other = sorted((pile.target for pile in piles), reverse=True)
        is_small = longest <= EXACT_TARGET if is_rising else longest * other <= EXACT_CHAIN
        if method is None:
            method = "exact" if is_finite and is_small else "bounded"
        how = "each pile's times of arrival"
        if method == "bounded":
            for chances in bounded_race(first, second, budget):
                yield chances.result(question.name, Standing.BOUNDED, how, scope)
        elif method == "exact" and is_rising:
            chances = exact_race(first, second, budget)
            yield chances.result(question.name, Standing.COMPUTED, how, scope)
        else:
            asked = replace(question, method=method)
            for result in ChanceRules(self._as_game())._solve(asked, budget):
                details = {key: part for key, part in result.details.items() if key != "states"}
                yield replace(result, game=question.name, scope=scope, move=None, details=details)

    def _draw(self, question: Question, figure: "Figure", budget: Budget) -> None:
        draw_chances(figure, latest(self._solve(question, budget.within(budget.seconds * 0.7))))

    def _as_game(self) -> Game:
        piles, start = self._piles, self._piles[0].start

        @game
        def race(mine: int = start, theirs: int = start, player: int = 0) -> Iterator[Chance]:
            pile, following = piles[player], 0 if piles[0] == piles[1] else 1 - player
            outcomes: dict[Any, Fraction] = {}
            for step, chance in pile.steps:
                held = max(0, mine + step) if pile.floor else mine + step
                option = WIN if held >= pile.target else (theirs, held, following)
                outcomes[option] = outcomes[option] + chance if option in outcomes else chance
            yield Chance(outcomes)

        return race


def _steps(steps: Steps) -> tuple[tuple[int, Fraction], ...]:
    if isinstance(steps, str) or not isinstance(steps, Iterable):
        raise GrundyError(f"steps must be a list of integers, such as 1,2, not {shorten(steps)}")
    listed, found = [*steps], dict[int, Fraction]()
    try:
        odds = probabilities([*steps.values()] if isinstance(steps, Mapping) else [1] * len(listed))
    except ShapeError as error:
        raise GrundyError(f"the steps {shorten(steps)} are not valid: {error.problem}") from None
    for step, chance in zip(listed, odds, strict=True):
        if type(step) is not int or abs(step) > MAX_STEP:
            raise GrundyError(
                f"a step must be a whole number from {-MAX_STEP:,} to {MAX_STEP:,}, "
                f"not {shorten(step)}"
            )
        if chance:
            found[step] = found.get(step, 0) + chance
    return tuple(sorted(found.items()))
