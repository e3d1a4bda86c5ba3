from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from random_games import rules, splitting_rules
from support import complete, define, nim_values, pile_wins, starts, subject_of

import grundy
from grundy.limits.budget import Budget
from grundy.rules.audit import Audit
from grundy.solver.cells import OUTCOMES
from grundy.solver.descent import descended
from grundy.solver.reference import Reference

UNLIFTED = "@game\ndef g(n):\n n = eval('n')\n"


def by_descent(game, side, wants_values=False):
    states = [*map(subject_of(game).runner.start, starts(game, side))]
    return states, descended(game, states, len(states), Budget(), wants_values=wants_values)


def test_outcomes_agree_with_the_reference_solver():
    used = Counter()

    @settings(max_examples=80)
    @given(rules(most_coordinates=3), st.booleans())
    def check(source, may_skip):
        game = define(source)
        with pytest.MonkeyPatch.context() as patch:
            if may_skip:
                patch.setattr("grundy.solver.descent.LEAST_REACH", -(10**6))
            states, codes = by_descent(game, {1: 40, 2: 10, 3: 4}[len(game.position)])
        used[codes is not None] += 1
        if codes is not None:
            reference = Reference(subject_of(game).runner, Budget())
            reference.solve(states, 10**6)
            assert [OUTCOMES[code] for code in codes] == [*map(reference.outcome, states)]

    check()
    assert used[True] > used.total() / 3


@settings(max_examples=30)
@given(splitting_rules())
def test_values_follow_the_definition_in_any_order(source):
    game = define(source)
    positions, value = starts(game, 30 if len(game.position) == 1 else 8), nim_values(game)
    for order in (positions, positions[::-1]):
        states = [complete(game, position) for position in order]
        found = descended(game, states, len(states), Budget(), wants_values=True)
        assert found.tolist() == [*map(value, states)]


def test_it_does_not_follow_play_that_keeps_growing():
    game = define("met = []\n@game\ndef g(n):\n met.append(n)\n if n: yield from (0, 2 * n)")
    assert by_descent(game, 5)[1] is None and max(game.function.__globals__["met"]) < 10**4


def test_piles_may_be_yielded_in_any_order_and_changed_afterwards():
    game = define("""
        @game(misere=True)
        def g(piles: Heaps):
            rest = [*piles, 0]
            for i, pile in enumerate(piles):
                for rest[i] in range(pile):
                    for rest[-1] in range(min(2, pile - rest[i])):
                        yield rest
                rest[i], rest[-1] = pile, 0
        """)
    wins = pile_wins(game)
    assert all((outcome == "win") == wins(state) for state, outcome in grundy.table(game, 10))


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("yield 1.0", "line 7: at n=50 the option 1.0 is not valid"),
        ("yield True", "line 7: at n=50 the option True is not valid"),
        ("yield (1.0,)", "line 7: at n=50 the option"),
        ("yield Sum(2, True)", "line 7: at n=50 the option"),
        ("yield -1", "line 7: .* never negative"),
        ("return 3", "returned 3"),
        ("yield from iter(int, 1)", "more than 1,000,000 options"),
    ],
)
def test_an_error_after_a_winning_option_is_explained(line, problem):
    game = define(f"{UNLIFTED} if n: yield 0\n if n == 50:\n  {line}")
    with pytest.raises(grundy.GrundyError, match=problem):
        grundy.table(game, 60)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("if n: yield n", ["loss", "draw", "draw"]),
        ("if n == 1: yield DRAW", ["loss", "draw", "loss"]),
        ("if n: yield from (2 * n, 0)", ["loss", "win", "win"]),
        ("yield from [eval('Sum')(n - 1, n - 1)] * (n > 0)", ["loss", "win", "win"]),
    ],
)
def test_what_it_cannot_settle_is_left_to_the_reference_solver(line, expected):
    game = define(f"{UNLIFTED} {line}")
    assert [outcome for _, outcome in grundy.table(game, 2)] == expected


@pytest.fixture
def no_audit(monkeypatch):
    """Rules that count their calls look impure, and the audit would repeat each."""
    monkeypatch.setattr(Audit, "is_due", lambda _: False)


def test_what_was_solved_before_giving_up_is_not_solved_again(no_audit):
    rules = "met.append(eval('n'))\n if n: yield n - 1\n if n == 290: yield DRAW"
    game = define(f"met = []\n@game\ndef g(n):\n {rules}")
    assert dict(grundy.table(game, 300))[(290,)] == "draw"
    assert game.function.__globals__["met"].count(200) == 1


def test_rules_that_outgrow_the_machine_near_a_start_are_run_once(no_audit):
    rules = "met.append(eval('d'))\n yield 2.0**9999 if d else (n, 1)"
    game = define(f"met = []\n@game\ndef g(n, d=0):\n {rules}")
    with pytest.raises(grundy.GrundyError, match=r"line 6: at n=0, d=1 .* OverflowError"):
        grundy.table(game, 3)
    assert game.function.__globals__["met"].count(1) == 1
