"""Rewriting "some values meet this condition" so that its automata have few tracks.

All unknowns are natural. A set is read on the numbers that it is asked about, and the unknowns
that those determine are solved for; alternatives are kept apart until their tracks are gone.
"""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grundy.automata.exponents import step_of
from grundy.logic.arithmetic import add, mul, sub
from grundy.logic.conditions import all_of, any_of, conjuncts, disjuncts, eq, ge, gt
from grundy.logic.quantifiers import member
from grundy.logic.substitution import slope, substitute
from grundy.logic.terms import Expr, Term, is_linear_step, linear_parts, names_in, subterms, var

__all__ = [
    "Case",
    "cases",
    "fresh",
    "is_natural",
    "is_plain",
    "is_shift",
    "is_unknown",
    "simplified",
]

MAX_CASES = 64
_KEEP_SIGN = ("min", "max", "div", "xor", "bitand", "bitor", "pow", "mul")
_counter = itertools.count()


class Case(NamedTuple):
    """Some values of `bound` meet `condition`; `solved` gives the other unknowns, last first."""

    bound: tuple[str, ...]
    condition: Expr
    solved: tuple[tuple[str, Expr], ...] = ()


def fresh() -> str:
    return f"~{next(_counter):09}"  # names sort as they are made


def is_unknown(expr: Expr) -> bool:
    """Tell whether `expr` is an unknown that is no exponent."""
    return isinstance(expr, Term) and expr.op == "var" and not step_of(expr.key)


def is_plain(expr: Expr) -> bool:
    """Tell whether `expr` is a weighted sum of unknowns that are no exponents."""
    return all(map(is_unknown, linear_parts(expr)[1]))


def is_shift(term: Term) -> bool:
    return term.op == "div" and isinstance(by := term.args[1], Term) and by.op == "pow"


def is_natural(expr: Expr) -> bool:
    """Tell whether `expr` is plainly never negative."""
    if not isinstance(expr, Term):
        return expr >= 0
    if expr.op == "var" or (expr.span[0] is not None and expr.span[0] >= 0):
        return True
    if expr.op == "sum":
        return min(expr.data) >= 0 and all(map(is_natural, expr.args))
    if expr.op == "ite":
        return all(map(is_natural, expr.args[1:]))
    return expr.op in _KEEP_SIGN and all(map(is_natural, expr.args))


def simplified(condition: Expr) -> Expr:
    """Drop what holds of all naturals, and open `min`, `max`, `abs` and `//` in inequalities."""
    if not isinstance(condition, Term):
        return condition
    if condition.op in ("and", "or"):
        return (all_of if condition.op == "and" else any_of)(map(simplified, condition.args))
    if condition.op in ("in", "not") and (zero := _as_inequality(condition)) is not None:
        return simplified(zero)
    if condition.op != "ge":
        return condition
    gap = condition.args[0]
    if is_natural(gap) or is_natural(sub(-1, gap)):
        return is_natural(gap)
    atoms = linear_parts(gap)[1]
    for atom, weight in atoms.items():
        rest = sub(gap, mul(atom, weight))
        if atom.op in ("min", "max", "abs"):
            sides = (*atom.args, mul(atom.args[0], -1)) if atom.op == "abs" else atom.args
            join = all_of if (atom.op == "min") == (weight > 0) else any_of
            return join(simplified(ge(add(mul(side, weight), rest))) for side in sides)
        is_lone = atom.op == "div" and sum(other.op == "div" for other in atoms) == 1
        if is_lone and isinstance(by := atom.args[1], int) and abs(weight) == 1:
            slack = 0 if weight > 0 else by - 1
            return simplified(ge(add(mul(atom.args[0], weight), mul(rest, by), slack)))
    return condition


def _as_inequality(test: Term) -> Expr | None:
    """A sum of several naturals is 0 exactly when it is at most 0."""
    inner = test if test.op == "in" else test.args[0]
    if not isinstance(inner, Term) or inner.op != "in" or inner.data != (0,):
        return None
    form = inner.args[0]
    if len(linear_parts(form)[1]) < 2 or not is_natural(form):
        return None
    return ge(0, form) if test.op == "in" else gt(form, 0)


