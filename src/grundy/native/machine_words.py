"""What kernels are written in: Python functions on 64-bit integers and NumPy arrays.

| Written               | Means                                                                  |
|-----------------------|------------------------------------------------------------------------|
| `int`                 | 64 bits that wrap; `>>` shifts in zeros, and a shift must be below 64  |
| `//`, `%`             | only of numbers that are not negative                                  |
| `array[i]`            | one element, unchecked; `array[i:]` is the array from there on         |
| `array[i : i + 4]`    | a vector of that constant length; arithmetic and `min` act on each lane|
| a vector's comparison | an integer with a bit for each lane                                    |

Kernels have `if`, `while`, `for` over `range`, calls of each other, and constants of their module.
One that relies on no wrapping of words may also be called as Python, for a small question.
"""

from typing import Any, TypeAlias

__all__ = ["ELEMENTS", "Bytes", "Ints", "Shorts", "Words", "count_ones", "lowest_one", "mark_lanes"]

Bytes: TypeAlias = Any
Shorts: TypeAlias = Any
Ints: TypeAlias = Any
Words: TypeAlias = Any

ELEMENTS = {"Bytes": "uint8", "Shorts": "uint16", "Ints": "int64", "Words": "uint64"}


def lowest_one(word: int) -> int:
    """Return the place of the lowest bit that is set; there must be one."""
    return (word & -word).bit_length() - 1


def count_ones(word: int) -> int:
    return (word % (1 << 64)).bit_count()


def mark_lanes(rows: Bytes, places: Any, pitch: int) -> None:
    """Set a byte to 1 in a row for each lane of a vector.

    All loads come before the stores, which matters on processors that let no load pass a store.
    """
    for lane, place in enumerate(places):
        rows[lane * pitch + place] = 1
