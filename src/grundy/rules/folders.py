"""What is published names a file without its folders, which tell of the author and the machine."""

import os
import re

__all__ = ["without_folders"]

_SEPARATOR = r"(?:/|\\+)"  # `repr` doubles a backslash
_NAME = r"""[^\s/\\'"`,;:=()\[\]{}<>|]+"""
_START = re.compile(r"(?<![\w./\\~)\]])[\w./~]")
_FOLDER = re.compile(rf"{_NAME}{_SEPARATOR}")
_ANY_FOLDER = re.compile(rf"[^\n/\\]{{1,255}}{_SEPARATOR}")
_ROOT = re.compile(rf"[A-Z]:{_SEPARATOR}|[a-z]:\\+(?={_NAME}\\)|~?/")
_LAST = re.compile(_NAME)
_HOMES = ("/home/", "/Users/")


def without_folders(text: str) -> str:
    """Return the text with each path cut to its last name. The disk tells a path from a quotient.

    >>> without_folders("/home/ada/games/nim.py, line 7 has n/2")
    'nim.py, line 7 has n/2'
    """
    if "/" not in text and "\\" not in text:
        return text
    parts, done = [], 0
    for start in _START.finditer(text):
        if start.start() >= done and (end := _end_of_folders(text, start.start())):
            parts.append(text[done : start.start()])
            done = end
    return "".join([*parts, text[done:]])


def _end_of_folders(text: str, first: int) -> int | None:
    """Return where the last name begins, if a path starts at `first`."""
    root = _ROOT.match(text, first)
    top = end = root.end() if root else first
    # The name of a folder that exists may have spaces and any other signs.
    while (folder := _ANY_FOLDER.match(text, end)) and _is_folder(text[first : folder.end()]):
        end = folder.end()
    if root is None:
        return end if end > top and _starts_with_entry(text[end:], text[first:end]) else None
    if root[0] == "/" and end == top and not text.startswith(_HOMES, first):
        return None
    while folder := _FOLDER.match(text, end):
        end = folder.end()
    last = _LAST.match(text, end)
    return last.end() if last and _is_folder(text[first : last.end()]) else end


def _is_folder(path: str) -> bool:
    return os.path.isdir(os.path.expanduser(path))


def _starts_with_entry(text: str, folder: str) -> bool:
    try:
        return text.startswith(tuple(os.listdir(folder)))
    except OSError:
        return False
