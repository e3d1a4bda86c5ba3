"""The fuel that a call of the rules costs.

Rules differ a thousandfold in their work for each option. So at ever rarer calls the lines that
they run are counted, and the calls in between pay the average.
"""

import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

from grundy.limits.fuel import spend
from grundy.rules.vocabulary import Option, State

__all__ = ["Tariff"]

CALL_PRICE = 8_000  # these two include what a solver does with the options
OPTION_PRICE = 2_000
ITEM_PRICE = 300  # for each member of a collection in an option
LINE_PRICE = 80
MOST_LINES = 100_000  # counting is slow, so it stops here


class Tariff:
    def __init__(self, filename: str) -> None:
        self._filename = filename
        self._calls, self._next_sample = 0, 1
        self._lines = self._sampled_options = 0
        self._option_price = OPTION_PRICE

    def call(self, listing: Callable[[State], list[Option]], state: State) -> list[Option]:
        """Return the options of a state, and pay for them."""
        self._calls += 1
        options = (
            listing(state) if self._calls < self._next_sample else self._sample(listing, state)
        )
        self.pay(options)
        return options

    def pay(self, options: list[Option]) -> None:
        spend(CALL_PRICE + self._option_price * (len(options) + 1))

    def _sample(self, listing: Callable[[State], list[Option]], state: State) -> list[Option]:
        self._next_sample *= 4
        most, debugger = self._lines + MOST_LINES, sys.gettrace()

        def count_line(frame: FrameType, _event: str, _arg: object) -> Any:
            if frame.f_code.co_filename != self._filename:
                return None
            self._lines += 1
            if self._lines >= most:
                sys.settrace(debugger)
                return None
            return count_line

        sys.settrace(count_line)
        try:
            options = listing(state)
        finally:
            sys.settrace(debugger)
        self._sampled_options += len(options) + 1
        items = sum(len(part) for part in state if isinstance(part, tuple | frozenset))
        lines_price = LINE_PRICE * self._lines // self._sampled_options
        self._option_price = OPTION_PRICE + ITEM_PRICE * items + lines_price
        return options
