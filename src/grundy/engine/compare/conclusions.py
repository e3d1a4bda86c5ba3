"""`compare`: the ways to tell two games apart or prove them the same, cheapest first."""

from collections.abc import Iterator
from contextlib import suppress

from grundy.engine.compare.pairs import Agreement, Difference, Pair
from grundy.engine.compare.proof_transfer import by_transfer
from grundy.engine.compare.proved_patterns import Patterns
from grundy.engine.compare.table_differences import Tables
from grundy.errors import (
    GrundyError,
    NoProofError,
    NotAutomaticError,
    TooLargeError,
    TooManyOptionsError,
)
from grundy.kernel.argument import Argument, GameArgument
from grundy.kernel.arguments.comparisons.same_moves import SameOptionsArgument, SameTextArgument
from grundy.kernel.deciders import decide
from grundy.kernel.theorem import Theorem, check
from grundy.limits.budget import OutOfTimeError
from grundy.logic.conditions import all_of, differ, ge
from grundy.logic.products import UndecidedError
from grundy.logic.terms import Expr, var
from grundy.portfolio.evidence import NOTHING, next_side
from grundy.portfolio.scheduler import Portfolio

__all__ = ["conclusions"]

QUICK_SECONDS = 0.15
TABLE_SECONDS = 6.0
MOVE_SECONDS = 2.0
MAX_CELLS = 1 << 24
SAME_MOVES = "they have the same moves"
_CANNOT_TELL = (
    NoProofError,
    NotAutomaticError,
    OutOfTimeError,
    TooLargeError,
    UndecidedError,
)

Conclusion = Agreement | Difference


def conclusions(pair: Pair) -> Iterator[Conclusion]:
    """Yield ever better conclusions; each is a fair answer if the time ends there."""
    comparer = _Comparer(pair)
    yield comparer.best
    for found in comparer.findings():
        if comparer.is_better(found):
            comparer.best = found
        if isinstance(best := comparer.best, Difference):
            yield best
        else:
            yield best if best.method else best._replace(reason=comparer.reason)
        if best.is_least if isinstance(best, Difference) else best.method:
            return


class _Comparer:
    def __init__(self, pair: Pair) -> None:
        self.pair, self.budget, self.reason = pair, pair.budget, "the time ran out"
        self.best: Conclusion = Agreement(NOTHING, reason=self.reason)

    def is_better(self, found: Conclusion) -> bool:
        if isinstance(self.best, Agreement):
            return True
        order = self.tables.order
        return isinstance(found, Difference) and order(found.position) <= order(self.best.position)

    def findings(self) -> Iterator[Conclusion]:
        pair = self.pair
        bound = min(next(goal.tables(0)).bound for goal in pair.goals)
        self.tables = Tables(pair, bound, self.budget.within(min(4, self.budget.seconds / 4)))
        self._compare_starts()
        yield self.tables.conclusion()
        # With many coordinates even the second table needs a long compilation.
        yield from self._larger_tables(QUICK_SECONDS if len(pair.names) < 6 else 0)
        if isinstance(self.best, Difference):
            yield from self._least_by_table(self.best)
        elif theorem := self._of_same_moves():
            yield Agreement.by(theorem, pair.scope, SAME_MOVES)
        yield from self._by_proofs()
        yield self.best  # with the reason
        yield from self._larger_tables(min(TABLE_SECONDS, self.budget.seconds * 0.8))
        if isinstance(self.best, Difference):
            yield from self._least_by_table(self.best)

    def _compare_starts(self) -> None:
        """Look beyond the table for a start that one game lacks, and for one that both have."""
        pair, budget = self.pair, self.budget.within(MOVE_SECONDS)

        def some(condition: Expr) -> tuple[int, ...] | None:
            point = decide(all_of((*(ge(var(name)) for name in pair.names), condition)), budget)
            return None if point is None else tuple(point.get(name, 0) for name in pair.names)

        if not (pair.game.is_numeric and pair.has_wheres):
            return
        with suppress(*_CANNOT_TELL):
            if not self.tables.known and some(pair.starts) is None:
                raise GrundyError("no position is a start of both games; see their `where`")
            a, b = (pair.shared(i, problem.starts) for i, problem in enumerate(pair.problems))
            if pair.lone_start is None and a != b and (position := some(differ(a, b))):
                owners = [problem.is_start(position) for problem in pair.problems]
                if sum(owners) == 1:
                    pair.lone_start = position, "AB"[owners.index(True)]

    def _of_same_moves(self) -> Theorem[Argument] | None:
        a, b = self.pair.problems
        arguments: list[Argument] = []
        if a.lifted and b.lifted:
            arguments.append(SameTextArgument(a.lifted, b.lifted))
        if a.ir and b.ir:
            arguments.append(SameOptionsArgument(a.ir, b.ir))
        allowed = self.budget.within(min(MOVE_SECONDS, self.budget.seconds / 8))
        with suppress(*_CANNOT_TELL):
            for argument in arguments:
                if isinstance(found := check(argument, allowed), Theorem):
                    return found
        return None

    def _by_proofs(self) -> Iterator[Conclusion]:
        pair = self.pair
        proofs: dict[int, Theorem[GameArgument]] = {}
        for side, share in enumerate((0.4, 0.7)):
            portfolio = Portfolio(pair.goals[side])
            allowed = self.budget.within(share * self.budget.seconds)
            if proved := next(portfolio.proofs(allowed), None):
                proofs[side] = proved.theorem
            elif side == len(proofs):  # the first game without a proof gives the reason
                self.reason = f"{'AB'[side]} has no proved pattern: {portfolio.reason()}"
        if len(proofs) < 2:
            if proofs and not pair.wants_values:
                with suppress(*_CANNOT_TELL):
                    if found := by_transfer(pair, *proofs.popitem()):
                        yield found
            return
        try:
            yield from Patterns(pair, [*proofs.values()]).conclusions()
        except _CANNOT_TELL as error:
            self.reason = f"both patterns are proved, but they could not be compared: {error}"

    def _table(self, bound: int, seconds: float) -> Tables | None:
        """Return the tables up to a bound, if they can be had in time."""
        game, allowed = self.pair.game, self.budget.within(seconds)
        if game.is_numeric and (bound + 1) ** len(game.position) > MAX_CELLS:
            return None
        with suppress(TooLargeError, TooManyOptionsError, OutOfTimeError):
            tables = Tables(self.pair, bound, allowed)
            return tables if allowed.seconds > 0 and tables.known >= self.tables.known else None
        return None

    def _larger_tables(self, seconds: float) -> Iterator[Conclusion]:
        game, end, took = self.pair.game, self.budget.now() + seconds, 0.0
        while (started := self.budget.now()) + 3 * took < end and isinstance(self.best, Agreement):
            bound = self.tables.bound
            if game.is_numeric:
                bound = next_side(bound + 1, len(game.position)) - 1
            else:
                bound += 3 if bound < 8 else 1 if game.collections else 2
            if (tables := self._table(bound, end - started + 0.5)) is None:
                return
            self.tables, took = tables, self.budget.now() - started
            yield tables.conclusion()

    def _least_by_table(self, found: Difference) -> Iterator[Conclusion]:
        """A position outside the table may have a smaller sum than one within."""
        size, _ = self.tables.order(found.position)
        seconds = min(3 * TABLE_SECONDS, self.budget.seconds / 3)
        is_near = self.pair.game.is_numeric or size <= 2 * self.tables.bound
        if size > self.tables.bound and is_near and (tables := self._table(size, seconds)):
            self.tables = tables
            yield tables.conclusion()
