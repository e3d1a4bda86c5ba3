"""Finding a ranking: proof that the winner cannot be kept waiting for ever.

A template is fitted to sampled moves, and a move on which the fit does not fall becomes a new
sample.
"""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from graphlib import CycleError, TopologicalSorter

from grundy.errors import NoProofError, TooLargeError
from grundy.kernel.arguments.outcomes.outcome_proof import Ranks, Strategy
from grundy.limits.budget import Budget, OutOfTimeError
from grundy.logic.arithmetic import add, ite, operation, sub
from grundy.logic.conditions import all_of, any_of, ge, gt, ne, negate
from grundy.logic.counters import stretches
from grundy.logic.evaluation import Point, evaluate
from grundy.logic.sample_points import point_at
from grundy.logic.substitution import substitute
from grundy.logic.terms import Expr, var
from grundy.model.ir import IR, Goto, Move
from grundy.prover.move_conditions import (
    BrokenError,
    Equations,
    descends,
    for_some_choice,
    wins_at_once,
)
from grundy.prover.oracle import Oracle
from grundy.prover.strategy import find_strategy
from grundy.prover.templates import RankedState, Sample, Template, splits_for
from grundy.results.outcome import Outcome
from grundy.rules.vocabulary import State

__all__ = ["BestPlay", "NoRankingError", "UnrankedYetError", "has_cycle", "rank_every_move"]

MAX_ROUNDS = 20
MAX_SPLITS = 40
SEEDS = 40
CYCLE_STATES = 200
FEW_CHOICES = 8
MISSED_PER_FIT = 8

StrategyFinder = Callable[[Oracle, Equations, int], Strategy]


class NoRankingError(NoProofError):
    """The pattern fits the moves, but the winner is not shown to make progress."""


class UnrankedYetError(OutOfTimeError):
    """The pattern fits the moves, and the budget ended in the search for a ranking."""


def rank_every_move(oracle: Oracle, invariants: Sequence[Expr]) -> list[Ranks] | None:
    """Return a ranking that falls on every move, if a simple one does. It suits any pattern."""
    ir = oracle.ir

    def stalls(ranks: list[Ranks]) -> list[Sample]:
        found = []
        for mode, move in ir.moves():
            if isinstance(target := move.target, Goto):
                after = [ir.after(rank, target) for rank in ranks[target.mode].win]
                stalled = negate(descends(ranks[mode].win, after))
                if (point := oracle.find(invariants[mode], move.is_legal, stalled)) is not None:
                    found.append(_step(oracle, RankedState(mode, None, point), move))
        return found

    total = (add(*map(var, ir.position)),)
    if not (samples := stalls(plain := [Ranks(total, total)] * len(ir.modes))):
        return plain
    if (depths := _depths(oracle, invariants, total[0])) is not None:
        return [Ranks((*total, depth), (*total, depth)) for depth in depths]
    columns = oracle.samples(invariants[0])
    if has_cycle(ir, (point_at(columns, i) for i in range(len(columns[ir.position[0]])))):
        return None
    for mode, inside in enumerate(invariants):
        samples += _steps(oracle, mode, inside, None)
    for levels in range(1, min(len(ir.variables) + (len(ir.modes) > 1), 3) + 1):
        template = Template(ir, levels, [()] * len(ir.modes))
        if ranks := _refine(oracle, template, samples, stalls, by_outcome=False):
            return ranks
    for measure in _extremes(ir):
        ranks = [Ranks(measure, measure)] * len(ir.modes)
        if all(_falls(measure, sample) for sample in samples) and not stalls(ranks):
            return ranks
    return None


def _extremes(ir: IR) -> list[tuple[Expr, ...]]:
    """Return rankings by the largest and the least coordinate, which suit moves that even out."""
    if len(here := [*map(var, ir.position)]) < 2:
        return []
    most, least, total = operation("max", *here), operation("min", *here), add(*here)
    spread, gaps = sub(most, least), itertools.combinations(here, 2)
    unevenness = add(*(operation("abs", sub(a, b)) for a, b in gaps))
    return [(spread,), (most,), (total, spread), (most, total), (least, total), (total, unevenness)]


def _falls(measure: tuple[Expr, ...], sample: Sample) -> bool:
    before = [evaluate(term, sample.source.point) for term in measure]
    return all([evaluate(term, it.point) for term in measure] < before for it, _ in sample.targets)


