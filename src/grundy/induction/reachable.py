"""What every method of proof stands on: the states that play can reach, free of errors."""

from grundy.errors import TooManyOptionsError
from grundy.limits.budget import Budget
from grundy.logic.arrays import holds
from grundy.logic.terms import Expr
from grundy.model.ir import NEVER_ENDS, Fault
from grundy.prover.invariant import find_fault, find_invariants
from grundy.prover.move_conditions import BrokenError
from grundy.prover.oracle import NoProofError, Oracle
from grundy.prover.pattern_prover import Prover
from grundy.rules.states import describe
from grundy.solver.sweep import Box
from grundy.solver.tabulator import Codes, Tabulator

__all__ = ["DisprovedError", "NoPatternError", "Reachable"]


class NoPatternError(NoProofError):
    def __init__(self) -> None:
        super().__init__("no short formula and no automaton was found that fits the table")


class DisprovedError(NoProofError):
    """What fits the largest table fails beyond it, so it is no conjecture either."""


class Reachable:
    """Raises NoProofError if play may reach an error in the rules."""

    def __init__(self, tabulator: Tabulator, oracle: Oracle, starts: Expr) -> None:
        self.tabulator, self.oracle = tabulator, oracle
        self.problem, self.ir = tabulator.problem, oracle.ir
        self.invariants = find_invariants(oracle, starts)
        self._rule_out_faults(self.invariants)
        self.prover = Prover(oracle, self.invariants)

    def table(self, box: Box, budget: Budget, *, is_sample: bool) -> Codes:
        """Return the outcomes of the states in the invariants, with the mode as the last axis."""
        invariants = self.invariants
        return self.tabulator.fill(
            box,
            len(invariants),
            lambda mode, at: holds(invariants[mode], at),
            budget,
            is_sample=is_sample,
        )

    def disproof(self, broken: BrokenError) -> DisprovedError:
        state = describe(self.problem.game, self.ir.state(broken.mode, broken.point))
        return DisprovedError(f"the pattern that fits the table fails near {state}")

    def _rule_out_faults(self, invariants: list[Expr]) -> None:
        ir, problem = self.ir, self.problem
        if (found := find_fault(self.oracle, invariants)) is None:
            return
        at_start = ir.at_start(problem.starts)
        at_starts = find_fault(self.oracle, [at_start, *[False] * (len(ir.modes) - 1)])
        mode, point, move = at_starts or found
        state = ir.state(mode, point)
        # If play from a start gets there, the real rules raise the error, in their own words.
        try:
            if at_starts and problem.is_start(state):
                problem.runner.options(state)
            elif problem.is_start(position := state[: len(ir.position)]):
                self.tabulator.solve([problem.runner.start(position)], self.oracle.budget.within(2))
        except TooManyOptionsError:
            if move.target == Fault(NEVER_ENDS):  # otherwise the position is merely large
                raise
        fault = move.target.problem if isinstance(move.target, Fault) else "an option is negative"
        # The lifter's faults include what it merely cannot follow, so only the rules can tell.
        verb = "may fail"
        if fault != NEVER_ENDS:
            verb = "fails" if problem.runner.fails_at(state) else "cannot be followed"
        raise NoProofError(
            f"{problem.game.function.__code__.co_filename}, line {move.line} {verb} ({fault}) at "
            f"{describe(problem.game, state)}, and it could not be shown that play never gets there"
        )
