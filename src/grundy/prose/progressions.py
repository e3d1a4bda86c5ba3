"""A linear condition on one natural number as arithmetic progressions, such as 2, 5k+3."""

import numpy as np

from grundy.errors import TooLargeError
from grundy.logic.arrays import holds
from grundy.logic.periods import settled
from grundy.logic.terms import Expr

__all__ = ["progressions"]

MAX_WINDOW = 600
MAX_TERMS = 8


def progressions(condition: Expr, name: str, letter: str) -> list[str]:
    """Return terms whose values, for natural `letter`, are exactly the solutions.

    The condition repeats from `start` on, so a progression whose step divides the period and that
    lies in it for one whole period does so for ever. Raises TooLargeError if there are many.
    """
    start, period, _ = settled(condition, name)
    if start + period > MAX_WINDOW:
        raise TooLargeError("the period is too long to list")
    flags = holds(condition, {name: np.arange(start + period)})
    left, found = flags.copy(), []
    for step in (step for step in range(1, period + 1) if period % step == 0):
        for first in range(start, start + step):
            if flags[first::step].all() and left[first::step].any():
                least = first
                while least >= step and flags[least - step]:
                    least -= step
                left[least::step] = False
                term = f"{step if step > 1 else ''}{letter}" + (f"+{least}" if least > 0 else "")
                found.append((least, term))
    terms = [*map(str, np.flatnonzero(left)), *(term for _, term in sorted(found))]
    if len(terms) > MAX_TERMS:
        raise TooLargeError("there are too many progressions to list")
    return terms
