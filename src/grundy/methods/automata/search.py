"""The search for an automaton: first the formulas that others offer, then ever larger tables."""

from dataclasses import replace

from grundy.automata.numeration_choice import can_read, numeration_for
from grundy.errors import NoProofError, NotAutomaticError
from grundy.guesser.fit import MAX_LENGTH
from grundy.guesser.forms import Form
from grundy.induction.reachable import NO_PATTERN, Reachable, reachable_from
from grundy.induction.strategy_proof import as_claimed
from grundy.kernel.arguments.outcomes.argument import OutcomeArgument
from grundy.kernel.arguments.outcomes.outcome_proof import Pattern
from grundy.limits.budget import Budget
from grundy.logic.conditions import negate
from grundy.logic.quantifiers import relations_in
from grundy.logic.terms import Expr, is_linear
from grundy.methods.automata.attempts import Attempts
from grundy.methods.automata.learner import Found, Learner
from grundy.methods.automata.play import AutomataProved
from grundy.methods.automata.statement import automatic_statement
from grundy.portfolio.evidence import Samples, first_side
from grundy.portfolio.goal import Goal
from grundy.portfolio.method import NoPatternError, Search
from grundy.prover.oracle import Oracle

__all__ = ["AutomatonSearch"]

STRATEGY_FUEL = 6.0
MAX_SAMPLED_VARIABLES = 4
FAVOURED_SHARE = 1 / 4  # of the horizon, for a table whose digits are known


class AutomatonSearch(Search):
    """With `is_claim_first`, the claim is tried here before it is tried in linear arithmetic."""

    def __init__(
        self, goal: Goal, starts: Expr, *, is_claim_first: bool, is_fallback: bool
    ) -> None:
        self.goal, self.starts, self.is_fallback = goal, starts, is_fallback
        self._claim = goal.claim.readable if goal.claim else None
        self._is_claim_due = is_claim_first
        self._learner: Learner | None = None
        self._is_postponed = False

    @property
    def _has_offer(self) -> bool:
        return self._is_claim_due or bool(self._learner and self._learner.reachable.guesses)

    @property
    def cost(self) -> float:  # type: ignore[override]
        if self._has_offer:
            return 5
        return 20 if self._learner is None or self._learner.is_promising else 40

    @property
    def is_long_shot(self) -> bool:  # type: ignore[override]
        return self._is_postponed and not self._has_offer

    @property
    def is_spent(self) -> bool:  # type: ignore[override]
        if (learner := self._learner) is None:
            return False
        return learner.reachable.is_settled or (learner.is_spent and not self._has_offer)

    def resume(self, budget: Budget) -> AutomataProved | None:
        try:
            return self._step(budget)
        except NotAutomaticError as error:
            problem = self.goal.problem
            if problem.ir and (move := problem.ir.nonlinear_move):
                raise NoProofError(problem.not_provable(move, error)) from None
            raise
        finally:
            if self._learner:
                self.failure = self._learner.attempts.failure or _no_pattern(self._learner)

    def _step(self, budget: Budget) -> AutomataProved | None:
        goal, reachable = self.goal, reachable_from(self.goal, self.starts, budget)
        learner = self._learner = self._learner or self._new_learner(reachable)
        if self._is_claim_due:
            found = _by_formulas(learner, self._claimed(reachable, budget))
            self._is_claim_due = False
        elif reachable.guesses:
            found = _by_formulas(learner, reachable.guesses[0])
            del reachable.guesses[0]
        else:
            found = learner.advance(budget, self.ration(self._usual_fuel(learner)))
            self.needs = learner.needs
            self._is_postponed = learner.is_unusual or self.needs > self._usual_fuel(learner)
        return found and _proved(goal, reachable.oracle, found, self._claim)

    def _usual_fuel(self, learner: Learner) -> float:
        if learner.favoured:
            return max(self.goal.table_fuel, FAVOURED_SHARE * self.goal.horizon)
        return self.goal.table_fuel

    def _new_learner(self, reachable: Reachable) -> Learner:
        if min(reachable.ir.initial.values(), default=0) < 0:
            raise NoPatternError(NO_PATTERN)
        required = self.goal.numeration or numeration_for(*reachable.ir.terms)
        if required is None and self._claim is not None:
            required = numeration_for(self._claim)
        return Learner(Attempts(reachable, required), is_chosen=self.goal.numeration is not None)

    def _claimed(self, reachable: Reachable, budget: Budget) -> list[Pattern] | None:
        """Return the claim, with what a small table says of the states that are no starts."""
        ir, claim = reachable.ir, self._claim
        assert claim is not None
        box = (range(2 * first_side(len(ir.variables))),) * len(ir.variables)
        if len(ir.modes) == 1 and not ir.initial and reachable.invariants == [self.starts]:
            return [Pattern(claim)]
        if len(box) > MAX_SAMPLED_VARIABLES:
            return [Pattern(claim)] * len(ir.modes)
        codes, patterns = reachable.table(box, budget, is_sample=True), []
        budget.check()
        hints = [self.starts, *(move.guard for _, move in ir.moves())]
        for mode in range(len(ir.modes)):
            sample = Samples.of(ir.variables, box, codes[..., mode])
            wins = sample.patched(claim, hints, budget)
            if wins is None:
                pattern = sample.guess(hints, budget)
            else:
                pattern = sample.with_wins(wins, hints, budget, MAX_LENGTH)
            if pattern is None:
                return None
            patterns.append(pattern)
        return patterns


def _no_pattern(learner: Learner) -> NoPatternError:
    if not learner.growing_size:
        return NoPatternError(NO_PATTERN)
    return NoPatternError(
        "no short formula was found that fits the table, and the automata that do keep growing "
        f"with it ({learner.growing_size:,} states)"
    )


def _by_formulas(learner: Learner, patterns: list[Pattern] | None) -> Found | None:
    if patterns is None or (proof := learner.attempts.of_formulas(patterns)) is None:
        return None
    is_plain = len(patterns) == 1 and patterns[0].draws is False and not learner.ir.initial
    return Found(proof, Form(negate(patterns[0].wins)) if is_plain else None)


def _proved(goal: Goal, oracle: Oracle, found: Found, claim: Expr | None) -> AutomataProved:
    game, starts = goal.game, goal.problem.starts
    proof = replace(found.proof, game=game.name, constants=game.constants_text, starts=starts)
    assert proof.numeration
    if found.form:
        pattern, words = Pattern(negate(found.form.losses)), found.form.words
    else:
        pattern, words = automatic_statement(
            proof, goal.budget, is_plain=claim is not None, is_irrational=found.is_irrational
        )
    oracle.numeration, oracle.budget = proof.numeration, goal.budget
    if claim is not None and can_read(proof.numeration, claim):
        pattern = as_claimed(oracle, starts, pattern, claim)
    theorem = goal.theorem(OutcomeArgument(replace(proof, pattern=pattern)))
    # A linear proof would add a strategy, and perhaps a formula.
    if relations_in(*pattern):
        patience = 0 if found.is_irrational or words else goal.horizon / 2
    else:
        patience = STRATEGY_FUEL if is_linear(*pattern) else 0
    return AutomataProved(theorem, (), words, patience)
