from dataclasses import replace
from fractions import Fraction
from functools import partial

from kernel.forgeries.parts import Forgery

from grundy.families.lights.repeat_argument import RepeatArgument
from grundy.families.minkowski.boundedness import BoundedPlayArgument, Escape, EscapeArgument
from grundy.families.minkowski.safety import Arena
from grundy.families.minkowski.safety_arguments import RoundArgument, StrategyArgument
from grundy.families.minkowski.shapes import Moves, Shape
from grundy.families.voronoi.cited_winner import CitedArgument
from grundy.kernel.theorem import confirmed
from grundy.limits.budget import Budget

PAIRS = RepeatArgument(2, "n - 1", 0, 1, 1)


def points(*numbers, is_convex=False):
    return Shape(tuple((Fraction(number),) for number in numbers), is_convex)


def interval(low, high):
    return ((((-1,), Fraction(-low)), ((1,), Fraction(high))),)


STILL = (points(0),)
EITHER_WAY, FORWARDS = Moves((points(1), points(-1)), STILL), Moves((points(1, -1),), STILL)
ARENA = Arena(EITHER_WAY, [points(0, 4, is_convex=True)], Budget())
SAFE, CHOICES = interval(0, 4), (interval(0, 3), interval(1, 4))


def escaping(moves, drift, *picks):
    return EscapeArgument(moves, Escape((1,), 0, tuple((pick,) for pick in picks), drift))


def strategy(middle=SAFE, choices=CHOICES, *, arena=ARENA, region=SAFE):
    last = confirmed(RoundArgument(arena, None, arena.safe, region), Budget())
    return StrategyArgument(last, middle, choices, True)


def only_the_ends():
    """Moves by 3 keep only the ends of the safe set, which are said to be all of it."""
    arena = Arena(Moves((points(3), points(-3)), STILL), [points(0, 4, is_convex=True)], Budget())
    ends = (interval(0, 1), interval(3, 4))
    return strategy(sum(ends, ()), ends, arena=arena, region=sum(ends, ()))


WIDE = (Fraction(4), Fraction(1))

SOUND = [
    PAIRS,
    escaping(FORWARDS, 1, 1),
    BoundedPlayArgument(EITHER_WAY),
    RoundArgument(ARENA, None, SAFE, SAFE),
    strategy,
    CitedArgument(WIDE, 5, False),
    CitedArgument(WIDE, 2, True, [(3, 0.5), (1, 0.5)]),
]

FORGED = [
    Forgery("repeat", replace(PAIRS, formula="min(n - 1, 1)", rise=0)),
    Forgery("early-scores", replace(PAIRS, formula="n - 1 if n > 1 else 5")),
    Forgery("linear-formula", replace(PAIRS, formula="n - 1 + n * n // 1000")),
    Forgery("late-scores", replace(PAIRS, formula="min(n - 1, 1000)")),
    Forgery("picks", escaping(EITHER_WAY, 1, 1, 1)),
    Forgery("positive-drift", escaping(EITHER_WAY, -1, 1, -1)),
    Forgery("gains", escaping(EITHER_WAY, 1, 1, -1)),
    Forgery("no-escape", BoundedPlayArgument(FORWARDS)),
    Forgery("whole-middle", RoundArgument(ARENA, None, (), ())),
    Forgery("whole-region", RoundArgument(ARENA, None, SAFE, interval(0, 3))),
    Forgery("chosen", partial(strategy, choices=(CHOICES[0], ()))),
    Forgery("answerable", partial(strategy, interval(0, 5), (SAFE, ()))),
    Forgery("namable", partial(strategy, choices=(SAFE, ()))),
    Forgery("structural", only_the_ends),
    Forgery("aspect-ratio", CitedArgument(WIDE, 5, True)),
    Forgery("aspect-ratio", CitedArgument(WIDE, 4, False)),
    Forgery("row", CitedArgument(WIDE, 2, True, [(1, 0.5), (2, 0.5)])),
]
