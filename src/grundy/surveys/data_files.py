"""The files that the rows of a survey depend on, besides the rules file."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from grundy.errors import GrundyError
from grundy.files import require_apart
from grundy.limits.budget import Budget
from grundy.limits.worker import stream
from grundy.rules.definition import Game
from grundy.rules.inputs import Recorder, files_named, rules_file, silence, try_out
from grundy.surveys.survey_plan import Plan, written

__all__ = ["with_data"]

PROBE_SECONDS, ALL_SECONDS = 3.0, 30.0


def with_data(plan: Plan, game: Game, loaded: set[Path], outputs: Sequence[Path]) -> Plan:
    """Return the plan with the digests of its files, of which `loaded` were read with the rules.

    A file that a range names counts only for its own rows, so that the range may grow.
    """
    lists = [values for values in plan.varied.values() if isinstance(values, list)]
    named = {written(it): files for values in lists for it in values if (files := files_named(it))}
    constants = game.declared_constants | {**game.settings}
    shared = loaded | files_named([v for name, v in constants.items() if name not in plan.varied])
    ranged = {path.resolve() for files in named.values() for path in files}
    shared |= _read_by_members(plan, game) - ranged
    require_apart(outputs, shared | ranged)
    shared = {path.resolve() for path in shared} - {rules_file(game)}
    digests = {cell: _digest(files) for cell, files in named.items()}
    return replace(plan, data=_digest(shared), named_data=digests)


def _read_by_members(plan: Plan, game: Game) -> set[Path]:
    """Most rules open no file, which a few members show. Otherwise each may have its own."""
    found: set[Path] = set()
    if game.is_built_in:  # these read only what a constant names
        return found
    for numbers, seconds in ((plan.probes, PROBE_SECONDS), (range(plan.count), ALL_SECONDS)):
        with suppress(GrundyError):  # rules that crash or hang get rows that say so
            for files in stream(partial(_reads, plan, numbers), seconds):
                found |= files
        if not found:
            break
    return found


def _reads(plan: Plan, numbers: Sequence[int], budget: Budget) -> Iterator[set[Path]]:
    with silence():
        game, count = plan.game(), 0
    with silence(), Recorder() as recorder:
        for number in numbers:
            budget.check()
            with suppress(GrundyError):
                try_out(game.using(**plan.member(number)))
            if len(recorder.opened) > count:
                count = len(recorder.opened)
                yield recorder.files()


def _digest(paths: Iterable[Path]) -> str:
    """Hash the files without their folders, so that a survey can be moved with them."""
    parts = []
    for path in paths:
        with suppress(OSError), path.open("rb") as file:  # if it cannot be read, the rows say so
            parts.append(f"{path.name} {hashlib.file_digest(file, 'sha256').hexdigest()}")
    return " ".join(sorted(parts))
