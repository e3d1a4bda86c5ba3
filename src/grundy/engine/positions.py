"""Answers at single positions: from a proof, by exact search, or from a conjecture."""

from dataclasses import replace
from typing import Any

from grundy.automata.decider import decider_for
from grundy.automata.sets import NotAutomaticError
from grundy.engine.exact_search import searched
from grundy.engine.moves_text import (
    action_text,
    as_asked,
    change_text,
    has_first_extras,
    move_value,
    place_text,
)
from grundy.errors import GrundyError, TooLargeError, shorten
from grundy.kernel.arguments.bounded.argument import CutProof
from grundy.kernel.arguments.heap_folds.heap_proof import HeapProof
from grundy.kernel.arguments.nim_values.value_proof import ValueProof
from grundy.kernel.arguments.outcomes.outcome_proof import AUTOMATA, Pattern, Proof
from grundy.kernel.arguments.outcomes.quantified import is_good
from grundy.kernel.arguments.row_folds.row_proof import RowPattern, RowProof
from grundy.kernel.arguments.word_dfa.word_proof import WordProof
from grundy.kernel.certificate import AnyProof
from grundy.lift.problem import Problem
from grundy.limits.budget import Budget, OutOfTimeError
from grundy.logic.conditions import all_of
from grundy.logic.evaluation import Point, evaluate
from grundy.methods.heap_folds.search import heap_move
from grundy.methods.nim_values.play import lowered, proved_value
from grundy.methods.row_folds.search import row_move
from grundy.methods.word_dfa.search import word_move, word_outcome
from grundy.model.ir import Fault
from grundy.prover.oracle import NoProofError
from grundy.results.answer import Answer
from grundy.results.outcome import Outcome
from grundy.results.standing import Standing
from grundy.rules.states import Option, ShapeError, State
from grundy.solver.tabulator import Tabulator
from grundy.solver.timed import HUGE, HUGE_OPTIONS, SETBACKS

__all__ = [
    "HUGE",
    "HUGE_OPTIONS",
    "TOO_MUCH",
    "answer_at",
    "by_proof",
    "by_search",
    "found_option",
    "guessed",
    "noting",
    "proved_move",
    "read_state",
]

MOVE_SECONDS = 3.0
NO_MOVE = "finding the move is too large a task"
TOO_MUCH = (*SETBACKS, NoProofError, NotAutomaticError)
"""Each leaves a question about one position open, and is no fault of the input."""


def read_state(problem: Problem, given: Any) -> State:
    """Return the state that a user means: a number, coordinates with any extra state, or piles."""
    try:
        return problem.runner.reader.given(given)
    except ShapeError as error:
        raise GrundyError(
            f"{shorten(given)} is not a position of {problem.game.heading}: {error.problem}"
        ) from None


def noting(answer: Answer, note: str, *, is_first: bool = False) -> Answer:
    notes = (note, answer.note) if is_first else (answer.note, note)
    return replace(answer, note="; ".join(filter(None, notes)))


def answer_at(
    problem: Problem,
    state: State,
    outcome: Outcome,
    standing: Standing,
    move: Option | None,
    note: str | None = None,
    value: int | None = None,
) -> Answer:
    game = problem.game
    is_known = outcome is not Outcome.UNKNOWN  # `where` may be slow at a huge position
    if is_known and has_first_extras(game, state) and not problem.is_start(state):
        note = "; ".join(filter(None, (note, "not a starting position")))
    if game.blocking > 1 and move is not None:
        note = "; ".join(filter(None, (note, "if this move is forbidden, another is as good")))
    return Answer(
        as_asked(game, state),
        outcome,
        standing,
        move_value(game, move),
        note,
        place_text(game, state),
        action_text(game, move),
        value,
        change_text(game, state, move),
    )


