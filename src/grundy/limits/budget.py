"""What a computation may spend, and where it reports how far it has come."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from grundy.errors import GrundyError

__all__ = ["Budget", "OutOfTimeError", "Progress", "usable_memory"]


class OutOfTimeError(GrundyError):
    """The budget is spent."""


@dataclass(frozen=True)
class Progress:
    task: str
    done: int = 0
    total: int | None = None


@dataclass(frozen=True)
class Budget:
    end: float = math.inf
    report: Callable[[Progress], None] = field(default=lambda _: None)

    @property
    def seconds(self) -> float:
        return self.end - time.monotonic()

    def within(self, seconds: float | None) -> "Budget":
        """Return a budget that ends after `seconds`, or with this one if that is sooner."""
        if seconds is None:
            return self
        return replace(self, end=min(self.end, time.monotonic() + seconds))

    def fueled(self, fuel: float) -> "Budget":
        """Return a budget that ends after this much work, or with this one if that is sooner."""
        return self.within(fuel)

    def check(self) -> None:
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