def _depths(oracle: Oracle, invariants: Sequence[Expr], total: Expr) -> list[int] | None:
    """If no move raises the total, number the modes so that each move that keeps it goes down."""
    ir = oracle.ir
    level: dict[int, set[int]] = {mode: set() for mode in range(len(ir.modes))}
    for mode, move in ir.moves():
        if isinstance(target := move.target, Goto):
            known, after = (invariants[mode], move.is_legal), ir.after(total, target)
            if oracle.find(*known, ge(after, total)) is not None:
                if mode == target.mode or oracle.find(*known, gt(after, total)) is not None:
                    return None
                level[mode].add(target.mode)
    with suppress(CycleError):
        order = list(TopologicalSorter(level).static_order())
        return [order.index(mode) for mode in level]
    return None


class BestPlay:
    """The search for a ranking that falls on every move from a loss, and on some from each win."""

    def __init__(
        self, oracle: Oracle, equations: Equations, find: StrategyFinder = find_strategy
    ) -> None:
        self.oracle, self.equations, self.ir, self.find = oracle, equations, oracle.ir, find
        self.ranks: list[Ranks] = []
        self.strategies: list[Strategy] = []
        self.samples: list[Sample] = []
        self.wins: list[Sample] = []
        for mode in range(len(self.ir.modes)):
            self.samples += _steps(oracle, mode, equations.states(mode, Outcome.LOSS), Outcome.LOSS)
            goes_on = negate(wins_at_once(self.ir.modes[mode].moves))
            for point in _spread(oracle, all_of((equations.states(mode, Outcome.WIN), goes_on))):
                self.samples += self._winning_moves(mode, point)
        splits = itertools.islice(splits_for(equations), MAX_SPLITS)
        singles = [Template(self.ir, 1, tests) for tests in splits]
        self._templates = [singles[0]]
        if len(self.ir.modes) > 1:
            self._templates += [replace(it, is_shared=True) for it in singles[1:2]]
        self._templates += [*singles[1:2], *(replace(it, levels=2) for it in singles[:2])]
        self._templates += singles[2:]

    def resume(self, budget: Budget) -> tuple[list[Ranks], list[Strategy]]:
        """Go on with the templates that have not failed. Raises NoRankingError after the last."""
        self.oracle.budget = budget
        while self._templates:
            template = self._templates[0]
            try:
                if self.fits_with_detours(template) if template.is_shared else self.fits(template):
                    return self.ranks, self.strategies
            except OutOfTimeError as error:
                raise UnrankedYetError(str(error)) from None
            del self._templates[0]
        raise NoRankingError("no ranking was found to show that the winner makes progress")

    def fits(self, template: Template) -> bool:
        return bool(_refine(self.oracle, template, self.samples, self._stalls, by_outcome=True))

    def fits_with_detours(self, template: Template) -> bool:
        """Ask nothing of the losses that the winner can avoid: they get a top place of 1."""

        def stalls(ranks: list[Ranks]) -> list[Sample]:
            ranked, lifted = replace(self.equations, ranks=ranks), []
            for mode, (win, loss) in enumerate(ranks):
                moves = self.ir.modes[mode].moves
                stalled = (
                    for_some_choice(m, negate(ranked.progresses(mode, m.target, Outcome.LOSS)))
                    for m in moves
                )
                lifted.append(Ranks((0, *win), (ite(any_of(stalled), 1, 0), *loss)))
            return list(map(with_replies, self._stalls(lifted)))

        with_replies = partial(self._with_replies, template)
        samples = list(map(with_replies, self.wins))
        with suppress(NoProofError):
            return bool(_refine(self.oracle, template, samples, stalls, by_outcome=True))
        return False

    def _stalls(self, ranks: list[Ranks]) -> list[Sample]:
        oracle, ranked, found = self.oracle, replace(self.equations, ranks=ranks), []
        for mode, move in self.ir.moves():
            stalled = negate(ranked.progresses(mode, move.target, Outcome.LOSS))
            if (
                point := oracle.find(ranked.states(mode, Outcome.LOSS), move.is_legal, stalled)
            ) is not None:
                found.append(_step(oracle, RankedState(mode, Outcome.LOSS, point), move))
        self.ranks, self.strategies = ranks, []
        if not found:
            for mode in range(len(ranks)):
                try:
                    self.strategies.append(self.find(oracle, ranked, mode))
                except BrokenError as broken:
                    found += self._winning_moves(mode, broken.point) or [
                        Sample(RankedState(mode, None, broken.point), ())
                    ]
        return found

    def _winning_moves(self, mode: int, point: Point) -> list[Sample]:
        """Return the choice that the winner has at a state, unless the game can end there."""
        targets = []
        for move in self.ir.modes[mode].moves:
            for choice in _choices(
                self.oracle, move, self.equations.serves(mode, move, Outcome.WIN), point
            ):
                if not isinstance(move.target, Goto):
                    return []
                targets.append(
                    (
                        RankedState(
                            move.target.mode, Outcome.LOSS, self.ir.reach(move.target, choice)
                        ),
                        (),
                    )
                )
        found = [Sample(RankedState(mode, Outcome.WIN, point), tuple(targets))] if targets else []
        self.wins += found
        return found

    def _with_replies(self, template: Template, sample: Sample) -> Sample:
        def replies(loss: RankedState) -> Iterator[RankedState]:
            for move in self.ir.modes[loss.mode].moves:
                for piece in (
                    template.pieces(move.target.mode) if isinstance(move.target, Goto) else ()
                ):
                    assert isinstance(move.target, Goto)
                    within = all_of((move.is_legal, self.ir.after(piece, move.target)))
                    for choice in _choices(self.oracle, move, within, loss.point):
                        yield RankedState(
                            move.target.mode, Outcome.WIN, self.ir.reach(move.target, choice)
                        )

        return Sample(sample.source, tuple((t, tuple(replies(t))) for t, _ in sample.targets))


