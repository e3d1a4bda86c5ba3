"""What Graphviz, Mermaid and NetworkX write around the edges, which is no part of the order."""

import re
from collections.abc import Iterable, Iterator

from grundy.families.posets.chains import arrows_in
from grundy.readers.brackets import mask_quotes, split_outside
from grundy.readers.delimited import Record, Table, separator_of

__all__ = ["bare_rows"]

_OPENING = re.compile(r"\s*(?:strict\s+)?(?:di|sub)?graph\b[^{<>,]*\{", re.IGNORECASE)
_BARE_OPENING = re.compile(r"\s*(?:strict\s+)?digraph(?:\s+\S+)?\s*", re.IGNORECASE)
_MERMAID = re.compile(r"\s*(?:graph|flowchart)\s+(?:TD|TB|BT|LR|RL)\s*;?\s*")
_ATTRIBUTES = re.compile(r"\s*\[\s*\w+\s*=[^\[\]]*\]")
_DOT_NOISE = re.compile(
    r"(?is)/\*.*?\*/|//[^\n]*|\[[^\[\]]*\]|\b(?:strict\s+)?(?:di|sub)?graph\b[^{}\[;<>]*(?=\{)"
)
_DOT_SETTING = re.compile(r"\s*(?:(?:node|edge|graph)\s*|\w+\s*=.*|)", re.IGNORECASE)
_MERMAID_NOISE = re.compile(r"%%.*|\|[^|]*\||\[+[^\]]*\]+|\(+[^)]*\)+|\{+[^}]*\}+")
_EDGE_DATA = re.compile(r"[\s,;]\{(?:\s*_+\s*:.*)?\}\s*$")


def bare_rows(table: Table) -> list[Record]:
    """Return the rows with nothing but names and arrows."""
    rows = [*table.rows()]
    if any(_OPENING.match(row.text) or _BARE_OPENING.fullmatch(row.text) for row in rows[:20]):
        return [*_dot_statements(table)]
    if rows and _MERMAID.fullmatch(rows[0].text):
        bare = (row._replace(text=_blanked(_MERMAID_NOISE, row.text)) for row in rows[1:])
        return [row for row in bare if row.text.strip()]
    return [row._replace(text=_without_data(row.text)) for row in rows]


def _without_data(text: str) -> str:
    if "{" in text and (data := _EDGE_DATA.search(mask_quotes(text))):
        before = text[: data.start()].rstrip(" \t,;")
        # After one name, or after an arrow, {} is itself a name.
        if separator_of(before) and not arrows_in(before[-2:]):
            text = before
    return _blanked(_ATTRIBUTES, text).rstrip(" ") if "[" in text else text


def _blanked(noise: re.Pattern[str], text: str) -> str:
    """Return the text with spaces for what matches outside quotation marks, line ends kept."""
    parts, start = [], 0
    for match in noise.finditer(mask_quotes(text)):
        parts += [text[start : match.start()], re.sub(".", " ", text[match.start() : match.end()])]
        start = match.end()
    return "".join(parts) + text[start:]


def _dot_statements(table: Table) -> Iterator[Record]:
    lines = [line for line in table.lines() if not line.text.startswith(("#", "```"))]
    texts = _blanked(_DOT_NOISE, "\n".join(line.text for line in lines)).split("\n")
    for line, text in zip(lines, texts, strict=True):
        bare = mask_quotes(text)
        if re.search(r"->\s*\{|\}\s*->|\w:\w", bare):
            raise table.error(line, "write each edge as a -> b, without groups or ports")
        for statement in _statements(split_outside(_blanked(re.compile("[{}]"), text), ";")):
            yield line._replace(text=statement)


def _statements(parts: Iterable[str]) -> Iterator[str]:
    for part in parts:
        if "->" in mask_quotes(part) or "--" in mask_quotes(part):
            yield part.strip()
        elif not _DOT_SETTING.fullmatch(mask_quotes(part)):
            yield from filter(None, split_outside(part.strip(), r"[\s,]+"))  # only nodes
