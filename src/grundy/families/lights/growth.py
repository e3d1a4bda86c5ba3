"""A sequence that in the end rises by the same amount in each period, and its formula."""

from dataclasses import dataclass
from math import gcd

__all__ = ["MAX_BLOCK", "METHOD", "Growth"]

MAX_BLOCK = 20  # the largest p; the sweep has 2 ** (p - 1) windows
METHOD = "a repeat in the sweep"


@dataclass(frozen=True)
class Growth:
    """`values` are those at n = 1, 2, ...; each later one is `rise` above that a `period` back."""

    values: tuple[int, ...]
    period: int
    rise: int

    @property
    def start(self) -> int:
        """An n such that `at(m + period) == at(m) + rise` for all m >= n."""
        return len(self.values) - self.period + 1

    def at(self, n: int) -> int:
        laps = max(0, n - self.start) // self.period
        return self.values[n - laps * self.period - 1] + laps * self.rise

    def shortest(self) -> "Growth":
        """Return the same sequence with its least period and start."""
        lap = range(self.start, self.start + self.period)
        period = next(
            step
            for step in range(1, self.period + 1)
            if len({self.at(n + step) - self.at(n) for n in lap}) == 1
        )
        rise, start = self.at(self.start + period) - self.at(self.start), self.start
        while start > 1 and self.at(start - 1 + period) == self.at(start - 1) + rise:
            start -= 1
        return Growth(self.values[: start + period - 1], period, rise)

    @property
    def formula(self) -> str:
        """A Python expression in n, for n >= 1.

        >>> Growth((0, 1, 3, 3), 1, 1).formula
        '[0, 1, 3][n - 1] if n < 4 else n - 1'
        """
        early = [*self.values[: self.start - 1]]
        if not early:
            return self._tail()
        return f"{early}[n - 1] if n < {self.start} else {self._tail()}"

    def _tail(self) -> str:
        period, rise = self.period, self.rise
        lap = sorted(range(self.start, self.start + period), key=lambda n: n % period)
        shift = max(period * self.at(n) - rise * n for n in lap)
        if all((rise * n + shift) // period == self.at(n) for n in lap):
            common = gcd(period, rise)
            line = _line(rise // common, "n", shift // common)
            if period == common:
                return line
            return (f"({line})" if shift // common else line) + f" // {period // common}"
        offsets = [self.at(n) - rise * (n // period) for n in lap]
        return f"{_line(rise, f'(n // {period})', 0)} + {offsets}[n % {period}]"


def _line(slope: int, name: str, constant: int) -> str:
    if slope == 0:
        return str(constant)
    term = name if slope == 1 else f"{slope} * {name}"
    return f"{term} {'-' if constant < 0 else '+'} {abs(constant)}" if constant else term
