"""`solve`: the pattern of a game with its standing, and answers at given positions."""

import itertools
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace

from grundy.automata.numeration import Numeration
from grundy.engine import findings
from grundy.engine.asked import Asked, Docket, read_question
from grundy.engine.conjectures import conjectured, conjectured_row
from grundy.engine.findings import Finding
from grundy.errors import RulesError
from grundy.lift.problem import Problem
from grundy.limits.budget import Budget, OutOfTimeError
from grundy.portfolio.evidence import NOTHING
from grundy.portfolio.scheduler import Inquiry
from grundy.results.answer import Answer
from grundy.results.result import BY_SEARCH, Solution
from grundy.results.standing import Standing
from grundy.rules.definition import Game
from grundy.rules.instances import Question
from grundy.rules.vocabulary import Sum
from grundy.solver.tabulator import Tabulator
from grundy.solver.timed import SETBACKS

__all__ = ["Asked", "answers", "read_question", "solve_game"]

TABLE_SECONDS = (0.5, 1.2)  # the second is spent only on a small table that shows no pattern
AMPLE_CELLS = 1_000
GAME_SHARE = 0.8  # at most, while positions wait


def solve_game(
    game: Game,
    question: Question,
    budget: Budget,
    numeration: Numeration | None = None,
    *,
    may_hurry: bool = False,
) -> Iterator[Finding]:
    """Yield ever better findings; each is a fair answer if the time ends there.

    Small positions are searched first. Then the game gets its share of the time, for a proof or a
    conjecture, and the positions that are still open get the rest. With `may_hurry`, answers
    that are complete do not wait for the long search for an automaton of a word game.
    """
    problem = Problem(game, budget)
    asked = [read_question(problem, position) for position in question.at]
    docket = Docket(Tabulator(problem, wants_values=question.values), asked, question)
    finding = Finding(_unexamined(game, question))

    def reports(work: Iterator[None]) -> Iterator[Finding]:
        for _ in itertools.chain(work, [None]):
            yield finding._replace(solution=replace(finding.solution, positions=docket.answers))

    yield from reports(docket.search_briefly(budget))
    if not docket.is_answered or (asked and docket.wants_details):
        problem.budget = budget.within(GAME_SHARE * budget.seconds)
    inquiry = Inquiry(problem, problem.budget, numeration, wants_values=question.values)
    has_sums = any(isinstance(it.at, Sum) for it in asked)
    inquiry.needs_values |= has_sums and not game.misere and game.blocking == 1
    inquiry.is_hurried = may_hurry and bool(asked) and docket.is_answered
    try:
        for finding in _findings(inquiry, finding.solution, share=0.75 if asked else 0.85):  # noqa: B020
            yield from reports(docket.apply(finding, budget))
    except SETBACKS as error:
        if not asked or (isinstance(error, RulesError) and not docket.has_any_answer):
            raise
        if finding.proof is None and not isinstance(error, OutOfTimeError):
            reason = str(error) or "the memory ran out"
            finding = finding._replace(solution=replace(finding.solution, reason=reason))
    if asked:
        yield from reports(docket.finish(budget))


def answers(
    tabulator: Tabulator,
    finding: Finding,
    asked: Sequence[Asked],
    question: Question,
    budget: Budget,
) -> Iterator[tuple[Answer, ...]]:
    """Yield answers to further positions: first without any search, then as searches end."""
    docket = Docket(tabulator, asked, question)
    deque(docket.apply(finding, budget), maxlen=0)
    yield docket.answers
    for _ in itertools.chain(docket.search_briefly(budget), docket.finish(budget), [None]):
        yield docket.answers


def _unexamined(game: Game, question: Question) -> Solution:
    kind, reason = "nim-value" if question.values else "outcome", "the time ran out"
    if game.is_open:
        scope = "the positions asked about"
        return Solution(game.heading, Standing.COMPUTED, BY_SEARCH, scope, reason, kind=kind)
    return Solution(game.heading, Standing.COMPUTED, findings.BY_TABLE, NOTHING, reason, kind=kind)


def _findings(inquiry: Inquiry, unexamined: Solution, share: float) -> Iterator[Finding]:
    if inquiry.problem.game.is_open:
        if not inquiry.problem.word_rules:
            yield Finding(replace(unexamined, reason=inquiry.problem.obstacle))
        elif found := next(inquiry.proofs(share), None):
            yield findings.proved(inquiry, found)
        else:
            yield Finding(replace(unexamined, reason=inquiry.reason))
        return
    yield findings.computed(inquiry, next(inquiry.tables(0)))
    proved = None
    for proved in inquiry.proofs(share):
        yield findings.proved(inquiry, proved)
    if proved:
        return
    if remark := inquiry.problem.game.remark:
        inquiry.reason += f"; {remark}"
    assert inquiry.evidence
    yield (latest := findings.computed(inquiry, inquiry.evidence))
    if inquiry.problem.game.collections and not inquiry.wants_values:
        yield from conjectured_row(
            inquiry, min(TABLE_SECONDS[0], inquiry.budget.seconds * share / 3)
        )
        return
    can_guess = inquiry.problem.game.is_numeric and not inquiry.is_hopeless
    for seconds in TABLE_SECONDS[: 2 if can_guess else 1]:
        bound, codes = inquiry.evidence.bound, inquiry.evidence.codes
        if codes.size > AMPLE_CELLS and (seconds != TABLE_SECONDS[0] or inquiry.is_table_final):
            return
        for evidence in inquiry.tables(min(seconds, inquiry.budget.seconds * share / 3)):
            yield (latest := findings.computed(inquiry, evidence))
        if inquiry.evidence.bound > bound and (guess := conjectured(inquiry, latest.solution)):
            yield guess
            return
