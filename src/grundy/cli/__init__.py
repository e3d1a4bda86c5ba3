"""The `grundy` command: errors become one message and an exit code."""

import gc
import io
import json
import os
import signal
import sys
import traceback
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from grundy.cli.outputs import require_safe_outputs
from grundy.cli.parser import build_parser
from grundy.errors import GrundyError

__all__ = ["main", "run"]

# A command loads only its own module, so that it starts sooner.
MODULES = {
    "table": "tables",
    "survey": "surveys",
    "export": "exports",
    "explain": "explanations",
    "plot": "plots",
    "report": "reports",
    "play": "playing",
    "compare": "comparisons",
    "new": "templates",
}
BAD_INPUT = 2
INTERNAL_FAULT = 70  # not 1, which would read as "refuted"


def run(arguments: Sequence[str]) -> int:
    """Carry out a command line, and return its exit code."""
    try:
        parser = build_parser()
        options = parser.parse_args(arguments)
        if options.command is None:
            from importlib.metadata import version

            print(f"grundy {version('grundy')}" if options.version else parser.format_help())
            return 0
        require_safe_outputs(options)
        module = import_module(f"grundy.cli.{MODULES.get(options.command, 'commands')}")
        code: int = module.COMMANDS[options.command](options)
        return code
    except GrundyError as error:
        if "--json" in arguments:
            print(json.dumps({"error": str(error)}))
        print(f"grundy: {error}", file=sys.stderr)
        return BAD_INPUT


def main() -> NoReturn:
    sys.set_int_max_str_digits(0)  # positions may be huge; reading them has its own limit
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # an idle pool only delays the start
    gc.set_threshold(100_000, 20, 20)  # few of the many small objects are in cycles
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        code = run(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        code = 128 + signal.SIGINT
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        code = 0
    except Exception:
        traceback.print_exc()
        code = INTERNAL_FAULT
    gc.freeze()  # so that Python does not search everything for cycles as it ends
    sys.exit(code)
