"""Proving a pattern in totals for any number of piles: classes, facts and a rank for it."""

import itertools
import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np

from grundy.errors import NoProofError, TooLargeError
from grundy.kernel.arguments.heap_folds.argument import HeapArgument
from grundy.kernel.arguments.heap_folds.heap_obligations import (
    fact_violations,
    pattern_violations,
    progress_violations,
)
from grundy.kernel.arguments.heap_folds.heap_proof import (
    HeapProof,
    NotCountedError,
    Summary,
    some_pile,
)
from grundy.kernel.arguments.nim_values.value_proof import eventually
from grundy.kernel.deciders import decide
from grundy.limits.budget import Budget
from grundy.logic.arithmetic import add, combine, ite, mod, mul, sub
from grundy.logic.arrays import values
from grundy.logic.conditions import all_of, any_of, eq, ge, gt, negate
from grundy.logic.periods import settled
from grundy.logic.substitution import substitute
from grundy.logic.terms import Expr, Term, is_linear, subterms, var
from grundy.model.views.heaps import PILE, STAYS, Fold, HeapRules, at_pile, of_pile, pick

__all__ = ["completed", "pile_tests"]

MAX_CLASSES = 12
RANKS = ((1, 0), (1, 1), (2, -1), (0, 1), (3, -2), (1, 2))  # a * size + b for each pile


def completed(draft: HeapProof, budget: Budget) -> HeapProof:
    """Fill in the view, the facts and the rank for the patterns, or raise NoProofError."""
    try:
        summary = _summary(draft.rules, draft.folds)
        proof = replace(draft, summary=summary, facts=_true_facts(summary, budget))
        for failure, violation in pattern_violations(proof):
            budget.tick("proving")
            if decide(violation, budget) is not None:
                raise NoProofError(
                    f"a pattern in totals fits the table, "
                    f"but it could not be ruled out that {HeapArgument.failures[failure]}"
                )
        return _ranked(proof, budget)
    except (NotCountedError, TooLargeError) as error:
        raise NoProofError(f"a pattern in totals fits the table, but {error}") from None


def _ranked(proof: HeapProof, budget: Budget) -> HeapProof:
    failure = ""
    for (a, b), weight in itertools.product(RANKS, (1, 0, 2) if proof.rules.ir.initial else (0,)):
        ranked = replace(
            proof,
            rank=add(mul(var(PILE), a), b),
            weights=dict.fromkeys(proof.rules.ir.initial, weight * max(a, 1)),
        )
        with suppress(NotCountedError):
            violations = (
                HeapArgument.failures[failure]
                for failure, violation in progress_violations(ranked)
                if decide(violation, budget) is not None
            )
            if not (failure := next(violations, "")):
                return ranked
    raise NoProofError(
        f"the pattern fits the moves, but it could not be ruled out that "
        f"{HeapArgument.failures.get(failure, 'play goes on for ever')}"
    )


def pile_tests(rules: HeapRules) -> Iterator[Term]:
    """Yield the tests of one pile that the rules make."""
    for it in itertools.chain(*rules.moves):
        terms = (
            it.move.guard,
            *it.added,
            *itertools.chain(*it.changes),
            *(t for _, terms in it.tallies for t in terms),
        )
        for test in subterms(*terms):
            names = {PILE, *map(pick, range(it.picks))}
            is_of_one = test.op in ("ge", "in") and len(test.names) == 1 and test.names <= names
            found = is_of_one and substitute(test, dict.fromkeys(names, var(PILE)))
            if isinstance(found, Term) and is_linear(found):
                yield found


