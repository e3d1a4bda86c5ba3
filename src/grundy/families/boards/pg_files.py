"""Reading the .pg format of Mayer-Eichberger and Saffidine."""

import re
import unicodedata
from pathlib import Path
from typing import Any, NamedTuple

from grundy.errors import GrundyError, shorten
from grundy.families.boards.board import Board
from grundy.readers.text_files import lines_of, read_text, visible
from grundy.rules.definition import suggest

__all__ = ["read_pg"]

SECTIONS = (
    *("version", "positions", "times", "blackturns", "blackwins", "whitewins", "firstmoves"),
    *("blackinitials", "whiteinitials", "neighbours", "startboarder", "endboarder"),
)
SPELLINGS = {"neighbors": "neighbours", "startborder": "startboarder", "endborder": "endboarder"}
CONNECTION = ("neighbours", "startboarder", "endboarder")
_NO_NAME = re.compile(r"^(?:#|//|/\*)|\.\.|…|^-+$")


class _Line(NamedTuple):
    number: int
    words: list[str]


class _File:
    """The lines of each section. A section's first is that of its keyword, and may be empty."""

    def __init__(self, path: Path) -> None:
        self.path, self.sections = path, dict[str, list[_Line]]()
        section = None
        for number, line in enumerate(
            lines_of(unicodedata.normalize("NFC", visible(read_text(path)))), 1
        ):
            text = line.partition("%")[0].strip()
            words = re.findall(r"[^\s,;]+", text.removeprefix("#"))
            if text.startswith("#"):
                section = self._section(number, words.pop(0).lower() if words else "")
            elif not words:
                continue
            if section is None:
                raise self.error(
                    number,
                    f"expected a section such as #positions, but got {shorten(text)}; "
                    "a comment starts with %",
                )
            section.append(_Line(number, words))

    def _section(self, number: int, keyword: str) -> list[_Line]:
        if (name := SPELLINGS.get(keyword, keyword)) not in SECTIONS:
            hint = suggest(name, SECTIONS) or "; a comment starts with %"
            raise self.error(number, f"{shorten('#' + keyword)} is not a section{hint}")
        return self.sections.setdefault(name, [])

    def error(self, number: int, message: str) -> GrundyError:
        return GrundyError(f"{self.path}, line {number}: {message}")

    def require(self, *names: str) -> None:
        for name in names:
            if name not in self.sections:
                raise GrundyError(f"{self.path}: the section #{name} is missing")

    def declared(self, name: str) -> list[str]:
        found: dict[str, None] = {}
        for number, words in self.sections[name]:
            for word in words:
                if _NO_NAME.search(word):
                    raise self.error(
                        number,
                        f"{shorten(word)} may be a name in #{name}, or a comment or a range; "
                        "list every name, and start a comment with %",
                    )
                if word in found:
                    raise self.error(number, f"{shorten(word)} is listed twice in #{name}")
                found[word] = None
        first, *others = found or [""]
        if first == str(len(others)) and others and not any(map(str.isdigit, others)):
            number = next(line.number for line in self.sections[name] if line.words)
            raise self.error(number, f"{first} may be a name in #{name} or their count; remove it")
        return [*found]

    def rows(self, name: str, among: str = "positions") -> list[list[str]]:
        known, lines = {*self.declared(among)}, self.sections.get(name, [])
        for number, words in lines:
            for word in words:
                if word not in known:
                    raise self.error(
                        number, f"{shorten(word)} in #{name} is not listed in #{among}"
                    )
        return [words for _, words in lines if words]

    def words(self, name: str, among: str = "positions") -> list[str]:
        return [word for row in self.rows(name, among) for word in row]


def read_pg(path: Path) -> Board:
    """Return the game in a file. Without sets for White it is maker-breaker."""
    file = _File(path)
    for number, words in file.sections.get("version", []):
        if words not in ([], ["1"], ["1.0"]):
            raise file.error(number, f"only version 1.0 is known, not {shorten(' '.join(words))}")
    file.require("positions", "times", "blackturns")
    cells, times = file.declared("positions"), file.declared("times")
    black_turns = {*file.words("blackturns", "times")}
    play: dict[str, Any] = {
        "order": "".join("B" if time in black_turns else "W" for time in times) or "B",
        "turns": len(times),
        "black": file.words("blackinitials"),
        "white": file.words("whiteinitials"),
        "first_moves": file.words("firstmoves") or None,
    }
    sets, white_sets = file.rows("blackwins"), file.rows("whitewins") or None
    is_connection = not sets and any(name in file.sections for name in CONNECTION)
    file.require(*CONNECTION if is_connection else ["blackwins"])
    neighbours: dict[str, list[str]] = {cell: [] for cell in cells}
    for cell, *others in file.rows("neighbours"):
        neighbours[cell] += others
    borders = file.words("startboarder"), file.words("endboarder")
    try:
        if not is_connection:
            play["rule"] = "maker-maker" if white_sets else "maker-breaker"
            return Board(cells, sets, white_sets=white_sets, **play)
        if white_sets:
            raise GrundyError("a game with #neighbours cannot have #whitewins")
        return Board.connecting(neighbours, *borders, **play)
    except GrundyError as error:
        raise type(error)(f"{path}: {error}") from None
