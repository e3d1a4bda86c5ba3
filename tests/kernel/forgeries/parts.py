"""Short ways to write the parts of a certificate."""

from typing import Any, NamedTuple

ENDS = ("WIN", "LOSS", "DRAW", "ERROR")


class Forgery(NamedTuple):
    """`given` is a certificate or an argument. If `is_alone`, all its other obligations hold."""

    obligation: str
    given: Any
    is_alone: bool = True


def goto(*values):
    return {"mode": 0, "values": [*values]}


def move(guard, to, loops=(), **more):
    if isinstance(to, str) and to not in ENDS:
        to = goto(to)
    return {"loops": [*loops], "if": guard, "to": to, **more}


def play(when, number=0, loops=()):
    return {"if": when, "move": number, "loops": [*loops]}


def rules(*moves, name="n", k=None, fixed=None, misere=False, **more):
    """One mode. `k` is the first value of an integer in the extra state; `fixed` has constants."""
    initial = {} if k is None else {"k": k}
    extras = {name: {"variable": True} for name in initial} | (fixed or {})
    return {
        "position": [name],
        "extras": [*extras],
        "initial": initial,
        "misere": misere,
        "modes": [{"extras": [*extras.values()], "moves": [*moves]}],
        **more,
    }


def envelope(game, method, **more):
    about = {"format": "grundy certificate", "version": 2, "game": "g", "constants": {}}
    return about | {"starts": "True", "method": method, "rules": game} | more


ODD, EVEN = "n % 2 == 1", "n % 2 == 0"
DOWN = move("n > 0", "n - 1")
JUMP = move("n == 1000", "0")  # breaks the parity of DOWN, far out
CYCLE = (move(EVEN, "n + 1"), move(ODD, "n - 1"))  # every position is a draw
