import itertools
import math
import random
import statistics
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import grundy
from grundy.families.minority import Minority
from grundy.families.minority.coins import chance_of_winning
from grundy.families.minority.estimates import samples, student_factor
from grundy.families.minority.rooms import ring_of
from grundy.families.minority.seeded_run import Run
from grundy.limits.budget import Budget
from grundy.rules.instances import Question

# Computed with a separate NumPy simulation: 301 agents, 3 choices, 2 strategies, turns 3001 to
# 6000, the mean of 5 runs, for memories 1 to 8. Only their shape is known.
DIP = 10.1, 4.8, 1.4, 0.25, 0.54, 0.82, 0.93, 0.97
# Computed by summing over occupancies: agents, choices, and a coin tosser's chance.
CHANCES = (3, 2, "1/2"), (5, 2, "3/8"), (4, 3, "1/3"), (5, 3, "7/27"), (7, 3, "161/729")


def sample(runs=20, seed=0, **rules):
    return [*samples(Minority(**rules), runs, seed, Budget())][-1]


def tables(choices):
    """Return the sums and products of the rooms."""
    _, moduli, digits, products = ring_of(choices)
    sums = (digits[:, :, None].astype(int) + digits[:, None]) % moduli[:, None, None]
    return [np.ravel_multi_index(part, moduli).tolist() for part in (sums, products.swapaxes(0, 1))]


def linear_room(strategy, past, sums, products):
    room, *weights = strategy
    for weight, winner in zip(weights, past, strict=True):
        room = sums[room][products[weight][winner]]
    return room


def emptiest(counts, empty_wins):
    least = min(count for count in counts if count or empty_wins)
    return [room for room, count in enumerate(counts) if count == least]


def in_plain_python(game, dice):
    """Return one run's variance ratio and success. Linear strategies need a prime."""
    rooms, share = range(game.choices), game.agents / game.choices
    pasts = [*itertools.product(rooms, repeat=game.memory)]

    def strategy():
        if game.form == "table":
            return {past: dice.choice(rooms) for past in pasts}
        bias, *weights = dice.choices(rooms, k=game.memory + 1)
        return {past: (bias + sum(map(int.__mul__, weights, past))) % len(rooms) for past in pasts}

    agents = [[[0, strategy()] for _ in range(game.strategies)] for _ in range(game.agents)]
    past, squares, wins = dice.choice(pasts), 0, 0
    for turn in range(-game.warmup, game.turns):
        counts = [0] * game.choices
        for held in agents:
            counts[max(held, key=lambda one: one[0] + dice.random() / 2)[1][past]] += 1
        winner = dice.choice(emptiest(counts, game.empty_wins))
        for one in itertools.chain(*agents):
            one[0] += one[1][past] == winner
        past = (*past[1:], winner)
        squares += (turn >= 0) * sum((count - share) ** 2 for count in counts)
        wins += (turn >= 0) * counts[winner]
    return squares / game.turns / (game.agents - share), wins / game.turns / game.agents


def test_the_variance_dips_at_the_known_alpha():
    found = [sample(memory=memory).ratio.value for memory in range(1, 9)]
    assert found == pytest.approx(DIP, rel=0.2)
    assert found[:4] == sorted(found[:4], reverse=True) and found[3:] == sorted(found[3:])
    assert round(grundy.solve(Minority(memory=4), runs=2).details["alpha"], 2) == 0.40


@pytest.mark.parametrize(
    "rules",
    [
        {"agents": 21, "choices": 3, "memory": 1, "strategies": 2},
        {"agents": 15, "choices": 2, "memory": 2, "strategies": 3, "form": "table"},
        {"agents": 9, "choices": 5, "memory": 1, "strategies": 4, "empty_wins": True},
        {"agents": 12, "choices": 6, "memory": 1, "strategies": 1, "form": "table"},
    ],
    ids=str,
)
def test_a_plain_simulation_agrees(rules):
    rules, dice = rules | {"turns": 100, "warmup": 50}, random.Random(1)
    theirs = zip(*(in_plain_python(Minority(**rules), dice) for _ in range(40)), strict=True)
    for ours, values in zip(sample(300, **rules)[1:], theirs, strict=True):
        error = math.hypot(statistics.stdev(values) / math.sqrt(40), (ours.upper - ours.value) / 2)
        assert abs(statistics.mean(values) - ours.value) < 3.5 * error


