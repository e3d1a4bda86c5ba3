"""The counterexample loop: guess a pattern for every state, try it, learn from the failure."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from grundy.answer import Outcome
from grundy.errors import TooLargeError, TooManyOptionsError
from grundy.guesser.features import length
from grundy.guesser.fitting import MAX_LENGTH
from grundy.limits.budget import OutOfTimeError
from grundy.logic.arrays import holds
from grundy.logic.conditions import all_of, conjuncts
from grundy.logic.evaluation import Point
from grundy.logic.sampling import constants_in
from grundy.logic.terms import Expr
from grundy.patterns.proof import ModeProof, Pattern
from grundy.pipeline.evidence import Samples, first_side, next_side
from grundy.prover.equations import BrokenError
from grundy.prover.invariant import find_fault, find_invariants
from grundy.prover.oracle import NoProofError, Oracle
from grundy.prover.proving import Prover
from grundy.rules.ir import NEVER_ENDS, Fault
from grundy.rules.states import describe
from grundy.solver.cells import CODES
from grundy.solver.sweep import Box, volume
from grundy.solver.tables import Tabulator

__all__ = ["DisprovedError", "Induction", "NoPatternError"]

MAX_CELLS = 1 << 24
PATIENT_CELLS = 1 << 15  # in several dimensions, a pattern that needs more is out of reach
PATIENT_FAILURES = 2
MAX_ROUNDS = 14
NEAR = 64
TRUSTED_LENGTH = 36.0
FIRST_LENGTH = 50.0  # longer formulas are sought only in the last, large table


class NoPatternError(NoProofError):
    def __init__(self) -> None:
        super().__init__("no short linear or periodic pattern was found in the table")


class DisprovedError(NoProofError):
    """What fits the largest table fails beyond it, so it is no conjecture either."""


def _are_short(patterns: Sequence[Pattern]) -> bool:
    """A long formula is often an accident, and a larger table shows that sooner than Z3."""
    return all(length(part) < TRUSTED_LENGTH for pattern in patterns for part in pattern)


class Induction:
    def __init__(self, tabulator: Tabulator, oracle: Oracle, claim: Expr | None = None) -> None:
        self.tabulator, self.oracle, self.claim = tabulator, oracle, claim
        self.subject, self.ir = tabulator.subject, oracle.ir
        guards = [move.guard for _, move in self.ir.moves()]
        self.hints: list[Expr] = [*([] if claim is None else [claim]), *guards, self.subject.starts]

    def prove(self) -> list[ModeProof]:
        """Return the parts of a proof, or raise NoProofError."""
        starts = self.subject.starts
        # Bounds such as n <= 10**9 rarely matter, and no table reaches them.
        near = all_of(p for p in conjuncts(starts) if max(constants_in(p), default=0) <= NEAR)
        if near != starts:
            with suppress(NoProofError):
                return self._prove_from(near)
        return self._prove_from(starts)

    def _prove_from(self, starts: Expr) -> list[ModeProof]:
        invariants = find_invariants(self.oracle, starts)
        self._rule_out_faults(invariants)
        prover, box = Prover(self.oracle, invariants), self._first_box()
        patterns: list[Pattern | None] = [None] * len(self.ir.modes)
        failure: NoProofError = NoPatternError()
        failures = 0
        stuck = None
        for round_number in range(MAX_ROUNDS):
            broken, before = None, list(patterns)
            try:
                samples = self._samples(
                    box, invariants, may_escape=round_number % 2 == 1 or stuck is not None
                )
                guessed = self._guess(
                    samples, patterns, MAX_LENGTH if failures >= PATIENT_FAILURES else FIRST_LENGTH
                )
                failures += guessed is None or (guessed != before and not _are_short(guessed))
                if guessed is None:
                    failure = NoPatternError()
                elif guessed == stuck:
                    break
                elif guessed == before or _are_short(guessed) or self._is_last(box):
                    return prover.prove(guessed)
            except BrokenError as error:
                broken = error.point
                state = describe(self.subject.game, self.ir.state(error.mode, broken))
                failure = DisprovedError(f"the pattern that fits the table fails near {state}")
            except NoProofError as error:
                if stuck is not None:
                    raise
                failure, stuck = error, list(patterns)  # one more table may yet change the guess
            except TooLargeError:
                break
            except OutOfTimeError:
                if isinstance(failure, DisprovedError) or stuck is not None:
                    break
                raise
            is_in_vain = len(box) > 1 and broken is None and failures >= PATIENT_FAILURES
            if is_in_vain and volume(box) > PATIENT_CELLS and None in patterns:
                break
            box = self._next_box(box, broken)
            while is_in_vain and volume(box) <= PATIENT_CELLS:
                box = self._next_box(box, None)
            if volume(box) * len(self.ir.modes) > MAX_CELLS:
                break
        raise failure

    def _is_last(self, box: Box) -> bool:
        return volume(self._next_box(box, None)) * len(self.ir.modes) > MAX_CELLS

    def _rule_out_faults(self, invariants: list[Expr]) -> None:
        ir, subject = self.ir, self.subject
        if (found := find_fault(self.oracle, invariants)) is None:
            return
        at_start = ir.at_start(subject.starts)
        at_starts = find_fault(self.oracle, [at_start, *[False] * (len(ir.modes) - 1)])
        mode, point, move = at_starts or found
        state = ir.state(mode, point)
        # If play from a start gets there, the real rules raise the error, in their own words.
        try:
            if at_starts and subject.is_start(state):
                subject.runner.options(state)
            elif subject.is_start(position := state[: len(ir.position)]):
                self.tabulator.solve([subject.runner.start(position)], self.oracle.budget.within(2))
        except TooManyOptionsError:
            if move.target == Fault(NEVER_ENDS):  # otherwise the position is merely large
                raise
        problem = move.target.problem if isinstance(move.target, Fault) else "an option is negative"
        raise NoProofError(
            f"{subject.game.function.__code__.co_filename}, line {move.line} fails ({problem}) at "
            f"{describe(subject.game, state)}, and it could not be shown that play never gets there"
        )

    def _first_box(self) -> Box:
        """Return a small box, but one that reaches past the constants of the rules if it can."""
        ir = self.ir
        side = first_side(len(ir.variables))
        for constant in sorted(constants_in(*ir.terms)):
            if (2 * constant + 2) ** len(ir.variables) * len(ir.modes) <= 8 * PATIENT_CELLS:
                side = max(side, 2 * constant + 2)
        extras = (range(min(value, 0), max(value + 2, side)) for value in ir.initial.values())
        return (*[range(side)] * len(ir.position), *extras)

    def _next_box(self, box: Box, broken: Point | None) -> Box:
        values = [broken[name] if broken else 0 for name in self.ir.variables]
        # For a far counterexample, the cells are spent on the axes that lead to it.
        is_far = max(map(abs, values)) > 4 * max(map(len, box))
        axes = []
        for value, axis in zip(values, box, strict=True):
            stop = axis.stop if is_far else next_side(axis.stop, len(box))
            beyond = 3 * value if len(box) == 1 else 3 * value // 2
            start = min(axis.start, -stop // 2) if axis.start < 0 or value < 0 else 0
            axes.append(range(min(start, beyond), max(stop, beyond + 2)))
        return tuple(axes)

    def _samples(self, box: Box, invariants: Sequence[Expr], *, may_escape: bool) -> list[Samples]:
        budget = self.oracle.budget
        codes = self.tabulator.fill(
            box,
            len(invariants),
            lambda mode, at: holds(invariants[mode], at),
            budget,
            is_sample=True,
        )
        budget.check()
        if (
            may_escape
        ):  # a small state that no table settles may be one where play runs off for ever
            size = sum(np.ix_(*(np.abs(np.arange(axis.start, axis.stop)) for axis in box)))
            is_small = np.less(size, min(axis.stop for axis in box) // 2)[..., None]
            codes[is_small & (codes == CODES[Outcome.UNKNOWN])] = CODES[Outcome.DRAW]
        return [
            Samples.of(self.ir.variables, box, codes[..., mode]) for mode in range(len(invariants))
        ]

    def _guess(
        self, samples: list[Samples], patterns: list[Pattern | None], limit: float
    ) -> list[Pattern] | None:
        """Update `patterns` to fit the samples, and return them if each mode has one."""
        found: list[Pattern] = []
        for mode, sample in enumerate(samples):
            known = patterns[mode]
            if known is None or not sample.agree(known):
                hints = [*self.hints, *(part for pattern in found[:2] for part in pattern)]
                known = sample.guess(hints, self.oracle.budget, None if mode else self.claim, limit)
            patterns[mode] = known
            if known is None:
                return None
            found.append(known)
        return found
