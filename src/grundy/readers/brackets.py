"""Finding what stands outside quotation marks and brackets."""

import re

__all__ = ["mask_groups", "mask_quotes", "split_outside"]

_QUOTED = re.compile(r"""(?<!\w)(?:"(?:[^"]|"")*+"|'(?:[^'\\]|\\.)*+'(?!\w)|“[^”]*+”)""")
_INNERMOST = re.compile(r"[(\[{][^()\[\]{}]*+[)\]}]")
_OPENER = re.compile(r"""["'“(\[{]""")
MAX_DEPTH = 50


def _blank(match: re.Match[str]) -> str:
    return "_" * len(match[0])


def mask_quotes(text: str) -> str:
    """Return the text with an underscore for each character of what is quoted."""
    return _QUOTED.sub(_blank, text)


def mask_groups(text: str) -> str:
    """Like `mask_quotes`, but mask what is in brackets too.

    >>> mask_groups("f(1, (2)), 'a,b'")
    'f________, _____'
    """
    if not _OPENER.search(text):
        return text
    text = mask_quotes(text)
    for _ in range(MAX_DEPTH):
        text, count = _INNERMOST.subn(_blank, text)
        if not count:
            break
    return text


def split_outside(text: str, pattern: str | re.Pattern[str]) -> list[str]:
    """Like `re.split`, but never within quotation marks or brackets."""
    masked = mask_groups(text)
    if masked == text:
        return re.split(pattern, text)
    parts, start = [], 0
    for match in re.finditer(pattern, masked):
        parts += [text[start : match.start()], *match.groups()]
        start = match.end()
    return [*parts, text[start:]]
