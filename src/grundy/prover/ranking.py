"""Finding a ranking: proof that the winner cannot be kept waiting for ever.

A template gives each piece of each mode a tuple of linear functions with unknown coefficients. Z3
fits them to sampled moves, and a move on which the fit does not fall becomes a new sample.
"""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from grundy.answer import Outcome
from grundy.errors import TooLargeError
from grundy.limits.budget import OutOfTimeError
from grundy.logic.arithmetic import add, combine, ite, mod
from grundy.logic.conditions import all_of, any_of, eq, ge, gt, modulus_of, ne, negate
from grundy.logic.counters import first_solutions, stretches
from grundy.logic.evaluation import Point, evaluate
from grundy.logic.rewriting import substitute
from grundy.logic.sampling import constants_in, point_at
from grundy.logic.terms import Expr, Term, names_in, subterms, var
from grundy.patterns.proof import Ranks, Strategy
from grundy.prover.equations import BrokenError, Equations, descends
from grundy.prover.oracle import NoProofError, Oracle
from grundy.prover.strategy import find_strategy
from grundy.rules.definition import WIN
from grundy.rules.ir import IR, Goto, Move
from grundy.rules.states import State

__all__ = ["rank_best_play", "rank_every_move"]

MAX_COEFFICIENT = 12
MAX_ROUNDS = 25
MAX_TEMPLATES = 60
SEARCH_SECONDS = 30.0
FIT_SECONDS = 1.0
WHOLE_SECONDS = 0.15
SEEDS = 10
CYCLE_STATES = 200


class Spot(NamedTuple):
    """A state; `outcome` is None if the ranking is to ignore outcomes."""

    mode: int
    outcome: Outcome | None
    point: Point


class Sample(NamedTuple):
    """The ranking must fall from `source` to one of the `targets`."""

    source: Spot
    targets: tuple[Spot, ...]


@dataclass(frozen=True)
class Template:
    """The piece of a state is the first of its mode's `tests` that holds, if any does."""

    ir: IR
    levels: int
    tests: Sequence[Sequence[Expr]]

    def unknowns(self, mode: int, outcome: Outcome | None, piece: int, level: int) -> list[str]:
        return [f"{mode} {outcome} {piece} {level} {name}" for name in (*self.ir.variables, "1")]

    def at(self, spot: Spot) -> list[Expr]:
        """Return the rank of a state, in terms of the unknown coefficients."""
        tests = self.tests[spot.mode]
        piece = next((i for i, test in enumerate(tests) if evaluate(test, spot.point)), len(tests))
        factors = [*(spot.point[name] for name in self.ir.variables), 1]
        return [
            combine(
                zip(
                    map(var, self.unknowns(spot.mode, spot.outcome, piece, level)),
                    factors,
                    strict=True,
                )
            )
            for level in range(self.levels)
        ]

    def filled(self, mode: int, outcome: Outcome | None, fit: Point) -> tuple[Expr, ...]:
        def linear(piece: int, level: int) -> Expr:
            weights = (fit.get(name, 0) for name in self.unknowns(mode, outcome, piece, level))
            return combine(zip((*map(var, self.ir.variables), 1), weights, strict=True))

        ranks = [linear(len(self.tests[mode]), level) for level in range(self.levels)]
        for piece, test in reversed(list(enumerate(self.tests[mode]))):
            ranks = [ite(test, linear(piece, level), rank) for level, rank in enumerate(ranks)]
        return tuple(ranks)


def rank_every_move(oracle: Oracle, invariants: Sequence[Expr]) -> list[Ranks] | None:
    """Return a ranking that falls on every move, if a simple one does. It suits any pattern."""
    ir = oracle.ir

    def stalls(ranks: list[Ranks]) -> list[Sample]:
        found = []
        for mode, move in ir.moves():
            if isinstance(target := move.target, Goto):
                falls = descends(
                    ranks[mode].win, [ir.after(rank, target) for rank in ranks[target.mode].win]
                )
                if (
                    point := oracle.find(invariants[mode], move.is_legal, negate(falls))
                ) is not None:
                    found.append(_step(ir, Spot(mode, None, point), move, None))
        return found

    total = (add(*map(var, ir.position)),)
    if not (samples := stalls(plain := [Ranks(total, total)] * len(ir.modes))):
        return plain
    if _has_cycle(oracle, invariants):
        return None
    samples += [
        s for mode, inside in enumerate(invariants) for s in _seeds(oracle, mode, inside, None)
    ]
    for levels in range(1, min(len(ir.variables) + (len(ir.modes) > 1), 3) + 1):
        template = Template(ir, levels, [()] * len(ir.modes))
        if ranks := _fit(oracle, template, (None, None), samples, stalls):
            return ranks
    return None


