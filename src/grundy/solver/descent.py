"""Tables of rules that are not compiled: depth first, keeping one number for each state.

It serves games whose play plainly ends. At a cycle, a draw, an error or a long detour it gives up,
and leaves the table to the reference solver, which keeps every unsolved option and explains errors.
"""

import itertools
import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from grundy.errors import RulesError, TooManyOptionsError
from grundy.limits.budget import Budget, OutOfTimeError
from grundy.results.outcome import Outcome
from grundy.rules.definition import Game
from grundy.rules.states import is_pass, size_of
from grundy.rules.vocabulary import LOSS, WIN, Option, State, Sum
from grundy.solver.cells import CODES, OUTCOMES, UNKNOWN, UNKNOWN_VALUE
from grundy.solver.sifter import Sifter

__all__ = ["descended"]

LOST, WON = CODES[Outcome.LOSS], CODES[Outcome.WIN]
MAX_DEPTH = 5_000
MAX_WAITING = 500_000  # options on the path
MAX_DETOUR = 100_000  # states for one start
GROWTH, LEAST_GROWN = 16, 1_000  # rules may take for ever at states far larger than the start
NEAR = 16
LEAST_REACH = 2_000
TICK_SECONDS = 0.002


class _UnfitError(Exception):
    pass


class _Visit(NamedTuple):
    state: State
    met: set[int]  # the numbers of its solved options
    waiting: list[Option]


def descended(
    game: Game,
    starts: Iterable[State],
    count: int,
    budget: Budget,
    *,
    wants_values: bool = False,
    solved: dict[Option, Outcome] | None = None,
) -> NDArray[Any] | None:
    """Return the codes or nim-values of so many starts, as far as the time allows.

    Or give up, and add the outcomes that were found to `solved`.
    """
    if game.blocking > 1:
        return None
    descent = _Descent(game, count, budget, wants_values)
    found = np.full(count, UNKNOWN_VALUE, "i4") if wants_values else np.full(count, UNKNOWN, "i1")
    try:
        for descent.done, start in enumerate(starts):
            found[descent.done] = descent.number_of(start)
    except OutOfTimeError:
        pass
    except _UnfitError:
        if solved is not None and not wants_values:
            solved.update((state, OUTCOMES[code]) for state, code in descent.known.items())
        return None
    return found


class _Descent:
    def __init__(self, game: Game, count: int, budget: Budget, wants_values: bool) -> None:
        self._game, self._budget, self._wants_values = game, budget, wants_values
        self.known: dict[Option, int] = {} if wants_values else {WIN: LOST, LOSS: WON}
        self._sifter = Sifter(game, self.known, has_values=wants_values)
        self.done, self._count, self._due = 0, count, -math.inf
        # Like the reference solver, it seeks errors this far, even where a win is already certain.
        self._reach = LEAST_REACH + 2 * count

    def number_of(self, start: State) -> int:
        known = self.known
        if start not in known:
            if (visit := self._visit(start, is_near=True)).waiting:
                self._descend(visit)
            else:
                self._settle(visit)
        return known[start]

    def _descend(self, first: _Visit) -> None:
        path, is_open, held = [first], {first.state}, len(first.waiting)
        own = size_of(first.state)
        largest = GROWTH * own + LEAST_GROWN
        for _ in range(MAX_DETOUR):
            while True:
                before = len((visit := path[-1]).waiting)
                state = self._next_needed(visit)
                held -= before - len(visit.waiting)
                if state is not None:
                    break
                self._settle(path.pop())
                is_open.remove(visit.state)
                if not path:
                    return
            size = size_of(state)
            is_far = len(path) > MAX_DEPTH or held > MAX_WAITING or size > largest
            if is_far or state in is_open:
                break
            path.append(self._visit(state, is_near=size <= own + NEAR))
            is_open.add(state)
            held, self._reach = held + len(path[-1].waiting), self._reach - 1
        raise _UnfitError

    def _visit(self, state: State, *, is_near: bool) -> _Visit:
        if (now := self._budget.now()) > self._due:
            self._budget.tick("solving", self.done, self._count)
            self._due = now + TICK_SECONDS
        self._sifter.met = met = set[int]()
        try:
            waiting = self._sifter.options(state)
        except RulesError as error:
            if is_near and isinstance(error, TooManyOptionsError):
                raise  # rules that stall should not be waited for twice
            raise _UnfitError from None
        waiting.reverse()
        return _Visit(state, met, waiting)

    def _next_needed(self, visit: _Visit) -> State | None:
        """Take solved options off the waiting list, until one has an unsolved state."""
        known, (_, met, waiting) = self.known, visit
        may_skip = self._reach <= 0 and not self._wants_values
        while waiting and not (may_skip and LOST in met):
            option, total = waiting[-1], 0
            parts = option.parts if self._wants_values and isinstance(option, Sum) else (option,)
            for part in parts:
                if (number := known.get(part)) is None:
                    is_value_of_pass = self._wants_values and is_pass(self._game, part)
                    if not isinstance(part, tuple) or is_value_of_pass:
                        raise _UnfitError
                    return part
                total ^= number
            met.add(total)
            waiting.pop()
        waiting.clear()
        return None

    def _settle(self, visit: _Visit) -> None:
        state, met, _ = visit
        if self._wants_values:
            self.known[state] = next(itertools.filterfalse(met.__contains__, itertools.count()))
        else:
            self.known[state] = WON if LOST in met or (self._game.misere and not met) else LOST
