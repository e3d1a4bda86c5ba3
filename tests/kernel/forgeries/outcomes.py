from kernel.forgeries.parts import (
    CYCLE,
    DOWN,
    EVEN,
    JUMP,
    ODD,
    Forgery,
    envelope,
    goto,
    move,
    play,
    rules,
)

from grundy.kernel.envelope import AUTOMATA, INDUCTION, MIRRORS
from grundy.rules.vocabulary import AGAIN


def named(game, wins="False", draws="False", *, invariant="True", ranks=("n", "n"), **plays):
    """A proof with a strategy, whose `plays` are by outcome."""
    pattern = {"wins": wins, "draws": draws}
    mode = pattern | {
        "invariant": invariant,
        "ranking": {"win": [ranks[0]], "loss": [ranks[1]]},
        "strategy": {"win": [], "draw": [], "loss": []} | plays,
    }
    return envelope(game, INDUCTION, version=1, proof=[mode], **pattern)


def quantified(*given, every_move=False, **more):
    digits = {"numeration": "base:2", "automata": {}, "ranks_every_move": every_move}
    return named(*given, **more) | {"version": 2, "method": AUTOMATA} | digits


def mirrored(*given, **more):
    return named(*given, **more) | {"version": 2, "method": MIRRORS}


def twins(guard, size):
    return move(guard, {"sum": [goto(size), goto(size)]})


def by_parity(*moves, kind=named, **more):
    return kind(rules(*moves), ODD, win=[play(ODD)], **more)


def cut(flat):
    about = {"format": "grundy certificate", "version": 2, "kind": "cut"}
    return about | {"cut": {"name": "kept", "most": 0, "set": False}, "flat": flat}


def _of_starts(kind):
    sound = by_parity(DOWN, kind=kind)
    return [
        Forgery("some-start", sound | {"starts": "n < 0"}),
        Forgery("starts-inside", by_parity(DOWN, JUMP, kind=kind, invariant="n < 1000")),
        Forgery("stated-wins", sound | {"wins": f"{ODD} or n == 1000"}),
        Forgery("stated-draws", sound | {"draws": "n == 1000"}),
    ]


def _of_closure(name, kind):
    return [
        Forgery(name, by_parity(DOWN, move("n == 1001", "ERROR"), kind=kind)),
        Forgery(name, by_parity(move("True", "n - 1"), kind=kind)),
        Forgery(name, by_parity(DOWN, kind=kind, invariant="n >= 2") | {"starts": "n >= 2"}),
    ]


STAY, STUCK_AT_1001 = move("True", "n"), move("n > 0 and n != 1001", "n - 1")
HALVE, KEPT = twins("n > 0", "n - 1"), {"kept_size": 0}

SOUND = [
    by_parity(DOWN),
    by_parity(DOWN, kind=quantified, every_move=True),
    named(rules(DOWN, misere=True), EVEN, win=[play(f"{EVEN} and n > 0")], loss=[play(ODD)]),
    named(rules(STAY), draws="True", draw=[play("True")]),
    quantified(rules(STAY), draws="True"),
    quantified(rules(DOWN, blocking=2)),
    mirrored(rules(HALVE), "n > 0", win=[play("n > 0")]),
    cut(named(rules(DOWN, fixed=KEPT), ODD, win=[play(ODD)])),
]

