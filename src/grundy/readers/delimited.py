"""The one reader of tables: rows and cells, comments, titles, headings and totals.

What the cells mean is left to the reader of each kind of file. Where a row can be read in two
ways, that reader raises `Table.doubt`, and never chooses in silence.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from grundy.errors import GrundyError, shorten
from grundy.readers.brackets import mask_groups, mask_quotes, split_outside
from grundy.readers.cell_numbers import SPREADSHEET_ERROR
from grundy.readers.text_files import lines_of, read_text, visible

__all__ = [
    "HEAD",
    "Record",
    "Table",
    "column_name",
    "is_total",
    "separator_of",
    "split_cells",
    "unquoted",
]

SEPARATORS = "\t;|, "  # of two in one line, the earlier one parts the cells
HEAD = 100  # the rows from which the layout is told
MAX_LINES_IN_CELL = 100

_ORDINARY = re.compile(r"[0-9A-Za-z][0-9A-Za-z ,;.\t]*")
_PLAIN_ROW = re.compile(r'(?!sep=)[(\[{]?[0-9A-Za-z][^#"]*')
_COMMENT = re.compile(rf"(?!{SPREADSHEET_ERROR.pattern})(?:(?<!\S)#(?![,;|])|(?<=[\d)\]])#)")
_OPEN_QUOTE = re.compile(r'(?:^|[\t;|,]) *"')
_OPENS_CELL = re.compile(r'(?:[^"]|"")*+"[^\s;|,]')  # so it cannot close the cell above
_EMPTY = re.compile(r"""(?:[\s;|,]|"")*""")
_DECORATION = re.compile(r"[\s|:+,;]*[-=_]{3}[-=_\s|:+,;]*|\s*(?:```|~~~).*|\"?sep=.\"?[\s,;]*")
_FREE_NUMBER = re.compile(r"(?<![\w./:-])\d+(?![\w/-]|[.:]\d)")  # not in a date or a time
_TWO_NUMBERS = re.compile(rf"{_FREE_NUMBER.pattern}[ \t]+{_FREE_NUMBER.pattern}")
_NUMBER = re.compile(r"[-+\u2212(\[]*\d[\d.,*^+eE]*[)\],;]*")
_FORMULA = re.compile(r"\w[(\[]|=\s*[\d(\[{]|\d\s*(?:\*|\^)|[(\[{][\d\s]*,")
_MISSING = re.compile(r"[-+]?(?:nan?|n/a|<na>|inf|infinity|null|none|true|false|[-?])", re.I)
_TOTAL = re.compile(
    r"\W*(?:(?:grand|sub)\W?)?(?:total[ei]?s?\b.*|.*\btotal\W*|(?:sum|summe|suma|somme?|soma|"
    r"gesamt\w*|insgesamt|totaal|razem|итого|всего|合计|合計|average|avg|mean|σ|∑)\W*)",  # noqa: RUF001
    re.I,
)


class Record(NamedTuple):
    """A row of a table, as it was written."""

    number: int
    text: str  # without its comment
    comment: str = ""
    follows_gap: bool = False  # whether an empty line is above it


def separator_of(text: str) -> str | None:
    """Return the separator of this line's cells, judged by the line alone."""
    bare = mask_groups(text.strip())
    return next((one for one in SEPARATORS if one in bare), None)


def unquoted(cell: str) -> str:
    cell = cell.strip()
    if len(cell) > 1 and cell[0] + cell[-1] in ('""', "''", "“”", "\u2018\u2019"):
        return cell[1:-1].replace('""', '"').strip()
    return cell


def split_cells(text: str, separator: str) -> list[str]:
    """Return the cells of a line, without quotation marks and without empty cells at its end.

    >>> split_cells('"1,000", pow(2, 3),,', ",")
    ['1,000', 'pow(2, 3)']
    """
    if separator == " ":
        parts = split_outside(text.strip(), "[ \t]+")
    elif _ORDINARY.fullmatch(text):
        parts = text.split(separator)
    else:
        parts = split_outside(text, re.escape(separator))
    cells = [*map(unquoted, parts)]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def column_name(cell: str) -> str:
    """Return a cell of a heading without its unit and emphasis: "x" for "**x** (stones)"."""
    name = re.sub(r"\s*[(\[].*[)\]]$", "", unicodedata.normalize("NFKC", cell))
    return name.strip("*`: ")


def is_total(cell: str) -> bool:
    """Tell whether a cell is the label of a row that sums up the others."""
    return len(cell) < 60 and _TOTAL.fullmatch(cell) is not None


def _filled_cells(text: str) -> list[str]:
    return [cell for cell in split_cells(text, separator_of(text) or " ") if cell]


def _count_words(text: str) -> int:
    return len(re.findall(r"(?<!\w)[^\W\d_]\w*", text))


