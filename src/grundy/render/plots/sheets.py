"""What a picture shows: the cells of a game on at most three axes."""

import ast
import itertools
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from grundy.errors import GrundyError, shorten
from grundy.kernel.scope import with_constants
from grundy.lift.problem import Problem
from grundy.limits.budget import Budget
from grundy.results.result import Result
from grundy.results.standing import Standing
from grundy.rules.definition import Game
from grundy.solver.cells import CODES, NOT_A_START
from grundy.solver.starts import dense_starts, packed_run
from grundy.solver.stores import Dense, Store, check_size, scope_text
from grundy.solver.tabulator import BYTES_PER_SEARCHED_STATE, Tabulator
from grundy.solver.value_tables import start_values

__all__ = ["MAX_AXES", "Sheet", "member_names", "require_bound", "sheet_of"]

MAX_AXES = 3
# Without a bound, these are tried in turn for as long as they are quick; by the number of axes.
USUAL_BOUNDS = {1: (24, 59, 149), 2: (9, 31), 3: (3, 7, 15)}
USUAL_SECONDS = 4.0
MAX_USUAL_CELLS = 1 << 20
MAX_PERIODIC_BOUND = 20_000
FIXED_VALUES = 6


class Sheet(NamedTuple):
    """Cells that were computed exactly, with a name for each axis."""

    heading: str
    names: tuple[str, ...]
    store: Store
    has_values: bool
    scope: str


def require_bound(upto: Any) -> None:
    if isinstance(upto, bool) or not hasattr(upto, "__index__") or upto < 0:
        raise GrundyError(f"the bound of a picture must be a natural number, not {shorten(upto)}")


def member_names(name: str, count: int, *, is_heaps: bool) -> tuple[str, ...]:
    return tuple(f"pile {i + 1}" if is_heaps else f"{name}[{i}]" for i in range(count))


def sheet_of(
    game: Game, upto: int | None, values: bool, solution: Result | None, budget: Budget
) -> Sheet:
    """Compute the cells up to a bound; without one, as many as show a pattern and come quickly."""
    if game.is_open:
        raise GrundyError(
            f"the positions of {game.heading} are not numbers, so they have no axes to draw on"
        )
    view = _View(Tabulator(Problem(game, budget), wants_values=values))
    sheet = view.usual(solution, budget) if upto is None else view.sheet(int(upto), budget)
    if not sum(sheet.store.counts):
        raise GrundyError(f"there is no starting position among {sheet.scope}; try a larger --upto")
    return sheet


def _pinned(game: Game) -> dict[str, int]:
    """Return the coordinates that a `where` such as "c == 2 and a < b" allows one value."""
    pinned = {}
    for where in (where for where in game.wheres if isinstance(where, str)):
        with suppress(SyntaxError):
            whole = ast.parse(where.strip(), mode="eval").body
            is_and = isinstance(whole, ast.BoolOp) and isinstance(whole.op, ast.And)
            for part in ast.iter_child_nodes(whole) if is_and else [whole]:
                match part:
                    case ast.Compare(ast.Name(name), [ast.Eq()], [ast.Constant(int(value))]):
                        pinned[name] = int(value)
    kept = {name: pinned[name] for name in game.position if name in pinned}
    return kept if len(kept) < len(game.position) else {}