_WITH_STRATEGY = [
    *_of_starts(named),
    *_of_closure("closure", named),
    Forgery("loss-options", by_parity(DOWN, JUMP)),
    Forgery("loss-ranked", named(rules(*CYCLE), ODD, win=[play(ODD, 1)])),
    Forgery(
        "draw-options",
        named(rules(STAY, move("n == 1000", "WIN")), draws="True", draw=[play("True")]),
    ),
    # A play that does win shows a win, so this one has to break more.
    Forgery("play-applies", named(rules(DOWN), ODD, win=[play("n > 0")]), is_alone=False),
    Forgery(
        "play-applies",
        named(
            rules(move("True", "WIN"), move("True", "DRAW")),
            "True",
            win=[play("True")],
            draw=[play("True", 1)],
        ),
    ),
    Forgery("play-applies", by_parity(DOWN, loss=[play(ODD)])),
    Forgery("play-legal", by_parity(STUCK_AT_1001)),
    Forgery(
        "play-legal", named(rules(move("True", "WIN", ["n"])), "True", win=[play("True", 0, ["0"])])
    ),
    Forgery("play-legal", named(rules(move("n != 1000", "n")), draws="True", draw=[play("True")])),
    Forgery(
        "play-legal",
        named(
            rules(STUCK_AT_1001, misere=True),
            EVEN,
            win=[play(f"{EVEN} and n > 0")],
            loss=[play(ODD)],
        ),
    ),
    Forgery("play-wins", named(rules(DOWN), "n > 0", win=[play("n > 0")])),
    Forgery("play-ranked", named(rules(*CYCLE), EVEN, win=[play(EVEN)])),
    Forgery("play-draws", named(rules(move("True", "LOSS")), draws="True", draw=[play("True")])),
    Forgery("win-played", named(rules(), "True")),
    Forgery("draw-played", named(rules(), draws="True")),
    Forgery("misere-win-played", named(rules(DOWN, misere=True), "True")),
    Forgery("misere-loss-played", named(rules(misere=True))),
]

_WITH_SUMS = [
    Forgery("plain-sums", mirrored(rules(HALVE, misere=True), "True", win=[play("n > 0")])),
    Forgery(
        "plain-sums", mirrored(rules(HALVE, move("n == 1", "WIN")), "n > 0", win=[play("n > 0")])
    ),
    Forgery("plain-sums", mirrored(rules(HALVE), "n > 0", "n < 0", win=[play("n > 0")])),
    Forgery(
        "plain-sums", mirrored(rules(HALVE, fixed={AGAIN: False}), "n > 0", win=[play("n > 0")])
    ),
    Forgery("parts-inside", mirrored(rules(twins("True", "n - 1")), "True", win=[play("True")])),
    Forgery("parts-ranked", mirrored(rules(twins("True", "n")), "True", win=[play("True")])),
]

_QUANTIFIED = [
    *_of_starts(quantified),
    *_of_closure("natural-closure", quantified),
    Forgery("natural-extras", quantified(rules(move("k < 0", "WIN"), k=-1))),
    Forgery("every-move-ranked", quantified(rules(*CYCLE), ODD, ranks="10", every_move=True)),
    Forgery("every-move-ranked", quantified(rules(*CYCLE), ODD, ranks="01", every_move=True)),
    Forgery("loss-forced", quantified(rules(DOWN, JUMP), ODD)),
    Forgery("loss-forced", quantified(rules(*CYCLE), ODD)),
    Forgery("loss-forced", quantified(rules(misere=True))),
    Forgery("win-forced", quantified(rules(STUCK_AT_1001), ODD)),
    Forgery("win-forced", quantified(rules(*CYCLE), EVEN)),
    Forgery("win-forced", quantified(rules(DOWN, DOWN, blocking=2), ODD)),  # one option, twice
    Forgery("draw-not-won", quantified(rules(STAY, move("n == 1000", "WIN")), draws="True")),
    Forgery("draw-held", quantified(rules(move("n != 1000", "n")), draws="True")),
]

_CUT_SHORT = [
    Forgery(
        "decisive",
        cut(named(rules(move("True", "DRAW"), fixed=KEPT), draws="True", draw=[play("True")])),
    ),
    Forgery("decisive", cut(mirrored(rules(HALVE, fixed=KEPT), "n > 0", win=[play("n > 0")]))),
    Forgery("decisive", cut(quantified(rules(DOWN, fixed=KEPT, blocking=2)))),
    Forgery("win-played", cut(named(rules(fixed=KEPT), "True"))),
]

FORGED = [*_WITH_STRATEGY, *_WITH_SUMS, *_QUANTIFIED, *_CUT_SHORT]