def _refine(
    oracle: Oracle,
    template: Template,
    samples: list[Sample],
    stalls: Callable[[list[Ranks]], list[Sample]],
    *,
    by_outcome: bool,
) -> list[Ranks] | None:
    """Return ranks of this template on which `stalls` finds nothing. Adds to `samples`."""
    demands: list[Expr] = []
    active: list[Expr] = []  # Z3 sees only the demands that some fit has missed
    fit: Point | None = {}
    for _ in range(MAX_ROUNDS):
        demands += map(template.demand, samples[len(demands) :])
        while fit is not None and (
            missed := [d for d in demands if not evaluate(d, defaultdict(int, fit))]
        ):
            active += missed[:: len(missed) // MISSED_PER_FIT + 1]
            fit = template.fit(oracle, active)
        if fit is None:
            return None
        if not (more := stalls(ranks := template.ranks(fit, by_outcome=by_outcome))):
            return ranks
        samples += more
    return None


def has_cycle(ir: IR, starts: Iterable[Point]) -> bool:
    """Tell whether play from the first few of these is seen to go round in a circle."""
    options: dict[State, list[State]] = {}
    pending = [(0, point) for point in itertools.islice(starts, CYCLE_STATES // 2)]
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


def _step(oracle: Oracle, source: RankedState, move: Move) -> Sample:
    assert isinstance(move.target, Goto)
    reached = oracle.ir.reach(move.target, {**{k: 0 for k, _ in move.loops}, **source.point})
    return Sample(
        source, ((RankedState(move.target.mode, source.outcome and Outcome.WIN, reached), ()),)
    )


def _spread(oracle: Oracle, states: Expr) -> list[Point]:
    columns = oracle.samples(states)
    count, wanted = len(columns[oracle.ir.position[0]]), max(4, SEEDS // len(oracle.ir.modes))
    return [
        point_at(columns, i) for i in sorted({count * i // wanted for i in range(wanted)}) if count
    ]


def _steps(oracle: Oracle, mode: int, states: Expr, outcome: Outcome | None) -> Iterator[Sample]:
    for point, move in itertools.product(_spread(oracle, states), oracle.ir.modes[mode].moves):
        if isinstance(move.target, Goto):
            choices = list(_choices(oracle, move, move.is_legal, point))
            for choice in choices[:1] + choices[1:][-1:]:
                yield _step(oracle, RankedState(mode, outcome, choice), move)


def _choices(oracle: Oracle, move: Move, condition: Expr, point: Point) -> Iterator[Point]:
    """Yield `point` with counters that meet the condition: all of a few, or the ends of many."""
    counters = [counter for counter, _ in move.loops]
    condition = substitute(condition, {name: point[name] for name in oracle.ir.variables})
    found = stretches(condition, counters[0]) if len(counters) == 1 else None
    for stretch in found or ():
        low = max(evaluate(bound, {}) for bound in stretch.lows)
        high = min(evaluate(bound, {}) for bound in stretch.highs)
        for j in range(low, high + 1) if high - low < FEW_CHOICES else (low, high):
            yield {**point, counters[0]: evaluate(stretch.counter(j), {})}
    for _ in range(FEW_CHOICES if found is None else 0):
        if (solution := oracle.solve(condition)) is None:
            return
        yield {**point, **dict.fromkeys(counters, 0), **solution}
        condition = all_of((condition, any_of(ne(var(k), value) for k, value in solution.items())))
