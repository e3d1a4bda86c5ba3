"""The board of a report: the graph of what can be reached from some starts, solved exactly."""

import itertools
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from grundy.errors import GrundyError, TooLargeError, TooManyOptionsError
from grundy.lift.problem import Problem
from grundy.limits.budget import Budget, OutOfTimeError
from grundy.results.outcome import Outcome
from grundy.rules.shapes.naturals import MANY_PILES
from grundy.rules.states import describe, is_pass
from grundy.rules.vocabulary import LEFT_BY, End, Option, State, Sum
from grundy.solver.listed_starts import listed_positions
from grundy.solver.reference import Reference

__all__ = ["board_from", "usual_board"]

Graph = dict[Option, list[Option]]

MOST = (30_000, 600_000)  # positions and moves, from a start that was asked for
USUAL = (4_000, 40_000)
USUAL_SECONDS = 4.0
USUAL_BOUNDS = {1: 30, 2: 12, 3: 6, 4: 3}  # by the number of coordinates
USUAL_TOTAL = 9  # of piles, or of a row with its length
MAX_TRIED = 50_000  # positions, in the search for starts
MAX_STARTS = 500
MAX_COUNTERS = 60
WIDEST = 300


def board_from(problem: Problem, start: State, budget: Budget) -> dict[str, Any]:
    """Return the data of the page's script; raises TooLargeError if too much can be reached."""
    explorer = _Explorer(problem, budget)
    with suppress(TooManyOptionsError, OutOfTimeError):
        graph, is_whole = explorer.reached([start], MOST)
        if explorer.playable([start], graph, is_whole):
            return explorer.data(graph, start)
    raise TooLargeError(
        f"too much can be reached from {describe(problem.game, start)} for one page, which holds "
        f"{MOST[0]:,} positions and {MOST[1]:,} moves; start lower, or use `grundy play`"
    )


