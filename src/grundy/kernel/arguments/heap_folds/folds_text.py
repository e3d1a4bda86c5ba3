"""Conditions on folds of the piles, as the Python that a person would write."""

from collections.abc import Collection, Mapping

from grundy.logic.conditions import all_of, any_of, conjuncts, differ, ge, ne, negate
from grundy.logic.periods import least_solution
from grundy.logic.substitution import rebuilt, replace, substitute
from grundy.logic.term_printer import show
from grundy.logic.terms import Expr, Term, is_linear, subterms, var
from grundy.model.views.heaps import PILE, Fold, of_pile

__all__ = ["folds_text"]


def folds_text(condition: Expr, folds: Mapping[str, Fold], piles: str, *, is_row: bool) -> str:
    """In a row, Python's folds meet the cells that are 0, and must pass over them."""
    name = "p" if piles != "p" else "q"
    terms = {key: it.terms[0] for key, it in folds.items()}
    if is_row:
        terms = {key: of_pile(term, var(PILE)) for key, term in terms.items()}
    own = {key: substitute(term, {PILE: var(name)}) for key, term in terms.items()}
    named = {
        key: var(_fold_text(it.kind, own[key], name, piles, is_row)) for key, it in folds.items()
    }

    naturals = [var(key) for key, term in own.items() if term == var(name) or ge(term) is True]

    def some_pile(test: Expr, is_positive: bool) -> Expr | None:
        """Return what some pile meets, if the test says that some does; or that none does."""
        if not isinstance(test, Term) or len(test.names) > 1:
            return None
        [key] = test.names
        if var(key) not in naturals or folds[key].kind == "xor" or own[key] in (1, var(name)):
            return None
        return ne(own[key]) if _says_positive(test, key) is is_positive else None

    def is_about_some(test: Expr, *signs: bool) -> bool:
        return any(some_pile(test, sign) is not None for sign in signs)

    def text(part: Expr, within: str = "") -> str:
        if not isinstance(part, Term):
            return str(part)
        if (sides := _equivalence(part)) is not None:
            return " == ".join(
                text(one) if is_about_some(one, True, False) else f"({text(one)})" for one in sides
            )
        op = part.op if part.op in ("and", "or") else "or" if is_about_some(part, True) else "and"
        parts, is_or = part.args if part.op == op else (part,), op == "or"
        met = {one: test for one in parts if (test := some_pile(one, is_or)) is not None}
        texts = [
            text(one, op) if one != part else show(substitute(one, named))
            for one in parts
            if one not in met
        ]
        if met:
            test = any_of(met.values())
            word, test = ("any", test) if is_or else ("all", negate(test))
            texts.append(f"{word}({show(test)} for {name} in {piles})")
        joined = f" {op} ".join(texts)
        return f"({joined})" if within and len(texts) > 1 else joined

    return text(_opened(condition, naturals))


def _says_positive(test: Expr, name: str) -> bool | None:
    """Return True if a test says that a natural is positive, False if that it is 0."""
    for is_positive in (True, False) if is_linear(test) else ():
        said = test if is_positive else negate(test)
        if least_solution(differ(said, ge(var(name), 1)), name) is None:
            return is_positive
    return None


def _opened(condition: Expr, naturals: Collection[Expr]) -> Expr:
    """Say of each fold apart what is said of their `min` or `max` being positive."""
    if not isinstance(condition, Term):
        return condition
    if condition.op in ("and", "or"):
        return rebuilt(condition, [_opened(part, naturals) for part in condition.args])
    for term in (t for t in subterms(condition) if t.op in ("min", "max")):
        test = replace(condition, {term: var(PILE)})
        is_plain = all(arg in naturals for arg in term.args)
        if is_plain and isinstance(test, Term) and test.names == {PILE}:
            said = (all_of if term.op == "min" else any_of)(map(ne, term.args))
            if (is_positive := _says_positive(test, PILE)) is not None:
                return said if is_positive else negate(said)
    return condition


def _equivalence(condition: Term) -> tuple[Expr, ...] | None:
    """Return a and b, if the condition is that both hold or neither does."""
    if condition.op != "or" or len(condition.args) != 2:
        return None
    both, neither = map(conjuncts, condition.args)
    return both if len(both) == 2 and {*map(negate, both)} == {*neither} else None


def _fold_text(kind: str, term: Expr, name: str, piles: str, is_row: bool) -> str:
    if (kind, term) == ("sum", 1):
        return f"len({piles})"
    is_count = isinstance(term, Term) and term.op == "ite" and term.args[1:] == (1, 0)
    shown = show(term.args[0] if isinstance(term, Term) and is_count else term)
    each = f"{shown} for {name} in {piles}"
    if kind == "min" and (is_row or shown != name):
        return f"min(({each} if {shown if shown == name else f'({shown})'} > 0), default=0)"
    if kind == "sum":
        return f"sum({piles if shown == name else each})"
    each = piles if shown == name else f"({each})"
    return f"reduce(xor, {each}, 0)" if kind == "xor" else f"{kind}({each}, default=0)"
