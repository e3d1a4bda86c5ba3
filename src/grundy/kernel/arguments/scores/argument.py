"""Checking a proof of scores, without the code that found it.

Play stays within the invariant and ends. There, no option is worth more than the stated value, a
named one is worth just that, and a state without options has 0. So by induction the values hold.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from grundy.engine.verify import different_rules
from grundy.errors import TooLargeError
from grundy.kernel.arguments.outcomes.equations import Obligation
from grundy.kernel.arguments.scores.score_proof import ScoreProof, read_proof, worth
from grundy.kernel.deciders import decide_with_products
from grundy.kernel.induction_steps import of_ending, of_plays, unplayed
from grundy.lift.problem import Problem
from grundy.limits.budget import Budget
from grundy.logic.conditions import all_of, eq, gt, ne, negate
from grundy.logic.substitution import substitute
from grundy.logic.term_printer import show
from grundy.model.ir import Goto
from grundy.model.json_parts import MalformedError
from grundy.results.verification import Verification
from grundy.rules.definition import Game
from grundy.rules.vocabulary import DRAW

__all__ = ["find_flaw", "verify_scores"]


def verify_scores(
    data: Mapping[str, Any], rules: Game | None, budget: Budget, *, covering: bool = False
) -> Verification:
    try:
        proof, flaw = read_proof(data), None
        if rules is not None and rules.family != "scores":
            flaw = f"the certificate is about scores, and {rules.name} has none"
        elif rules is not None:
            flaw = different_rules(
                proof.constants, proof.ir, problem := Problem(rules, budget, "scores")
            )
            left_out = all_of((proof.ir.naturals, problem.starts, negate(proof.starts)))
            if covering and not flaw and decide_with_products(left_out, budget) is not None:
                flaw = f"the certificate covers only {proof.scope}"
        flaw = flaw or find_flaw(proof, budget)
    except (MalformedError, TooLargeError) as error:
        flaw = str(error)
    if flaw:
        return Verification(False, flaw)
    heading, is_compared = f"{proof.game}({', '.join(proof.ir.position)})", rules is not None
    value = show(proof.value)
    return Verification(True, None, heading, proof.scope, None, None, is_compared, "score", value)


def find_flaw(proof: ScoreProof, budget: Budget) -> str | None:
    ir = proof.ir
    if ir.misere or ir.blocking > 1:
        return "scores need play without misère and blocking"
    if decide_with_products(all_of((ir.naturals, proof.starts)), budget) is None:
        return "no position is a start"
    for failure, violation, _ in _obligations(proof):
        budget.tick("checking the proof")
        if (point := decide_with_products(violation, budget, ir.initial)) is not None:
            shown = ", ".join(f"{name}={point[name]}" for name in ir.variables if name in point)
            return f"{failure}, at {shown}" if shown else failure
    return None


def _obligations(proof: ScoreProof) -> Iterator[Obligation]:
    ir, terms = proof.ir, proof.terms
    inside = [all_of((ir.naturals, invariant)) for invariant in proof.invariants]
    for failure, violation in (
        ("a start is outside the invariant", negate(proof.invariants[0])),
        ("the stated score is not the one proved", ne(proof.value, terms[0])),
    ):
        at_start = all_of((ir.naturals, proof.starts, substitute(violation, ir.initial)))
        yield Obligation(failure, at_start, 0)
    yield from of_ending(ir, inside, proof.ranks)
    for number, (mode, term, plays) in enumerate(zip(ir.modes, terms, proof.plays, strict=True)):
        violations = [("a state without a move has a score", all_of((unplayed(plays), ne(term))))]
        for move in mode.moves:
            is_option = isinstance(move.target, Goto) or move.target is DRAW
            for failure, violation in (
                ("a move is an error", not is_option),
                ("an option is worth more than the score", gt(worth(ir, terms, move), term)),
                ("the strategy has no move", unplayed(plays)),
            ):
                violations.append((failure, all_of((move.is_legal, violation))))
        missed = of_plays(mode.moves, plays, lambda it: eq(worth(ir, terms, it), term))  # noqa: B023
        violations += [
            ("the strategy's move is not worth the score", violation) for violation in missed
        ]
        yield from (Obligation(why, all_of((inside[number], it)), number) for why, it in violations)
