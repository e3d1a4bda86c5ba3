"""Trying the proved pattern of one game on the moves of another, which has no proof of its own."""

from dataclasses import replace

from grundy.engine.compare.pairs import Agreement, Difference, Pair
from grundy.kernel.argument import GameArgument
from grundy.kernel.arguments.comparisons.transfer import TransferArgument
from grundy.kernel.theorem import Flaw, Theorem, check
from grundy.logic.conditions import any_of
from grundy.logic.substitution import substitute
from grundy.logic.terms import var
from grundy.prover.oracle import Oracle
from grundy.results.outcome import Outcome

__all__ = ["by_transfer"]

TRANSFERRED = "the proved pattern of one game holds for the other, by induction"


def by_transfer(
    pair: Pair, side: int, theorem: Theorem[GameArgument]
) -> Agreement | Difference | None:
    """Return None where it does not apply: with extra state, draws, or moves that do not fall."""
    budget = pair.budget.within(pair.budget.seconds / 2)
    own, ir = pair.problems[side].game, pair.problems[1 - side].ir
    if ir is None or own.extras or own.passes or theorem.argument.terms is None:
        return None
    starts = substitute(pair.starts, dict(zip(pair.names, map(var, ir.position), strict=True)))
    argument = TransferArgument(theorem, ir, starts)
    if not isinstance(found := check(argument, budget), Flaw):
        return Agreement.by(found, pair.scope, TRANSFERRED)
    if found.obligation != "agrees":
        return None
    possible = (it for it in argument.violations if argument.solve(it, budget) is not None)
    point = Oracle(ir, budget).least(any_of(possible))
    if point is None or not pair.is_start(position := tuple(point[x] for x in ir.position)):
        return None
    if isinstance(found := check(replace(argument, first_difference=position), budget), Flaw):
        return None
    is_first_won = (theorem.argument.outcome_at(position, budget) is Outcome.WIN) == (side == 0)
    outcomes = (Outcome.WIN, Outcome.LOSS) if is_first_won else (Outcome.LOSS, Outcome.WIN)
    return Difference(position, found.standing, True, outcomes, trusts=found.trusts)
