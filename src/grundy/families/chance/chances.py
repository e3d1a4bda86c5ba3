"""What the engines find at one state, and how that is worded as a Result."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from grundy.limits.budget import OutOfTimeError
from grundy.results.answer import Answer
from grundy.results.outcome import Outcome
from grundy.results.result import Result
from grundy.results.standing import Standing

if TYPE_CHECKING:
    import matplotlib.figure

__all__ = [
    "INFINITE",
    "NARROW",
    "Chances",
    "Figure",
    "draw_chances",
    "exact_text",
    "latest",
    "printable",
]

T = TypeVar("T")
NARROW = 1e-9  # bounds this close need no more work
SHORT = 10**20


class _LongFraction(Fraction):
    """Prints in full, though Python refuses to for integers of thousands of digits."""

    __slots__ = ()

    def __str__(self) -> str:
        return f"{Decimal(self.numerator)}/{Decimal(self.denominator)}"

    def __repr__(self) -> str:
        return f"Fraction({str(self).replace('/', ', ')})"


def printable(value: Any) -> Any:
    is_long = isinstance(value, Fraction) and _size(value).bit_length() > 10_000
    return _LongFraction(value) if is_long else value


def _size(value: Fraction) -> int:
    return max(abs(value.numerator), value.denominator)


def _decimal(value: Fraction | float, digits: int, rounding: str = ROUND_HALF_EVEN) -> str:
    top, bottom = value.as_integer_ratio()
    number = (context := Context(digits, rounding)).divide(Decimal(top), Decimal(bottom))
    number = number.normalize(context)
    return f"{number:f}" if -7 < number.adjusted() < 16 else f"{number:e}"


def exact_text(value: Fraction) -> str:
    """Return a fraction with its decimals, or only those if it is long.

    >>> exact_text(Fraction(29, 62))
    '29/62 (0.4677419355)'
    """
    if _size(value) >= SHORT:
        return f"about {_decimal(value, 10)}"
    return str(value) if value.denominator == 1 else f"{value} ({_decimal(value, 10)})"


class Figure(NamedTuple):
    """An exact value, or an estimate with its limits. None is "not known"."""

    value: Any
    lower: Any = None
    upper: Any = None

    @staticmethod
    def between(lower: float, upper: float | None) -> "Figure":
        return Figure(None if upper is None else (lower + upper) / 2, lower, upper)

    def text(self, standing: Standing) -> str:
        if self.lower is None:
            return (
                exact_text(self.value)
                if isinstance(self.value, Fraction)
                else (self.value or "unknown")
            )
        digits = 4 if standing is Standing.SIMULATED else 10
        lower = _decimal(self.lower, digits, ROUND_FLOOR)
        if self.upper is None:
            return f"at least {lower}"
        if (upper := _decimal(self.upper, digits, ROUND_CEILING)) == lower:
            return lower
        if standing is Standing.SIMULATED:
            return f"about {_decimal(self.value, 4)} (95% confidence: {lower} to {upper})"
        digits = max(4, len(str(int(self.lower))))
        near = _decimal(self.lower, digits)
        limits = f"between {lower} and {upper}"
        return f"about {near} ({limits})" if near == _decimal(self.upper, digits) else limits


INFINITE = Figure("infinite")


@dataclass(frozen=True)
class Chances:
    """The figures win, draw, loss, advantage and length, or score and length; the best option."""

    figures: dict[str, Figure]
    option: int = 0

    @staticmethod
    def exactly(
        win: Fraction, draw: Fraction, loss: Fraction, length: Figure, option: int = 0
    ) -> "Chances":
        named = {"win": win, "draw": draw, "loss": loss, "advantage": win - loss}
        return Chances({name: Figure(p) for name, p in named.items()} | {"length": length}, option)

    @property
    def gap(self) -> float:
        """How far the bounds of a probability are apart."""
        figures = (self.figures[name] for name in ("win", "draw", "loss", "advantage"))
        return float(max(figure.upper - figure.lower for figure in figures))

    def result(
        self, game: str, standing: Standing, method: str, scope: str, is_brief: bool = False
    ) -> Result:
        (name, main), *others = self.figures.items()
        is_score = name == "score"
        texts = {name: figure.text(standing) for name, figure in self.figures.items()}
        lines = []
        if not is_score and not is_brief:
            lines.append(f"the second player wins with probability {texts['loss']}")
        if not is_score and _is_possible(self.figures["draw"]):
            lines.append(f"it is a draw with probability {texts['draw']}")
        if not is_brief:
            lines.append(f"the expected number of moves is {texts['length']}")
        found = {name: printable(figure.value) for name, figure in others}
        if standing is not Standing.COMPUTED:
            found["bounds"] = {name: (figure.lower, figure.upper) for name, figure in others}
        return Result(
            game,
            standing,
            method,
            scope,
            kind="score" if is_score else "probability",
            value=printable(main.value),
            lower=main.lower,
            upper=main.upper,
            outcome=None if is_score or standing is not Standing.COMPUTED else self._outcome,
            details=found,
            _headline=f"the first player's expected lead is {texts[name]}"
            if is_score
            else f"the first player wins with probability {texts[name]}",
            _lines=tuple(lines),
        )

    @property
    def _outcome(self) -> Outcome | None:
        """The end that has probability 1, if there is one."""
        ends = (Outcome.WIN, Outcome.DRAW, Outcome.LOSS)
        return next((end for end in ends if self.figures[end].value == 1), None)


def _is_possible(figure: Figure) -> bool:
    """Tell whether a chance was seen to be positive."""
    return bool(figure.value if figure.lower is None else figure.lower)


def latest(answers: Iterable[T]) -> T:
    """Return the last answer that comes before the time runs out."""
    found: list[T] = []
    try:
        for answer in answers:
            found = [answer]
    except OutOfTimeError:
        if not found:
            raise
    return found[0]


def draw_chances(figure: "matplotlib.figure.Figure", result: Result) -> None:
    """Draw a bar for each start: its expected score, or its chances as far as they are sure."""

    def width(one: Answer, key: str | None) -> float:
        if one.standing is Standing.BOUNDED:
            return float(one.details["bounds"][key][0] if key else one.lower)
        return float((one.details[key] if key else one.value) or 0)

    answers, axes = result.positions or (result._as_answer(()),), figure.subplots()
    places, left = range(len(answers)), [0.0] * len(answers)
    parts = {"first player wins": None, "draw": "draw", "second player wins": "loss"}
    for label, key in ({"expected lead": None} if result.kind == "score" else parts).items():
        widths = [width(one, key) for one in answers]
        axes.barh(places, widths, left=left, label=label)
        left = [a + b for a, b in zip(left, widths, strict=True)]
    axes.set_yticks(places, [one._place if one.position else "the start" for one in answers])
    axes.invert_yaxis()
    axes.set(title=f"{result.game} ({result.standing})", xlabel=result.kind)
    figure.legend(loc="outside lower center", ncols=3)
