"""A proved pattern as a program for a judge.

`plans` says in Python expressions what there is to compute, whatever the kind of proof. `python`
puts those into a program as they are, and `cpp` after translating them.
"""

from grundy.methods.word_dfa.program import word_source
from grundy.programs.cpp import cpp_source
from grundy.programs.plans import Plan, plan_of
from grundy.programs.python import python_source
from grundy.programs.texts import Words, header, read_words
from grundy.rules.definition import Game

__all__ = ["plan_of", "program_files", "read_words"]

_WRITERS = {"python": ("solution.py", python_source), "cpp": ("solution.cpp", cpp_source)}


def program_files(game: Game, plan: Plan, to: str, words: Words) -> dict[str, str]:
    name, source = _WRITERS[to]
    if plan.dfa:
        return {name: word_source(*plan.dfa, to, header(game, plan), words)}
    return {name: source(plan, header(game, plan), words)}
