"""The statement of a proof over automata: a familiar form, proved equal, or the automaton."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from grundy.automata import digits
from grundy.automata.decider import decider_for
from grundy.automata.numeration_choice import can_read
from grundy.automata.power_relations import markers
from grundy.automata.predicate import Predicate
from grundy.errors import NotAutomaticError, TooLargeError
from grundy.guesser.fit import fit
from grundy.guesser.forms import Form, familiar_forms
from grundy.induction.start_sets import sets_of_starts
from grundy.induction.strategy_proof import WORDING_FUEL
from grundy.kernel.arguments.outcomes.outcome_proof import OutcomeProof, Pattern
from grundy.limits.budget import Budget, OutOfTimeError
from grundy.logic.arrays import holds
from grundy.logic.conditions import all_of, differ, eq, negate
from grundy.logic.evaluation import evaluate
from grundy.logic.quantifiers import member
from grundy.logic.sample_points import select
from grundy.logic.terms import Expr, var

__all__ = ["Stated", "automatic_statement", "learning_side"]

MAX_STATES = 20_000
FORMULA_LENGTH = 60.0


class Stated(NamedTuple):
    pattern: Pattern
    words: str | None = None  # completes "the first player loses ..."


def automatic_statement(
    proof: OutcomeProof, budget: Budget, *, is_plain: bool, is_irrational: bool
) -> Stated:
    """Return the pattern of the starts; unless it `is_plain`, as readably as can be proved."""
    assert proof.numeration
    here = [*map(var, proof.ir.position)]
    sets = sets_of_starts(proof, proof.numeration, budget)
    lost, drawn = (not it.automaton.is_empty and member(it, here) for it in sets)
    pattern = Pattern(all_of((negate(lost), negate(drawn))), drawn)
    with suppress(OutOfTimeError, TooLargeError, NotAutomaticError):
        wording = budget.fueled(WORDING_FUEL)
        for stated in () if is_plain else _candidates(proof, pattern, wording, is_irrational):
            decider = decider_for(proof.numeration, budget, MAX_STATES)
            violations = (
                all_of((proof.starts, differ(*pair)))
                for pair in zip(stated.pattern, pattern, strict=True)
            )
            if can_read(proof.numeration, *stated.pattern) and all(
                decider.solve(b) is None for b in violations
            ):
                return stated
    is_one_set = len(here) == 1 and drawn is False
    return Stated(pattern, _of_digits(proof, sets[0], budget) if is_one_set else None)


def _candidates(
    proof: OutcomeProof, pattern: Pattern, budget: Budget, is_irrational: bool
) -> Iterator[Stated]:
    names = proof.ir.position
    side = learning_side(len(names)) * (2 if len(names) < 5 else 1)
    grid = dict(zip(names, np.indices((side,) * len(names)).reshape(len(names), -1), strict=True))
    columns = select(grid, holds(proof.starts, grid))
    won, drawn = (holds(part, columns) for part in pattern)
    if not len(won):
        return
    forms: Iterator[Form] = familiar_forms(
        columns, ~won, budget, [*proof.ir.extras, *proof.constants]
    )
    for form in forms if pattern.draws is False else ():
        yield Stated(Pattern(negate(form.losses)), form.words)
    wins = None if is_irrational else fit(columns, won, [proof.starts], budget, FORMULA_LENGTH)
    draws = None if wins is None else fit(columns, drawn, [wins], budget, FORMULA_LENGTH)
    if wins is not None and draws is not None:
        yield Stated(Pattern(wins, draws))


def _of_digits(proof: OutcomeProof, losses: Predicate, budget: Budget) -> str | None:
    """Return words for a set of single numbers that Python has no short formula for."""
    system, [name] = losses.numeration, proof.ir.position
    decider = decider_for(system, budget)
    places = ", ".join(str(system.place(level)) for level in range(6))
    known = {f"is one of {places}, ..., the {system.title} places": markers(decider.sets, name, 1)}
    for rest, parity in enumerate(("even", "odd")):
        lasso = digits.Lasso(lambda count, rest=rest: count % 2 == rest, 0, 2)  # type: ignore[misc]
        words = f"ends in an {parity} number of zeros in {system.title} digits"
        known[words] = digits.trailing_zeros(decider.sets, name, lasso)
    lost: Expr = member(losses, [var(name)])
    for words, automaton in known.items():
        familiar = member(Predicate("familiar", system, automaton), [var(name)])
        if (
            decider.solve(all_of((proof.starts, negate(eq(var(name))), differ(lost, familiar))))
            is None
        ):
            return f"where {name} {words}{', or is 0' if evaluate(lost, {name: 0}) else ''}"
    return None


def learning_side(dimensions: int) -> int:
    return {1: 512, 2: 128, 3: 16}.get(
        dimensions, 8 if dimensions < 7 else 4 if dimensions < 10 else 2
    )
