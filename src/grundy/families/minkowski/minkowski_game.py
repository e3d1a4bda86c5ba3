"""A Minkowski game as the user poses it."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from grundy.errors import GrundyError, counted
from grundy.families.coordinates import read_count, written
from grundy.families.minkowski.boundedness_strategy import WeightStrategy
from grundy.families.minkowski.shapes import Moves, Shape, read_point, read_shapes
from grundy.limits.budget import Budget
from grundy.results.result import Result
from grundy.rules.instances import Instance, Question

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["Minkowski", "Strategy"]

MAX_ROUNDS = 10**6


class Minkowski(Instance):
    """A names one of the moves `a` and B adds a point of it to the position; then B names one of
    `b` and A adds a point. A wins if the position stays bounded, or else within `safe`.

    A move is a set of points, or a list of the corners of a polytope. `safe` is one such shape or
    a list of them. Without `b`, only A has moves. Safety may be unknown after so many `rounds`.

    >>> import grundy
    >>> grundy.solve(Minkowski([{(1, 1), (1, -1)}, {(-1, 1), (-1, -1)}])).value
    'B'
    >>> grundy.solve(Minkowski([[1, 2], [-2, -1]], safe=[0, 4])).wins
    '0 <= x <= 4'
    """

    _options = ("at",)

    def __init__(
        self, a: Any, b: Any = None, *, safe: Any = None, start: Any = None, rounds: int = 100
    ) -> None:
        ours = read_shapes(a, "a")
        dimension = len(ours[0].points[0])
        still = (Shape(((Fraction(0),) * dimension,), is_convex=False),)
        self._moves = Moves(ours, still if b is None else read_shapes(b, "b", dimension))
        self._safe = None if safe is None else read_shapes(safe, "safe", dimension)
        self._start = None if start is None else read_point(start, "start", dimension)
        self._rounds = read_count(rounds, "rounds", MAX_ROUNDS)

    def __repr__(self) -> str:
        goal = "boundedness" if self._safe is None else "safety"
        return f"<Minkowski {goal} game with {counted(len(self._moves.a), 'move')} for A>"

    def _solve(self, question: Question, budget: Budget) -> Iterator[Result]:
        from grundy.families.minkowski.minkowski_results import Analysis, answer_at

        starts = [read_point(start, "--at", self._moves.dimension) for start in question.at]
        analysis = Analysis(question.name, self._moves, budget)
        if self._safe is None:
            results = analysis.boundedness()
        else:
            results = analysis.safety(self._safe, None if starts else self._start, self._rounds)
        for found in results:
            yield replace(found, positions=tuple(answer_at(found, start) for start in starts))

    def _draw(self, question: Question, figure: "Figure", budget: Budget) -> None:
        from grundy.families.minkowski.minkowski_picture import draw_play, draw_regions

        if self._safe is None:
            draw_play(figure, self._moves, self._start, budget)
        else:
            draw_regions(figure, self._moves, self._safe, self._start, self._rounds, budget)


class Strategy(WeightStrategy):
    """Plays for A in a boundedness game that A wins. It remembers the play so far.

    In each round `move` is the place in the list of the move that A names. Tell `answer` the point
    of it that B picked and the move that B names, and it returns A's point of that move.

    >>> a = Strategy(Minkowski([[1, 2], [-2, -1]]))
    >>> a.move, a.answer(2), a.move
    (0, (Fraction(0, 1),), 1)
    """

    def __init__(self, game: Minkowski) -> None:
        from grundy.families.minkowski.boundedness import find_escape

        if game._safe is not None:
            raise GrundyError("a Strategy is for boundedness; for safety see the result's regions")
        if escape := find_escape(game._moves, Budget()):
            raise GrundyError(f"A has no strategy: B escapes along {written(escape.direction)}")
        super().__init__(game._moves)
