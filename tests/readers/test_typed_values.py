import shlex
from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import grundy
from grundy import GrundyError, Heaps, Row, game
from grundy.cli.options import read_asked
from grundy.cli.parser import build_parser
from grundy.readers.typed_values import read_value
from grundy.rules.states import StateReader, describe


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("10**18 + 7", 10**18 + 7),
        ("1_000, 0x10, 1 << 4", (1000, 16, 16)),
        ("\u22123, \uff11\uff12, \u0663, 2\u00d710**3", (-3, 12, 3, 2000)),
        ("range(1, 10**12)", range(1, 10**12)),
        ("[k * k for k in range(6) if k % 2]", [1, 9, 25]),
        ("(*range(3), pow(2, 10))", (0, 1, 2, 1024)),
        ("{(a, b) for a, b in zip((1, 2), (3, 4))}", {(1, 3), (2, 4)}),
        ("{{1}, {2}}", {frozenset({1}), frozenset({2})}),
        ("'007^#' * 2", "007^#007^#"),
        ("0.5, 1e-05, None", (0.5, 1e-5, None)),
    ],
)
def test_values(text, value):
    found = read_value(text, "--set")
    assert (found, type(found)) == (value, type(value))


def test_exact_values():
    found = read_value("'é', 0.1, 2**-2, 1e3, [a1, 6/3], {1: 2j}", "--set", is_exact=True)
    assert found == ("é", Fraction(1, 10), Fraction(1, 4), 1000, ("a1", 2), {1: 2j})


@pytest.mark.parametrize("is_exact", [False, True])
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *(
            (text, r"\*\*")
            for text in ("10^6", "10 ^ 6", "(10)^6", "2*10^5", "10^(6)", "10⁶", "2²")
        ),
        *((text, "write 1000") for text in ("1,000", "1 000", "007", "1\u202f234")),
        *((text, "too large") for text in ("10**10**10", "1 << 10**12", "[0] * 10**12")),
        *((text, "too large") for text in ("[[0] * 10**4] * 10**6", "sum(range(10**30))")),
        ("pow(9, 10**9)", "too large"),
        ("2**0.5", "inexact"),
        ("1/0", "divides by zero"),
        ("3 # 4", "#"),
        ("1, 2, ..., 9", "not a number"),
        ("open('made', 'w')", "unknown name open"),
        ("().__class__", "not a number"),
        ("(" * 999 + ")" * 999, "not a number|nested"),
    ],
    ids=lambda text: text[:20],
)
def test_bad_values(text, cause, is_exact):
    with pytest.raises(GrundyError, match=cause):
        read_value(text, "--set", is_exact=is_exact)


PIECES = "0 1 12 007 1.5 1e3 2j ( ) [ ] { } , ; : + - * ** / // % ^ @ < = x 'a' \" range sum for in"


@settings(max_examples=400)
@given(st.lists(st.sampled_from([*PIECES.split(), " "]), max_size=8).map("".join), st.booleans())
def test_a_value_is_refused_or_is_what_python_makes_it(text, is_exact):
    with suppress(GrundyError):
        read_asked(grundy.load("nim"), text)
    with suppress(GrundyError):
        value = read_value(text, "--set", is_exact=is_exact)
        if type(value) is int and not is_exact:
            assert value == eval(text)


@pytest.mark.parametrize(
    "line",
    [
        "table nim --upto 10^6",
        "plot wythoff --upto 10^2",
        "solve wythoff --set k=10^2",
        "solve wythoff --set k=1e2",
        "solve nim --sum 2^3",
        "solve wythoff --at x=(10)^2,y=3",
        "solve subtract:1,2^3",
        "solve who_goes_first --set upto=10^6",
        "solve quantum --set 'strategy=(1^1,1),(1,0)'",
        "compare wythoff wythoff --set-first k=2^1",
        "survey wythoff --set k=1..2^3",
        "survey wythoff --set k=1..2 --workers 2^1",
        "solve minority --runs 10^3",
        "solve minority --seed 2^5",
        "solve nim --timeout 10^2",
    ],
)
def test_no_option_takes_a_power_for_an_xor(command, line):
    code, _, err = command(*shlex.split(line))
    assert code == 2 and "write powers with **" in err


