"""Random claims and `where`s, with operations that can fail, against Python's own `eval`."""

import functools
import itertools
import math
import operator
import os
import re
from typing import NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import define

import grundy
from grundy.api.jobs import checking
from grundy.limits.budget import Budget

EXAMPLES = int(os.environ.get("CLAIM_EXAMPLES", 10))
NAMES = {"isqrt": math.isqrt, "reduce": functools.reduce, "xor": operator.xor}
LATE = (0, 1, 2, 5, 77, 300)  # the last two lie beyond the first tables


class Kind(NamedTuple):
    rules: str
    truth: str  # a right claim; the first test compares it with brute force
    numbers: list  # whole-number terms, of which some can fail
    positions: list
    is_value: bool = False


def of_numbers(a, b):
    return [
        *(a, b, f"{a} - {b} - 2", f"{a} % 4", f"300 // ({a} - 2)", f"{a} % ({b} - 1)"),
        *(f"2 ** ({a} - 2)", f"isqrt({a} - 1)", f"(4, 0, 2)[{a} - 1]", f"1 << ({b} - 1)"),
        f"any({a} % d for d in (3, {b} - 1))",
        f"all(6 // d for d in ({a} % 2 + 7, {a} - 77))",
        f"max((k for k in ({a}, {b}) if k > 1), default=-1)",
        f"min(k for k in ({a}, {b}) if k != 77)",
        f"next(k for k in (1, 2, 77 // ({a} - 1)) if k > {a} % 3)",
    ]


def of_sequence(s):
    return [
        *(f"len({s})", f"sum({s})", f"max({s})", f"min({s}, default=3)", f"{s}[0]", f"{s}[-2]"),
        *(f"{s}.count(1)", f"reduce(xor, {s})", f"sum({s}[1:])", f"sum({s}[2:1])"),
        f"min((p - 2 for p in {s}), default=0)",
        f"max((5 - p for p in {s}), default=-1)",
        f"max(p for p in {s} if p % 2)",
        f"any(6 % (p - 2) for p in {s})",
        f"sum({s}) // len({s})",
    ]


def rows(members, longest):
    return [row for n in range(longest + 1) for row in itertools.product(members, repeat=n)]


SIZES = [*range(9), 75, 76, 77, 78, 79, 298, 299, 300, 301, 302]
PAIRS = [*itertools.product(SIZES, repeat=2)]
PILES = [*{tuple(sorted(row)) for row in rows((1, 2, 3, 6, 76, 77, 299), 3)}, (1,) * 77]
ONE_FROM_A_PILE = """
    for i, p in enumerate(s):
        if p: yield s[:i] + (p - 1,) + s[i + 1:]"""
KINDS = {
    "a number": Kind(
        "@game\ndef g(a): return [a - k for k in (1, 2) if k <= a]",
        "a % 3 != 0",
        of_numbers("a", "a"),
        [(n,) for n in range(320)],
    ),
    "numbers and extra state": Kind(
        "@game\ndef g(a, b, alice=True):\n    if a: yield a - 1, b, not alice\n"
        "    if b: yield a, b - 1, not alice",
        "(a + b) % 2 == 1",
        of_numbers("a", "b"),
        PAIRS,
    ),
    "nim-values": Kind(
        "@game\ndef g(a): return [a - k for k in (1, 2) if k <= a]",
        "a % 3",
        of_numbers("a", "a"),
        [(n,) for n in range(320)],
        is_value=True,
    ),
    "scores": Kind(
        "@game\ndef g(a):\n    if a: yield Score(3, a - 1)",
        "3 * (a % 2)",
        of_numbers("a", "a"),
        [(n,) for n in range(320)],
        is_value=True,
    ),
    "piles": Kind(
        "@game(misere=True)\ndef g(s: Heaps):" + ONE_FROM_A_PILE,
        "sum(s) % 2 == 0",
        of_sequence("s"),
        [(it,) for it in PILES],
    ),
    "a sum of piles": Kind(
        "@game\ndef g(s: Heaps):" + ONE_FROM_A_PILE,
        "reduce(xor, (p % 2 for p in s), 0) != 0",
        of_sequence("s"),
        [(it,) for it in PILES],
    ),
    "a row": Kind(
        "@game\ndef g(s: Row):" + ONE_FROM_A_PILE,
        "sum(s) % 2 != 0",
        of_sequence("s"),
        [(it,) for it in rows((0, 1, 2, 77), 3)],
    ),
    "a word": Kind(
        "@game\ndef g(s: str):\n    if s: yield s[1:]",
        "len(s) % 2 == 1",
        [
            *("len(s)", "s.count('a')", "s.find('b')", "s.index('a')", "(s[0] == 'a')"),
            *("(s[-2] == 'b')", "s.startswith('ab')", "(s[len(s) - 5] == 'a')", "6 // len(s)"),
            "any(s[i] == 'a' for i in (0, 1, 2))",
        ],
        [("".join(it),) for it in [*rows("ab", 7), "a" * 77, "ab" * 150]],
    ),
}


