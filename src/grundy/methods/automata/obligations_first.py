"""Proving a pattern over automata.

Its obligations are decidable as they stand, so only the ranking has to be found.
"""

from collections.abc import Sequence
from dataclasses import replace

from grundy.automata.decider import decider_for
from grundy.automata.numeration import Numeration
from grundy.errors import NoProofError
from grundy.kernel.arguments.outcomes.outcome_proof import (
    ModeProof,
    OutcomeProof,
    Pattern,
    Ranks,
    Strategy,
)
from grundy.kernel.arguments.outcomes.quantified import equations
from grundy.kernel.envelope import AUTOMATA
from grundy.logic.conditions import all_of, any_of, ge, negate
from grundy.logic.quantifiers import exists
from grundy.logic.terms import Expr, var
from grundy.prover.move_conditions import BrokenError, Equations
from grundy.prover.oracle import Oracle
from grundy.prover.pattern_prover import Prover
from grundy.prover.rank_search import BestPlay
from grundy.results.outcome import Outcome

__all__ = ["prove_by_automata"]


def prove_by_automata(
    prover: Prover, patterns: Sequence[Pattern], system: Numeration, states: int | None = None
) -> OutcomeProof:
    """Return a proof that still lacks its statement.

    Raises BrokenError if a pattern is wrong, and TooLargeError past that many `states`.
    """
    oracle, ir = prover.oracle, prover.oracle.ir
    unranked = (
        ModeProof(*pair, Ranks((), ()), {})
        for pair in zip(prover.invariants, patterns, strict=True)
    )
    proof = OutcomeProof("", {}, ir, True, Pattern(False), AUTOMATA, tuple(unranked), system, True)
    for it in equations(proof):
        if (point := decider_for(system, oracle.budget, states).solve(it.condition)) is not None:
            raise BrokenError(it.mode, dict.fromkeys(ir.variables, 0) | dict(point))
    if (ranks := prover.ranks_of_every_move) is None:
        if ir.blocking > 1:
            raise NoProofError("the pattern fits the moves, but play is not shown to end")
        if (key := (system, *patterns)) not in prover.rankings:
            unranked_play = Equations(ir, prover.invariants, patterns)
            prover.rankings[key] = BestPlay(
                Oracle(ir, oracle.budget, system), unranked_play, _some_move
            )
        ranks, _ = prover.rankings[key].resume(oracle.budget)
        proof = replace(proof, ranks_every_move=False)
    modes = (replace(mode, ranks=rank) for mode, rank in zip(proof.modes, ranks, strict=True))
    return replace(proof, modes=tuple(modes))


def _some_move(oracle: Oracle, ranked: Equations, mode: int) -> Strategy:
    """Name no moves, but raise BrokenError at a win that has none on which the ranking falls."""
    moves = oracle.ir.modes[mode].moves

    def some(conditions: Sequence[Expr]) -> Expr:
        pairs = zip(moves, conditions, strict=True)
        return any_of(exists((k for k, _ in move.loops), condition) for move, condition in pairs)

    served = some([ranked.serves(mode, move, Outcome.WIN) for move in moves])
    has_move = not oracle.ir.misere or some([move.is_legal for move in moves])
    natural = all_of(ge(var(name)) for name in oracle.ir.initial)
    wins = ranked.states(mode, Outcome.WIN)
    if (point := oracle.find(wins, natural, has_move, negate(served))) is not None:
        raise BrokenError(mode, point)
    return {}
