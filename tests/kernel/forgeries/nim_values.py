import json
from pathlib import Path

from kernel.forgeries.parts import CYCLE, DOWN, JUMP, Forgery, envelope, move, play, rules

from grundy.kernel.arguments.nim_values.value_proof import GUY_AND_SMITH
from grundy.kernel.arguments.nim_values.windows import StepsArgument
from grundy.kernel.envelope import AUTOMATA, PRODUCTS, WINDOW
from grundy.model.views.subtraction import Stepping
from grundy.rules.vocabulary import AGAIN

OCTAL = json.loads((Path(__file__).parents[1] / "released" / "v2_octal.json").read_text())

# Automata on a position and its value. A transition is a state, two digits and the next state.
ZERO = {"tracks": 2, "states": 1, "accepting": [0], "transitions": [[0, 0, 0, 0], [0, 1, 0, 0]]}
ITSELF = ZERO | {"transitions": [[0, 0, 0, 0], [0, 1, 1, 0]]}
ONLY_OF_ZERO = ZERO | {"transitions": [[0, 0, 0, 0]]}


def _values(game, method, **more):
    play_ends = {"invariants": ["True"], "ranking": [["n"]]}
    return envelope(game, method, kind="nim-value", by_pile=False, **play_ends, **more)


def tabled(game, values="0 1"):
    periods = [len(values.split()), *(1 for _ in game["initial"])]
    return _values(game, WINDOW, values=values, periods=periods, preperiods=[0 for _ in periods])


def graphed(game, automaton):
    return _values(game, AUTOMATA, numeration="base:2", automata={"values0": automaton})


def by_formula(game, formula, *plays):
    return _values(game, PRODUCTS, formula=formula, strategy=[*plays])


def take_one(listed, start=0, *, misere=False, has_values=True):
    return StepsArgument(Stepping([[], [1]], 1, 1), bytes(listed), start, misere, has_values)


NIM, TO_THE_VALUE = move("True", "_loop0", ["n"]), play("True", 0, ["_loop_value"])
PARITY = tabled(rules(DOWN))

SOUND = [
    PARITY | {"formula": "n % 2", "value": "n % 2", "wins": "n % 2 == 1"},
    graphed(rules(NIM), ITSELF),
    by_formula(rules(NIM), "n", TO_THE_VALUE),
    take_one([0, 1]),
    take_one([1, 0], misere=True, has_values=False),
]

FORGED = [
    Forgery("plain-play", tabled(rules(DOWN, misere=True))),
    Forgery("plain-play", tabled(rules(DOWN, blocking=2))),
    Forgery("plain-play", tabled(rules(DOWN, fixed={AGAIN: False}))),
    Forgery("plain-play", tabled(rules(move("k < 0", "WIN"), k=-1), "0")),
    Forgery("whole-table", PARITY | {"starts": "n < 9", "invariants": ["n < 9"]}),
    Forgery("starts-inside", graphed(rules(JUMP), ZERO) | {"invariants": ["n < 1000"]}),
    Forgery("no-error", graphed(rules(move("n == 1000", "ERROR")), ZERO)),
    Forgery("no-error", graphed(rules(move("n == 1000", "WIN")), ZERO)),
    Forgery("parts-inside", graphed(rules(move("n == 0", "n - 1")), ZERO)),
    Forgery("parts-ranked", tabled(rules(*CYCLE))),
    Forgery("has-value", graphed(rules(), ONLY_OF_ZERO)),
    Forgery("value-excluded", graphed(rules(JUMP), ZERO)),
    Forgery("value-least", graphed(rules(DOWN), ITSELF)),
    Forgery("formula-excluded", by_formula(rules(JUMP), "0")),
    Forgery("formula-natural", by_formula(rules(), "-1")),
    Forgery("played", by_formula(rules(), "1")),
    # To reach a value, a move must be legal.
    Forgery(
        "play-legal",
        by_formula(rules(NIM | {"if": "n != 1000"}), "n", TO_THE_VALUE),
        is_alone=False,
    ),
    Forgery("play-reaches", by_formula(rules(DOWN), "n", play("True"))),
    Forgery("stated-formula", PARITY | {"formula": "1 if n == 1000 else n % 2"}),
    Forgery("stated-values", PARITY | {"value": "1 if n == 1000 else n % 2"}),
    Forgery("stated-wins", PARITY | {"wins": "n == 1000 or n % 2 == 1"}),
    Forgery("fixed-steps", tabled(rules(NIM))),
    Forgery("window", tabled(rules(DOWN, JUMP))),
    Forgery("window", tabled(rules(DOWN), "0 2")),
    Forgery("octal-form", tabled(rules(DOWN, JUMP)) | {"method": GUY_AND_SMITH}),
    Forgery("octal-period", OCTAL | {"values": "1" + OCTAL["values"][1:]}),
    Forgery("plain-play", take_one([0, 1], misere=True)),
    Forgery("period", take_one([0, 1], 2), is_alone=False),
    Forgery("window", take_one([0, 2])),
    Forgery("window", take_one([0, 1, 0], 1, has_values=False, misere=True)),
    Forgery("window", take_one([0, 1, 0], 2, has_values=False)),
]
