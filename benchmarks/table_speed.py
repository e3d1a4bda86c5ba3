"""Times the table of Wythoff's game against memoized Python: `python benchmarks/table_speed.py`.

Both sides run the same plain generator. grundy is timed as a whole process, compiling included. The
exit code is 1 if a target is missed or the results differ. Peak memory needs Unix.
"""

import argparse
import functools
import json
import math
import resource
import subprocess
import sys
import time
from pathlib import Path

import grundy

RULES = Path(__file__).parents[1] / "examples" / "wythoff.py"
LEAST_RATIO = 1_000
MOST_BYTES = 10**9


def memoized(side):
    """Return the number of losses and the seconds that the usual brute force takes."""
    options = grundy.load(RULES).function

    @functools.cache
    def wins(x, y):
        return any(not wins(*option) for option in options(x, y))

    started = time.perf_counter()
    losses = sum(not wins(x, y) for x in range(side) for y in range(side))
    return losses, time.perf_counter() - started


def compiled(side):
    command = [sys.executable, "-m", "grundy", "table", RULES, "--upto", str(side - 1), "--json"]
    started = time.perf_counter()
    answer = json.loads(subprocess.check_output(command))
    return answer["losses"], time.perf_counter() - started


def golden_pairs(side):
    """Return the number of losses by Wythoff's theorem."""
    return 2 * sum((n + math.isqrt(5 * n * n)) // 2 + n < side for n in range(side)) - 1


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--side", type=int, default=20_000)
    parser.add_argument("--python-side", type=int, default=300)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    sides = {memoized: options.python_side, compiled: options.side}
    runs = [
        (solver, solver(side)) for _ in range(options.repeats) for solver, side in sides.items()
    ]
    each = {}
    for solver, side in sides.items():
        seconds = min(taken for run, (_, taken) in runs if run is solver)
        each[solver] = seconds / side**2
        print(
            f"{solver.__name__:9} {side:,} x {side:,}:",
            f"{seconds:.2f} s, {each[solver] * 1e9:,.1f} ns each",
        )
    is_right = all(losses == golden_pairs(sides[solver]) for solver, (losses, _) in runs)
    # The largest of the processes, which is the worker that holds the table.
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (
        1 if sys.platform == "darwin" else 1024
    )
    ratio = each[memoized] / each[compiled]
    print(f"ratio a position: {ratio:,.0f} (target: {LEAST_RATIO:,})")
    print(f"peak memory: {peak / 1e6:,.0f} MB (target: {MOST_BYTES / 1e6:,.0f} MB)")
    print(f"losses agree with Wythoff's theorem: {is_right}")
    return 0 if is_right and ratio >= LEAST_RATIO and peak <= MOST_BYTES else 1


if __name__ == "__main__":
    sys.exit(main())
