"""Comparing a claim with proved scores."""

from grundy.engine.counterexamples import Counterexample, Refuter
from grundy.kernel.arguments.scores.score_proof import ScoreProof
from grundy.kernel.deciders import decide_with_products
from grundy.lift.problem import Problem
from grundy.lift.statements import Statement
from grundy.limits.budget import Budget
from grundy.logic.conditions import all_of, any_of, differ, gt, ne
from grundy.prover.oracle import NoProofError, Oracle
from grundy.rules.states import State

__all__ = ["score_counterexample"]


def score_counterexample(
    problem: Problem, proof: ScoreProof, claim: Statement, budget: Budget
) -> Counterexample | None:
    """Return None if the checker agrees that the claim is right, or raise NoProofError."""

    def truth(position: State) -> int:
        score = proof.of_start(position)
        return score if claim.is_number else score > 0

    if claim.lifted is None:
        raise NoProofError("the claim cannot be followed for all positions at once")
    term, doubt = claim.lifted
    is_wrong = ne(term, proof.value) if claim.is_number else differ(term, gt(proof.value, 0))
    oracle = Oracle(proof.ir, budget, has_products=True)
    refuter = Refuter(claim, oracle, decide_with_products, truth, problem.is_start)
    return refuter.counterexample(all_of((proof.starts, any_of((doubt, is_wrong)))), doubt)
