"""The race on a line (Codeforces gym 445869, problem F), in its three readings."""

from collections.abc import Iterator
from typing import Literal

from grundy.catalog.entry import Entry, Known
from grundy.rules.definition import game
from grundy.rules.vocabulary import LOSS, WIN

__all__ = ["ENTRY"]

Step = Literal[0, 2, 3] | None


@game(where=lambda d: d >= 1)
def race(
    d: int,
    mine: Step = None,
    theirs: Step = None,
    *,
    reading: Literal["own", "opponent", "both"] = "own",
) -> Iterator[object]:
    """Step 0, 2 or 3 towards an opponent d away. After your first step, do not repeat the last one:
    your own, the opponent's, or both. Landing on the opponent wins; passing them loses."""
    banned = {"own": (mine,), "opponent": (theirs,), "both": (mine, theirs)}[reading]
    for step in (0, 2, 3):
        if step in banned and mine is not None:
            continue
        if step == d:
            yield WIN
        elif step > d:
            yield LOSS
        else:
            yield d - step, theirs, step


_COMPUTED, _PUBLISHED = "brute force for d <= 60", "a published answer"
ENTRY = Entry(
    race,
    (
        Known("d == 2 or d % 5 in (3, 4)", _COMPUTED, {"reading": "own"}),
        Known("d in (2, 3)", _COMPUTED, {"reading": "opponent"}),
        Known("d % 10 in (2, 3, 6, 7)", _COMPUTED, {"reading": "both"}),
        Known("d in (2, 3) or d % 5 == 4", _PUBLISHED, {"reading": "own"}, (8,)),
        Known("d in (2, 3) or (d > 5 and d % 5 in (1, 2))", _PUBLISHED, {"reading": "both"}, (11,)),
    ),
)
