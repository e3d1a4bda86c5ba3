"""The value of a loop's variable at an unknown turn, from what one turn does to the variables."""

from collections.abc import Mapping

from grundy.lift.machine import Machine
from grundy.lift.runs import is_run, total
from grundy.lift.symbolic_values import Item, is_integer
from grundy.logic.arithmetic import add, div, ite, mul, operation, sub
from grundy.logic.conditions import gt
from grundy.logic.recurrences import coordinates
from grundy.logic.substitution import slope, substitute
from grundy.logic.terms import Expr, Term, linear_parts, names_in, var
from grundy.model.ir import Loop

__all__ = ["running_total", "value_at_turn"]

MAX_COUPLED = 8


def value_at_turn(
    symbol: Term, starts: Mapping[Term, Expr], afters: Mapping[Term, Expr], counter: str
) -> Expr | None:
    """Return a variable's value after `counter` turns, or None if it has no known form.

    Each variable is a symbol, which begins as `starts` and which one turn takes to `afters`.
    """
    start, after, k = starts[symbol], afters[symbol], var(counter)
    varying = {counter, *(other.data[0] for other in afters)}
    if (line := slope(after, symbol.data[0])) and not names_in(line[1]) & varying:
        factor, step = line
        if factor == 1:
            return add(start, mul(step, k))
        if factor > 1 and step == 0:
            return mul(start, operation("pow", factor, k))
    if isinstance(after, Term) and after.op == "div" and after.args[0] == symbol:
        by = after.args[1]
        if isinstance(by, int):
            return div(start, operation("pow", by, k))
    return _coupled(symbol, {**starts, k: 0}, {**afters, k: add(k, 1)}, k)


def running_total(
    m: Machine, symbol: Term, starts: Mapping[Term, Expr], afters: Mapping[Term, Expr], loop: Loop
) -> Expr | None:
    """The same for a variable to which a loop over the piles adds something for each of them."""

    def gain(after: Expr) -> Expr:
        if isinstance(after, Term) and after.op == "ite":
            return ite(after.args[0], gain(after.args[1]), gain(after.args[2]))
        return sub(after, symbol)

    if not is_integer(afters[symbol]):
        return None
    turn = var(m.new_counter())
    each = substitute(gain(afters[symbol]), {loop.counter: turn})
    earlier = Item(each, gt(var(loop.counter), turn), (Loop(turn.key, loop.turns),))
    if not is_run(earlier) or any(one.key in names_in(each) for one in afters):
        return None
    return add(starts[symbol], total(m, "sum", [earlier], lambda value: value))


def _coupled(
    symbol: Term, starts: Mapping[Term, Expr], afters: Mapping[Term, Expr], k: Expr
) -> Expr | None:
    """Solve for variables that start at constants, and become weighted sums of each other."""
    group, first = [symbol], []
    for one in group:  # grows as it is read
        if len(group) > MAX_COUPLED or not isinstance(start := starts.get(one), int):
            return None
        first.append(start)
        group += [other for other in linear_parts(afters[one])[1] if other not in group]
    rows = (linear_parts(afters[one]) for one in group)
    matrix = [(*(weights.get(one, 0) for one in group), constant) for constant, weights in rows]
    return coordinates([*matrix, (*[0] * len(group), 1)], (*first, 1), k)[0]
