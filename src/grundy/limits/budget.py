"""What a computation may spend, and where it reports how far it has come."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from grundy.errors import GrundyError
from grundy.limits.fuel import FUEL, spend, spent

__all__ = ["CHECK_PRICE", "Budget", "OutOfTimeError", "Progress", "usable_memory"]

CHECK_PRICE = 5_000  # so that a loop that does nothing but check ends too


class OutOfTimeError(GrundyError):
    """The budget is spent: its time, or its fuel."""


@dataclass(frozen=True)
class Progress:
    task: str
    done: int = 0
    total: int | None = None


@dataclass(frozen=True)
class Budget:
    """A deadline on the wall clock; or if it is fueled, an amount of counted work.

    A fueled budget measures everything in fuel. The deadline still ends it, but has no other
    effect, so that the same fuel leads to the same decisions on any machine.
    """

    end: float = math.inf
    report: Callable[[Progress], None] = field(default=lambda _: None)
    empty_at: float | None = None  # the reading of this thread's meter at which the fuel is gone

    @property
    def seconds(self) -> float:
        """What is left, in seconds or in fuel. It is positive unless the budget is spent."""
        if (time_left := self.time_left) <= 0 or self.empty_at is None:
            return time_left
        return self.fuel_left

    @property
    def time_left(self) -> float:
        return self.end - time.monotonic()

    @property
    def fuel_left(self) -> float:
        return math.inf if self.empty_at is None else (self.empty_at - spent()) / FUEL

    @property
    def is_late(self) -> bool:
        """Whether the deadline has passed. Otherwise a spent budget lacks only fuel."""
        return self.time_left <= 0

    @property
    def is_fueled(self) -> bool:
        return self.empty_at is not None

    def now(self) -> float:
        """Return the reading of a stopwatch that runs in the units of `seconds`."""
        return spent() / FUEL if self.is_fueled else time.monotonic()

    def within(self, seconds: float | None) -> "Budget":
        """Return a budget that ends after so many seconds or so much fuel, or with this one."""
        if seconds is None:
            return self
        if self.is_fueled:
            return self.fueled(seconds)
        return replace(self, end=min(self.end, time.monotonic() + seconds))

    def fueled(self, fuel: float) -> "Budget":
        """Return a budget that ends after this much work, or with this one if that is sooner."""
        empty_at = spent() + round(fuel * FUEL, 0)
        if self.empty_at is not None:
            empty_at = min(empty_at, self.empty_at)
        return replace(self, empty_at=empty_at)

    def check(self) -> None:
        spend(CHECK_PRICE)
        if self.seconds <= 0:
            raise OutOfTimeError("the time ran out")

    def tick(self, task: str, done: int = 0, total: int | None = None) -> None:
        self.check()
        self.report(Progress(task, done, total))


def usable_memory() -> int:
    """Return the bytes that one computation may take: most of what is free, in a container too."""
    free = _free_memory()
    for limit in ("memory.max", "memory/memory.limit_in_bytes"):
        try:
            free = min(free, int(Path("/sys/fs/cgroup", limit).read_text()))
        except (OSError, ValueError):
            continue
    return free * 3 // 4


def _free_memory() -> int:
    with suppress(OSError, ValueError, IndexError):  # far quicker than importing psutil
        return 1024 * int(Path("/proc/meminfo").read_text().split("MemAvailable:")[1].split()[0])
    import psutil

    return int(psutil.virtual_memory().available)
