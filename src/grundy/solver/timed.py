"""Running the rules at positions of any size, within a turn's time and a bound on memory."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from grundy.errors import GrundyError, TooLargeError, TooManyOptionsError, counted
from grundy.limits.budget import Budget, OutOfTimeError
from grundy.limits.fuel import FUEL
from grundy.rules.definition import Game
from grundy.rules.runner import MAX_OPTIONS, Expired, Runner
from grundy.rules.vocabulary import Option, State
from grundy.solver.turns import Size

__all__ = ["HUGE", "HUGE_OPTIONS", "NOT_SEARCHED", "SETBACKS", "TimedRunner", "given_up", "why_not"]

HUGE = 10**9
HUGE_OPTIONS = 20_000
MAX_COPIED = 200_000_000  # items in the options of one state; each takes 8 bytes or more
NOT_SEARCHED = "the time ran out before it was searched"
ENDLESS_LOOP = "; does a loop never end?"
SETBACKS = (OutOfTimeError, TooManyOptionsError, TooLargeError, MemoryError, RecursionError)
"""Each leaves one position unknown, and is no fault of the input."""


class TimedRunner(Runner):
    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.calls = 0
        self.budget = Budget()  # of the current turn
        read = self._read

        def read_in_time(value: Any) -> Any:
            if time.monotonic() > self.budget.end:
                raise Expired
            return read(value)

        self._read = read_in_time

    def options(self, state: State) -> list[Option]:
        self.budget.check()
        self.calls += 1
        if not self.budget.is_fueled:
            return super().options(state)
        # The deadline ends a call at any option, and so must the fuel.
        limit = self.option_limit
        affordable = self.budget.fuel_left * FUEL / self._tariff.option_price(state)
        self.option_limit = int(min(limit, max(affordable, self.most_options)))
        try:
            return super().options(state)
        except TooManyOptionsError:
            if self.option_limit < limit:
                self.budget.check()
            raise
        finally:
            self.option_limit = limit

    @contextmanager
    def turn(self, budget: Budget, size: Size) -> Iterator[None]:
        """Bound the calls that are made for a position of this size."""
        before = self.budget, self.option_limit
        most = HUGE_OPTIONS if size.total > HUGE else MAX_OPTIONS
        self.budget, self.option_limit = budget, min(most, MAX_COPIED // max(1, size.items))
        try:
            yield
        finally:
            self.budget, self.option_limit = before


def given_up(states: int) -> str:
    return f"too large to search: it was given up after {counted(states, 'state')}"


def why_not(error: BaseException, states: int) -> str:
    """Say why a search that met so many states ended with one of the `SETBACKS`."""
    if isinstance(error, OutOfTimeError):
        return f"the time ran out after {counted(states, 'state')}"
    if isinstance(error, MemoryError):
        return f"the memory ran out after {counted(states, 'state')}"
    if not isinstance(error, GrundyError):
        return "a state is nested too deeply for Python"
    if isinstance(error, TooManyOptionsError):
        return f"too large to search: {str(error).removesuffix(ENDLESS_LOOP)}"
    return str(error)
