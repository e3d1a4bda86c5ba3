import pytest
from hypothesis import given, settings
from random_games import rules
from random_terms import conditions
from support import brute_force, define, starts

from grundy.errors import NoProofError
from grundy.kernel.arguments.outcomes.outcome_proof import Pattern
from grundy.lift.driver import lift
from grundy.limits.budget import Budget
from grundy.logic.conditions import differ
from grundy.logic.evaluation import evaluate
from grundy.logic.term_parser import parse_condition
from grundy.logic.term_printer import show
from grundy.prover.invariant_search import find_invariants
from grundy.prover.move_conditions import BrokenError
from grundy.prover.oracle import Oracle
from grundy.prover.pattern_prover import Prover


def prove(source, wins, draws="False"):
    ir = lift(define(source)).ir
    pattern = Pattern(*(parse_condition(text, ir.variables) for text in (wins, draws)))
    return Prover(Oracle(ir, Budget().fueled(5)), [True]).prove([pattern])


NIM = "@game\ndef g(x, y):\n    for k in range(x): yield k, y\n    for k in range(y): yield x, k"


@settings(max_examples=40)
@given(conditions(["x", "y"], depth=2))
def test_every_change_to_a_right_pattern_is_rejected(text):
    change = parse_condition(f"({text}) and x + y < 30", "xy")
    wins = differ(change, parse_condition("x != y", "xy"))
    if any(evaluate(change, {"x": x, "y": y}) for x in range(30) for y in range(30)):
        with pytest.raises(BrokenError):
            prove(NIM, show(wins))
    else:
        assert prove(NIM, show(wins))


@pytest.mark.parametrize(
    "source",
    [
        "@game\ndef g(n):\n    yield n + 1 - 2 * (n % 2)",
        "@game\ndef g(n):\n    yield n + 1",
        "@game\ndef g(n):\n    yield n - 1 if n % 2 or n < 10**6 and n else n + 1",
    ],
)
def test_equations_without_progress_prove_nothing(source):
    with pytest.raises(NoProofError, match="ranking"):
        prove(source, "n % 2 == 1")


def test_a_misere_loser_must_have_a_move():
    with pytest.raises(BrokenError):
        prove("@game(misere=True)\ndef g(n):\n    if n: yield n - 1", "n % 2 == 1")


def test_a_draw_needs_a_drawn_option():
    with pytest.raises(BrokenError):
        prove("@game\ndef g(n):\n    if n: yield n - 1", "False", "True")


@settings(max_examples=25)
@given(rules())
def test_an_invariant_holds_every_reachable_state(source):
    game = define(source)
    ir, where = lift(game).ir, "x % 2 == 0 and x >= 4"
    invariants = find_invariants(Oracle(ir, Budget()), parse_condition(where, "x"))
    first = [position for position in starts(game, 14) if eval(where, {"x": position[0]})]
    for state in brute_force(game, first):
        if isinstance(state, tuple):
            mode, point = ir.locate(state)
            assert evaluate(invariants[mode], point)
