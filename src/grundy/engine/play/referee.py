"""Which moves are legal: by the real rules where they can be listed, or else by the lifted ones."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from grundy.engine.play.lifted_moves import Lifted
from grundy.engine.play.scenes import Scene, Step, parts_in, step_of
from grundy.engine.play.wishes import Wish, fulfils
from grundy.engine.positions import TOO_MUCH
from grundy.errors import GrundyError, RulesError, TooManyOptionsError
from grundy.lift.problem import Problem
from grundy.limits.budget import Budget, OutOfTimeError
from grundy.model.ir import IR
from grundy.rules.definition import Game
from grundy.rules.runner import MAX_OPTIONS, Runner
from grundy.rules.states import is_pass
from grundy.rules.vocabulary import End, State, Sum
from grundy.rules.watchdog import watching

__all__ = ["Listing", "Referee", "UnclearError"]

FEW_OPTIONS = 2_000
QUICK_SECONDS = 0.3


class UnclearError(GrundyError):
    """What was typed is no move, or cannot be shown to be one. Play goes on."""


class Listing(NamedTuple):
    steps: list[Step]
    is_whole: bool


class _Recorder(Runner):
    """Keeps the options that the rules yielded before they were stopped."""

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.seen: list[Any] = []
        self.setback = ""  # what last stopped the rules
        read = self._read

        def record(value: Any) -> Any:
            self.seen.append(option := read(value))
            return option

        self._read = record

    def listed(self, state: State, meanwhile: Callable[[Any], None] | None = None) -> list[Any]:
        found = super().listed(state, meanwhile)
        self.seen = []  # the audit may go on to other states, whose options are not these
        return found

    def some_options(self, state: State, limit: int, budget: Budget) -> tuple[list[Any], bool]:
        seen = self.seen = []
        self.option_limit = limit
        try:
            with watching(budget):
                return self.options(state), True
        except (TooManyOptionsError, OutOfTimeError) as error:
            self.setback = str(error)
            free = state[self._own : len(self.game.position)]
            return [self.with_free(option, free) if free else option for option in seen], False


class Referee:
    """It sets its own time limits on the rules, so it must not be called within `watching`."""

    def __init__(self, game: Game, budget: Budget) -> None:
        self.game, self.budget = game, budget
        self.problem = Problem(game, budget, game.family)
        self._recorder = _Recorder(game)
        self._listed: dict[State, tuple[list[Any], bool]] = {}

    def listing(self, scene: Scene) -> Listing:
        """Return the different moves, or some of them."""
        steps, is_whole = [], True
        for place, part in enumerate(parts_in(scene)):
            options, has_all = self._options(part)
            steps += [step_of(place, option) for option in options]
            is_whole &= has_all
        if isinstance(scene, Sum):
            for step in steps:
                if isinstance(step.option, End) or is_pass(self.game, step.option):
                    where = self.problem.runner.locate(parts_in(scene)[step.place], step.option)
                    raise RulesError(f"{where} a part of a Sum cannot end the game or move again")
        return Listing(_distinct(scene, steps), is_whole)

    def varied(self, scene: Scene) -> list[Step]:
        """Return moves to choose among; at least one, if there is any."""
        steps, is_whole = self.listing(scene)
        if not is_whole:
            for place, part in enumerate(parts_in(scene)):
                if not self._options(part)[1] and (lifted := self._lifted_at(part)):
                    with suppress(*TOO_MUCH):
                        steps += [step_of(place, option) for option in lifted.samples(part)]
        if not (steps or is_whole):
            for place, part in enumerate(parts_in(scene)):
                steps += [step_of(place, option) for option in self._granting(part, None)]
        return _distinct(scene, steps)

    def granting(self, scene: Scene, wishes: Iterable[tuple[int, Wish]]) -> list[Step]:
        """Return the different moves that fulfil some wish, each for the part at a place."""
        parts = parts_in(scene)
        found = (step_of(i, it) for i, wish in wishes for it in self._granting(parts[i], wish))
        return _distinct(scene, found)

    def may_split(self, state: State) -> bool:
        options, is_whole = self._options(state)
        if any(isinstance(option, Sum) for option in options):
            return True
        ir = None if is_whole or self._lifted is None else self.problem.view(IR)
        return ir is not None and ir.splits

    def tidied(self, scene: Scene) -> Scene:
        """Leave out the parts that have no move, unless all are so."""
        alive = [part for part in parts_in(scene) if self._options(part) != ([], True)]
        return alive[0] if len(alive) == 1 else Sum(*alive) if alive else scene

    def _options(self, state: State) -> tuple[list[Any], bool]:
        if state not in self._listed:
            moment = self.budget.within(QUICK_SECONDS)
            self._listed[state] = self._recorder.some_options(state, FEW_OPTIONS, moment)
        return self._listed[state]

    @cached_property
    def _lifted(self) -> Lifted | None:
        with watching(self.budget):
            if self.game.is_open or self.problem.lifted is None:
                return None
        return Lifted(self.problem, self.budget.within(self.budget.seconds / 2))

    def _lifted_at(self, state: State) -> Lifted | None:
        return self._lifted if self._lifted and self._lifted.covers(state) else None

    def _granting(self, state: State, wish: Wish | None) -> Iterator[Any]:
        """Raises UnclearError if there is none, and that is not certain."""

        def fitting(options: list[Any]) -> list[Any]:
            return [
                o for o in options if wish is None or fulfils(self.game, step_of(0, o)[1], wish)
            ]

        options, is_whole = self._options(state)
        if not is_whole and (lifted := self._lifted_at(state)):
            with suppress(*TOO_MUCH):
                return iter([*fitting(options), *lifted.granting(state, wish)])
        may_have_twins = wish is not None and (self.game.extras or self.game.words)
        if not is_whole and (may_have_twins or not fitting(options)):
            allowed = self.budget.within(self.budget.seconds / 2)
            options, is_whole = self._recorder.some_options(state, MAX_OPTIONS, allowed)
        if (found := fitting(options)) or is_whole:
            return iter(found)
        why = "the lifted rules do not settle it" if self._lifted else self.problem.obstacle
        why = f"there are too many moves to list, and {why}" if options else self._recorder.setback
        what = "there is a move" if wish is None else "that is legal"
        raise UnclearError(f"grundy cannot tell whether {what}: {why}")


def _distinct(scene: Scene, steps: Iterable[Step]) -> list[Step]:
    """Moves that leave the same parts, in whatever order, count as one."""
    found: dict[object, Step] = {}
    for step in steps:
        option = step.option
        left = frozenset(Counter(option.parts).items()) if isinstance(option, Sum) else option
        found.setdefault((parts_in(scene)[step.place], left, step.points), step)
    return [*found.values()]
