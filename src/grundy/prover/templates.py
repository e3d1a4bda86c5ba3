"""Rankings with unknown coefficients, and fitting them to sampled moves.

A template gives each piece of each mode a tuple of linear functions.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from grundy.errors import NoProofError
from grundy.kernel.arguments.outcomes.outcome_proof import Ranks
from grundy.logic.arithmetic import combine, ite, mod
from grundy.logic.conditions import all_of, any_of, eq, ge, gt, modulus_of, negate
from grundy.logic.evaluation import Point, evaluate
from grundy.logic.sample_points import constants_in
from grundy.logic.terms import Expr, Term, names_in, subterms, var
from grundy.model.ir import IR
from grundy.prover.move_conditions import Equations, descends, wins_at_once
from grundy.prover.oracle import Oracle
from grundy.results.outcome import Outcome

__all__ = ["RankedState", "Sample", "Template", "splits_for"]

MAX_COEFFICIENT = 12
FIT_FUEL = 1.0
WHOLE_FUEL = 0.12


class RankedState(NamedTuple):
    """A state; `outcome` is None if the ranking is to ignore outcomes."""

    mode: int
    outcome: Outcome | None
    point: Point


class Sample(NamedTuple):
    """The ranking must fall from `source` to one of the targets, and on to each of its replies."""

    source: RankedState
    targets: tuple[tuple[RankedState, tuple[RankedState, ...]], ...]


@dataclass(frozen=True)
class Template:
    """The piece of a state is the first of its mode's `tests` that holds, if any does."""

    ir: IR
    levels: int
    tests: Sequence[Sequence[Expr]]
    is_shared: bool = False  # pieces with the same test differ only in their constants

    def pieces(self, mode: int) -> list[Expr]:
        tests = [*self.tests[mode], True]
        return [all_of((test, *map(negate, tests[:i]))) for i, test in enumerate(tests)]

    def demand(self, sample: Sample) -> Expr:
        """Return what a sample asks of the coefficients."""
        source = self._at(sample.source)
        return any_of(
            all_of((descends(source, rank), *(descends(rank, self._at(r)) for r in replies)))
            for rank, replies in ((self._at(target), replies) for target, replies in sample.targets)
        )

    def fit(self, oracle: Oracle, demands: Sequence[Expr]) -> Point | None:
        """Return coefficients that meet the demands; small ones more often hold beyond them."""
        from grundy.prover.smt import ask_z3_for_fractions

        oracle.budget.tick("looking for a ranking")
        largest = max(constants_in(*self.ir.terms), default=0) + len(self.ir.modes) + 4
        unknowns = sorted(frozenset().union(*map(names_in, demands)))

        def within(bound: int) -> list[Expr]:
            limits = ((var(n), largest * bound if n.endswith(" 1") else bound) for n in unknowns)
            return [
                True,
                *(test for x, most in limits for test in (ge(x, -most), ge(most, x))),
                *demands,
            ]

        # Fractions are quick to rule a template out, and a multiple of them will do if need be.
        found = ask_z3_for_fractions(within(MAX_COEFFICIENT), oracle.budget.fueled(FIT_FUEL))
        if found is None:
            oracle.budget.check()
            return None
        for bound in (1, 2, 4):
            with suppress(NoProofError):
                if (
                    whole := oracle.solve(*within(bound), fuel=WHOLE_FUEL, is_quick=True)
                ) is not None:
                    return whole
        scale = math.lcm(*(value.denominator for value in found.values()))
        return {name: int(value * scale) for name, value in found.items()}

    def ranks(self, fit: Point, *, by_outcome: bool) -> list[Ranks]:
        outcomes = (Outcome.WIN, Outcome.LOSS) if by_outcome else (None, None)
        return [
            Ranks(*(self._filled(mode, o, fit) for o in outcomes))
            for mode in range(len(self.tests))
        ]

    def _unknowns(self, mode: int, outcome: Outcome | None, piece: int, level: int) -> list[str]:
        own = f"{mode} {outcome} {piece} {level}"
        slopes = f"{[*self.tests[mode], True][piece]} {level}" if self.is_shared else own
        return [*(f"{slopes} {name}" for name in self.ir.variables), f"{own} 1"]

    def _at(self, state: RankedState) -> list[Expr]:
        """Return the rank of a state, in terms of the unknown coefficients."""
        tests = self.tests[state.mode]
        piece = next((i for i, test in enumerate(tests) if evaluate(test, state.point)), len(tests))
        factors = [*(state.point[name] for name in self.ir.variables), 1]
        names = (
            self._unknowns(state.mode, state.outcome, piece, level) for level in range(self.levels)
        )
        return [combine(zip(map(var, level), factors, strict=True)) for level in names]

    def _filled(self, mode: int, outcome: Outcome | None, fit: Point) -> tuple[Expr, ...]:
        def linear(piece: int, level: int) -> Expr:
            weights = (fit.get(name, 0) for name in self._unknowns(mode, outcome, piece, level))
            return combine(zip((*map(var, self.ir.variables), 1), weights, strict=True))

        ranks = [linear(len(self.tests[mode]), level) for level in range(self.levels)]
        for piece, test in reversed(list(enumerate(self.tests[mode]))):
            ranks = [ite(test, linear(piece, level), rank) for level, rank in enumerate(ranks)]
        return tuple(ranks)


def splits_for(equations: Equations) -> Iterator[list[list[Expr]]]:
    """Yield tests for each mode, likeliest first. States that win at once are always a piece."""
    ir = equations.ir
    finishing = [wins_at_once(mode.moves) for mode in ir.modes]
    patterns = [part for pattern in equations.patterns for part in pattern]
    terms = list(subterms(*ir.terms, *patterns))
    moving = {n for i, n in enumerate(ir.variables) if any(t.values[i] != var(n) for t in ir.gotos)}
    tests = [gt(var(b), var(a)) for a, b in itertools.combinations(ir.variables, 2)]
    tests += [t for t in terms if t.op in ("ge", "in") and t.names <= set(ir.variables)]
    tests = [
        t for i, t in enumerate(tests) if names_in(t) & moving and not {t, negate(t)} & {*tests[:i]}
    ]
    tests.sort(key=lambda test: (len(names_in(test) - moving), -len(names_in(test))))
    splits: list[list[Expr]] = [[], *([test] for test in tests)]
    period = math.lcm(*filter(None, map(modulus_of, terms)))
    if len(ir.variables) == 1 and 2 < period <= 120:
        splits.insert(1, [eq(mod(var(ir.position[0]), period), r) for r in range(period - 1)])
    splits += [[all_of((a, b)), a, b] for a, b in itertools.combinations(tests, 2)]
    for split in splits:
        yield [[first, *split] if isinstance(first, Term) else [*split] for first in finishing]