@functools.cache
def game_of(kind):
    return define(KINDS[kind].rules)


def python(text, game, position):
    """Return the value, or the exception."""
    try:
        return eval(text, NAMES | dict(zip(game.position, position, strict=True)))
    except Exception as error:
        return error


@pytest.mark.parametrize("kind", KINDS)
def test_the_truths_are_those_of_brute_force(kind):
    game, it = game_of(kind), KINDS[kind]

    @functools.cache
    def solved(*state):
        options = [*game(*state)]
        if kind == "scores":
            return max((o.points - solved(o.option) for o in options), default=0)
        is_whole = len(game.position) + len(game.extras) > 1
        after = {solved(*option) if is_whole else solved(option) for option in options}
        if it.is_value:
            return min({*range(len(after) + 1)} - after)
        return False in after or (game.misere and not after)

    small = [position for position in it.positions if not re.search(r"\d\d", repr(position))]
    assert len(small) > 8
    for position in small:
        assert solved(*position) == python(it.truth, game, position)


def conditions(kind):
    tests = st.builds(
        "{} {} {}".format,
        st.sampled_from(KINDS[kind].numbers),
        st.sampled_from(["==", "!=", "<", ">="]),
        st.sampled_from(LATE),
    )
    return tests | st.builds("({} {} {})".format, tests, st.sampled_from(["and", "or"]), tests)


def claims(kind):
    truth = KINDS[kind].truth
    forms = [f"({truth}) if {{0}} else ({truth})", f"({truth}) if {{0}} else {{1}}"]
    forms += [f"({truth}) + ({{0}} and {{1}})" if KINDS[kind].is_value else f"{truth} or {{0}}"]
    return st.builds(str.format, st.sampled_from(forms), conditions(kind), conditions(kind))


def verdict_on(game, claim, is_value):
    """Stop once the search for a proof has ended; after it come only larger tables."""
    for result in checking(game, claim, None, is_value, Budget().within(120)):
        if result.verdict != "undecided" or result.reason != "the time ran out":
            return result
    return result


def assert_agrees(kind, claim, where, as_function):
    game, it = game_of(kind), KINDS[kind]
    stated = [claim, where]
    if as_function:
        head = f"lambda {', '.join(game.position)}: "
        source = "from math import isqrt\nfrom functools import reduce\nfrom operator import xor\n"
        source += f"@game\ndef g(n, *, claim={head}{claim},\n where={head}{where}): yield"
        stated = [*define(source).constants.values()]

    def is_wrong(position):
        said, truth = python(claim, game, position), python(it.truth, game, position)
        return isinstance(said, Exception) or (said if it.is_value else bool(said)) != truth

    try:
        narrowed = game if where == "True" else game.starting_where(stated[1])
        result = verdict_on(narrowed, stated[0], it.is_value)
    except grundy.GrundyError as error:
        if "meets `where`" in str(error):
            assert not any(python(where, game, position) is True for position in it.positions)
            return "no start"
        place, which = re.search(
            r"at (.*?),? (the claim|`where`) (?:fails|raised)", str(error)
        ).groups()
        position = [*eval(f"dict({place})").values()]
        assert isinstance(python(claim if "claim" in which else where, game, position), Exception)
        assert "where" in which or python(where, game, position) is True
        return "error"
    if result.verdict == "refuted":
        position = result.counterexample
        position = (position,) if kind in ("piles", "a sum of piles", "a row") else position
        assert python(where, game, position) is True and is_wrong(position)
    if result.verdict == "proved":
        starts = [position for position in it.positions if python(where, game, position) is True]
        assert not [*filter(is_wrong, starts)]
    return result.verdict


@pytest.mark.parametrize("kind", KINDS)
def test_every_verdict_agrees_with_python(kind):
    verdicts = []

    @settings(max_examples=EXAMPLES)
    @given(claims(kind), st.just("True") | conditions(kind), st.booleans())
    def agrees(claim, where, as_function):
        verdicts.append(assert_agrees(kind, claim, where, as_function))

    agrees()
    print(kind, {it: verdicts.count(it) for it in verdicts})
    assert {"proved", "refuted"} & {*verdicts}