def cases(bound: Sequence[str], body: Expr, most: int = MAX_CASES) -> Iterator[Case]:
    """Yield cases that together say that some values of `bound` meet `body`."""
    if len(sides := disjuncts(body := simplified(body))) != 1:
        for side in sides:
            yield from cases(bound, side, most)
        return
    yield from _split(_solved(_with_named_arguments(Case(tuple(bound), body))), most)


def _split(case: Case, most: int) -> Iterator[Case]:
    parts = [
        _as_alternatives(part, case) if most > 1 else part for part in conjuncts(case.condition)
    ]
    has_set = any(isinstance(part, Term) and part.op == "member" for part in parts)
    if has_set:
        for i, part in enumerate(parts):
            if 1 < len(sides := disjuncts(part)) <= most and names_in(part) & {*case.bound}:
                for side in sides:
                    narrower = simplified(all_of((*parts[:i], side, *parts[i + 1 :])))
                    yield from _split(
                        _solved(case._replace(condition=narrower)), most // len(sides)
                    )
                return
    if case.condition is not False:
        yield case


def _with_named_arguments(case: Case) -> Case:
    bound, parts = list(case.bound), []
    for part in conjuncts(case.condition):
        if (
            isinstance(part, Term)
            and part.op == "member"
            and not any(map(is_shift, subterms(part)))
        ):
            # Moves that differ by a symmetry of the set come out alike, and are worked out once.
            is_given = [is_unknown(arg) and str(arg) not in bound for arg in part.args]
            order = min(part.data[0].symmetries, key=lambda order: [is_given[i] for i in order])
            args: list[Expr] = []
            for i in order:
                if not is_given[i] or part.args[i] in args:
                    bound.append(name := fresh())
                    parts.append(eq(var(name), part.args[i]))
                args.append(part.args[i] if is_given[i] and part.args[i] not in args else var(name))
            part = member(part.data[0], args)
        parts.append(part)
    return Case(tuple(bound), all_of(parts))


def _solved(case: Case) -> Case:
    parts = [part for part in conjuncts(case.condition) if isinstance(part, Term)]
    read = frozenset().union(*(t.names for t in subterms(*parts) if not is_linear_step(t)))
    equations = (sub(p.args[0], p.data[0]) for p in parts if p.op == "in" and len(p.data) == 1)
    for form in sorted(filter(is_plain, equations), key=lambda form: len(names_in(form))):
        for name in case.bound:
            weight, rest = slope(form, name) or (0, 0)
            value = mul(rest, -weight)
            if abs(weight) == 1 and (
                name not in read or (is_unknown(value) and str(value) not in read)
            ):
                condition = all_of((substitute(case.condition, {name: value}), ge(value)))
                bound = tuple(other for other in case.bound if other != name)
                return _solved(Case(bound, simplified(condition), ((name, value), *case.solved)))
    return case


def _as_alternatives(part: Expr, case: Case) -> Expr:
    """Turn "some naturals have a positive sum" into cases on which is the last positive one."""
    if not isinstance(part, Term) or len(bound := part.names & {*case.bound}) < 3:
        return part
    inner = part.args[0]
    if part.op == "not" and isinstance(inner, Term) and inner.op == "in" and len(inner.data) == 1:
        total = sub(inner.args[0], inner.data[0])
        totals = [total, mul(total, -1)]
    else:
        totals = [add(inner, 1)] if part.op == "ge" else []
    known = [p.args[0] for p in conjuncts(case.condition) if isinstance(p, Term) and p.op == "ge"]
    known = [
        form for form in (*known, *map(var, sorted(bound))) if len(names_in(form) & bound) == 1
    ]
    for total in totals:
        atoms = linear_parts(total)[1].items()
        fitting = {
            names_in(f) & bound: f for f in known[::-1] if linear_parts(f)[1].items() <= atoms
        }
        if add(*fitting.values()) == total:
            forms = [fitting[names] for names in sorted(fitting, key=min)]
            return any_of(
                all_of((gt(form, 0), *map(eq, forms[i + 1 :]))) for i, form in enumerate(forms)
            )
    return part
