"""Small collections of piles, and the tests on their totals that a strategy may use."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

from grundy.kernel.arguments.heap_folds.heap_proof import HeapProof
from grundy.limits.fuel import cached
from grundy.logic.arithmetic import mod, sub
from grundy.logic.conditions import eq, ge, modulus_of, negate
from grundy.logic.evaluation import Point, evaluate
from grundy.logic.term_printer import show
from grundy.logic.terms import Expr, Term, linear_parts, subterms
from grundy.model.folds import gathered
from grundy.model.views.heaps import Fold, at_pile

__all__ = ["bits", "holds_for_some", "merit", "positions", "tests_on", "total_over"]

MOST_TOKENS = 13
MOST_AMOUNT = 16


def _partitions(tokens: int, largest: int) -> Iterator[tuple[int, ...]]:
    yield ()
    for pile in range(1, min(tokens, largest) + 1):
        yield from ((*rest, pile) for rest in _partitions(tokens - pile, pile))


def positions(proof: HeapProof) -> Iterator[tuple[tuple[int, ...], Point]]:
    """Yield piles, each with values for the extra state that is a number."""
    names = [*proof.rules.ir.initial]
    for piles in _partitions(tokens := max(4, MOST_TOKENS - 3 * len(names)), tokens):
        for values in itertools.product(range(4), repeat=len(names)):
            yield piles, dict(zip(names, values, strict=True))


@cached(1 << 14)
def total_over(fold: Fold, piles: tuple[int, ...]) -> int:
    return gathered(fold.kind, (at_pile(fold.terms[0], pile) for pile in piles))


def holds_for_some(goal: Expr, point: Point) -> bool:
    """Tell whether a goal holds; if it says that amounts exist, whether small ones do."""
    if not isinstance(goal, Term) or goal.op != "exists":
        return bool(evaluate(goal, point))
    names = goal.data[1:]
    amounts = itertools.product(range(MOST_AMOUNT // len(names)), repeat=len(names))
    return any(
        evaluate(goal.args[0], {**point, **dict(zip(names, it, strict=True))}) for it in amounts
    )


def _is_sum(form: Expr) -> bool:
    return all(atom.op == "var" for atom in linear_parts(form)[1])


def tests_on(wins: Expr, folds: Sequence[Expr]) -> list[Expr]:
    """Return tests near those of the pattern, and on how small each total is; the short first."""
    tests = [test for it in folds for n in range(3) for test in (eq(it, n), ge(it, n + 1))]
    tests += (eq(mod(it, 2)) for it in folds)
    for term in subterms(wins):
        if by := modulus_of(term):
            tests += (eq(mod(term.args[0], by), rest) for rest in range(min(by, 12)))
        elif term.op in ("ge", "in") and _is_sum(term.args[0]):
            form = sub(term.args[0], term.data[0] if term.op == "in" else 0)
            tests += (test(form, shift) for shift in range(-3, 4) for test in (eq, ge))
    each = {one: None for test in tests for one in (test, negate(test)) if isinstance(one, Term)}
    return sorted(each, key=lambda test: (len(show(test)), "!" in show(test)))


def bits(flags: Iterable[object]) -> int:
    return sum(1 << i for i, flag in enumerate(flags) if flag)


def merit(met: int, good: int) -> float:
    """Rate a set of samples by how many of them are good, and by what share."""
    hits = (met & good).bit_count()
    return hits * (hits / met.bit_count()) ** 2
