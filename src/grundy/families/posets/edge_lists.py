"""Orders as people write them: in a line of text, or in a file with one edge a line."""

import csv
import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, TypeAlias

from grundy.errors import GrundyError, shorten
from grundy.families.posets.orders import require_size
from grundy.reading.text import decode, read_bytes

__all__ = ["Edge", "parse_edges", "read_edges"]

Edge: TypeAlias = tuple[Hashable, Hashable]
"""The lower element and the upper one; a lone element is both."""

_ARROW = re.compile(r"\s*(<-|->|<=?|>=?)\s*")
_IGNORED = re.compile(r"(?:^|\s)#(?!N/A|[A-Z/0]+[!?]).*|^```.*|\s\{.*\}\s*$|[\ufeff\x1a]")
_WHOLE = r"(0|-?[1-9]\d{0,99})(\.0)?"
_LOWER = ("from", "source", "src", "lower", "below", "less", "smaller", "tail")
_UPPER = ("to", "target", "dst", "upper", "above", "greater", "larger", "head")


class _Heading(NamedTuple):
    lower: int
    upper: int
    width: int


def _name(text: str) -> Hashable:
    text = text.strip().strip("'\"")
    if not text:
        raise GrundyError("a name is missing")
    if re.fullmatch(r"#(N/A|[A-Z/0]+[!?])", text):
        raise GrundyError(f"{text} is a spreadsheet's error")
    whole = re.fullmatch(_WHOLE, text)
    return int(whole[1]) if whole else text


def _linked(text: str) -> list[Edge]:
    """Read "a < b < c", "c > b", "a -> b" and lone elements, between commas."""
    edges: list[Edge] = []
    for chain in filter(str.strip, re.split("[,;]", text)):
        parts = _ARROW.split(chain)
        names = [*map(_name, parts[::2])]
        links = zip(pairwise(names), parts[1::2], strict=True)
        rising = [edge if arrow in ("<", "<=", "->") else edge[::-1] for edge, arrow in links]
        edges += rising or [(names[0], names[0])]
    return edges


def parse_edges(text: str) -> list[Edge]:
    """Read chains and lone elements between commas, or pairs in brackets.

    >>> parse_edges("1<2<3, x"), parse_edges("(1,2),(a,2)")
    ([(1, 2), (2, 3), ('x', 'x')], [(1, 2), ('a', 2)])
    """
    pair = r"[(\[]([^()\[\],]+),([^()\[\],]+)[)\]]"
    try:
        if _ARROW.search(text):
            return _linked(text)
        if not re.sub(pair, "", text).strip("[](), "):
            return [(_name(lower), _name(upper)) for lower, upper in re.findall(pair, text)]
    except GrundyError as error:
        raise GrundyError(f"the edges {shorten(text)}: {error}") from None
    raise GrundyError(f"write edges as a<b<c,d<c or as (a,b),(b,c), not as {shorten(text)}")


def read_edges(path: Path) -> tuple[list[Edge], str | None]:
    """Return the edges in a file, and a note if its first lines were taken for something else."""
    lines = enumerate(decode(read_bytes(path)).splitlines(), 1)
    texts = {n: _IGNORED.sub("", line).strip().rstrip("\t,;| ") for n, line in lines}
    texts = {number: text for number, text in texts.items() if text}
    separator = _separator([*texts.values()])
    numbers, table = [*texts], []
    edges: list[Edge] = []
    for number, text in texts.items():
        with _at_line(path, number):
            table.append(_cells(text, separator))
    start, heading = _heading(table)
    for number, cells in zip(numbers[start:], table[start:], strict=True):
        with _at_line(path, number):
            if _ARROW.search(text := texts[number]) and (separator == " " or not heading):
                edges += _linked(text)
            elif len(cells) > (heading.width if heading else 2):
                raise GrundyError(f"an edge is two names, the lower first, not {shorten(text, 40)}")
            elif not (edges or heading) and _may_be_heading(table[start:], separator):
                raise GrundyError(
                    f"{shorten(text, 40)} may be a heading or a part of the order; "
                    "start it with #, or put the heading `lower,upper` above it"
                )
            else:
                ends = [cells[i] for i in (heading or (0, 1))[:2] if i < len(cells)] or [""]
                edges.append((_name(ends[0]), _name(ends[-1])))
    if not edges:
        raise GrundyError(f"{path}: there is no edge in this file; write one a line, as in `a b`")
    if start == 0 and separator == " " and (counted := _counted(edges)):
        return counted, f"line {numbers[0]} of {path} was read as the counts of elements and edges"
    if start and not heading:
        return edges, f"{path} was read from line {numbers[start]}, below its titles"
    return edges, None


@contextmanager
def _at_line(path: Path, number: int) -> Iterator[None]:
    try:
        yield
    except (GrundyError, csv.Error) as error:
        raise GrundyError(f"{path}, line {number}: {error}") from None


def _separator(lines: Sequence[str]) -> str:
    """Return the separator that most lines have."""
    bare = [re.sub('"[^"]*"', "", line) for line in lines]
    found = Counter(next((one for one in "\t;|, " if one in line), "") for line in reversed(bare))
    return max(filter(None, found), key=found.__getitem__, default=" ")


def _cells(line: str, separator: str) -> list[str]:
    if separator in " \t" and not (separator == "\t" and "\t" in line):
        line, separator = " ".join(line.split()), " "
    if re.fullmatch(r"[(\[][^()\[\]]*[)\]]", line):
        line = line[1:-1]
    if line.count('"') % 2:
        raise GrundyError("a quotation mark is not closed")
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in cells] or [""]


def _heading(table: Sequence[list[str]]) -> tuple[int, _Heading | None]:
    """Return the first row of edges, and the heading above it that names their columns."""
    for place, cells in enumerate(table[:10]):
        words = re.split("[,;]", ",".join(cells).lower())
        for lower, upper in zip(_LOWER, _UPPER, strict=True):
            if lower in words and upper in words:
                return place + 1, _Heading(words.index(lower), words.index(upper), len(words))
    is_numeric = [all(re.fullmatch(_WHOLE, cell) for cell in cells) for cells in table]
    first = is_numeric.index(True) if any(is_numeric) else 0
    # Above a table of numbers, lines of words are titles.
    is_titled = all(is_numeric[first:]) and all(
        len(cells) != 2 or all(re.search(r"[^\W\d]", cell) for cell in cells)
        for cells in table[:first]
    )
    is_titled &= sum(len(cells) == 2 for cells in table[:first]) <= 1
    is_titled &= not any(_ARROW.search(cell) for cells in table[:first] for cell in cells)
    return first * is_titled, None


def _may_be_heading(table: Sequence[list[str]], separator: str) -> bool:
    """A first row of words that no other row has is doubtful, if it is alone or in a CSV file."""
    first, *others = table
    if not others or (separator == " " and len(first) == 2):
        return False
    is_wordy = any(re.search(r"[^\W\d]", cell) for cell in first)
    return is_wordy and {*first}.isdisjoint(cell for cells in others for cell in cells)


def _counted(edges: list[Edge]) -> list[Edge] | None:
    """A judge's input starts with `n m`, for m edges on the elements 1..n or 0..n-1."""
    (size, count), *rest = edges
    names = {name for edge in rest for name in edge}
    if not isinstance(size, int) or count != len(rest) or not rest:
        return None
    elements = range(size) if 0 in names else range(1, size + 1)
    if not all(isinstance(name, int) and name in elements for name in names):
        return None
    require_size(size)
    return [(element, element) for element in elements] + rest
