"""Solving members of a survey, on a worker. Rules run only in processes that can be ended."""

import json
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from grundy.api import jobs
from grundy.engine.findings import Finding
from grundy.errors import GrundyError, TooLargeError
from grundy.guesser.value_formulas import repeat_along
from grundy.limits.budget import Budget, OutOfTimeError
from grundy.limits.worker import CrashError, supervise
from grundy.logic.arrays import holds
from grundy.logic.periods import window
from grundy.logic.terms import is_linear
from grundy.methods.nim_values.quick_periods import QuickPeriods
from grundy.results.outcome import Outcome
from grundy.results.result import Result
from grundy.results.standing import Standing
from grundy.rules.definition import Game
from grundy.surveys.ranges import Subsets
from grundy.surveys.survey_plan import RESULTS, Plan, Row

__all__ = ["SLICE_SECONDS", "failed", "solve_members"]

SLICE_SECONDS = 1.5
SPARE_SECONDS = 5.0
MAX_WINDOW = 1 << 21
LONGEST_DETAIL = 200
TIMED_OUT = "the time ran out"


def solve_members(plan: Plan, numbers: Sequence[int]) -> list[Row]:
    """Return rows for the first of these members: as many as take a short while, or one."""
    try:
        seconds = SLICE_SECONDS + plan.timeout + SPARE_SECONDS
        return supervise(partial(_rows, plan, numbers), seconds)
    except (GrundyError, RuntimeError) as error:
        return (
            solve_members(plan, numbers[:1])
            if len(numbers) > 1
            else [failed(plan, numbers[0], error)]
        )


def failed(plan: Plan, number: int, error: Exception) -> Row:
    if isinstance(error, OutOfTimeError):
        return plan.row(number, status="timeout", reason=TIMED_OUT)
    is_bad_input = isinstance(error, GrundyError) and not isinstance(error, CrashError)
    return plan.row(number, status="error" if is_bad_input else "crash", reason=str(error)[-2_000:])


def _rows(plan: Plan, numbers: Sequence[int], budget: Budget) -> Iterator[list[Row]]:
    import grundy.engine.solve  # noqa: F401  # loaded once here, not again in each child

    os.environ["GRUNDY_THREADS"] = "1"  # the other cores have workers of their own
    game, rows, end = plan.game(), [], time.monotonic() + SLICE_SECONDS
    [(name, values), *others] = plan.varied.items()
    subsets = (name, values.members) if isinstance(values, Subsets) and not others else None
    quick = QuickPeriods(subsets, has_values=plan.has_values)
    for number in numbers:
        try:
            member = game.using(**plan.member(number))
            found = None if member.family else quick.solve(member, budget.within(plan.timeout))
            results = (
                _results(Finding(found))
                if found
                else supervise(partial(_solving, plan, member), plan.timeout)
            )
            rows.append(plan.row(number, **results))
        except (GrundyError, RuntimeError) as error:
            rows.append(failed(plan, number, error))
        if time.monotonic() > end:
            break
    yield rows


def _solving(plan: Plan, game: Game, budget: Budget) -> Iterator[dict[str, Any]]:
    found = jobs.solving(game, plan.question(game), None, budget)
    if game.family:
        return _of_family(result for result, _ in found)
    return (_results(finding) for _, finding in found if finding)


def _of_family(results: Iterator[Result]) -> Iterator[dict[str, Any]]:
    """Each answer counts as late until the engine is seen to end by itself."""
    cells: dict[str, Any] = {}
    for result in results:
        cells = _cells(result)
        yield cells | {"status": "timeout", "reason": cells["reason"] or TIMED_OUT}
    yield cells | {"status": "timeout" if TIMED_OUT in (cells["reason"] or "") else "done"}


def _cells(result: Result) -> dict[str, Any]:
    found = result.to_json()
    details = {
        key: found[key]
        for key in result.details
        if found[key] is not None and len(json.dumps(found[key])) <= LONGEST_DETAIL
    }
    cells = {key: found.get(key) for key in RESULTS} | {"details": details or None}
    return {
        key: json.dumps(cell, ensure_ascii=False) if isinstance(cell, list | dict) else cell
        for key, cell in cells.items()
    }


def _results(finding: Finding) -> dict[str, Any]:
    solution = finding.solution
    is_late = solution.standing is not Standing.PROVED and TIMED_OUT in (solution.reason or "")
    kind = "nim-value" if solution.periods and finding.proof else solution.kind
    repeat = (solution.periods, solution.preperiods) if solution.periods else _repeat(finding)
    period, preperiod = (" ".join(map(str, part or ())) for part in repeat)
    facts = {
        key: getattr(solution, key)
        for key in ("standing", "method", "wins", "draws", "value", "scope", "reason")
    }
    return facts | {
        "status": "timeout" if is_late else "done",
        "kind": kind,
        "period": period,
        "preperiod": preperiod,
    }


def _repeat(finding: Finding) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """Return the least period of a proved linear pattern in one heap, and where it starts."""
    terms = finding.proof.argument.terms if finding.proof else None
    if terms and terms.has_value is None and len(names := terms.position) == 1:
        parts = terms.stated(Outcome.WIN), terms.stated(Outcome.DRAW), terms.starts
        with suppress(TooLargeError):
            if (
                is_linear(*parts)
                and (size := np.prod([window(p, *names) for p in parts[:2]])) < MAX_WINDOW
            ):
                heaps = {names[0]: np.arange(4 * (size + window(terms.starts, *names)))}
                wins, draws, starts = (holds(part, heaps) for part in parts)
                if (starts[(first := int(starts.argmax())) :]).all() and (
                    found := repeat_along((wins + 2 * (draws & ~wins))[first:])
                ):
                    return (found[1],), (first + found[0],)
    return (), ()
