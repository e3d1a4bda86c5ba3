"""The argument for who wins any number of piles, from a few folds over them."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

from grundy.errors import NoProofError
from grundy.kernel.argument import NOT_FOLLOWED, Entailment, Formulas, GameArgument, Obligation
from grundy.kernel.arguments.heap_folds.heap_json import read_totals, totals_json
from grundy.kernel.arguments.heap_folds.heap_obligations import (
    fact_violations,
    misstated,
    pattern_violations,
    progress_violations,
)
from grundy.kernel.arguments.heap_folds.heap_proof import (
    HeapProof,
    NotCountedError,
    counted_piles,
    fold_of,
    some_pile,
)
from grundy.kernel.domains import Domain
from grundy.kernel.envelope import envelope
from grundy.kernel.lifted_game import Claim, LiftedGame, different_rules
from grundy.kernel.trust import PERIODICITY, rely_on
from grundy.limits.budget import Budget
from grundy.logic.arithmetic import add, ite
from grundy.logic.conditions import all_of, any_of, choose, gt, ne, negate
from grundy.logic.evaluation import evaluate
from grundy.logic.substitution import substitute
from grundy.logic.term_printer import show
from grundy.logic.terms import Expr, names_in, var
from grundy.model.json_parts import Part
from grundy.model.views.heaps import HeapRules, read_heap_rules
from grundy.results.outcome import Outcome
from grundy.results.standing import Certificate
from grundy.rules.vocabulary import State

__all__ = ["HeapArgument", "stated_as"]


@dataclass(frozen=True)
class HeapArgument(GameArgument):
    """The facts hold of no piles and survive one more, so they hold of every collection.

    A state is some picked piles and a rest of which only the facts are known; that covers every
    move. A winning move may use only piles that must exist: one of a class whose count is positive,
    one at which a `max` or `min` is reached, or one that has the top bit of an xor. The rank falls
    on every move.
    """

    proof: HeapProof
    domain = Domain.OUTCOME
    failures: ClassVar[Mapping[str, str]] = {
        "classes": "the classes overlap, or miss a size",
        "natural-terms": "a rank, a total or the extra state can be negative",
        "no-blocking": "blocking is not counted",
        "facts-of-none": "the facts do not hold of no piles",
        "facts-of-more": "the facts do not hold of all piles",
        "no-error": "a move may be an error",
        "ranked": "the rank does not fall on a move",
        "loss-options": "a loss has an option that is not a win",
        "win-served": "a win has no winning move",
        "misere-win-served": "a win has no winning move",
        "misere-loss-served": "a loss has no move",
        "stated-wins": "the stated wins are not those proved",
        "counted": "a fold or a rank does not follow from the folds that are kept",
    }

    def write(self) -> Certificate:
        return envelope("totals", self.proof, show(self.proof.starts)) | totals_json(self.proof)

    @classmethod
    def read(cls, certificate: Certificate) -> Self:
        return cls(read_totals(Part(dict(certificate), "", {})))

    def obligations(self, budget: Budget) -> Iterator[Obligation]:
        rely_on(PERIODICITY)
        try:
            for name, violation in self._violations():
                yield Obligation(name, violation)
        except NotCountedError:
            yield Obligation("counted", True)

    def _violations(self) -> Iterator[tuple[str, Expr]]:
        proof, summary, ir = self.proof, self.proof.summary, self.proof.rules.ir
        members = add(*(ite(sizes, 1, 0) for sizes in summary.classes))
        yield "classes", some_pile(ne(members, 1)) is not None
        folded = (fold.terms[0] for fold in summary.further)
        terms = [proof.rank, *folded, *proof.weights.values(), *ir.initial.values()]
        yield "natural-terms", any(some_pile(gt(0, term)) is not None for term in terms)
        yield "no-blocking", ir.blocking > 1
        of_none, of_more = fact_violations(summary, proof.facts, proof.facts)
        yield "facts-of-none", of_none
        yield "facts-of-more", of_more
        yield from progress_violations(proof)
        yield from pattern_violations(proof)
        yield "stated-wins", misstated(proof)

    @property
    def position(self) -> tuple[str, ...]:
        return self.proof.rules.ir.position

    @property
    def formulas(self) -> Formulas:
        return Formulas(None, self.proof.text(self.proof.wins))

    def outcome_at(self, state: State, budget: Budget) -> Outcome | None:
        proof, ir = self.proof, self.proof.rules.ir
        if (place := ir.locate(state)) is None:
            return None
        point = {name: place[1][name] for name in ir.initial}
        if min((*point.values(), *state[0]), default=0) < 0:
            return None
        sizes, counts = counted_piles(state[0])
        seen = tuple(int(fold_of(it, sizes, counts[None])[0]) for it in proof.summary.folds)
        for name in names_in(proof.modes[place[0]]) & proof.folds.keys():
            point[name] = evaluate(proof.summary.fold(seen, proof.folds[name]), {})
        return Outcome.WIN if evaluate(proof.modes[place[0]], point) else Outcome.LOSS

    def mismatch(self, game: LiftedGame) -> str | None:
        proof, own = self.proof, game.view(HeapRules)
        return different_rules(game, proof.constants, proof.rules, own, read_heap_rules)

    def gap(self, game: LiftedGame, budget: Budget) -> str | None:
        return None if self.proof.starts is True else f"the certificate covers only {self.scope}"

    def claim_gap(self, game: LiftedGame, budget: Budget) -> str | None:
        return None

    def entailment(
        self, claim: Claim, game: LiftedGame, exceptions: Sequence[State], budget: Budget
    ) -> Entailment:
        if claim.is_number or claim.in_folds is None:
            raise NoProofError(NOT_FOLLOWED)
        if (stated := stated_as(self.proof, claim, game.wheres)) is None:
            members = "cells that are not 0" if self.proof.rules.is_row else "piles"
            raise NoProofError(f"it does not plainly depend only on totals of the {members}")
        return Entailment(stated.scope, misstated(stated))


def stated_as(proof: HeapProof, claim: Claim, wheres: Sequence[Claim]) -> HeapProof | None:
    """Return the proof with the claim as its statement, or None if that is not in folds.

    A `where` that is not in folds is left out, so more positions are covered.
    """
    folds = dict(proof.folds)

    def adopted(statement: Claim) -> list[Expr] | None:
        """Return its term and its doubt, in the names of `folds`."""
        if statement.in_totals is None:
            return None
        terms, own = statement.in_totals
        for fold in own.values():
            if fold not in folds.values():
                free = (f"_loop_stated{number}" for number in itertools.count(len(folds)))
                folds[next(name for name in free if name not in folds)] = fold
        names = {fold: name for name, fold in folds.items()}
        renamed = {old: var(names[fold]) for old, fold in own.items()}
        return [substitute(term, renamed) for term in terms]

    if (claimed := adopted(claim)) is None:
        return None
    starts = all_of(any_of(found) for where in wheres if (found := adopted(where)))
    proved = substitute(proof.modes[0], proof.rules.ir.initial)
    wins = choose(claimed[1], negate(proved), claimed[0])  # a doubt counts against it
    return replace(proof, folds=folds, wins=wins, starts=starts)
