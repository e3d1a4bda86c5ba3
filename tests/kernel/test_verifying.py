import functools
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import brute_force, complete, define, solve_here, starts, stated
from tampering import tampered

import grundy
from grundy.engine.verify import verify_certificate
from grundy.kernel.arguments.outcomes.outcome_json import from_certificate
from grundy.limits.budget import Budget
from grundy.model.ir import Fault

GAMES = {
    "race": grundy.load("race"),
    "misere": define("""
        @game(misere=True, where=lambda x, y: x >= y)
        def chomp(x, y):
            yield from ((x, k) for k in range(y))
            yield from ((k, min(k, y)) for k in range(x))
        """),
    "loopy": define("""
        @game
        def g(x, y):
            if x: yield x - 1, y
            if x > 1 and y % 3: yield x, y - 1
            if y % 3 == 1: yield x, y + 1
        """),
}


@functools.cache
def certificate_of(name):
    return solve_here(GAMES[name]).solution.certificate


def verify(certificate, rules=None):
    return verify_certificate(certificate, rules, Budget().fueled(60), covering=False)


class Spelled:
    """The game that a certificate's own moves describe."""

    def __init__(self, ir):
        self.ir, self.position, self.misere = ir, ir.position, ir.misere
        self.extras = dict(zip(ir.extras, ir.modes[0].extras, strict=True))

    def __call__(self, *state):
        mode, point = self.ir.locate(state)
        for move in self.ir.modes[mode].moves if sum(state[: len(self.position)]) < 200 else ():
            for choice in move.choices(point, 10**4):
                option = self.ir.option(move.target, choice)
                assert not isinstance(option, Fault)
                yield option


def assert_true(game, certificate):
    names = game.position
    chosen = [
        p for p in starts(game, 16) if eval(certificate["starts"], dict(zip(names, p, strict=True)))
    ]
    truth = brute_force(game, chosen)
    for position in chosen:
        assert (
            stated(game, certificate["wins"], certificate["draws"], position)
            == truth[complete(game, position)]
        )


@pytest.mark.parametrize("name", GAMES)
def test_a_certificate_survives_json_and_is_accepted(name):
    assert verify(json.loads(json.dumps(certificate_of(name))), GAMES[name]).valid


@settings(max_examples=150)
@given(st.data())
def test_a_changed_certificate_is_accepted_only_if_it_is_still_true(data):
    name = data.draw(st.sampled_from(list(GAMES)))
    keys = ["wins", "draws", "starts", "rules", "rules", "proof", "proof"]
    certificate = data.draw(tampered(certificate_of(name), keys))
    if verify(certificate).valid:
        assert_true(Spelled(from_certificate(certificate).ir), certificate)
        if verify(certificate, GAMES[name]).valid:
            assert_true(GAMES[name], certificate)


def forged(moves, wins, rank, plays, misere=False, invariant="True", draws="False"):
    pattern = {"wins": wins, "draws": draws}
    moves = [{"loops": [], "if": test, "to": {"mode": 0, "values": [to]}} for test, to in moves]
    strategy = {
        "win": [{"if": test, "move": 0, "loops": []} for test in plays],
        "draw": [],
        "loss": [],
    }
    return {
        **certificate_of("race"),
        **pattern,
        "starts": "True",
        "rules": {
            "position": ["n"],
            "extras": [],
            "initial": {},
            "misere": misere,
            "modes": [{"extras": [], "moves": moves}],
        },
        "proof": [
            {
                **pattern,
                "invariant": invariant,
                "ranking": {"win": rank, "loss": rank},
                "strategy": strategy,
            }
        ],
    }


ODD, DOWN, UP = "n % 2 == 1", [("n > 0", "n - 1")], [("True", "n + 1")]
FORGERIES = {
    "ranking does not fall": forged(UP, ODD, ["-n"], [ODD]),
    "does not fall on a move": forged(UP, ODD, ["n % 2", "1 - n % 2"], [ODD]),
    "no move for a win": forged(DOWN, ODD, ["n"], [f"{ODD} and n < 100000"]),
    "no move for a loss": forged(DOWN, ODD, ["n"], [ODD], misere=True),
    "no move for a draw": forged(DOWN, "False", ["n"], [], draws="True"),
    "outside the invariant": forged(DOWN, ODD, ["n"], [ODD], invariant="n < 1000"),
    "is an error": forged([("True", "n - 1")], ODD, ["n"], [ODD]),
    "not a win": forged([*DOWN, ("n == 100002", "0")], ODD, ["n"], [ODD]),
}


@pytest.mark.parametrize("method", ["induction", "induction over a repeated window"])
@pytest.mark.parametrize("flaw", FORGERIES)
def test_each_kind_of_forgery_is_rejected(flaw, method):
    assert verify(forged(DOWN, ODD, ["n"], [ODD]) | {"method": method}).valid
    result = verify(FORGERIES[flaw] | {"method": method})
    assert not result.valid and flaw in result.reason


def test_other_rules_constants_or_starts_are_noticed():
    race = certificate_of("race")
    assert "constants" in grundy.verify(race, rules=GAMES["race"].using(reading="both")).reason
    assert "moves" in grundy.verify(certificate_of("loopy"), rules=GAMES["misere"]).reason
    narrow = race | {"starts": "d >= 5"}
    assert grundy.verify(narrow, rules="race").scope.startswith("all d >= 5")
    assert "covers only" in grundy.verify(narrow, rules="race", where="d >= 2").reason


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).with_name("released").glob("*.json")), ids=str
)
def test_certificates_of_every_released_version_stay_valid(path):
    assert grundy.verify(path).valid
