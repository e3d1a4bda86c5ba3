"""Times the catalog: `python benchmarks/catalog.py [solve | check] [--only NAME ...] [--page F]`.

Each row is a process of its own, with the default timeout. `solve` starts from the rules alone, at
each entry's defaults and at the constants below; `--page` then writes the catalog's page. `check`
starts from each known result. The exit code is 1 if a row fails, or should be proved and is not.
"""

import argparse
import itertools
import json
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import grundy


def each(name, values):
    return [{name: value} for value in values]


def circles(*sizes):
    return [{"m": m, "k": k} for m, k in sizes]


PROVED = {
    "wythoff": each("k", range(1, 5)),
    "modular_wythoff": each("m", range(2, 13)),
    "terminal_wythoff": each("size", range(1, 13)),
    "blocking_wythoff": each("k", (2, 3, 4)),
    "beatty": each("k", (2, 3)),
    "cookie_monster": each("sets", ("odd",)),
    "many_heap_wythoff": each("heaps", (3, 5)),
    "rational_nim": [{}],
    "rational_wythoff": [{}],
    "circular_nim": circles((4, 2), (5, 2), (5, 3), (6, 3), (6, 4)),
    "octal": each("code", ("0.07", "0.16", "0.3f")),
    **{name: [{}] for name in ("race", "kayles", "dawson_chess", "subtraction_transfer")},
    **{name: [{}] for name in ("nim", "misere_nim", "decrease_or_merge")},
}
OTHERS = {"blocking_wythoff": each("k", (1000,)), "circular_nim": circles((6, 2))}
HEADING = """# Catalog

Each game is solved from its rules alone, by `grundy solve NAME`. `grundy list` shows its constants.
The times are of whole processes, on the machine in [Benchmarks](benchmarks.md).
`python benchmarks/catalog.py --page docs/reference/catalog.md` writes this page.
"""


class Row(NamedTuple):
    constants: dict
    standing: str
    seconds: float


def run(command, name, constants, *options):
    settings = [f"--set={key}={value}" for key, value in constants.items()]
    line = [sys.executable, "-m", "grundy", command, name, *settings, *options, "--json"]
    started = time.perf_counter()
    done = subprocess.run(line, capture_output=True, text=True)
    seconds = time.perf_counter() - started
    answer = json.loads(done.stdout or json.dumps({"error": done.stderr[-500:]}))
    standing = answer.get("standing") or answer.get("verdict") or "failed"
    how = next(filter(None, map(answer.get, ("error", "numeration", "reason", "method"))), "")
    label = " ".join([name, *(f"{key}={value}" for key, value in constants.items())])
    print(f"{label:48} {standing:10} {seconds:5.1f} s  {how[:90]}", flush=True)
    return Row(constants, standing, seconds)


def rows_of(entry):
    listed = [*PROVED.get(entry.name, ()), *OTHERS.get(entry.name, ())]
    has_default = any(one.items() <= entry.game.constants.items() for one in listed)
    return [run("solve", entry.name, one) for one in [{}] * (not has_default) + listed]


def result_text(rows):
    """Join the rows that have the same standing and set the same constants."""
    for (standing, names), group in itertools.groupby(rows, lambda r: (r.standing, [*r.constants])):
        group = list(group)
        values = [[*row.constants.values()] for row in group]
        shown = [str(v[0]) if len(v) == 1 else str(tuple(v)) for v in values]
        if len(group) > 3 and values == [[values[0][0] + i] for i in range(len(group))]:
            shown = [f"{shown[0]} to {shown[-1]}"]
        times = dict.fromkeys(f"{pick(row.seconds for row in group):.1f}" for pick in (min, max))
        at = f" for {', '.join(names)} = {', '.join(shown)}" if names else " at its defaults"
        yield f"**{standing}**{at}, in {' to '.join(times)} s"


def section(entry, rows):
    remark = f" {entry.game.remark[0].upper()}{entry.game.remark[1:]}." if entry.game.remark else ""
    summary = (entry.summary + remark).replace("|", r"\|").replace("*", r"\*")
    return f"| `{entry.game.heading}` | {summary} | {'; '.join(result_text(rows))} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", nargs="?", choices=["solve", "check"], default="solve")
    parser.add_argument("--only", nargs="+", default=[entry.name for entry in grundy.list()])
    parser.add_argument("--page", type=Path)
    options = parser.parse_args()
    missed, lines = 0, [HEADING, "| Game | Rules | Standing and time |", "|---|---|---|"]
    for entry in (entry for entry in grundy.list() if entry.name in options.only):
        if options.command == "check":
            for known in (known for known in entry.known if known.counterexample is None):
                row = run("check", entry.name, known.constants, f"--claim={known.wins}")
                missed += row.standing != "proved"
            continue
        lines.append(section(entry, rows := rows_of(entry)))
        for row in rows:
            is_due = row.constants in PROVED.get(entry.name, ())
            missed += row.standing != "proved" if is_due else row.standing == "failed"
    if options.page:
        options.page.write_text("\n".join(lines) + "\n", encoding="utf-8")
    print(f"{missed} missed")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
