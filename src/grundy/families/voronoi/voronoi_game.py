"""A Voronoi game as the user poses it."""

from collections import Counter, deque
from collections.abc import Iterator, Set
from itertools import islice
from typing import TYPE_CHECKING, Any

from grundy.errors import GrundyError, TooLargeError, shorten
from grundy.families.coordinates import Point, is_list, read_count, read_number, written
from grundy.families.voronoi.cited_winner import centred_grid, row
from grundy.families.voronoi.voronoi_results import MAX_POINTS, Board
from grundy.limits.budget import Budget
from grundy.results.result import Result
from grundy.rules.instances import Instance, Question

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["Voronoi"]

MAX_N = 10**18
MAX_REPLIES = 100


class Voronoi(Instance):
    """White places points in a rectangle, then Black does. Each owns what is strictly nearer.

    White's points are `white`, or the centred `grid` of (columns, rows), or else a row of `n`. With
    `black` the position is scored. With `replies` Black places so many points, for the most area.
    With neither the answer is the winner: of the whole game if only `n` is given.

    >>> import grundy
    >>> grundy.solve(Voronoi(white=[(1 / 2, 1 / 2)], black=[(1 / 4, 1 / 4)])).details["areas"]
    {'white': Fraction(17, 32), 'black': Fraction(7, 32), 'neutral': Fraction(1, 4)}
    >>> grundy.solve(Voronoi(width=3, n=3)).value
    'White'
    """

    _options = ("seed",)

    def __init__(
        self,
        width: Any = 1,
        height: Any = 1,
        *,
        n: int | None = None,
        white: Any = None,
        grid: tuple[int, int] | None = None,
        black: Any = None,
        replies: int | None = None,
    ) -> None:
        self._size = read_number(width, "width"), read_number(height, "height")
        if min(self._size) <= 0:
            raise GrundyError(f"the width and height must be positive, not {written(self._size)}")
        if sum(given is not None for given in (n, white, grid)) != 1:
            raise GrundyError("give White's points by exactly one of n, white and grid")
        if black is not None and replies is not None:
            raise GrundyError("give black to score its points, or replies to seek them; not both")
        self._replies = None if replies is None else read_count(replies, "replies", MAX_REPLIES)
        self._black = None if black is None else self._points(black, "black")
        self._n: int | None = None
        self._white: tuple[Point, ...] = ()
        if white is not None:
            self._white = self._points(white, "white")
        elif grid is not None:
            self._white = centred_grid(self._size, *_read_grid(grid))
        elif black is None and replies is None:
            self._n = read_count(n, "n", MAX_N)
        else:
            self._white = row(self._size, read_count(n, "n", MAX_POINTS))
        for point, times in Counter([*self._white, *(self._black or ())]).items():
            if times > 1:
                raise GrundyError(f"all points must differ, but {written(point)} is placed twice")

    def __repr__(self) -> str:
        return f"<Voronoi game on a {self._size[0]} by {self._size[1]} rectangle>"

    def _points(self, given: Any, player: str) -> tuple[Point, ...]:
        items = [*islice(given, MAX_POINTS + 1)] if is_list(given) else []
        if not items:
            raise GrundyError(
                f"{player} must list points such as (1/4,1/2),(3/4,1/2), not {shorten(given)}"
            )
        if len(items) > MAX_POINTS:
            raise TooLargeError(f"{player} has more than {MAX_POINTS:,} points, the limit")
        points = []
        for item in items if any(map(is_list, items)) or isinstance(given, Set) else [items]:
            pair = [*islice(item, 3)] if is_list(item) else [item]
            if len(pair) != 2 or isinstance(item, Set):
                raise GrundyError(f"a point of {player} must be (x, y), not {shorten(item)}")
            x, y = (read_number(number, f"a coordinate of {player}") for number in pair)
            if not (0 <= x <= self._size[0] and 0 <= y <= self._size[1]):
                raise GrundyError(
                    f"the {player} point {written((x, y))} is outside the rectangle "
                    f"from (0, 0) to {written(self._size)}"
                )
            points.append((x, y))
        return tuple(points)

    def _solve(self, question: Question, budget: Budget) -> Iterator[Result]:
        board = Board(question.name, self._size)
        if question.seed is not None and (self._replies or 1) == 1:
            raise GrundyError("--seed applies only to the search for two or more replies")
        if self._n is not None:
            yield from board.winner(self._n, budget)
        elif self._black is not None:
            yield board.scored(self._white, self._black)
        elif self._replies is None:
            yield board.against(self._white, budget)
        elif self._replies == 1:
            yield board.single_reply(self._white, budget)
        else:
            yield from board.several_replies(self._white, self._replies, question.seed or 0, budget)

    def _draw(self, question: Question, figure: "Figure", budget: Budget) -> None:
        from grundy.families.voronoi.voronoi_picture import draw_cells

        if (self._n or 0) > MAX_POINTS:
            raise TooLargeError(f"a picture shows at most {MAX_POINTS:,} points of each player")
        draw_cells(figure, self._size, deque(self._solve(question, budget), maxlen=1)[0])


def _read_grid(grid: Any) -> tuple[int, int]:
    sides = [*islice(grid, 3)] if is_list(grid) else []
    if len(sides) != 2:
        raise GrundyError(f"grid must be columns and rows, such as 3,2, not {shorten(grid)}")
    columns, rows = (read_count(side, "a side of the grid", MAX_POINTS) for side in sides)
    read_count(columns * rows, "the number of points in the grid", MAX_POINTS)
    return columns, rows
