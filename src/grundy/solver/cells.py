"""What a byte of a table means, during a sweep and after it."""

import numpy as np

from grundy.results.outcome import Outcome

__all__ = [
    "BLANK",
    "CODES",
    "DRAWN",
    "FAULT",
    "FAULTY",
    "FINISHED",
    "LOST",
    "NOT_A_START",
    "OUTCOMES",
    "OUTSIDE",
    "PRESENT",
    "SURE_LOSS",
    "UNKNOWN",
    "UNKNOWN_VALUE",
    "UNVISITED",
    "WON",
]

# During a sweep a cell holds what is known whatever lies outside the box ("sure"), and what would
# hold if all outside were favourable ("maybe"). The bits are chosen so that one OR over the options
# gives all four answers: the new low bits are the old ones, swapped in pairs and inverted.
SURE_LOSS, MAYBE_LOSS, NO_SURE_WIN, NO_MAYBE_WIN, UNVISITED, FAULT, PRESENT = (
    1 << i for i in range(7)
)
WON = PRESENT
LOST = PRESENT | SURE_LOSS | MAYBE_LOSS | NO_SURE_WIN | NO_MAYBE_WIN
DRAWN = PRESENT | NO_SURE_WIN | NO_MAYBE_WIN
OUTSIDE = PRESENT | MAYBE_LOSS | NO_SURE_WIN
BLANK = DRAWN | UNVISITED

# After it, a cell holds one of these codes. They are part of the table format.
OUTCOMES = (Outcome.LOSS, Outcome.WIN, Outcome.DRAW, Outcome.UNKNOWN)
CODES = {outcome: code for code, outcome in enumerate(OUTCOMES)}
UNKNOWN = CODES[Outcome.UNKNOWN]
NOT_A_START = -1
UNKNOWN_VALUE = -2  # among nim-values
FAULTY = len(OUTCOMES)  # never leaves the solver


def _finish(cell: int) -> int:
    if cell & FAULT:
        return FAULTY
    known = {WON: Outcome.WIN, LOST: Outcome.LOSS, DRAWN: Outcome.DRAW}
    return CODES[known.get(cell, Outcome.UNKNOWN)]


FINISHED = np.array([_finish(cell) for cell in range(256)], dtype=np.int8)
