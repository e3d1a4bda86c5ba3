"""Search, symmetry, paths and the QBF route against their definitions, on seeded random boards."""

import functools
import itertools
import random
import shutil

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grundy.families.boards import Board, forced_wins, qbf, symmetry
from grundy.families.boards import win_search as search
from grundy.families.boards.encoding import Formula, qdimacs_of
from grundy.families.boards.position import cells_of

RULES = ("maker-maker", "maker-breaker", "avoidance")
ORDERS = ("BW", "BW", "BW", "WB", "WB", "BWWB", "BBW", "WWB", "WBBWW", "B")
SEEDS = st.integers(0, 2**32)


def random_game(seed, sizes, rules=RULES):
    """Half are closed under a permutation, so that they have symmetries."""
    dice = random.Random(seed)
    cells = [*range(dice.choice(sizes))]
    image = dice.sample(cells, len(cells)) if dice.random() < 0.5 else cells

    def sets():
        found = set()
        for _ in range(dice.randint(1, 2 * len(cells) if image is cells else 3)):
            one = frozenset(dice.sample(cells, min(dice.choice([2, 3, 3, 3, 3, 4, 4]), len(cells))))
            while one not in found:
                found.add(one)
                one = frozenset(image[cell] for cell in one)
        return sorted(map(sorted, found))

    game = {"cells": cells, "sets": sets(), "rule": dice.choice(rules)}
    game["order"] = dice.choice(ORDERS)
    if game["rule"] != "maker-breaker" and dice.random() < 0.4:
        game["white_sets"] = sets()
    if dice.random() < 0.3:
        game["turns"] = dice.randint(0, len(cells) + 1)
    if len(cells) > 3 and dice.random() < 0.3:
        game["black"], game["white"] = ([cell] for cell in dice.sample(cells, 2))
    if len(cells) > 3 and dice.random() < 0.2:
        game["first_moves"] = dice.sample(cells, 3)
    return game


def minimax(game):
    """Return the worth of each first move to Black: 100 less the turns of a win, or 0 for none."""
    sets = {"B": game["sets"], "W": game.get("white_sets", game["sets"])}
    sets["W"] = [] if game["rule"] == "maker-breaker" else sets["W"]
    sets = {player: [*map(frozenset, sets[player])] for player in sets}
    start = frozenset(game.get("black", ())), frozenset(game.get("white", ()))
    free = frozenset(game["cells"]) - start[0] - start[1]
    order = (game["order"] * len(free))[: min(game.get("turns", 99), len(free))]

    def after(turn, black, white, cell):
        mover = order[turn]
        black, white = (black | {cell}, white) if mover == "B" else (black, white | {cell})
        return value(turn, black, white)

    @functools.cache
    def value(turn, black, white):
        mover = order[turn]
        if any(map((black if mover == "B" else white).issuperset, sets[mover])):
            return (99 - turn) * (1 if (mover == "B") != (game["rule"] == "avoidance") else -1)
        if turn + 1 == len(order):
            return 0
        best = max if order[turn + 1] == "B" else min
        return best(after(turn + 1, black, white, cell) for cell in free - black - white)

    moves = free & {*game.get("first_moves", free)} if order else ()
    return {cell: after(0, *start, cell) for cell in moves}


def require_agreement(game, result):
    worths = minimax(game)
    best = (max if game["order"][0] == "B" else min)(worths.values(), default=0)
    tie = "white" if game["rule"] == "maker-breaker" else "draw"
    assert result.value == ("black" if best > 0 else "white" if best < 0 else tie)
    assert result.details["depth"] == (100 - abs(best) if best else None)
    is_first = result.value[0] == game["order"][0].lower()
    assert result.outcome == ("draw" if result.value == "draw" else "win" if is_first else "loss")
    if result.outcome == "loss" or not worths:
        assert result.move is None
    else:
        assert worths[result.move] == best


@pytest.mark.parametrize("is_compiled", [False, True])
def test_search_agrees_with_minimax(solved, monkeypatch, is_compiled):
    if is_compiled:
        monkeypatch.setattr(search, "COMPILING_WORK", 0)
    else:  # so that questions are cut short, and entries fight for their places
        monkeypatch.setattr(forced_wins, "FIRST_WORK", 50)
        monkeypatch.setattr(search, "TABLES", ((0, 7),))
    for seed in range(1000 * is_compiled, 1000 * is_compiled + 130):
        game = random_game(seed, [1, 3, 5, 6, 7, 7, 8, 8])
        require_agreement(game, solved(Board(**game)))


def is_forced(sets, size, rule, limit):
    """Tell whether Black, moving first, can own a set within `limit` turns, with no short cuts."""
    masks = [sum(1 << cell for cell in one) for one in sets]
    owns = functools.cache(lambda stones: any(stones & mask == mask for mask in masks))

    @functools.cache
    def wins(black, white, turn):
        if owns(black) or turn >= limit or (rule == "maker-maker" and owns(white)):
            return owns(black)
        free = [1 << cell for cell in range(size) if not (black | white) >> cell & 1]
        if turn % 2:
            return all(wins(black, white | move, turn + 1) for move in free)
        return any(wins(black | move, white, turn + 1) for move in free)

    return wins(0, 0, 0)


def long_game(seed, size):
    """Sets of four on a ring, with its rotations by one or two cells, make wins slow or close."""
    dice = random.Random(seed)
    step = dice.choice([1, 2])
    shapes = [dice.sample(range(size), 4) for _ in range(dice.randint(2, 4) * step)]
    shifts = range(0, size, step)
    return [[(cell + by) % size for cell in shape] for shape in shapes for by in shifts]


