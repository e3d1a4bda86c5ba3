"""Refusing files of edges that are ambiguous."""

import functools
import re
import unicodedata
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from grundy.errors import shorten
from grundy.families.posets.chains import Edge, arrows_in
from grundy.readers.brackets import mask_groups, split_outside
from grundy.readers.cell_numbers import is_grouped, without_groups
from grundy.readers.delimited import Record, Table, is_total, separator_of

__all__ = ["LOWER", "UPPER", "Entry", "refuse_ambiguous_rows"]

LOWER = ("from", "source", "src", "lower", "below", "less", "smaller", "tail")
UPPER = ("to", "target", "dst", "upper", "above", "greater", "larger", "head")
_COLUMN_WORDS = {*LOWER, *UPPER, "parent", "child", "before", "after", "predecessor", "successor"}
_COLUMN_WORDS |= {"prerequisite", "node1", "node2", "dest", "destination"}
_NO_NAME = re.compile(r"[-?\u2013\u2014]|n/a|nan|<na>")
_AS_HEADING = "start it with #, or put the heading `lower,upper` above it"
_LOOKALIKES = str.maketrans("\u2018\u2019\u2010\u2011\u2013\u2014", "''----")


class Entry(NamedTuple):
    """A row, and what it says of the order."""

    row: Record
    cells: list[str]
    edges: list[Edge]

    @property
    def names(self) -> set[Hashable]:
        return {name for edge in self.edges for name in edge}

    @property
    def is_lone(self) -> bool:
        return len(self.names) == 1


def refuse_ambiguous_rows(
    table: Table, entries: Sequence[Entry], uses: Counter[Hashable], separator: str, is_headed: bool
) -> None:
    """Raise at the first row that may mean something else. `uses` counts the rows of each name."""
    _require_one_notation(table, entries, uses)
    if not is_headed:
        _require_edge_first(table, entries, uses, separator)
    for entry in entries:
        _require_one_reading(table, entry, uses, separator)
    _require_distinct_names(table, entries)


def _require_edge_first(
    table: Table, entries: Sequence[Entry], uses: Counter[Hashable], separator: str
) -> None:
    """Refuse a first row that may be a title, a heading or a count."""
    first, *others = entries
    if not others or arrows_in(first.row.text):
        return
    names = first.names
    is_apart = all(uses[name] == 1 for name in names)
    if all(isinstance(name, int) for name in names):
        size, count = first.edges[0]
        is_count = first.is_lone and len(first.cells) == 1
        is_count = is_count and not any(entry.is_lone for entry in others)
        is_n_and_m = count == len(others) and is_apart and size != count
        if is_count or (is_n_and_m and any(isinstance(name, str) for name in uses)):
            remedy = "write `n m` above m edges on 1..n, or put the heading `lower,upper` above it"
            raise table.ambiguity(first.row, "a judge's count", "a part of the order", remedy)
        return
    is_like_the_rest = (
        separator == " "
        and not first.is_lone
        and not others[0].row.follows_gap
        and not arrows_in(others[0].row.text)
        and not all(isinstance(name, int) for entry in others for name in entry.names)
        and not any(str(name).lower() in _COLUMN_WORDS for name in names)
    )
    if is_apart and not is_like_the_rest:
        raise table.ambiguity(first.row, "a heading", "a part of the order", _AS_HEADING)