def _has_cycle(oracle: Oracle, invariants: Sequence[Expr]) -> bool:
    """Tell whether play is seen to go round in a circle among a few small states."""
    ir = oracle.ir
    options: dict[State, list[State]] = {}
    columns = oracle.samples(invariants[0])
    pending = [
        (0, point_at(columns, i))
        for i in range(min(len(columns[ir.position[0]]), CYCLE_STATES // 2))
    ]
    for mode, point in pending:  # grows as it is read
        if len(options) < CYCLE_STATES and (state := ir.state(mode, point)) not in options:
            with suppress(TooLargeError):
                reached = [
                    (move.target.mode, ir.reach(move.target, choice))
                    for move in ir.modes[mode].moves
                    if isinstance(move.target, Goto)
                    for choice in move.choices(point, 30)
                ]
                options[state] = [ir.state(*place) for place in reached]
                pending += reached
    try:
        TopologicalSorter(options).prepare()
    except CycleError:
        return True
    return False


def rank_best_play(oracle: Oracle, equations: Equations) -> tuple[list[Ranks], list[Strategy]]:
    """Return a ranking that falls on every move from a loss, and a strategy on which it falls."""
    ir = oracle.ir
    strategies: list[Strategy] = []

    def stalls(ranks: list[Ranks]) -> list[Sample]:
        ranked, found = replace(equations, ranks=ranks), []
        for mode, move in ir.moves():
            falls = ranked.progresses(mode, move.target, Outcome.LOSS)
            if (
                point := oracle.find(
                    ranked.states(mode, Outcome.LOSS), move.is_legal, negate(falls)
                )
            ) is not None:
                found.append(_step(ir, Spot(mode, Outcome.LOSS, point), move, Outcome.WIN))
        strategies.clear()
        for mode in () if found else range(len(ir.modes)):
            try:
                strategies.append(find_strategy(oracle, ranked, mode))
            except BrokenError as broken:
                found.append(_winning_moves(oracle, equations, mode, broken.point))
        return found

    samples: list[Sample] = []
    for mode in range(len(ir.modes)):
        samples += _seeds(oracle, mode, equations.states(mode, Outcome.LOSS), Outcome.LOSS)
        wins = (
            _winning_moves(oracle, equations, mode, p)
            for p in _spread(oracle, equations.states(mode, Outcome.WIN))
        )
        samples += [sample for sample in wins if sample.targets]
    whole = oracle.budget
    oracle.budget = whole.within(min(SEARCH_SECONDS, 0.8 * whole.seconds))
    try:
        for template in itertools.islice(_templates(equations), MAX_TEMPLATES):
            if ranks := _fit(oracle, template, (Outcome.WIN, Outcome.LOSS), samples, stalls):
                return ranks, strategies
    except OutOfTimeError:
        pass
    finally:
        oracle.budget = whole
    raise NoProofError(
        "the pattern fits the moves, but play can go round in circles, and no ranking was found "
        "to show that the winner makes progress"
    )


def _fit(
    oracle: Oracle,
    template: Template,
    outcomes: tuple[Outcome | None, Outcome | None],
    samples: list[Sample],
    stalls: Callable[[list[Ranks]], list[Sample]],
) -> list[Ranks] | None:
    """Return ranks of this template on which `stalls` finds nothing. Adds to `samples`."""
    ir = oracle.ir
    terms = (term for _, move in ir.moves() for term in move.terms)
    largest = max(constants_in(*terms), default=0) + len(ir.modes) + 4
    demands: list[Expr] = []
    for _ in range(MAX_ROUNDS):
        demands += [
            any_of(descends(template.at(source), template.at(target)) for target in targets)
            for source, targets in samples[len(demands) :]
        ]
        if (fit := _coefficients(oracle, demands, largest)) is None:
            return None
        ranks = [
            Ranks(*(template.filled(mode, o, fit) for o in outcomes))
            for mode in range(len(ir.modes))
        ]
        if not (more := stalls(ranks)):
            return ranks
        samples += more
    return None


def _coefficients(oracle: Oracle, demands: list[Expr], largest: int) -> Point | None:
    """Return integers that meet the demands; small ones are far more often right beyond them."""
    from grundy.prover.smt import ask_z3_for_fractions

    oracle.budget.tick("looking for a ranking")
    unknowns = sorted(frozenset().union(*map(names_in, demands)))

    def within(bound: int) -> list[Expr]:
        limits = ((var(n), largest * bound if n.endswith(" 1") else bound) for n in unknowns)
        return [
            True,
            *(test for x, most in limits for test in (ge(x, -most), ge(most, x))),
            *demands,
        ]

    # Fractions are quick to rule a template out, and a multiple of them will do if need be.
    if (found := ask_z3_for_fractions(within(MAX_COEFFICIENT), FIT_SECONDS)) is None:
        return None
    for bound in (1, 2, 4):
        with suppress(NoProofError):
            if (whole := oracle.solve(*within(bound), seconds=WHOLE_SECONDS)) is not None:
                return whole
    scale = math.lcm(*(value.denominator for value in found.values()))
    return {name: int(value * scale) for name, value in found.items()}


def _step(ir: IR, source: Spot, move: Move, outcome: Outcome | None) -> Sample:
    assert isinstance(move.target, Goto)
    point = {**{counter: 0 for counter, _ in move.loops}, **source.point}
    return Sample(source, (Spot(move.target.mode, outcome, ir.reach(move.target, point)),))


def _spread(oracle: Oracle, states: Expr) -> list[Point]:
    columns = oracle.samples(states)
    count, wanted = len(columns[oracle.ir.position[0]]), max(4, SEEDS * 2 // len(oracle.ir.modes))
    return [
        point_at(columns, i) for i in sorted({count * i // wanted for i in range(wanted)}) if count
    ]


def _seeds(oracle: Oracle, mode: int, states: Expr, outcome: Outcome | None) -> Iterator[Sample]:
    for point in _spread(oracle, states):
        for move in oracle.ir.modes[mode].moves:
            with suppress(TooLargeError):
                choices = list(move.choices(point, 200)) if isinstance(move.target, Goto) else []
                for choice in choices[:1] + choices[1:][-1:]:
                    yield _step(
                        oracle.ir, Spot(mode, outcome, choice), move, outcome and Outcome.WIN
                    )


def _winning_moves(oracle: Oracle, equations: Equations, mode: int, point: Point) -> Sample:
    """Return the choice that the winner has at a state; it is empty if the game ends there."""
    ir, targets = oracle.ir, []
    for move in ir.modes[mode].moves:
        wins = substitute(equations.serves(mode, move, Outcome.WIN), point)
        for counters in _extremes(oracle, wins, [counter for counter, _ in move.loops]):
            if not isinstance(move.target, Goto):
                return Sample(Spot(mode, Outcome.WIN, point), ())
            targets.append(
                Spot(move.target.mode, Outcome.LOSS, ir.reach(move.target, {**point, **counters}))
            )
    return Sample(Spot(mode, Outcome.WIN, point), tuple(targets))


def _extremes(oracle: Oracle, condition: Expr, counters: list[str]) -> Iterator[Point]:
    """Yield solutions for the counters; for one counter, those at which a linear rank is least."""
    found = stretches(condition, counters[0]) if len(counters) == 1 else None
    for stretch in found or ():
        low, high = (
            pick(evaluate(x, {}) for x in xs)
            for pick, xs in ((max, stretch.lows), (min, stretch.highs))
        )
        yield from (
            {counters[0]: evaluate(stretch.counter(j), {})} for j in {low, high} if low <= high
        )
    for _ in range(8 if found is None else 0):
        if (solution := oracle.solve(condition)) is None:
            return
        yield dict.fromkeys(counters, 0) | dict(solution)
        condition = all_of((condition, any_of(ne(var(k), value) for k, value in solution.items())))


def _wins_at_once(moves: Sequence[Move]) -> Expr:
    found = []
    for move in (move for move in moves if move.target is WIN):
        legal = move.is_legal
        for counter, _ in reversed(move.loops):
            legal = any_of(test for test, _ in first_solutions(legal, counter) or ())
        found.append(legal)
    return any_of(found)


def _templates(equations: Equations) -> Iterator[Template]:
    ir = equations.ir
    finishing = [
        [test] if isinstance(test := _wins_at_once(m.moves), Term) else [] for m in ir.modes
    ]
    patterns = [part for pattern in equations.patterns for part in pattern]
    terms = list(subterms(*(term for _, move in ir.moves() for term in move.terms), *patterns))
    targets = [move.target for _, move in ir.moves() if isinstance(move.target, Goto)]
    moving = {n for i, n in enumerate(ir.variables) if any(t.values[i] != var(n) for t in targets)}
    tests = [gt(var(b), var(a)) for a, b in itertools.combinations(ir.variables, 2)]
    tests += [t for t in terms if t.op in ("ge", "in") and t.names <= set(ir.variables)]
    tests = [t for i, t in enumerate(tests) if t not in tests[:i] and negate(t) not in tests[:i]]
    tests = [test for test in tests if names_in(test) & moving]
    tests.sort(key=lambda test: (len(names_in(test) - moving), -len(names_in(test))))
    splits: list[list[Expr]] = [[], *([test] for test in tests)]
    period = math.lcm(*filter(None, map(modulus_of, terms)))
    if len(ir.variables) == 1 and 2 < period <= 120:
        splits.insert(1, [eq(mod(var(ir.position[0]), period), r) for r in range(period - 1)])
    pairs = [[all_of((a, b)), a, b] for a, b in itertools.combinations(tests, 2)]
    for levels, some in ((1, splits), (2, splits[:12]), (1, pairs)):
        for split in some:
            yield Template(ir, levels, [[*first, *split] for first in finishing])
