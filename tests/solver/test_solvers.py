import itertools

import numpy as np
import pytest
from hypothesis import given, reject, settings
from random_games import rules
from random_terms import conditions
from support import brute_force, complete, define, starts, subject_of

import grundy
from grundy.errors import TooLargeError
from grundy.lift.driver import lift
from grundy.limits.budget import Budget
from grundy.solver.cells import FINISHED, OUTCOMES
from grundy.solver.codegen import Writer
from grundy.solver.order import Order, choose_order
from grundy.solver.plan import Ray
from grundy.solver.reference import Reference
from grundy.solver.sweep import Sweep
from grundy.solver.tabulator import Tabulator

SIDES = {1: 50, 2: 18, 3: 6}


def swept(game, side):
    """Return what one box says of each start, with no help from the reference solver."""
    try:
        cells = Sweep(lift(game).ir).run((range(side),) * len(game.position), Budget())
    except TooLargeError:
        if game.blocking > 1:
            reject()  # repeated options may be too hard to tell apart
        raise
    return {position: OUTCOMES[FINISHED[cells[(*position, 0)]]] for position in starts(game, side)}


def searched(game, positions, reach=10**6):
    reference = Reference(subject_of(game).runner, Budget())
    states = [reference.runner.start(position) for position in positions]
    reference.solve(states, reach)
    return dict(zip(positions, map(reference.outcome, states), strict=True))


@settings(max_examples=50)
@given(rules(most_coordinates=3, blocking=(1, 1, 2, 3)))
def test_the_definition_the_reference_and_the_kernel_agree(source):
    game = define(source)
    side = SIDES[len(game.position)]
    positions = starts(game, side)
    truth = brute_force(game, positions)
    expected = {position: truth[complete(game, position)] for position in positions}
    assert searched(game, positions) == expected
    assert all(found in ("unknown", expected[p]) for p, found in swept(game, side).items())
    tabulator = Tabulator(subject_of(game))
    tabulator._sweep = Sweep(tabulator.problem.ir)  # as after a large table
    codes = tabulator.starts((range(side),) * len(game.position), Budget())
    assert {position: OUTCOMES[codes[position]] for position in positions} == expected


@pytest.mark.slow
@settings(max_examples=30)
@given(rules(may_escape=True, blocking=(1, 2)))
def test_what_a_small_range_claims_stays_true_in_a_large_one(source):
    game = define(source)
    large, positions = swept(game, 60), starts(game, 8)
    for small in (swept(game, 8), searched(game, positions, reach=3)):
        assert all(small[position] in ("unknown", large[position]) for position in positions)


@pytest.mark.slow
@settings(max_examples=20)
@given(rules())
def test_the_order_of_a_sweep_does_not_change_its_result(source):
    game = define(source)
    size, expected = len(game.position), swept(game, 12)
    modes = tuple(range(len(lift(game).ir.modes)))
    backwards = Order((-1, 2)[:size], 0, ((1, -1),)[: size - 1], modes, size)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("grundy.solver.sweep.choose_order", lambda _: backwards)
        patch.setattr("grundy.solver.sweep.OWN_KERNEL_CELLS", 0)
        assert swept(game, 12) == expected


@settings(max_examples=60)
@given(conditions(["(x - 5)", "(y - 4)"], linear=False))
def test_the_kernel_computes_as_python_does_or_gives_up(text):
    game = define(f"from math import gcd, isqrt\n@game\ndef g(x, y):\n    if {text}: yield WIN")
    try:
        found = swept(game, 11)
    except TooLargeError:
        return
    assert found == {p: "win" if list(game(*p)) else "loss" for p in starts(game, 11)}


def test_arithmetic_past_64_bits_falls_back_on_python():
    game = define("@game\ndef g(n):\n    if n ** 3 * 2 ** 40 // (n + 1) % 7 == 2: yield WIN")
    with pytest.raises(TooLargeError):
        swept(game, 7000)
    assert grundy.table(game, 7000).wins == sum(
        n**3 * 2**40 // (n + 1) % 7 == 2 for n in range(7001)
    )