def usual_board(problem: Problem, budget: Budget) -> dict[str, Any]:
    """Like `board_from`, for the small starts. Play opens at the one with the longest win."""
    if problem.game.is_open:
        raise GrundyError("the positions are not numbers, so name one to start from with --at")
    explorer, quick = _Explorer(problem, budget), budget.within(USUAL_SECONDS)
    starts = _small_starts(problem)
    with suppress(TooManyOptionsError, OutOfTimeError):
        for count in (len(starts), len(starts) // 2, len(starts) // 4):
            roots = starts[: max(count, min(len(starts), 8))]
            graph, is_whole = explorer.reached(roots, USUAL)
            if is_whole or quick.seconds <= 0:
                break
        if roots := explorer.playable(roots, graph, is_whole):
            return explorer.data(graph, max(reversed(roots), key=explorer.interest))
    raise TooLargeError("no small start could be solved; name one with --at")


def _small_starts(problem: Problem) -> list[State]:
    game, size = problem.game, len(problem.game.position)
    if not game.is_numeric:
        positions = listed_positions(problem, max(2, USUAL_TOTAL - 2 * (size - 1)))
        return [*map(problem.runner.start, positions)]
    bound, positions = USUAL_BOUNDS.get(size, 2), []
    while len(positions) < 8 and (bound + 1) ** size <= MAX_TRIED:
        positions = [*filter(problem.is_start, itertools.product(range(bound + 1), repeat=size))]
        bound *= 2
    return [*map(problem.runner.start, sorted(positions, key=sum))]


class _Explorer:
    def __init__(self, problem: Problem, budget: Budget) -> None:
        self.problem, self.game, self.budget = problem, problem.game, budget
        self.reference = _Tidy(problem, budget)

    def reached(self, roots: Sequence[Option], most: tuple[int, int]) -> tuple[Graph, bool]:
        """Return the options of the nearest states, and whether those are all that play reaches."""
        queue, seen, moves = deque(roots), {*roots, *LEFT_BY}, 0
        graph: Graph = {}
        while queue and len(seen) <= most[0]:
            self.budget.tick("listing moves", len(graph))
            options = self.reference.options(queue[0])
            if (moves := moves + len(options)) > most[1]:
                break
            graph[queue.popleft()] = options
            queue.extend(option for option in options if option not in seen)
            seen.update(options)
        return graph, not queue

    def playable(self, roots: Sequence[State], graph: Graph, is_whole: bool) -> list[State]:
        """Solve the graph, and return the roots whose outcome follows from it alone.

        A Sum is solved from its parts, so a graph that is cut short may lack its best move.
        """
        if not is_whole and any(isinstance(it, Sum) for it in itertools.chain(*graph.values())):
            return []
        self.reference.solve(reversed(graph), reach=0)
        return [root for root in roots if self.reference.outcome(root) is not Outcome.UNKNOWN]

    def interest(self, start: State) -> tuple[bool, int]:
        return self.reference.outcome(start) is Outcome.WIN, self.reference.depths.get(start, 0)

    def data(self, graph: Graph, first: State) -> dict[str, Any]:
        """Each outcome is that of the player to move; after an end, that of the opponent.

        The winner always has a winning move to a lower rank, so perfect play does end the game. A
        depth relies on one move, which blocking may forbid; the order of settling relies on none.
        A Sum that is solved by nim-values needs no rank, since no play from it is endless.
        """
        game, reference = self.game, self.reference
        states = [*dict.fromkeys(itertools.chain(graph, *graph.values()))]
        numbers = {state: number for number, state in enumerate(states)}
        order = {state: place for place, state in enumerate(reference.outcomes)}
        ranks = order if game.blocking > 1 else reference.depths
        nodes = [
            {
                "outcome": reference.outcome(state),
                "rank": ranks.get(state, 0),
                **({"options": [numbers[it] for it in graph[state]]} if state in graph else {}),
                **self._looks(state),
            }
            for state in states
        ]
        others = (it for it in graph if isinstance(it, tuple) and self._is_offered(it))
        starts = dict.fromkeys([first, *itertools.islice(others, MAX_STARTS)])
        in_order = (
            starts if game.is_open else sorted(starts, key=lambda it: it[: len(game.position)])
        )
        return {
            "misere": game.misere,
            "forbidden": game.blocking - 1,
            "first": numbers[first],
            "starts": [numbers[start] for start in in_order],
            "nodes": nodes,
        }

    def _is_offered(self, state: State) -> bool:
        position = state[: len(self.game.position)]
        is_known = self.reference.outcome(state) is not Outcome.UNKNOWN
        return (
            is_known
            and state == self.problem.runner.start(position)
            and self.problem.is_start(position)
        )

    def _looks(self, state: Option) -> dict[str, Any]:
        if isinstance(state, End):
            return {"label": state.name, "end": True}
        parts = state.parts if isinstance(state, Sum) else [state]
        texts = [describe(self.game, part, WIDEST) for part in parts]
        label = texts[0] if len(texts) == 1 else " + ".join(f"({text})" for text in texts)
        rows = [row for part in parts for row in self._rows(part)]
        is_drawn = len(rows) <= MANY_PILES and all(count <= MAX_COUNTERS for _, count in rows)
        return {
            "label": label or "nothing",
            **({"rows": rows} if is_drawn and rows else {}),
            **({"pass": True} if is_pass(self.game, state) else {}),
        }

    def _rows(self, state: State) -> list[tuple[str, int]]:
        """Return a name and a number of counters for each number of a position."""
        rows = []
        if not self.game.is_open:
            for name, value in zip(self.game.position, state, strict=False):
                if isinstance(value, tuple):
                    is_heaps = name in self.game.heaps
                    rows += [
                        ("pile" if is_heaps else f"{name}[{i}]", n) for i, n in enumerate(value)
                    ]
                elif name not in self.game.free:
                    rows.append((name, value))
        return rows


class _Tidy(Reference):
    """Lists each option once, with the parts of a Sum in one order, and runs the rules once."""

    def __init__(self, problem: Problem, budget: Budget) -> None:
        super().__init__(problem.runner, budget)
        self._known: Graph = {}

    def options(self, state: Option) -> list[Option]:
        if state not in self._known:
            found = super().options(state)
            tidy = (self.sums.normal(it.parts) if isinstance(it, Sum) else it for it in found)
            self._known[state] = [*dict.fromkeys(tidy)]
        return self._known[state]
