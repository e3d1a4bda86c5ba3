"""From a plan to the file of a program."""

from grundy.programs.cpp import cpp_source
from grundy.programs.plans import Plan
from grundy.programs.python import python_source
from grundy.programs.texts import Words, header
from grundy.rules.definition import Game

__all__ = ["program_files"]

_WRITERS = {"python": ("solution.py", python_source), "cpp": ("solution.cpp", cpp_source)}


def program_files(game: Game, plan: Plan, to: str, words: Words) -> dict[str, str]:
    name, source = _WRITERS[to]
    return {name: source(plan, header(game, plan), words)}
