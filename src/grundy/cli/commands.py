"""The commands. Each reads its options, runs a job in the worker, and prints."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, TypeVar

import typer
from typer import Argument, Option

from grundy.answer import Check, Solution, Verdict, Verification
from grundy.api import jobs, list_games
from grundy.cli.options import (
    CertificateFile,
    GameName,
    Json,
    Settings,
    Starts,
    Timeout,
    chosen_game,
    read_position,
)
from grundy.cli.progress import progress_bar
from grundy.errors import GrundyError
from grundy.files import replacing, require_writable
from grundy.limits.budget import Budget
from grundy.limits.worker import supervise

__all__ = ["app"]

T = TypeVar("T")
EXIT_CODES = {Verdict.PROVED: 0, Verdict.REFUTED: 1, Verdict.UNDECIDED: 3}

app = typer.Typer(
    help="Who wins this game? Rules in, proof out.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _run(job: Callable[[Budget], Iterator[T]], timeout: float | None) -> T:
    with progress_bar() as report:
        return supervise(job, timeout, report)


def _print(result: Solution | Check | Verification, as_json: bool) -> None:
    print(json.dumps(result.to_json()) if as_json else result)


def _save_certificate(result: Solution | Check, path: Path | None) -> None:
    if path and result.certificate:
        with replacing(path) as file:
            file.write(json.dumps(result.certificate, indent=1).encode() + b"\n")
    elif path:
        print(f"grundy: there is no proof, so {path} was not written", file=sys.stderr)


@app.command()
def solve(
    game: GameName,
    at: Annotated[
        list[str] | None,
        Option("--at", metavar="POSITION", help="Outcome and best move here, as in 3,10**18."),
    ] = None,
    certificate: CertificateFile = None,
    where: Starts = None,
    settings: Settings = None,
    timeout: Timeout = 60,
    as_json: Json = False,
) -> None:
    """Find who wins, and prove it for all sizes."""

    def job(budget: Budget) -> Iterator[Solution]:
        chosen, positions = chosen_game(game, settings, where), [*map(read_position, at or ())]
        return (finding.solution for finding in jobs.solving(chosen, positions, budget))

    require_writable(certificate)
    solution = _run(job, timeout)
    _save_certificate(solution, certificate)
    _print(solution, as_json)


@app.command()
def check(
    game: GameName,
    claim: Annotated[
        str, Option("--claim", metavar="EXPR", help="The first player wins exactly when EXPR.")
    ],
    certificate: CertificateFile = None,
    where: Starts = None,
    settings: Settings = None,
    timeout: Timeout = 60,
    as_json: Json = False,
) -> int:
    """Prove a claim, or give its least counterexample."""
    require_writable(certificate)
    result = _run(
        lambda budget: jobs.checking(chosen_game(game, settings, where), claim, budget), timeout
    )
    _save_certificate(result, certificate)
    _print(result, as_json)
    return EXIT_CODES[result.verdict]


@app.command()
def table(
    game: GameName,
    upto: Annotated[str, Option("--upto", metavar="N", help="Each coordinate goes from 0 to N.")],
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Save as .csv or .npy.")
    ] = None,
    where: Starts = None,
    settings: Settings = None,
    timeout: Timeout = None,
    as_json: Json = False,
) -> None:
    """Compute the outcome of every position in a range."""
    # The file is opened here, so that no draft is left if the worker is ended while it writes.
    with replacing(output) if output else nullcontext() as file:

        def job(budget: Budget) -> Iterator[str]:
            from grundy.rules.statements import read_value
            from grundy.show.table import suffix_of, write_table

            suffix = output and suffix_of(output)
            result = jobs.tabulate(
                chosen_game(game, settings, where), read_value(upto, "--upto"), budget
            )
            if file and suffix:
                write_table(result, file, suffix, budget)
            yield json.dumps(result.to_json()) if as_json else str(result)

        text = _run(job, timeout)
    print(text)


@app.command()
def verify(
    certificate: Annotated[
        Path, Argument(metavar="CERTIFICATE", help="A file from --certificate.")
    ],
    rules: Annotated[
        str | None,
        Option("--rules", metavar="GAME", help="Also compare its moves with this game's."),
    ] = None,
    where: Starts = None,
    settings: Settings = None,
    timeout: Timeout = None,
    as_json: Json = False,
) -> int:
    """Re-check a proof without the code that found it."""
    if rules is None and (where is not None or settings):
        raise GrundyError("--where and --set describe a game, so they need --rules")

    def job(budget: Budget) -> Iterator[Verification]:
        game = None if rules is None else chosen_game(rules, settings, where)
        return jobs.verifying(certificate, game, where is not None, budget)

    result = _run(job, timeout)
    _print(result, as_json)
    return 0 if result.valid else 1


@app.command("list")
def list_catalog(as_json: Json = False) -> None:
    """List the games of the catalog."""
    entries = list_games()
    print(
        json.dumps({"games": [e.to_json() for e in entries]})
        if as_json
        else "\n\n".join(map(str, entries))
    )
