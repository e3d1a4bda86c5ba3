"""The IR of games with any number of piles.

A move picks a few piles and replaces them. All other piles stay, or each changes on its own in one
of a few ways. Of those other piles, the move sees only some totals.
"""

import itertools
import operator
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

from grundy.logic.arithmetic import add, ite, operation
from grundy.logic.conditions import eq, ge
from grundy.logic.evaluation import Point, evaluate
from grundy.logic.substitution import substitute
from grundy.logic.terms import Expr, var
from grundy.model.ir import IR, Fault, Goto, Move
from grundy.rules.states import State, make_state
from grundy.rules.vocabulary import End

__all__ = [
    "KINDS",
    "PILE",
    "STAYS",
    "HeapMove",
    "HeapRules",
    "Total",
    "at_pile",
    "combined",
    "gathered",
    "of_pile",
    "pick",
    "tally",
]

PILE = "_loop_pile"
KINDS = ("sum", "xor", "max", "min")
STAYS: tuple[tuple[Expr, ...], ...] = ((var(PILE),),)


def pick(number: int) -> str:
    return f"_loop_pick{number}"


def tally(number: int) -> str:
    return f"_loop_tally{number}"


def at_pile(term: Expr, pile: int) -> int:
    return evaluate(term, {PILE: pile})


def gathered(kind: str, numbers: Iterable[int]) -> int:
    """`max` and `min` are of the positive numbers, and are 0 if there are none."""
    if kind in ("sum", "xor"):
        return sum(numbers) if kind == "sum" else reduce(operator.xor, numbers, 0)
    return (max if kind == "max" else min)((x for x in numbers if x > 0), default=0)


def combined(kind: str, terms: Sequence[Expr]) -> Expr:
    """Gather natural terms; `min` passes over those that are 0."""
    result, *others = [term for term in terms if term != 0] or [0]
    for term in others:
        if kind == "sum":
            result = add(result, term)
        elif kind == "min":
            result = ite(eq(result), term, ite(eq(term), result, operation("min", result, term)))
        else:
            result = operation(kind, result, term)
    return result


class Total(NamedTuple):
    """Gathers a term in PILE over piles. In a move there is a term for each way of changing."""

    kind: str
    terms: tuple[Expr, ...]


@dataclass(frozen=True)
class HeapMove:
    """`move` and `added` are in the picks, the tallies, the counters and the extra state.

    Each of `changes` lists the piles that one other pile may become. A 0 is no pile.
    """

    move: Move
    picks: int
    added: tuple[Expr, ...]
    changes: tuple[tuple[Expr, ...], ...] = STAYS
    tallies: tuple[Total, ...] = ()

    def seen(self, picked: Sequence[int], others: Sequence[int], ways: Sequence[int]) -> Point:
        """Return the values of the picks and tallies."""
        point = {pick(i): pile for i, pile in enumerate(picked)}
        for i, (kind, terms) in enumerate(self.tallies):
            point[tally(i)] = gathered(
                kind, (at_pile(terms[w], p) for p, w in zip(others, ways, strict=True))
            )
        return point


@dataclass(frozen=True)
class HeapRules:
    """`ir` has the modes and each `HeapMove.move`; its one coordinate stands for the piles."""

    ir: IR
    moves: tuple[tuple[HeapMove, ...], ...]

    def option(
        self, it: HeapMove, point: Point, others: Sequence[int], ways: Sequence[int]
    ) -> State | End | Fault:
        if not isinstance(target := it.move.target, Goto):
            assert isinstance(target, End | Fault)
            return target
        piles = [evaluate(term, point) for term in it.added]
        if it.changes == STAYS:
            piles += others
        else:
            piles += (
                at_pile(term, p)
                for p, w in zip(others, ways, strict=True)
                for term in it.changes[w]
            )
        if min(piles, default=0) < 0:
            return Fault("a pile is negative")
        extras = self.ir.state(target.mode, self.ir.reach(target, point))[1:]
        return make_state([tuple(sorted(filter(None, piles))), *extras])

    def options(
        self, mode: int, extras: Point, piles: Sequence[int], limit: int
    ) -> Iterator[State | End | Fault]:
        for it in self.moves[mode]:
            for places in itertools.permutations(range(len(piles)), it.picks):
                others = [pile for i, pile in enumerate(piles) if i not in places]
                for ways in itertools.product(range(len(it.changes)), repeat=len(others)):
                    point = {**extras, **it.seen([piles[i] for i in places], others, ways)}
                    for choice in it.move.choices(point, limit):
                        yield self.option(it, choice, others, ways)


def of_pile(term: Expr, size: Expr) -> Expr:
    """Return what a pile adds to a total; one of size 0 is no pile."""
    value = substitute(term, {PILE: size})
    return value if at_pile(term, 0) == 0 else ite(ge(size, 1), value, 0)
