"""Times tables of games without a pattern against memoized Python: `benchmarks/hard.py FOLDER`.

The folder is as for `corpus.py`, and its `hard` games are used. Python solves ever larger tables,
and keeps its memo, until 30 seconds have passed; grundy then makes that table as a whole process.
Where play can cycle, recursion does not end, so Python's side is retrograde analysis. The exit code
is 1 if the counts differ or the median ratio misses its target.
"""

import argparse
import itertools
import json
import statistics
import sys
import time
from pathlib import Path

from measuring import command_line, compile_sources, memoized, run

import grundy
from grundy.lift.problem import Problem
from grundy.limits.budget import Budget
from grundy.solver.tabulator import Tabulator

TARGET = 50


def shell(bound, size):
    """Yield the positions whose largest coordinate is `bound`."""
    for first in range(size):
        yield from itertools.product(
            *[range(bound)] * first, [bound], *[range(bound + 1)] * (size - first - 1)
        )


def retrograde(game):
    tabulator = Tabulator(Problem(game, Budget()))
    return lambda position: tabulator.solve([position], Budget())[0] != "loss"


def in_python(game, domain, wins, seconds):
    """Return the bound that was reached, the number of losses, and the time."""
    is_start = eval(f"lambda {', '.join(game.position)}: {domain or True}")
    losses, started = 0, time.perf_counter()
    for bound in itertools.count():
        losses += sum(not wins(p) for p in shell(bound, len(game.position)) if is_start(*p))
        if (taken := time.perf_counter() - started) > seconds:
            return bound, losses, taken


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seconds", type=float, default=30)
    parser.add_argument("--only", nargs="+")
    options = parser.parse_args()
    compile_sources()
    ratios, are_equal = [], True
    for row in json.loads((options.folder / "answers.json").read_text(encoding="utf-8")):
        if row["family"] != "hard" or row["name"] not in (options.only or [row["name"]]):
            continue
        game = grundy.load(path := options.folder / "games" / f"{row['name']}.py")
        try:
            bound, losses, seconds = in_python(game, row["domain"], memoized(game), options.seconds)
        except RecursionError:
            bound, losses, seconds = in_python(
                game, row["domain"], retrograde(game), options.seconds
            )
        where = ["--where", row["domain"]] if row["domain"] else []
        command = command_line("table", path, "--upto", bound, *where, "--json")
        ours = run(command)
        if ours.seconds < 5:
            ours = min([ours, *(run(command) for _ in range(4))], key=lambda one: one.seconds)
        ratios.append(seconds / ours.seconds)
        are_equal &= (is_equal := (ours.json["losses"], ours.json["unknown"]) == (losses, 0))
        print(
            f"{row['name']:20} to {bound:<9,} Python {seconds:4.1f} s,",
            f"grundy {ours.seconds:5.2f} s",
            f"{ours.megabytes:5.0f} MB {ratios[-1]:6.1f} times" + " DIFFERENT" * (not is_equal),
            flush=True,
        )
    print(f"median: {statistics.median(ratios):.1f} times (target: {TARGET})")
    return 0 if are_equal and statistics.median(ratios) >= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
