from kernel.forgeries.parts import Forgery, envelope, move, rules

from grundy.kernel.arguments.word_dfa.word_proof import LETTERS


def by_length(outcomes):
    """A DFA on one letter that goes round these outcomes."""
    states = range(len(ends := outcomes.split()))
    return {"next": [[(state + 1) % len(ends)] for state in states], "outcomes": ends}


def read(outcomes, *moves, misere=False, **more):
    rank = {"measures": [{"kind": "count", "letters": [0]}], "level": 0}
    mode = by_length(outcomes) | {"ranking": {"win": rank, "loss": rank}} | more
    game = rules(*moves, name="word", misere=misere, letters=["a"])
    return envelope(game, LETTERS, kind="word", modes=[mode])


def resize(by, guard):
    return move(guard, f"1 if _loop_place < _loop_length + {by} else 0")


SHORTEN = resize(-1, "_loop_length > 0")
CYCLE = resize(1, "_loop_length % 2 == 0"), resize(-1, "_loop_length % 2 == 1")

SOUND = [
    read("loss win", SHORTEN),
    read("win loss", SHORTEN, misere=True),
    read("draw", *CYCLE),
]

FORGED = [
    Forgery("some-start", read("unknown", SHORTEN)),
    Forgery("closure", read("loss win", SHORTEN, move("_loop_length == 9", "ERROR"))),
    Forgery("closure", read("win unknown", move("True", "WIN"), SHORTEN)),
    Forgery("loss-options", read("loss", move("True", "WIN"), aims=by_length("unknown"))),
    Forgery("draw-options", read("draw", *CYCLE, move("_loop_length == 9", "WIN"))),
    Forgery("misere-loss-served", read("loss win", SHORTEN, misere=True)),
    Forgery("draw-served", read("draw", SHORTEN)),
    # The ranking can fall only on a winning move that is there.
    Forgery("win-served", read("win", SHORTEN), is_alone=False),
    Forgery("loss-ranked", read("loss win", *CYCLE)),
    Forgery("win-ranked", read("win loss", *CYCLE)),
]
