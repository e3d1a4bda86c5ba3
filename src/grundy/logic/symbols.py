"""Names for the symbols that a statement makes up."""

import itertools
from collections.abc import Collection, Iterator

__all__ = ["letters"]


def letters(taken: Collection[str], wanted: str = "kjihlrtuvw") -> Iterator[str]:
    """Yield short names that are not `taken`."""
    names = (f"{letter}{n or ''}" for n in itertools.count() for letter in wanted)
    return (name for name in names if name not in taken)
