"""Compiled nim-values where a move raises a coordinate."""

import itertools

import pytest
from support import define, nim_values, subject_of

from grundy.limits.budget import Budget
from grundy.solver.value_levels import levels_of
from grundy.solver.value_tables import box_values

SIDE = 14


@pytest.mark.parametrize(
    "moves",
    [
        "[(x - k, y + k) for k in range(1, x + 1)] + [(x, k) for k in range(y)]",
        "[(x + k, y - k) for k in range(1, y + 1)] + [(k, y) for k in range(x)]",
        "[(x - k, y + 2 * k) for k in range(1, x + 1)] + [(x + 1, k) for k in range(y - 3)]",
        "[(y, k) for k in range(x)]",
        "[Sum((x + k, 0), (0, y - k - 1)) for k in range(y)] + [(k, y) for k in range(x)]",
    ],
)
def test_every_value_of_the_box_is_known_and_right(moves):
    game = define(f"@game\ndef rising(x, y):\n    yield from {moves}")
    table, value = box_values(subject_of(game).lifted, SIDE, Budget()), nim_values(game)
    for position in itertools.product(range(SIDE), repeat=2):
        assert table[position] == value(position), position


def test_an_option_below_zero_leaves_its_state_unknown():
    game = define("@game\ndef leak(x, y):\n    if y:\n        yield x - 2, y + 1")
    ir = subject_of(game).lifted
    assert levels_of(ir) and (box_values(ir, SIDE, Budget())[:, 1:] < 0).all()


@pytest.mark.parametrize("option", ["x - 1, y", "x + y + 1, x + y + 1"])
def test_there_are_no_levels_unless_something_rises_and_a_sum_falls(option):
    game = define(f"@game\ndef plain(x, y):\n    if x:\n        yield {option}")
    assert levels_of(subject_of(game).lifted) is None
