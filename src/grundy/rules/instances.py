"""One game of a family, such as a board or an order, and what can be asked of it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from grundy.errors import GrundyError
from grundy.limits.budget import Budget

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from grundy.results.claim_check import Check
    from grundy.results.export import Export
    from grundy.results.result import Result

__all__ = ["Instance", "Question"]


@dataclass(frozen=True)
class Question:
    """`name` is the game's, for the result. The rest are the options of `solve`."""

    name: str
    at: Sequence[Any] = ()
    values: bool = False
    method: str | None = None
    runs: int | None = None
    seed: int | None = None
    moves: bool = False
    length: bool = False


class Instance(ABC):
    """Passed to `grundy.solve`, named in a rules file, or returned by a `@game` of only constants.

    The methods run in a worker that is ended at the timeout. So each yields its best answer so far,
    with the standing that it has then, and the last one counts.
    """

    _options: ClassVar[tuple[str, ...]] = ()  # which of at, values, runs, seed and where apply
    _methods: ClassVar[tuple[str, ...]] = ()

    @abstractmethod
    def _solve(self, question: Question, budget: Budget) -> Iterator["Result"]: ...

    def _check(
        self, question: Question, claim: Callable[..., object] | str, is_value: bool, budget: Budget
    ) -> Iterator["Check"]:
        raise GrundyError(f"{question.name} is one game, with no sizes to make a claim about")

    def _export(self, question: Question, to: str, budget: Budget) -> Iterator["Export"]:
        raise GrundyError(f"{question.name} cannot be exported")

    def _draw(self, question: Question, figure: "Figure", budget: Budget) -> None:
        raise GrundyError(f"{question.name} has no picture")
