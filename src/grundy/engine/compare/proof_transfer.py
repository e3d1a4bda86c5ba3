"""Trying the proved pattern of one game on the moves of another, which has no proof of its own.

Let each move of the other game stay within the proof's invariant and lead to a lesser position, by
its sum and then from the left. Take the least position at which the pattern does not follow from
the pattern at its options. By induction the pattern is right for the other game at all lesser
positions, and so it is wrong at this one. If there is no such position, it is right everywhere.
"""

from grundy.engine.compare.pairs import Agreement, Difference, Pair
from grundy.kernel.argument import GameArgument
from grundy.kernel.arguments.outcomes.equations import of_closure
from grundy.kernel.arguments.outcomes.outcome_proof import ModeProof, OutcomeProof, Pattern, Ranks
from grundy.kernel.arguments.outcomes.quantified import equations
from grundy.kernel.deciders import decide
from grundy.kernel.envelope import AUTOMATA
from grundy.kernel.induction_steps import descends
from grundy.kernel.least import is_least
from grundy.kernel.theorem import Theorem
from grundy.logic.arithmetic import add
from grundy.logic.conditions import all_of, any_of, eq, negate
from grundy.logic.substitution import substitute
from grundy.logic.terms import Expr, var
from grundy.model.ir import Goto
from grundy.prover.oracle import Oracle
from grundy.results.outcome import Outcome
from grundy.rules.vocabulary import DRAW

__all__ = ["by_transfer"]

TRANSFERRED = "the proved pattern of one game holds for the other, by induction"


def by_transfer(
    pair: Pair, side: int, theorem: Theorem[GameArgument]
) -> Agreement | Difference | None:
    """Return None where it does not apply: with extra state, draws, or moves that do not fall."""
    budget = pair.budget.within(pair.budget.seconds / 2)
    own, ir = pair.problems[side].game, pair.problems[1 - side].ir
    if ir is None or ir.extras or own.extras or own.passes:
        return None
    if (terms := theorem.argument.terms) is None or terms.derived(Outcome.DRAW) is not False:
        return None

    def there(condition: Expr, names: tuple[str, ...] = own.position) -> Expr:
        return substitute(condition, dict(zip(names, map(var, ir.position), strict=True)))

    mode = ModeProof(
        there(terms.covered), Pattern(there(terms.derived(Outcome.WIN))), Ranks((), ()), {}
    )
    candidate = OutcomeProof(
        "", {}, ir, True, mode.pattern, AUTOMATA, (mode,), ranks_every_move=True
    )
    order = [add(*map(var, ir.position)), *map(var, ir.position)]
    obstacles = [all_of((there(pair.starts, pair.names), negate(mode.invariant)))]
    for _, move in ir.moves():
        is_bad: Expr = move.target is DRAW or of_closure(candidate, move, ir.naturals)
        if isinstance(to := move.target, Goto):
            is_bad = any_of((is_bad, negate(descends(order, [ir.after(x, to) for x in order]))))
        obstacles.append(all_of((mode.invariant, move.is_legal, is_bad)))
    if any(decide(all_of((ir.naturals, it)), budget) is not None for it in obstacles):
        return None
    violations = [
        it.condition for it in equations(candidate) if decide(it.condition, budget) is not None
    ]
    if not violations:
        return Agreement(pair.scope, TRANSFERRED)
    point = Oracle(ir, budget).least(broken := any_of(violations))
    if point is None or not pair.is_start(position := tuple(point[x] for x in ir.position)):
        return None
    # The argument needs the very least, so the prover's word is not enough.
    is_broken = decide(all_of((broken, *map(eq, map(var, ir.position), position))), budget)
    if is_broken is None or not is_least(ir.position, position, broken, decide, budget):
        return None
    outcomes = (Outcome.WIN, Outcome.LOSS)
    if (proved := theorem.argument.outcome_at(position, budget)) is None:
        return None
    is_first_won = (proved is Outcome.WIN) == (side == 0)
    return Difference(
        position, theorem.standing, True, outcomes if is_first_won else outcomes[::-1]
    )
