"""`--at-file`: positions from a text or CSV file, one a line."""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from grundy.cli.options import read_asked
from grundy.cli.position_rows import Columns, PlainRows, position_checker
from grundy.errors import GrundyError, counted
from grundy.readers.delimited import Record, Table, column_name, separator_of, split_cells
from grundy.readers.judge_layouts import Layout, count_in, counted_lists, layout_of, numbers_after
from grundy.rules.definition import Game
from grundy.rules.shapes.shape import ShapeError

__all__ = ["read_positions"]

MAX_TITLES = 20
_NOT_COORDINATES = re.compile(
    r"|#|id|index|idx|no\.?|nr\.?|case|test|row|line|count|length|outcome|result|answer|winner"
)


def read_positions(path: Path, game: Game) -> Iterator[Any]:
    """Yield the positions in a file, one at a time. `docs/reference/input.md` has the rules.

    Doubts about the layout are raised before the first position, and a bad line when it is reached.
    """
    table = Table(path)
    is_word = game.is_word and len(game.position) == 1
    positions = _words(table, game) if is_word else _positions(table, game)
    for first in positions:
        yield first
        yield from positions
        return
    raise GrundyError(f"{path}: there is no position in this file; write one a line, as in --at")


def _positions(table: Table, game: Game) -> Iterator[Any]:
    head = table.head
    for place, row in enumerate(head[:MAX_TITLES]):
        if (columns := Columns.named_in(table, row, game)) is not None:
            _require_titles(table, head[:place], columns)
            return columns.positions()
    titles = _count_titles(table, head, game)
    if titles >= len(head):
        return iter(())
    if titles:
        _require_coordinates_only(table, head[titles - 1], head[titles], game)
    return _below_titles(table, lambda: islice(table.rows(), titles, None), game)


def _require_titles(table: Table, above: list[Record], columns: Columns) -> None:
    for row in above:
        if columns.is_filled(row) or PlainRows(table, columns.game, [row]).can_read(row):
            raise table.ambiguity(
                row,
                f"a title above the heading in line {columns.heading.number}",
                "a position",
                "start it with #, or move it below the heading",
            )


def _count_titles(table: Table, head: list[Record], game: Game) -> int:
    if str in game.collections.values():  # any line of words may be meant as a position
        return 0
    for place, row in enumerate(head):
        below = head[place + 1] if place + 1 < len(head) else None
        if PlainRows(table, game, [row]).can_read(row) or not table.is_title(row, below):
            return place
    return len(head)


def _require_coordinates_only(table: Table, heading: Record, first: Record, game: Game) -> None:
    """Refuse a heading in other words than the game's, if it hints at another order of columns."""
    separator = separator_of(first.text) or " "
    titles, cells = split_cells(heading.text, separator), split_cells(first.text, separator)
    if len(titles) != len(cells) or len(cells) < 2:
        return
    names = [name.lower() for name in (*game.position, *game.extras)]
    filled = [column_name(title).lower() for title, cell in zip(titles, cells, strict=True) if cell]
    for place, title in enumerate(filled):
        is_misplaced = title in names and names.index(title) != place
        if is_misplaced or (title not in names and _NOT_COORDINATES.fullmatch(title)):
            raise table.ambiguity(
                heading,
                "a title",
                "a heading by which the columns are not the position in order",
                f"name the columns that count {', '.join(game.position)}, or start it with #",
            )


def _below_titles(table: Table, rows: Callable[[], Iterator[Record]], game: Game) -> Iterator[Any]:
    head = [*islice(rows(), MAX_TITLES)]
    first, cases = head[0], count_in(head[0])
    remedy = f"delete the counts, or put the heading `{game.position[0]}` above the positions"
    if len(game.position) > 1:
        if cases is not None and len(head) > 1:  # one number is no position here
            following = sum(1 for _ in rows()) - 1
            if cases != following:
                raise table.error(
                    first,
                    f"{cases} is not a position of {game.heading}, and not the count of the "
                    f"{counted(following, 'line')} below it",
                )
            return PlainRows(table, game, head[1:]).positions(islice(rows(), 1, None))
    elif game.is_numeric:
        if cases and cases == numbers_after(rows()):
            raise table.ambiguity(first, "a position", Layout.CASES.value, remedy)
    elif (layout := layout_of(rows)) is Layout.JUDGE:
        lists = counted_lists(islice(rows(), 1, None))
        bare = (Record(row.number, " ".join(members or ["()"])) for row, members in lists)
        return PlainRows(table, game, head).positions(bare)
    elif layout is not Layout.PLAIN:
        other = layout.value if layout is Layout.CASES else f"the start of {layout.value}"
        raise table.ambiguity(first, "a position", other, remedy)
    return PlainRows(table, game, head).positions(rows())


def _words(table: Table, game: Game) -> Iterator[Any]:
    """A word may hold any character, so nothing is skipped as a title or a comment."""
    head, remedy = [*islice(table.lines(), MAX_TITLES)], "delete it, or put the word in quotes"
    if len(head) > 1:
        first, *others = (line.text for line in head)
        cases = count_in(head[0])
        if cases is not None and (
            not all(map(str.isdigit, others)) or first == str(sum(1 for _ in table.lines()) - 1)
        ):
            raise table.ambiguity(head[0], "a word", "a judge's count", remedy)
        is_heading = game.position[0].lower() in re.split(r"\s*[\t;,]\s*", first.lower())
        is_title = re.match(r"[^\W\d]\w+ \w", first) and not any(" " in text for text in others)
        if (is_heading and len(game.position[0]) > 1) or is_title:
            raise table.ambiguity(head[0], "a word", "a title", remedy)
    check = position_checker(game)
    for line in table.lines():
        if re.match(r"#+ +\w\w", line.text):
            raise table.ambiguity(line, "a word", "a comment", remedy)
        try:
            position = check(read_asked(game, line.text, "the line"))
        except (GrundyError, ShapeError) as error:
            raise table.error(line, getattr(error, "problem", error)) from None
        yield position
