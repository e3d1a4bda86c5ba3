"""Programs compute terms and read digits as Python does, at each width of integer."""

import itertools
import random
import re
from collections import defaultdict

import pytest
from hypothesis import given, settings
from programs import LANGUAGES, LARGEST, as_input, built, cases
from random_terms import numbers

from grundy.automata.decider import decider_for
from grundy.automata.numeration import read_numeration
from grundy.limits.budget import Budget
from grundy.logic.conditions import all_of, ge
from grundy.logic.evaluation import evaluate
from grundy.logic.term_parser import parse_condition, parse_number
from grundy.logic.terms import var
from grundy.programs.cpp import cpp_source
from grundy.programs.plans import Gathering, Loop, Plan
from grundy.programs.python import python_source
from grundy.programs.speller import Speller, safe_names
from grundy.programs.texts import Words

NAMES = {"x": "x", "y": "y"}
NATURALS = all_of(ge(var(name)) for name in NAMES)
PRIME = 1_000_003
EDGES = [0, 1, 7, 10**9, 10**18, LARGEST]
NUMERATIONS = ["10", "ostrowski:3,1,(1,2)", "ostrowski:sqrt(3)", "tribonacci"]
CHOSEN = [
    "x // (y - 7) + x % (y - 7) + (1 - x) // y + (1 - x) % y",
    "isqrt(x - y) + isqrt(5 * (x - y) ** 2) + isqrt(1000003 * (x + y) ** 2)",
    "isqrt(5 * x * x + 4) + isqrt(13 * (x - y) ** 2) + x * x * y // (y - x * x)",
    "x * x * x * y // (y * y + 4294967296) + x * y % (y + 4294967295) + x * y // (x * y - 1)",
    "gcd(x * x * y, 6 * y * y) + (-x * y * y).bit_count()",
    "((x - y) * x * y ^ -y | x).bit_length()",
    "(3000000 if x > y else -7) * 3000000",
    "x * 100000000000000000000000000000000000000000 - y * 10000000000000000000",
    "2 ** x.bit_length() + (y % 5 - 2) ** (x % 7 - 2)",
    "recurrence([1, 1], [0, 1], x % 100 - 3)",
    "next(_loop_turn0 for _loop_turn0 in count() if (x + _loop_turn0 ** 2) % 7 <= 3)",
    "1 if 2 <= x % 11 <= 6 and y - x not in (0, 1, 2, 3, 4) else 0",
]


def program(plan, to, folder):
    name, source = {"python": ("it.py", python_source), "cpp": ("it.cpp", cpp_source)}[to]
    return built({name: source(plan, [], Words())}, folder, strict=False)


@pytest.fixture(scope="module")
def terms():
    texts = [*CHOSEN]

    @settings(max_examples=70)
    @given(numbers([*NAMES], 2, linear=False))
    def collect(text):
        texts.append(text)

    collect()
    return [*dict.fromkeys(parse_number(text, NAMES, {}) for text in texts)]


@pytest.mark.parametrize("to", LANGUAGES)
def test_terms_keep_their_value(terms, to, tmp_path):
    """Terms that need the same integers share a program, which is told the remainder to expect."""
    groups, rng = defaultdict(list), random.Random(0)
    for term in terms:
        text = f"({Speller().text(term, NAMES, NATURALS)}) % {PRIME} == rest"
        source = cpp_source(Plan(("x", "y", "rest"), "True", text), [], Words())
        kind = next(it for it in ("Int = long", "int N = 3;", "struct Int") if it in source)
        if re.search(r"int N = \d\d", source):  # too slow without optimisation
            continue
        groups[kind if to == "cpp" else ""].append((term, text))
    assert len(groups) == (3 if to == "cpp" else 1)
    points = [*itertools.product(EDGES, repeat=2)]
    points += [(rng.randrange(LARGEST), rng.randrange(1 << bits)) for bits in range(1, 64, 4)]
    for group in groups.values():
        wins = " or ".join(f"which == {i} and {text}" for i, (_, text) in enumerate(group))
        run = program(Plan(("which", "x", "y", "rest"), "True", wins), to, tmp_path)
        asked = [
            (i, x, y, evaluate(term, {"x": x, "y": y}) % PRIME)
            for i, (term, _) in enumerate(group)
            for x, y in points
        ]
        code, lines, error = run(as_input([*asked, (0, 0, 0, PRIME)]))
        assert (code, error, lines[-1]) == (0, "", "Second")
        pairs = zip(asked, lines[:-1], strict=True)
        assert not [(group[one[0]][1], one) for one, line in pairs if line != "First"]


