"""The scheduler, on methods that only pretend to search."""

import subprocess
import sys

import pytest
from support import define, solve_on_fuel, subject_of

from grundy.errors import NoProofError
from grundy.limits.budget import Budget, OutOfTimeError
from grundy.limits.fuel import FUEL, spend
from grundy.portfolio.goal import Goal
from grundy.portfolio.method import DisprovedError, Method, NoPatternError, Refusal, Search
from grundy.portfolio.scheduler import Portfolio

GAME = define("@game\ndef one(n):\n    if n:\n        yield n - 1")
PROBLEM = subject_of(GAME)
PROOF = next(Portfolio(Goal(PROBLEM, Budget())).proofs(Budget()))


class Fake(Search):
    """Each step costs `work`, and has the next of the `results`: None, a proof or an error."""

    def __init__(self, *results, work=1, cost=0, needs=None, failure=None):
        self.results, self.work, self.cost, self.failure = [*results], work, cost, failure
        if needs is not None:
            self.postpone(needs)

    def resume(self, budget):
        self.log.append((self.name, round(budget.seconds)))
        spend(round(min(self.work, budget.seconds) * FUEL))
        self.look_at(budget)
        result = self.results.pop(0)
        self.is_spent = not self.results
        if isinstance(result, Exception):
            raise result
        return result

    def look_at(self, budget):
        budget.check()


class Careless(Fake):
    def look_at(self, budget):
        if budget.seconds <= 0:
            raise NoPatternError("it takes a table that was cut short for the whole")


class FakeMethod(Method):
    purpose = "nothing"

    def __init__(self, offer):
        self.offer = offer

    def probe(self, goal):
        return self.offer.cost if isinstance(self.offer, Search) else self.offer

    def searches(self, goal):
        return [self.offer]


@pytest.fixture
def log():
    """The name and the fuel of each step."""
    return []


@pytest.fixture
def portfolio_of(monkeypatch, log):
    """Replace the methods. The fuel is 100, so the first allowance is 20."""

    def make(method=None, **offers):
        for name, offer in offers.items():
            if isinstance(offer, Search):
                offer.name, offer.log = name, log
        methods = {name: FakeMethod(offer) for name, offer in offers.items()}
        monkeypatch.setattr("grundy.portfolio.scheduler.METHODS", methods)
        return Portfolio(Goal(PROBLEM, Budget().fueled(100), method=method))

    return make


def first_proof(portfolio, fuel=100, long_shots=False):
    return next(portfolio.proofs(Budget().fueled(fuel), long_shots=long_shots), None)


def names(log):
    return " ".join(name for name, _ in log)


def test_the_cheapest_step_goes_first(portfolio_of, log):
    portfolio = portfolio_of(dear=Fake(PROOF, cost=9), cheap=Fake(None, None, cost=1))
    assert first_proof(portfolio) is PROOF
    assert names(log) == "cheap cheap dear"


def test_a_cheap_method_that_finds_nothing_gives_way(portfolio_of, log):
    portfolio = portfolio_of(cheap=Fake(*[None] * 50, work=8), dear=Fake(PROOF, cost=9))
    assert first_proof(portfolio) is PROOF
    assert names(log) == "cheap cheap cheap dear"


@pytest.mark.parametrize("kind", [Fake, Careless])
def test_a_step_that_is_cut_short_is_taken_again_with_twice_the_fuel(portfolio_of, log, kind):
    portfolio = portfolio_of(a=kind(PROOF, work=70), b=Fake(None, work=1000, cost=1))
    assert first_proof(portfolio, fuel=1000) is PROOF
    assert log == [("a", 20), ("b", 20), ("a", 40), ("b", 40), ("a", 80)]


def test_the_only_search_gets_all_the_fuel(portfolio_of, log):
    assert first_proof(portfolio_of(a=Fake(PROOF, work=70))) is PROOF
    assert log == [("a", 100)]


