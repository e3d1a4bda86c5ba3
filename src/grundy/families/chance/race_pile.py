"""One player's pile in a race."""

from fractions import Fraction
from typing import NamedTuple

__all__ = ["Pile"]


class Pile(NamedTuple):
    steps: tuple[tuple[int, Fraction], ...]  # rising, each with its probability
    target: int
    start: int
    floor: bool

    @property
    def drift(self) -> Fraction:
        return sum((step * chance for step, chance in self.steps), Fraction(0))

    @property
    def is_finite(self) -> bool:
        return self.floor or self.steps[0][0] >= 0

    def __str__(self) -> str:
        is_even = len({chance for _, chance in self.steps}) == 1
        steps = ", ".join(str(step) if is_even else f"{step}: {p}" for step, p in self.steps)
        return f"steps {{{steps}}} from {self.start} to {self.target}"
