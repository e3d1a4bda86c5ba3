"""The arguments for the safety game. Z3 finds the regions, and cvc5 decides these obligations."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from grundy.families.minkowski.regions import Region
from grundy.families.minkowski.safety import Arena
from grundy.families.minkowski.solvers import any_of, impossibility
from grundy.kernel.argument import Argument, Obligation
from grundy.kernel.theorem import Theorem
from grundy.kernel.trust import rely_on
from grundy.limits.budget import Budget

__all__ = ["RoundArgument", "StrategyArgument"]

HULLS = "exact convex hulls"


def _implies(name: str, premise: str, conclusion: str, arena: Arena, budget: Budget) -> Obligation:
    return impossibility(name, f"(and {premise} (not {conclusion}))", arena.names, budget)


@dataclass(frozen=True)
class RoundArgument(Argument):
    """B wins outside `region`, by leaving the region of the round `before`, or the safe set.

    From outside `region`, B can pick a point outside `middle`; and from there A cannot get back.
    """

    arena: Arena
    before: "Theorem[RoundArgument] | None"
    middle: Region
    region: Region
    failures: ClassVar[Mapping[str, str]] = {
        "whole-middle": "A can get back from outside the region in mid-round",
        "whole-region": "A has a safe move from outside the region",
    }

    def obligations(self, budget: Budget) -> Iterator[Obligation]:
        rely_on(HULLS)
        arena, middle = self.arena, self.arena.inside(self.middle)
        before = arena.safe if self.before is None else self.before.argument.region
        yield _implies("whole-middle", arena.answerable(before), middle, arena, budget)
        for step in arena.a:
            named = arena.namable(step, middle)
            yield _implies("whole-region", named, arena.inside(self.region), arena, budget)


@dataclass(frozen=True)
class StrategyArgument(Argument):
    """A wins in the region of the `last` round, by naming a move whose choice holds the position.

    That leads into `middle`, from where A gets back. If it `is_structural`, all safe starts win.
    """

    last: Theorem[RoundArgument]
    middle: Region
    choices: Sequence[Region]
    is_structural: bool
    failures: ClassVar[Mapping[str, str]] = {
        "chosen": "no move is chosen at some position of the region",
        "answerable": "A cannot get back from the region in mid-round",
        "namable": "a chosen move may miss the region in mid-round",
        "structural": "a safe start is outside the region",
    }

    def obligations(self, budget: Budget) -> Iterator[Obligation]:
        rely_on(*self.last.trusts)
        arena, region = self.last.argument.arena, self.last.argument.region
        won, middle = arena.inside(region), arena.inside(self.middle)
        yield _implies("chosen", won, any_of(map(arena.inside, self.choices)), arena, budget)
        yield _implies("answerable", middle, arena.answerable(region), arena, budget)
        for step, choice in zip(arena.a, self.choices, strict=True):
            named = arena.namable(step, middle)
            yield _implies("namable", arena.inside(choice), named, arena, budget)
        if self.is_structural:
            yield _implies("structural", arena.inside(arena.safe), won, arena, budget)
