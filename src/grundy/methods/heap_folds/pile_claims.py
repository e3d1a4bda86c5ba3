"""Comparing a claim about any number of piles with what has been proved."""

from collections.abc import Sequence
from dataclasses import replace

from grundy.kernel.arguments.heap_folds.heap_obligations import wins_in
from grundy.kernel.arguments.heap_folds.heap_proof import HeapProof, of_pile, some_pile
from grundy.kernel.deciders import decide
from grundy.lift.statements import Lifted, Statement
from grundy.limits.budget import Budget
from grundy.logic.arithmetic import add, ite, mod, mul
from grundy.logic.conditions import all_of, choose, differ, eq, ge, ne, negate
from grundy.logic.evaluation import Point, evaluate
from grundy.logic.substitution import substitute
from grundy.logic.terms import Expr, names_in, var
from grundy.model.views.heaps import at_pile, combined
from grundy.model.views.pile_sum import ONE_PILE

__all__ = ["claimed_pile_value", "counterexample_in_totals", "stated_as"]

FREE_PILES = 3
MOST_ALIKE = 10_000


def claimed_pile_value(claim: Statement) -> Expr | None:
    """Return the value of one pile, if the claim is an xor over the piles, or that it is not 0."""
    if not claim.game.heaps or claim.in_totals is None:
        return None
    (stated, doubt), totals = claim.in_totals
    for name, (kind, (term,)) in totals.items():
        forms = [var(name)] if claim.is_number else [ne(var(name)), ge(var(name), 1)]
        if kind == "xor" and doubt is False and stated in forms:
            return of_pile(term, var(ONE_PILE))
    return None


def stated_as(draft: HeapProof, claim: Statement | None, wheres: Sequence[Statement]) -> HeapProof:
    """Add the totals of the starts, and state the claim. A `where` of another kind is left out."""
    totals = dict(draft.totals)

    def adopted(statement: Statement) -> Lifted | None:
        if statement.in_totals is None:
            return None
        terms, own = statement.in_totals
        for total in own.values():
            if total not in totals.values():
                totals[f"_loop_stated{len(totals)}"] = total
        names = {total: name for name, total in totals.items()}
        renamed = {old: var(names[total]) for old, total in own.items()}
        return Lifted(*(substitute(term, renamed) for term in terms))

    if claim is None or (claimed := adopted(claim)) is None:
        return draft
    starts = all_of(found.may_hold for where in wheres if (found := adopted(where)))
    wins = choose(claimed.doubt, negate(draft.wins), claimed.term)  # a doubt counts against it
    return replace(draft, totals=totals, wins=wins, starts=starts)


def counterexample_in_totals(
    proof: HeapProof, claim: Statement, wheres: Sequence[Statement], budget: Budget
) -> tuple[int, ...] | None:
    """Return piles at which the claim may fail, with the least sum among those that are tried.

    Those have a few piles of any size, and any number of the least size in each class.
    """
    view, stated = proof.view, stated_as(proof, claim, wheres)
    least = [some_pile(sizes) or 1 for sizes in view.classes]
    counts = [var(f"_loop_count{i}") for i in range(len(least))]
    free = [var(f"_loop_free{i}") for i in range(FREE_PILES)]

    def of_alike(kind: str, count: Expr, each: int) -> Expr:
        if kind == "sum":
            return mul(count, each)
        return ite(eq(mod(count, 2) if kind == "xor" else count), 0, each)

    seen = tuple(
        combined(
            kind, [of_alike(kind, n, at_pile(t, p)) for n, p in zip(counts, least, strict=True)]
        )
        for kind, (t,) in view.totals
    )
    for size in free:
        seen = view.plus(seen, size)
    is_wrong = all_of((stated.starts, differ(stated.wins, proof.wins)))
    bounds = (*map(ge, (*counts, *free)), *(ge(MOST_ALIKE, count) for count in counts))
    violation = all_of((*bounds, wins_in(stated, is_wrong, lambda it: view.total(seen, it))))
    whole = add(*free, *map(mul, counts, least))

    def solved(most: int | None) -> Point | None:
        found = decide(all_of((violation, most is None or ge(most, whole))), budget)
        return None if found is None else dict.fromkeys(names_in(whole), 0) | dict(found)

    if (best := solved(None)) is None:
        return None
    low = 0
    while low < (high := evaluate(whole, best)):
        if (better := solved(middle := (low + high) // 2)) is None:
            low = middle + 1
        best = better or best
    alike = (p for count, p in zip(counts, least, strict=True) for _ in range(best[str(count)]))
    return tuple(sorted(filter(None, (*alike, *(best[str(size)] for size in free)))))
