from functools import partial

from kernel.forgeries.nim_values import ITSELF, NIM, PARITY, graphed
from kernel.forgeries.outcomes import by_parity, named, twins
from kernel.forgeries.parts import DOWN, JUMP, ODD, Forgery, goto, move, play, rules

from grundy.kernel.arguments.comparisons.equal_patterns import EqualPatternsArgument
from grundy.kernel.arguments.comparisons.same_moves import SameOptionsArgument, SameTextArgument
from grundy.kernel.arguments.comparisons.transfer import TransferArgument
from grundy.kernel.certificate import read_argument
from grundy.kernel.theorem import confirmed
from grundy.limits.budget import Budget
from grundy.model.ir_json import read_rules


def game(*moves, **options):
    return read_rules(rules(*moves, **options), may_split=True)


def theorem(certificate):
    return confirmed(read_argument(certificate), Budget())


def equal(first, second, **options):
    return lambda: EqualPatternsArgument(theorem(first), theorem(second), **options)


def transfer(ir, first_difference=None, *, proved=None):
    return lambda: TransferArgument(theorem(proved or by_parity(DOWN)), ir, True, first_difference)


RENAMED = game(move("m > 0", "m - 1"), name="m")
THREE = move("n > 2", "n - 3")
ALL_LOST, ALL_DRAWN = (
    named(rules()),
    named(rules(move("True", "n")), draws="True", draw=[play("True")]),
)
ONE_MOVE = named(rules(move("n > 0", "0")), "n > 0", win=[play("n > 0")])
ONE_MOVE_VALUES = PARITY | {"rules": ONE_MOVE["rules"], "preperiods": [1], "periods": [1]}
NARROW = by_parity(DOWN, JUMP, invariant="n < 1000") | {"starts": "n < 1000"}
COUNTING = partial(game, move("k > 0", "WIN"))

SOUND = [
    SameTextArgument(game(DOWN), RENAMED),
    SameOptionsArgument(game(DOWN, DOWN), RENAMED),
    equal(by_parity(DOWN), by_parity(DOWN, THREE)),
    equal(ONE_MOVE_VALUES, graphed(rules(NIM), ITSELF)),
    equal(PARITY, PARITY, of_values=True),
    transfer(game(DOWN, THREE)),
    transfer(game(DOWN, JUMP), (1000,)),
]

FORGED = [
    Forgery("same-text", SameTextArgument(game(DOWN), game(DOWN, JUMP))),
    Forgery("same-text", SameTextArgument(game(DOWN), game(DOWN, misere=True))),
    Forgery("same-text", SameTextArgument(game(DOWN), game(DOWN, blocking=2))),
    Forgery("same-text", SameTextArgument(COUNTING(k=0), COUNTING(k=1))),
    Forgery("same-play", SameOptionsArgument(game(DOWN), game(DOWN, misere=True))),
    Forgery("same-play", SameOptionsArgument(game(DOWN), game(DOWN, blocking=2))),
    Forgery("same-play", SameOptionsArgument(COUNTING(k=0), COUNTING(k=1))),
    Forgery("first-matched", SameOptionsArgument(game(DOWN, JUMP), game(DOWN))),
    Forgery("second-matched", SameOptionsArgument(game(DOWN), game(DOWN, JUMP))),
    Forgery("covered", equal(by_parity(DOWN), NARROW)),
    Forgery("covered", equal(NARROW, by_parity(DOWN))),
    Forgery("equal", equal(by_parity(DOWN), ONE_MOVE)),
    Forgery("equal", equal(ALL_LOST, ALL_DRAWN)),
    Forgery("equal", equal(ONE_MOVE_VALUES, graphed(rules(NIM), ITSELF), of_values=True)),
    Forgery(
        "plain-play", transfer(game(move("n > 0", goto("n - 1", "k")), move("k < 0", "WIN"), k=-1))
    ),
    Forgery("plain-play", transfer(game(DOWN, twins(ODD, "n")))),
    Forgery(
        "decisive",
        transfer(game(move("n == 0", "DRAW"), move("n > 0", "0")), (0,), proved=ONE_MOVE),
    ),
    Forgery("decisive", transfer(game(), (0,), proved=ALL_DRAWN)),
    Forgery("covered", transfer(game(DOWN), proved=NARROW)),
    Forgery("closure", transfer(game(move("True", "n - 1")))),
    Forgery("closure", transfer(game(DOWN, move("n == 1001", "ERROR")))),
    Forgery("ranked", transfer(game(DOWN, move("n == 1000", "n + 1")))),
    Forgery("agrees", transfer(game(DOWN, JUMP))),
    Forgery("agrees", transfer(game(DOWN, JUMP, move("n == 2000", "0")), (2000,))),
    Forgery("differs", transfer(game(DOWN, JUMP), (998,))),
]
