"""The arguments that several commands share, and reading them."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from grundy.api.naming import load
from grundy.errors import GrundyError, shorten
from grundy.rules.definition import Game

__all__ = [
    "CertificateFile",
    "GameName",
    "Json",
    "Settings",
    "Starts",
    "Timeout",
    "chosen_game",
    "read_position",
]

GameName = Annotated[
    str, Argument(metavar="GAME", help="file.py, file.py:name, a catalog name, or subtract:1,3,4.")
]
Starts = Annotated[str | None, Option("--where", metavar="EXPR", help="The starts that count.")]
Settings = Annotated[
    list[str] | None, Option("--set", metavar="NAME=VALUE", help="Set a constant of the rules.")
]
Timeout = Annotated[
    float | None, Option("--timeout", metavar="SECONDS", help="Then print the best answer so far.")
]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]
CertificateFile = Annotated[
    Path | None, Option("--certificate", metavar="FILE", help="Save the proof, if there is one.")
]


def chosen_game(name: str, settings: Sequence[str] | None, where: str | None) -> Game:
    game, constants = load(name), {}
    for setting in settings or ():
        key, equals, text = (part.strip() for part in setting.partition("="))
        if not equals:
            raise GrundyError(f"--set takes NAME=VALUE, not {shorten(setting)}")
        constants[key] = _read_constant(game, key, text)
    return game.using(**constants).starting_where(where)


def _read_constant(game: Game, name: str, text: str) -> Any:
    from grundy.rules.statements import read_value

    words = {"true": True, "false": False, "none": None}
    default = game.declared_constants.get(name)
    is_textual = isinstance(default, str) or any(isinstance(c, str) for c in game.choices(name))
    if is_textual and text[:1] not in "'\"" and text not in map(repr, game.choices(name)):
        return text
    if text.lower() in words:
        return words[text.lower()]
    if text.isidentifier() and not isinstance(default, int | tuple | list):
        return text
    return read_value(text, f"--set {name}:")


def read_position(text: str) -> Any:
    """Return the position in `--at`: numbers or expressions between commas, or numbers between spaces."""
    from grundy.rules.statements import read_value

    if re.fullmatch(r"[\d\s,;]*", text):
        return tuple(int(number) for number in re.findall(r"\d+", text))
    if re.search(r"\d\s*\^\s*\d|\d[eE]\+?\d", text):
        raise GrundyError(f"--at {shorten(text)}: write powers with **, as in 10**18")
    return read_value(text, "--at")
