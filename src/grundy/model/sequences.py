"""Terms of the sorts Seq and Set.

A parameter of either sort is an `Array`, and a new value for it is a `seq` of runs.

| op                  | args                 | data              | value                         |
|---------------------|----------------------|-------------------|-------------------------------|
| size                |                      | which array       | how many members it has       |
| pile, cell, element | a place              | which array       | the member there              |
| alike               | a place              | which array       | the first place of that pile  |
| total               | terms in a counter   | a fold, a counter | their fold over all naturals  |
| ways                |                      | a base            | a turn for every `way`        |
| way                 | a counter            | a base            | a digit for each place        |
| choice              | a way, a place       | a base            | the digit there               |
| run                 | member, guard, turns | a counter, if any | the members at which it holds |
| seq                 | runs                 |                   | their members, in that order  |
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from grundy.logic.arithmetic import add, ite, sub
from grundy.logic.conditions import all_of, any_of, ge, gt
from grundy.logic.counters import stretches
from grundy.logic.substitution import substitute
from grundy.logic.terms import Expr, Term, free_subterms, linear_parts, names_in, var
from grundy.model.ir import Loop

__all__ = [
    "SIZE",
    "UNCLEAR",
    "Array",
    "Interval",
    "Run",
    "array_of",
    "interval_of",
    "runs_of",
    "sequence",
    "sizes_in",
    "within",
]

UNCLEAR = "a place among the piles cannot be followed"


class Array(NamedTuple):
    """Piles are positive and sorted, elements are distinct naturals, and cells are any naturals.

    The cells of a word are the numbers of its letters. The first array has no number in its terms.
    """

    op: str
    number: int = 0

    @property
    def data(self) -> tuple[int, ...]:
        return (self.number,) if self.number else ()

    @property
    def size(self) -> Term:
        return Term("size", (var("#piles"),), self.data)

    def at(self, place: Expr) -> Term:
        return Term(self.op, (place,), self.data)


SIZE = Array("cell").size
"""The size of the first array."""


def array_of(member: Term) -> Array:
    return Array(member.op, *member.data)


def sizes_in(expr: Expr) -> list[Term]:
    return [term for term in free_subterms(expr) if term.op == "size"]


class Run(NamedTuple):
    """One member, or one for each turn of a loop, where the guard holds."""

    value: Expr
    guard: Expr = True
    loop: Loop | None = None


def sequence(runs: Iterable[Run]) -> Term:
    return Term("seq", tuple(map(_as_term, runs)))


def _as_term(run: Run) -> Term:
    if run.loop is None:
        return Term("run", (run.value, run.guard, 1))
    return Term("run", (run.value, run.guard, run.loop.turns), (run.loop.counter,))


def runs_of(sequence: Expr) -> list[Run]:
    assert isinstance(sequence, Term) and sequence.op == "seq"
    return [
        Run(run.args[0], run.args[1], Loop(run.data[0], run.args[2]) if run.data else None)
        for run in sequence.args
        if isinstance(run, Term)
    ]


def within(loop: Loop, term: Expr, counter: str) -> Expr:
    """Return a run's term in another counter, as 0 outside its turns."""
    is_turn = all_of((ge(var(loop.counter)), gt(loop.turns, var(loop.counter))))
    return substitute(ite(is_turn, term, 0), {loop.counter: var(counter)})


class Interval(NamedTuple):
    """A counter takes each value from the greatest of `lows` to the least of `highs`."""

    lows: Sequence[Expr]
    highs: Sequence[Expr]

    def usual(self) -> tuple[Expr, Expr, Expr]:
        """Return its first value and its length without `max` and `min`, and where those are wrong.

        That is where a slice reaches past an end.
        """
        low = max(self.lows, key=lambda bound: (len(names_in(bound)), linear_parts(bound)[0]))
        high = min(self.highs, key=lambda bound: (bool(sizes_in(bound)), linear_parts(bound)[0]))
        tighter = [*(gt(other, low) for other in self.lows), *(gt(high, it) for it in self.highs)]
        return low, add(sub(high, low), 1), any_of((*tighter, gt(low, add(high, 1))))


def interval_of(loop: Loop, guard: Expr) -> Interval | None:
    """Return the turns of a loop over places at which a guard holds, if they have no gaps."""
    if not sizes_in(loop.turns):
        return None
    solved = stretches(all_of((guard, gt(loop.turns, var(loop.counter)))), loop.counter)
    if not solved or len(solved) > 1 or solved[0].test is not True or solved[0].stride > 1:
        return None
    return Interval(solved[0].lows, solved[0].highs)
