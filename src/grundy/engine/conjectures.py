"""Patterns without a proof: each was fitted to a part of a table, and foretold the rest."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from grundy.engine import findings
from grundy.engine.findings import Finding
from grundy.guesser.features import length
from grundy.guesser.fit import fit
from grundy.guesser.value_formulas import formulas, repeat_along
from grundy.induction.derived_terms import derived_guess
from grundy.kernel.arguments.nim_values.value_proof import Periodic
from grundy.kernel.arguments.nim_values.value_text import periods_text, table_text
from grundy.kernel.arguments.outcomes.outcome_proof import Pattern
from grundy.logic.arrays import values
from grundy.logic.conditions import ne
from grundy.logic.term_printer import show
from grundy.methods.automata.search import BLOCKED_SIDES
from grundy.methods.row_folds.search import NO_PATTERN, guess_row
from grundy.portfolio.evidence import Evidence
from grundy.portfolio.scheduler import Inquiry
from grundy.results.outcome import Outcome
from grundy.results.result import Solution
from grundy.results.standing import Standing
from grundy.solver.cells import OUTCOMES, UNKNOWN_VALUE

__all__ = ["conjectured", "conjectured_row"]

FITTED = "a formula fitted to the table"
# A conjecture must foretell a table this many times as wide as the one that it was fitted to.
FORESIGHT = {1: 4}
POINTS_PER_WORD = 6
CONJECTURE_LENGTH = 45.0


def conjectured_row(inquiry: Inquiry, seconds: float) -> Iterator[Finding]:
    """Yield the table of a `Row`, and a total that fits it as well as the rows it was fitted to."""
    budget, [name, *_] = inquiry.budget, inquiry.problem.game.position
    pattern = None if inquiry.reason == NO_PATTERN else guess_row(inquiry.tabulator, budget)
    for evidence in inquiry.tables(seconds):
        yield findings.computed(inquiry, evidence)
    assert inquiry.evidence
    rows = zip(inquiry.evidence.listed or (), inquiry.evidence.codes, strict=True)
    if pattern and all(
        OUTCOMES[code] is (Outcome.WIN if pattern.total(row[0]) else Outcome.LOSS)
        for row, code in rows
    ):
        known = findings.computed(inquiry, inquiry.evidence).solution
        guessed = {"method": FITTED, "wins": pattern.text(name), "draws": "False"}
        yield Finding(replace(known, standing=Standing.CONJECTURED, **guessed), None, pattern)  # type: ignore[arg-type]


def conjectured(inquiry: Inquiry, computed: Solution) -> Finding | None:
    assert inquiry.evidence
    if inquiry.wants_values:
        return _of_values(inquiry, inquiry.evidence)
    if (pattern := _pattern(inquiry)) is None:
        return None
    wins, draws = map(show, pattern)
    return Finding(
        replace(computed, standing=Standing.CONJECTURED, method=FITTED, wins=wins, draws=draws),
        conjecture=pattern,
    )


def _pattern(inquiry: Inquiry) -> Pattern | None:
    """Return a short pattern of the starts that foretold the outer part of the table."""
    evidence = inquiry.evidence
    if evidence is None or evidence.listed is not None or inquiry.is_hopeless:
        return None
    if evidence.bound < BLOCKED_SIDES * inquiry.problem.game.blocking > BLOCKED_SIDES:
        return None
    samples, hints = evidence.samples, [inquiry.problem.starts]
    sizes = np.max(list(samples.columns.values()), axis=0)
    inner = samples.within(sizes <= sizes.max(initial=0) // FORESIGHT.get(len(samples.columns), 2))
    pattern = inner.guess(hints, inquiry.budget, limit=CONJECTURE_LENGTH)
    if pattern is None or not samples.agree(pattern):
        pattern = derived_guess(inner, hints, inquiry.budget, CONJECTURE_LENGTH)
    if pattern is None or not samples.agree(pattern):
        return None
    if len(samples.codes) < 16 + POINTS_PER_WORD * sum(map(length, pattern)):
        return None
    exact = pattern.where(Outcome.DRAW)
    short = fit(
        samples.columns, samples.having(Outcome.DRAW), [exact], inquiry.budget, length(exact)
    )
    return Pattern(pattern.wins, exact if short is None else short)


def _of_values(inquiry: Inquiry, evidence: Evidence) -> Finding | None:
    """Return a formula for the nim-values that foretold the outer part of the table."""
    known, names = evidence.values, inquiry.problem.game.position
    if known is None or evidence.listed is not None or evidence.bound < 12:
        return None
    if known.min() == UNKNOWN_VALUE:
        return None
    facts: dict[str, Any] = {}
    if known.ndim == 1 and known.min() >= 0 and (found := repeat_along(known[: len(known) // 2])):
        table = Periodic(found[:1], found[1:], known[: sum(found), None])
        if np.array_equal(table.at([np.arange(len(known))], 0), known) and (
            text := table_text(table, names)
        ):
            facts = {
                "value": text,
                "wins": f"({text}) != 0",
                "_period": f"the nim-values have {periods_text(table, names)}",
            }
    places = np.nonzero(known >= 0)
    columns = dict(zip(names, places, strict=True))
    is_inner = np.max(places, axis=0) <= evidence.bound // 2
    inner = {name: column[is_inner] for name, column in columns.items()}
    for term, _ in (
        ()
        if facts or not is_inner.any()
        else formulas(inner, known[places][is_inner], inquiry.budget)
    ):
        if np.array_equal(values(term, columns), known[places]):
            facts = {"value": show(term), "wins": show(ne(term))}
            break
    if not facts:
        return None
    solution = findings.computed(inquiry, evidence).solution
    return Finding(
        replace(solution, standing=Standing.CONJECTURED, method=FITTED, draws="False", **facts)
    )
