"""Exact nim-values by searching the options, of the real rules or of the IR."""

import itertools
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from grundy.errors import TooLargeError
from grundy.limits.budget import Budget, OutOfTimeError
from grundy.limits.fuel import spend
from grundy.logic.evaluation import evaluator
from grundy.model.ir import IR, Goto, Split, parts_of
from grundy.rules.runner import MAX_OPTIONS
from grundy.solver.cells import UNKNOWN_VALUE

__all__ = ["IRValues", "NimValues"]

MAX_DEPTH = 200_000
OPTION_PRICE = 1_500
S = TypeVar("S", bound=Hashable)


class NimValues(Generic[S]):
    """`pieces` lists a state's options, each as the states that it splits into."""

    def __init__(self, pieces: Callable[[S], list[tuple[S, ...]]]) -> None:
        self.pieces = pieces
        self.known: dict[S, int | None] = {}

    def of(self, parts: Iterable[S], budget: Budget) -> int | None:
        """Return the xor of the parts' values; None if play from one of them may not end."""
        total = 0
        for part in parts:
            if part not in self.known:
                self._evaluate(part, budget)
            if (value := self.known[part]) is None:
                return None
            total ^= value
        return total

    def listed(self, states: Sequence[S], budget: Budget) -> NDArray[np.int32]:
        """Return the values, as far as the time allows."""
        found = np.full(len(states), UNKNOWN_VALUE, dtype=np.int32)
        with suppress(OutOfTimeError):
            for i, state in enumerate(states):
                if (value := self.of((state,), budget)) is not None:
                    found[i] = value
        return found

    def _evaluate(self, root: S, budget: Budget) -> None:
        values = self.known

        def enter(state: S) -> tuple[S, list[tuple[S, ...]], Iterator[S]]:
            budget.tick("solving")
            options = self.pieces(state)
            spend(OPTION_PRICE * len(options))
            parts = itertools.chain.from_iterable(options)
            return state, options, (part for part in parts if values.get(part) is None)

        path = [enter(root)]
        open_states = {root}
        while path:
            state, options, unvalued = path[-1]
            part = next(unvalued, None)
            if part is None:
                taken = set(map(self._xor, options))
                values[state] = next(value for value in itertools.count() if value not in taken)
                open_states.remove(path.pop()[0])
            elif part in open_states or part in values or len(path) > MAX_DEPTH:
                values.update(dict.fromkeys(open_states))
                return
            else:
                path.append(enter(part))
                open_states.add(part)

    def _xor(self, pieces: tuple[S, ...]) -> int:
        total = 0
        for piece in pieces:
            total ^= self.known[piece] or 0
        return total


class IRValues(NimValues[tuple[int, ...]]):
    """A state is its variables and its mode. `folds` gives an axis its start and period."""

    def __init__(self, ir: IR, folds: dict[int, tuple[int, int]] | None = None) -> None:
        super().__init__(self._pieces)
        self.ir, self.folds = ir, folds or {}
        self._moves = [
            [(move, [self._reader(part) for part in parts_of(move.target)]) for move in mode.moves]
            for mode in ir.modes
        ]

    def _reader(self, part: Goto) -> Callable[[Any], tuple[int, ...]]:
        terms, folds = [*map(evaluator, part.values)], self.folds.items()

        def read(point: Any) -> tuple[int, ...]:
            state = [term(point) for term in terms]
            if min(state) < 0:
                raise TooLargeError("a move makes a number negative")
            for axis, (start, period) in folds:
                if state[axis] >= start:
                    state[axis] = start + (state[axis] - start) % period
            return (*state, part.mode)

        return read

    def _pieces(self, state: tuple[int, ...]) -> list[tuple[tuple[int, ...], ...]]:
        point, found = dict(zip(self.ir.variables, state, strict=False)), []
        for move, readers in self._moves[state[-1]]:
            for choice in move.choices(point, MAX_OPTIONS):
                if not isinstance(move.target, Goto | Split):
                    raise TooLargeError("a move is an error, or ends the whole game")
                found.append(tuple([read(choice) for read in readers]))
        return found

    def box(self, sides: Sequence[int], budget: Budget, wanted: Any = True) -> NDArray[np.int32]:
        """Return the wanted values in a corner, with the mode as the last axis; -1 for the rest."""
        found = np.full((*sides, len(self.ir.modes)), -1, dtype=np.int32)
        places = np.argwhere(np.broadcast_to(wanted, found.shape))
        found[tuple(places.T)] = self.listed([*map(tuple, places.tolist())], budget)
        return found
