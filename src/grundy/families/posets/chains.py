"""Orders in a line of text: names, chains such as a < b < c, and pairs in brackets."""

import re
import unicodedata
from collections.abc import Hashable
from itertools import pairwise
from typing import TypeAlias

from grundy.errors import GrundyError, shorten
from grundy.readers.brackets import mask_groups, split_outside
from grundy.readers.cell_numbers import SPREADSHEET_ERROR
from grundy.readers.delimited import unquoted

__all__ = ["Edge", "arrows_in", "element_named", "linked", "parse_edges"]

Edge: TypeAlias = tuple[Hashable, Hashable]
"""The lower element and the upper one; a lone element is both."""

_SHAFT = r"[-=~\u2010-\u2015\u2212\u2500]"
_RISING = re.compile(rf"<<?|<=|-\.+->|{_SHAFT}+>>?|[≤≦⩽≺≼⋖⊂⊆⊊⊏⊑→⟶⇒⟹↦⟼➔➜➝➞➡⇨⇢↝⮕]\ufe0f?")
_FALLING = re.compile(rf">>?|>=|<<?{_SHAFT}+|[≥≧⩾≻≽⋗⊃⊇⊋⊐⊒←⟵⇐⟸↤⬅]\ufe0f?")
# Anything that may stand between two names, with or without a direction.
_ARROW = re.compile(
    rf"(-\.+->|{_SHAFT}*[<>]+(?:{_SHAFT}+>+|=+|{_SHAFT}+(?!\d))?|{_SHAFT}{{2,}}"
    rf"|(?<=\s){_SHAFT}(?=\s)|[≤≦⩽≺≼⋖⊂⊆⊊⊏⊑≥≧⩾≻≽⋗⊃⊇⊋⊐⊒]"
    r"|[\u2190-\u21ff\u2794-\u27bf\u27f0-\u27ff\u2900-\u297f\u2b00-\u2b11\u2b95]\ufe0f?)"
)
_NO_SIGNS = re.compile(r"[\w\s,;.]*")
_WHOLE = re.compile(r"(0|-?[1-9][0-9]{0,99})(?:\.00?)?")
_STRAY = re.compile(r"[\[\](){}]|^[|*]|:$|(?:^|\s)[-=~:|]+(?:\s|$)|^[-=~]\D")


def arrows_in(text: str) -> list[str]:
    return [] if _NO_SIGNS.fullmatch(text) else _ARROW.findall(mask_groups(text))


def element_named(text: str) -> Hashable:
    """Return the element with this name: a number, or text in one of Unicode's equal spellings."""
    name = " ".join(unicodedata.normalize("NFC", text).split())
    if not name:
        raise GrundyError("a name is missing")
    if SPREADSHEET_ERROR.fullmatch(name):
        raise GrundyError(f"{name} is a spreadsheet's error")
    whole = _WHOLE.fullmatch(name.replace("\u2212", "-"))
    return int(whole[1]) if whole else name


def _name_in_chain(text: str) -> Hashable:
    text = text.strip()
    if text == unquoted(text) and (_STRAY.search(mask_groups(text)) or re.search(r"\s\[", text)):
        raise GrundyError(
            f"{shorten(text, 40)} may be a name, or a name with part of an arrow or a label; "
            "write a < b or a -> b, and such a name in quotes"
        )
    return element_named(unquoted(text))


def _is_rising(arrow: str) -> bool:
    if _RISING.fullmatch(arrow):
        return True
    if _FALLING.fullmatch(arrow):
        return False
    raise GrundyError(f"{arrow} may point up or down; write a < b or a -> b, the lower first")


def linked(text: str) -> list[Edge]:
    """Read "a < b < c", "c > b", "a -> b" and lone elements, between commas or semicolons."""
    if re.search(r"<[-\u2212]\d", mask_groups(text)):
        raise GrundyError(
            f"{shorten(text, 40)} may have the arrow <- or a negative number; "
            "write `2 <- 1` or `-2 < -1`"
        )
    edges: list[Edge] = []
    for chain in filter(str.strip, split_outside(text, "[,;]")):
        parts = split_outside(chain, _ARROW)
        arrows = parts[1::2]
        names = [*map(_name_in_chain, parts[::2])]
        for (left, right), arrow in zip(pairwise(names), arrows, strict=True):
            edges.append((left, right) if _is_rising(arrow) else (right, left))
        if not arrows:
            edges.append((names[0], names[0]))
    return edges


def parse_edges(text: str) -> list[Edge]:
    """Read chains and lone elements between commas, or pairs in brackets.

    >>> parse_edges("1<2<3, x"), parse_edges("(1,2),(a,2)")
    ([(1, 2), (2, 3), ('x', 'x')], [(1, 2), ('a', 2)])
    """
    pair = r"[(\[]([^()\[\],]+),([^()\[\],]+)[)\]]"
    try:
        if arrows_in(text):
            return linked(text)
        if not re.sub(pair, "", text).strip("[](), "):
            pairs = re.findall(pair, text)
            return [(_name_in_chain(lower), _name_in_chain(upper)) for lower, upper in pairs]
    except GrundyError as error:
        raise GrundyError(f"the edges {shorten(text)}: {error}") from None
    raise GrundyError(f"write edges as a<b<c,d<c or as (a,b),(b,c), not as {shorten(text)}")
