"""Playing a row by a proof of its fold."""

from grundy.automata.decider import decider_for
from grundy.automata.numeration import BINARY
from grundy.kernel.arguments.row_folds.argument import RowArgument
from grundy.kernel.arguments.row_folds.row_obligations import FOLD, SEEN, WITNESS, cancels
from grundy.kernel.arguments.row_folds.row_proof import RowProof
from grundy.limits.budget import Budget
from grundy.model.ir import Fault, Goto
from grundy.model.views.row import LENGTH, window
from grundy.results.outcome import Outcome
from grundy.rules.vocabulary import Option, State

__all__ = ["row_move"]


def row_move(proof: RowProof, state: State, budget: Budget) -> Option | None:
    """Return a winning move; None at a loss, and at a row that the proof does not cover."""
    if RowArgument(proof).outcome_at(state, budget) is not Outcome.WIN:
        return None
    cells, modes, mode = state[0], proof.rules.modes, proof.rules.mode_of(state)
    assert mode is not None
    fold = proof.pattern.fold(cells)
    modulus = proof.pattern.modulus
    witness = next(
        place
        for place, summand in proof.pattern.summands(cells).items()
        if (summand % modulus if modulus else summand ^ fold < summand)
    )
    given = {LENGTH: len(cells), WITNESS: witness, FOLD: fold, **window(cells, witness, SEEN)}
    for it in (it for it in mode.moves if isinstance(it.move.target, Goto)):
        if (found := decider_for(BINARY, budget).solve(cancels(proof, it), given)) is not None:
            counters = {counter: found.get(counter, 0) for counter, _ in it.move.loops}
            seen = {LENGTH: len(cells), **window(cells, witness + proof.shift)}
            option = it.option(cells, {**seen, **counters}, modes)
            assert not isinstance(option, Fault)
            return option
    return None
