"""Rewriting terms: substitution, and case splits that leave one unknown in linear places."""

from collections.abc import Iterator, Mapping

from grundy.logic.arithmetic import combine, div, ite, mul, operation, sub
from grundy.logic.conditions import all_of, among, any_of, choose, conjuncts, ge, negate
from grundy.logic.quantifiers import exists, member
from grundy.logic.recurrences import recurrence
from grundy.logic.terms import (
    OPERATIONS,
    Expr,
    Term,
    bound_by,
    linear_parts,
    names_in,
    remembered,
    subterms,
    var,
)

__all__ = [
    "BRANCHING",
    "assuming",
    "branches",
    "branching",
    "equated",
    "is_impossible",
    "rebuilt",
    "replace",
    "slope",
    "spread_bounds",
    "substitute",
    "tidy_binders",
]


BRANCHING = ("ite", "abs", "min", "max")


def rebuilt(term: Term, args: list[Expr]) -> Expr:
    """Return the same operation on other arguments, in normal form."""
    match term.op:
        case "sum":
            return combine(zip(args, term.data[1:], strict=True), term.data[0])
        case "ite":
            return ite(*args)
        case "ge":
            return ge(args[0])
        case "in":
            return among(args[0], term.data)
        case "not":
            return negate(args[0])
        case "and":
            return all_of(args)
        case "or":
            return any_of(args)
        case "exists":
            return exists(term.data[1:], args[0], term.data[0])
        case "member":
            return member(term.data[0], args)
        case "recurrence":
            return recurrence(term.data[0], term.data[1], args[0])
    return (
        operation(term.op, *args)
        if term.op in OPERATIONS
        else Term(term.op, tuple(args), term.data)
    )


def replace(expr: Expr, replacements: Mapping[Term, Expr]) -> Expr:
    """Return `expr` with the given subterms replaced, all at once.

    What is put in must not have a name that `expr` binds.
    """
    done = dict(replacements)
    touched = frozenset().union(*(term.names for term in replacements))
    has_closed = not all(term.names for term in replacements)

    def visit(part: Expr) -> Expr:
        if not isinstance(part, Term) or (part.names.isdisjoint(touched) and not has_closed):
            return part
        if part not in done and not touched.isdisjoint(bound := bound_by(part)):
            outer = {old: new for old, new in replacements.items() if old.names.isdisjoint(bound)}
            done[part] = replace(part, outer)
        if part not in done:
            args = [visit(arg) for arg in part.args]
            done[part] = part if tuple(args) == part.args else rebuilt(part, args)
        return done[part]

    return visit(expr)


def substitute(expr: Expr, values: Mapping[str, Expr]) -> Expr:
    names = tuple(sorted(name for name in names_in(expr) if name in values))
    return _substituted(expr, names, *(values[name] for name in names)) if names else expr


@remembered
def _substituted(expr: Expr, names: tuple[str, ...], *values: Expr) -> Expr:
    return replace(expr, dict(zip(map(var, names), values, strict=True)))


def tidy_binders(expr: Expr) -> Expr:
    """Name each bound counter by the binders below it, so that equal rules lift alike."""
    if not isinstance(expr, Term) or not any(map(bound_by, subterms(expr))):
        return expr
    args = [tidy_binders(arg) for arg in expr.args]
    if len(bound := bound_by(expr)) != 1:
        return rebuilt(expr, args)
    name = f"_loop_turn{len({name for term in subterms(*args) for name in bound_by(term)})}"
    body = substitute(args[0], {bound[0]: var(name)})
    return Term(expr.op, (body,), (*expr.data[:-1], name))


def assuming(expr: Expr, fact: Expr) -> Expr:
    """Return a simpler `expr` that has the same value wherever `fact` holds."""
    known: dict[Term, Expr] = {}
    for part in (fact, *conjuncts(fact)):
        if isinstance(part, Term) and isinstance(opposite := negate(part), Term):
            known[part], known[opposite] = True, False
    return replace(expr, known)


def slope(expr: Expr, name: str) -> tuple[int, Expr] | None:
    """Return (c, rest) with `expr == c * name + rest`, or None if `expr` is not of that form."""
    weight = linear_parts(expr)[1].get(var(name), 0)
    rest = sub(expr, mul(var(name), weight))
    return None if name in names_in(rest) else (weight, rest)


