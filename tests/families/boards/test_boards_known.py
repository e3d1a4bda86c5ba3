"""Known results. Unless a row says otherwise, they were computed by a separate plain search."""

import itertools
import shutil

import pytest

import grundy
from grundy.families.boards import Board, qbf
from grundy.families.boards.encoding import encoded, qdimacs_of
from grundy.families.boards.known_boards import avoidance_sets
from grundy.limits.budget import Budget

HEIN_4 = {"n": 3, "black": "a1", "white": ("b1", "c2")}
ROWS = [  # game, constants, winner, least depth
    ("mnk", {}, "draw", None),
    ("mnk", {"rule": "maker-breaker"}, "black", 7),
    ("mnk", {"rule": "maker-breaker", "turns": 5}, "white", None),
    ("mnk", {"rule": "avoidance"}, "draw", None),
    # Piet Hein's puzzles 4, 9, 12 and 7, as Mayer-Eichberger and Saffidine use them
    ("hex", HEIN_4, "black", 5),
    ("hex", {"black": ("c4", "d2"), "white": ("a1", "b4", "d1")}, "black", 7),
    ("hex", {"black": ("c1", "d4"), "white": ("a4", "d2")}, "black", 7),
    ("hex", {"black": "a1", "white": "d1"}, "black", 9),
    ("hypergraph", {"rule": "avoidance"}, "white", ...),  # the Fano plane
    ("sim", {"n": 5}, "draw", None),
    ("sim", {"n": 6}, "white", ...),
    ("hex", {"n": 5}, "black", ...),  # as on any empty board, by stealing the strategy
    ("mnk", {"m": 4, "n": 4}, "black", 5),
]
SHAPES = [  # the least depth up to 9 on 3 by 3 and on 4 by 4
    ("0010", 3, 3),
    ("001020", None, 5),
    ("000111", 5, 5),
    ("00011020", None, 7),
    ("00101121", 9, 9),
    ("00101120", None, None),
    ("00011011", None, None),
    ("00102030", None, None),
]


@pytest.mark.parametrize(("name", "constants", "winner", "depth"), ROWS, ids=str)
def test_a_known_result(solved, name, constants, winner, depth):
    result = solved(name, **constants)
    assert (result.value, result.standing) == (winner, "computed")
    assert depth is ... or result.details["depth"] == depth
    if name == "hex" and depth is not ...:
        assert solved(name, **constants, turns=depth - 2).value == "white"


@pytest.mark.parametrize(("shape", "on_3", "on_4"), SHAPES)
def test_generalised_tic_tac_toe(solved, shape, on_3, on_4):
    for n, depth in ((3, on_3), (4, on_4)):
        result = solved("polyomino", shape=shape, n=n, turns=9)
        assert (result.value, result.details["depth"]) == ("black" if depth else "draw", depth)


def test_several_stones_a_turn_and_the_torus(solved):
    def posed(**constants):
        return grundy.load("polyomino").using(**constants)()

    assert posed(n=3, p=2, q=1, first="white")._turns == (1, 0, 0, 1, 1, 0, 0, 1, 1)
    assert len(posed(shape="00,10", torus=True)._sets[0]) == 32
    assert len(posed(shape="00,10,20", n=3, torus=True)._sets[0]) == 6
    assert solved("polyomino", shape="00,10,20", q=3).details["depth"] == 3


@pytest.mark.parametrize(
    ("name", "constants", "limit", "is_true"),
    [
        ("mnk", {}, 9, False),
        ("mnk", {"rule": "maker-breaker"}, 7, True),
        ("mnk", {"rule": "maker-breaker"}, 5, False),
        ("hex", HEIN_4, 5, True),
        ("hex", HEIN_4, 3, False),
    ],
)
def test_a_known_formula(name, constants, limit, is_true):
    position = grundy.load(name).using(**constants)()._position()
    openings = [position.cells.index(cell) for cell in ("b2", "a1", "b1") if cell in position.cells]
    first_moves = sum(1 << cell for cell in openings) if name == "mnk" else position.first_moves
    engine = qbf.Quantified(position, openings, Budget())
    assert engine._is_true(encoded(position, 0, limit, first_moves)) == is_true


