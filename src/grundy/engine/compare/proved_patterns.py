"""Comparing two proved patterns. That they never differ is always decided by the kernel."""

from collections.abc import Iterator, Sequence

from grundy.engine.check import check_claim
from grundy.engine.compare.pairs import Agreement, Difference, Pair, renamed_text
from grundy.errors import NoProofError
from grundy.kernel.argument import GameArgument, Terms
from grundy.kernel.deciders import decide, decide_with_products
from grundy.kernel.least import is_least
from grundy.kernel.theorem import Theorem
from grundy.logic.conditions import all_of, any_of, differ, ge, ne, negate
from grundy.logic.evaluation import Point
from grundy.logic.terms import Expr, var
from grundy.model.views.pile_sum import ONE_PILE
from grundy.prover.oracle import oracle_over
from grundy.results.outcome import Outcome
from grundy.results.standing import Verdict
from grundy.rules.vocabulary import State

__all__ = ["Patterns"]

BOTH_PROVED = "both patterns are proved, and are equal"
VALUE = "_loop_compared"


class Patterns:
    """Raises NoProofError, or what `decide` does, where it cannot tell."""

    def __init__(self, pair: Pair, theorems: Sequence[Theorem[GameArgument]]) -> None:
        self.pair, self.theorems, self.budget = pair, theorems, pair.budget
        self.arguments = [theorem.argument for theorem in theorems]
        self._terms = [terms for it in self.arguments if (terms := it.terms)]
        self._has_products = any(terms.has_products for terms in self._terms)
        self._solve = decide_with_products if self._has_products else decide
        self._same = Agreement(pair.scope, BOTH_PROVED)

    def conclusions(self) -> Iterator[Agreement | Difference]:
        piles = [terms for it in self.arguments if (terms := it.pile_terms)]
        if len(piles) == 2:
            unequal = _unequal(*(_has_value(terms, var(VALUE)) for terms in piles))
            if self._decide((ONE_PILE,), unequal) is None:
                yield self._same
                return
            if self.pair.game.heaps and (found := self._of_sums(piles, unequal)):
                yield found
                return
        if len(self._terms) == 2:
            yield from self._of_numbers()
        else:
            yield self._as_claims()

    def _decide(self, names: Sequence[str], condition: Expr) -> State | None:
        condition = all_of((*(ge(var(name)) for name in names), condition))
        return _position(names, self._solve(condition, self.budget))

    def _least(self, names: tuple[str, ...], condition: Expr) -> State | None:
        """Return the prover's least solution, if the kernel finds none before it."""
        oracle = oracle_over(names, self.budget, has_products=self._has_products)
        if (position := _position(names, oracle.least(condition))) is None:
            return None
        natural = all_of((oracle.ir.naturals, condition))
        return position if is_least(names, position, natural, self._solve, self.budget) else None

    def _at(self, position: State | None, *, is_least: bool) -> Difference | None:
        """Return the difference at a position, if it is a start and the two theorems give one."""
        if position is None or not self.pair.is_start(position):
            return None
        outcomes, values = [], []
        for problem, argument in zip(self.pair.problems, self.arguments, strict=True):
            state = problem.start(position)
            if (outcome := argument.outcome_at(state, self.budget)) is None:
                return None
            outcomes.append(outcome)
            if (
                self.pair.wants_values
                and (value := argument.value_at(state, self.budget)) is not None
            ):
                values.append(value)
        if len(set(values if self.pair.wants_values else outcomes)) < 2:
            return None
        standing = self.theorems[0].standing
        return Difference(position, standing, is_least, tuple(outcomes), tuple(values) or None)

    def _of_numbers(self) -> Iterator[Agreement | Difference]:
        pair, names = self.pair, self.pair.names
        covered = all_of(pair.shared(side, terms.starts) for side, terms in enumerate(self._terms))
        if self._decide(names, all_of((pair.starts, negate(covered)))) is not None:
            raise NoProofError("the proofs do not cover all the starts")
        differs = self._differs()
        for starts in dict.fromkeys((pair.starts, pair.exact_starts)):
            if starts is None:
                break
            if (position := self._decide(names, condition := all_of((starts, differs)))) is None:
                yield self._same
                return
            if found := self._at(position, is_least=False):
                yield found
            if least := self._at(self._least(names, condition), is_least=True):
                yield least
                return
        raise NoProofError("`where` is not linear, and the games differ outside it")

    def _differs(self) -> Expr:
        shared, sides = self.pair.shared, [*enumerate(self._terms)]
        if self.pair.wants_values:
            return _unequal(*(shared(i, _has_value(terms, var(VALUE))) for i, terms in sides))
        pairs = (
            [shared(i, terms.stated(outcome)) for i, terms in sides]
            for outcome in (Outcome.WIN, Outcome.DRAW)
        )
        return any_of(differ(a, b) for a, b in pairs if a != b)

    def _of_sums(self, piles: Sequence[Terms], unequal: Expr) -> Difference | None:
        """Piles below the least one whose values differ agree, so alone it is the least position.

        If it wins in both games, a second pile may cancel its value in one of them.
        """
        if (alone := self._least((ONE_PILE,), unequal)) is None:
            return None
        if found := self._at((alone,), is_least=True):
            return found
        candidates = [self._least((ONE_PILE,), differ(*(_has_value(it, 0) for it in piles)))]
        for argument, terms in zip(self.arguments, piles, strict=True):
            [value] = argument.pile_values(alone, self.budget) or [0]
            is_alike = all_of((_has_value(terms, value), ne(var(ONE_PILE), alone[0])))
            partner = self._least((ONE_PILE,), is_alike)
            candidates.append(partner and tuple(sorted(filter(None, (*partner, *alone)))))
        tried = sorted(filter(None, candidates), key=sum)
        return next(filter(None, (self._at((both,), is_least=False) for both in tried)), None)

    def _as_claims(self) -> Agreement | Difference:
        """Check one game's pattern as a claim about the other. Proofs in folds have no draws."""
        games = [problem.game for problem in self.pair.problems]
        for side, theorem in enumerate(self.theorems):
            wins, other = theorem.argument.formulas.wins, games[1 - side]
            claim = wins and renamed_text(wins, games[side].position, other.position)
            if claim is None or theorem.gap or self.pair.wants_values:
                continue
            for check in check_claim(other, claim, self.budget.within(self.budget.seconds / 2)):
                if check.verdict is Verdict.PROVED:
                    return self._same
                if check.counterexample is not None and (
                    found := self._at((check.counterexample,), is_least=check.reason is None)
                ):
                    return found
        raise NoProofError("they are in folds that could not be related")


def _has_value(terms: Terms, value: Expr) -> Expr:
    assert terms.has_value is not None
    return terms.has_value(value)


def _unequal(first: Expr, second: Expr) -> Expr:
    """Each condition says that a position has VALUE, and holds of exactly one value."""
    return first != second and all_of((ge(var(VALUE)), first, negate(second)))


def _position(names: Sequence[str], point: Point | None) -> State | None:
    return None if point is None else tuple(point.get(name, 0) for name in names)