def equated(condition: Expr, name: str) -> Expr | None:
    """Return what `name` equals, if `condition` is an equation in which it weighs 1 or -1."""
    if isinstance(condition, Term) and condition.op == "in" and len(condition.data) == 1:
        weight, rest = slope(sub(condition.args[0], condition.data[0]), name) or (0, 0)
        if abs(weight) == 1:
            return mul(rest, -weight)
    return None


def branches(term: Term) -> tuple[Expr, Expr, Expr]:
    """Return (test, yes, no) for an `ite`, `abs`, `min` or `max`."""
    if term.op == "ite":
        return term.args[0], term.args[1], term.args[2]
    if term.op == "abs":
        return ge(term.args[0]), term.args[0], mul(term.args[0], -1)
    head, *others = term.args
    rest = others[0] if len(others) == 1 else operation(term.op, *others)
    return ge(rest, head) if term.op == "min" else ge(head, rest), head, rest


def branching(name: str, *exprs: Expr) -> Iterator[tuple[Term, Expr, Expr, Expr]]:
    """Yield (term, test, yes, no) for each subterm with two branches that involves `name`."""
    for term in subterms(*exprs):
        if term.op in BRANCHING and name in term.names:
            yield term, *branches(term)


def is_impossible(condition: Expr, splits: int = 3) -> bool:
    """Tell whether a few case splits show that `condition` never holds."""
    if not isinstance(condition, Term):
        return not condition
    bounds = (part for part in conjuncts(condition) if isinstance(part, Term) and part.op == "ge")
    if any(_is_negative(bound.args[0]) for bound in bounds):
        return True
    term = next((t for t in subterms(condition) if t.op in BRANCHING), None)
    if term is None or not splits:
        return False
    test, yes, no = branches(term)
    return all(
        is_impossible(all_of((when, replace(condition, {term: value}))), splits - 1)
        for when, value in ((test, yes), (negate(test), no))
    )


def _is_negative(form: Expr) -> bool:
    """Tell whether it is, with a quotient taken as far from its exact value as it can be."""
    for atom, weight in linear_parts(form)[1].items():
        if atom.op == "div" and isinstance(by := atom.args[1], int) and by > 0:
            most = mul(sub(atom.args[0], 0 if weight > 0 else by - 1), weight)
            return _is_negative(combine(((sub(form, mul(atom, weight)), by), (most, 1))))
    return ge(form) is False


def spread_bounds(condition: Expr, name: str) -> Expr:
    """Rewrite the comparisons that involve `name` without `min`, `max`, `abs` and `//`."""
    if not isinstance(condition, Term) or name not in condition.names:
        return condition
    if condition.op in ("and", "or"):
        return rebuilt(condition, [spread_bounds(part, name) for part in condition.args])
    if condition.op != "ge":
        return condition
    atoms = linear_parts(condition.args[0])[1]
    for atom, weight in atoms.items():
        rest = sub(condition.args[0], mul(atom, weight))
        if atom.op in ("min", "max", "abs"):
            sides = (*atom.args, mul(atom.args[0], -1)) if atom.op == "abs" else atom.args
            needs_all = (atom.op == "min") == (weight > 0)
            if needs_all or name in atom.names:
                parts = (
                    spread_bounds(ge(mul(side, weight), mul(rest, -1)), name) for side in sides
                )
                return all_of(parts) if needs_all else any_of(parts)
        elif name not in atom.names:
            continue
        elif atom.op == "ite":
            yes, no = (ge(mul(side, weight), mul(rest, -1)) for side in atom.args[1:])
            return spread_bounds(choose(atom.args[0], yes, no), name)
        elif atom.op == "div" and isinstance(by := atom.args[1], int):
            whole = div(rest, abs(weight))
            if name in names_in(whole) and slope(whole, name) is None:
                continue
            if weight > 0:  # x // by >= -whole
                return spread_bounds(ge(atom.args[0], mul(whole, -by)), name)
            return spread_bounds(ge(combine(((whole, by),), by - 1), atom.args[0]), name)
    return condition
