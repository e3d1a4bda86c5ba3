"""The `report` command."""

import json
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from grundy.api.plots import save
from grundy.api.reports import Page, page_file, reporting
from grundy.cli.options import chosen_game, read_asked
from grundy.cli.outputs import protect_game
from grundy.cli.progress import run_with_progress
from grundy.limits.budget import Budget

__all__ = ["report"]


def report(options: Namespace) -> int:
    def job(budget: Budget) -> Iterator[tuple[Path, Page]]:
        file = page_file(game := chosen_game(options), options.output)
        at = None if options.at is None else read_asked(game, options.at)
        return ((file, page) for page in reporting(game, at, options.values, budget))

    file, page = run_with_progress(job, options.timeout)
    if options.output is None:  # only the game says what the file is called
        protect_game(options, [file])
    save(file, page.content)
    as_json = json.dumps({"file": str(file), "standing": page.standing})
    print(as_json if options.json else f"saved {file}; the answer is {page.standing}")
    return 0
