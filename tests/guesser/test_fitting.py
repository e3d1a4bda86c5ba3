import numpy as np
import pytest

from grundy.guesser.fit import fit
from grundy.limits.budget import Budget
from grundy.logic.arrays import holds
from grundy.logic.term_parser import parse_condition
from grundy.logic.term_printer import show


def grid(names, side):
    return dict(zip(names, np.indices((side,) * len(names)).reshape(len(names), -1), strict=True))


@pytest.mark.parametrize(
    ("text", "names", "side"),
    [
        ("n == 2 or n % 5 >= 3", "n", 100),
        ("n % 2 == 1 and n < 3000 or n >= 3000 and n % 3 == 0", "n", 10_000),
        ("n % 1001 > 500 or n % 1001 % 2 == 1", "n", 5_000),
        ("abs(a - b) > 1 or (a + b) % 3 != 0", "ab", 24),
        ("a + b >= 100 and a % 2 == 0", "ab", 160),
        ("2 * a + 9 * b == 9 * c", "abc", 30),
        ("(a + 3 * b + 5 * c) % 16 < 8", "abc", 24),
        ("2 * max(a, b, c) > a + b + c or (a + b + c) % 2 == 1", "abc", 12),
        ("a > b and c >= b or a > d and c > d", "abcd", 8),
    ],
)
def test_a_formula_is_found_again_and_is_about_as_short(text, names, side):
    wanted = parse_condition(text, names)
    columns, wider = grid(names, side), grid(names, 2 * side)
    found = fit(columns, holds(wanted, columns), [], Budget())
    assert np.array_equal(holds(found, wider), holds(wanted, wider))
    assert len(show(found)) <= 1.6 * len(show(wanted))


@pytest.mark.parametrize(
    ("text", "known"),
    [
        ("n == 2 or n % 10 in (3, 8, 9)", "True"),
        ("n >= 4 and n % 10 not in (1, 6, 7)", "True"),
        ("n % 10 in (2, 3) and n != 2", "n % 10 != 3 or n == 3"),  # 3 is listed, not an exception
    ],
)
def test_a_cycle_with_exceptions_needs_no_search(text, known, monkeypatch):
    monkeypatch.delattr("grundy.guesser.fit.cover")
    numbers = np.flatnonzero(holds(parse_condition(known, "n"), grid("n", 100)))
    labels = holds(parse_condition(text, "n"), {"n": numbers})
    assert show(fit({"n": numbers}, labels, [], Budget())) == text


def test_two_short_periods_are_not_spelled_as_one_long_one():
    labels = holds(parse_condition("n % 3 == 0 or n % 7 == 0", "n"), grid("n", 200))
    found = show(fit(grid("n", 200), labels, [], Budget()))
    assert set(found.split(" or ")) == {"n % 3 == 0", "n % 7 == 0"}


def test_noise_gets_no_formula():
    assert fit(grid("ab", 40), np.random.default_rng(0).random(1600) < 0.5, [], Budget()) is None
