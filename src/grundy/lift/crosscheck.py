"""Comparing the IR with the real function, on small and on random large states."""

import itertools
import random
import sys
from collections.abc import Iterator, Set
from contextlib import contextmanager, suppress
from types import CodeType, FrameType
from typing import Any

from grundy.errors import RulesError, TooLargeError
from grundy.lift.machine import LiftError
from grundy.limits.budget import Budget
from grundy.logic.evaluation import Point, evaluate
from grundy.logic.terms import subterms
from grundy.model.ir import IR, VARIES, Fault
from grundy.model.views.heaps import HeapRules
from grundy.model.views.row import RowRules
from grundy.model.views.word import Located, WordRules
from grundy.rules.runner import Runner
from grundy.rules.states import Option, State, describe, make_state
from grundy.rules.vocabulary import Score

__all__ = ["crosscheck", "crosscheck_heaps", "crosscheck_row", "crosscheck_word", "sample_states"]

SCALES = (1, 2, 4, 8, 16, 40, 150, 3_000, 10**6, 10**18, 10**40)
MAX_TRIPS = 400
MAX_LINES = 20_000
MAX_WRITTEN = 6
MAX_PILES = 9
WORK_PER_SCALE = 2_500


def sample_states(ir: IR, scale: int, count: int, seed: int = 0) -> Iterator[tuple[int, Point]]:
    """Yield states with variables up to `scale`; some are small or nearly equal, as guards test."""
    chance = random.Random(scale + seed)
    for turn in range(count):
        mode, base = turn % len(ir.modes), chance.randint(0, scale)
        point = {
            name: chance.choice(
                (chance.randint(0, scale),) * 3
                + (chance.randint(0, 4), base + chance.randint(0, 2))
            )
            for name in ir.variables
        }
        for name, value in zip(ir.extras, ir.modes[mode].extras, strict=True):
            if name in point and value is not VARIES:
                point[name] = 0
        yield mode, point


class _TooSlow(BaseException):
    """The rules loop over a large range, as they may even where they yield little."""


@contextmanager
def _step_limit(lines: int) -> Iterator[None]:
    def trace(frame: FrameType, _event: str, _arg: object) -> Any:
        nonlocal lines
        if frame.f_globals.get("__name__", "").startswith(("grundy.rules", "grundy.lift")):
            return None
        lines -= 1
        if lines < 0:
            raise _TooSlow
        return trace

    previous = sys.gettrace()
    sys.settrace(trace)
    try:
        yield
    finally:
        sys.settrace(previous)


def crosscheck_heaps(rules: HeapRules, runner: Runner, budget: Budget) -> None:
    """Raise LiftError if the IR and the rules differ on some sampled piles."""
    ir, chance = rules.ir, random.Random(0)
    written = _largest_written(runner)
    for scale in (2, 3, 6, 12, 40, 10**18, *written):
        for count in (0, 1, 2, 2, 3, 3, 4, 6, *[scale] * (scale in written and scale <= MAX_PILES)):
            for mode, point in sample_states(ir, scale, len(ir.modes), count):
                budget.check()
                sizes = (1, 2, scale, scale + 1, chance.randint(1, scale))
                piles = tuple(sorted(chance.choices(sizes, k=count)))
                with suppress(TooLargeError, _TooSlow):
                    lifted = set(rules.options(mode, point, piles, MAX_TRIPS))
                    _compare(lifted, (piles, *ir.state(mode, point)[1:]), runner)


def crosscheck_row(rules: RowRules, runner: Runner, budget: Budget) -> None:
    """Raise LiftError if the IR and the rules differ on some sampled rows."""
    chance = random.Random(0)
    written = _largest_written(runner)
    for scale, count in itertools.product((1, 2, 4, 9, 10**18, *written), range(8)):
        cells = [chance.choice((0, 1, scale, chance.randint(0, scale + 1))) for _ in range(count)]
        for row in (tuple(cells), tuple(itertools.accumulate(cell + 1 for cell in cells))):
            budget.check()
            for number, mode in enumerate(rules.modes):
                with suppress(TooLargeError, _TooSlow):
                    _compare(
                        set(rules.options(row, MAX_TRIPS, number)), (row, *mode.extras), runner
                    )


def crosscheck_word(rules: WordRules, runner: Runner, budget: Budget) -> None:
    """Raise LiftError if the IR and the rules differ on some sampled words."""
    chance, letters = random.Random(0), range(len(rules.alphabet))
    written = [size for size in _largest_written(runner) if size <= 2 * MAX_PILES]
    for size, mode in itertools.product(
        (0, 1, 1, *[2, 3, 4] * 3, 5, 7, *written), range(len(rules.modes))
    ):
        budget.check()
        marks = {name: chance.randint(0, size) for name in rules.marks_in(mode)}
        state = Located(mode, chance.choices(letters, k=size), marks)
        with suppress(TooLargeError, _TooSlow):
            _compare(set(rules.options(state)), rules.state(state), runner)


def _largest_written(runner: Runner) -> list[int]:
    return sorted(_numbers_in(runner.game.function.__code__))[-MAX_WRITTEN:]


def _numbers_in(code: CodeType) -> set[int]:
    """Return the larger numbers that the rules mention: there they may do something rare."""
    inner = (_numbers_in(one) for one in code.co_consts if isinstance(one, CodeType))
    return {one for one in code.co_consts if type(one) is int and one > 3}.union(*inner)


def _compare(lifted: Set[Option | Fault], state: State, runner: Runner) -> None:
    # Where the IR expects a fault, nothing is claimed; the rules may not even return.
    if any(isinstance(option, Fault) for option in lifted):
        return
    state = make_state(state)
    try:
        with _step_limit(MAX_LINES):
            real: set[Option] | None = set(runner.listed(state))
    except RulesError:
        real = None
    if real != lifted:
        code = runner.game.function.__code__
        problem = f"behaves otherwise than its text says at {describe(runner.game, state)}"
        raise LiftError(problem, code.co_filename, code.co_firstlineno)


def _with_points(option: Option | Fault, points: int) -> Any:
    return Score(points, option) if points and not isinstance(option, Fault) else option


def crosscheck(ir: IR, runner: Runner, budget: Budget) -> None:
    """Raise LiftError if the IR and the rules differ on some sampled state."""
    has_open_loop = any(term.op == "first" for term in subterms(*ir.terms))
    for scale in SCALES[:-4] if has_open_loop else SCALES:
        work = 0
        for mode, point in sample_states(ir, scale, max(12, len(ir.modes))):
            budget.check()
            if work > WORK_PER_SCALE:
                break
            try:
                lifted = [
                    _with_points(ir.option(move.target, choice), evaluate(move.points, choice))
                    for move in ir.modes[mode].moves
                    for choice in move.choices(point, MAX_TRIPS)
                ]
            except TooLargeError:
                work += MAX_TRIPS // 2
                continue
            work += len(lifted) + len(ir.modes[mode].moves)
            try:
                _compare(set(lifted), ir.state(mode, point), runner)
            except _TooSlow:
                break
