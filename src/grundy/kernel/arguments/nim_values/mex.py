"""Checking a proof of nim-values.

The invariant is closed under moves, and the ranking falls to every part of every option, so play
ends. Then the values are right if each is the least that no option has, where an option that splits
has the xor of its parts.
"""

from collections.abc import Iterator

from grundy.automata.decider import decider_for
from grundy.automata.elimination import fresh
from grundy.automata.linear_relations import has_right_adder
from grundy.kernel.arguments.nim_values.guy_smith import wrong_in_octal
from grundy.kernel.arguments.nim_values.value_proof import VALUE, ValueProof, xor_of
from grundy.kernel.arguments.nim_values.windows import axes_of, wrong_in_window
from grundy.kernel.arguments.outcomes.equations import Obligation
from grundy.kernel.arguments.outcomes.outcome_proof import AUTOMATA, PRODUCTS, WINDOW
from grundy.kernel.deciders import decide, decide_with_products
from grundy.kernel.induction_steps import of_ending, of_plays, unplayed
from grundy.limits.budget import Budget
from grundy.logic.conditions import all_of, any_of, differ, eq, ge, gt, negate
from grundy.logic.evaluation import Point
from grundy.logic.quantifiers import exists
from grundy.logic.substitution import substitute
from grundy.logic.terms import Expr, names_in, var
from grundy.model.ir import Goto, Move, Split, parts_of
from grundy.model.views.octal_form import octal_form
from grundy.rules.vocabulary import AGAIN

__all__ = [
    "decide_for",
    "find_value_flaw",
    "has_option_of",
    "mex_obligations",
    "statement_violations",
]

NOT_THE_LEAST = "a value is not the least that no option has"


def find_value_flaw(proof: ValueProof, budget: Budget) -> str | None:
    """Return why the proof is wrong, or None if it is right."""
    ir = proof.ir
    if (
        ir.misere
        or ir.blocking > 1
        or AGAIN in ir.extras
        or min(ir.initial.values(), default=0) < 0
    ):
        return "nim-values need normal play without blocking or Again, and natural extra state"
    if proof.numeration and not has_right_adder(decider_for(proof.numeration, budget).sets):
        return f"the adder for {proof.numeration.title} digits is wrong"
    if proof.table is not None and any(invariant is not True for invariant in proof.invariants):
        return "a table must cover every state"
    duties = [*_of_play(proof), *(mex_obligations(proof) if proof.method == AUTOMATA else ())]
    duties += _of_formula(proof) if proof.method == PRODUCTS else ()
    duties += [
        Obligation(failure, violation, 0) for failure, violation in statement_violations(proof)
    ]
    for failure, violation, _ in duties:
        budget.tick("checking the proof")
        if (point := decide_for(proof, violation, budget)) is not None:
            shown = [
                f"{name}={point[name]}"
                for name in dict.fromkeys((*ir.variables, *proof.position))
                if name in point
            ]
            return ", at ".join(filter(None, (failure, ", ".join(shown))))
    return None if proof.table is None else _of_table(proof, budget)


def decide_for(proof: ValueProof, violation: Expr, budget: Budget) -> Point | None:
    if proof.method == PRODUCTS:
        return decide_with_products(violation, budget)
    return decide(violation, budget, proof.numeration)


def _of_formula(proof: ValueProof) -> Iterator[Obligation]:
    """No option has the state's value, and a named one has each smaller value."""
    term, value, moves = proof.formula, var(VALUE), proof.ir.modes[0].moves
    assert term is not None
    inside = _inside(proof, 0)
    below = all_of((inside, ge(value), gt(term, value)))
    missed = of_plays(moves, proof.plays, lambda move: has_option_of(proof, move, value))
    violations = [
        *(all_of((inside, has_option_of(proof, move, term))) for move in moves),
        *(all_of((below, violation)) for violation in (*missed, unplayed(proof.plays))),
        all_of((inside, gt(0, term))),
    ]
    return (Obligation(NOT_THE_LEAST, violation, 0) for violation in violations)


