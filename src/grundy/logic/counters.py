"""Solving a condition for one natural unknown, a loop's counter."""

import math
from typing import NamedTuple

from grundy.logic.arithmetic import add, div, mul, operation, sub
from grundy.logic.conditions import all_of, conjuncts, disjuncts, ge, negate, runs
from grundy.logic.substitution import branching, replace, slope, spread_bounds, substitute
from grundy.logic.terms import Expr, Term, names_in, subterms, var

__all__ = ["Stretch", "first_solutions", "stretches"]

MAX_STRETCHES = 48


class Stretch(NamedTuple):
    """Where `test` holds: the counter is `stride * j + offset`, max(lows) <= j <= min(highs)."""

    test: Expr
    lows: tuple[Expr, ...]
    highs: tuple[Expr, ...]
    stride: int = 1
    offset: int = 0

    def counter(self, j: Expr) -> Expr:
        return add(mul(j, self.stride), self.offset)


def stretches(condition: Expr, name: str, *, are_apart: bool = False) -> list[Stretch] | None:
    """Return stretches that together hold exactly the natural solutions, or None if it is hard.

    They may overlap, unless they `are_apart`.
    """
    found: list[Stretch] = []
    pending = [(all_of((ge(var(name)), condition)), 1, 0)]
    for _ in range(MAX_STRETCHES * 8):
        if not pending:
            return list(dict.fromkeys(found)) if len(found) <= MAX_STRETCHES else None
        condition, stride, offset = pending.pop()
        if (condition := spread_bounds(condition, name)) is False:
            continue
        parts = conjuncts(condition)
        bounding = [part for part in parts if isinstance(part, Term) and name in part.names]
        hard = next((part for part in bounding if _bound(part, name) is None), None)
        if hard is None:
            test = all_of(part for part in parts if name not in names_in(part))
            found.append(_stretch(test, bounding, name)._replace(stride=stride, offset=offset))
        elif (sides := _alternatives(hard, name)) is not None:
            others = [part for part in parts if part != hard]
            if are_apart and hard.op == "or":
                sides = [all_of((side, *map(negate, sides[:i]))) for i, side in enumerate(sides)]
            pending += [(all_of((*others, side)), stride, offset) for side in reversed(sides)]
        elif period := _period(hard, name):
            pending += [
                (
                    substitute(condition, {name: add(mul(var(name), period), r)}),
                    stride * period,
                    offset + stride * r,
                )
                for r in range(period)
            ]
        else:
            return None
    return None


def _bound(part: Term, name: str) -> tuple[int, Expr] | None:
    return slope(part.args[0], name) if part.op == "ge" else None


def _stretch(test: Expr, bounding: list[Term], name: str) -> Stretch:
    lows, highs = [], []
    for part in bounding:
        weight, rest = _bound(part, name) or (0, 0)
        if weight > 0:
            lows.append(div(sub(weight - 1, rest), weight))
        else:
            highs.append(div(rest, -weight))
    return Stretch(test, tuple(lows), tuple(highs))


def _alternatives(part: Term, name: str) -> list[Expr] | None:
    """Return simpler conditions, one of which holds exactly when `part` does."""
    if part.op == "or":
        return list(disjuncts(part))
    for term, test, yes, no in branching(name, part):
        sides = ((test, yes), (negate(test), no))
        return [all_of((when, replace(part, {term: value}))) for when, value in sides]
    listing = part.args[0] if part.op == "not" else part
    assert isinstance(listing, Term)
    if listing.op != "in" or slope(form := listing.args[0], name) is None:
        return None
    within = [all_of((ge(form, low), ge(high, form))) for low, high in runs(listing.data)]
    return within if part.op == "in" else [all_of(map(negate, within))]


def _period(part: Term, name: str) -> int | None:
    """Return a step of the counter that takes it out of some remainder or quotient in `part`."""
    for term in subterms(part):
        if term.op not in ("div", "mod") or name not in term.names:
            continue
        by = term.args[1]
        if isinstance(by, int) and (line := slope(term.args[0], name)):
            period = by // math.gcd(by, line[0])
            return period if period <= MAX_STRETCHES else None
    return None


def first_solutions(condition: Expr, name: str) -> list[tuple[Expr, Expr]] | None:
    """Return pairs (test, value): the least solution is the least value whose test holds."""
    if (found := stretches(condition, name)) is None:
        return None
    solutions = []
    for stretch in found:
        least = operation("max", *stretch.lows)
        fits = (ge(high, low) for high in stretch.highs for low in stretch.lows)
        test = all_of((stretch.test, *fits))
        if test is not False:
            solutions.append((test, stretch.counter(least)))
    return solutions
