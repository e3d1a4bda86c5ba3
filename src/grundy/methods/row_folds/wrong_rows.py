"""Seeking a row at which a claim differs from a proved pattern, with cells of any size."""

from collections.abc import Sequence
from contextlib import suppress

from grundy.errors import NotAutomaticError, TooLargeError
from grundy.kernel.arguments.row_folds.row_proof import Order
from grundy.kernel.deciders import decide
from grundy.limits.budget import Budget
from grundy.logic.arithmetic import add, ite
from grundy.logic.conditions import all_of, eq, ge
from grundy.logic.evaluation import evaluate
from grundy.logic.sample_points import constants_in
from grundy.logic.substitution import rebuilt, substitute
from grundy.logic.terms import Expr, Term, bound_by, names_in, var
from grundy.model.folds import combined
from grundy.model.sequence_values import horizon

__all__ = ["some_row"]

FREE_CELLS = 4
MAX_LENGTH = 100


def some_row(condition: Expr, order: Order | None, budget: Budget) -> tuple[int, ...] | None:
    """Return a row that meets a condition in folds, among the short ones and those of a length
    that it names. All but the last few cells are as low as the order allows."""
    named = {n + d for n in constants_in(condition) if n <= MAX_LENGTH for d in range(3)}
    step, least = order or (0, 0)
    for length in sorted({*range(FREE_CELLS + 1), *named}):
        free = [var(f"_loop_cell{i}") for i in range(min(length, FREE_CELLS))]
        cells: list[Expr] = [*(least + step * i for i in range(length - len(free))), *free]
        with suppress(TooLargeError, NotAutomaticError):
            goal = all_of((*map(ge, free), _at_cells(condition, cells)))
            if (row := _least(goal, cells, budget)) is not None:
                return row
    return None


def _at_cells(term: Expr, cells: Sequence[Expr]) -> Expr:
    if not isinstance(term, Term) or term.op == "var":
        return term
    if term.op == "size":
        return len(cells)
    if term.op == "total":
        kind, counter = term.data
        turns = range(horizon([range(len(cells))]))
        each = (substitute(body, {counter: turn}) for body in term.args for turn in turns)
        return combined(kind, [_at_cells(summand, cells) for summand in each])
    if bound_by(term):
        raise TooLargeError("it has a loop of its own")
    args = [_at_cells(arg, cells) for arg in term.args]
    if term.op == "cell":
        return add(*(ite(eq(args[0], place), cell, 0) for place, cell in enumerate(cells)))
    return rebuilt(term, args)


def _least(goal: Expr, cells: Sequence[Expr], budget: Budget) -> tuple[int, ...] | None:
    """Return cells that meet a goal, with the least sum."""
    best, low, whole = None, 0, add(*cells)
    while best is None or low < sum(best):
        middle = None if best is None else (low + sum(best)) // 2
        found = decide(all_of((goal, middle is None or ge(middle, whole))), budget)
        if found is not None:
            point = dict.fromkeys(names_in(whole), 0) | dict(found)
            best = tuple(evaluate(cell, point) for cell in cells)
        elif middle is None:
            break
        else:
            low = middle + 1
    return best