def _of_table(proof: ValueProof, budget: Budget) -> str | None:
    ir, table = proof.ir, proof.table
    assert table is not None
    if proof.method == WINDOW and (axes := axes_of(ir)) is not None:
        wrong = wrong_in_window(ir, axes, table, budget)
    elif proof.method != WINDOW and (form := octal_form(ir, budget)) is not None:
        wrong = None if (heap := wrong_in_octal(ir, form, table, budget)) is None else (0, (heap,))
    else:
        return "the moves do not have the form that the method needs"
    return wrong and f"{NOT_THE_LEAST}, at {', '.join(map('{}={}'.format, ir.variables, wrong[1]))}"


def _inside(proof: ValueProof, mode: int) -> Expr:
    return all_of((*(ge(var(name)) for name in proof.ir.variables), proof.invariants[mode]))


def _of_play(proof: ValueProof) -> Iterator[Obligation]:
    ir = proof.ir
    starts = all_of((ir.naturals, True if proof.reduction else proof.starts))
    outside = negate(substitute(proof.invariants[0], ir.initial))
    yield Obligation("a start is outside the invariant", all_of((starts, outside)), 0)
    for mode, move in ir.moves():
        here = all_of((_inside(proof, mode), move.is_legal))
        if not isinstance(move.target, Goto | Split):
            yield Obligation("a move is an error, or ends the whole game", here, mode)
    yield from of_ending(ir, [_inside(proof, mode) for mode in range(len(ir.modes))], proof.ranks)


def has_option_of(proof: ValueProof, move: Move, value: Expr) -> Expr:
    """Return the condition that a move is legal and has this value; its counters are free."""
    parts = parts_of(move.target)
    if len(parts) == 1:
        return all_of((move.is_legal, proof.has_value(parts[0].values, parts[0].mode, value)))
    own = [var(fresh()) for _ in parts]
    each = (proof.has_value(part.values, part.mode, v) for part, v in zip(parts, own, strict=True))
    return all_of((isinstance(move.target, Split), move.is_legal, *each, eq(xor_of(own), value)))


def mex_obligations(proof: ValueProof) -> Iterator[Obligation]:
    here, value, less = [*map(var, proof.ir.variables)], var(VALUE), var(f"{VALUE}_less")
    for number, mode in enumerate(proof.ir.modes):
        inside, has = _inside(proof, number), proof.has_value(here, number, value)
        yield Obligation(
            "a state has no value", all_of((inside, negate(exists([VALUE], has)))), number
        )
        free = {*proof.ir.variables, VALUE}
        options = [has_option_of(proof, move, value) for move in mode.moves]
        options = [exists(sorted(names_in(one) - free), one) for one in options]
        yield from (
            Obligation(NOT_THE_LEAST, all_of((inside, has, one)), number) for one in options
        )
        is_below = exists(
            [str(less)], all_of((proof.has_value(here, number, less), gt(less, value)))
        )
        yield Obligation(NOT_THE_LEAST, all_of((inside, is_below, negate(any_of(options)))), number)


def statement_violations(proof: ValueProof) -> Iterator[tuple[str, Expr]]:
    ir = proof.ir
    if proof.formula is not None:
        has = proof.has_value([*map(var, ir.position), *ir.initial.values()], 0, proof.formula)
        yield (
            "the formula is not that of the values",
            all_of((ir.naturals, True if proof.reduction else proof.starts, negate(has))),
        )
    starts = all_of((*(ge(var(name)) for name in proof.position), proof.starts))
    if proof.value is not None:
        yield (
            "the stated values are not those proved",
            all_of((starts, negate(proof.start_has(proof.value)))),
        )
    if proof.wins is not None:
        is_wrong = negate(differ(proof.wins, proof.start_has(0)))
        yield "the stated wins are not those proved", all_of((starts, is_wrong))
