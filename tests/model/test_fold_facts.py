"""Conditions on a row, relaxed to a few numbers: no solution may be lost."""

import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import define

from grundy.kernel.deciders import decide
from grundy.lift.statements import Statement
from grundy.limits.budget import Budget
from grundy.logic.conditions import all_of, negate
from grundy.model.fold_facts import without_folds

GAME = define("@game\ndef g(c: Row):\n if c: yield ()")
ROWS = [row for n in range(5) for row in itertools.product(range(4), repeat=n)]
MEMBERS = ["c", "c[::2]", "c[1::2]", "c[::-2]", "c[::-1]", "c[1:]", "[x % 2 for x in c]"]
MEMBERS += ["[b - a for a, b in zip(c, c[1:])]", "[i for i, x in enumerate(c) if x]"]
FOLDS = ["sum({})", "sum({}) % 2", "reduce(xor, {}, 0)", "sum(x > 1 for x in {})", "len(c)"]
NUMBERS = st.builds(str.format, st.sampled_from(FOLDS), st.sampled_from(MEMBERS))
TESTS = st.builds(
    "{} {} {}".format, NUMBERS, st.sampled_from(["==", "!=", "<"]), NUMBERS | st.integers(0, 2)
)


def may_hold(text):
    term, doubt = Statement(GAME, text, "the claim").in_folds
    return decide(without_folds(all_of((term, negate(doubt)))), Budget()) is not None


@pytest.mark.slow
@settings(max_examples=25)
@given(TESTS, TESTS)
def test_what_some_row_meets_stays_possible(one, other):
    statement = Statement(GAME, text := f"{one} and {other}", "the claim")
    if any(statement.holds([row]) for row in ROWS):
        assert may_hold(text)


@pytest.mark.parametrize(
    "text",
    [
        "sum(c) != sum(c[::-1])",
        "sum(c) % 3 != sum(x % 3 for x in c) % 3",
        "reduce(xor, c, 0) % 2 != sum(c) % 2",
        "reduce(xor, (x % 2 for x in c), 0) > 1",
        "len(c) % 2 and reduce(xor, c[::2], 0) != reduce(xor, c[::-2], 0)",
        "all(a < b for a, b in zip((0, *c), c)) and any(a > b for a, b in zip(c, c[1:]))",
    ],
)
def test_what_no_row_meets_is_ruled_out(text):
    assert not may_hold(text)
