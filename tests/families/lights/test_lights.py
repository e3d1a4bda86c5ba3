import itertools
import json
import random
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import last_in_time
from tampering import tampered

import grundy
from grundy.families.lights import LeaderFollower, Lights
from grundy.families.lights.growth import Growth
from grundy.families.lights.lights_verifier import verify_lights
from grundy.limits.budget import Budget
from grundy.rules.instances import Question

RELEASED = Path(__file__).parent / "released" / "v1_lights.json"
# By brute force over all choices of both players, for n = 1..20.
TABLE = {
    2: " ".join(map(str, range(20))),
    3: "0 1 2 2 3 4 4 5 6 6 7 8 8 9 10 10 11 12 12 13",
    4: "0 1 3 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19",
    5: "0 1 3 6 6 6 7 8 8 10 10 11 12 12 14 14 15 16 16 18",
    6: "0 1 3 6 10 9 9 10 11 12 12 13 14 15 16 17 18 19 20 21",
}
# At the puzzle's own size, n = 100, by a separate sweep.
AT_100 = {2: 99, 3: 66, 4: 99, 5: 82, 6: 101, 7: 91, 8: 105}


def solved(instance, **options):
    *_, result = instance._solve(Question("game", **options), Budget())
    return result


def checked(claim, p, n=None):
    *_, result = Lights(n, p)._check(Question("lights"), claim, True, Budget())
    return result


def total(p, lights, blocks):
    on = {*lights}
    for block in blocks:
        on ^= {*range(block, block + p)}
    return len(blocks) - len(lights) + sum(on)


def all_totals(n, p):
    """A row for each choice of Alice's, and a column for each of Bob's, by the rules alone."""
    states, toggled = np.arange(1 << n), np.zeros(1, int)
    for block in range(n - p + 1):
        toggled = np.append(toggled, toggled ^ (1 << p) - 1 << block)
    worth = sum((states >> i & 1) * (i + 1) for i in range(n))
    counts = np.bitwise_count(states).astype(int)
    return worth[states[:, None] ^ toggled] + counts[: len(toggled)] - counts[:, None]


@pytest.mark.parametrize("p", TABLE)
def test_the_known_values(p):
    found = solved(Lights(p=p), at=range(1, 21)).positions
    assert " ".join(str(result.value) for result in found) == TABLE[p]


@pytest.mark.parametrize(("p", "value"), AT_100.items())
def test_the_values_for_100_lights(p, value):
    assert solved(Lights(100, p)).value == value


