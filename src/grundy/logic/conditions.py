"""Constructors of conditions. Negation is pushed down to comparisons."""

import math
from collections.abc import Iterable

from grundy.logic.arithmetic import add, combine, mod, mul, sub
from grundy.logic.terms import Expr, Term, linear_parts, remembered, span

__all__ = [
    "all_of",
    "among",
    "any_of",
    "choose",
    "conjuncts",
    "differ",
    "disjuncts",
    "eq",
    "ge",
    "gt",
    "modulus_of",
    "ne",
    "negate",
    "runs",
]

# Up to this modulus every condition on one remainder is kept as the set of allowed remainders.
LISTED_MODULUS = 256


def modulus_of(expr: Expr) -> int | None:
    """Return m if `expr` is a remainder by the constant m."""
    if isinstance(expr, Term) and expr.op == "mod" and isinstance(expr.args[1], int):
        return expr.args[1]
    return None


def runs(values: Iterable[int]) -> list[tuple[int, int]]:
    """Return the first and last of each run of consecutive numbers in sorted `values`."""
    found: list[tuple[int, int]] = []
    for value in values:
        if found and found[-1][1] == value - 1:
            found[-1] = (found[-1][0], value)
        else:
            found.append((value, value))
    return found


@remembered
def ge(a: Expr, b: Expr = 0, /) -> Expr:
    gap = sub(a, b)
    low, high = span(gap)
    if low is not None and low >= 0:
        return True
    if high is not None and high < 0:
        return False
    constant, atoms = linear_parts(gap)
    if len(atoms) == 1:
        [(atom, weight)] = atoms.items()
        if (by := modulus_of(atom)) and by <= LISTED_MODULUS:
            return among(atom, (r for r in range(by) if weight * r + constant >= 0))
        if atom.op == "abs" and (weight + constant >= 0) != (constant >= 0):
            return (ne if weight > 0 else eq)(atom.args[0])
        if atom.op == "ite" and not all(isinstance(side, Term) for side in atom.args[1:]):
            test, *sides = atom.args
            return choose(test, *(ge(mul(side, weight), -constant) for side in sides))
    common = math.gcd(*atoms.values())
    return Term("ge", (combine(((t, w // common) for t, w in atoms.items()), constant // common),))


def gt(a: Expr, b: Expr) -> Expr:
    return ge(a, add(b, 1))


def eq(a: Expr, b: Expr = 0) -> Expr:
    return among(sub(a, b), (0,))


def ne(a: Expr, b: Expr = 0) -> Expr:
    return negate(eq(a, b))


def among(expr: Expr, values: Iterable[int]) -> Expr:
    """Return the condition `expr in values`."""
    return _among(expr, frozenset(values))


@remembered
def _among(expr: Expr, values: frozenset[int]) -> Expr:
    constant, atoms = linear_parts(expr)
    if not atoms:
        return constant in values
    unit = math.gcd(*atoms.values()) * (1 if next(iter(atoms.values())) > 0 else -1)
    form = combine((atom, weight // unit) for atom, weight in atoms.items())
    assert isinstance(form, Term)
    low, high = form.span
    scaled = {(value - constant) // unit for value in values if (value - constant) % unit == 0}
    kept = {v for v in scaled if (low is None or v >= low) and (high is None or v <= high)}
    if not kept:
        return False
    if low is not None and high is not None and len(kept) > high - low:
        return True
    if by := modulus_of(form):
        shift, inner = linear_parts(form.args[0])
        sign = 1 if next(iter(inner.values())) > 0 else -1
        if shift or sign < 0:
            plain = mod(combine((atom, sign * weight) for atom, weight in inner.items()), by)
            if plain != form:
                return among(plain, (sign * (value - shift) % by for value in kept))
    if form.op == "abs" and kept == {0}:
        return eq(form.args[0])
    if form.op == "ite" and not all(isinstance(side, Term) for side in form.args[1:]):
        return choose(form.args[0], among(form.args[1], kept), among(form.args[2], kept))
    return Term("in", (form,), tuple(sorted(kept)))


def negate(condition: Expr) -> Expr:
    if not isinstance(condition, Term):
        return not condition
    if condition.negation is None:
        condition.negation = _negated(condition)
    return condition.negation


def _negated(condition: Term) -> Expr:
    inner = condition.args[0]
    match condition.op:
        case "not":
            return inner
        case "ge":
            return Term("ge", (sub(-1, inner),))
        case "and" | "or":
            dual = "or" if condition.op == "and" else "and"
            return Term(dual, tuple(map(negate, condition.args)))
        case "exists" | "member":
            return Term("not", (condition,))
    if (by := modulus_of(inner)) and by <= LISTED_MODULUS:
        return Term("in", (inner,), tuple(sorted(set(range(by)) - set(condition.data))))
    return Term("not", (condition,))


def _parts(op: str, condition: Expr) -> tuple[Expr, ...]:
    if not isinstance(condition, Term):
        return () if condition == (op == "and") else (condition,)
    return condition.args if condition.op == op else (condition,)


def conjuncts(condition: Expr) -> tuple[Expr, ...]:
    return _parts("and", condition)


def disjuncts(condition: Expr) -> tuple[Expr, ...]:
    return _parts("or", condition)


def _subject(part: Term) -> object:
    """Return a key shared by the conditions that `_meet` can fold into one."""
    if part.op == "ge":
        return tuple(linear_parts(part.args[0])[1].items())
    test = _inside(part) if part.op == "not" else part
    return f"values of {test.args[0]!r}" if test.op == "in" else part.key


def _inside(negation: Term) -> Term:
    assert isinstance(negation.args[0], Term)
    return negation.args[0]


def _meet(a: Term, b: Term) -> Expr:
    """Return `a and b` for two conditions on one subject."""
    if a == b:
        return a
    if a.op == "ge":
        return min(a, b, key=lambda bound: linear_parts(bound.args[0])[0])
    if a.op == "not" and b.op == "not":
        return negate(among(_inside(a).args[0], _inside(a).data + _inside(b).data))
    listed, other = (a, b) if a.op == "in" else (b, a)
    if other.op == "in":
        return among(listed.args[0], set(listed.data) & set(other.data))
    return among(listed.args[0], set(listed.data) - set(_inside(other).data))


def all_of(conditions: Iterable[Expr]) -> Expr:
    terms = []
    for condition in conditions:
        if isinstance(condition, Term):
            terms.append(condition)
        elif not condition:
            return False
    return _conjunction(*terms) if terms else True


@remembered
def _conjunction(*conditions: Term) -> Expr:
    found: dict[object, Term] = {}
    for condition in conditions:
        for part in conjuncts(condition):
            if not isinstance(part, Term):
                return False
            subject = _subject(part)
            met = _meet(found[subject], part) if subject in found else part
            if not isinstance(met, Term):
                return False
            found[subject] = met
    parts = list(found.values())
    if len(parts) < 2:
        return parts[0] if parts else True
    for part in parts:
        if part.op == "ge":
            constant, atoms = linear_parts(part.args[0])
            opposite = found.get(tuple((atom, -weight) for atom, weight in atoms.items()))
            if opposite is not None and constant + linear_parts(opposite.args[0])[0] < 0:
                return False
    present = set(parts)
    for i, part in enumerate(parts):
        if part.op == "not" and _inside(part) in present:
            return False
        if part.op != "or":
            continue
        if any(side in present for side in part.args):
            return all_of(parts[:i] + parts[i + 1 :])
        possible = [side for side in part.args if not present.issuperset(conjuncts(negate(side)))]
        if len(possible) < len(part.args):
            return all_of([*parts[:i], any_of(possible), *parts[i + 1 :]])
    return Term("and", tuple(parts))


def any_of(conditions: Iterable[Expr]) -> Expr:
    return negate(all_of(map(negate, conditions)))


def choose(test: Expr, yes: Expr, no: Expr) -> Expr:
    """Return the condition `yes if test else no`."""
    if yes == no:
        return yes
    return any_of((all_of((test, yes)), all_of((negate(test), no))))


def differ(a: Expr, b: Expr) -> Expr:
    """Return the condition that exactly one of the conditions `a` and `b` holds."""
    return choose(a, negate(b), b)