def _is_like_data(row: Record, below: Record) -> bool:
    """Tell whether a row of words and numbers has the shape of the data below it."""
    cells, width = _filled_cells(row.text), len(_filled_cells(below.text))
    free = _FREE_NUMBER.findall(row.text)
    numbers = sum(1 for cell in cells if _NUMBER.fullmatch(cell))
    if not numbers and len({re.sub(r"\d", "", cell) for cell in cells}) == 1 < len(cells):
        return False  # a heading such as "pile 1,pile 2"
    if len(free) > 1 and (len(free) >= width or _TWO_NUMBERS.search(row.text)):
        return True
    if not numbers or below.follows_gap:
        return False
    if separator_of(row.text) != " ":
        return True
    has_shape = separator_of(below.text) == " " and len(cells) == width
    is_prose = _count_words(row.text) > numbers
    return not is_prose and (has_shape or numbers >= width)


class Table:
    """A text or CSV file. It holds the text, and makes the rows anew for each pass."""

    def __init__(self, path: Path) -> None:
        self.path, self._text = path, visible(read_text(path))

    def lines(self) -> Iterator[Record]:
        """Yield each line that is not blank, with nothing taken for a comment or a cell."""
        for number, line in enumerate(lines_of(self._text), 1):
            if text := line.strip():
                yield Record(number, text)

    def rows(self, *, with_comments: bool = False) -> Iterator[Record]:
        """Yield the rows that have a cell, and if asked those that are only a comment."""
        lines, follows_gap = enumerate(lines_of(self._text), 1), False
        for number, line in lines:
            if _PLAIN_ROW.fullmatch(line):
                yield Record(number, line, "", follows_gap)
            elif _EMPTY.fullmatch(line):
                follows_gap = True
                continue
            elif not _DECORATION.fullmatch(line):
                text, comment = self._without_comment(Record(number, line), lines)
                if not _EMPTY.fullmatch(text):
                    yield Record(number, text, comment, follows_gap)
                elif with_comments:
                    yield Record(number, "", text + comment, follows_gap)
            follows_gap = False

    def _without_comment(self, row: Record, below: Iterator[tuple[int, str]]) -> tuple[str, str]:
        """Return a row's text and comment. A quoted cell may go on in the lines `below`."""
        text = row.text
        for _ in range(MAX_LINES_IN_CELL):
            bare = mask_quotes(text)
            comment = _COMMENT.search(bare)
            end = comment.start() if comment else len(text)
            if not _OPEN_QUOTE.search(bare, 0, end):
                return text[:end], text[end:]
            more = next(below, None)
            if more is None or _OPENS_CELL.match(more[1]):
                break
            text += "\n" + more[1]
        raise self.error(row, "a quotation mark is not closed")

    @property
    def head(self) -> list[Record]:
        return [*islice(self.rows(), HEAD)]

    def separator(self, rows: Sequence[Record]) -> str:
        """Return the separator that most of these rows have; in a tie, that of the later ones."""
        found = Counter(separator_of(row.text) for row in reversed(rows))
        return max(filter(None, found), key=found.__getitem__, default=" ")

    def is_title(self, row: Record, below: Record | None) -> bool:
        """Tell whether a first row that cannot be read as data is a title or a heading.

        If not, it is data with a fault. Raises a doubt if it may be either.
        """
        cells = _filled_cells(row.text)
        if SPREADSHEET_ERROR.search(row.text) or all(map(_MISSING.fullmatch, cells)):
            return False
        if not re.search(r"\d", row.text):
            return not re.search(r"\(\s*\)|\[\s*\]", row.text)
        words = _count_words(row.text)
        is_mistyped = re.fullmatch(r"[lIoO\d\s]+", row.text)  # a letter for a digit
        if not words or is_mistyped or (_FORMULA.search(row.text) and words < 3):
            return False
        if below is None or any(map(_MISSING.fullmatch, cells)):
            return not any(map(_NUMBER.fullmatch, cells))
        if _is_like_data(row, below):
            remedy = "start it with #, or remove the words"
            raise self.ambiguity(row, "a title", "data with a word in it", remedy)
        return True

    def error(self, row: Record, problem: object) -> GrundyError:
        return GrundyError(f"{self.path}, line {row.number}: {problem}")

    def ambiguity(self, row: Record, one: str, other: str, remedy: str) -> GrundyError:
        """Return the error for an ambiguous row, which names both readings."""
        text = shorten((row.text + row.comment).strip(), 40)
        return self.error(row, f"{text} may be {one} or {other}; {remedy}")

    @contextmanager
    def reading(self, row: Record) -> Iterator[None]:
        """Put the file and the line in front of any error."""
        try:
            yield
        except GrundyError as error:
            raise self.error(row, error) from None
