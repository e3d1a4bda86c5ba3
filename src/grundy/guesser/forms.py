"""Familiar forms of a set of losses: xors, Beatty pairs and trailing zeros, with linear patches."""

import itertools
import math
from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from grundy.automata.automaton import Numbers
from grundy.guesser.features import length
from grundy.guesser.fit import fit
from grundy.guesser.hulls import hull
from grundy.guesser.slopes import quadratics_near
from grundy.limits.budget import Budget
from grundy.logic.arithmetic import add, ite, mod, mul, operation, sub
from grundy.logic.arrays import Columns, Mask, holds
from grundy.logic.conditions import all_of, any_of, eq, ge, ne, negate
from grundy.logic.sample_points import select
from grundy.logic.surds import Surd, floor_of_multiple
from grundy.logic.symbols import letters
from grundy.logic.term_printer import show
from grundy.logic.terms import Expr, Term, var

__all__ = ["Form", "familiar_forms"]

PATCH_LENGTH = 26.0
PLAIN_LENGTH = 14.0
MAX_OFFSET = 12
LEAST_PAIRS = 8
MAX_PAIRS = 6


class Form(NamedTuple):
    """The losses as a condition, and in words where those are plainer."""

    losses: Expr
    words: str | None = None


def familiar_forms(
    columns: Columns, lost: Mask, budget: Budget, taken: Collection[str] = ()
) -> Iterator[Form]:
    """Yield forms that are true at just the lost points.

    Their words make up no symbol that is a coordinate, or is `taken`.
    """
    sizes = np.max(list(columns.values()), axis=0)
    is_far = sizes > sizes.max(initial=0) // 3
    near_misses = []
    for core in _cores(columns, lost, is_far, {*columns, *taken}):
        budget.check()
        is_wrong = holds(core.losses, columns) != lost
        if not is_wrong.any():
            yield core
        elif 3 * (is_wrong & is_far).sum() < (lost & is_far).sum():
            near_misses.append((int(sizes[is_wrong].max()), core))
    for reach, core in sorted(near_misses, key=lambda miss: miss[0])[:1]:
        yield from _patched(core, columns, lost, reach, budget)


def _cores(columns: Columns, lost: Mask, is_far: Mask, taken: set[str]) -> Iterator[Form]:
    unknowns = [var(name) for name in columns]
    if len(unknowns) == 2:
        xs, ys = (column[lost & is_far] for column in columns.values())
        yield from itertools.islice(_beatty(unknowns[0], unknowns[1], xs, ys, taken), MAX_PAIRS)
    if len(unknowns) <= 2:
        yield from _of_bits(unknowns)
    if isinstance(equations := hull(select(columns, is_far), lost[is_far]), Term):
        yield Form(equations)


def _patched(
    core: Form, columns: Columns, lost: Mask, reach: int, budget: Budget
) -> Iterator[Form]:
    """Yield the core with short linear conditions for the points that it adds or misses."""
    unknowns, inside = [var(name) for name in columns], holds(core.losses, columns)
    bound = ge(reach, operation("max", *unknowns))
    if isinstance(test := core.losses, Term) and test.op == "in" and test.data == (0,):
        flipped = eq(test.args[0], ite(bound, 1, 0))  # as in misère nim
        if np.array_equal(holds(flipped, columns), lost):
            yield Form(flipped)
    if (plain := fit(columns, lost, [bound], budget, PLAIN_LENGTH, is_quick=True)) is not None:
        yield Form(plain)
        return
    kept = fit(select(columns, inside), lost[inside], [bound], budget, PATCH_LENGTH, is_quick=True)
    if kept is None:
        return
    rest = ~(inside & lost)
    added = fit(select(columns, rest), lost[rest], [bound], budget, PATCH_LENGTH, is_quick=True)
    if added is None or length(kept) + length(added) > PATCH_LENGTH:
        return
    words = core.words
    if words and kept is not True:
        words += f", except where {show(negate(kept))}"
    if words and added is not False:
        words += f"; and wherever {show(added)}"
    yield Form(any_of((added, all_of((kept, core.losses)))), words)


