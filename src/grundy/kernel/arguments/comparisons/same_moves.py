"""Arguments that two games have the same moves, which need no knowledge of who wins."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from grundy.kernel.argument import Argument, Obligation
from grundy.kernel.trust import LIFTER, rely_on
from grundy.limits.budget import Budget
from grundy.logic.conditions import all_of, any_of, eq, negate
from grundy.logic.quantifiers import exists
from grundy.logic.terms import Expr
from grundy.model.ir import IR, Goto, Move
from grundy.model.view import View

__all__ = ["SameOptionsArgument", "SameTextArgument"]


@dataclass(frozen=True)
class SameTextArgument(Argument):
    """The lifted rules are written alike, but for their names and the order of their moves."""

    first: View
    second: View
    failures: ClassVar[Mapping[str, str]] = {"same-text": "the lifted rules are written otherwise"}

    def obligations(self, budget: Budget) -> Iterator[Obligation]:
        rely_on(LIFTER)
        yield Obligation("same-text", _outline(self.first) != _outline(self.second))


@dataclass(frozen=True)
class SameOptionsArgument(Argument):
    """Each option of either game is one of the other, in the same mode.

    Both start in mode 0, so they have the same graph.
    """

    first: IR
    second: IR
    failures: ClassVar[Mapping[str, str]] = {
        "same-play": "the conventions or the modes differ, or the extra state has an integer",
        "first-matched": "the first game has an option that the second lacks",
        "second-matched": "the second game has an option that the first lacks",
    }

    def obligations(self, budget: Budget) -> Iterator[Obligation]:
        rely_on(LIFTER)
        first, second = both = self.first.unnamed(), self.second.unnamed()
        kinds = {(ir.position, ir.misere, ir.blocking, len(ir.modes)) for ir in both}
        yield Obligation("same-play", len(kinds) > 1 or any(ir.initial for ir in both))
        yield from _matched("first-matched", first, second)
        yield from _matched("second-matched", second, first)


def _matched(name: str, own: IR, other: IR) -> Iterator[Obligation]:
    for mode, move in own.moves():
        matched = any_of(_also_makes(twin, move) for twin in other.modes[mode].moves)
        yield Obligation(name, all_of((own.naturals, move.is_legal, negate(matched))))


def _also_makes(twin: Move, move: Move) -> Expr:
    """Return the condition that some choice in `twin` gives the option of `move`."""
    twin = twin.renamed({k: f"{k}_twin" for k, _ in twin.loops})
    one, other = twin.target, move.target
    is_same: Expr = one == other
    if isinstance(one, Goto) and isinstance(other, Goto):
        is_same = one.mode == other.mode and all_of(map(eq, one.values, other.values))
    is_same = all_of((is_same, eq(twin.points, move.points)))
    return exists((k for k, _ in twin.loops), all_of((twin.is_legal, is_same)))


def _outline(rules: View) -> dict[str, Any]:
    data = rules.unnamed().to_json()
    moves = [{*map(json.dumps, mode["moves"])} for mode in data["modes"]]
    initial = [*data.get("initial", {}).items()]  # moves give new values in this order
    return data | {"extras": None, "initial": initial, "modes": moves}
