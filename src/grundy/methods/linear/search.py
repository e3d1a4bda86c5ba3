"""Taking turns between the methods of proof, so that none keeps a quick one waiting."""

from collections.abc import Iterator

from grundy.automata.numeration import Numeration
from grundy.automata.numeration_choice import numeration_for
from grundy.guesser.forms import Form
from grundy.induction.pattern_search import Induction
from grundy.induction.reachable import NoPatternError, Reachable
from grundy.kernel.arguments.outcomes.outcome_proof import ModeProof, Pattern
from grundy.limits.budget import OutOfTimeError
from grundy.logic.conditions import negate
from grundy.logic.terms import Expr, is_linear
from grundy.methods.automata.search import AutomatonSearch, Found
from grundy.prover.rank_search import NoRankingError

__all__ = ["Methods"]

LINEAR_SHARE = 0.75
MANY_VARIABLES = 5  # from here on, naming every winning move costs more than automata do


class Methods:
    def __init__(self, reachable: Reachable, claim: Expr | None, chosen: Numeration | None) -> None:
        self.reachable, self.oracle, ir = reachable, reachable.oracle, reachable.ir
        self.claim = claim
        self.patience: float | None = None  # how long a linear proof is still worth waiting for
        required = chosen or numeration_for(*ir.terms)
        if required is None and claim is not None:
            required = numeration_for(claim)
        self.automata = AutomatonSearch(reachable, required, is_chosen=chosen is not None)
        self.linear = Induction(
            reachable, claim if claim is not None and is_linear(claim) else None
        )
        self.linear.is_spent = bool(chosen or ir.nonlinear_move or ir.blocking > 1)
        # One heap with bounded moves is periodic in the end, so digits have nothing to add.
        is_periodic = self.oracle.has_one_bounded_heap and ir.has_bounded_steps
        self.automata.is_spent |= is_periodic and not self.linear.is_spent

    def proofs(self) -> Iterator[list[ModeProof] | Found]:
        """Yield a proof; after one over automata, perhaps a linear one, which has a strategy.

        Raises NoProofError if there is none.
        """
        automata = self.automata
        found = self._of_claim()
        is_small = len(self.reachable.ir.variables) < MANY_VARIABLES
        if not found and is_small and (modes := self._linear(rounds=1)):
            yield modes
            return
        is_first = True
        while not found and not automata.is_spent and (is_first or automata.is_promising):
            found, is_first = automata.advance(), False
        while not (found or is_small or self.linear.is_spent):
            if modes := self._linear(is_deferred=True):
                yield modes
                return
            if self.linear.pending and (proof := automata.try_formulas(self.linear.pending)):
                found = Found(proof, self._as_form(self.linear.pending))
        if found:
            yield found
        if modes := self._linear(seconds=self.patience):
            yield modes
        elif not found:
            yield self._by_larger_tables()

    def _as_form(self, patterns: list[Pattern]) -> Form | None:
        is_plain = (
            len(patterns) == 1 and patterns[0].draws is False and not self.reachable.ir.initial
        )
        return Form(negate(patterns[0].wins)) if is_plain else None

    def _of_claim(self) -> Found | None:
        ir, claim = self.reachable.ir, self.claim
        if claim is None or len(ir.modes) > 1 or ir.initial or self.automata.is_spent:
            return None
        if is_linear(claim) and len(ir.variables) < MANY_VARIABLES and not self.linear.is_spent:
            return None
        proof = self.automata.try_formulas([Pattern(claim)])
        return Found(proof) if proof else None

    def _linear(
        self, rounds: int | None = None, seconds: float | None = None, *, is_deferred: bool = False
    ) -> list[ModeProof] | None:
        whole, modes = self.oracle.budget, None
        share = 1 if self.automata.is_spent else LINEAR_SHARE
        self.oracle.budget = whole.within(min(share * whole.seconds, seconds or whole.seconds))
        try:
            while not (modes or self.linear.is_spent or self.linear.rounds == rounds):
                modes = self.linear.advance(is_deferred=is_deferred)
                if self.linear.pending:
                    break
        finally:
            self.oracle.budget = whole
        return modes

    def _by_larger_tables(self) -> Found:
        linear, automata = self.linear, self.automata
        if isinstance(linear.failure, NoRankingError):  # the pattern is known; digits add nothing
            raise linear.failure
        try:
            if linear.stuck and (proof := automata.try_formulas(linear.stuck)):
                return Found(proof)
            while not automata.is_spent:
                if found := automata.advance():
                    return found
        except OutOfTimeError:
            if isinstance(linear.failure, NoPatternError) and isinstance(
                automata.failure, NoPatternError
            ):
                raise
        raise automata.failure if isinstance(linear.failure, NoPatternError) else linear.failure
