"""A fueled budget counts work, whatever the clock does."""

import itertools
import time

import pytest

import grundy
from grundy.kernel.cvc5_bridge import solve_with_cvc5
from grundy.limits.budget import Budget, OutOfTimeError
from grundy.limits.fuel import FUEL, spend, spent, start_afresh
from grundy.logic.arithmetic import combine
from grundy.logic.conditions import all_of, ge, ne
from grundy.logic.terms import var
from grundy.native.threads import in_parallel
from grundy.prover.smt import UnknownError, ask_z3
from grundy.rules.runner import Runner
from grundy.solver.timed import TimedRunner


def test_fuel_nests_and_is_shared_out_like_time():
    outer = Budget().fueled(4)
    inner, began = outer.within(outer.seconds / 2), outer.now()
    spend(FUEL)
    assert (outer.seconds, inner.seconds) == (3, 1)
    assert (inner.fueled(100).seconds, inner.fueled(0.5).seconds) == (1, 0.5)
    assert outer.now() - began == pytest.approx(1)
    spend(FUEL)
    with pytest.raises(OutOfTimeError):
        inner.check()
    assert not inner.is_late
    outer.check()


def test_the_deadline_ends_a_fueled_budget_and_does_nothing_else(monkeypatch):
    now = 0
    monkeypatch.setattr(time, "monotonic", lambda: now)
    budget = Budget().within(10).fueled(50)
    now = 9.9
    assert budget.seconds == budget.within(60).seconds == 50
    now = 10
    assert budget.is_late
    assert budget.seconds <= 0
    with pytest.raises(OutOfTimeError):
        budget.check()


def test_a_loop_that_only_checks_ends():
    budget = Budget().fueled(0.01)
    with pytest.raises(OutOfTimeError):
        while True:
            budget.check()


@pytest.mark.parametrize("threads", ["1", "3"])
def test_the_caller_pays_for_its_threads(threads, monkeypatch):
    monkeypatch.setenv("GRUNDY_THREADS", threads)
    before = spent()
    in_parallel(spend, range(100))
    assert spent() - before == sum(range(100))


def test_rules_pay_for_the_lines_that_they_run():
    @grundy.game
    def light(n):
        yield n // 2

    @grundy.game
    def heavy(n):
        for _ in range(5_000):
            pass
        yield n // 2

    def price(game):
        runner, before = Runner(game), spent()
        for n in range(100):
            runner.options((n,))
        return spent() - before

    assert price(heavy) == price(heavy) > 20 * price(light)


def test_fuel_ends_a_call_that_would_copy_a_long_position_very_often():
    @grundy.game
    def drop(row: tuple):
        for i in range(len(row)):
            yield row[:i] + row[i + 1 :]

    runner = TimedRunner(drop)
    runner.budget = Budget().fueled(0.05)
    with pytest.raises(OutOfTimeError):
        runner.options((tuple(range(10_000)),))
    assert -0.01 < runner.budget.seconds <= 0


def pigeons(count):
    """So many different numbers do not fit below `count - 1`, which solvers are slow to see."""
    holes = [var(f"x{i}") for i in range(count)]
    inside = [all_of((ge(hole), ge(count - 2, hole))) for hole in holes]
    apart = [ne(combine([(a, 1), (b, -1)]), 0) for a, b in itertools.combinations(holes, 2)]
    return all_of(inside + apart)


@pytest.mark.parametrize(
    ("ask", "error"),
    [(lambda it, budget: ask_z3([it], budget), UnknownError), (solve_with_cvc5, OutOfTimeError)],
    ids=["Z3", "cvc5"],
)
def test_a_solver_stops_after_the_same_work_each_time(ask, error):
    def used():
        start_afresh()
        with pytest.raises(error):
            ask(pigeons(30), Budget().fueled(0.2))
        return spent()

    assert 0.19 * FUEL < used() == used() < 0.3 * FUEL