class _View:
    """Gives an axis to each of the first few numbers of a position, and holds the rest fixed."""

    def __init__(self, tabulator: Tabulator) -> None:
        self.tabulator, self.problem = tabulator, tabulator.problem
        self.game = game = self.problem.game
        self.fixed: Mapping[str, int] = _pinned(game)
        self.lists = [name for name in game.position if name in (*game.heaps, *game.collections)]
        free = [name for name in game.position if name not in self.fixed]
        if len(self.lists) > MAX_AXES:
            raise GrundyError(f"{game.heading} has too many collections of numbers to draw")
        numbers = [name for name in free if name not in self.lists]
        shown, spare = numbers[: MAX_AXES - len(self.lists)], numbers[MAX_AXES - len(self.lists) :]
        each = (MAX_AXES - len(shown)) // max(1, len(self.lists))
        self.widths = {name: 1 if name in shown else each for name in free if name not in spare}
        self.size = sum(self.widths.values())
        self.fixed = self._with_least(spare)

    def _with_least(self, spare: list[str]) -> Mapping[str, int]:
        """Fix the spare coordinates at the least values with which there is a start."""
        points = [*itertools.product(range(FIXED_VALUES), repeat=self.size)]
        choices = itertools.product(range(FIXED_VALUES), repeat=len(spare))
        for values in itertools.islice(choices, 300 if spare else 0):
            fixed = {**self.fixed, **dict(zip(spare, values, strict=True))}
            if any(self.problem.is_start(self._position(point, fixed)) for point in points):
                return fixed
        return {**self.fixed, **dict.fromkeys(spare, 1)}

    def _position(self, point: Sequence[int], fixed: Mapping[str, int]) -> tuple[Any, ...]:
        numbers, named = iter(point), dict[str, Any](fixed)
        for name, width in self.widths.items():
            own = tuple(itertools.islice(numbers, width))
            own = tuple(sorted(filter(None, own))) if name in self.game.heaps else own
            named[name] = own if name in self.lists else own[0]
        return tuple(named[name] for name in self.game.position)

    @property
    def names(self) -> tuple[str, ...]:
        each = (
            member_names(name, width, is_heaps=self.game.heaps == (name,))
            if name in self.lists
            else (name,)
            for name, width in self.widths.items()
        )
        return tuple(itertools.chain(*each))

    def usual(self, solution: Result | None, budget: Budget) -> Sheet:
        first, *larger = USUAL_BOUNDS[self.size]
        is_proved = solution is not None and solution.standing is Standing.PROVED
        if solution and is_proved and self.size == 1 and solution.periods and solution.preperiods:
            repeated = solution.preperiods[0] + 3 * solution.periods[0] - 1
            if larger[-1] < repeated <= MAX_PERIODIC_BOUND:
                larger.append(repeated)
        sheet, quick = self.sheet(first, budget), budget.within(USUAL_SECONDS)
        for bound in larger:  # grows while `where` leaves too few starts
            found = self.sheet(bound, quick)
            if quick.seconds <= 0 < found.store.counts.unknown:
                break
            sheet, is_few = found, sum(found.store.counts) < 20
            if is_few and bound == larger[-1] and (2 * bound) ** self.size < MAX_USUAL_CELLS:
                larger.append(2 * bound)
        return sheet

    def sheet(self, bound: int, budget: Budget) -> Sheet:
        game, tabulator = self.game, self.tabulator
        store: Store
        if game.is_numeric and not self.fixed:
            run = packed_run(tabulator, bound)
            store = run.stored(budget) if run else dense_starts(tabulator, bound, budget)
            scope = scope_text(game, bound, store.counts.unknown)
        else:
            store = self._slice(bound, budget)
            which = "all starts with" if game.wheres else "all"
            scope = f"{which} {', '.join(self.names)} <= {bound}"
            scope += "".join(f", {name} = {value}" for name, value in self.fixed.items())
            if game.heaps:
                scope += ", and no further piles"
            scope += "".join(f", len({name}) = {self.widths[name]}" for name in game.collections)
            unknown = store.counts.unknown
            if unknown:
                scope += f", except {unknown:,} that are unknown"
            scope = with_constants(scope, game.constants_text)
        return Sheet(game.heading, self.names, store, tabulator.wants_values, scope)

    def _slice(self, bound: int, budget: Budget) -> Dense:
        tabulator, shape = self.tabulator, (bound + 1,) * self.size
        if self.game.is_numeric and not tabulator.wants_values:
            check_size((bound + 1) ** self.size, 1)
            box = tuple(
                range(self.fixed.get(name, 0), self.fixed.get(name, bound) + 1)
                for name in self.game.position
            )
            return Dense(tabulator.starts(box, budget).reshape(shape))
        check_size((bound + 1) ** self.size, BYTES_PER_SEARCHED_STATE)
        positions = [self._position(point, self.fixed) for point in np.ndindex(shape)]
        starts = [*filter(self.problem.is_start, dict.fromkeys(positions))]
        states = [*map(self.problem.runner.start, starts)]
        if tabulator.wants_values:
            start_values(tabulator, 0, budget)  # refuses a game that has no nim-values
            found = tabulator.reference.sums.values.listed(states, budget).tolist()
        else:
            found = [CODES[outcome] for outcome in tabulator.solve(states, budget)]
        known = dict(zip(starts, found, strict=True))
        cells = np.array([known.get(position, NOT_A_START) for position in positions], np.int32)
        return Dense(cells.reshape(shape), tabulator.wants_values)
