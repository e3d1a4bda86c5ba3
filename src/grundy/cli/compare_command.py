"""`grundy compare`: sharing the constants out between two games, and printing the verdict."""

import json
from argparse import Namespace
from collections.abc import Iterator

from grundy.api.compare_jobs import Comparison, comparing
from grundy.api.game_names import load
from grundy.cli.options import read_constant, settings_of
from grundy.cli.progress import run_with_progress
from grundy.errors import GrundyError
from grundy.limits.budget import Budget
from grundy.rules.definition import Game, suggest

__all__ = ["compare"]

EXIT_CODES = {"same": 0, "different": 1, "undecided": 3}


def _chosen_games(options: Namespace) -> list[Game]:
    games, shared = [load(options.game), load(options.other)], settings_of(options)
    free = [name.strip() for names in options.for_all for name in names.split(",")]
    known = {**games[0].declared_constants, **games[1].declared_constants}
    for name in (name for name in (*shared, *free) if name not in known):
        listed = f"theirs are: {', '.join(known)}" if known else "they have none"
        raise GrundyError(f"neither game has a constant {name}{suggest(name, known)}; {listed}")

    def configured(game: Game, own: list[str]) -> Game:
        texts = {name: text for name, text in shared.items() if name in game.declared_constants}
        texts |= settings_of(Namespace(set=own))
        if both := texts.keys() & free:
            raise GrundyError(f"{min(both)} cannot be both set and left unknown")
        game = game.using(**{name: read_constant(game, name, text) for name, text in texts.items()})
        return game.for_all(*(name for name in free if name in game.declared_constants))

    return [*map(configured, games, (options.set_first, options.set_second))]


def compare(options: Namespace) -> int:
    def job(budget: Budget) -> Iterator[Comparison]:
        first, second = _chosen_games(options)
        return comparing(first, second, options.where, options.values, budget)

    result = run_with_progress(job, options.timeout)
    print(json.dumps(result.to_json()) if options.json else result)
    return EXIT_CODES[result.verdict]
