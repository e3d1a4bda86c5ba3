import functools
import itertools
import random

import networkx as nx
import pytest

import grundy
from grundy.families.posets import Poset
from grundy.families.posets import down_set_search as search
from grundy.families.posets.edge_lists import read_edges
from grundy.limits.budget import Budget
from grundy.rules.instances import Question

# By memoized search over down-sets: the nim-value, and all winning moves.
KNOWN = [
    ("chomp", {"rows": 2, "columns": 3}, 4, [(2, 3)]),
    ("chomp", {"rows": 3, "columns": 3}, 5, [(2, 2)]),
    ("chomp", {"rows": 3, "columns": 4}, 9, [(2, 3)]),
    ("chomp", {"rows": 3, "columns": 5}, 11, [(3, 4)]),
    ("chomp", {"rows": 4, "columns": 7}, 19, [(3, 4)]),
    ("chomp", {"rows": 8, "columns": 10}, 51, [(4, 9), (5, 6)]),
    ("chomp", {"rows": 1, "columns": 1}, 0, []),
    ("divisors", {"n": 12}, 4, [12]),
    ("divisors", {"n": 36}, 5, [6]),
    ("divisors", {"n": 72}, 9, [12]),
    ("divisors", {"n": 360}, 14, [6]),
    ("divisors", {"n": 1}, 0, []),
]


def solved(poset):
    *_, result = poset._solve(Question("game"), Budget())
    return result


def chain(size):
    return Poset(itertools.pairwise(range(size)), range(size))


def random_graph(seed, most=11):
    chance = random.Random(seed)
    names = chance.sample(range(100), chance.randrange(most + 1))
    density = chance.choice([0.1, 0.25, 0.4, 0.7])
    graph = nx.DiGraph(e for e in itertools.combinations(names, 2) if chance.random() < density)
    graph.add_nodes_from(names)
    return graph


def brute_force(graph):
    """Return the nim-value, and the value after each move."""
    taken = {name: nx.descendants(graph, name) | {name} for name in graph}

    @functools.cache
    def value(left):
        options = {value(left - taken[name]) for name in left}
        return next(n for n in itertools.count() if n not in options)

    return value(frozenset(graph)), {name: value(frozenset(graph) - taken[name]) for name in graph}


def agrees(poset, graph):
    result, (value, after) = solved(poset), brute_force(graph)
    winning = {name for name in graph if after[name] == 0}
    return (result.value, {*result.details["moves"]}) == (value, winning)


@pytest.mark.parametrize(("name", "constants", "value", "moves"), KNOWN)
def test_the_known_values(name, constants, value, moves):
    result = solved(grundy.load(name)(**constants))
    assert (result.value, result.details["moves"]) == (value, moves)
    assert (result.standing, result.outcome) == ("computed", "win" if value else "loss")


@pytest.mark.parametrize("python_options", [search.PYTHON_OPTIONS, 0])
def test_random_orders_agree_with_brute_force(python_options, monkeypatch):
    monkeypatch.setattr(search, "PYTHON_OPTIONS", python_options)
    monkeypatch.setattr(search, "FIRST_SLOTS", 4)
    graphs = map(random_graph, range(150))
    assert all(agrees(Poset(graph), graph) for graph in graphs)


@pytest.mark.parametrize("size", [63, 64, 65, 128, 131])
def test_the_kernel_agrees_with_python_on_sets_of_several_words(size, monkeypatch):
    chance = random.Random(size)
    pairs = itertools.combinations(range(size), 2)
    order = Poset((a, b) for a, b in pairs if b - a > 3 or chance.random() < 0.4)._order
    if size == 65:  # a fence, whose positions fall into many components
        order = Poset((i, i + 1)[:: (-1) ** i] for i in range(size - 1))._order
    monkeypatch.setattr(search, "PYTHON_OPTIONS", 10**9)
    expected = search.values_after_moves(order, Budget())
    monkeypatch.setattr(search, "PYTHON_ELEMENTS", 0)
    assert search.values_after_moves(order, Budget()) == expected


@pytest.mark.parametrize("seed", range(40))
def test_the_rules_for_parts(seed):
    upper = random_graph(seed, 6)
    lower = nx.relabel_nodes(random_graph(-seed - 100, 6), lambda name: name + 100)
    a, b, joined = Poset(upper), Poset(lower), nx.union(upper, lower)
    (g_a, _), (g_b, after_b) = brute_force(upper), brute_force(lower)
    assert agrees(a + b, joined) and solved(a + b).value == g_a ^ g_b
    joined.add_edges_from(itertools.product(lower, upper))
    free = [n for n in range(20) if n not in after_b.values()]
    assert agrees(a / b, joined) and solved(a / b).value == free[g_a]
    assert bool(free[g_a]) == bool(g_a or g_b) and g_a <= len(a)
    assert solved(a / chain(3)).value == g_a + 3
    joined.add_edges_from([(name, "top") for name in (*joined, "top")])
    assert brute_force(joined)[0] > 0