def _summary(rules: HeapRules, folds: Mapping[str, Fold]) -> Summary:
    """Tell sizes apart wherever some bounded term does; keep each other total as it is."""
    needed = [*folds.values()]
    terms: list[Expr] = [ite(test, 1, 0) for test in pile_tests(rules)]
    for it in itertools.chain(*rules.moves):
        needed += [Fold(kind, (term,)) for kind, own in it.tallies for term in own]
        if it.changes != STAYS:
            for way in it.changes:
                terms += [ite(gt(0, size), 1, 0) for size in way]
                for _, (term,) in folds.values():
                    terms += [
                        changed := add(*(of_pile(term, size) for size in way)),
                        sub(changed, term),
                    ]
    terms += [term for kind, (term,) in needed if kind == "sum"]
    terms += [ite(eq(var(PILE), 1), 1, 0) for kind, _ in needed if kind == "xor"]
    if not is_linear(*terms):
        raise NotCountedError("a term about one pile is not linear")
    bounded = {}
    for term in terms:
        with suppress(TooLargeError):
            if (end := settled(term, PILE)).rise == 0:
                bounded[term] = end
    start = max([1, *(e.start for e in bounded.values())])
    period = math.lcm(*(e.period for e in bounded.values()))
    sizes = {PILE: np.arange(start + period).clip(1)}
    rows, numbers = np.unique(
        [values(term, sizes) for term in (0, *bounded)], axis=1, return_inverse=True
    )
    if rows.shape[1] > MAX_CLASSES:
        raise NotCountedError(f"it tells more than {MAX_CLASSES} kinds of pile apart")
    classes = tuple(
        eventually(var(PILE), numbers.ravel() == i, start) for i in range(rows.shape[1])
    )
    further = (it for it in needed if it.kind != "sum" or it.terms[0] not in bounded)
    return Summary(classes, tuple(dict.fromkeys(further)))


def _true_facts(summary: Summary, budget: Budget) -> Expr:
    """Drop candidates until those that are left survive one more pile (Houdini's method)."""
    facts = [fact for fact in dict.fromkeys(_candidates(summary)) if isinstance(fact, Term)]
    while True:
        kept = [
            f
            for f in facts
            if all(decide(b, budget) is None for b in fact_violations(summary, all_of(facts), f))
        ]
        if len(kept) == len(facts):
            return all_of(facts)
        facts = kept


def _candidates(summary: Summary) -> Iterator[Expr]:
    seen = summary.unknowns()
    counts = seen[: len(summary.classes)]
    own = dict(zip(summary.further, seen[len(summary.classes) :], strict=True))
    count = add(*counts)
    plain = {kind: x for (kind, (term,)), x in own.items() if term == var(PILE)}

    def implies(test: Expr, fact: Expr) -> Expr:
        return any_of((negate(test), fact))

    for (kind, (term,)), x in own.items():
        samples = [_values_on(sizes, term) for sizes in summary.classes]
        lows = [min(s) for s in samples]
        endless = add(*(n for n, s in zip(counts, samples, strict=True) if len(s) > 1))
        least = combine(zip(counts, lows, strict=True))
        yield implies(eq(count), eq(x))
        if kind == "sum":
            yield from (ge(x, least), implies(eq(endless), eq(x, least)))
            step = math.gcd(*(v - low for s, low in zip(samples, lows, strict=True) for v in s))
            yield eq(mod(sub(x, least), step or 1))
        elif kind == "xor":
            big = add(*(n for n, s in zip(counts, samples, strict=True) if max(s) > 1))
            yield from (implies(eq(big), eq(x, mod(least, 2))), implies(eq(big, 1), ge(x, 2)))
        else:
            if term == var(PILE):
                present = (
                    all_of((ge(n, 1), substitute(sizes, {PILE: x})))
                    for n, sizes in zip(counts, summary.classes, strict=True)
                )
                yield implies(ge(count, 1), all_of((ge(x, 1), any_of(present))))
            for n, s in zip(counts, samples, strict=True):
                yield implies(
                    ge(n, 1), ge(x, min(s)) if kind == "max" else len(s) > 1 or ge(max(s), x)
                )
    for a, b in itertools.permutations(plain, 2):
        yield implies(eq(count, 1), a > b or eq(plain[a], plain[b]))
        yield (a, b) not in (("sum", "max"), ("sum", "xor"), ("max", "min"), ("sum", "min")) or ge(
            plain[a], plain[b]
        )
    if {"sum", "max"} <= plain.keys():
        yield implies(ge(count, 1), ge(plain["sum"], add(plain["max"], count, -1)))
        yield from (
            implies(eq(count, 2), ge(mul(plain["max"], 2), plain["sum"])),
            implies(ge(1, plain["max"]), eq(plain["sum"], count)),
        )


def _values_on(sizes: Expr, term: Expr) -> list[int]:
    """Return the first few different values of a term on a class."""
    found: list[int] = []
    while len(found) < 4 and (
        size := some_pile(all_of((sizes, *(negate(eq(term, v)) for v in found))))
    ):
        found.append(at_pile(term, size))
    return found
