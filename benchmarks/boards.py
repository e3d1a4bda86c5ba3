"""Times the board search beside OpenSpiel's solver: `benchmarks/boards.py --peer PYTHON`.

PYTHON is an interpreter with `open_spiel` installed. Each side's time is the processor time from
posing the game to its answer, after imports; ours includes finding symmetries, any compiling, and
the least depth, which OpenSpiel does not find. Its alpha-beta is stopped after `--seconds`, and the
ratio is then a lower bound. Larger boards follow as whole processes. The exit code is 1 if the
winners differ or a target is missed.
"""

import argparse
import json
import sys

from measuring import command_line, compile_sources, run

TARGET = 100
HEX_SECONDS = 60

OURS = """
import json, sys, time
import grundy
import grundy.families.boards.board_results, grundy.families.boards.known_boards
from grundy.limits.budget import Budget
from grundy.rules.instances import Question

game = grundy.load(sys.argv[1]).using(**json.loads(sys.argv[2]))
started = time.process_time()
*_, result = game()._solve(Question(game.name), Budget())
print(json.dumps([result.value, time.process_time() - started]))
"""
PEER = """
import json, signal, sys, time
import pyspiel
from open_spiel.python.algorithms.minimax import alpha_beta_search

def stop(*_):
    raise TimeoutError

signal.signal(signal.SIGPROF, stop)
signal.setitimer(signal.ITIMER_PROF, float(sys.argv[2]))
started = time.process_time()
try:
    value, _ = alpha_beta_search(pyspiel.load_game(sys.argv[1]), maximizing_player_id=0)
    winner = {1: "black", 0: "draw", -1: "white"}[value]
except TimeoutError:
    winner = None
print(json.dumps([winner, time.process_time() - started]))
"""
COMPARED = [
    ("mnk", {"m": 4, "n": 4, "k": 3}, "mnk(m=4,n=4,k=3)"),
    ("mnk", {"m": 4, "n": 4, "k": 4}, "mnk(m=4,n=4,k=4)"),
    ("hex", {"n": 4}, "hex(board_size=4)"),
]
LARGER = [
    ("hex", {"n": 5}, "black"),
    ("hex", {"n": 6}, "black"),
    ("mnk", {"m": 5, "n": 5, "k": 4}, "draw"),
    ("mnk", {"m": 6, "n": 5, "k": 4}, "black"),
    ("mnk", {"m": 6, "n": 6, "k": 5}, "draw"),
    ("sim", {"n": 6}, "white"),
]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", default=sys.executable, metavar="PYTHON")
    parser.add_argument("--seconds", type=float, default=30)
    options = parser.parse_args()
    compile_sources()
    is_met = True
    for name, constants, theirs in COMPARED:
        winner, seconds = run([sys.executable, "-c", OURS, name, json.dumps(constants)]).json
        their_winner, their_seconds = run([options.peer, "-c", PEER, theirs, options.seconds]).json
        ratio, over = their_seconds / max(seconds, 1e-4), "" if their_winner else "over "
        print(
            f"{theirs:18} {winner:5} {seconds:7.4f} s; OpenSpiel: {their_winner or 'unfinished'} "
            f"after {their_seconds:.1f} s; {over}{ratio:,.0f} times"
        )
        is_met &= their_winner in (None, winner) and ratio >= TARGET
    for name, constants, winner in LARGER:
        settings = [f"--set={key}={value}" for key, value in constants.items()]
        ran = run(command_line("solve", name, *settings, "--json"))
        value, depth = ran.json["value"], ran.json["depth"]
        print(f"{name} {constants}: {value}, depth {depth}, {ran.seconds:.2f} s in all")
        is_met &= value == winner and (name != "hex" or ran.seconds <= HEX_SECONDS)
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
