"""Turning moves into the steps of a sweep. A loop whose targets lie on a line becomes a Ray."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, TypeAlias

from grundy.logic.arithmetic import add, mul, operation, sub
from grundy.logic.conditions import all_of, conjuncts, ge, gt, negate
from grundy.logic.counters import Stretch, stretches
from grundy.logic.substitution import branching, is_impossible, replace, slope, substitute
from grundy.logic.terms import Expr, is_linear, linear_parts, names_in, subterms, var
from grundy.model.ir import Goto, Loop, Move, Target, counter_name
from grundy.solver.order import Order

__all__ = ["Action", "Ray", "Repeat", "Step", "plan", "rays_in", "staged"]

MAX_UNROLLED = 4
MAX_BAND = 16  # a band of options this wide is as many rays
MAX_SPLITS = 4
MAX_STEPS = 36


class Ray(NamedTuple):
    """The options start, start + direction, and so on: at least one, back along the sweep."""

    start: Goto
    direction: tuple[int, ...]
    length: Expr
    is_whole: bool  # it goes on for as long as the position stays natural
    most: int | None = None  # or it does so but for this limit on its length

    def after(self, steps: Expr) -> Goto:
        along = zip(self.start.values, self.direction, strict=True)
        return Goto(self.start.mode, tuple(add(x, mul(steps, d)) for x, d in along))


class Repeat(NamedTuple):
    counter: str
    low: Expr
    high: Expr
    step: "Step"


Action: TypeAlias = Target | Ray | Repeat


class Step(NamedTuple):
    guard: Expr
    action: Action


def plan(move: Move, order: Order, *, is_counted: bool = False) -> list[Step]:
    """Return steps without free counters that together have exactly the options of `move`.

    If it `is_counted`, no choice of the counters is in two steps.
    """
    steps = [Step(move.is_legal, move.target)]
    for loop in reversed(move.loops):
        sides = (side for step in steps for side in _straighten(step, loop.counter, MAX_SPLITS))
        found = (done for side in sides for done in _eliminate(side, loop, order, is_counted))
        planned = list(itertools.islice(found, MAX_STEPS + 1))
        # A move that bends too often would cost more to compile than rays can save.
        steps = planned if len(planned) <= MAX_STEPS else [_plain(step, loop) for step in steps]
    return steps


def _plain(step: Step, loop: Loop) -> Step:
    return Step(True, Repeat(loop.counter, 0, sub(loop.turns, 1), step))


def rays_in(steps: Sequence[Step]) -> Iterator[Ray]:
    for _, action in steps:
        if isinstance(action, Ray):
            yield action
        elif isinstance(action, Repeat):
            yield from rays_in([action.step])


def staged(guard: Expr) -> tuple[tuple[Expr, ...], tuple[Expr, ...]]:
    """Return the parts of a guard to test now, and those to test only where they hold.

    What is not linear may be slow or overflow, so it waits for the tests before it.
    """
    parts = conjuncts(guard)
    ready = next((i for i, part in enumerate(parts) if i and not is_linear(part)), len(parts))
    return parts[:ready], parts[ready:]


def _mapped(step: Step, change: Callable[[Expr], Expr]) -> Step:
    def goto(target: Goto) -> Goto:
        return Goto(target.mode, tuple(map(change, target.values)))

    match action := step.action:
        case Goto():
            action = goto(action)
        case Ray(start, _, length):
            action = action._replace(start=goto(start), length=change(length))
        case Repeat(counter, low, high, inner):
            action = Repeat(counter, change(low), change(high), _mapped(inner, change))
    return Step(change(step.guard), action)


def _at(step: Step, counter: str, value: Expr) -> Step:
    return _mapped(step, lambda term: substitute(term, {counter: value}))


def _straighten(step: Step, counter: str, splits: int) -> Iterator[Step]:
    """Split a step whose target bends or jumps as the counter runs into steps where it does not."""
    values = step.action.values if isinstance(step.action, Goto) and splits else ()
    for term, test, yes, no in branching(counter, *values):
        for when, value in ((test, yes), (negate(test), no)):
            side = _mapped(step, lambda t: replace(t, {term: value}))  # noqa: B023
            if (guard := all_of((side.guard, when))) is not False:
                yield from _straighten(Step(guard, side.action), counter, splits - 1)
        return
    for term in subterms(*values):
        by = term.args[1] if term.op in ("div", "mod") and counter in term.names else None
        if isinstance(by, int) and by <= MAX_UNROLLED:
            for remainder in range(by):
                strided = _at(step, counter, add(mul(var(counter), by), remainder))
                yield from _straighten(strided, counter, splits - 1)
            return
    yield step


def _eliminate(step: Step, loop: Loop, order: Order, is_counted: bool) -> Iterator[Step]:
    counter, hard = loop.counter, []
    solve = partial(stretches, name=counter, are_apart=is_counted)
    if (found := solve(step.guard)) is None:
        parts = conjuncts(step.guard)
        hard = [part for part in parts if solve(part) is None]
        found = solve(all_of(part for part in parts if part not in hard))
    if found is None or not all(stretch.highs for stretch in found):
        yield _plain(step, loop)
        return
    for stretch in found:
        inner = _at(Step(all_of(hard), step.action), counter, stretch.counter(var(counter)))
        yield from _over(_tightest(stretch), inner, counter, order)


def _tightest(stretch: Stretch) -> Stretch:
    """Leave out each bound that another plainly implies."""

    def kept(bounds: tuple[Expr, ...], sign: int) -> tuple[Expr, ...]:
        left = sorted(bounds, key=lambda bound: -len(repr(bound)))
        for bound in left[:]:
            is_tighter = (gt(mul(sub(bound, other), sign), 0) for other in left if other != bound)
            if any(is_impossible(all_of((stretch.test, test))) for test in is_tighter):
                left.remove(bound)
        return tuple(left)

    return stretch._replace(lows=kept(stretch.lows, 1), highs=kept(stretch.highs, -1))


def _over(stretch: Stretch, inner: Step, counter: str, order: Order) -> Iterator[Step]:
    def within(value: Expr) -> Expr:
        above = (ge(value, low) for low in stretch.lows)
        below = (ge(high, value) for high in stretch.highs)
        return all_of((stretch.test, *above, *below))

    widest = MAX_UNROLLED if counter == counter_name(0) else MAX_BAND
    widths = ((linear_parts(sub(high, low)), low) for low in stretch.lows for high in stretch.highs)
    narrow = [(width, low) for (width, atoms), low in widths if not atoms and width < widest]
    if narrow:
        width, low = min(narrow, key=lambda entry: entry[0])
        for value in (add(low, offset) for offset in range(width + 1)):
            one = _at(inner, counter, value)
            yield Step(all_of((within(value), one.guard)), one.action)
        return
    low, high = operation("max", *stretch.lows), operation("min", *stretch.highs)
    guard = all_of((stretch.test, ge(high, low)))
    action = _ray(inner, counter, stretch, order) or Repeat(counter, low, high, inner)
    yield Step(guard, action)


def _ray(step: Step, counter: str, stretch: Stretch, order: Order) -> Action | None:
    if step.guard is not True or isinstance(step.action, Ray | Repeat):
        return None
    if not isinstance(step.action, Goto) or not any(
        counter in names_in(v) for v in step.action.values
    ):
        return step.action
    lines = [slope(value, counter) for value in step.action.values]
    direction = tuple(line[0] for line in lines if line)
    if len(direction) < len(lines):
        return None
    low, high = operation("max", *stretch.lows), operation("min", *stretch.highs)
    sign = 1 if order.rise(direction) < (0,) * len(direction) else -1
    values = (substitute(v, {counter: low if sign > 0 else high}) for v in step.action.values)
    position = step.action.values[: order.naturals]
    # The bounds past which one more step would make no coordinate negative.
    inner = [
        add(sub(end, low) if sign > 0 else sub(high, end), 1)
        for end in (stretch.highs if sign > 0 else stretch.lows)
        if not is_impossible(all_of(ge(substitute(x, {counter: add(end, sign)})) for x in position))
    ]
    limits = [length for length in inner if isinstance(length, int)]
    most = min(limits) if limits and len(limits) == len(inner) else None
    backwards = tuple(sign * change for change in direction)
    return Ray(
        Goto(step.action.mode, tuple(values)), backwards, add(sub(high, low), 1), not inner, most
    )
