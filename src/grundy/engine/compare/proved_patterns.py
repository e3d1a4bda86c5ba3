"""Comparing two proved patterns. That they never differ is always decided by the checker."""

from collections.abc import Iterator, Sequence

from grundy.engine.check import check_claim
from grundy.engine.compare.pairs import Agreement, Difference, Pair, renamed_text
from grundy.engine.counterexamples import is_least
from grundy.engine.positions import proved_move
from grundy.kernel.arguments.nim_values.value_proof import VALUE, ValueProof
from grundy.kernel.arguments.nim_values.value_text import spelled
from grundy.kernel.arguments.outcomes.outcome_proof import RELAXED, Pattern, Proof
from grundy.kernel.arguments.row_folds.row_proof import RowProof
from grundy.kernel.certificate import AnyProof
from grundy.kernel.deciders import decide, decide_with_products
from grundy.logic.conditions import all_of, any_of, differ, eq, ge, negate
from grundy.logic.evaluation import Point
from grundy.logic.terms import Expr, var
from grundy.methods.nim_values.play import proved_value, values_of_piles
from grundy.model.ir import IR, Mode
from grundy.model.views.pile_sum import ONE_PILE
from grundy.prover.oracle import NoProofError, Oracle
from grundy.results.outcome import Outcome
from grundy.results.standing import Standing, Verdict
from grundy.rules.states import State

__all__ = ["Patterns"]

BOTH_PROVED = "both patterns are proved, and are equal"