def _of_bits(unknowns: list[Term]) -> Iterator[Form]:
    def lowest_bit(number: Expr) -> Expr:
        return operation("bitand", number, mul(number, -1))

    for shift in (0, 1, -1, 2):
        a, b = (add(unknowns[i], shift) for i in (0, -1))
        if len(unknowns) == 2:
            words = f"where {show(a)} and {show(b)} end in equally many binary zeros"
            yield Form(eq(lowest_bit(a), lowest_bit(b)), words)
            yield Form(eq(operation("bitand", a, b)))
            continue
        for rest, parity in enumerate(("odd", "even")):
            words = f"where {show(a)} ends in an {parity} number of binary zeros"
            is_so = eq(mod(operation("bit_length", lowest_bit(a)), 2), rest)
            yield Form(is_so, f"{words}, or is 0" if rest == 0 and shift <= 0 else words)
            yield Form(eq(mod(operation("bit_count", a), 2), rest))
            yield Form(eq(mod(operation("bit_length", a), 2), rest))
        power = operation("bitand", a, sub(a, 1))
        yield Form(eq(power), f"where {show(a)} is a power of 2{', or 0' if shift <= 0 else ''}")
        yield Form(ne(power))


def _beatty(x: Term, y: Term, xs: Numbers, ys: Numbers, taken: set[str]) -> Iterator[Form]:
    order = xs[xs < ys].argsort()
    lows, highs = xs[xs < ys][order], ys[xs < ys][order]
    if len(lows) < LEAST_PAIRS or np.diff(lows).min() < 1 or np.diff(highs).min() < 1:
        return
    rise = float(np.polyfit(np.arange(len(highs)), highs, 1)[0])
    others = [b for b, _, _ in _floors(highs)]
    for a, first, low_shift in _floors(lows):
        for b in dict.fromkeys((a + round(rise - float(a)), a / (a - 1), *others)):
            if b.radicand == a.radicand and (high_shift := _shift(highs, b, first)) is not None:
                yield _pairs(x, y, a, b, low_shift, high_shift, taken)


def _shift(numbers: Numbers, factor: Surd, first: int) -> int | None:
    """Return c if the numbers are floor(n * factor) + c for n from `first` on."""
    shifts = numbers - np.floor(np.arange(first, first + len(numbers)) * float(factor))
    return int(shifts[0]) if np.ptp(shifts) == 0 and abs(shifts[0]) < 8 * MAX_OFFSET else None


def _floors(numbers: Numbers) -> Iterator[tuple[Surd, int, int]]:
    for _, factor in quadratics_near(np.polyfit(np.arange(len(numbers)), numbers, 1)[0], 12):
        if factor.irrational and float(factor) > 1:
            near = math.ceil(numbers[0] / float(factor))
            for first in sorted(
                range(near - MAX_OFFSET, near + MAX_OFFSET), key=lambda n: abs(n - near)
            ):
                if (shift := _shift(numbers, factor, first)) is not None:
                    yield factor, first, shift


def _pairs(
    x: Term, y: Term, a: Surd, b: Surd, low_shift: int, high_shift: int, taken: set[str]
) -> Form:
    low, high = sub(operation("min", x, y), low_shift), sub(operation("max", x, y), high_shift)
    if not (step := b - a).irrational and step.rational.denominator == 1:
        gap = sub(operation("abs", sub(x, y)), high_shift - low_shift)
        tests = [
            ge(gap),
            eq(mod(gap, int(step.rational))),
            eq(low, floor_of_multiple(a / step, gap)),
        ]
    else:
        count = floor_of_multiple(a.inverse(), add(low, 1))  # how many floors of a are up to `low`
        tests = [
            low_shift <= 0 or ge(low),
            *(
                eq(*pair)
                for pair in (
                    (low, floor_of_multiple(a, count)),
                    (high, floor_of_multiple(b, count)),
                )
            ),
        ]
    n = next(letters(taken, "nmk"))
    low_slope, high_slope = itertools.islice(
        letters(taken, "ab" if taken.isdisjoint("ab") else "rs"), 2
    )
    shown = (
        f"floor({n}*{name})" + (f" {'+' if shift > 0 else '-'} {abs(shift)}" if shift else "")
        for name, shift in ((low_slope, low_shift), (high_slope, high_shift))
    )
    words = (
        f"at ({', '.join(shown)}) for {n} >= 0, in either order, "
        f"with {low_slope} = {a} and {high_slope} = {b}"
    )
    return Form(all_of(tests), words)
