"""Comparing a claim about any number of piles with what has been proved."""

from collections.abc import Sequence

from grundy.kernel.arguments.heap_folds.argument import stated_as
from grundy.kernel.arguments.heap_folds.heap_obligations import wins_in
from grundy.kernel.arguments.heap_folds.heap_proof import HeapProof, some_pile
from grundy.kernel.deciders import decide
from grundy.lift.statements import Statement
from grundy.limits.budget import Budget
from grundy.logic.arithmetic import add, ite, mod, mul
from grundy.logic.conditions import all_of, differ, eq, ge
from grundy.logic.evaluation import Point, evaluate
from grundy.logic.substitution import substitute
from grundy.logic.terms import Expr, names_in, var
from grundy.model.folds import combined
from grundy.model.views.heaps import at_pile

__all__ = ["counterexample_in_totals"]

FREE_PILES = 3
MOST_ALIKE = 10_000


def counterexample_in_totals(
    proof: HeapProof, claim: Statement, wheres: Sequence[Statement], budget: Budget
) -> tuple[int, ...] | None:
    """Return piles at which the claim may fail, with the least sum among those that are tried.

    Those have a few piles of any size, and any number of the least size in each class.
    """
    if (stated := stated_as(proof, claim, wheres)) is None:
        return None
    summary, proved = proof.summary, substitute(proof.modes[0], proof.rules.ir.initial)
    least = [some_pile(sizes) or 1 for sizes in summary.classes]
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
        for kind, (t,) in summary.folds
    )
    for size in free:
        seen = summary.plus(seen, size)
    is_wrong = all_of((stated.starts, differ(stated.wins, proved)))
    bounds = (*map(ge, (*counts, *free)), *(ge(MOST_ALIKE, count) for count in counts))
    violation = all_of((*bounds, wins_in(stated, is_wrong, lambda it: summary.fold(seen, it))))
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
