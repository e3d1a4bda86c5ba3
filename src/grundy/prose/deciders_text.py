"""How infinitely many cases were checked: by a window, by automata, or with products."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

from grundy.automata.dot_and_text import as_text, legend
from grundy.automata.numeration import Numeration
from grundy.automata.predicate import Predicate
from grundy.logic.substitution import substitute
from grundy.logic.symbols import letters
from grundy.logic.term_printer import show
from grundy.logic.terms import Expr, is_linear_step, names_in, subterms
from grundy.model.ir import IR
from grundy.prose.blocks import Block, Drawing, Heading, Items, code, listed, quoted
from grundy.prose.phrases import formula, named_counters

__all__ = ["SHOWN_AUTOMATA", "of_automaton", "of_digits", "of_products"]

SHOWN_AUTOMATA = 3
SHOWN_TERMS = 6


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
