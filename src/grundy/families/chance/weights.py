"""From the weights that users write to exact probabilities."""

import math
import numbers
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, TypeAlias

from grundy.errors import shorten
from grundy.rules.shapes.shape import ShapeError

__all__ = ["Odds", "exact_number", "probabilities"]

Odds: TypeAlias = tuple[Fraction, ...]

SIMPLE_DENOMINATOR = 10**6
ROUNDING = Fraction(1, 10**15)


def exact_number(value: Any, what: str) -> Fraction:
    """Return a number as a Fraction; a float becomes the simple fraction or decimal it shows.

    >>> exact_number(1 - 1 / 6, "a weight")
    Fraction(5, 6)
    """
    if isinstance(value, numbers.Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if not isinstance(value, numbers.Real) or not math.isfinite(value):
        raise ShapeError(f"{what} must be a number, not {shorten(value)}")
    written = Fraction(repr(float(value)))
    simple = written.limit_denominator(SIMPLE_DENOMINATOR)
    return simple if simple and abs(simple - written) <= ROUNDING else written


def probabilities(weights: Sequence[Any]) -> Odds:
    """Whole numbers are relative counts. Any others must sum to 1, floats up to their rounding."""
    if not weights:
        raise ShapeError("a lottery needs at least one option")
    exact = [exact_number(weight, "a weight") for weight in weights]
    if (least := min(exact)) < 0:
        raise ShapeError(f"a weight cannot be negative, but one is {least}")
    if not (total := sum(exact)):
        raise ShapeError("all its weights are 0")
    if not all(isinstance(weight, numbers.Integral) for weight in weights):
        rounded = sum(not isinstance(weight, numbers.Rational) for weight in weights)
        if abs(total - 1) > 4 * rounded * ROUNDING:
            raise ShapeError(
                f"its probabilities sum to {float(total) if rounded else total}, not 1",
                "a dict keeps only one of two equal options" if total < 1 else "",
            )
    return tuple(weight / total for weight in exact)
