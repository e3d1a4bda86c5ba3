from kernel.forgeries.parts import Forgery, envelope, goto, move, rules

from grundy.kernel.arguments.heap_folds.heap_proof import COUNTERS

COUNT = {"kind": "sum", "of": ["1"]}
ODD_COUNT = "_loop_total0 % 2 == 1"


def pile_move(guard="True", to="0", *, picks=0, added=(), becomes="_loop_pile", tally=COUNT):
    piles = {"picks": picks, "added": [*added], "changes": [[becomes]], "tallies": [tally]}
    return move(guard, to, piles=piles)


def folded(*moves, wins="False", rank="1", weight=0, **options):
    game = rules(*moves, name="piles", piles=True, **options)
    return envelope(game, COUNTERS, kind="totals", wins=wins, modes=[wins]) | {
        "totals": {"_loop_total0": COUNT},
        "classes": ["True"],
        "further": [],
        "facts": "True",
        "ranking": {"pile": rank, "extras": dict.fromkeys(game["initial"], weight)},
    }


REMOVE, ADD = pile_move(picks=1), pile_move(added=["1"])
AT_ODD_COUNTS = "_loop_tally0 % 2 == 1"
HUGE_PILES = {"kind": "sum", "of": ["1 if _loop_pile >= 1000 else 0"]}

SOUND = [
    folded(REMOVE, wins=ODD_COUNT),
    folded(REMOVE, wins=f"not {ODD_COUNT}", misere=True),
]

FORGED = [
    Forgery(
        "classes",
        folded(pile_move("_loop_tally0 > 0", "WIN", tally=HUGE_PILES))
        | {"classes": ["_loop_pile < 1000"]},
    ),
    Forgery(
        "classes",
        folded(wins=ODD_COUNT)
        | {"classes": ["True", "True"], "facts": "_loop_seen0 == _loop_seen1"},
    ),
    Forgery("natural-terms", folded(ADD, wins=ODD_COUNT, rank="-1")),
    Forgery("natural-terms", folded() | {"further": [{"kind": "sum", "of": ["-1"]}]}),
    Forgery(
        "natural-terms",
        folded(pile_move(to=goto("0", "k + 1")), k=0, weight=-1) | {"modes": ["k % 2 == 1"]},
    ),
    Forgery("natural-terms", folded(pile_move("k < 0", "WIN"), k=-1)),
    Forgery("no-blocking", folded(REMOVE, wins=ODD_COUNT, blocking=2)),
    Forgery("facts-of-none", folded(wins="True") | {"facts": "False"}),
    Forgery(
        "facts-of-more",
        folded(pile_move("_loop_tally0 > 1000", "WIN")) | {"facts": "_loop_seen0 <= 1000"},
    ),
    Forgery("no-error", folded(REMOVE, pile_move(AT_ODD_COUNTS, "ERROR"), wins=ODD_COUNT)),
    Forgery("no-error", folded(pile_move(picks=1, added=["-1"]), wins=ODD_COUNT)),
    Forgery("no-error", folded(REMOVE, pile_move(AT_ODD_COUNTS, becomes="-1"), wins=ODD_COUNT)),
    Forgery("no-error", folded(pile_move(to=goto("0", "k - 1"), picks=1), wins=ODD_COUNT, k=0)),
    Forgery("ranked", folded(ADD, wins=ODD_COUNT)),
    Forgery("ranked", folded(ADD, wins=ODD_COUNT, rank="0")),
    Forgery("loss-options", folded(REMOVE)),
    Forgery("win-served", folded(REMOVE, wins="_loop_total0 > 0")),
    Forgery("misere-win-served", folded(REMOVE, wins="True", misere=True)),
    Forgery("misere-loss-served", folded(REMOVE, wins=ODD_COUNT, misere=True)),
    Forgery("stated-wins", folded() | {"wins": "_loop_total0 == 1000"}),
    Forgery(
        "counted",
        folded()
        | {"wins": ODD_COUNT, "totals": {"_loop_total0": {"kind": "xor", "of": ["_loop_pile"]}}},
    ),
]
