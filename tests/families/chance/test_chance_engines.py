"""The engines against the definition: every pair of strategies, each a Markov chain."""

import itertools
import random
from fractions import Fraction

import pytest

from grundy import DRAW, LOSS, WIN, Again, Chance, Score, game
from grundy.families.chance import arena, exact, exploration
from grundy.families.chance.linear_systems import fraction, rational, solve_equations
from grundy.limits.budget import Budget


def random_table(seed, size):
    """For each state some lotteries, as lists of equally likely options; many can cycle."""
    rng = random.Random(seed)
    ends = rng.choice([[WIN, LOSS], [WIN, LOSS, DRAW], [WIN, LOSS, LOSS]])

    def option():
        state = rng.randrange(size)
        return rng.choice([rng.choice(ends), state, state, Again(state)])

    def lotteries():
        count = rng.choice([0, 1, 2, 2, 2, 2, 2, 2])
        return [[option() for _ in range(rng.choice([1, 1, 2, 3]))] for _ in range(count)]

    return [lotteries() for _ in range(size)]


def game_of(table):
    @game
    def tabled(n):
        yield from map(Chance, table[n])

    return tabled


def gauss(matrix):
    for i in range(len(matrix)):
        k = next(k for k in range(i, len(matrix)) if matrix[k][i])
        matrix[i], matrix[k] = matrix[k], matrix[i]
        pivot = matrix[i] = [x / matrix[i][i] for x in matrix[i]]
        for k, row in enumerate(matrix):
            if k != i and row[i]:
                matrix[k] = [x - row[i] * y for x, y in zip(row, pivot, strict=True)]
    return [row[len(matrix) :] for row in matrix]


def played(table, strategies):
    """Return for each start the chances that player 0 wins, 1 wins or DRAW ends it; the moves."""
    following = {}
    for n, player in itertools.product(range(len(table)), (0, 1)):
        following[n, player] = [
            {WIN: player, LOSS: 1 - player, DRAW: 2}[option]
            if option in (WIN, LOSS, DRAW)
            else (option.option, player)
            if isinstance(option, Again)
            else (option, 1 - player)
            for option in (table[n][strategies[player][n]] if table[n] else [LOSS])
        ]
    ending = {0, 1, 2}
    for _ in following:
        ending |= {node for node, after in following.items() if ending & {*after}}
    nodes = [node for node in following if node in ending]

    def row(node):
        share = lambda other: Fraction(following[node].count(other), len(following[node]))  # noqa: E731
        moves = Fraction(bool(table[node[0]]))
        return [*((node == other) - share(other) for other in nodes), *map(share, range(3)), moves]

    found = dict(zip(nodes, gauss([*map(row, nodes)]), strict=True))
    return [found.get((n, 0), [0] * 4) for n in range(len(table))]


def chosen(result):
    """Read the policy from the text, as a user does."""
    texts = [str(answer).partition(" option ")[2] for answer in result.positions]
    return tuple(int(text.split()[0]) - 1 if text else 0 for text in texts)


@pytest.mark.parametrize("seed", range(45))
def test_values_and_moves_are_those_of_the_best_strategies(seed, solved):
    table = random_table(seed, 3)
    strategies = [*itertools.product(*(range(len(options) or 1) for options in table))]
    chains = {pair: played(table, pair) for pair in itertools.product(strategies, repeat=2)}
    result = solved(game_of(table), *range(3))
    bounded = solved(game_of(table), *range(3), method="bounded")
    best, near = chosen(result), chosen(bounded)
    for n, answer in enumerate(result.positions):
        lead = {pair: chain[n][0] - chain[n][1] for pair, chain in chains.items()}
        sure = {mine: min(lead[mine, theirs] for theirs in strategies) for mine in strategies}
        assert answer.details["advantage"] == max(sure.values()) == sure[best]
        assert max(lead[mine, best] for mine in strategies) == sure[best]
        win, loss, draw, moves = chains[best, best][n]
        assert (answer.value, answer.details["loss"]) == (win, loss)
        assert answer.details["draw"] == 1 - win - loss
        assert answer.details["length"] == ("infinite" if win + loss + draw < 1 else moves)

        bounds = (answer := bounded.positions[n]).details["bounds"]
        lower, upper = bounds["advantage"]
        assert lower <= sure[near] <= sure[best] <= upper < lower + 1e-9
        win, loss, _, moves = chains[near, near][n]
        assert answer.lower <= win <= answer.upper < answer.lower + 1e-9
        assert bounds["draw"][0] <= 1 - win - loss <= bounds["draw"][1]
        assert bounds["length"][1] is None or bounds["length"][0] <= moves <= bounds["length"][1]


@pytest.mark.parametrize("seed", range(60))
def test_the_three_solvers_agree_on_larger_games(seed, solved, monkeypatch):
    rules, starts = game_of(random_table(seed, size := 5 + seed % 20)), range(size)
    together, bounded = (solved(rules, *starts, method=m).positions for m in ("exact", "bounded"))
    monkeypatch.setattr(exact, "solve_arena", arena.solve_by_turns)
    by_turns = solved(rules, *starts).positions
    for one, other, near in zip(together, by_turns, bounded, strict=True):
        assert (one.value, one.details, one.move) == (other.value, other.details, other.move)
        lower, upper = near.details["bounds"]["advantage"]
        assert lower <= one.details["advantage"] <= upper < lower + 1e-9


def test_whoever_is_behind_stalls_and_the_leader_does_not(solved):
    def result(odds):
        return solved(game_of([[[Again(0)], odds]]), 0)

    ahead, behind = result([WIN, WIN, LOSS]), result([WIN, LOSS, LOSS])
    assert (ahead.value, ahead.details["length"]) == (Fraction(2, 3), 1)
    assert (behind.outcome, behind.move) == ("draw", {"again": (0,)})
    assert behind.details["length"] == "infinite"


