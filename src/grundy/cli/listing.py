"""`--at-file`: positions from a text or CSV file, one a line."""

import csv
import re
from pathlib import Path
from typing import Any

from grundy.cli.options import read_asked, read_position
from grundy.errors import GrundyError, shorten
from grundy.reading.text import decode, read_bytes
from grundy.rules.definition import Game
from grundy.rules.states import ShapeError, StateReader

__all__ = ["read_positions"]

_WHOLE = re.compile(r"\+?(\d+)(?:[.,]0{1,2})?")
_GROUPED = re.compile(r"[1-9]\d{0,2}([,'\s])\d{3}(?:\1\d{3})*(?:\.00?)?")
_SCIENTIFIC = re.compile(r"(\d)(?:[.,](\d+))?[eE]\+?(\d{1,2})")
_COMMENT = re.compile(r"#(?!N/A|[A-Z/0]+[!?]).*|^```.*")  # not a spreadsheet's #VALUE!
_SEPARATORS = "\t;|,"


def read_positions(path: Path, game: Game) -> list[Any]:
    """Skip titles, comments and empty lines. A heading with the game's names picks the columns."""
    lines = list(enumerate(decode(read_bytes(path)).splitlines(), 1))
    if game.is_open:  # a word may hold any character, so nothing is a title or a comment
        return [_literal(path, game, n, line.strip()) for n, line in lines if line.strip()]
    rows = [
        (n, text)
        for n, line in lines
        if (text := _COMMENT.sub("", line)).strip(f'{_SEPARATORS} "\x1a\ufeff')
    ]
    rows = rows[2::2] if not game.is_numeric and _counts_piles([line for _, line in rows]) else rows
    reader = StateReader(game)
    found: list[Any] = []
    layout: _Columns | None = None
    for place, (number, line) in enumerate(rows):
        if not found and (heading := _Columns.of(line, game)) is not None:
            layout = heading
        elif found or layout or not _is_preamble(line, len(rows) - place - 1, game):
            try:
                found.append(position := layout.read(line) if layout else _plain(line))
                reader.given(position)
            except (GrundyError, ShapeError) as error:
                problem = getattr(error, "problem", error)
                raise GrundyError(
                    f"{path}, line {number}: {shorten(line.strip(), 40)} is not a position of "
                    f"{game.heading}: {problem}"
                ) from None
    if not found:
        raise GrundyError(
            f"{path}: there is no position in this file; write one a line, as in --at"
        )
    return found


def _literal(path: Path, game: Game, number: int, line: str) -> Any:
    try:
        StateReader(game).given(position := read_asked(game, line, "the line"))
    except (GrundyError, ShapeError) as error:
        raise GrundyError(f"{path}, line {number}: {getattr(error, 'problem', error)}") from None
    return position


def _counts_piles(lines: list[str]) -> bool:
    """A judge's input has the number of cases, and before each case its number of piles."""
    counts = [str(len(lines) // 2), *(str(len(line.split())) for line in lines[2::2])]
    stated = [line.strip() for line in (*lines[:1], *lines[1::2])]
    return stated == counts and any(count != "1" for count in counts[1:])


def _is_preamble(line: str, following: int, game: Game) -> bool:
    """A title has words; and a judge's input starts with a count, where that is no position."""
    is_count = line.strip() == str(following) and len(game.position) > 1
    return (
        is_count
        or (
            re.search(r"[^\W\d_]{2}", line) is not None
            and not re.match(r"\W*(#|\d|\w+\s*=\s*\d)", line)
        )
        or not re.search(r"\d|^\s*(\(\)|\[\])\s*$", line)
    )


def _cells(line: str, separator: str) -> list[str]:
    if separator == " ":
        return line.split()
    return [
        cell.strip()
        for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    ]


def _separator(line: str) -> str:
    bare = re.sub('"[^"]*"', "", line.strip())
    return next((one for one in _SEPARATORS if one in bare), " " if " " in bare else ",")


def _number(cell: str) -> Any:
    if _GROUPED.fullmatch(cell):
        return int(re.sub(r"\D", "", cell.partition(".")[0]))
    if match := _WHOLE.fullmatch(cell):
        return int(match[1])
    if (match := _SCIENTIFIC.fullmatch(cell)) and len(match[2] or "") == int(match[3]):
        return int(match[1] + (match[2] or ""))  # no digit was rounded away
    if cell.startswith("#"):
        raise GrundyError(f"{cell} is a spreadsheet's error")
    if re.fullmatch(r"[\d.,]+([eE][+-]?\d+)?", cell):
        raise GrundyError(
            f"{cell} is not a whole number in full; "
            "a spreadsheet keeps its digits if the column is text"
        )
    value = read_position(cell, "the cell")
    return value[0] if isinstance(value, tuple) and len(value) == 1 else value


def _plain(line: str) -> Any:
    if re.search(r"[(\[=]", line) or re.search(r"\S\s+[-+*]|[-+*]\s", line):
        return read_position(line.strip(), "the line")
    cells = _cells(line, separator := _separator(line))
    while cells and not cells[-1]:
        cells.pop()
    if separator in ", " and any(re.fullmatch(r"0\d\d", cell) for cell in cells[1:]):
        raise GrundyError("commas and spaces part coordinates; write 1000, not 1,000 or 1 000")
    if "" in cells[next(i for i, cell in enumerate(cells) if cell) :]:
        raise GrundyError("a cell is empty")
    return tuple(map(_number, filter(None, cells)))


class _Columns:
    """Where a heading puts the game's names."""

    def __init__(self, game: Game, places: dict[str, int], separator: str, width: int) -> None:
        self.game, self.places, self.separator, self.width = game, places, separator, width

    @staticmethod
    def of(line: str, game: Game) -> "_Columns | None":
        cells = _cells(line, separator := _separator(line))
        folded = [cell.lower() for cell in cells]
        places = {
            name: cells.index(name) if name in cells else folded.index(name.lower())
            for name in (*game.position, *game.extras)
            if name.lower() in folded
        }
        is_heading = places.keys() >= {*game.position} and not any(cell.isdigit() for cell in cells)
        is_sentence = separator == " " and len(cells) > len(places) + 2
        return (
            _Columns(game, places, separator, len(cells))
            if is_heading and not is_sentence
            else None
        )

    def read(self, line: str) -> Any:
        if self.width == 1 and not self.game.is_numeric:
            return _plain(line.replace('"', ""))
        cells = _cells(line, self.separator)
        if any(cells[self.width :]):
            raise GrundyError(f"it has {len(cells)} cells, but the heading has {self.width}")
        named = {name: cells[i] if i < len(cells) else "" for name, i in self.places.items()}
        if empty := [
            name for name in self.game.position if not named[name] and name not in self.game.heaps
        ]:
            raise GrundyError(f"{empty[0]} is empty")
        return {
            name: (_plain(cell) if cell else ()) if name in self.game.heaps else _number(cell)
            for name, cell in named.items()
            if cell or name in self.game.heaps
        }
