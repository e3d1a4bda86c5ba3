"""Comparing two proved patterns. That they never differ is always decided by the kernel."""

from collections.abc import Iterator, Sequence

from grundy.engine.check import check_claim
from grundy.engine.compare.pairs import Agreement, Difference, Pair, renamed_text
from grundy.errors import NoProofError
from grundy.kernel.argument import GameArgument
from grundy.kernel.arguments.comparisons.equal_patterns import EqualPatternsArgument, has_value
from grundy.kernel.least import is_least
from grundy.kernel.theorem import Theorem, check
from grundy.logic.conditions import all_of, differ, ne
from grundy.logic.terms import Expr, var
from grundy.model.views.pile_sum import ONE_PILE
from grundy.prover.oracle import oracle_over
from grundy.results.standing import Verdict
from grundy.rules.vocabulary import State

__all__ = ["Patterns"]

BOTH_PROVED = "both patterns are proved, and are equal"


class Patterns:
    """Raises NoProofError, or what `decide` does, where it cannot tell."""

    def __init__(self, pair: Pair, theorems: Sequence[Theorem[GameArgument]]) -> None:
        self.pair, self.theorems, self.budget = pair, theorems, pair.budget
        self.arguments = [theorem.argument for theorem in theorems]
        self._trusts = tuple(sorted({*theorems[0].trusts, *theorems[1].trusts}))

    def conclusions(self) -> Iterator[Agreement | Difference]:
        pair, (first, second) = self.pair, self.theorems
        if all(it.pile_terms for it in self.arguments):
            of_piles = EqualPatternsArgument(first, second, by_pile=True)
            if isinstance(theorem := check(of_piles, self.budget), Theorem):
                yield Agreement.by(theorem, pair.scope, BOTH_PROVED)
                return
            if pair.game.heaps and (found := self._of_sums(of_piles)):
                yield found
                return
        if all(it.terms for it in self.arguments):
            yield from self._of_numbers()
        else:
            yield self._as_claims()

    def _least(self, argument: EqualPatternsArgument, condition: Expr) -> State | None:
        """Return the prover's least solution, if the kernel finds none before it."""
        names = argument.terms[0].position
        oracle = oracle_over(names, self.budget, has_products=argument.has_products)
        if (point := oracle.least(condition)) is None:
            return None
        position = tuple(point.get(name, 0) for name in names)
        natural = all_of((oracle.ir.naturals, condition))
        return position if is_least(names, position, natural, argument.solve, self.budget) else None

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
        found = Difference(position, standing, is_least, tuple(outcomes), tuple(values) or None)
        return found._replace(trusts=self._trusts)

    def _of_numbers(self) -> Iterator[Agreement | Difference]:
        pair, (first, second) = self.pair, self.theorems
        for starts in dict.fromkeys((pair.starts, pair.exact_starts)):
            if starts is None:
                break
            argument = EqualPatternsArgument(first, second, starts, pair.wants_values)
            if isinstance(verdict := check(argument, self.budget), Theorem):
                yield Agreement.by(verdict, pair.scope, BOTH_PROVED)
                return
            if verdict.obligation == "covered":
                raise NoProofError(verdict.failure)
            position = tuple(verdict.witness.get(name, 0) for name in pair.names)
            if found := self._at(position, is_least=False):
                yield found
            earliest = self._least(argument, all_of((starts, argument.differs)))
            if least := self._at(earliest, is_least=True):
                yield least
                return
        raise NoProofError("`where` is not linear, and the games differ outside it")

    def _of_sums(self, of_piles: EqualPatternsArgument) -> Difference | None:
        """Piles below the least one whose values differ agree, so alone it is the least position.

        If it wins in both games, a second pile may cancel its value in one of them.
        """
        if (alone := self._least(of_piles, of_piles.differs)) is None:
            return None
        if found := self._at((alone,), is_least=True):
            return found
        piles = of_piles.terms
        candidates = [self._least(of_piles, differ(*(has_value(it, 0) for it in piles)))]
        for argument, terms in zip(self.arguments, piles, strict=True):
            [value] = argument.pile_values(alone, self.budget) or [0]
            is_alike = all_of((has_value(terms, value), ne(var(ONE_PILE), alone[0])))
            partner = self._least(of_piles, is_alike)
            candidates.append(partner and tuple(sorted(filter(None, (*partner, *alone)))))
        tried = sorted(filter(None, candidates), key=sum)
        return next(filter(None, (self._at((both,), is_least=False) for both in tried)), None)

    def _as_claims(self) -> Agreement | Difference:
        """Check one game's pattern as a claim about the other."""
        games = [problem.game for problem in self.pair.problems]
        if any(argument.formulas.draws != "False" for argument in self.arguments):
            raise NoProofError("a claim does not tell draws from losses")
        for side, theorem in enumerate(self.theorems):
            wins, other = theorem.argument.formulas.wins, games[1 - side]
            claim = wins and renamed_text(wins, games[side].position, other.position)
            if claim is None or theorem.gap or self.pair.wants_values:
                continue
            for it in check_claim(other, claim, self.budget.within(self.budget.seconds / 2)):
                if it.verdict is Verdict.PROVED:
                    trusts = tuple(sorted({*self._trusts, *it.trusts}))
                    return Agreement(self.pair.scope, BOTH_PROVED, None, theorem.standing, trusts)
                if it.counterexample is not None and (
                    found := self._at((it.counterexample,), is_least=it.reason is None)
                ):
                    return found
        raise NoProofError("they are in folds that could not be related")