def proved_move(
    proof: AnyProof, state: State, budget: Budget
) -> tuple[Outcome, Option | None] | None:
    """Return the outcome and the strategy's move, or None if the proof does not cover `state`."""
    if isinstance(proof, CutProof):
        found = (flat := proof.cut.flat(state)) and proved_move(proof.flat, flat, budget)
        if not found or found[0] is Outcome.DRAW:
            return None
        return found[0], found[1] and proof.cut.real(found[1])
    if isinstance(proof, WordProof):  # its move needs the rules: see `by_proof`
        return None if (known := word_outcome(proof, state)) is Outcome.UNKNOWN else (known, None)
    if isinstance(proof, RowProof):
        return row_move(proof, state, budget)
    if isinstance(proof, HeapProof):
        return heap_move(proof, state, budget)
    if isinstance(proof, ValueProof):
        if (value := proved_value(proof, state, budget)) is None:
            return None
        return (Outcome.WIN, lowered(proof, state, 0, budget)) if value else (Outcome.LOSS, None)
    if (place := proof.ir.locate(state)) is None:
        return None
    mode, point = place
    if not evaluate(proof.modes[mode].invariant, point):
        return None
    outcome = proof.modes[mode].pattern.at(point)
    if proof.method == AUTOMATA:
        if min(point.values()) < 0:
            return None
        is_lost = outcome is Outcome.LOSS
        return outcome, None if is_lost else found_option(proof, mode, point, outcome, budget)
    for play in () if outcome is Outcome.LOSS else proof.modes[mode].strategy[outcome]:
        if evaluate(play.when, point):
            move = (
                proof.ir.modes[mode]
                .moves[play.move]
                .choosing([evaluate(c, point) for c in play.counters])
            )
            option = proof.ir.option(move.target, point)
            assert not isinstance(option, Fault)
            return outcome, option
    return outcome, None


def found_option(
    proof: Proof, mode: int, point: Point, outcome: Outcome, budget: Budget
) -> Option | None:
    """Return an option that keeps `outcome`, by running the automaton of the good moves."""
    assert proof.numeration
    for move in proof.ir.modes[mode].moves:
        if not isinstance(move.target, Fault):
            goal = all_of((move.is_legal, is_good(proof, mode, move.target, outcome)))
            if (found := decider_for(proof.numeration, budget).solve(goal, point)) is not None:
                option = proof.ir.option(move.target, {**{k: 0 for k, _ in move.loops}, **found})
                assert not isinstance(option, Fault)
                return option
    return None


def by_proof(problem: Problem, proof: AnyProof, state: State, budget: Budget) -> Answer | None:
    try:
        found = proved_move(proof, state, budget)
    except TooLargeError:
        if not isinstance(proof, Proof) or proof.method != AUTOMATA:
            return None
        mode, point = proof.ir.locate(state) or (0, {})
        outcome = proof.modes[mode].pattern.at(point)
        return answer_at(problem, state, outcome, Standing.PROVED, None, NO_MOVE)
    if found and isinstance(proof, WordProof):
        try:
            found = found[0], word_move(problem, proof, state, budget.within(MOVE_SECONDS))
        except OutOfTimeError:
            return answer_at(problem, state, found[0], Standing.PROVED, None, NO_MOVE)
    value = proved_value(proof, state, budget) if isinstance(proof, ValueProof) else None
    return found and answer_at(problem, state, found[0], Standing.PROVED, found[1], value=value)


def guessed(problem: Problem, pattern: Pattern | RowPattern | None, state: State) -> Outcome | None:
    """Return what a conjecture says of a state; it speaks only of starts."""
    names = problem.game.position
    if pattern is None or not has_first_extras(problem.game, state) or not problem.is_start(state):
        return None
    if isinstance(pattern, RowPattern):
        return Outcome.WIN if pattern.total(state[0]) else Outcome.LOSS
    return pattern.at(dict(zip(names, state, strict=False)))


def by_search(tabulator: Tabulator, state: State, budget: Budget) -> Answer | None:
    """Return the exact answer, or None if the position is too large for the budget."""
    if (found := searched(tabulator, state, budget)) is None:
        return None
    outcome, move, value = found
    return answer_at(tabulator.problem, state, outcome, Standing.COMPUTED, move, value=value)
