"""From patterns with named moves to a theorem, in words that are as short as can be proved."""

from contextlib import suppress

from grundy.automata.numeration import BINARY
from grundy.automata.numeration_choice import numeration_for
from grundy.errors import NoProofError
from grundy.induction.short_conditions import Wording, cases
from grundy.kernel.arguments.outcomes.argument import OutcomeArgument
from grundy.kernel.arguments.outcomes.outcome_proof import ModeProof, OutcomeProof, Pattern
from grundy.kernel.theorem import Theorem
from grundy.limits.budget import Budget
from grundy.logic.conditions import differ
from grundy.logic.terms import Expr, is_linear
from grundy.portfolio.goal import Goal
from grundy.prover.oracle import Oracle
from grundy.results.case import Case

__all__ = ["WORDING_FUEL", "as_claimed", "with_strategy", "wording_budget"]

WORDING_FUEL = 2.0


def with_strategy(
    goal: Goal, oracle: Oracle, modes: list[ModeProof], method: str, *, is_worded: bool = True
) -> tuple[Theorem[OutcomeArgument], tuple[Case, ...]]:
    """Return the theorem and the cases of its strategy, or raise NoProofError."""
    game, starts, claim = goal.game, goal.problem.starts, goal.claim
    oracle.budget = goal.budget  # what has been found must not be lost for want of a little fuel
    wording = Wording(oracle, wording_budget(goal), is_literal=not is_worded)
    claimed = claim.readable if claim else None
    if oracle.has_products and claim and claim.lifted:
        claimed = claim.lifted.term
    pattern = as_claimed(oracle, starts, wording.of_starts(modes[0], starts), claimed)
    system = None
    if not (oracle.has_products or is_linear(*pattern)):
        system = numeration_for(*pattern) or BINARY
    parts = tuple(map(wording.of_mode, modes))
    about = game.name, game.constants_text, oracle.ir, starts
    proof = OutcomeProof(*about, pattern, method, parts, system)
    return goal.theorem(OutcomeArgument(proof)), tuple(cases(proof, wording))


def wording_budget(goal: Goal) -> Budget:
    return goal.budget.fueled(min(WORDING_FUEL, goal.horizon / 4))


def as_claimed(oracle: Oracle, starts: Expr, pattern: Pattern, claim: Expr | None) -> Pattern:
    """Return the pattern with the claim as its wins, if the two agree on the starts."""
    with suppress(NoProofError):
        if claim is not None and oracle.find(starts, differ(claim, pattern.wins)) is None:
            return pattern._replace(wins=claim)
    return pattern