def test_a_wider_sweep_that_runs_out_of_time_loses_nothing(monkeypatch):
    game = define("""
        @game
        def stairs(a, b, c):
            yield from ((rest, b, c) for rest in range(a))
            yield from ((a + k, b - k, c) for k in range(1, b + 1))
            yield from ((a, b + k, c - k) for k in range(1, c + 1))
    """)
    narrow, run, budgets = swept(game, 20), Sweep.run, [Budget()]
    monkeypatch.setattr(
        Sweep, "run", lambda self, box, *_: run(self, box, budgets.pop() if budgets else Budget(0))
    )
    monkeypatch.setattr("grundy.solver.tabulator.MAX_REACH", 0)  # so that no search fills the gaps
    codes = Tabulator(subject_of(game)).starts((range(20),) * 3, Budget())
    assert set(narrow.values()) == {"win", "loss", "unknown"}
    assert {position: OUTCOMES[codes[position]] for position in narrow} == narrow


RANGES = [
    "for k in range(1, min(x, y) + 1): yield x - k, y - k",
    "for rest in range(x): yield rest, min(rest, y)",
    "for k in range(1, min(x, 1000) + 1): yield x - k, y",
    "for k in range(1, x // 2 + 1): yield x - 2 * k, y + k",
    "yield from ((x - k, y) for k in range(1, x + 1) if k % 3 and k != y)",
    "yield from ((x - i, y - j) for i in range(1, x + 1) for j in range(y + 1) if abs(i - j) < 2)",
]


@pytest.mark.parametrize("line", RANGES)
def test_a_range_move_needs_no_loop(line):
    game = define(f"@game\ndef g(x, y):\n    {line}")
    ir = lift(game).ir
    assert {type(step.action) for step in Writer(ir, choose_order(ir)).steps[0]} == {Ray}
    truth = brute_force(game, starts(game, 15))
    found = swept(game, 30)
    assert all(found[position] == truth[position] for position in starts(game, 15))


def test_a_large_table_of_wythoffs_game_has_the_golden_pairs():
    game = define("""
        @game
        def wythoff(x, y):
            for k in range(1, max(x, y) + 1):
                yield from (o for o in [(x - k, y), (x, y - k), (x - k, y - k)] if min(o) >= 0)
        """)
    lows = [int(n * (1 + 5**0.5) / 2) for n in range(2000)]
    pairs = {pair for n, a in enumerate(lows) if a + n <= 2000 for pair in [(a, a + n), (a + n, a)]}
    assert set(map(tuple, np.argwhere(grundy.table(game, 2000).to_numpy() == 0).tolist())) == pairs


def test_endless_escape_is_unknown_not_a_draw(counted_clock):
    table = grundy.table(define("@game\ndef g(n):\n    if n > 2: yield n + 1"), 5, timeout=0.5)
    assert [outcome for _, outcome in table] == ["loss"] * 3 + ["unknown"] * 3


@pytest.mark.parametrize(("misere", "loopy"), list(itertools.product([False, True], repeat=2)))
def test_sums_agree_with_the_same_game_written_out(misere, loopy):
    split = define(f"""
        @game(misere={misere})
        def g(n):
            for k in (1, 2):
                yield from (Sum(a, n - k - a) for a in range(n - k + 1))
            if {loopy} and n == 1:
                yield 2
        """)
    whole = define(f"""
        @game(misere={misere})
        def g(n, rest=()):
            rows = (n, *rest)
            for i, row in enumerate(rows):
                ways = [(a, row - k - a) for k in (1, 2) for a in range(row - k + 1)]
                for way in ways + [(2,)] * ({loopy} and row == 1):
                    yield 0, tuple(sorted(filter(None, rows[:i] + way + rows[i + 1:])))
        """)
    truth = brute_force(whole, starts(whole, 10))
    assert [outcome for _, outcome in grundy.table(split, 9)] == [truth[n, ()] for n in range(10)]


def test_heaps_are_solved_exactly():
    nim = define("""
        @game
        def nim(piles: Heaps):
            for i, pile in enumerate(piles):
                yield from ([*piles[:i], rest, *piles[i + 1:]] for rest in range(pile))
        """)
    table = grundy.table(nim, 12)
    assert table.positions == 272  # the partitions of 0 to 12
    assert all(
        (outcome == "loss") == (np.bitwise_xor.reduce([0, *piles]) == 0)
        for (piles,), outcome in table
    )
    assert table[3, 0, 1, 2] == "loss"
