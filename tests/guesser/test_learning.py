import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grundy.automata.decider import decider_for
from grundy.automata.numeration import read_numeration
from grundy.automata.predicate import Predicate
from grundy.guesser.automaton_learner import learn
from grundy.guesser.slopes import slopes
from grundy.limits.budget import Budget
from grundy.logic.arrays import holds
from grundy.logic.surds import read_surd
from grundy.logic.term_parser import parse_condition


@pytest.mark.parametrize(("name", "length"), [("2", 9), ("zeckendorf", 13), ("pell", 8)])
@settings(max_examples=8)
@given(a=st.integers(1, 2), c=st.integers(0, 3), form=st.sampled_from(["==", "<=", "% 2 == 0 <"]))
def test_a_large_enough_table_gives_the_very_automaton(name, length, a, c, form):
    system, condition = read_numeration(name), parse_condition(f"(x + {c}) {form} {a} * y", "xy")
    decider, axis = decider_for(system, Budget()), np.arange(system.place(length))
    points = np.nonzero(holds(condition, dict(zip("xy", np.ix_(axis, axis), strict=True))))
    learned = Predicate("it", system, learn(decider.sets, points, length))
    assert str(learned) == str(decider.predicate("it", condition, "xy"))


def test_noise_gives_no_small_automaton():
    points = [np.flatnonzero(np.random.default_rng(0).random(1024) < 0.5)]
    learned = learn(decider_for(read_numeration(2), Budget()).sets, points, 10)
    assert learned is None or learned.size > 100


@pytest.mark.parametrize(
    "text", ["(1 + sqrt(5)) / 2", "2 + sqrt(5)", "(3 + sqrt(21)) / 2", "7 / 3"]
)
def test_a_slope_is_told_from_points_near_it(text):
    slope, xs = read_surd(text), np.arange(300)
    ys = np.floor(xs * float(slope)).astype(int) + 5
    assert slopes(xs, ys, 4) == [slope] * bool(slope.irrational)
