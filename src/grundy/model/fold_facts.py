"""From a condition on all the cells of a row to one on a few numbers.

Each total and each cell becomes an unknown, and these facts, true of every row, are added:

- a total that is not 0 has a witness: a place whose summand is not 0; and so for negative;
- two sums, or two xors, are equal unless their summands differ at some witness. That holds modulo
  any number too, and modulo 2 between a sum and an xor;
- a sum of naturals, and a maximum, is at least its summand at each witness;
- cells at equal places are equal.
"""

import itertools
from collections.abc import Iterator, Sequence

from grundy.logic.arithmetic import ite, mod, sub
from grundy.logic.conditions import all_of, any_of, eq, ge, gt, modulus_of, ne
from grundy.logic.substitution import replace, slope, substitute
from grundy.logic.terms import (
    Expr,
    Term,
    bound_by,
    free_subterms,
    is_condition,
    linear_parts,
    names_in,
    span,
    subterms,
    var,
)
from grundy.model.folds import combined
from grundy.model.sequences import SIZE

__all__ = ["without_folds"]


def without_folds(condition: Expr) -> Expr:
    """Return a condition on naturals that has a solution if some row meets the given one.

    That one must speak of the first array alone, and have no other unknowns.
    """
    assert names_in(condition) <= SIZE.names
    names = (var(f"_loop_fold{i}") for i in itertools.count())

    def integer() -> Expr:
        return sub(next(names), next(names))

    totals = [*dict.fromkeys(term for term in free_subterms(condition) if term.op == "total")]
    moduli = sorted({by for term in subterms(condition) if (by := modulus_of(term))})
    facts, witnesses = [condition], list[Expr]()
    for total in totals:
        witnesses.append(place := integer())
        facts.append(any_of((eq(total), *map(ne, _summands(total, place)))))
        if ge(total) is not True:
            witnesses.append(place := integer())
            facts.append(any_of((ge(total), *(gt(0, it) for it in _summands(total, place)))))
    for one, other, modulus in _comparable(totals, moduli):
        witnesses.append(place := integer())
        own = (combined(it.data[0], _summands(it, place)) for it in (one, other))
        gap, summand_gap = sub(one, other), sub(*own)
        if modulus:
            gap, summand_gap = mod(gap, modulus), mod(summand_gap, modulus)
        facts.append(any_of((eq(gap), ne(summand_gap))))
    facts += (fact for total in totals for fact in _bounds(total, witnesses))
    cells = dict.fromkeys(
        term for fact in facts for term in free_subterms(fact) if term.op == "cell"
    )
    facts += (
        any_of((ne(a.args[0], b.args[0]), eq(a, b))) for a, b in itertools.combinations(cells, 2)
    )
    unknowns: dict[Term, Expr] = {}
    for term in free_subterms(known := all_of(facts)):
        if term not in unknowns and (term.op in ("cell", "size") or bound_by(term)):
            if is_condition(term):
                unknowns[term] = ge(next(names), 1)
            else:
                unknowns[term] = next(names) if ge(term) is True else integer()
    found = replace(known, unknowns)
    return all_of((found, *(ge(term) for term in subterms(found) if term.op == "var")))


def _summands(total: Term, place: Expr) -> list[Expr]:
    """Return the total's terms where the last cell that each reads is at a place.

    That only renumbers the turns, so the total is still their fold over all places.
    """
    counter, found = total.data[1], []
    for body in total.args:
        read = (slope(it.args[0], counter) for it in free_subterms(body) if it.op == "cell")
        lines = [line for line in read if line and abs(line[0]) == 1]
        weight, rest = max(lines, key=lambda line: linear_parts(line[1])[0], default=(1, 0))
        turn = sub(place, rest) if weight > 0 else sub(rest, place)
        found.append(ite(ge(turn), substitute(body, {counter: turn}), 0))
    return found


def _comparable(totals: Sequence[Term], moduli: Sequence[int]) -> Iterator[tuple[Term, Term, int]]:
    """Yield two totals, and a modulus or 0, under which equal summands give equal totals."""
    for one, other in itertools.combinations(totals, 2):
        kinds = {one.data[0], other.data[0]}
        if kinds == {"sum"}:
            yield from ((one, other, modulus) for modulus in (0, *moduli))
        elif kinds == {"xor"}:
            yield one, other, 0
        elif kinds == {"sum", "xor"} and 2 in moduli:
            yield one, other, 2


def _bounds(total: Term, witnesses: Sequence[Expr]) -> Iterator[Expr]:
    kind, is_natural = total.data[0], ge(total) is True
    if kind == "max" or (kind == "sum" and is_natural):
        yield from (ge(total, summand) for it in witnesses for summand in _summands(total, it))
    highs = [span(body)[1] for body in total.args]
    if kind == "xor" and is_natural and None not in highs:
        yield gt(1 << max(high or 0 for high in highs).bit_length(), total)