@pytest.mark.parametrize("seed", range(60))
def test_flipping_reverses_the_winner(seed):
    graph = random_graph(seed, 9)
    k = next(2**i for i in range(5) if 2**i >= len(graph))
    flipped = Poset(graph).flipped()
    assert len(flipped) == len({*flipped._names}) == 2 * len(graph) + 2 * k
    assert solved(flipped).value == (0 if brute_force(graph)[0] else 2 * k)
    if len(graph) <= 4:
        rows = zip(flipped._names, flipped._order, strict=True)
        edges = {a: [b for i, b in enumerate(flipped._names) if up >> i & 1] for a, up in rows}
        assert agrees(flipped, nx.DiGraph(edges))


@pytest.mark.parametrize(("x", "y"), [*itertools.product([False, True], repeat=2)])
def test_a_formula_becomes_an_order(x, y):
    a, b = chain(x), chain(y)
    either, both = a / b, (a.flipped() / b.flipped()).flipped()
    assert (solved((either.flipped() / both).flipped()).outcome == "win") == (x != y)


def test_nim_with_large_heaps_needs_no_search():
    result = solved(chain(1000) + chain(700) + chain(300))
    assert (result.value, result.method) == (1000 ^ 700 ^ 300, "series and parallel parts")


def test_a_greatest_element_decides_the_winner_when_the_search_cannot(monkeypatch):
    monkeypatch.setattr(search, "usable_memory", lambda: 0)
    monkeypatch.setattr(search, "PYTHON_OPTIONS", 0)
    bar = grundy.load("chomp")(rows=8, columns=10)
    result = solved(bar)
    assert (result.standing, result.outcome, result.value) == ("bounded", "win", None)
    with pytest.raises(grundy.GrundyError, match="fill the memory"):
        solved(bar + chain(1))


@pytest.mark.parametrize(
    "data",
    [
        "a b\nb c\n7\n",
        "# an order\r\na < b < c\r\n7 7\r\n",
        "a<b, b<c, 7\n",
        "id,source,target,weight\n1,a,b,0.5\n2,b,c,2\n3,7,7,1\n",
        "c > b\na -> b\n7\n",
        "a b {}\nb c {'weight': 2}\n7\n",
        "\ufeffWeek 12, part two\n\nFrom;To\na;b\nb;c\n7.0;\n;\n",
        'upper,lower\n"b","a"\nc, b\n7,\n',
        "a\tb\nb\tc\n7\n".encode("utf-16"),
    ],
)
def test_edges_are_read_as_people_save_them(tmp_path, data):
    (path := tmp_path / "order.csv").write_bytes(data.encode() if type(data) is str else data)
    assert {*read_edges(path)[0]} == {("a", "b"), ("b", "c"), (7, 7)}


@pytest.mark.parametrize(("data", "size"), [("5 2\n1 2\n2 3\n", 5), ("job,next\n1,2\n2,3\n", 3)])
def test_a_first_line_that_is_no_edge_is_reported(tmp_path, data, size):
    (path := tmp_path / "order.txt").write_text(data)
    details = solved(Poset(path)).details
    assert details["elements"] == size and "line" in details["note"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("a b\nb c\nc a\n", "order.txt: this is no order: it has the cycle a < b < c < a"),
        ("a b\nb c d\n", "line 2: an edge is two names"),
        ("a b\nb <\n", "line 2: a name is missing"),
        ("job,next\na,b\n", "line 1.*may be a heading"),
        ("Edges\na b\n", "line 1.*may be a heading"),
        ("a,b\nb,#N/A\n", "line 2.*spreadsheet"),
        ("from,to\n,b\n", "line 2: a name is missing"),
        ("\n", "no edge"),
    ],
)
def test_a_bad_file_is_named(tmp_path, data, cause):
    (path := tmp_path / "order.txt").write_text(data)
    with pytest.raises(grundy.GrundyError, match=cause):
        Poset(path)


@pytest.mark.parametrize(
    ("edges", "cause"),
    [
        (nx.path_graph(3), "must be directed"),
        (nx.cycle_graph(50, nx.DiGraph), r"cycle 0 < 1 < .* \.\.\. < 0"),
        ([(1, 2, 3)], "must be a pair"),
        ([{1, 2}], "must be a pair"),
        ([([], 2)], "hashable"),
        ({1: 2}, "needs a list"),
        (itertools.pairwise(itertools.count()), "up to 10,000 elements"),
    ],
)
def test_bad_edges_are_named(edges, cause):
    with pytest.raises(grundy.GrundyError, match=cause):
        Poset(edges)


def test_the_command(command, tmp_path):
    (path := tmp_path / "order.txt").write_text("1 2\n2 3\n")
    for setting in ("edges=1<2<3", "edges=(1,2),(2,3)", f"file={path}"):
        code, out, _ = command("solve", "poset", "--set", setting, "--json")
        assert (code, out["value"], out["move"], out["moves"]) == (0, "3", 1, [1])
    out = command("solve", "poset", "--set", setting, "--set", "flipped=true", "--json")[1]
    assert (out["outcome"], out["elements"]) == ("loss", 14)
    assert command("solve", "poset", "--set", "edges=1,2")[0] == 2
    assert command("solve", "chomp", "--set", "rows=10000")[0] == 2
    assert command("plot", "divisors", "-o", picture := tmp_path / "divisors.svg")[0] == 0
    assert "nim-value 14" in picture.read_text()
