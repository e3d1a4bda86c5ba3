"""Reading a game's moves as fixed vectors and rays, and finding an order that they go back in."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from grundy.errors import TooLargeError
from grundy.logic.arithmetic import add, mul, operation, sub
from grundy.logic.conditions import all_of, any_of, ge, negate
from grundy.logic.substitution import replace
from grundy.logic.terms import Expr, Term, linear_parts, subterms, var
from grundy.model.ir import IR, Fault, Goto
from grundy.rules.vocabulary import LOSS, WIN
from grundy.solver.order import Order
from grundy.solver.plan import Ray, Step, plan

__all__ = [
    "Line",
    "Moves",
    "UnfitError",
    "Vector",
    "dot",
    "line_of",
    "moves_of",
    "natural_at",
    "weightings",
]

Vector: TypeAlias = tuple[int, ...]


class UnfitError(TooLargeError):
    """A quick solver does not apply to this game, or at this size."""


class Line(NamedTuple):
    """Where `guard` holds: offset + j * direction for j < `most`, as long as it is natural."""

    guard: Expr
    mode: int
    offset: Vector
    direction: Vector
    most: int | None = 1  # None: no limit


class Moves(NamedTuple):
    """Those of one mode: its lines, where a move wins at once, and where one is an error."""

    lines: list[Line]
    wins: Expr
    fails: Expr


def dot(a: Sequence[int], b: Sequence[int]) -> int:
    return sum(x * y for x, y in zip(a, b, strict=True))


def natural_at(ir: IR, offset: Vector) -> Expr:
    return all_of(ge(var(name), -d) for name, d in zip(ir.position, offset, strict=True) if d < 0)


def _aligned(change: Expr) -> Expr:
    """Write min(x - 1, y - 1) as min(x, y) - 1, so that it can cancel."""
    shifted: dict[Term, Expr] = {}
    for term in subterms(change):
        if term.op in ("min", "max"):
            least = min(linear_parts(arg)[0] for arg in term.args)
            shifted[term] = add(operation(term.op, *(sub(arg, least) for arg in term.args)), least)
    return replace(change, shifted)


def line_of(ir: IR, step: Step) -> tuple[Line, Expr] | None:
    """Return a step as a line, and where it has a negative option; None if it is no line."""
    guard, action = step
    start = action.start if isinstance(action, Ray) else action
    if not isinstance(start, Goto):
        return None
    changes = [
        _aligned(sub(value, var(name)))
        for value, name in zip(start.values, ir.variables, strict=True)
    ]
    if len(offset := tuple(d for d in changes if isinstance(d, int))) < len(changes):
        return None
    is_natural, line = natural_at(ir, offset), Line(guard, start.mode, offset, (0,) * len(offset))
    if isinstance(action, Ray):
        if not action.is_whole and action.most is None:
            return None
        line = line._replace(direction=action.direction, most=action.most)
        ends = zip(start.values, action.direction, strict=True)
        last = (ge(add(x, mul(sub(action.length, 1), d))) for x, d in ends if d < 0)
        is_natural = all_of((is_natural, *last))
    return line, all_of((guard, negate(is_natural)))


def moves_of(ir: IR, order: Order) -> Iterator[Moves]:
    for mode in ir.modes:
        steps = [
            step for move in mode.moves for step in plan(move, order, is_counted=ir.blocking > 1)
        ]
        lines, wins, fails = [], [], []
        for step in steps:
            if (found := line_of(ir, step)) is not None:
                lines.append(found[0])
                fails.append(found[1])
            elif isinstance(step.action, Fault):
                fails.append(step.guard)
            elif step.action is WIN:
                wins.append(step.guard)
            elif step.action is not LOSS:
                raise UnfitError("a move is not a fixed vector or a ray")
        if ir.misere:
            wins.append(all_of(negate(step.guard) for step in steps))
        yield Moves(lines, any_of(wins), any_of(fails))


def weightings(size: int) -> Iterator[Vector]:
    """Yield weights for the levels of a sweep, the lightest first. Some weight is 1."""
    yield 1, *[0] * (size - 1)
    yield (1,) * size
    if size <= 3:
        choices = (w for w in itertools.product(range(5), repeat=size) if 1 in w)
        yield from sorted(choices, key=sum)