@pytest.mark.parametrize("p", range(1, 13))
def test_the_sweep_gives_the_value_and_best_choices_of_the_rules(p):
    for n in range(1, min(10 + p // 2, 15)):
        result, worst = solved(Lights(n, p)), all_totals(n, p).min(axis=1)
        lights, blocks = result.details["leader"], result.details["follower"]
        assert result.value == worst.max() == worst[sum(1 << light - 1 for light in lights)]
        assert total(p, lights, blocks) == result.value and {*blocks} <= {*range(1, n - p + 2)}


@pytest.mark.parametrize(("n", "p"), [(1, 1), (2, 3), (6, 1), (8, 2), (9, 3), (10, 5), (11, 8)])
def test_the_search_agrees_with_the_sweep(n, p):
    result = solved(Lights(n, p), method="search")
    played = total(p, result.details["leader"], result.details["follower"])
    assert result.value == played == solved(Lights(n, p)).value


@pytest.mark.parametrize("p", range(1, 13))
def test_the_pattern_is_verified_and_its_choices_score_it(p):
    result = solved(Lights(p=p), at=[*range(1, 120, 7), 10_000])
    assert result.standing == "proved"
    assert verify_lights(result.certificate, p, True, Budget()).valid
    for one in result.positions:
        played = total(p, one.details["leader"], one.details["follower"])
        assert one.standing == "computed"
        assert one.value == played == eval(result.value, {"n": one.position[0]})


@given(st.lists(st.integers(-3, 3), min_size=1, max_size=8), st.integers(0, 6), st.data())
def test_a_formula_has_the_values_of_its_sequence(values, rise, data):
    period = data.draw(st.integers(1, len(values)))
    formula = Growth(tuple(values), period, rise).shortest().formula
    while len(values) < 40:
        values.append(values[-period] + rise)
    assert [eval(formula, {"n": n}) for n in range(1, 41)] == values


@pytest.mark.parametrize(
    ("p", "claim", "verdict", "counterexample"),
    [
        (2, "n - 1", "proved", None),
        (2, lambda n: n - 1, "proved", None),
        (3, "n - (n + 2)//3", "proved", None),
        (4, "n*(n - 1)//2 if n < p else n - 1", "proved", None),
        (3, "2*(n // 3) + 1", "refuted", (1,)),  # the published answer
        (4, "n - 1", "refuted", (3,)),
        (3, "2*n//3 + (n % 1009 == 0)", "refuted", (1009,)),
        (2, "min(n - 1, 10**12)", "refuted", (10**12 + 2,)),
        (2, "n - 1 + (n*n == 90_000)", "refuted", (300,)),
        (2, "n - 1 + (n*n == 10**12)", "undecided", None),
    ],
)
def test_a_claim(p, claim, verdict, counterexample):
    result = checked(claim, p)
    assert (result.kind, result.verdict) == ("score", verdict)
    assert result.counterexample == counterexample


def test_a_claim_about_one_size():
    assert checked("82", 5, n=100).scope == "n=100, p=5"
    assert checked("81", 5, n=100).value == 82


def test_the_commands(command, tmp_path):
    proof, settings = tmp_path / "proof.json", ["--set", "n=100", "--set", "p=5"]
    code, out, _ = command("solve", "lights", *settings, "--certificate", proof, "--json")
    assert (code, out["value"], out["standing"]) == (0, "82", "computed")
    assert (out["pattern"]["standing"], total(5, out["leader"], out["follower"])) == ("proved", 82)
    assert command("verify", proof, "--rules", "lights", *settings)[0] == 0
    assert command("verify", proof, "--rules", "lights", "--set", "p=4")[0] == 1
    assert command("verify", proof, "--rules", "race")[0] == 1
    code, out, _ = command("check", "lights", "--value", "2*(n//3)+1", "--json")
    assert (code, out["counterexample"], out["value"]) == (1, [1], "0")
    assert command("plot", "lights", "-o", picture := tmp_path / "lights.svg")[0] == 0
    assert "lights, p=3" in picture.read_text()
    assert grundy.solve("lights").at(10**18).value == 2 * 10**18 // 3


def test_the_released_certificate_stays_valid():
    assert grundy.verify(RELEASED, rules=Lights(p=5)).valid


@settings(max_examples=40)
@given(tampered(json.loads(RELEASED.read_text()), ["p", "value", "repeat", "version"]))
def test_a_changed_certificate_is_rejected_unless_it_is_still_true(certificate):
    if verify_lights(certificate, None, False, Budget()).valid:
        truth = solved(Lights(p=certificate["p"]), at=range(1, 60)).positions
        assert all(one.value == eval(certificate["value"], {"n": one.position[0]}) for one in truth)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"repeat": {"step": 0, "period": 5, "rise": 4}}, "earlier=0, later=5"),
        ({"repeat": {"step": 10**9, "period": 5, "rise": 4}}, '"step" must be'),
        ({"p": 2, "repeat": {"step": 0, "period": 1, "rise": 1}, "value": "min(n-1,99)"}, "n=101"),
        ({"p": True}, '"p" must be'),
        ({"value": "open('x')"}, "unknown name"),
        ({"value": 7}, '"value" must be'),
        ({"version": 2}, "version 1"),
        ({"more": 1}, "exactly the keys"),
    ],
)
def test_a_false_or_malformed_certificate_is_rejected(change, cause):
    result = verify_lights(json.loads(RELEASED.read_text()) | change, None, False, Budget())
    assert not result.valid and cause in result.reason


@pytest.mark.parametrize("seed", range(40))
def test_the_search_agrees_with_a_table_of_scores(seed):
    chance = random.Random(seed)
    sizes = chance.randrange(5), chance.randrange(5)
    firsts, seconds = ([*itertools.product((0, 1), repeat=size)] for size in sizes)
    scores = {a: {b: Fraction(chance.randint(-9, 9), 2) for b in seconds} for a in firsts}
    result = solved(LeaderFollower(lambda a, b: scores[a][b], *sizes))
    row = scores[result.details["leader"]]
    assert result.value == max(min(row.values()) for row in scores.values())
    assert result.value == min(row.values()) == row[result.details["follower"]]


def test_a_search_that_is_cut_short_gives_a_bound():
    result = last_in_time(LeaderFollower(lambda a, b: -sum(a), 24, 1), checks=3)
    assert (result.standing, result.value, result.lower) == ("bounded", None, 0)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("solve lights --set p=21", "p must be a whole number from 1 to 20"),
        ("solve lights --set n=1/2", "n must be"),
        ("solve lights --at 3,4", "n must be"),
        ("solve lights --method search", "needs --set n"),
        ("check lights --claim n>3", "--value"),
        ("check lights --value m", "unknown name m"),
    ],
)
def test_bad_input(command, arguments, cause):
    code, _, err = command(*arguments.split())
    assert code == 2 and cause in err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("lambda a, b: a[2], 2, 2", "line 3: at (0, 0), (0, 0) the score raised IndexError"),
        ("lambda a, b: None, 1, 1", "line 3: at (0,), (0,) the score returned None"),
        ("lambda a, b: 0, 25, 1", "line 3: the search takes up to 24 bits"),
    ],
)
def test_a_bad_score_is_named_with_its_line(command, rules_file, arguments, cause):
    source = f"from grundy.families.lights import *\nmine = LeaderFollower({arguments})"
    code, _, err = command("solve", rules_file(source))
    assert code == 2 and cause in err