@pytest.mark.parametrize("to", LANGUAGES)
def test_a_power_is_exact_or_an_error(to, tmp_path):
    wins = Speller().text(parse_condition("2 ** x % 7 == y", NAMES, {}), NAMES)
    run = program(Plan(("x", "y"), "True", wins), to, tmp_path)
    code, lines, error = run(as_input([(120, 1), (119, 1), (10**18, 2)]))
    assert (code, lines) == (2, ["First", "Second"]) and "too large" in error


@pytest.mark.parametrize("to", LANGUAGES)
def test_each_kind_of_total(to, tmp_path):
    kinds = {"sum": "p", "xor": "p", "max": "p % 9 - 3", "min": "p % 9 - 3"}
    loop = Loop("p", tuple(Gathering(f"{k}s", k, term) for k, term in kinds.items()))
    wins = "(sums + xors + 2 * maxs + 3 * mins) % 5 >= 2"
    rng, expected = random.Random(0), []
    lists = [rng.choices([*EDGES, 3, 4, 5], k=rng.randrange(7)) for _ in range(200)]
    for piles in lists:
        shares, xors = [p % 9 - 3 for p in piles if p % 9 > 3] or [0], 0
        for pile in piles:
            xors ^= pile
        is_won = (sum(piles) + xors + 2 * max(shares) + 3 * min(shares)) % 5 >= 2
        expected.append("First" if is_won else "Second")
    run = program(Plan(("piles",), "True", wins, loop=loop), to, tmp_path)
    assert run(as_input([(len(piles), *piles) for piles in lists]))[1] == expected


@pytest.mark.parametrize(("name", "to"), cases(NUMERATIONS, NUMERATIONS[2:]))
def test_an_automaton_reads_each_numeration(name, to, tmp_path):
    condition = parse_condition("x == y + 1", NAMES)
    following = decider_for(read_numeration(name), Budget()).predicate("next", condition, [*NAMES])
    plan = Plan(("x", "y"), "True", "accepts(NEXT, x, y)", automata={"NEXT": following})
    places = itertools.takewhile(LARGEST.__gt__, map(following.numeration.place, range(99)))
    xs = [*range(1, 40), *places, LARGEST - 1]
    pairs = [(x, x + gap) for x in xs for gap in (-1, 0, 1)]
    expected = ["First", "Second", "Second"] * len(xs)
    assert program(plan, to, tmp_path)(as_input(pairs)) == (0, expected, "")


@pytest.mark.parametrize("to", LANGUAGES)
def test_a_value_may_be_longer_than_its_pile(to, tmp_path):
    condition = parse_condition("y == 5 * x + 3", NAMES)
    graph = decider_for(read_numeration("zeckendorf"), Budget()).predicate("g", condition, [*NAMES])
    wins, value = "value(x) == 5 * x + y", "read_value(G, p)"
    plan = Plan(("x", "y"), "True", wins, value=value, automata={"G": graph})
    pairs = [(x, y) for x in [*range(30), *EDGES] for y in (3, 2)]
    assert program(plan, to, tmp_path)(as_input(pairs))[1] == ["First", "Second"] * (
        len(pairs) // 2
    )


def test_names_stay_distinct_and_most_stay_as_they_are():
    names = ["n", "K", "my_pile", "new", "new_", "_x", "x6", "NULL", "é", "errno"]
    found = safe_names(names)
    assert [found[name] for name in names[:3]] == names[:3] and len({*found.values()}) == len(names)
    assert not {"new", "_x", "NULL", "é", "errno"} & {*found.values()}
