"""Proved answers to thousands of positions at once, as text.

A proof is evaluated on columns of positions. Answers that differ only in their numbers share one
template, which is an ordinary `Answer` with marks in place of those numbers.
"""

import copy
import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from grundy.engine.asked import read_question
from grundy.engine.moves_text import WIDEST
from grundy.engine.positions import TOO_MUCH, answer_at
from grundy.kernel.argument import Terms
from grundy.lift.problem import Problem
from grundy.limits.budget import Budget
from grundy.logic.arrays import Columns, holds, values
from grundy.model.ir import Goto
from grundy.portfolio.proved import Proved
from grundy.results.answer import Answer
from grundy.results.outcome import Outcome
from grundy.rules.shapes.naturals import MANY_PILES
from grundy.rules.states import describe
from grundy.rules.vocabulary import End

__all__ = ["Spell", "in_bulk"]

Spell: TypeAlias = Callable[[Answer], str]
"""Returns an answer as it is printed."""
Lines: TypeAlias = Iterator[tuple[int, str]]
"""Each with the place of its position."""

LARGEST = 1 << 60
MARK = 73914260581937465028 * 10**4  # the marks are this number and the next ones


class _Template(NamedTuple):
    text: str
    marks: list[int]  # which one stands at each %s

    @staticmethod
    def of(text: str) -> "_Template":
        parts = re.split(rf"{MARK // 10**4}(\d{{4}})", text.replace("%", "%%"))
        return _Template("%s".join(parts[::2]), [*map(int, parts[1::2])])

    def filled(self, places: Sequence[int], fields: Sequence[Sequence[Any]]) -> Lines:
        rows = zip(*(fields[mark] for mark in self.marks), strict=True)
        return zip(places, map(self.text.__mod__, rows), strict=True)


def in_bulk(
    problem: Problem, proof: Proved[Any] | None, given: Sequence[Any], spell: Spell, budget: Budget
) -> dict[int, str]:
    """Return the answers by their places in `given`, for the starts that the proof can take so."""
    lines: dict[int, str] = {}
    with suppress(*TOO_MUCH, OverflowError):
        if proof and proof.has_bulk_moves and problem.ir and (terms := proof.argument.terms):
            lines.update(_of_numbers(problem, proof, terms, given, spell, budget))
        elif proof and problem.game.heaps and proof.argument.pile_terms:
            lines.update(_of_piles(problem, proof, given, spell, budget))
    return lines


def _of_numbers(
    problem: Problem,
    proof: Proved[Any],
    terms: Terms,
    given: Sequence[Any],
    spell: Spell,
    budget: Budget,
) -> Lines:
    ir, size = problem.ir, len(problem.game.position)
    start = problem.runner.start([MARK + i for i in range(size)])
    if ir is None or (located := ir.locate(start)) is None:
        return
    marked = located[1]
    kept = {}
    for place, position in enumerate(given):
        if type(position) is not tuple or len(position) != size or type(position[0]) is not int:
            state = read_question(problem, position).at
            if not isinstance(state, tuple) or repr(state[size:]) != repr(start[size:]):
                continue
            position = state[:size]
        if max(position) < LARGEST:
            kept[place] = position
    if not kept:
        return
    places = np.array([*kept])
    columns = {name: np.full(len(kept), marked[name]) for name in ir.variables[size:]}
    columns |= dict(zip(ir.position, np.array([*kept.values()]).T, strict=True))
    is_covered = holds(terms.covered, columns)
    is_covered = is_covered & problem.starts_among({name: columns[name] for name in ir.position})
    unconditional = copy.copy(problem)
    unconditional.wheres = []  # the marks need not meet them

    def lines(outcome: Outcome, rows: Any, option: Any, after: Sequence[Any]) -> Lines:
        answer = answer_at(unconditional, start, outcome, proof.theorem.standing, option)
        fields = [*(columns[name][rows] for name in ir.position), *after]
        return _Template.of(spell(answer)).filled(
            places[rows].tolist(), [column.tolist() for column in fields]
        )

    for outcome in (Outcome.LOSS, Outcome.WIN, Outcome.DRAW):
        rows = np.flatnonzero(is_covered & holds(terms.derived(outcome), columns))
        is_lost = outcome is Outcome.LOSS
        plays = () if is_lost else proof.moves_in_bulk(outcome, _at(columns, rows), budget)
        for move, is_made, point in plays:
            chosen, rows = rows[is_made], rows[~is_made]
            if isinstance(move.target, End):
                yield from lines(outcome, chosen, move.target, ())
                continue
            assert isinstance(move.target, Goto)
            after = [values(term, point) for term in move.target.values]
            differs = np.array(
                [new != point[n] for n, new in zip(ir.variables, after, strict=True)]
            )
            kinds = (1 << np.arange(len(after))) @ differs
            for kind in np.unique(kinds).tolist():
                reached = {
                    name: MARK + size + i if kind >> i & 1 else marked[name]
                    for i, name in enumerate(ir.variables)
                }
                option, is_kind = ir.state(move.target.mode, reached), kinds == kind
                yield from lines(outcome, chosen[is_kind], option, [it[is_kind] for it in after])
        yield from lines(outcome, rows, None, ())


