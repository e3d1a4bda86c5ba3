import numpy as np
import pytest
from hypothesis import given, settings
from random_games import invariant_rules, splitting_rules, stepping_rules
from support import complete, define, nim_values, starts, subject_of

import grundy
from grundy.limits.budget import Budget
from grundy.model.views.octal_form import octal_form
from grundy.solver.cells import UNKNOWN_VALUE
from grundy.solver.value_sweep import swept_values
from grundy.solver.value_tables import octal_values


@pytest.mark.slow
@settings(max_examples=30)
@given(invariant_rules(is_normal=True) | splitting_rules() | stepping_rules())
def test_compiled_values_follow_the_definition(source):
    game = define(source)
    side, value = 100 if len(game.position) == 1 else 20, nim_values(game)
    expected = np.array([value(complete(game, position)) for position in starts(game, side)])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("grundy.solver.value_sweep.TILE", 3)
        found = swept_values(subject_of(game).lifted, [side] * len(game.position), Budget())
    is_known = found[..., 0].ravel() != UNKNOWN_VALUE  # options outside the box are left open
    assert np.array_equal(found[..., 0].ravel()[is_known], expected[is_known])
    assert np.array_equal(grundy.table(game, side - 1, values=True).to_numpy().ravel(), expected)


def test_a_table_of_rays_is_settled_by_the_kernel_alone():
    found = swept_values(subject_of(grundy.load("wythoff")).ir, [500, 500], Budget())[..., 0]
    assert found[3, :8].tolist() == [3, 4, 5, 6, 2, 0, 1, 9] and np.array_equal(found, found.T)
    options = {*found[:499, 450], *found[499, :450], *np.diagonal(found[49:499])}
    assert found[499, 450] == min({*range(2000)} - options)


def test_values_past_the_first_limit_are_computed_again():
    game = define("""
        @game
        def g(x, y):
            yield from ((a, b) for a in range(x + 1) for b in range(y if a == x else 40))
        """)
    assert swept_values(subject_of(game).ir, [40, 40], Budget())[39, 39, 0] == 1599


@pytest.mark.parametrize(
    "name", ["grundy_game", "octal:0.127", "octal:0.6", "octal:4.34", "octal:0.004"]
)
def test_sparse_spaces_agree_with_trying_every_split(name):
    ir = subject_of(grundy.load(name)).lifted
    computed = octal_values(ir, octal_form(ir, Budget()), Budget())
    for size in (1_000, 9_000):
        computed.extend(size, Budget())
    assert np.array_equal(computed.values, swept_values(ir, [9_000], Budget())[:, 0])
