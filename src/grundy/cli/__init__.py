"""The `grundy` command: errors become one message and an exit code."""

import json
import os
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

import typer

from grundy.cli.commands import app
from grundy.errors import GrundyError

__all__ = ["main", "run"]

BAD_INPUT = 2
INTERNAL_FAULT = 70  # not 1, which would read as "refuted"


def run(arguments: Sequence[str]) -> int:
    """Carry out a command line, and return its exit code."""
    try:
        command = typer.main.get_command(app)
        return int(command.main([*arguments] or ["--help"], "grundy", standalone_mode=False) or 0)
    except GrundyError as error:
        message = str(error)
    except typer.TyperException as error:
        message = f"{error.format_message()} (see grundy --help)"
    except (KeyboardInterrupt, typer.Abort):
        return 128 + signal.SIGINT
    if "--json" in arguments:
        print(json.dumps({"error": message}))
    print(f"grundy: {message}", file=sys.stderr)
    return BAD_INPUT


def main() -> NoReturn:
    sys.set_int_max_str_digits(0)  # positions may be huge; reading them has its own limit
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # an idle pool only delays the start
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        sys.exit(run(sys.argv[1:]))
    except Exception:
        sys.excepthook(*sys.exc_info())
        sys.exit(INTERNAL_FAULT)