@settings(max_examples=20)
@example(agents=70, choices=2, memory=1, strategies=2, form="linear", empty_wins=False, turns=900)
@example(agents=3, choices=251, memory=3, strategies=2, form="linear", empty_wins=False, turns=300)
@example(agents=9, choices=256, memory=2, strategies=1, form="linear", empty_wins=True, turns=50)
@example(agents=65, choices=3, memory=11, strategies=2, form="linear", empty_wins=False, turns=99)
@given(
    agents=st.sampled_from([1, 2, 7, 64, 67]),
    choices=st.integers(2, 12),
    memory=st.integers(0, 3),
    strategies=st.integers(1, 4),
    form=st.sampled_from(["linear", "table"]),
    empty_wins=st.booleans(),
    turns=st.sampled_from([20, 280]),
)
def test_each_turn_follows_the_rules(**rules):
    """Replay the strategies with unbounded points. Only ties leave the kernel any freedom."""
    game = Minority(**rules)
    run, arithmetic = Run(game, 7, 0), tables(game.choices)
    past = run.history.tolist()[len(run.history) - game.memory :]
    by_agent = run.drawn.reshape(len(run.drawn), -1, game.strategies, 64).transpose(1, 3, 2, 0)
    held = by_agent.reshape(-1, game.strategies, len(run.drawn))[: game.agents].tolist()
    points = [[0] * game.strategies for _ in held]
    stretches = [*run.play(3, Budget()), *run.play(game.turns, Budget())]
    for counts, winner in zip(
        *(np.concatenate(p).tolist() for p in zip(*stretches, strict=True)), strict=True
    ):
        row = sum(room * game.choices**age for age, room in enumerate(reversed(past)))
        certain, possible = Counter(), Counter()
        for own, scores in zip(held, points, strict=True):
            is_table = game.form == "table"
            picks = [one[row] if is_table else linear_room(one, past, *arithmetic) for one in own]
            rooms = {room for room, s in zip(picks, scores, strict=True) if s == max(scores)}
            possible.update(rooms)
            certain.update(rooms if len(rooms) == 1 else ())
            scores[:] = [s + (room == winner) for room, s in zip(picks, scores, strict=True)]
        assert all(certain[room] <= count <= possible[room] for room, count in enumerate(counts))
        assert sum(counts) == game.agents and winner in emptiest(counts, game.empty_wins)
        past = [*past, winner][1:]


@pytest.mark.parametrize("strategies", [2, 3, 5])
def test_tied_strategies_are_equally_likely(strategies):
    run = Run(Minority(agents=64_000, choices=strategies, memory=0, strategies=strategies), 0, 0)
    run.drawn.reshape(-1, strategies, 64)[:] = np.arange(strategies)[:, None]
    [counts] = next(run.play(1, Budget())).attendance
    assert abs(counts - 64_000 / strategies).max() < 450  # 3.5 deviations or more


def test_tied_rooms_are_equally_likely():
    run = Run(Minority(agents=1, choices=5, memory=0, strategies=1, empty_wins=True), 0, 0)
    won = Counter(next(run.play(8_000, Budget())).winners.tolist())
    assert len(won) == 4 and all(abs(count - 2_000) < 140 for count in won.values())


