"""Solving a quantum game: in floating point first, and then exactly where that can be done."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple

from grundy.errors import TooLargeError
from grundy.families.quantum.amplitudes import Cyclotomic, Floating, Number
from grundy.families.quantum.dense import Amplitudes
from grundy.families.quantum.deviations import Reply, best_reply
from grundy.families.quantum.input_checks import MAX_OUTCOMES
from grundy.families.quantum.payoffs import Payoffs
from grundy.families.quantum.product_states import MAX_CELLS, MAX_TERMS, Pairs
from grundy.families.quantum.quantum_problem import Found, Setting
from grundy.limits.budget import Budget

__all__ = ["LEAST_GAIN", "ROUNDING", "Analysis", "Play", "analyses", "has_products"]

# With unit columns, the sizes of all that an engine adds up come to at most MAX_TERMS, and each
# is the result of some hundred roundings. So this is a bound, for payoffs up to 1 in size.
ROUNDING = 1e-9
LEAST_GAIN = 1e-8
MAX_EXACT_WORK = 1_500_000
MOST_LISTED = 4_096


class Play(NamedTuple):
    """The figures of one way to play. A Fraction is exact, and a float is rounded."""

    all_differ: Number
    all_same: Number
    payoffs: Sequence[Number]


@dataclass(frozen=True)
class Analysis:
    method: str
    scale: float  # the size of the largest payoff
    quantum: Play
    classical: Play
    asked: Sequence[Number]
    listed: Sequence[Number] | None  # the probability of every outcome
    replies: Sequence[Reply] | None = None
    remark: str | None = None  # why it is not exact
    is_final: bool = False


def has_products(setting: Setting, is_by_crowd: bool) -> bool:
    """Tell whether to count by pairs of terms. Raises TooLargeError if neither engine serves."""
    terms, outcomes = len(setting.state.outcomes), setting.choices**setting.players
    fits = is_by_crowd and terms <= MAX_TERMS and Pairs.cells(setting) <= MAX_CELLS
    if outcomes <= MAX_OUTCOMES:
        return fits and terms**2 <= outcomes
    if fits:
        return True
    cause = (
        "the payoff must be a list by the number of players with the same choice"
        if not is_by_crowd
        else f"the state may have at most {MAX_TERMS} terms, not {terms:,}"
        if terms > MAX_TERMS
        else f"{terms} terms are too many for {len(setting.groups)} players who differ"
    )
    raise TooLargeError(f"with more than {MAX_OUTCOMES:,} outcomes, {cause}")


def analyses(
    setting: Setting, payoffs: Payoffs, asked: Sequence[tuple[int, ...]], budget: Budget
) -> Iterator[Analysis]:
    by_products, floating = has_products(setting, payoffs.places is None), Floating()
    found = (
        Pairs(setting, floating).found(payoffs.values, budget)
        if by_products
        else Amplitudes(setting, floating).found(payoffs, budget)
    )
    is_listed = setting.choices**setting.players <= MOST_LISTED
    all_differ, all_same = _chances(found[:2])
    analysis = Analysis(
        "pairs of the state's terms" if by_products else "the state vector",
        float(abs(payoffs.values.floats).max()) or 1.0,
        Play(all_differ, all_same, [float(payoff.real) for payoff in found.payoffs]),
        _classical(setting, payoffs),
        _chances([setting.probability(outcome, floating) for outcome in asked]),
        _chances([*Amplitudes(setting, floating).probabilities]) if is_listed else None,
    )
    yield analysis
    yield (analysis := replace(analysis, replies=_replies(setting, found, analysis.scale, budget)))
    yield replace(_made_exact(analysis, setting, payoffs, asked, budget), is_final=True)


def _chances(values: Sequence[Any]) -> list[float]:
    return [min(1.0, max(0.0, float(value.real))) for value in values]


def _classical(setting: Setting, payoffs: Payoffs) -> Play:
    choices, outcomes = setting.choices, setting.choices**setting.players
    all_differ = Fraction(math.perm(choices, setting.players), outcomes)
    return Play(all_differ, Fraction(choices, outcomes), payoffs.at_random())


def _replies(setting: Setting, found: Found, scale: float, budget: Budget) -> list[Reply]:
    known: dict[int, Reply] = {}  # players of one group may share their `worth`
    for worth, strategy in zip(found.worth, setting.strategies, strict=True):
        if id(worth) not in known:
            reply = best_reply(worth / scale, strategy.floats, LEAST_GAIN / 2, budget)
            known[id(worth)] = Reply(reply.strategy, reply.lower * scale, reply.upper * scale)
    return [known[id(worth)] for worth in found.worth]


def _made_exact(
    rounded: Analysis,
    setting: Setting,
    payoffs: Payoffs,
    asked: Sequence[tuple[int, ...]],
    budget: Budget,
) -> Analysis:
    """Replace each rounded number that proves to be rational."""
    if any(part.exact is None for part in setting.parts):
        return replace(rounded, remark="the state or a strategy is given in floating point")
    numbers = Cyclotomic(setting.parts)

    def exactly(values: Sequence[Any], floats: Sequence[Number]) -> list[Number]:
        pairs = zip(map(numbers.real, values), floats, strict=True)
        return [near if exact is None else exact for exact, near in pairs]

    chances = [setting.probability(outcome, numbers) for outcome in asked]
    analysis = replace(rounded, asked=exactly(chances, rounded.asked))
    if payoffs.values.exact is None:
        return replace(analysis, remark="a payoff is given in floating point")
    by_products, dense = has_products(setting, payoffs.places is None), None
    if (rounded.listed or not by_products) and Amplitudes.work(setting) <= MAX_EXACT_WORK:
        dense = Amplitudes(setting, numbers)
    if dense and rounded.listed:
        analysis = replace(analysis, listed=exactly([*dense.probabilities], rounded.listed))
    is_small = Pairs.weights(setting) <= MAX_EXACT_WORK // 10
    if by_products and is_small and (pairs := Pairs(setting, numbers)).work <= MAX_EXACT_WORK:
        found = pairs.found(payoffs.values, budget)
    elif dense:
        found = dense.found(payoffs, budget)
    else:
        return replace(analysis, remark="the game is too large for exact arithmetic")
    all_differ, all_same = exactly(found[:2], rounded.quantum[:2])
    play = Play(all_differ, all_same, exactly(found.payoffs, rounded.quantum.payoffs))
    is_exact = all(isinstance(part, Fraction) for part in (all_differ, all_same, *play.payoffs))
    remark = None if is_exact else "what is not a fraction is irrational"
    return replace(analysis, quantum=play, remark=remark)
