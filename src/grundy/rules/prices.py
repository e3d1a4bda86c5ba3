"""The fuel that a call of the rules costs.

Rules differ a thousandfold in their work for each option. So at ever rarer calls the lines that
they run are counted, and the calls in between pay the average.
"""

import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

from grundy.limits.fuel import spend
from grundy.rules.definition import Game
from grundy.rules.vocabulary import Option, State

__all__ = ["Tariff"]

CALL_PRICE = 8_000  # these two include what a solver does with the options
OPTION_PRICE = 2_500
ITEM_PRICE = 150  # for each member of a collection in an option
LINE_PRICE = 80
MOST_LINES = 100_000  # counting is slow, so it stops here


class Tariff:
    def __init__(self, game: Game) -> None:
        self._filename = game.function.__code__.co_filename
        self._has_only_numbers = game.is_numeric and not game.extras
        self._calls, self._next_sample = 0, 1
        self._lines = self._sampled_options = 0
        self._option_price = OPTION_PRICE

    def call(self, listing: Callable[[State], list[Option]], state: State) -> list[Option]:
        """Return the options of a state, and pay for them."""
        self._calls += 1
        is_sample = self._calls >= self._next_sample
        options = self._sample(listing, state) if is_sample else listing(state)
        self.pay(state, len(options))
        return options

    def pay(self, state: State, options: int) -> None:
        spend(CALL_PRICE + self.option_price(state) * (options + 1))

    def option_price(self, state: State) -> int:
        price = self._option_price
        if not self._has_only_numbers:
            for part in state:
                if type(part) is tuple or type(part) is frozenset:
                    price += ITEM_PRICE * len(part)
        return price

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
        self._option_price = OPTION_PRICE + LINE_PRICE * self._lines // self._sampled_options
        return options
