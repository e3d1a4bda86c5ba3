"""The value of a state under a proof of nim-values, and a move to any smaller value."""

from collections.abc import Iterator, Sequence

import numpy as np

from grundy.automata.decider import decider_for
from grundy.automata.numeration import BINARY
from grundy.kernel.arguments.nim_values.mex import has_option_of
from grundy.kernel.arguments.nim_values.value_proof import GUY_AND_SMITH, VALUE, ValueProof
from grundy.kernel.arguments.outcomes.outcome_proof import PRODUCTS
from grundy.limits.budget import Budget
from grundy.logic.arrays import values
from grundy.logic.evaluation import Point, evaluate
from grundy.logic.terms import var
from grundy.model.ir import Fault, parts_of
from grundy.model.views.heaps import gathered
from grundy.model.views.octal_form import LEFT, leaves, octal_form
from grundy.rules.runner import MAX_OPTIONS
from grundy.rules.states import Option, State

__all__ = ["lowered", "proved_value", "values_of_piles"]


def _value(proof: ValueProof, mode: int, point: Point, budget: Budget) -> int:
    if proof.table is not None:
        return int(proof.table.at([point[name] for name in proof.ir.variables], mode))
    if proof.method == PRODUCTS and proof.formula is not None:
        return evaluate(proof.formula, point)
    assert proof.numeration
    graph = proof.graphs[mode].automaton.named([*proof.ir.variables, VALUE])
    found = decider_for(proof.numeration, budget).sets.member(graph, point)
    assert found is not None
    return found[VALUE]


def values_of_piles(proof: ValueProof, piles: Sequence[int], budget: Budget) -> list[int]:
    [name] = proof.ir.variables
    if proof.table is not None:
        [start], [period] = proof.table.starts, proof.table.periods
        listed = proof.table.values[:, 0].tolist()
        return [listed[p if p < start else start + (p - start) % period] for p in piles]
    if proof.formula is not None and piles:
        column = np.array(piles, dtype=np.int64 if max(piles) < 1 << 62 else object)
        found: list[int] = values(proof.formula, {name: column}).tolist()
        return found
    known = {p: _value(proof, 0, {name: p}, budget) for p in set(piles)}
    return [known[p] for p in piles]


def proved_value(proof: ValueProof, state: State, budget: Budget) -> int | None:
    """Return None if the proof does not cover the state."""
    if proof.reduction:
        return gathered("xor", values_of_piles(proof, proof.reduction.piles(state), budget))
    place = proof.ir.locate(state)
    if (
        place is None
        or min(place[1].values()) < 0
        or not evaluate(proof.invariants[place[0]], place[1])
    ):
        return None
    return _value(proof, *place, budget)


def lowered(proof: ValueProof, state: State, wanted: int, budget: Budget) -> Option:
    """Return an option with the `wanted` value, which is less than that of the state."""
    if proof.reduction:
        own = values_of_piles(proof, piles := proof.reduction.piles(state), budget)
        change = gathered("xor", own) ^ wanted
        place = next(i for i, value in enumerate(own) if value ^ change < value)
        pile = {proof.ir.variables[0]: piles[place]}
        number, choice = next(_moves_to(proof, 0, pile, own[place] ^ change, budget))
        return proof.reduction.option(state, place, number, choice)
    mode, point = proof.ir.locate(state) or (0, {})
    number, choice = next(_moves_to(proof, mode, point, wanted, budget))
    option = proof.ir.option(proof.ir.modes[mode].moves[number].target, choice)
    assert not isinstance(option, Fault)
    return option


def _moves_to(
    proof: ValueProof, mode: int, point: Point, wanted: int, budget: Budget
) -> Iterator[tuple[int, Point]]:
    """Yield the numbers of moves with that value, each with its counters."""
    ir, moves = proof.ir, proof.ir.modes[mode].moves
    if proof.method == PRODUCTS:
        given = {**point, VALUE: wanted}
        for play in (play for play in proof.plays if evaluate(play.when, given)):
            pairs = zip(moves[play.move].loops, play.counters, strict=True)
            yield play.move, {**point, **{k: evaluate(term, given) for (k, _), term in pairs}}
        return
    decider = decider_for(proof.numeration or BINARY, budget)
    if proof.table is None:
        goals = [(has_option_of(proof, move, var(VALUE)), {VALUE: wanted}) for move in moves]
    elif proof.method == GUY_AND_SMITH and (
        left := _octal_option(proof, point[ir.position[0]], wanted, budget)
    ):
        goals = [(leaves(move, len(left)), dict(zip(LEFT, left, strict=False))) for move in moves]
    else:
        for number, move in enumerate(moves):
            for choice in move.choices(point, MAX_OPTIONS):
                parts = (
                    _value(proof, p.mode, ir.reach(p, choice), budget)
                    for p in parts_of(move.target)
                )
                yield from [(number, choice)] * (gathered("xor", parts) == wanted)
        return
    for number, (goal, given) in enumerate(goals):
        if (found := decider.solve(goal, {**point, **given})) is not None:
            yield number, {**{k: 0 for k, _ in moves[number].loops}, **found}


def _octal_option(proof: ValueProof, heap: int, wanted: int, budget: Budget) -> tuple[int, ...]:
    """Return the heaps to leave, or () for a small heap. One of two can be in the first period."""
    form, table = octal_form(proof.ir, budget), proof.table
    assert form and table
    if heap < form.start:
        return ()
    [start], [period] = table.starts, table.periods
    far = 2 * (start + period + form.start)  # a heap beyond this has the options of one within
    near = heap if heap < far else far + (heap - far) % period
    for taken in form.singles:
        if table.at([heap - taken], 0) == wanted:
            return (heap - taken,)
    for taken, least in form.splits.items():
        smaller = np.arange(least, (near - taken - (taken in form.unequal)) // 2 + 1)
        fits = table.at([smaller], 0) ^ table.at([near - taken - smaller], 0) == wanted
        if fits.any():
            return (small := int(smaller[fits.argmax()])), heap - taken - small
    raise AssertionError
