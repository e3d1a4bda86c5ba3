"""The `survey` command."""

import importlib.util
import json
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from functools import partial

from grundy.api import family_jobs
from grundy.api.game_names import load_from, source_of, without_notation
from grundy.cli.options import read_constant, settings_of
from grundy.cli.progress import progress_bar
from grundy.errors import GrundyError
from grundy.files import require_writable
from grundy.lift.problem import Problem
from grundy.limits.budget import Budget, Progress
from grundy.limits.worker import require_timeout, supervise
from grundy.results.standing import Standing
from grundy.rules.definition import Game
from grundy.rules.inputs import Recorder
from grundy.surveys.cluster import connected, solved_rows
from grundy.surveys.data_files import with_data
from grundy.surveys.ranges import is_range, read_range, require_few
from grundy.surveys.survey_file import Sheet, write_csv
from grundy.surveys.survey_plan import MARK, RESULTS, Plan, Row

__all__ = ["survey"]

LOADING_SECONDS = 60
MAX_WORKERS = 1_024


def _require_valid_options(options: Namespace) -> None:
    is_parquet = options.output and options.output.suffix.lower() == ".parquet"
    needed = ["distributed", "pyarrow"] if is_parquet else ["distributed"]
    if not all(map(importlib.util.find_spec, needed)):
        raise GrundyError(
            "surveys need Dask and PyArrow: in the clone, run  pip install '.[survey]'"
        )
    if options.workers is not None and (
        options.scheduler or not 1 <= options.workers <= MAX_WORKERS
    ):
        raise GrundyError(
            f"--workers is from 1 to {MAX_WORKERS:,}, and is only for local processes"
        )
    require_timeout(options.timeout)
    require_writable(options.output)


def _plan(options: Namespace, budget: Budget) -> Iterator[Plan]:
    name, settings = without_notation(options.game)
    source = source_of(name)
    with Recorder() as recorder:
        game = load_from(name, source)
    loaded = recorder.files()
    fixed, varied = {}, {}
    for key, text in (settings | settings_of(options)).items():
        read = partial(read_constant, game, key)
        if is_range(text, is_textual := game.is_textual(key)):
            varied[key] = read_range(text, read, is_textual)
        else:
            fixed[key] = read(text)
    if not varied:
        raise GrundyError(
            "a survey needs a range, as in --set m=1..200 or --set 'moves=subsets(1..8)'"
        )
    asked = options.where, options.values, options.timeout, options.runs, options.seed
    plan = Plan(name, source, fixed, varied, *asked)
    require_few(plan.count)
    game = game.using(**fixed).starting_where(options.where)
    plan = with_data(plan, game, loaded, [options.output] if options.output else [])
    last = game.using(**plan.member(plan.count - 1))  # unknown names
    if last.family:
        _require_valid_members(plan, last)
    else:
        family_jobs.refuse_options(last, plan.question(last), ("values", "where"))
        Problem(last, budget)  # a bad `where`
    yield plan


def _require_valid_members(plan: Plan, game: Game) -> None:
    """Raise an error that all sampled members have in common. Other errors go into rows."""
    errors = []
    for number in plan.probes:
        try:
            family_jobs.instance_of(game.using(**plan.member(number)), plan.question(game))
        except GrundyError as error:
            errors.append(error)
        else:
            return
    if len({*map(str, errors)}) == 1:
        raise errors[0]


def survey(options: Namespace) -> int:
    _require_valid_options(options)
    plan = supervise(partial(_plan, options), LOADING_SECONDS)
    keys = [*map(plan.key, range(plan.count))]
    sheet = None if options.output is None else Sheet(options.output, plan)
    known = sheet.current_rows(keys) if sheet else {}
    final = ("done", "error") if options.retry else ("done", "error", "timeout", "crash")
    numbers = [i for i, key in enumerate(keys) if known.get(key, {}).get("status") not in final]
    columns = [*plan.keys, *RESULTS, MARK]
    listed: list[Row] = []
    if sheet:
        sheet.save()
    elif not options.json:
        write_csv(sys.stdout, columns, [{column: column for column in columns}])
    try:
        for rows in _solved(options, plan, numbers):
            listed += rows
            if sheet:
                sheet.add(rows)
            elif not options.json:
                write_csv(sys.stdout, columns, rows)
    finally:
        if sheet:
            sheet.save(keys)
    found = sheet.rows if sheet else {tuple(row[key] for key in plan.keys): row for row in listed}
    _report(options, [found[key] for key in keys], len(numbers))
    return 0


def _solved(options: Namespace, plan: Plan, numbers: list[int]) -> Iterator[list[Row]]:
    if numbers:
        with connected(options.scheduler, options.workers) as client, progress_bar() as report:
            done = plan.count - len(numbers)
            for rows in solved_rows(client, plan, numbers):
                report(Progress("surveying", done := done + len(rows), plan.count))
                yield rows


def _report(options: Namespace, rows: list[Row], solved: int) -> None:
    counts = Counter(row["standing"] if row["status"] == "done" else row["status"] for row in rows)
    kinds = (*Standing, "timeout", "crash", "error")
    if options.json:
        summary = {"members": len(rows), "resumed": len(rows) - solved} | {
            k: counts[k] for k in kinds
        }
        print(json.dumps(summary if options.output else summary | {"rows": rows}))
        return
    text = ", ".join(f"{counts[kind]:,} {kind}" for kind in kinds if counts[kind])
    if solved < len(rows):
        text += f"; {len(rows) - solved:,} were in the file already"
    print(f"{len(rows):,} rule sets: {text}", file=None if options.output else sys.stderr)
