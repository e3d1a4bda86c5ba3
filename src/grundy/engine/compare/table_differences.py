"""Comparing two games on tables of their starts."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grundy.engine.compare.pairs import Agreement, Difference, Pair
from grundy.limits.budget import Budget
from grundy.portfolio.evidence import Evidence, start_table
from grundy.results.standing import Standing
from grundy.rules.vocabulary import State
from grundy.solver.cells import NOT_A_START, OUTCOMES, UNKNOWN
from grundy.solver.listed_starts import listed_size
from grundy.solver.stores import scope_text

__all__ = ["Tables"]


def _spread(table: Evidence, listed: list[State]) -> Evidence:
    """Return a table of piles or rows over a list that has further positions."""
    places = {position: i for i, position in enumerate(table.listed or ())}
    index = np.array([places.get(position, -1) for position in listed], dtype=np.intp)

    def cells(own: NDArray[Any]) -> NDArray[Any]:
        return np.append(own, NOT_A_START)[index]

    values = None if table.values is None else cells(table.values)
    return replace(table, codes=cells(table.codes), listed=listed, values=values)


class Tables:
    """Both games' tables up to one bound, cell by cell."""

    def __init__(self, pair: Pair, bound: int, budget: Budget) -> None:
        a, b = pair.goals
        tables = [
            start_table(a.tabulator, bound, budget.within(budget.seconds / 2)),
            start_table(b.tabulator, bound, budget),
        ]
        self.pair, self.bound = pair, bound
        if not pair.game.is_numeric:
            listed = sorted({p for table in tables for p in table.listed or ()}, key=self.order)
            tables = [_spread(table, listed) for table in tables]
        self._tables = tables
        first, second = (table.codes != NOT_A_START for table in tables)
        self._common = first & second
        self._gaps = self._common & ((tables[0].codes == UNKNOWN) | (tables[1].codes == UNKNOWN))
        if pair.lone_start is None:
            for position in self._least(first != second):
                pair.lone_start = position, "A" if first[self._index(position)] else "B"

    def order(self, position: State) -> tuple[int, State]:
        return listed_size(self.pair.game, position), position

    @property
    def known(self) -> int:
        """How many common starts are solved in both games."""
        return int(self._common.sum() - self._gaps.sum())

    def conclusion(self) -> Agreement | Difference:
        """A difference is the least if the table has solved every start that comes before it."""
        first, second = (t.codes if t.values is None else t.values for t in self._tables)
        for position in self._least(self._common & ~self._gaps & (first != second)):
            is_least = self.order(position)[0] <= self.bound and all(
                self.order(position) < self.order(gap) for gap in self._least(self._gaps)
            )
            index = self._index(position)
            outcomes = tuple(OUTCOMES[table.codes[index]] for table in self._tables)
            values = (int(first[index]), int(second[index])) if self.pair.wants_values else None
            return Difference(position, Standing.COMPUTED, is_least, outcomes, values)
        game = self.pair.game.starting_where("True" if self.pair.has_wheres else None)
        scope = scope_text(game, self.bound, int(self._gaps.sum()))
        return Agreement(scope.partition(", at ")[0])  # each game has its own constants

    def _least(self, mask: NDArray[np.bool_]) -> list[State]:
        return self._tables[0].least(mask)

    def _index(self, position: State) -> Any:
        listed = self._tables[0].listed
        return position if listed is None else listed.index(position)
