"""Games of chance: Pig, two kinds of collecting chips, and doubling on a random walk."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any, Literal

from grundy.catalog.entry import Entry, constants_between, family, require_whole
from grundy.errors import GrundyError
from grundy.rules.definition import game
from grundy.rules.instances import Instance
from grundy.rules.vocabulary import WIN, Again, Chance

__all__ = ["ENTRIES"]


def pig(
    mine: int = 0, theirs: int = 0, turn: int = 0, *, target: int = 100, sides: int = 6
) -> Iterator[object]:
    """Roll a die as often as you like, adding up the rolls. A 1 ends your turn with nothing; to
    hold adds the sum to your score. The first to reach the target wins."""
    outcomes: list[object] = [(theirs, mine, 0)]
    for total in range(turn + 2, turn + sides + 1):
        outcomes.append(Again((mine, theirs, total)) if mine + total < target else WIN)
    yield Chance(outcomes)
    if turn:
        yield theirs, mine + turn, 0


@game
def two_pile_race(
    *,
    steps: Any = (1, 2),
    n: int = 10,
    second_n: int | None = None,
    start: int = 0,
    floor: bool = False,
) -> Instance:
    """In turn, each player adds a random one of the steps to their own pile, which may go negative
    unless it has a floor at 0. The first to hold at least n wins (Wong and Xu; Leung and
    Thanatipanonda). The second player may have another target."""
    from grundy.families.chance import Race

    listed = (steps,) if isinstance(steps, int) else steps
    return Race(listed, n, second_target=second_n, start=start, floor=floor)


def chip_collecting(
    alice: int = 0,
    bob: int = 0,
    begun: int = 0,
    *,
    a: int = 1,
    b: int = 2,
    n: int = 5,
    m: int | None = None,
    goal: Literal["multiple", "threshold"] = "multiple",
) -> Iterator[object]:
    """Each round a fair coin gives Alice a chips and Bob b, or the reverse. Whoever first holds a
    multiple of n wins, Alice on a tie (Harrington and others); with goal=threshold, at least n.
    If m is set, it takes the place of n for Alice. Alice is the first player."""
    if begun and 0 in (alice, bob):
        return  # play was handed to the loser, who has no option
    outcomes: list[object] = []
    for hers, his in ((alice + a, bob + b), (alice + b, bob + a)):
        if goal == "multiple":
            hers, his = hers % (m or n), his % n
        else:
            hers, his = hers * (hers < (m or n)), his * (his < n)
        outcomes.append(Again(hers, his, 1) if hers else (hers, his, 1))
    yield Chance(outcomes)


def _prepare_chips(**constants: Any) -> tuple[tuple[str, ...], dict[str, Any]]:
    a, b, n, m = (constants[name] for name in "abnm")
    require_whole(1, 10**9, a=a, b=b, n=n, m=n if m is None else m)
    if not a < b < min(n, m or n):
        raise GrundyError(f"a < b < n and b < m must hold, but a={a}, b={b}, n={n}, m={m or n}")
    return (), constants


@game
def doubling(
    *,
    decline: Fraction | int = 1,
    factor: Fraction | int = 2,
    proposals: int | None = None,
    size: int | None = None,
    up: Fraction = Fraction(1, 2),
    start: Fraction | int | None = None,
    owner: Literal["both", "first", "second"] = "both",
) -> Instance:
    """The first player's chance of winning moves as a fair continuous walk, or in steps on 0 to
    size. An owner may propose to multiply the stake by factor; the other accepts and becomes the
    only owner, or pays decline times the stake. The rules are our reconstruction."""
    from grundy.families.chance import Doubling

    return Doubling(
        decline=decline,
        factor=factor,
        proposals=proposals,
        size=size,
        up=up,
        start=start,
        owner=owner,
    )


ENTRIES = (
    Entry(family(pig, constants_between("", 1, 10**4))),
    Entry(two_pile_race),
    Entry(family(chip_collecting, _prepare_chips)),
    Entry(doubling),
)
