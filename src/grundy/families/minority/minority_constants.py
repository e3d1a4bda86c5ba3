"""The constants of a minority game, and their limits."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from grundy.errors import GrundyError, TooLargeError, read_whole, shorten
from grundy.families.minority.rooms import ring_of
from grundy.families.minority.turn_kernels import LANES

__all__ = ["Rules"]

MAX_BYTES = 1 << 28  # for one run
RANGES = {
    "agents": (1, 10**7),
    "choices": (2, 256),
    "memory": (0, 64),
    "strategies": (0, 1_024),
    "turns": (1, 10**10),
    "warmup": (0, 10**10),
}


@dataclass(frozen=True, kw_only=True)
class Rules:
    agents: int = 301
    choices: int = 3
    memory: int = 4
    strategies: int = 2
    turns: int = 3_000
    warmup: int = 3_000
    form: Literal["linear", "table"] = "linear"
    empty_wins: bool = False

    def __post_init__(self) -> None:
        for name, (least, most) in RANGES.items():
            object.__setattr__(self, name, read_whole(getattr(self, name), name, least, most))
        if self.form not in ("linear", "table"):
            raise GrundyError(f"form must be linear or table, not {shorten(self.form)}")
        if self.empty_wins not in (True, False):
            raise GrundyError(f"empty_wins must be True or False, not {shorten(self.empty_wins)}")
        if self._bytes > MAX_BYTES:
            hint = ", or use form=linear" if self.form == "table" else ""
            raise TooLargeError(
                f"the strategies would take more than {MAX_BYTES >> 20} MB; "
                f"lower agents, choices, memory or strategies{hint}"
            )

    @property
    def _width(self) -> int:
        return -(-self.agents // LANES) * LANES * self.strategies

    @property
    def _bytes(self) -> int:
        lines = (
            self.choices**self.memory
            if self.form == "table"
            else self.memory * self.choices * len(ring_of(self.choices).moduli)
        )
        return int(lines + 12) * self._width  # the state of play takes 12 bytes a strategy

    @property
    def _alpha(self) -> float:
        """The control parameter: the linear strategies that exist, for each that is held."""
        return float(self.choices ** (self.memory + 1) / (self.agents * self.strategies))

    @property
    def _coin_variance(self) -> Fraction:
        return Fraction(self.agents * (self.choices - 1), self.choices**2)
