from kernel.forgeries.parts import Forgery, envelope, goto, move

from grundy.kernel.arguments.row_folds.row_proof import TOTALS


def change(by, guard="True", *, length="_loop_length", others="_loop_own"):
    """Add a number to any one cell."""
    cell = f"_loop_right0 + {by} if _loop_place == _loop0 else ({others})"
    return move(guard, goto(length, cell), ["_loop_length"], at="_loop0")


def folded(*moves, of="x", modulus=2, **more):
    game = {"position": ["cells"], "row": True, "modes": [{"extras": [], "moves": [*moves]}]}
    fold = {"of": of, "places": "all", "modulus": modulus, "gaps": False}
    usual = {"order": None, "shift": 0, "from_left": True, "by_sum": False, "parity": None}
    return envelope(game, TOTALS, kind="row", total=fold, **usual) | more


POSITIVE = "_loop_right0 >= 1"
LOWER = change(-1, POSITIVE)
FAR_CELL_RISES = "_loop_own + 1 if _loop_place == _loop0 + 5 else _loop_own"

SOUND = [folded(LOWER), folded(LOWER, by_sum=True)]

FORGED = [
    Forgery("natural-summands", folded(change(1), of="-x", by_sum=True)),
    Forgery("no-error", folded(LOWER, move("_loop_length == 9", "ERROR", at="0"))),
    Forgery("same-length", folded(change(-1, POSITIVE, length="_loop_length - 1"))),
    Forgery("local", folded(change(-1, POSITIVE, others=FAR_CELL_RISES))),
    Forgery("natural-cells", folded(change(-1))),
    Forgery("ordered", folded(LOWER, order={"step": 0, "least": 0})),
    Forgery("ranked", folded(change(1))),
    Forgery("ranked", folded(change(1), by_sum=True)),
    Forgery("loss-options", folded(LOWER, change(-2, "_loop_right0 >= 1000"))),
    Forgery("win-served", folded(change(-1, f"{POSITIVE} and _loop_right0 != 9"))),
    Forgery("win-served", folded(LOWER, modulus=None)),
]
