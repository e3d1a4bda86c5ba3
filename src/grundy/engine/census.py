"""Counting and listing the starts up to any bound, from a proved pattern."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

import grundy.methods  # noqa: F401  # registers them
from grundy.automata.decider import decider_for
from grundy.automata.members import count_members, members
from grundy.automata.numeration import BINARY
from grundy.automata.numeration_choice import numeration_for
from grundy.automata.predicate import Predicate
from grundy.errors import NotAutomaticError, TooLargeError
from grundy.kernel.argument import Terms
from grundy.lift.problem import Problem
from grundy.limits.budget import Budget, OutOfTimeError
from grundy.logic.arrays import holds
from grundy.logic.conditions import all_of, ge
from grundy.logic.periods import settled
from grundy.logic.terms import Expr, is_linear, var
from grundy.portfolio.goal import Goal
from grundy.portfolio.proved import Proved
from grundy.portfolio.scheduler import Portfolio
from grundy.results.outcome import Outcome
from grundy.rules.definition import Game
from grundy.solver.stores import Counts

__all__ = ["Census", "census_by_proof"]

PROOF_SECONDS = 60.0
AT_ONCE = 1 << 18


class _Repeating:
    """The numbers up to a bound that meet a linear condition."""

    def __init__(self, condition: Expr, name: str, bound: int) -> None:
        self.start, self.period, _ = settled(condition, name)
        numbers = np.flatnonzero(holds(condition, {name: np.arange(self.start + self.period)}))
        self.early, self.cycle = np.split(numbers, [numbers.searchsorted(self.start)])
        self.bound = bound

    def count(self) -> int:
        whole, rest = divmod(max(0, self.bound + 1 - self.start), self.period)
        early = self.early.searchsorted(min(self.bound + 1, self.start))
        return (
            int(early) + whole * len(self.cycle) + int(self.cycle.searchsorted(self.start + rest))
        )

    def members(self) -> Iterator[Sequence[NDArray[Any]]]:
        yield [self.early[self.early <= min(self.bound, self.start)]]
        periods = np.arange(max(1, AT_ONCE // max(1, len(self.cycle))))
        block = (self.period * periods[:, None] + self.cycle).ravel()
        if len(block):
            for shift in range(0, self.bound + 1, self.period * len(periods)):
                numbers = block.astype(object if self.bound >= 1 << 62 else np.int64) + shift
                yield [numbers[numbers <= self.bound]]


class _Automatic:
    def __init__(self, bounded: Predicate, bound: int) -> None:
        self.bounded, self.bound = bounded, bound

    def count(self) -> int:
        return count_members(self.bounded, self.bound)

    def members(self) -> Iterator[Sequence[NDArray[Any]]]:
        return members(self.bounded, self.bound)


class Census:
    """Raises TooLargeError or NotAutomaticError if the pattern cannot be counted."""

    def __init__(
        self, proof: Proved[Any], terms: Terms, starts: Expr, bound: int, budget: Budget
    ) -> None:
        names, self.method, self.standing = (
            terms.position,
            proof.argument.method,
            proof.theorem.standing,
        )
        lost, drawn = terms.derived(Outcome.LOSS), terms.derived(Outcome.DRAW)

        def solutions(condition: Expr) -> _Repeating | _Automatic:
            if len(names) == 1 and is_linear(condition):
                with suppress(TooLargeError):
                    return _Repeating(condition, names[0], bound)
            decider = decider_for(terms.numeration or numeration_for(condition) or BINARY, budget)
            within = all_of((condition, *(ge(bound, var(name)) for name in names)))
            return _Automatic(decider.predicate("it", within, names), bound)

        self.lost = solutions(all_of((starts, lost)))
        losses, draws = self.lost.count(), solutions(all_of((starts, drawn))).count()
        self.counts = Counts(losses, solutions(starts).count() - losses - draws, draws)


def census_by_proof(game: Game, bound: int, budget: Budget) -> Census | str:
    """Prove who wins, and count by that; or return why that was not done."""
    allowed = budget.within(min(PROOF_SECONDS, budget.seconds / 2))
    portfolio = Portfolio(goal := Goal(Problem(game, allowed), allowed))
    if (starts := goal.problem.exact_starts) is None:
        return "a pattern is counted only in a fixed number of coordinates, with a plain `where`"
    try:
        next(goal.tables(0))
        proof = next(portfolio.proofs(allowed.within(0.9 * allowed.seconds)), None)
        if proof is None or proof.theorem.gap or (terms := proof.argument.terms) is None:
            return f"no pattern is proved: {portfolio.reason()}"
        return Census(proof, terms, starts, bound, budget)
    except (OutOfTimeError, TooLargeError, NotAutomaticError) as error:
        return f"no pattern could be counted: {error}"
