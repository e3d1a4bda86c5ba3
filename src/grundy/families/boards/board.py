"""A positional game as users pose it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from grundy.errors import GrundyError, shorten
from grundy.families.boards.board_setup import BoardSetup
from grundy.limits.budget import Budget
from grundy.results.export import Export
from grundy.results.result import Result
from grundy.rules.instances import Instance, Question

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["Board"]


class Board(BoardSetup, Instance):
    """Black and White claim one free cell a turn.

    Under the `rule` "maker-maker" the first to own one of the `sets` wins, and under "avoidance"
    loses; White may have other sets, `white_sets`. Under "maker-breaker" Black wins by owning a
    set, and White otherwise. The `order` of the players repeats until the board is full or `turns`
    are played. `black` and `white` are stones already placed, and `first_moves` the cells allowed
    on the first turn.

    >>> import grundy
    >>> result = grundy.solve(Board("abcd", ["ab", "bc", "acd"], rule="maker-breaker"))
    >>> result.value, result.move, result.details["depth"]
    ('black', 'b', 3)
    """

    _methods = ("search", "qbf")

    def _solve(self, question: Question, budget: Budget) -> Iterator[Result]:
        from grundy.families.boards.board_results import solve_board

        return solve_board(self, question, budget)

    def _export(self, question: Question, to: str, budget: Budget) -> Iterator[Export]:
        from grundy.families.boards.encoding import qdimacs_of

        if to != "qdimacs":
            raise GrundyError(f"a board is exported to qdimacs, not to {shorten(to)}")
        yield Export(question.name, to, {f"{question.name}.qdimacs": qdimacs_of(self._position())})

    def _draw(self, question: Question, figure: "Figure", budget: Budget) -> None:
        from grundy.families.boards.board_picture import draw_board

        draw_board(self, question, figure, budget)
