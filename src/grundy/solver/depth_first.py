"""Depth-first search with a transposition table, for one position of any kind.

It stops at the first winning option, so it meets far fewer states than retrograde analysis. A win
is stored only with an option that was stored as a loss, and a loss only after all its options, so
whatever is stored holds even where play can cycle. On meeting a cycle it gives up.
"""

from collections.abc import Iterator
from itertools import filterfalse

from grundy.limits.budget import Budget
from grundy.results.outcome import Outcome
from grundy.rules.vocabulary import DRAW, LOSS, WIN, Option, Sum
from grundy.solver.reference import Reference

__all__ = ["Search"]

MAX_DEPTH = 100_000
REPORT_EVERY = 256


class _UndecidedError(Exception):
    """Play may be drawn, or go on for ever."""


class Search:
    """The game must have no blocking."""

    def __init__(self, reference: Reference) -> None:
        self._reference, self._is_misere = reference, reference.runner.game.misere
        self._lost: set[Option] = {WIN}
        self._won: dict[Option, Option | None] = {LOSS: None}  # with the winning option

    def solve(self, root: Option, budget: Budget) -> tuple[Outcome, Option | None] | None:
        """Return the outcome and a winning move, or None if a cycle or a draw is in the way."""
        try:
            self._run(root, budget)
        except _UndecidedError:
            return None
        return (Outcome.WIN, self._won[root]) if root in self._won else (Outcome.LOSS, None)

    def _run(self, root: Option, budget: Budget) -> None:
        lost, won, options_of = self._lost, self._won, self._reference.options
        path: list[tuple[Option, Iterator[Option]]] = []
        open_states: set[Option] = set()
        state, entered, is_won = root, 0, won.__contains__
        while True:
            if state in open_states or state is DRAW or len(path) > MAX_DEPTH:
                raise _UndecidedError
            if not (entered := entered + 1) % REPORT_EVERY:
                budget.tick("searching")
            if type(state) is Sum and not self._is_misere and state is not root:
                self._settle_sum(state, budget)
            elif state not in lost and state not in won:
                options = options_of(state)
                if not lost.isdisjoint(options):
                    won[state] = next(filter(lost.__contains__, options))
                elif self._is_misere and not options:
                    won[state] = None
                else:
                    path.append((state, iter(options)))
                    open_states.add(state)
            while path:
                parent, untried = path[-1]
                option = state if state in lost else next(filterfalse(is_won, untried), None)
                if option is None:
                    lost.add(parent)
                elif option in lost:
                    won[parent] = option
                else:
                    state = option
                    break
                open_states.remove(state := path.pop()[0])
            else:
                return

    def _settle_sum(self, whole: Sum, budget: Budget) -> None:
        if (value := self._reference.sums.nim_value(whole, budget)) is None:
            raise _UndecidedError
        if value:
            self._won[whole] = None
        else:
            self._lost.add(whole)
