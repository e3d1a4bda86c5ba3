"""The values that one constant takes in a survey."""

import itertools
import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from grundy.errors import GrundyError, TooLargeError, shorten
from grundy.readers.typed_values import read_value

__all__ = ["MAX_MEMBERS", "Subsets", "Values", "is_range", "read_range", "require_few"]

MAX_MEMBERS = 1 << 22
_BETWEEN_NUMBERS = re.compile(r"\s*(\d+|\d\.\w+)\s*\.\.\s*(\d+|\d\.\w+)\s*")
_DIGITS = "0123456789abcdef"


@dataclass(frozen=True)
class Subsets:
    """The sets of `members` that are not empty, as sorted tuples: by size, then from the left."""

    members: range
    sizes: range

    def __len__(self) -> int:
        return sum(math.comb(len(self.members), size) for size in self.sizes)

    def __getitem__(self, place: int) -> tuple[int, ...]:
        left = len(self.members)
        chosen: list[int] = []
        for size in self.sizes:
            if place < (count := math.comb(left, size)):
                break
            place -= count
        else:
            raise IndexError
        for member in self.members:
            left -= 1
            if place < (count := math.comb(left, size - len(chosen) - 1)):
                chosen.append(member)
                if len(chosen) == size:
                    break
            else:
                place -= count
        return tuple(chosen)


Values = Sequence[Any] | Subsets


def require_few(count: int) -> None:
    if count > MAX_MEMBERS:
        raise TooLargeError(f"a survey has at most {MAX_MEMBERS:,} rule sets; narrow the ranges")


def is_range(text: str, is_textual: bool = False) -> bool:
    """A constant that `is_textual` may have dots of its own, as a path or a board does."""
    return "|" in text or bool(_BETWEEN_NUMBERS.fullmatch(text) if is_textual else ".." in text)


def read_range(text: str, read: Callable[[str], Any], is_textual: bool = False) -> Values:
    """Read 1..200, subsets(1..16), subsets(1..30, 2..3), 0.000..0.777 or own|both."""
    if match := re.fullmatch(r"subsets\(([^,]*)(?:,([^,]*))?\)", text.strip()):
        members = _numbers(match[1], read)
        sizes = _numbers(match[2], read) if match[2] else range(1, len(members) + 1)
        if sizes[0] < 1 or sizes[-1] > len(members):
            raise GrundyError(f"in {shorten(text)}, the sizes must be from 1 to {len(members)}")
        for total in itertools.accumulate(math.comb(len(members), size) for size in sizes):
            require_few(total)
        return Subsets(members, sizes)
    if "|" in text:
        parts = (
            read_range(p, read) if is_range(p, is_textual) else [read(p.strip())]
            for p in text.split("|")
        )
        listed = [part[i] for part in parts for i in range(len(part))]
        return [*{repr(value): value for value in listed}.values()]
    if match := re.fullmatch(r"\s*(\w\.\w+)\s*\.\.\s*(\w\.\w+)\s*", text.lower()):
        return _codes(match[1], match[2])
    return _numbers(text, read)


def _numbers(text: str, read: Callable[[str], Any]) -> range:
    ends = [read(end.strip()) for end in text.split("..")]
    ends = [read_value(end, "in a range,") if isinstance(end, str) else end for end in ends]
    if len(ends) > 2 or not all(type(end) is int for end in ends) or ends[0] > ends[-1]:
        raise GrundyError(
            f"a range is two whole numbers that rise, as in 1..200, not {shorten(text)}"
        )
    require_few(ends[-1] + 1 - ends[0])
    return range(ends[0], ends[-1] + 1)


def _codes(first: str, last: str) -> list[str]:
    """Each digit runs from the one in `first` to the one in `last`."""
    pairs = [
        (_DIGITS.find(a), _DIGITS.find(b)) for a, b in zip(first, last, strict=False) if a != "."
    ]
    if len(first) != len(last) or not all(0 <= low <= high for low, high in pairs):
        raise GrundyError(f"codes need equal lengths and digits that rise, not {first}..{last}")
    require_few(math.prod(high + 1 - low for low, high in pairs))
    each = itertools.product(*(_DIGITS[low : high + 1] for low, high in pairs))
    return [f"{digits[0]}.{''.join(digits[1:])}" for digits in each]
