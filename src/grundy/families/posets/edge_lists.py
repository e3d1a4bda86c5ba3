"""Orders in a file with one edge a line. `docs/families/posets.md` has the rules."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import NamedTuple

from grundy.errors import GrundyError, shorten
from grundy.families.posets.ambiguous_edges import LOWER, UPPER, Entry, refuse_ambiguous_rows
from grundy.families.posets.chains import Edge, arrows_in, element_named, linked
from grundy.families.posets.dot_syntax import bare_rows
from grundy.families.posets.orders import require_size
from grundy.readers.delimited import (
    HEAD,
    Record,
    Table,
    column_name,
    separator_of,
    split_cells,
)

__all__ = ["read_edges"]

MAX_TITLES = 20
_NUMBER = re.compile(r"-?\d+(?:\.0+)?")


class _Heading(NamedTuple):
    place: int  # among the rows
    lower: int
    upper: int
    width: int
    separator: str


def read_edges(path: Path) -> tuple[list[Edge], str | None]:
    """Return the edges in a file, and a note if its first lines were taken for something else."""
    table = Table(path)
    rows = bare_rows(table)
    heading, note = _find_heading(rows), None
    separator = heading.separator if heading else table.separator(rows[:HEAD])
    start = heading.place + 1 if heading else _count_titles_above_numbers(rows, separator)
    if start == len(rows):
        raise GrundyError(f"{path}: there is no edge in this file; write one a line, as in `a b`")
    entries = [_entry(table, row, separator, heading) for row in rows[start:]]
    uses = Counter(name for entry in entries for name in entry.names)
    if heading:
        _require_true_heading(table, rows, heading, uses)
    elif start:
        note = f"{path} was read from line {rows[start].number}, below its titles"
    refuse_ambiguous_rows(table, entries, uses, separator, is_headed=heading is not None)
    edges = [edge for entry in entries for edge in entry.edges]
    if not heading and separator == " " and (counted := _counted(entries)):
        counts = f"line {rows[start].number} of {path} was read as the counts of elements and edges"
        return counted, f"{note}; {counts}" if note else counts
    return edges, note


def _cells(text: str, separator: str) -> list[str]:
    """Return a row's cells. In a file of white space, a row may use any separator."""
    text = text.strip(" ").rstrip(" \t,;")
    if re.fullmatch(r"[(\[][^()\[\]]*[)\]]", text):
        text = text[1:-1]
    if separator == " " or (separator == "\t" and "\t" not in text):
        separator = separator_of(text) or separator
    if separator == "|":
        text = text.strip().removeprefix("|")  # as in Markdown
    return split_cells(text, separator) or [""]


def _find_heading(rows: Sequence[Record]) -> _Heading | None:
    for place, row in enumerate(rows[:MAX_TITLES]):
        separator = separator_of(row.text) or ","
        words = [column_name(cell).lower() for cell in _cells(row.text, separator)]
        is_sentence = separator == " " and len(words) > 4
        for lower, upper in zip(LOWER, UPPER, strict=True):
            if lower in words and upper in words and not (arrows_in(row.text) or is_sentence):
                ends = words.index(lower), words.index(upper)
                return _Heading(place, *ends, len(words), separator)
    return None


def _count_titles_above_numbers(rows: Sequence[Record], separator: str) -> int:
    """Above a table of numbers, lines of words are titles; only one may look like an edge."""
    table = [_cells(row.text, separator) for row in rows]
    is_numeric = [all(map(_NUMBER.fullmatch, cells)) for cells in table]
    first = is_numeric.index(True) if any(is_numeric) else 0
    pairs = [cells for cells in table[:first] if len(cells) == 2]
    are_titles = (
        all(is_numeric[first:])
        and any(len(cells) > 1 for cells in table[first:])
        and len(pairs) <= 1
        and not any(map(_NUMBER.fullmatch, pairs[0] if pairs else ()))
        and not any(arrows_in(row.text) for row in rows[:first])
    )
    return first if are_titles else 0


def _entry(table: Table, row: Record, separator: str, heading: _Heading | None) -> Entry:
    cells = _cells(row.text, separator)
    if re.match(r"#\d", row.comment):
        remedy = "put the name in quotes, or a space after the #"
        raise table.ambiguity(row, "a name with #", "a name and a comment", remedy)
    with table.reading(row):
        has_columns = separator != " " and len(cells) > 1
        arrows = arrows_in(row.text)
        is_dashed = has_columns and all(arrow in "-\u2013\u2014" for arrow in arrows)
        if arrows and not (has_columns and heading) and not is_dashed:
            return Entry(row, cells, linked(row.text))
        width = heading.width if heading else 2
        if len(cells) > width:
            raise GrundyError(
                f"an edge is two names, the lower first, not {shorten(row.text.strip(), 40)}"
            )
        if heading and heading.separator == " " and 1 < len(cells) < width:
            raise GrundyError(f"it has {len(cells)} cells, but the heading has {width}")
        places = (heading.lower, heading.upper) if heading else (0, 1)
        ends = [cells[i] if i < len(cells) else "" for i in places]
        if min(places) == places[1]:  # the lone element is in the first of the two columns
            ends[0] = ends[0] or ends[1]
        if ends[0].endswith(":") and separator == " ":
            raise GrundyError(f"{ends[0]} may be a name, or head a list; write `a b` for each edge")
        lower, upper = ends[0], ends[1] or ends[0]
        return Entry(row, cells, [(element_named(lower), element_named(upper))])


def _require_true_heading(
    table: Table, rows: Sequence[Record], heading: _Heading, uses: Counter[Hashable]
) -> None:
    """Refuse a heading that may be an edge, and edges that would be dropped as its titles."""
    row = rows[heading.place]
    for place, above in enumerate(rows[: heading.place]):
        cells = _cells(above.text, heading.separator)
        is_set_apart = any(it.follows_gap for it in rows[place + 1 : heading.place + 1])
        is_edge = max(heading.lower, heading.upper) < len(cells) <= heading.width
        is_edge = is_edge and bool(cells[heading.lower] and cells[heading.upper])
        is_edge = is_edge or any(len(arrow) > 1 or arrow in "<>" for arrow in arrows_in(above.text))
        names = re.split(r"[\s<>=-]+", above.text) if arrows_in(above.text) else cells
        is_known = any(element_named(name) in uses for name in names if name.strip(" #"))
        if is_edge and (is_known or not is_set_apart):
            raise table.ambiguity(
                row,
                f"a heading, with titles from line {above.number} on,",
                "an edge like those above it",
                "start the titles with #, or put the heading `from,to` in the first line",
            )
    cells = _cells(row.text, heading.separator)
    if heading.width == 2 and any(name in uses for name in cells):
        remedy = "start it with #, or begin the file with a heading that names no element"
        last = next(it for it in reversed(rows) if it.text == row.text)
        raise table.ambiguity(last, "a heading", "an edge", remedy)


def _counted(entries: Sequence[Entry]) -> list[Edge] | None:
    """A judge's input starts with `n m`, for m edges on the elements 1..n or 0..n-1."""
    (size, count), *rest = (edge for entry in entries for edge in entry.edges)
    names = {name for edge in rest for name in edge}
    if not isinstance(size, int) or count != len(rest) or not rest:
        return None
    elements = range(size) if 0 in names else range(1, size + 1)
    is_plain = len(entries[0].row.text.split()) == 2
    if not is_plain or not all(isinstance(name, int) and name in elements for name in names):
        return None
    require_size(size)
    return [(element, element) for element in elements] + rest