def test_every_number_may_be_an_expression():
    line = "solve minority --runs 10**3 --seed 2**5 --timeout 5*60/8"
    options = build_parser().parse_args(line.split())
    assert (options.runs, options.seed, options.timeout) == (1000, 32, 37.5)


def test_a_constant_with_a_comma_has_two_readings(command):
    code, _, err = command("solve", "wythoff", "--set", "k=1,234")
    assert code == 2 and "the number 1234 or a list" in err


@game
def numbers(x, y, used=frozenset(), last=None):
    yield from ()


@game
def piles(piles: Heaps, turn=0):
    yield from ()


@game
def two_heaps(mine: Heaps, theirs: Heaps):
    yield from ()


@game
def row(cells: Row):
    yield from ()


@game
def word(word: str, turn=0):
    yield from ()


@game
def board(board: tuple):
    yield from ()


@game
def graph(edges: frozenset, at=0):
    yield from ()


@pytest.mark.parametrize(
    ("rules", "text", "state"),
    [
        (numbers, "3,4,{0}", (3, 4, frozenset({0}), None)),
        (numbers, "3 10**2, last='a=007'", (3, 100, frozenset(), "a=007")),
        (numbers, "y=4 x=3; used={1, 2}", (3, 4, frozenset({1, 2}), None)),
        (numbers, "(x=3, y=4)", (3, 4, frozenset(), None)),
        (piles, "piles=1,2,3", ((1, 2, 3), 0)),
        (piles, "1 2 3, turn=1", ((1, 2, 3), 1)),
        (piles, "7, turn=1", ((7,), 1)),
        (piles, "[1 2 3]", ((1, 2, 3), 0)),
        (row, "4;0;7", ((4, 0, 7),)),
        (word, "10^6", ("10^6", 0)),
    ],
)
def test_positions(rules, text, state):
    assert StateReader(rules).given(read_asked(rules, text)) == state


@pytest.mark.parametrize(
    ("rules", "text", "cause"),
    [
        (row, "4,10^18,7", r"\*\*"),
        (board, "(4,1e18)", r"\*\*"),
        (row, "4,1,000", "write 1000"),
        (row, "4,,7", "not a number"),
        (row, "10 -3", "a calculation or numbers with signs"),
        (piles, "range(10**12)", "members"),
        (numbers, "x=1,x=2,y=3", "twice"),
        (numbers, "1,2,x=3", "both by its place and by name"),
        (word, "word=ab, turn=1", "one word, or a word and extra state"),
    ],
)
def test_bad_positions(rules, text, cause):
    with pytest.raises(GrundyError, match=cause):
        read_asked(rules, text)


NATURALS = st.integers(0, 10**30)
LISTS = st.lists(NATURALS, max_size=5).map(tuple)
WORDS = st.text() | st.text("'\"\\,;=#^07 x(]“”")
NESTED = st.recursive(
    st.none() | st.booleans() | st.integers() | WORDS,
    lambda inner: st.lists(inner, max_size=3).map(tuple) | st.frozensets(inner, max_size=3),
    max_leaves=5,
)
STATES = {
    numbers: (NATURALS, NATURALS, st.frozensets(st.integers(), max_size=3), NESTED),
    piles: (LISTS, st.integers()),
    two_heaps: (LISTS, LISTS),
    row: (LISTS,),
    word: (WORDS, st.integers()),
    board: (st.lists(NESTED, max_size=3).map(tuple),),
    graph: (st.frozensets(NESTED, max_size=3), NESTED),
}


@pytest.mark.parametrize("rules", STATES, ids=lambda rules: rules.name)
@settings(max_examples=60)
@given(st.data())
def test_a_printed_position_is_read_back(rules, data):
    reader, values = StateReader(rules), data.draw(st.tuples(*STATES[rules]))
    state = reader.given(dict(zip((*rules.position, *rules.extras), values, strict=True)))
    assert reader.given(read_asked(rules, describe(rules, state, width=10**6))) == state