def test_it_goes_on_from_where_it_was(portfolio_of, log):
    portfolio = portfolio_of(a=Fake(None, None, PROOF, work=4))
    assert first_proof(portfolio, fuel=10) is None
    assert "the time ran out, and a longer --timeout" in portfolio.reason()
    assert first_proof(portfolio, fuel=5) is PROOF


def test_long_shots_come_last_and_the_least_of_them_first(portfolio_of, log):
    portfolio = portfolio_of(
        far=Fake(PROOF, needs=9), near=Fake(None, needs=2), a=Fake(None, cost=9)
    )
    assert first_proof(portfolio) is None and names(log) == "a"
    assert portfolio.reason() == "a longer search may yet find a proof"
    assert first_proof(portfolio, long_shots=True) is PROOF and names(log) == "a near far"


def test_a_long_shot_is_not_begun_without_the_fuel_that_it_needs(portfolio_of, log):
    portfolio = portfolio_of(far=Fake(PROOF, needs=500))
    assert first_proof(portfolio, long_shots=True) is None and log == []
    assert portfolio.reason() == "a larger search needs a longer --timeout"
    assert first_proof(portfolio, fuel=600, long_shots=True) is PROOF


@pytest.mark.parametrize(("at", "steps"), [((), "far"), ([5], "")])
def test_answered_positions_do_not_wait_for_long_shots(portfolio_of, log, at, steps):
    portfolio_of(far=Fake(None, needs=1))
    reason = solve_on_fuel(GAME, at=at).solution.reason
    assert names(log) == steps and ("without --at" in reason) == bool(at)


def test_it_stops_when_nothing_is_left(portfolio_of):
    portfolio = portfolio_of(a=Fake(NoPatternError("nothing fits")))
    assert first_proof(portfolio, long_shots=True) is None and portfolio.goal.budget.seconds > 98
    assert portfolio.reason() == (
        "nothing fits; nothing is left to try, but `check` can try a formula of your own"
    )
    assert portfolio.reason(fitting="the claim") == (
        "the claim fits the table, but no method could extend it to a proof; nothing is left to try"
    )


def test_a_limit_inside_a_step_is_not_blamed_on_the_timeout(portfolio_of):
    portfolio = portfolio_of(a=Fake(*[OutOfTimeError()] * 9))
    assert first_proof(portfolio) is None
    assert "too much work" in portfolio.reason() and "time" not in portfolio.reason()


def test_the_reason_is_the_failure_that_says_most(portfolio_of):
    failures = NoPatternError("nothing fits"), NoProofError("no ranking"), DisprovedError("wrong")
    portfolio = portfolio_of(**{str(it): Fake(it) for it in failures}, other=Refusal("line 3"))
    assert first_proof(portfolio) is None
    assert portfolio.reason() == "no ranking; nothing is left to try"


@pytest.mark.parametrize(
    ("method", "reason"),
    [
        (None, "line 3 is not linear"),
        ("a", "the method a is for nothing"),
        ("b", "line 3 is not linear"),
    ],
)
def test_a_refusal_is_the_reason_if_no_method_applies(portfolio_of, method, reason):
    portfolio = portfolio_of(method, a=None, b=Refusal("line 3 is not linear"))
    assert first_proof(portfolio) is None and portfolio.reason() == reason


def test_a_chosen_method_does_not_speak_for_the_others(portfolio_of, log):
    portfolio = portfolio_of("a", a=Fake(NoPatternError("nothing fits")), b=Fake(PROOF))
    assert first_proof(portfolio) is None and names(log) == "a"
    assert portfolio.reason() == "nothing fits; with --method a, nothing is left to try"


def test_a_search_is_imported_only_when_it_gets_a_turn():
    program = """
import sys, grundy, grundy.engine.solve as engine
from grundy.limits.budget import Budget
from grundy.rules.instances import Question
*_, last = engine.solve_game(grundy.load("invariant:(-1,0),(0,-1)"), Question("g"), Budget())
print(*{name.split(".")[2] for name in sys.modules if name.startswith("grundy.methods.")
    and name.count(".") > 2}, last.solution.standing)
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert {*done.stdout.split()} == {"linear", "proved"}, done.stderr
