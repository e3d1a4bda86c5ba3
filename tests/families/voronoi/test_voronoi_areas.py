"""Cells, areas and best replies: known results, and sampled areas as an independent check."""

import random
from collections import Counter
from fractions import Fraction as F
from itertools import product

import numpy as np
import pytest

from grundy.families.voronoi import Voronoi
from grundy.families.voronoi.manhattan_cells import diagram, scores
from grundy.limits.budget import Budget
from grundy.rules.instances import Question

SQUARE = (F(1), F(1))
ROW = [(F(1, 4), F(1, 2)), (F(3, 4), F(1, 2))]


def answer(*size, **given):
    *_, last = Voronoi(*size, **given)._solve(Question("voronoi"), Budget())
    return last


def samples(width, height):
    """One point in each quarter of each half-unit square, in eighths.

    For whole-numbered sites no border passes through such a quarter, so counting them is exact.
    """
    x, y = np.meshgrid(np.arange(2, 8 * width, 4), np.arange(2, 8 * height, 4))
    shifts = ((1, 0), (-1, 0), (0, 1), (0, -1))
    return np.concatenate([np.stack([x + dx, y + dy], -1).reshape(-1, 2) for dx, dy in shifts])


def distances(spots, sites):
    return abs(spots[:, None] - 8 * np.array(sites, dtype=int)).sum(-1)


def random_sites(chance, most):
    width, height = chance.randint(1, 7), chance.randint(1, 7)
    every = [*product(range(width + 1), range(height + 1))]
    return width, height, chance.sample(every, chance.randint(1, min(most, len(every))))


def shoelace(corners):
    pairs = zip(corners, [*corners[1:], corners[0]], strict=True)
    return abs(sum(x0 * y1 - x1 * y0 for (x0, y0), (x1, y1) in pairs)) / 2


# Computed independently of this package, by clipping boxes.
@pytest.mark.parametrize(
    ("white", "black", "areas", "outcome"),
    [
        ([("1/2", "1/2")], [("1/4", "1/2")], (F(5, 8), F(3, 8), 0), "win"),
        ([("1/2", "1/2")], [("1/4", "1/4")], (F(17, 32), F(7, 32), F(1, 4)), "win"),
        (ROW, [("1/2", "1/5"), ("1/2", "4/5")], (F(17, 40), F(23, 40), 0), "loss"),
        ([(0, 0)], [(1, 1)], (F(1, 2), F(1, 2), 0), "draw"),
    ],
)
def test_known_areas(white, black, areas, outcome):
    found = answer(white=white, black=black)
    assert (*found.details["areas"].values(),) == areas
    assert (found.value, found.outcome, found.standing) == (areas[0], outcome, "computed")


def test_every_zone_has_its_sampled_area_and_an_outline_of_that_area():
    chance, ties = random.Random(1), Counter()
    for _ in range(150):
        width, height, sites = random_sites(chance, 9)
        far = distances(samples(width, height), sites)
        nearest = Counter(map(bytes, far == far.min(1, keepdims=True)))
        sampled = {(*np.flatnonzero([*key]),): F(n, 16) for key, n in nearest.items()}
        found, exact = diagram((width, height), sites), Counter()
        for owners, area, corners in found.zones():
            exact[owners] += area
            assert shoelace(corners) == area
            for x, y in corners:
                away = [abs(x - a) + abs(y - b) for a, b in sites]
                assert all(away[site] == min(away) for site in owners)
        assert exact == sampled
        whites = len(sites) // 2
        white = sum(area for owners, area in sampled.items() if max(owners) < whites)
        black = sum(area for owners, area in sampled.items() if min(owners) >= whites)
        assert found.scores(whites) == (white, black, width * height - white - black)
        ties[max(map(len, sampled))] += 1
    assert ties[2] > 20 and ties[3]


@pytest.mark.parametrize(
    ("given", "supremum", "attained"),
    [
        ({"n": 1}, F(1, 2), False),
        ({"n": 2}, F(5, 16), False),  # the best that a search found, just below (1/2, 1/4)
        ({"grid": (2, 2)}, F(7, 48), True),  # the best that a search found, at (1/2, 1/3)
        ({"n": 2, "width": 2}, F(1, 2), True),  # anywhere between the two
        ({"white": [(0, 0)]}, F(1), False),
    ],
)
def test_known_best_single_replies(given, supremum, attained):
    found = answer(**given, replies=1)
    assert (found.value, found.details["attained"]) == (supremum, attained)
    assert (found.details["areas"]["black"] == supremum) == attained


def test_the_places_of_those_replies():
    below = scores(SQUARE, ROW, [(F(1, 2), F(1, 4) - F(1, 10**9))]).black
    assert scores(SQUARE, ROW, [(F(1, 2), F(1, 4))]).black < F(5, 16) - F(1, 100)
    assert F(5, 16) - F(1, 10**8) < below < F(5, 16)
    assert answer(grid=(2, 2), black=[("1/2", "1/3")]).details["areas"]["black"] == F(7, 48)


@pytest.mark.parametrize("seed", range(25))
def test_no_sampled_point_beats_the_best_single_reply(seed):
    width, height, white = random_sites(random.Random(seed), 5)
    found = answer(width, height, white=white, replies=1)
    spots = samples(2 * width, 2 * height)
    held = distances(spots, 2 * np.array(white)).min(1, keepdims=True)
    tried = [*product(range(2 * width + 1), range(2 * height + 1))]
    most = F(int((distances(spots, tried) < held).sum(0).max()), 64)
    assert most <= found.value if found.details["attained"] else most < found.value
    assert 0 <= found.value - found.details["areas"]["black"] < F(width + height, 100)


def test_a_point_beside_a_white_one_takes_nearly_half_of_its_cell():
    white, tiny = [(F(1, 5), F(1, 3)), (F(4, 5), F(1, 2))], F(1, 10**9)
    left_half = F(1, 5)  # the strip x < 1/5
    assert left_half - scores(SQUARE, white, [(F(1, 5) - tiny, F(1, 3))]).black == tiny / 2


def test_the_search_gives_a_lower_bound_that_its_points_reach():
    found = answer(n=2, replies=2)
    assert (found.standing, found.value, found.upper) == ("bounded", None, F(5, 8))
    assert F(23, 40) < found.upper - F(1, 100) < found.lower < found.upper
    assert scores(SQUARE, ROW, found.details["black"]).black == found.lower
    assert "lower bound" in str(found)


def test_a_search_that_meets_the_upper_bound_is_exact():
    found = answer(4, n=4, replies=2)
    assert (found.standing, found.value, found.upper) == ("computed", 1, 1)
