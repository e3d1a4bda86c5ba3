"""The argument for a game that keeps a collection as extra state, and is won while it is short."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import ClassVar, Self

from grundy.kernel.argument import Formulas, GameArgument, Obligation, Terms, Witness
from grundy.kernel.arguments.outcomes.argument import OutcomeArgument
from grundy.kernel.domains import Domain
from grundy.kernel.envelope import FORMAT
from grundy.kernel.lifted_game import LiftedGame
from grundy.limits.budget import Budget
from grundy.logic.evaluation import Point
from grundy.logic.terms import Expr
from grundy.model.json_parts import Part
from grundy.model.views.cut import MAX_MEMBERS, Cut
from grundy.results.outcome import Outcome
from grundy.results.standing import Certificate
from grundy.rules.vocabulary import State

__all__ = ["BoundedArgument"]


@dataclass(frozen=True)
class BoundedArgument(GameArgument):
    """In the flat game, a move to a longer collection is a draw.

    Whoever can force a win there forces it in the real game by the same moves, since that play
    never meets such a move. Nothing is claimed of the drawn states, and no start is one.
    """

    flat: OutcomeArgument
    cut: Cut
    domain = Domain.OUTCOME
    failures: ClassVar[Mapping[str, str]] = {
        "decisive": "a game that is cut short must have no drawn start, no Sum and no blocking",
        **OutcomeArgument.failures,
    }

    def write(self) -> Certificate:
        name, _, most, is_set = self.cut
        return {
            "format": FORMAT,
            "version": 2,
            "kind": "cut",
            "cut": {"name": name, "most": most, "set": is_set},
            "flat": self.flat.write(),
        }

    @classmethod
    def read(cls, certificate: Certificate) -> Self:
        top = Part(dict(certificate), "", {})
        flat, part = top["flat"].read(OutcomeArgument.read), top["cut"]
        ir, most = flat.proof.ir, part["most"].index(MAX_MEMBERS + 1)
        names, cut = (
            [*ir.position, *ir.extras],
            Cut(part["name"].of(str), 0, most, part["set"].of(bool)),
        )
        place = names.index(cut.names[0]) if cut.names[0] in ir.extras else 0
        part.require(tuple(names[place : place + most + 1]) == cut.names, "about the extra state")
        return cls(flat, cut._replace(place=place))

    def obligations(self, budget: Budget) -> Iterator[Obligation]:
        proof = self.flat.proof
        has_draws = proof.pattern.draws is not False
        yield Obligation("decisive", has_draws or proof.ir.splits or proof.ir.blocking > 1)
        yield from self.flat.obligations(budget)

    def solve(self, condition: Expr, budget: Budget) -> Point | None:
        return self.flat.solve(condition, budget)

    def place(self, point: Point, mode: int) -> Witness:
        return self.flat.place(point, mode)

    @property
    def method(self) -> str:
        return f"{self.flat.method}, on play that keeps {self.cut.name} short"

    @property
    def scope(self) -> str:
        return self.flat.scope

    @property
    def heading(self) -> str:
        return self.flat.heading

    @property
    def position(self) -> tuple[str, ...]:
        return self.flat.position

    @property
    def formulas(self) -> Formulas:
        return self.flat.formulas

    @property
    def terms(self) -> Terms:
        return self.flat.terms._replace(covered=self.flat.proof.starts)

    def outcome_at(self, state: State, budget: Budget) -> Outcome | None:
        flat = self.cut.flat(state)
        outcome = None if flat is None else self.flat.outcome_at(flat, budget)
        return None if outcome is Outcome.DRAW else outcome

    def mismatch(self, game: LiftedGame) -> str | None:
        if (flat := game.flattened(self.cut)) is None:
            return f"the rules keep no such collection in {self.cut.name}"
        return self.flat.mismatch(flat)
