"""The layouts of a judge's input: a count of the cases, and a length before each list."""

import re
from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from itertools import islice

from grundy.readers.delimited import Record

__all__ = ["Layout", "count_in", "counted_lists", "layout_of", "numbers_after"]

_NUMBERS = re.compile(r"\s*+(?:-?[0-9]{1,4000}+\s*+)++", re.ASCII)


class Layout(Enum):
    """What some rows look like, if each case is a list of numbers. The values are for messages."""

    PLAIN = "no count"
    JUDGE = "a judge's input in full"
    CASES = "a judge's count of the cases"
    LENGTHS = "a judge's input, with a length before each list"


def count_in(row: Record) -> int | None:
    """Return the number that stands alone in a row, if one does."""
    match = re.fullmatch(r"\s*([0-9]{1,18})[\s,;]*", row.text)
    return int(match[1]) if match else None


def numbers_after(rows: Iterable[Record]) -> int | None:
    """Return how many numbers follow the first row; None if there is anything else."""
    total = 0
    for row in islice(rows, 1, None):
        if not _NUMBERS.fullmatch(row.text):
            return None
        total += len(row.text.split())
    return total


def counted_lists(rows: Iterable[Record]) -> Iterator[tuple[Record, list[str] | None]]:
    """Yield each list that follows its length, on that line or the next, or None if not."""
    rows = iter(rows)
    for row in rows:
        if not _NUMBERS.fullmatch(row.text):
            yield row, None
            return
        length, *members = row.text.split()
        if not members and length != "0":
            row = next(rows, row._replace(text=""))
            members = row.text.split() if _NUMBERS.fullmatch(row.text) else []
        yield row, members if length == str(len(members)) else None


def _lists_in(rows: Iterable[Record]) -> int:
    """Return the number of lists, if all follow their lengths and some has several members."""
    count = longest = 0
    for _, members in counted_lists(rows):
        if members is None:
            return 0
        count, longest = count + 1, max(longest, len(members))
    return count if longest > 1 else 0


def _is_stream_of_lists(rows: Iterable[Record]) -> bool:
    """Tell whether the numbers are a count and so many lists, wherever the lines break."""
    words = (word for row in rows for word in row.text.split())
    for _ in range(int(next(words))):
        length = next(words, "")
        if not length.isdecimal() or len(length) > 9:
            return False
        if sum(1 for _ in islice(words, int(length))) < int(length):
            return False
    return next(words, None) is None


def layout_of(rows: Callable[[], Iterator[Record]]) -> Layout:
    """Return the layout that fits the rows. Any but `JUDGE` may fit by coincidence."""
    first, *others = islice(rows(), 3)
    if not others:
        return Layout.PLAIN
    cases = count_in(first)
    if cases is not None:
        lists = _lists_in(islice(rows(), 1, None))
        if lists and lists == cases and len(others) > 1:
            return Layout.JUDGE
        if lists and (lists == cases or len(others) > 1):
            return Layout.LENGTHS
    if _lists_in(rows()):
        return Layout.LENGTHS
    if cases is not None and first.text.strip().isdecimal() and _is_stream_of_lists(rows()):
        return Layout.LENGTHS
    if cases is not None and cases == sum(1 for _ in islice(rows(), 1, cases + 2)):
        return Layout.CASES
    return Layout.PLAIN
