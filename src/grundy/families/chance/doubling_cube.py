"""Raising the stake on a random walk, as with backgammon's doubling cube."""

from collections.abc import Iterator
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Literal

from grundy.errors import GrundyError, shorten
from grundy.families.chance.chances import exact_text, printable
from grundy.families.chance.weights import exact_number
from grundy.limits.budget import Budget
from grundy.logic.conditions import runs
from grundy.results.result import Result
from grundy.results.standing import Standing
from grundy.rules.instances import Instance, Question
from grundy.rules.shapes.shape import ShapeError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["Doubling"]

MAX_SIZE = 1_000
MAX_PROPOSALS = 1_000
OWNERS = ("both", "first", "second")


class Doubling(Instance):
    """A walk ends in a win of the stake for the first player at its top, and the second at 0.

    Whoever has the right may propose to multiply the stake by `factor`. The other accepts, and
    alone has the right from then on, or pays `decline` times the stake. `proposals` limits their
    number. Without a `size` the walk is continuous and fair, on [0, 1]. With one it steps on 0 to
    `size`, upwards with probability `up`, and there is at most one proposal a step.

    >>> import grundy
    >>> grundy.solve(Doubling(proposals=2)).details["threshold"]
    Fraction(13, 16)
    """

    def __init__(
        self,
        *,
        decline: Fraction | float = 1,
        factor: Fraction | float = 2,
        proposals: int | None = None,
        size: int | None = None,
        up: Fraction | float = Fraction(1, 2),
        start: Fraction | float | None = None,
        owner: Literal["both", "first", "second"] = "both",
    ) -> None:
        self._decline, self._factor = _number(decline, "decline"), _number(factor, "factor")
        if not 1 <= self._decline <= self._factor:
            raise GrundyError(
                f"1 <= decline <= factor must hold, but they are {self._decline} and {self._factor}"
            )
        for name, value, least, most in (
            ("proposals", proposals, 0, MAX_PROPOSALS),
            ("size", size, 2, MAX_SIZE),
        ):
            if value is not None and not (type(value) is int and least <= value <= most):
                raise GrundyError(
                    f"{name} must be None or a whole number from {least} to {most:,}, "
                    f"not {shorten(value)}"
                )
        self._proposals, self._size, self._up = proposals, size, _number(up, "up")
        if not 0 < self._up < 1:
            raise GrundyError(f"up must lie strictly between 0 and 1, not {self._up}")
        if size is None and self._up != Fraction(1, 2):
            raise GrundyError("the continuous walk is fair; set a size to use another `up`")
        if owner not in OWNERS:
            raise GrundyError(f"owner must be one of {', '.join(OWNERS)}, not {shorten(owner)}")
        middle = Fraction(size // 2) if size else Fraction(1, 2)
        self._owner, self._start = owner, middle if start is None else _number(start, "start")
        if not 0 <= self._start <= (size or 1) or (size and self._start.denominator > 1):
            kind = f"whole number from 0 to {size}" if size else "number from 0 to 1"
            raise GrundyError(f"start must be a {kind}, not {self._start}")

    def _solve(self, question: Question, budget: Budget) -> Iterator[Result]:
        threshold: Fraction | int | None
        if self._size is None:
            threshold, values = self._threshold(), None
            value, method = self._continuous_value(self._start), "a recurrence in the proposals"
            advice = f"propose once your chance of winning is {exact_text(threshold)}; "
            advice += "accept while the proposer's is at most that"
            lines = [] if self._proposals == 0 else [advice]
        else:
            values, offers = self._lattice(self._size, budget)
            value, method = values[int(self._start)], "optimal stopping in rationals"
            threshold = min(offers, default=None)
            lines = [f"the first player proposes at {_listed(offers)}"] if offers else []
        walk = f"a walk on 0 to {self._size}" if self._size else "a continuous walk"
        if self._up != Fraction(1, 2):
            walk += f" (up with chance {self._up})"
        count = "any number of" if self._proposals is None else self._proposals
        yield Result(
            question.name,
            Standing.COMPUTED,
            method,
            f"{walk} from {self._start}, with {count} proposal{'' if count == 1 else 's'}, "
            f"decline={self._decline}, factor={self._factor}, owner={self._owner}",
            kind="score",
            value=printable(value),
            details={
                "threshold": printable(threshold) if lines else None,
                "values": values and (*map(printable, values),),
            },
            _headline=f"the first player's expected gain is {exact_text(value)} times the stake",
            _lines=tuple(lines),
        )

    def _lattice(self, size: int, budget: Budget) -> tuple[list[Fraction], list[int]]:
        from grundy.families.chance.optimal_stopping import Lattice

        lattice = Lattice(size, self._up, self._decline, self._factor, budget)
        return lattice.solved(self._proposals, self._owner)

    def _threshold(self) -> Fraction:
        """Propose where the other gains nothing by accepting.

        An owner's value is linear from (0, -1) to (threshold, decline), since the walk is fair. So
        with threshold d left to the accepter, factor * (1 - (1 + decline) * (1 - p) / d) = decline.
        The last accepter has the line from (0, -1) to (1, 1), as if d were (1 + decline) / 2.
        """
        x, y = self._decline, self._factor
        slope = (y - x) / (y * (x + 1))
        limit = 1 / (1 + slope)
        if self._proposals is None:
            return limit
        return limit + (-slope) ** self._proposals * ((1 + x) / 2 - limit)

    def _continuous_value(self, chance: Fraction) -> Fraction:
        if self._proposals == 0 or chance in (0, 1):
            return 2 * chance - 1
        x, threshold = self._decline, self._threshold()
        low, bottom = (Fraction(0), Fraction(-1)) if self._owner == "first" else (1 - threshold, -x)
        high, top = (Fraction(1), Fraction(1)) if self._owner == "second" else (threshold, x)
        return bottom + (top - bottom) * (min(max(chance, low), high) - low) / (high - low)

    def _draw(self, question: Question, figure: "Figure", budget: Budget) -> None:
        axes = figure.subplots()
        if self._size:
            axes.plot([*map(float, self._lattice(self._size, budget)[0])], marker=".")
        else:
            chances = [Fraction(i, 400) for i in range(1, 400)]
            axes.plot([*map(float, chances)], [float(self._continuous_value(p)) for p in chances])
        axes.set(title=question.name, xlabel="start", ylabel="the first player's expected gain")


def _number(value: Any, name: str) -> Fraction:
    try:
        return exact_number(value, name)
    except ShapeError as error:
        raise GrundyError(error.problem) from None


def _listed(places: list[int]) -> str:
    return ", ".join(f"{a} to {b}" if a < b else str(a) for a, b in runs(places))