@pytest.mark.skipif(not shutil.which("depqbf"), reason="DepQBF is not installed")
def test_a_larger_puzzle_with_depqbf(solved):
    result = solved("hex", "qbf", black=("c4", "d2"), white=("a1", "b4", "d1"))
    assert result.details["depth"] == 7


def qubic():
    cells = [*itertools.product(range(4), repeat=3)]
    runs = [*([n] * 4 for n in range(4)), [0, 1, 2, 3], [3, 2, 1, 0]]
    lines = [{*zip(*three, strict=True)} for three in itertools.product(runs, repeat=3)]
    return Board(cells, [line for line in lines if len(line) == 4], turns=7)


@pytest.mark.parametrize(
    ("board", "cells", "sets", "symmetries"),
    [  # Qubic, Gomoku, Snaky and Connect6, for a few turns
        (qubic, 64, 76, 192),
        (grundy.load("mnk").using(m=15, n=15, k=5, turns=9), 225, 572, 8),
        (grundy.load("polyomino").using(shape="00,10,20,30,31,41", n=9, turns=11), 81, 320, 8),
        (grundy.load("mnk").using(m=19, n=19, k=6, order="BWWB", turns=10), 361, 924, 8),
    ],
)
def test_a_milestone_is_posed_exported_and_searched(solved, board, cells, sets, symmetries):
    result = solved(board := board())
    assert f"{cells} cells, {sets} sets" in result.scope
    assert (result.value, result.details["symmetries"]) == ("draw", symmetries)
    assert f"c cell {cells - 1} is " in qdimacs_of(board._position())


def test_a_short_win_on_a_large_board(solved):
    three = {"black": ("g8", "h8", "i8"), "white": ("a1", "a15", "o1")}
    result = solved("mnk", m=15, n=15, k=5, **three)
    assert result.details["depth"] == 3 and result.move in ("f8", "j8")
    ends = ("e1", "e2", "e3", "c7", "c8", "c9")  # d5 makes a bridge to each
    result = solved("hex", n=9, black=ends, turns=7)
    assert (result.value, result.details["depth"]) == ("black", 5)


@pytest.mark.parametrize(("n", "sets"), [(6, 10), (9, 99), (10, 156), (14, None)])
def test_transitive_games_that_the_first_player_wins(solved, n, sets):
    """Johnson, Leader and Walters, arXiv:1607.02945, show that there are such games."""
    result = solved("transitive_avoidance", n=n)
    assert (result.outcome, result.details["transitive"]) == ("win", True)
    assert sets in (None, len(avoidance_sets(n)))


def antichains(orbits, chosen=()):
    """Yield each union of orbits in which no set holds another; only least sets matter."""
    yield [one for orbit in chosen for one in orbit]
    for index, orbit in enumerate(orbits):
        apart = [o for o in orbits[index + 1 :] if not any(orbit[0] <= one for one in o)]
        yield from antichains(apart, (*chosen, orbit))


@pytest.mark.parametrize(
    ("n", "move"),
    [  # every transitive group on so many cells contains a cyclic one, or for 4 that of Klein
        *((n, lambda cell, by, n: (cell + by) % n) for n in (2, 3, 4, 5, 7)),
        (4, lambda cell, by, n: cell ^ by),
    ],
)
def test_sizes_at_which_the_first_player_wins_no_transitive_game(solved, n, move):
    subsets = (s for size in range(1, n + 1) for s in itertools.combinations(range(n), size))
    orbits = (frozenset(frozenset(move(c, by, n) for c in s) for by in range(n)) for s in subsets)
    games = antichains([[*orbit] for orbit in dict.fromkeys(orbits)])
    outcomes = {solved(Board(range(n), sets, rule="avoidance")).outcome for sets in games}
    assert outcomes == {"draw", "loss"}


def test_the_second_player_does_not_lose_with_a_mirror(solved):
    for sets in itertools.combinations([*itertools.combinations(range(6), 3)][:10], 2):
        mirrored = [[cell ^ 1 for cell in one] for one in sets]
        assert solved(Board(range(6), [*sets, *mirrored], rule="avoidance")).outcome != "win"
