"""How infinitely many cases were checked: by a window, by automata, or with products."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from grundy.automata.dot_and_text import as_text, legend
from grundy.automata.numeration import Numeration
from grundy.automata.predicate import Predicate
from grundy.errors import TooLargeError
from grundy.induction.examples import first_losses
from grundy.kernel.arguments.outcomes.equations import obligations
from grundy.kernel.arguments.outcomes.outcome_proof import (
    AUTOMATA,
    MIRRORS,
    PRODUCTS,
    WINDOW,
    Proof,
)
from grundy.logic.periods import settled
from grundy.logic.quantifiers import relations_in
from grundy.logic.substitution import substitute
from grundy.logic.symbols import letters
from grundy.logic.term_printer import show
from grundy.logic.terms import Expr, is_linear, is_linear_step, names_in, subterms
from grundy.model.ir import IR
from grundy.prose.blocks import Block, Drawing, Heading, Items, code, listed, quoted
from grundy.prose.phrases import formula, named_counters

__all__ = ["SHOWN_AUTOMATA", "of_automaton", "of_digits", "of_method", "of_products"]

SHOWN_AUTOMATA = 3
SHOWN_TERMS = 6


def of_method(proof: Proof) -> Iterator[Block]:
    ir, patterns = proof.ir, [part for mode in proof.modes for part in mode.pattern]
    if proof.method == WINDOW:
        yield from _of_window(proof)
    elif proof.method == PRODUCTS:
        yield from of_products(ir, patterns, proof.constants)
    elif proof.method == MIRRORS:
        yield (
            "Positions side by side are judged by three facts. Lost parts change nothing. One won "
            "part among lost ones is a win. Two equal parts are lost, since the second player "
            "answers each move with the same move in the other part."
        )
        yield from (
            of_products(ir, patterns, proof.constants)
            if not is_linear(*ir.terms, *patterns)
            else ()
        )
    elif proof.method == AUTOMATA:
        assert proof.numeration
        yield from of_digits(proof.numeration, ir.variables)
        sets = relations_in(*patterns)
        losses = [[point[name] for name in ir.variables] for point in first_losses(proof)]
        for predicate in sets[:SHOWN_AUTOMATA]:
            yield from of_automaton(predicate, ir.variables, losses[::-1])
        if len(sets) > SHOWN_AUTOMATA:
            yield f"The certificate has the other {len(sets) - SHOWN_AUTOMATA} automata."
    else:
        yield (
            f"Each step is a fact of linear arithmetic in {listed([*map(code, ir.variables)])}, "
            "and was checked for all whole numbers."
        )


def _of_window(proof: Proof) -> Iterator[Block]:
    name, violations = proof.ir.position[0], {it.violation for it in obligations(proof)}
    if all(is_linear(it) and names_in(it) <= {name} for it in violations):
        with suppress(TooLargeError):
            ends = [settled(violation, name) for violation in violations]
            start, period = max(it.start for it in ends), math.lcm(*(it.period for it in ends))
            yield (
                f"From {code(f'{name} = {start}')} on every case repeats with period {period:,}, "
                f"so checking {code(f'{name} < {start + period}')} settles all {code(name)}."
            )


def of_products(ir: IR, patterns: Sequence[Expr], constants: Iterable[str]) -> Iterator[Block]:
    terms, taken = [*patterns], [*ir.variables, *ir.extras, *constants]
    for _, move in ir.moves():
        counters, _, _ = named_counters(move, move.terms[len(move.loops) :], taken)
        named = dict(zip((k for k, _ in move.loops), counters, strict=True))
        terms += (substitute(term, named) for term in move.terms)
    hard = [term for term in subterms(*terms) if not is_linear_step(term)]
    q, r = itertools.islice(
        letters([*taken, *(name for term in terms for name in names_in(term))], "qr"), 2
    )
    lines = []
    for term in [it for it in hard if it.op not in ("exists", "first")][:SHOWN_TERMS]:
        if term.op in ("div", "mod"):
            whole, by = show(term.args[0]), show(term.args[1])
            by = by if by.isidentifier() else f"({by})"
            lines.append(
                f"{formula(term)} is the {code(q if term.op == 'div' else r)} in "
                f"{code(f'{whole} == {q} * {by} + {r}')}, where {code(f'0 <= {r} < {by}')} "
                "for a positive divisor"
            )
        else:
            lines.append(f"{formula(term)} is a new unknown")
    if lines:
        yield "To check the steps for all numbers, name what is not linear:"
        yield Items(lines)
    yield (
        "With facts that hold of all products, such as how two with a common factor compare, "
        "each step follows by linear arithmetic."
    )


def of_digits(numeration: Numeration, names: Sequence[str]) -> Iterator[Block]:
    places = ", ".join(str(numeration.place(level)) for level in range(7))
    yield Heading("The digits")
    yield (
        f"Write {listed([*map(code, names)])} in {numeration.title} digits: the places are worth "
        f"{places}, ..., and each takes as much as it can, from the largest down. Finite automata "
        "can add and compare such numbers. So the counterexamples to each step above are what "
        "some automaton accepts. Each of those was built, and accepts nothing."
    )


def of_automaton(
    predicate: Predicate, names: Sequence[str], examples: Sequence[Sequence[int]], name: str = ""
) -> Iterator[Block]:
    """Yield its table, and its run on the first of the `examples` that it accepts."""
    if predicate.arity != len(names):
        names = [f"argument {i + 1}" for i in range(predicate.arity)]
    call = code(f"{name or predicate.name}({', '.join(names)})")
    yield f"{call} holds if this automaton accepts; {quoted(legend(predicate, names))}."
    yield Drawing(as_text(predicate.automaton))
    system, fitting = predicate.numeration, (it for it in examples if len(it) == predicate.arity)
    if (numbers := next((it for it in fitting if any(it) and predicate(*it)), None)) is None:
        return
    rows = [system.digits(number, system.length(max(numbers))) for number in numbers]
    steps = {(state, column): to for state, column, to in predicate.automaton.transitions()}
    states = [0]
    for column in zip(*rows, strict=True):
        states.append(steps[states[-1], column])
    written = (("" if system.radix <= 10 else ",").join(map(str, row)) for row in rows)
    each = [f"{number} is {code(text)}" for number, text in zip(numbers, written, strict=True)]
    yield (
        f"For example, {listed(each)}. The states are {', '.join(map(str, states))}, "
        "and the last accepts."
    )