def _require_one_reading(
    table: Table, entry: Entry, uses: Counter[Hashable], separator: str
) -> None:
    """Refuse a row that may be a heading, totals, a remark, or an edge in another notation."""
    row, (lower, upper) = entry.row, entry.edges[0]
    words = str(lower).lower(), str(upper).lower()
    pairs = zip(LOWER, UPPER, strict=True)
    if any({*words} == {*pair} for pair in pairs) and not _is_linked(entry, uses):
        raise table.ambiguity(
            row, "a heading", "an edge", "start it with #, or rename its elements"
        )
    cells = [cell for cell in entry.cells if cell] or [""]
    is_sum = is_total(cells[0]) and all(re.fullmatch(r"[-\d.,' ]+", cell) for cell in cells[1:])
    if is_sum and uses[cells[0]] <= 1:
        remedy = "start it with #, or rename the element"
        raise table.ambiguity(row, "a row of totals", "a part of the order", remedy)
    if arrows_in(row.text):
        _require_no_lists(table, row)
        return
    if any(map(_NO_NAME.fullmatch, words)):
        remedy = "leave the cell empty, or write the edge as 'a' < 'b'"
        raise table.ambiguity(row, "a row with a missing value", "an edge", remedy)
    if separator == "\t" and "\t" not in row.text and len(cells) > 1 and uses[lower] == 1:
        remedy = "use a tab, or put the name in quotes"
        raise table.ambiguity(row, "one element", "an edge", remedy)
    has_gap = re.search(r"[\s,;|]", mask_groups(row.text.strip(" \t,;|")))
    if has_gap and len(cells) == 1 and uses[lower] == 1 and separator not in row.text:
        remedy = "use the file's separator, put the name in quotes, or start it with #"
        raise table.ambiguity(row, "one element", "an edge or a remark", remedy)


def _is_linked(entry: Entry, uses: Counter[Hashable]) -> bool:
    return any(uses[name] > 1 for name in entry.names)


def _require_no_lists(table: Table, row: Record) -> None:
    """In `a -> b, c` and `a, b < c`, a name without an arrow may share that of its neighbour."""
    for statement in split_outside(row.text, ";"):
        arrows = [arrows_in(part) for part in split_outside(statement, ",") if part.strip()]
        is_drawn = any(arrow not in ("<", "<=", ">", ">=") for own in arrows for arrow in own)
        if any(arrows) and (not arrows[0] or (is_drawn and not all(arrows))):
            remedy = "write each edge in full, and a lone element in a line of its own"
            raise table.ambiguity(
                row, "edges for a list of names", "edges and a lone element", remedy
            )
    names = [part.strip() for part in re.split("->", row.text)]
    if len(names) > 1 and len({name.startswith("{") for name in names}) > 1:
        raise table.ambiguity(
            row, "edges for a group of names", "one edge", "write each edge in full"
        )


def _require_distinct_names(table: Table, entries: Sequence[Entry]) -> None:
    """Refuse names that differ only as a slip of the hand would, unless an edge joins them."""
    joined = {frozenset(edge) for entry in entries for edge in entry.edges}
    seen: dict[str, tuple[Hashable, int]] = {}
    for entry in entries:
        for name in (name for edge in entry.edges for name in edge):
            twin, line = seen.setdefault(_normalised(str(name)), (name, entry.row.number))
            if twin != name and frozenset((twin, name)) not in joined:
                raise table.error(
                    entry.row,
                    f"{shorten(name, 40)} may be {shorten(twin, 40)} of line {line} or another "
                    "element; spell them alike, or give one another name",
                )


@functools.lru_cache(maxsize=1 << 14)
def _normalised(name: str) -> str:
    """Return what is left of a name without case, emphasis, a full stop or thousands marks."""
    name = unicodedata.normalize("NFKC", name).casefold().translate(_LOOKALIKES)
    name = re.sub(r"^(\*\*|`)(.+)\1$", r"\2", name).removesuffix(".")
    return without_groups(name) if is_grouped(name) else name


def _require_one_notation(table: Table, entries: Sequence[Entry], uses: Counter[Hashable]) -> None:
    arrows = {arrow: entry.row for entry in entries for arrow in arrows_in(entry.row.text)}
    if "=>" in arrows and "<=" in arrows:
        raise table.ambiguity(arrows["<="], "`less or equal`", "the reverse of =>", "write < or <-")
    if arrows:
        for entry in entries[1:]:
            is_spaced = not entry.is_lone and separator_of(entry.row.text) == " "
            is_one_name = " ".join(entry.cells) in uses or not _is_linked(entry, uses)
            if is_spaced and is_one_name and not arrows_in(entry.row.text):
                remedy = "put the name in quotes, or an arrow between the two"
                raise table.ambiguity(entry.row, "one element", "an edge", remedy)
    if all(entry.is_lone and re.fullmatch(r"\w+[-:=/]\w+", entry.row.text) for entry in entries):
        remedy = "write `a b` for an edge, or the name in quotes"
        raise table.ambiguity(entries[0].row, "one element", "an edge", remedy)
