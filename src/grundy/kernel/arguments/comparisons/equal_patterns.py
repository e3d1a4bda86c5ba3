"""Arguments that the patterns of two theorems are equal."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import ClassVar

from grundy.errors import NoProofError
from grundy.kernel.argument import Argument, GameArgument, Obligation, Terms, Witness
from grundy.kernel.deciders import decide, decide_with_products
from grundy.kernel.theorem import Theorem
from grundy.kernel.trust import rely_on
from grundy.limits.budget import Budget
from grundy.logic.conditions import all_of, any_of, differ, ge, negate
from grundy.logic.evaluation import Point
from grundy.logic.substitution import substitute
from grundy.logic.terms import Expr, var
from grundy.results.outcome import Outcome

__all__ = ["EqualPatternsArgument", "has_value"]

VALUE = "_loop_compared"


@dataclass(frozen=True)
class EqualPatternsArgument(Argument):
    """Both theorems speak of all the `starts`, and state the same outcomes or values there.

    Coordinates are matched by place, and named as in the first. With `by_pile` it is about the
    games on one pile: if their nim-values are equal, so are those of all sums.
    """

    first: Theorem[GameArgument]
    second: Theorem[GameArgument]
    starts: Expr = True
    of_values: bool = False
    by_pile: bool = False
    failures: ClassVar[Mapping[str, str]] = {
        "covered": "the proofs do not cover all the starts",
        "equal": "the patterns differ",
    }

    def obligations(self, budget: Budget) -> Iterator[Obligation]:
        """Raises NoProofError if the two do not state such patterns."""
        rely_on(*self.first.trusts, *self.second.trusts)
        inside = all_of((self.terms[0].naturals, self.starts))
        covered = all_of(self._shared(terms, terms.starts) for terms in self.terms)
        yield Obligation("covered", all_of((inside, negate(covered))))
        yield Obligation("equal", all_of((inside, self.differs)))

    @property
    def terms(self) -> tuple[Terms, Terms]:
        arguments = self.first.argument, self.second.argument
        a, b = (it.pile_terms if self.by_pile else it.terms for it in arguments)
        if a is None or b is None or len(a.position) != len(b.position):
            raise NoProofError("they are not patterns of the same few numbers")
        return a, b

    @property
    def differs(self) -> Expr:
        if self.of_values or self.by_pile:
            # Each of these holds of exactly one value.
            a, b = (self._shared(terms, has_value(terms, var(VALUE))) for terms in self.terms)
            return a != b and all_of((ge(var(VALUE)), a, negate(b)))
        pairs = (
            [self._shared(terms, terms.stated(outcome)) for terms in self.terms]
            for outcome in (Outcome.WIN, Outcome.DRAW)
        )
        return any_of(differ(a, b) for a, b in pairs if a != b)

    @property
    def has_products(self) -> bool:
        return any(terms.has_products for terms in self.terms)

    def _shared(self, terms: Terms, condition: Expr) -> Expr:
        names = map(var, self.terms[0].position)
        return substitute(condition, dict(zip(terms.position, names, strict=True)))

    def solve(self, condition: Expr, budget: Budget) -> Point | None:
        return (decide_with_products if self.has_products else decide)(condition, budget)

    def place(self, point: Point, mode: int) -> Witness:
        return {name: point.get(name, 0) for name in self.terms[0].position}


def has_value(terms: Terms, value: Expr) -> Expr:
    if terms.has_value is None:
        raise NoProofError("only who wins is proved")
    return terms.has_value(value)
