"""Payoffs: by the size of a player's crowd, or as any function of the outcome."""

import itertools
import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from grundy.errors import GrundyError, RulesError, shorten
from grundy.families.quantum.amplitudes import Array, Number, Numbers
from grundy.families.quantum.input_checks import is_list, read_numbers
from grundy.limits.budget import Budget
from grundy.rules.runner import error_place

__all__ = ["Payoffs", "payoff_table", "read_crowd_payoff"]


class Payoffs(NamedTuple):
    """`places` has the place of each payoff among the `values`, by outcome and player.

    Without it, `values` has a row for each choice, by how many others made that choice too.
    """

    values: Numbers
    places: Array | None = None

    def listed(self) -> Array:
        """Return `places`, also where there are none."""
        if self.places is not None:
            return self.places
        choices, players = self.values.floats.shape
        made = np.indices((choices,) * players, np.int16).reshape(players, -1)
        return np.stack([own * players + (made == own).sum(0, np.int16) - 1 for own in made], 1)

    def at_random(self) -> list[Number]:
        """Return each player's mean payoff if all choose uniformly and independently."""
        floats, exact, _ = self.values
        values = [entry.real for entry in exact] if exact else floats.ravel().tolist()
        if self.places is None:
            choices, players = floats.shape
            rest = players - 1
            ways = [math.comb(rest, k) * (choices - 1) ** (rest - k) for k in range(players)]
            counts = [ways * choices] * players
        else:
            counts = [np.bincount(own, minlength=len(values)).tolist() for own in self.places.T]
        totals = (sum(a * b for a, b in zip(own, values, strict=True)) for own in counts)
        return [total / Fraction(sum(counts[0])) for total in totals]


def read_crowd_payoff(given: Any, players: int, choices: int) -> Payoffs:
    floats, exact, _ = table = read_numbers(given, "the payoff", is_real=True)
    if floats.shape == (players,):
        return Payoffs(Numbers(np.tile(floats, (choices, 1)), exact and exact * choices))
    if floats.shape != (choices, players):
        raise GrundyError(
            f"the payoff must list {players} numbers, for 1 to {players} players with the same "
            f"choice, or such a list for each of the {choices} choices; not {shorten(given)}"
        )
    return Payoffs(table)


def payoff_table(
    payoff: Callable[..., Any] | Mapping[Any, Any], players: int, choices: int, budget: Budget
) -> Payoffs:
    known: dict[Any, int] = {}
    places = np.empty((choices**players, players), np.int32)
    for number, outcome in enumerate(itertools.product(range(choices), repeat=players)):
        if not number % 4_096:
            budget.tick("listing payoffs", number, len(places))
        paid = _paid(payoff, outcome)
        try:
            if not is_list(paid) or len(paid) != players:
                raise TypeError
            places[number] = [known.setdefault(part, len(known)) for part in paid]
        except TypeError:
            raise GrundyError(
                f"{_place(payoff, Exception())}the payoff at {outcome} must have a number for "
                f"each of the {players} players, not {shorten(paid)}"
            ) from None
    distinct = np.fromiter(known, object, len(known))
    what = f"{_place(payoff, Exception())}the payoff"
    return Payoffs(read_numbers(distinct, what, is_real=True), places)


def _paid(payoff: Callable[..., Any] | Mapping[Any, Any], outcome: tuple[int, ...]) -> Any:
    if isinstance(payoff, Mapping):
        if outcome not in payoff:
            raise GrundyError(f"the payoff has nothing for the outcome {outcome}")
        return payoff[outcome]
    try:
        return payoff(outcome)
    except (Exception, SystemExit) as error:
        raise RulesError(
            f"{_place(payoff, error)}at {outcome} the payoff raised {type(error).__name__}: {error}"
        ) from None


def _place(payoff: Any, error: BaseException) -> str:
    code = getattr(payoff, "__code__", None)
    return f"{error_place(error, code.co_filename, code.co_firstlineno)}: " if code else ""
