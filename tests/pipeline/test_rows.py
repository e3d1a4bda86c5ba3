"""Games on a `Row`: guessed from one total, and proved for any length."""

import functools
import itertools
import operator

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import define, explanation_of, solve_here, subject_of
from tampering import tampered

import grundy
from grundy.engine.verify import verify_certificate
from grundy.limits.budget import Budget

STAIRS = """
@game
def stairs(cells: Row):
    for i, balls in enumerate(cells):
        for k in range(1, balls + 1):
            after = list(cells)
            after[i] -= k
            if i > 0:
                after[i - 1] += k
            yield after
"""
DOLLAR = """
@game(where=lambda c: all(a < b for a, b in zip((0, *c), c)))
def dollar(c: Row):
    for i, x in enumerate(c):
        for y in range((c[i - 1] if i else 0) + 1, x):
            yield c[:i] + (y,) + c[i + 1:]
"""
ROWS = [row for n in range(6) for row in itertools.product(range(4 - (n > 3)), repeat=n)]


def winner(game):
    wins = functools.cache(lambda row: any(not wins(tuple(option)) for option in game(row)))
    return wins


def says(game, text, row):
    return eval(text, {"reduce": functools.reduce, "xor": operator.xor, game.position[0]: row})


@functools.cache
def solved(source):
    return define(source), solve_here(define(source)).solution


def test_staircase_nim_is_proved_for_any_number_of_stairs():
    game, solution = solved(STAIRS)
    assert (solution.standing, solution.wins) == ("proved", "reduce(xor, cells[::2], 0) != 0")
    assert verify_certificate(solution.certificate, game, Budget(), covering=True)
    row = (*range(10_001), 10**18, 10**30)
    answer = solve_here(game, at=[row]).solution.positions[0]
    assert answer.standing == "proved" and not says(game, solution.wins, answer.move)
    [low, high] = [i for i, (a, b) in enumerate(zip(row, answer.move, strict=True)) if a != b]
    assert high == low + 1 and row[high] - answer.move[high] == answer.move[low] - row[low] > 0


def test_gaps_are_proved_for_rows_that_rise():
    game, solution = solved(DOLLAR)
    assert solution.standing == "proved" and "that rise" in solution.scope
    rows, wins = (
        [r for n in range(5) for r in itertools.combinations(range(1, 10), n)],
        winner(game),
    )
    assert all(says(game, solution.wins, row) == wins(row) for row in rows)
    assert solve_here(game, at=[(5, 2)]).solution.positions[0].standing == "computed"


@settings(max_examples=6)
@given(
    st.sampled_from([-1, 0, 1]),
    st.sampled_from(["x", "min(x, 1)", "min(x, 2)", "x - 1"]),
    st.sampled_from(["True", "True", "i % 2", "k % 2", "i != 3"]),
    st.sampled_from([1, 1, 2]),
)
def test_random_rules_are_lifted_exactly_and_never_misjudged(side, most, test, passed):
    game = define(f"""
    @game
    def g(cells: Row):
        for i, x in enumerate(cells):
            for k in range(1, {most} + 1):
                if {test}:
                    yield [
                        y - k if j == i else y + k // {passed} if j == i + {side} else y
                        for j, y in enumerate(cells)
                    ]
    """)
    rules, wins = subject_of(game).row_rules, winner(game)
    for row in ROWS[::9]:
        assert set(rules.options(row, 100)) == {(tuple(option),) for option in game(row)}
    solution = solve_here(game, 10).solution
    if solution.standing == "proved":
        assert all(says(game, solution.wins, row) == wins(row) for row in ROWS)


@settings(max_examples=25)
@given(st.data())
def test_a_changed_certificate_is_rejected_or_still_true(data):
    game, solution = solved(STAIRS)
    changed = data.draw(
        tampered(solution.certificate, ["total", "shift", "from_left", "by_sum", "order"])
    )
    if verdict := verify_certificate(changed, game, Budget(), covering=False):
        wins = winner(game)
        assert all(says(game, verdict.wins, row) == wins(row) for row in ROWS)


@pytest.mark.parametrize("total", [{"places": "even"}, {"of": "x % 8"}, {"modulus": 2}])
def test_a_false_total_is_rejected(total):
    game, solution = solved(STAIRS)
    changed = {**solution.certificate, "total": solution.certificate["total"] | total}
    assert not verify_certificate(changed, game, Budget(), covering=False)


def test_a_partisan_game_on_rows_of_even_length():
    game = define("""
    @game(where=lambda c: len(c) % 2 == 0 and all(a < b for a, b in zip(c, c[1:])))
    def pairs(c: Row, is_left=True):
        for i in range(0, len(c), 2):
            for to in range(c[i] + 1, c[i + 1]):
                after = list(c)
                after[i if is_left else i + 1] = to
                yield tuple(after), not is_left
    """)
    solution = solve_here(game).solution
    assert (solution.standing, solution.scope) == ("proved", "rows of any even length that rise")
    wins = functools.cache(lambda *state: any(not wins(*option) for option in game(*state)))
    rows = [row for n in (2, 4) for row in itertools.combinations(range(9), n)]
    assert all(says(game, solution.wins, row) == wins(row, True) for row in rows)
    assert "lowers the sum of the shares" in explanation_of(game, solution, Budget()).text
    for key, value in (("parity", None), ("by_sum", False), ("order", {"step": 0, "least": 0})):
        changed = {**solution.certificate, key: value}
        assert not verify_certificate(changed, game, Budget(), covering=False)


def test_a_claim_is_not_proved_where_the_starts_may_leave_the_order():
    game = define(DOLLAR.replace("zip((0, *c), c)))", "zip((0, *c), c)) or sum(c) > 60)"))
    assert grundy.check(game, solved(DOLLAR)[1].wins, timeout=10).verdict == "undecided"


def test_moves_between_distant_cells_leave_a_conjecture():
    solution = solve_here(
        define("""
    @game
    def nimble(c: Row):
        for i in range(len(c)):
            for j in range(i if c[i] else 0):
                after = list(c)
                after[i] -= 1
                after[j] += 1
                yield after
    """)
    ).solution
    assert solution.standing == "conjectured" and "line" in solution.reason


def test_claims_and_tables():
    game, _ = solved(STAIRS)
    assert grundy.check(game, "reduce(xor, cells[0::2], 0)").verdict == "proved"
    assert grundy.check(game, "reduce(xor, cells, 0) != 0").counterexample == (0, 1)
    rows = [row for row in ROWS if sum(row) + len(row) <= 4]
    assert grundy.table(game, 4).wins == sum(map(winner(game), rows))
