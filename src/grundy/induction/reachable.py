"""The states that play can reach, free of errors."""

from functools import partial

from grundy.automata.numeration_choice import can_read, numeration_for
from grundy.errors import GrundyError, NoProofError, TooManyOptionsError
from grundy.kernel.arguments.outcomes.outcome_proof import Pattern
from grundy.limits.budget import Budget
from grundy.logic.arrays import holds
from grundy.logic.sample_points import point_at
from grundy.logic.terms import Expr
from grundy.model.ir import NEVER_ENDS, Fault
from grundy.portfolio.goal import Goal
from grundy.portfolio.method import DisprovedError
from grundy.prover.invariant_search import find_fault, find_invariants
from grundy.prover.move_conditions import BrokenError
from grundy.prover.oracle import Oracle
from grundy.prover.pattern_prover import Prover
from grundy.prover.rank_search import NoRankingError, has_cycle
from grundy.rules.states import describe
from grundy.solver.boxes import Box
from grundy.solver.tabulator import Codes, Tabulator

__all__ = ["NO_PATTERN", "Reachable", "reachable_from"]


NO_PATTERN = "no short formula and no automaton was found that fits the table"


class Reachable:
    """Raises NoProofError if play may reach an error in the rules."""

    def __init__(self, tabulator: Tabulator, oracle: Oracle, starts: Expr) -> None:
        self.tabulator, self.oracle = tabulator, oracle
        self.problem, self.ir = tabulator.problem, oracle.ir
        self.invariants = find_invariants(oracle, starts)
        self.rule_out_faults()
        self.prover = Prover(oracle, self.invariants)
        self.guesses: list[list[Pattern]] = []  # that one method has left for others to try
        self.is_settled = False  # the pattern is known, so that further guesses add nothing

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
        return DisprovedError(f"a pattern that fits the table fails near {state}")

    def lack_of_ranking(self) -> NoRankingError:
        """Say that a pattern fits the moves, but is not ranked."""
        ir, problem = self.ir, self.problem
        columns = self.oracle.samples(problem.starts, ir.position)
        points = (point_at(columns, i) for i in range(len(columns[ir.position[0]])))
        starts = ({**it, **ir.initial} for it in points if problem.is_start([*it.values()]))
        circles = "play can go round in circles, and " if has_cycle(ir, starts) else ""
        return NoRankingError(
            f"a pattern fits the moves, but {circles}no ranking was found to show that the winner "
            "makes progress"
        )

    def rule_out_faults(self) -> None:
        ir, problem = self.ir, self.problem
        if (found := find_fault(self.oracle, self.invariants)) is None:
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


def reachable_from(
    goal: Goal, starts: Expr, budget: Budget, *, has_products: bool = False
) -> Reachable:
    """Return the invariants that the goal's methods share. Their oracle then runs on `budget`."""
    problem, ir = goal.problem, goal.problem.ir
    assert ir is not None

    def new_oracle() -> Oracle:
        system = goal.numeration
        if system and not can_read(system, *ir.terms):
            raise GrundyError(
                f"the moves of {goal.game.name} cannot be read in {system.title} digits"
            )
        if ir.nonlinear_move and not (system or has_products):
            system = numeration_for(*ir.terms)
        oracle = Oracle(ir, budget, system, has_products=has_products)
        if oracle.find(problem.starts) is None:
            raise GrundyError(f"no position of {goal.game.heading} meets `where`")
        return oracle

    oracle = goal.shared((Oracle, has_products), new_oracle)
    oracle.budget = budget
    return goal.shared((starts, has_products), partial(Reachable, goal.tabulator, oracle, starts))
