"""Boxes of states: a range for each variable."""

import math
from collections.abc import Sequence
from typing import TypeAlias

__all__ = ["Box", "least_packed_cells", "volume"]

Box: TypeAlias = tuple[range, ...]


def volume(box: Sequence[range]) -> int:
    return math.prod(axis.stop - axis.start for axis in box)


def least_packed_cells(dimensions: int) -> int:
    """Return the size of table from which one bit a position pays."""
    return 1 << 12 if dimensions == 1 else 1 << 19