@pytest.mark.parametrize("seed", range(8))
def test_sparse_equations_agree_with_gauss(seed):
    rng, size = random.Random(seed), 2 * seed + 6
    rows = [
        {rng.randrange(size): Fraction(rng.randint(-9, 9), 211) for _ in range(3 * seed)}
        for _ in range(size)
    ]
    constants = [Fraction(rng.randint(-5, 5), 3) for _ in rows]
    matrix = [
        [*(Fraction(i == j) - row.get(j, 0) for j in range(size)), constants[i]]
        for i, row in enumerate(rows)
    ]
    sparse = [{j: rational(factor) for j, factor in row.items()} for row in rows]
    found = solve_equations(sparse, [*map(rational, constants)], Budget())
    assert [[fraction(x)] for x in found] == gauss(matrix)


@pytest.mark.parametrize("seed", range(10))
def test_scores_agree_with_expectimax(seed, solved):
    rng = random.Random(seed)
    table = [
        [
            [(rng.randint(-3, 5), rng.randrange(n), rng.random() < 0.3) for _ in range(2)]
            for _ in range(2 * bool(n))
        ]
        for n in range(6)
    ]

    @game
    def scored(n):
        for lottery in table[n]:
            yield Chance(Score(points, Again(m) if again else m) for points, m, again in lottery)

    def lead(n):
        sums = (sum(p + (2 * again - 1) * lead(m) for p, m, again in one) for one in table[n])
        return Fraction(max(sums, default=0), 2)

    result = solved(scored, 5)
    assert (result.kind, result.value) == ("score", lead(5))
    estimate = solved(scored, 5, runs=4000)
    assert abs(estimate.value - lead(5)) <= estimate.upper - estimate.lower + 1e-9


def test_a_cycle_may_score_if_it_ends(solved):
    @game
    def coins(n=0):
        yield Again(n)
        yield Chance([Score(3, n), Score(1)])

    assert solved(coins).value == Fraction(4, 3)  # v = (3 - v) / 2 + 1 / 2


@game
def falling(height=1, *, up=Fraction(1, 3)):
    """Gambler's ruin against a bank without limit."""
    yield Chance({Again(height + 1): up, Again(height - 1) if height > 1 else WIN: 1 - up})


def test_an_infinite_game_is_bounded_or_simulated(solved, monkeypatch):
    monkeypatch.setattr(exploration, "STAGES", (10, 100))
    monkeypatch.setattr(exploration, "EXACT_STATES", 100)
    result = solved(falling)
    assert result.standing == "bounded" and 1 - 1e-9 < result.lower <= result.upper == 1
    assert "reaches more states" in result.reason
    escaping = solved(falling, up=Fraction(2, 3))
    assert 0.5 - 1e-9 < escaping.lower <= 0.5 and escaping.upper == 1
    estimate = solved(falling, runs=5000, seed=1)
    lower, upper = estimate.details["bounds"]["length"]
    assert estimate.value == 1 and lower < 3 < upper


def test_simulation_is_seeded_and_its_intervals_cover(solved):
    exactly = solved("pig", target=8)
    estimates = [solved("pig", target=8, runs=400, seed=seed) for seed in (*range(15), 0)]
    assert estimates[0] == estimates[-1] != estimates[1]
    assert all(e.standing == "simulated" and e.upper - e.lower < 0.1 for e in estimates)
    assert sum(e.lower <= exactly.value <= e.upper for e in estimates) >= 13


def test_plays_that_are_cut_off_widen_the_interval(solved, monkeypatch):
    monkeypatch.setattr("grundy.families.chance.simulation.MAX_MOVES", 50)
    result = solved(falling, up=Fraction(2, 3), runs=1000)
    assert 0.4 < result.lower < 0.5 and result.upper == 1 and "cut off" in result.reason
    assert result.details["length"] is None


def test_a_larger_game_has_the_same_answer_by_each_route(solved, monkeypatch):
    result, bounded = (
        solved("pig", target=18, sides=3),
        solved("pig", target=18, sides=3, method="bounded"),
    )
    assert result.standing == "computed" and bounded.lower <= result.value <= bounded.upper
    assert solved("pig", target=18, sides=3, method="exact") == result
    monkeypatch.setattr(exploration, "EXACT_SECONDS", 0)
    assert solved("pig", target=18, sides=3) == bounded


def test_a_long_walk_is_exact_where_sweeps_are_too_slow(solved, monkeypatch):
    @game
    def ruin(n):
        yield Chance([Again(n + 1) if n < 2999 else WIN, Again(n - 1) if n > 1 else LOSS])

    monkeypatch.setattr(exploration, "EXACT_STATES", 100)
    monkeypatch.setattr(exploration, "STAGES", (10, 100, 5000))
    monkeypatch.setattr("grundy.families.chance.bounds.FIRST_EFFORTS", (10**5, 10**5))
    result = solved(ruin, 1000)
    assert (result.value, result.details["length"]) == (Fraction(1, 3), 1000 * 2000)


@pytest.mark.parametrize("explored", [30, 300, 1000])
def test_bounds_from_a_part_of_the_game_hold_for_best_play(explored, solved, monkeypatch):
    exactly = solved("pig", target=16, sides=3)
    monkeypatch.setattr(exploration, "EXACT_STATES", explored)
    monkeypatch.setattr(exploration, "STAGES", (1, explored))
    part = solved("pig", target=16, sides=3)
    assert part.standing == "bounded" and part.lower <= exactly.value <= part.upper
    for name in ("draw", "loss", "advantage"):
        assert part.details["bounds"][name][0] <= exactly.details[name]
        assert part.details["bounds"][name][1] >= exactly.details[name]