@pytest.mark.parametrize("seed", range(12))
def test_long_wins_have_the_least_depth(solved, seed, size=10):
    sets, rule = long_game(seed, size), RULES[seed % 3 > 0]
    depth = solved(Board(range(size), sets, rule=rule)).details["depth"]
    assert not is_forced(sets, size, rule, depth - 2 if depth else size)
    assert depth is None or is_forced(sets, size, rule, depth)


@pytest.mark.parametrize("padding", [55, 56, 100])
def test_the_top_bit_and_wider_masks(solved, monkeypatch, padding):
    """A set that is too long to complete pushes tic-tac-toe to the higher bits."""
    monkeypatch.setattr(search, "COMPILING_WORK", 0)
    rows = ["abc", "def", "ghi", "adg", "beh", "cfi", "aei", "ceg", range(padding)]
    cells = [*range(padding), *"abcdefghi"]
    assert solved(Board(cells, rows, turns=9)).value == "draw"
    result = solved(Board(cells, rows, turns=9, rule="maker-breaker"))
    assert (result.details["depth"], result.move) == (7, "e")


@pytest.mark.parametrize("solver", ["Z3", "DepQBF"])
def test_the_qbf_route_agrees_with_search_and_minimax(solved, monkeypatch, solver):
    if solver == "Z3":
        monkeypatch.setattr(shutil, "which", lambda _: None)
    elif not shutil.which("depqbf"):
        pytest.skip("DepQBF is not installed")
    for seed in range(30):
        game = random_game(seed, [1, 3, 4, 5, 5, 6], RULES[:2])
        result, searched = solved(Board(**game), "qbf"), solved(Board(**game))
        assert result.method == f"QBF with {solver}"
        assert (result.value, result.details) == (searched.value, searched.details)
        require_agreement(game, result)


def parsed(text):
    rows = [line.split() for line in text.splitlines() if line[0] != "c"]
    (_, _, variables, clauses), *rows = rows
    assert all(row[-1] == "0" and len(row) > 1 for row in rows)
    blocks = [(row[0], [*map(int, row[1:-1])]) for row in rows if row[0] in "ae"]
    matrix = [tuple(map(int, row[:-1])) for row in rows[len(blocks) :]]
    assert sorted(n for _, block in blocks for n in block) == [*range(1, int(variables) + 1)]
    assert all(one[0] != other[0] for one, other in itertools.pairwise(blocks))
    assert len(matrix) == int(clauses) and blocks[-1][0] == "e"
    return Formula(blocks, matrix)


@settings(max_examples=40)
@given(SEEDS)
def test_the_exported_formula_is_true_exactly_if_black_wins(seed):
    game = random_game(seed, [2, 4, 5, 6], RULES[:2])
    best = (max if game["order"][0] == "B" else min)(minimax(game).values(), default=0)
    assert qbf._by_z3(parsed(qdimacs_of(Board(**game)._position())), None) == (best > 0)


@settings(max_examples=60)
@given(SEEDS)
def test_the_symmetries_are_all_those_that_keep_the_sets(seed):
    position = Board(**random_game(seed, [2, 4, 5, 6]))._position()
    families = [{frozenset(cells_of(mask)) for mask in sets} for sets in position.sets]
    families.append({frozenset(cells_of(position.first_moves))})
    expected = [
        image
        for image in itertools.permutations(range(len(position.cells)))
        if all(frozenset(image[c] for c in one) in sets for sets in families for one in sets)
    ]
    found = symmetry.symmetry_of(position)
    assert sorted(found.elements(1000)) == expected and found.order == len(expected)
    assert found.is_transitive == (len({image[0] for image in expected}) == len(position.cells))


@pytest.mark.parametrize(
    ("graph", "order", "is_transitive"),
    [  # regular, so that counting neighbours tells no cells apart
        (nx.petersen_graph(), 120, True),
        (nx.frucht_graph(), 1, False),
        (nx.disjoint_union_all(map(nx.cycle_graph, (3, 3, 6))), 6 * 6 * 2 * 12, False),
    ],
)
def test_symmetries_of_regular_graphs(graph, order, is_transitive):
    found = symmetry.symmetry_of(Board(graph, graph.edges)._position())
    assert (found.order, found.is_transitive) == (order, is_transitive)


def test_symmetries_that_are_not_all_found_are_not_counted(solved, monkeypatch):
    monkeypatch.setattr(symmetry, "EFFORT", 0)
    monkeypatch.setattr(symmetry, "FEWEST_PASSES", 12)
    result = solved("sim", n=5)
    assert result.value == "draw"
    assert result.details["symmetries"] is None and result.details["transitive"] is None


@settings(max_examples=80)
@given(SEEDS)
def test_the_paths_are_the_minimal_sets_that_connect(seed):
    dice = random.Random(seed)
    graph = nx.gnp_random_graph(8, 0.3, seed)
    start, end, stones = (
        dice.sample(range(8), 2),
        dice.sample(range(8), 2),
        dice.sample(range(8), 4),
    )
    black, white, turns = stones[: dice.randint(0, 3)], stones[3:], dice.randint(0, 8)
    board = Board.connecting(graph, start, end, black=black, white=white, order="B", turns=turns)
    free, minimal = sorted({*graph} - {*black, *white}), set()
    for size in range(turns + 1):
        for some in map(frozenset, itertools.combinations(free, size)):
            if not any(one <= some for one in minimal):
                groups = nx.connected_components(graph.subgraph(some | {*black}))
                minimal |= {some for group in groups if group & {*start} and group & {*end}}
    assert sorted(board._sets[0]) == sorted(sum(1 << cell for cell in one) for one in minimal)
