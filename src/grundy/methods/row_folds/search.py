"""Games on a `Row`: finding a pattern in one total, proving it, and playing by it."""

import itertools
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from grundy.automata.decider import decider_for
from grundy.automata.numeration import BINARY
from grundy.kernel.arguments.row_folds.row_obligations import (
    NO_END,
    NO_MOVE,
    SEEN,
    TOTAL,
    WITNESS,
    find_row_flaw,
    mends,
)
from grundy.kernel.arguments.row_folds.row_proof import RowPattern, RowProof
from grundy.limits.budget import Budget
from grundy.methods.row_folds.row_guesses import orders_of, row_patterns
from grundy.model.ir import Fault, Goto
from grundy.model.views.row import LENGTH, RowRules, window
from grundy.prover.oracle import NoProofError
from grundy.results.outcome import Outcome
from grundy.rules.states import Option, State
from grundy.solver.tabulator import Tabulator

__all__ = ["NO_PATTERN", "guess_row", "prove_row", "row_move"]

NO_PATTERN = "no total of the cells or the gaps fits the table"
SAMPLE_SECONDS = 3.0
FEW_ROWS = 60
MAX_PATTERNS = 3


def _samples(tabulator: Tabulator, budget: Budget) -> dict[tuple[int, ...], bool]:
    """Return who wins some short rows; none if one is drawn or too few are known."""
    problem = tabulator.problem

    def starts(rows: Iterable[tuple[int, ...]]) -> list[State]:
        return [(row,) for row in rows if problem.is_start((row,))]

    sides = {0: 1, 1: 20, 2: 10, 3: 6, 4: 4, 5: 3, 6: 2, 7: 2}
    every = [row for n, side in sides.items() for row in itertools.product(range(side), repeat=n)]
    chosen = starts(every)
    if 3 * len(chosen) < len(every):  # perhaps `where` asks for rows that rise
        rising = (itertools.combinations_with_replacement(range(10), n) for n in range(3, 6))
        chosen += starts(itertools.chain(*rising))
    chosen.sort(key=lambda state: sum(state[0]) + len(state[0]))
    outcomes = tabulator.solve([*map(problem.runner.start, chosen)], budget.within(SAMPLE_SECONDS))
    known = {s[0]: o for s, o in zip(chosen, outcomes, strict=True) if o is not Outcome.UNKNOWN}
    if Outcome.DRAW in known.values() or len(known) < FEW_ROWS:
        return {}
    return {row: outcome is Outcome.WIN for row, outcome in known.items()}


def guess_row(tabulator: Tabulator, budget: Budget) -> RowPattern | None:
    game = tabulator.problem.game
    if len(game.position) > 1:
        return None
    return next(row_patterns(wins), None) if (wins := _samples(tabulator, budget)) else None


def prove_row(tabulator: Tabulator, rules: RowRules, budget: Budget) -> RowProof:
    """Try the patterns that fit some short rows, or raise NoProofError."""
    game, failure = tabulator.problem.game, NO_PATTERN
    wins = _samples(tabulator, budget)
    for pattern in itertools.islice(row_patterns(wins), MAX_PATTERNS) if wins else ():
        orders = [pattern.order] if pattern.order else [None, *orders_of(wins)[:1]]
        seen = {len(row) % 2 for row in wins}
        parities = [None, *seen] if len(seen) == 1 else [None]
        for order, parity in itertools.product(orders, parities):
            proof = RowProof(game.name, game.constants_text, rules, pattern, order, 0, False)
            proof = replace(proof, parity=parity)
            changes: dict[str, list[dict[str, Any]]] = {
                NO_END: [{"is_from_left": True}, {"is_by_sum": True}],
                NO_MOVE: [{"shift": -1}, {"shift": 1}],
            }
            while changes.get(flaw := find_row_flaw(proof, budget) or ""):
                proof = replace(proof, **changes[flaw].pop(0))
            if not flaw:
                return proof
            failure = f"a total fits the table, but it could not be ruled out that {flaw}"
    raise NoProofError(failure)


def row_move(proof: RowProof, state: State, budget: Budget) -> tuple[Outcome, Option | None] | None:
    """Return the outcome and a winning move, or None if the proof does not cover the row."""
    cells, modes = state[0], proof.rules.modes
    mode = proof.rules.mode_of(state)
    is_ordered = proof.order is None or proof.order.holds(cells)
    if mode is None or not is_ordered or proof.parity not in (None, len(cells) % 2):
        return None
    if not (total := proof.pattern.total(cells)):
        return Outcome.LOSS, None
    modulus = proof.pattern.modulus
    witness = next(
        place
        for place, share in proof.pattern.shares(cells).items()
        if (share % modulus if modulus else share ^ total < share)
    )
    given = {LENGTH: len(cells), WITNESS: witness, TOTAL: total, **window(cells, witness, SEEN)}
    for it in (it for it in mode.moves if isinstance(it.move.target, Goto)):
        if (found := decider_for(BINARY, budget).solve(mends(proof, it), given)) is not None:
            counters = {counter: found.get(counter, 0) for counter, _ in it.move.loops}
            seen = {LENGTH: len(cells), **window(cells, witness + proof.shift)}
            option = it.option(cells, {**seen, **counters}, modes)
            assert not isinstance(option, Fault)
            return Outcome.WIN, option
    return Outcome.WIN, None