@pytest.mark.parametrize("choices", [2, 3, 4, 8, 9])
def test_two_strategies_agree_never_or_on_one_history_in_k(choices):
    rooms, memory, arithmetic = range(choices), 1 + (choices < 8), tables(choices)
    strategies = [*itertools.product(rooms, repeat=memory + 1)]
    pasts = [*itertools.product(rooms, repeat=memory)]
    picks = {
        one: tuple(linear_room(one, past, *arithmetic) for past in pasts) for one in strategies
    }
    assert len({*picks.values()}) == choices ** (memory + 1)
    for a, b in itertools.combinations(strategies, 2):
        agreed = sum(map(int.__eq__, picks[a], picks[b]))
        assert agreed == (0 if a[1:] == b[1:] else len(pasts) // choices)


@pytest.mark.parametrize(("choices", "units"), [(6, 2), (12, 6), (16, 15), (27, 26), (36, 24)])
def test_the_rooms_are_a_product_of_fields(choices, units):
    sums, products = map(np.array, tables(choices))
    a, b, c = np.indices((choices,) * 3)
    assert (products[a, sums[b, c]] == sums[products[a, b], products[a, c]]).all()
    assert (products[a, products[b, c]] == products[products[b, a], c]).all()
    assert sum(len({*row}) == choices for row in products.tolist()) == units


@pytest.mark.parametrize(("agents", "choices", "chance"), CHANCES)
def test_coin_tossing_is_exact(command, agents, choices, chance):
    sizes = "--set", f"agents={agents}", "--set", f"choices={choices}"
    _, out, _ = command("solve", "minority", *sizes, "--set", "strategies=0", "--json")
    assert (out["standing"], out["coin_success"], out["reason"]) == ("computed", chance, None)
    first = [turn.count(0) for turn in itertools.product(range(choices), repeat=agents)]
    assert Fraction(out["coin_variance"]) == statistics.pvariance(map(Fraction, first))


@pytest.mark.parametrize("empty_wins", [False, True])
def test_the_chance_of_a_coin_tosser_is_that_of_all_turns(empty_wins):
    for agents, choices in itertools.product(range(1, 7), range(2, 5)):
        total = 0
        for turn in itertools.product(range(choices), repeat=agents):
            winners = emptiest([*map(turn.count, range(choices))], empty_wins)
            total += Fraction(turn[0] in winners, len(winners) * choices**agents)
        assert chance_of_winning(agents, choices, empty_wins, Budget()) == total


def test_intervals_hold_the_truth_as_often_as_they_say():
    """With one strategy each, the first turn is coin tossing, so the true ratio is 1."""
    factors = [*map(student_factor, (1, 4, 30, 10**9))]
    assert factors == pytest.approx([12.706, 2.776, 2.042, 1.960], abs=1e-3)  # printed tables
    rules = {"agents": 64, "choices": 30, "memory": 0, "strategies": 1, "turns": 1, "warmup": 0}
    found = [sample(8, seed, **rules).ratio for seed in range(150)]
    assert 133 <= sum(one.lower <= 1 <= one.upper for one in found) <= 149


def test_only_the_seed_changes_the_result(monkeypatch):
    first = sample(7, 3, turns=200)
    monkeypatch.setenv("GRUNDY_THREADS", "3")
    assert sample(7, 3, turns=200) == first != sample(7, 4, turns=200)


def test_an_early_answer_has_the_runs_so_far():
    out = next(Minority()._solve(Question("g", runs=10**9), Budget())).to_json()
    assert out["standing"] == "simulated" and out["lower"] < out["value"] < out["upper"]
    assert f"the time ran out after {out['runs']:,} of" in out["reason"]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("agents=0", "agents must be a whole number from 1"),
        ("choices=257", "choices must be a whole number from 2 to 256"),
        ("memory=3/2", "memory must be a whole number"),
        ("form=tabel", "linear, table"),
        ("empty_wins=2", "True or False"),
        ("form=table memory=64", "more than 256 MB"),
    ],
)
def test_bad_input_names_its_cause(command, settings, cause):
    code, _, err = command("solve", "minority", *(f"--set={one}" for one in settings.split()))
    assert code == 2 and cause in err


def test_the_picture_has_a_point_for_each_memory(tmp_path):
    from matplotlib.figure import Figure

    Minority(agents=31, turns=50, warmup=0)._draw(Question("g"), figure := Figure(), Budget())
    assert [text.get_text() for text in figure.axes[0].texts] == [*"123456"]
    with pytest.raises(grundy.GrundyError, match="no memory to vary"):
        grundy.plot(Minority(strategies=0), tmp_path / "coins.svg")