class Patterns:
    """Raises NoProofError, or what `decide` does, where it cannot tell."""

    def __init__(self, pair: Pair, proofs: Sequence[AnyProof]) -> None:
        self.pair, self.proofs, self.budget = pair, proofs, pair.budget
        self._has_products = any(proof.method in RELAXED for proof in proofs)
        self._same = Agreement(pair.scope, BOTH_PROVED)

    def conclusions(self) -> Iterator[Agreement | Difference]:
        sums = [it for it in self.proofs if isinstance(it, ValueProof) and it.reduction]
        pile = var(ONE_PILE)
        if len(sums) == 2:
            unequal = _unequal(*(it.has_value([pile], 0, var(VALUE)) for it in sums))
            if self._decide((ONE_PILE,), unequal) is None:
                yield self._same
                return
            if self.pair.game.heaps and (found := self._of_sums(sums, unequal)):
                yield found
                return
        if self.pair.game.is_numeric:
            yield from self._of_numbers()
        else:
            yield self._of_totals() if self.pair.game.heaps else self._of_rows()

    def _decide(self, names: Sequence[str], condition: Expr) -> State | None:
        condition = all_of((*(ge(var(name)) for name in names), condition))
        solve = decide_with_products if self._has_products else decide
        return _position(names, solve(condition, self.budget))

    def _least(self, names: tuple[str, ...], condition: Expr) -> State | None:
        """Return the prover's least solution, if the checker finds none before it."""
        ir = IR(names, (), {}, (Mode((), ()),), False)
        oracle = Oracle(ir, self.budget, has_products=self._has_products)
        if (position := _position(names, oracle.least(condition))) is None:
            return None
        solve = decide_with_products if self._has_products else decide
        natural = all_of((ir.naturals, condition))
        return position if is_least(names, position, natural, solve, self.budget) else None

    def _at(self, position: State | None, *, is_least: bool) -> Difference | None:
        """Return the difference at a position, if it is a start and the two proofs give one."""
        if position is None or not self.pair.is_start(position):
            return None
        outcomes, values = [], []
        for problem, proof in zip(self.pair.problems, self.proofs, strict=True):
            state = problem.runner.start(position)
            if isinstance(proof, Proof):
                outcomes.append(proof.pattern.at(dict(zip(proof.ir.position, state, strict=False))))
            elif isinstance(proof, ValueProof):
                if (value := proved_value(proof, state, self.budget)) is None:
                    return None
                values.append(value)
                outcomes.append(Outcome.WIN if value else Outcome.LOSS)
            elif found := proved_move(proof, state, self.budget):
                outcomes.append(found[0])
        if len(set(values if self.pair.wants_values else outcomes)) < 2:
            return None
        shown = tuple(values) if self.pair.wants_values else None
        return Difference(position, Standing.PROVED, is_least, tuple(outcomes), shown)

    def _of_numbers(self) -> Iterator[Agreement | Difference]:
        pair, names = self.pair, self.pair.names
        stated = [it for it in self.proofs if isinstance(it, Proof | ValueProof)]
        covered = all_of(pair.shared(side, proof.starts) for side, proof in enumerate(stated))
        if self._decide(names, all_of((pair.starts, negate(covered)))) is not None:
            raise NoProofError("the proofs do not cover all the starts")
        differs = self._differs(*stated)
        for starts in dict.fromkeys((pair.starts, pair.exact_starts)):
            if starts is None:
                break
            if (position := self._decide(names, condition := all_of((starts, differs)))) is None:
                yield self._same
                return
            yield from filter(None, [self._at(position, is_least=False)])
            if least := self._at(self._least(names, condition), is_least=True):
                yield least
                return
        raise NoProofError("`where` is not linear, and the games differ outside it")

    def _differs(self, *proofs: Proof | ValueProof) -> Expr:
        shared = self.pair.shared
        if self.pair.wants_values:
            valued = (proof for proof in proofs if isinstance(proof, ValueProof))
            return _unequal(*(shared(i, it.start_has(var(VALUE))) for i, it in enumerate(valued)))
        patterns = [
            it.pattern if isinstance(it, Proof) else Pattern(negate(it.start_has(0)))
            for it in proofs
        ]
        sides = (
            [shared(side, pattern.where(outcome)) for side, pattern in enumerate(patterns)]
            for outcome in (Outcome.WIN, Outcome.DRAW)
        )
        return any_of(differ(a, b) for a, b in sides if a != b)

    def _of_sums(self, proofs: Sequence[ValueProof], unequal: Expr) -> Difference | None:
        """Piles below the least one whose values differ agree, so alone it is the least position.

        If it wins in both games, a second pile may cancel its value in one of them.
        """
        if (alone := self._least((ONE_PILE,), unequal)) is None:
            return None
        if found := self._at((alone,), is_least=True):
            return found
        pile = var(ONE_PILE)
        candidates = [
            self._least((ONE_PILE,), differ(*(it.has_value([pile], 0, 0) for it in proofs)))
        ]
        for proof in proofs:
            [value] = values_of_piles(proof, alone, self.budget)
            is_alike = all_of((proof.has_value([pile], 0, value), negate(eq(pile, alone[0]))))
            partner = self._least((ONE_PILE,), is_alike)
            candidates.append(partner and tuple(sorted(filter(None, (*partner, *alone)))))
        tried = sorted(filter(None, candidates), key=sum)
        return next(filter(None, (self._at((piles,), is_least=False) for piles in tried)), None)

    def _of_totals(self) -> Agreement | Difference:
        """Check one game's pattern as a claim about the other. Proofs about piles have no draws."""
        games = [problem.game for problem in self.pair.problems]
        for side in () if self.pair.wants_values else (0, 1):
            proof, other = self.proofs[side], games[1 - side]
            wins = spelled(proof).wins
            claim = wins and renamed_text(wins, games[side].position, other.position)
            if claim is None or getattr(proof, "starts", True) is not True:
                continue
            for check in check_claim(other, claim, self.budget.within(self.budget.seconds / 2)):
                if check.verdict is Verdict.PROVED:
                    return self._same
                if check.counterexample is not None and (
                    found := self._at((check.counterexample,), is_least=check.reason is None)
                ):
                    return found
        raise NoProofError("they are in totals of the piles that could not be related")

    def _of_rows(self) -> Agreement:
        rows = [proof for proof in self.proofs if isinstance(proof, RowProof)]
        if len(rows) < 2 or rows[0].pattern != rows[1].pattern:
            raise NoProofError("patterns of a row are compared only if they are written alike")
        for proof in (proof for proof in rows if proof.order or proof.parity is not None):
            raise NoProofError(f"one holds only for {proof.scope}")
        return self._same


def _unequal(first: Expr, second: Expr) -> Expr:
    """Each condition says that a position has VALUE, and holds of exactly one value."""
    return first != second and all_of((ge(var(VALUE)), first, negate(second)))


def _position(names: Sequence[str], point: Point | None) -> State | None:
    return None if point is None else tuple(point.get(name, 0) for name in names)
