"""`compare`: the least position where two rule sets differ, or a proof that they never do."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

from grundy.api.game_names import GameLike, load
from grundy.limits.budget import Budget
from grundy.limits.worker import supervise
from grundy.results.outcome import Outcome
from grundy.results.printed import Printed, jsonable
from grundy.results.standing import Standing
from grundy.rules.definition import Game, Where

__all__ = ["Comparison", "compare", "comparing"]

_SAID = {
    Outcome.WIN: "the first player wins",
    Outcome.LOSS: "the first player loses",
    Outcome.DRAW: "a draw",
}


@dataclass(frozen=True, repr=False)
class Comparison(Printed):
    """Whether two `games` have the same outcomes or nim-values. It is true only if that is proved.

    Different games have a `position` with both `outcomes`; `least` says that no lesser one can
    exist. Otherwise `scope` says where they agree. `note` says how their starts differ.
    """

    kind: str
    games: tuple[str, ...]
    verdict: Literal["same", "different", "undecided"]
    standing: Standing
    scope: str
    method: str | None = None
    reason: str | None = None
    position: tuple[Any, ...] | None = None
    least: bool | None = None
    outcomes: tuple[Outcome, ...] | None = None
    values: tuple[int, ...] | None = None
    note: str | None = field(default=None, compare=False)
    trusts: tuple[str, ...] = field(default=(), compare=False)

    def __bool__(self) -> bool:
        return self.verdict == "same"

    def __str__(self) -> str:
        results = ["", ""]
        if self.verdict == "same":
            lines = [f"the {self.kind}s never differ", f"proved for {self.scope} ({self.method})"]
        elif self.outcomes is None:
            lines = [
                f"undecided; the {self.kind}s agree for {self.scope} (computed)",
                f"not proved: {self.reason}",
            ]
        else:
            which = "the least such position" if self.least else "a lesser position may differ too"
            lines = [f"the {self.kind}s differ at {self.scope} ({self.standing}; {which})"]
            results = [f": {_SAID[outcome]}" for outcome in self.outcomes]
            results = [f": nim-value {value}" for value in self.values or ()] or results
        lines += [f"  {letter} = {self.games[i]}{results[i]}" for i, letter in enumerate("AB")]
        if self.note:
            lines.append(self.note)
        return "\n".join(lines)

    def to_json(self) -> dict[str, Any]:
        return {key: jsonable(value) for key, value in vars(self).items()}


def compare(
    a: GameLike,
    b: GameLike,
    *,
    where: Where | None = None,
    timeout: float | None = 60,
    values: bool = False,
) -> Comparison:
    """Find the least start where two games have different outcomes, or prove that there is none.

    Coordinates are matched by place, and only the starts of both games count; `where` narrows
    them. With `values`, the nim-values are compared. No algorithm can always tell, so the verdict
    may be "undecided". Raises GrundyError if the positions have different shapes.

    >>> compare("subtract:1,2", "subtract:1,2,4").verdict
    'same'
    >>> compare("subtract:1,2", "subtract:1,2,6").position
    (6,)
    """
    import grundy.engine.compare.conclusions  # noqa: F401  # loaded once here, not in each worker

    return supervise(partial(comparing, load(a), load(b), where, values), timeout)


def comparing(
    a: Game, b: Game, where: Where | None, values: bool, budget: Budget
) -> Iterator[Comparison]:
    """Yield ever better comparisons; each is a fair answer if the time ends there."""
    from grundy.engine.compare.conclusions import conclusions
    from grundy.engine.compare.pairs import Agreement, Pair
    from grundy.engine.moves_text import WIDEST, as_written
    from grundy.kernel.scope import with_constants
    from grundy.rules.states import describe
    from grundy.rules.watchdog import watching

    with watching(budget):
        pair = Pair(a, b, where, budget, wants_values=values)
        games = tuple(
            with_constants(
                f"{game.heading}, misère" if game.misere else game.heading, game.constants_text
            )
            for game in (a, b)
        )
        for found in conclusions(pair):
            kind = "nim-value" if values else "outcome"
            make = partial(Comparison, kind, games, note=pair.note, trusts=found.trusts)
            if not isinstance(found, Agreement):
                yield make(
                    "different",
                    found.standing,
                    describe(a, found.position, WIDEST),
                    position=as_written(a, found.position),
                    least=found.is_least,
                    outcomes=found.outcomes,
                    values=found.values,
                )
            elif found.method:
                yield make("same", found.standing, found.scope, found.method)
            else:
                yield make("undecided", found.standing, found.scope, None, found.reason)
