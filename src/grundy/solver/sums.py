"""Games that split: nim-values where they apply, and the options of a Sum where they do not."""

import itertools
from collections.abc import Iterable, Iterator

from grundy.errors import RulesError
from grundy.limits.budget import Budget
from grundy.rules.definition import End, Sum
from grundy.rules.running import Runner
from grundy.rules.states import Option, State

__all__ = ["Sums"]

MAX_DEPTH = 200_000


class Sums:
    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._values: dict[State, int | None] = {}
        self._options: dict[State, list[tuple[State, ...]]] = {}

    def options(self, whole: Sum) -> list[Option]:
        """Return each way to move in one part. Parts without an option are left out."""
        parts = whole.parts
        return [
            self._normal((*parts[:i], *pieces, *parts[i + 1 :]))
            for i, part in enumerate(parts)
            if part not in parts[:i]
            for pieces in self._remembered(part)
        ]

    def nim_value(self, whole: Sum, budget: Budget) -> int | None:
        """Return the xor of the parts' nim-values; None under misère or if play may not end."""
        if self._runner.game.misere:
            return None
        total = 0
        for part in whole.parts:
            if part not in self._values:
                self._evaluate(part, budget)
            if (value := self._values[part]) is None:
                return None
            total ^= value
        return total

    def _evaluate(self, root: State, budget: Budget) -> None:
        values = self._values

        def enter(state: State) -> tuple[State, list[tuple[State, ...]], Iterator[State]]:
            budget.tick("solving")
            options = self._pieces(state)
            parts = itertools.chain.from_iterable(options)
            return state, options, (part for part in parts if values.get(part) is None)

        path = [enter(root)]
        open_states = {root}
        while path:
            state, options, unvalued = path[-1]
            part = next(unvalued, None)
            if part is None:
                values[state] = _mex(self._xor(pieces) for pieces in options)
                open_states.remove(path.pop()[0])
            elif part in open_states or part in values or len(path) > MAX_DEPTH:
                values.update(dict.fromkeys(open_states))
                return
            else:
                path.append(enter(part))
                open_states.add(part)

    def _xor(self, pieces: tuple[State, ...]) -> int:
        total = 0
        for piece in pieces:
            total ^= self._values[piece] or 0
        return total

    def _pieces(self, part: State) -> list[tuple[State, ...]]:
        found = []
        for option in self._runner.options(part):
            if isinstance(option, End):
                raise RulesError(
                    f"{self._runner.locate(part, option)} the rules yield {option}, but that "
                    "position is a part of a Sum, and one part cannot end the whole game"
                )
            found.append(option.parts if isinstance(option, Sum) else (option,))
        return found

    def _remembered(self, part: State) -> list[tuple[State, ...]]:
        if part not in self._options:
            self._options[part] = self._pieces(part)
        return self._options[part]

    def _normal(self, parts: Iterable[State]) -> Sum:
        return Sum(*sorted(filter(self._remembered, parts), key=repr))


def _mex(values: Iterable[int]) -> int:
    taken = set(values)
    return next(value for value in itertools.count() if value not in taken)
