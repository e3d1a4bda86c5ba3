"""Nim-values that have a remainder by an unknown, such as n % (k + 1): guessed, then proved."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from grundy.automata.numeration_choice import numeration_for
from grundy.errors import NoProofError, NotAutomaticError, TooLargeError
from grundy.guesser.derived import remainders
from grundy.guesser.pieces import piecewise
from grundy.induction.derived_terms import SIDES
from grundy.induction.probes import kept_coordinates
from grundy.kernel.arguments.nim_values.value_proof import VALUE, ValueProof
from grundy.kernel.envelope import PRODUCTS
from grundy.limits.budget import Budget, OutOfTimeError
from grundy.logic.arrays import holds, values
from grundy.logic.conditions import all_of, eq, ge, gt
from grundy.logic.substitution import substitute
from grundy.logic.terms import Expr, var
from grundy.methods.nim_values.search import NO_PATTERN, ValueSearch
from grundy.model.ir import Goto, Move
from grundy.portfolio.method import NoPatternError
from grundy.prover.goals import plays_for
from grundy.prover.move_conditions import BrokenError
from grundy.prover.oracle import Oracle
from grundy.solver.value_tables import box_values

__all__ = ["VariablePeriodSearch"]


class VariablePeriodSearch(ValueSearch):
    """It takes one step: with a claim that no automaton reads, or else with a guess."""

    def candidates(self, blank: ValueProof, budget: Budget) -> Iterator[ValueProof]:
        term = self.claimed_value
        if term is None or self.ir.extras or _is_automatic(term):
            term = None
            with suppress(TooLargeError, OutOfTimeError):
                if kept_coordinates(self.ir):
                    term = _guessed_term(blank, budget.within(self.goal.horizon / 4))
        budget.check()
        if term is not None:
            yield _with_term(blank, term, budget)
        self.is_spent = True
        if self.goal.problem.obstacle:  # so no other search follows
            self.failure = NoPatternError(NO_PATTERN)


def _is_automatic(term: Expr) -> bool:
    with suppress(NotAutomaticError):
        numeration_for(term)
        return True
    return False


def _guessed_term(proof: ValueProof, budget: Budget) -> Expr | None:
    """Return a term for the values of a plain game, if their period depends on unknowns."""
    ir = proof.ir
    if ir.extras or ir.splits or not 1 < len(ir.position) <= max(SIDES):
        return None
    table = box_values(ir, SIDES[len(ir.position)], budget)
    grid = dict(zip(ir.position, np.ix_(*map(np.arange, table.shape)), strict=True))
    places = np.nonzero(holds(all_of((proof.invariants[0], proof.starts)), grid) & (table >= 0))
    columns, known = dict(zip(ir.position, places, strict=True)), table[places].astype(np.int64)
    for term in remainders(columns, known.clip(max=127).astype(np.int8)) if len(known) else ():
        rest = values(term, columns)
        if np.array_equal(rest, known):
            return term
        if (found := piecewise({**columns, "_rest": rest}, known, [], budget)) is not None:
            return substitute(found, {"_rest": term})
    return None


def _with_term(proof: ValueProof, term: Expr, budget: Budget) -> ValueProof:
    """Add the moves to each smaller value, or raise NoProofError."""
    ir, value = proof.ir, var(VALUE)

    def reaches(_: int, move: Move) -> Expr:
        return isinstance(move.target, Goto) and eq(ir.after(term, move.target), value)

    oracle = Oracle(replace(ir, position=(*ir.position, VALUE)), budget, has_products=True)
    below = all_of((proof.invariants[0], ge(value), gt(term, value)))
    try:
        [plays] = plays_for(oracle, [below], reaches, may_be_stuck=False)
    except BrokenError:
        raise NoProofError("a pattern fits the table of nim-values, but it is wrong") from None
    return replace(proof, method=PRODUCTS, formula=term, plays=plays)