def _at(columns: Columns, rows: Any) -> Columns:
    return {name: column[rows] for name, column in columns.items()}


def _of_piles(
    problem: Problem, proof: Proved[Any], given: Sequence[Any], spell: Spell, budget: Budget
) -> Lines:
    game, places, typed, piles = problem.game, [], [], []
    for place, position in enumerate(given):
        if type(position) is not tuple or not position or type(position[0]) is not int:
            position = read_question(problem, position).order
        own = sorted(filter(None, position))
        if own and own[-1] < LARGEST and (not problem.wheres or problem.is_start((tuple(own),))):
            places.append(place)
            typed.append(position)
            piles.append(own)
    if not places:
        return
    lengths, flat = np.array([*map(len, piles)]), [*itertools.chain.from_iterable(piles)]
    firsts, own_values = (
        lengths.cumsum() - lengths,
        np.array(proof.argument.pile_values(flat, budget)),
    )
    totals = np.bitwise_xor.reduceat(own_values, firsts)
    wanted = own_values ^ totals.repeat(lengths)
    won, lowerable = np.flatnonzero(totals), np.flatnonzero(wanted < own_values)
    moved = lowerable[np.searchsorted(lowerable, firsts[won])]
    lefts = proof.lowered_piles(np.array(flat)[moved], wanted[moved], budget)

    def place_of(own: list[int]) -> str:
        if len(own) > MANY_PILES:
            return describe(game, (tuple(own),), WIDEST)
        return f"{game.position[0]}={tuple(own)}"

    marks = [MARK + i for i in range(6)]
    about = {"position": (marks[0],), "standing": proof.theorem.standing, "_place": str(marks[1])}
    blank = Answer(outcome=Outcome.LOSS, value=0, **about)  # type: ignore[arg-type]
    loss = _Template.of(spell(blank))
    move = {"move": (marks[2],), "value": marks[3], "change": str(marks[4])}
    win = _Template.of(spell(replace(blank, outcome=Outcome.WIN, _action=str(marks[5]), **move)))  # type: ignore[arg-type]
    is_text = 1 in win.marks  # JSON holds lists of numbers in place of words

    def position_texts(rows: Sequence[list[int]]) -> list[str]:
        return [*map(place_of, rows)] if is_text else [str(own)[1:-1] for own in rows]

    lost = np.flatnonzero(totals == 0).tolist()
    yield from loss.filled(
        [places[i] for i in lost], [position_texts([piles[i] for i in lost])] * 2
    )
    before = position_texts([piles[i] for i in won.tolist()])
    afters, changes = [], []
    for i, at, left in zip(won.tolist(), (moved - firsts[won]).tolist(), lefts, strict=True):
        old = (after := piles[i].copy()).pop(at)
        after += left
        after.sort()
        afters.append(after)
        changes.append(
            f"pile {typed[i].index(old) + 1}: {old} -> {' + '.join(map(str, left)) or 0}"
        )
    after_texts = position_texts(afters)
    actions = [
        change if is_long else f"move to {text} ({change})"
        for text, change, is_long in zip(
            after_texts, changes, (lengths[won] > MANY_PILES).tolist(), strict=True
        )
        if is_text
    ]
    fields = [before, before, after_texts, totals[won].tolist(), changes, actions]
    yield from win.filled([places[i] for i in won.tolist()], fields)
