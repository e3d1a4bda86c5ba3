"""Two games whose positions are matched by place, and what can be concluded about them."""

import ast
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from grundy.errors import GrundyError
from grundy.kernel.domains import Domain
from grundy.kernel.scope import scope_of
from grundy.kernel.theorem import Theorem
from grundy.lift.problem import Problem
from grundy.lift.statements import Statement
from grundy.limits.budget import Budget
from grundy.logic.conditions import all_of
from grundy.logic.substitution import substitute
from grundy.logic.terms import Expr, var
from grundy.portfolio.goal import Goal
from grundy.results.outcome import Outcome
from grundy.results.standing import Standing
from grundy.rules.definition import Game, Where
from grundy.rules.states import describe
from grundy.rules.vocabulary import State

__all__ = ["Agreement", "Difference", "Pair", "renamed_text"]


class Agreement(NamedTuple):
    """The games agree for `scope`: all their starts if there is a `method`, or else a table."""

    scope: str
    method: str | None = None
    reason: str | None = None
    standing: Standing = Standing.COMPUTED
    trusts: tuple[str, ...] = ()

    @staticmethod
    def by(theorem: Theorem[Any], scope: str, method: str) -> "Agreement":
        return Agreement(scope, method, None, theorem.standing, theorem.trusts)


class Difference(NamedTuple):
    position: State
    standing: Standing
    is_least: bool
    outcomes: tuple[Outcome, ...]
    values: tuple[int, ...] | None = None
    trusts: tuple[str, ...] = ()


def renamed_text(text: str, old: Sequence[str], new: Sequence[str]) -> str | None:
    """Return an expression in other names, or None if it has another use for one of them."""
    tree, names = ast.parse(text.strip(), mode="eval"), dict(zip(old, new, strict=True))
    for node in ast.walk(tree):
        if isinstance(node, ast.arg) and node.arg in (*old, *new):
            return None
        if isinstance(node, ast.Name):
            if node.id in new and node.id not in old:
                return None
            node.id = names.get(node.id, node.id)
    return ast.unparse(tree)


def _shape(game: Game) -> list[str]:
    return [shape.name for shape in game.shapes.values()]


def _require_comparable(a: Game, b: Game) -> None:
    for game in (a, b):
        if game.family:
            raise GrundyError(f"{game.name} is not only won or lost, so it cannot be compared")
    if _shape(a) != _shape(b):
        one, other = (f"{game.heading} has ({', '.join(_shape(game))})" for game in (a, b))
        raise GrundyError(f"the positions have different shapes: {one}, but {other}")
    if a.is_open:
        raise GrundyError(
            f"the positions of {a.heading} cannot be listed, so it cannot be compared; "
            "ask about each with solve --at"
        )


def _narrowed(a: Game, b: Game, where: Where | None) -> tuple[Game, Game]:
    """Only common starts count, so one game is enough to hold `where`; both are quicker."""
    if not isinstance(where, str):
        is_alike = a.position == b.position and a.constants_text == b.constants_text
        return a.starting_where(where), b.starting_where(where if is_alike else None)
    try:
        names = Statement(a, where, "`where`").names
    except GrundyError:
        with suppress(GrundyError):
            Statement(b, where, "`where`")
            second, first = _narrowed(b, a, where)
            return first, second
        raise
    has_constants = names & {*a.constants, *b.constants} - {*a.position}
    other = None if has_constants else renamed_text(where, a.position, b.position)
    return a.starting_where(where), b.starting_where(other)


class Pair:
    """Conditions and messages are in the names of the first game."""

    def __init__(
        self, a: Game, b: Game, where: Where | None, budget: Budget, *, wants_values: bool
    ) -> None:
        _require_comparable(a, b)
        self.budget, self.wants_values = budget, wants_values
        domain = Domain.NIM_VALUE if wants_values else Domain.OUTCOME
        self.problems = [Problem(game, budget) for game in _narrowed(a, b, where)]
        self.goals = [Goal(problem, budget, domain) for problem in self.problems]
        self.game, self.names = self.problems[0].game, a.position
        self.lone_start: tuple[State, str] | None = None  # and the game that has it

    def shared(self, side: int, condition: Expr) -> Expr:
        """Return a condition on one game's position in the common names."""
        own = self.problems[side].game.position
        return substitute(condition, dict(zip(own, map(var, self.names), strict=True)))

    def is_start(self, position: State) -> bool:
        return all(problem.is_start(position) for problem in self.problems)

    @property
    def has_wheres(self) -> bool:
        return any(problem.wheres for problem in self.problems)

    @property
    def starts(self) -> Expr:
        """A linear condition that every common start meets."""
        return all_of(self.shared(i, problem.starts) for i, problem in enumerate(self.problems))

    @property
    def exact_starts(self) -> Expr | None:
        each = [problem.exact_starts for problem in self.problems]
        known = [self.shared(i, starts) for i, starts in enumerate(each) if starts is not None]
        return all_of(known) if len(known) == len(each) else None

    @property
    def scope(self) -> str:
        """Words for all the common starts."""
        if (starts := self.exact_starts) is not None:
            return scope_of(self.names, starts)
        if self.has_wheres:
            return "all positions that are starts of both games"
        return "any number of piles" if self.game.heaps else "rows of any length"

    @property
    def note(self) -> str | None:
        if self.lone_start is None:
            return None
        position, letter = self.lone_start
        return (
            f"only the starts of both games are compared; {describe(self.game, position)} "
            f"is a start of {letter} alone"
        )
