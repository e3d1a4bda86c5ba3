"""Finding states that meet a condition, or showing that there are none."""

import itertools
from collections.abc import Sequence
from contextlib import suppress

from grundy.automata.numeration import BINARY, Numeration
from grundy.automata.numeration_choice import can_read, numeration_for
from grundy.errors import NoProofError, TooLargeError
from grundy.limits.budget import Budget, OutOfTimeError
from grundy.logic.arithmetic import add, operation, sub
from grundy.logic.arrays import Columns
from grundy.logic.conditions import all_of, eq, ge
from grundy.logic.evaluation import Point, evaluate
from grundy.logic.periods import least_solution
from grundy.logic.products import UndecidedError, solve_relaxed
from grundy.logic.residues import has_few_cases, solve_by_cases
from grundy.logic.sample_points import scatter, small_solution
from grundy.logic.substitution import substitute
from grundy.logic.terms import Expr, is_linear, names_in, var
from grundy.model.ir import IR, Mode

__all__ = ["Oracle", "oracle_over"]

QUERY_FUEL = 10
PRODUCT_FUEL = 3


class Oracle:
    """Answers for the states of one game: the position is always natural.

    What is not linear goes to automata, in `numeration` or else the one that it asks for. With
    `has_products`, it goes to Z3 as a relaxation.
    """

    def __init__(
        self,
        ir: IR,
        budget: Budget,
        numeration: Numeration | None = None,
        *,
        has_products: bool = False,
    ) -> None:
        self.has_products = has_products
        self.ir, self.budget, self.numeration = ir, budget, numeration
        self.has_one_bounded_heap = len(ir.variables) == 1 and not any(
            m.loops for _, m in ir.moves()
        )
        self._answers: dict[Expr, Point | None] = {}

    def samples(self, condition: Expr, names: tuple[str, ...] = ()) -> Columns:
        return scatter(names or self.ir.variables, frozenset(self.ir.initial), condition)

    def find(self, *conditions: Expr) -> Point | None:
        """Return some state, with values for any counters, that meets all the conditions."""
        condition = all_of((self.ir.naturals, *conditions))
        if condition not in self._answers:
            self._answers[condition] = self._decide(condition)
        found = self._answers[condition]
        if found is None:
            return None
        names = {*self.ir.variables}.union(*map(names_in, conditions))
        return dict.fromkeys(sorted(names), 0) | dict(found)

    def _decide(self, condition: Expr) -> Point | None:
        if not is_linear(condition):
            return self.solve(condition)
        if self.has_one_bounded_heap and names_in(condition) == {name := self.ir.position[0]}:
            with suppress(TooLargeError):
                self.budget.tick("proving")
                least = least_solution(condition, name)
                return None if least is None else {name: least}
        with suppress(NoProofError):
            return self.solve(condition, is_quick=True)
        return (
            solve_by_cases(condition, self.solve)
            if has_few_cases(condition)
            else self.solve(condition)
        )

    def solve(
        self, *conditions: Expr, fuel: float = QUERY_FUEL, is_quick: bool = False
    ) -> Point | None:
        """Return a solution in any integer unknowns."""
        if all(isinstance(condition, bool) for condition in conditions):
            return {} if all(conditions) else None
        if not is_linear(*conditions):
            return (self._by_relaxing if self.has_products else self._by_automata)(
                all_of(conditions)
            )
        from grundy.prover.smt import UnknownError, ask_z3

        self.budget.tick("proving")
        try:
            return ask_z3(conditions, self.budget.fueled(fuel), is_quick=is_quick)
        except UnknownError:
            self.budget.check()
            raise NoProofError("Z3 could not decide a step of the induction") from None

    def _by_relaxing(self, condition: Expr) -> Point | None:
        from grundy.prover.smt import UnknownError, ask_z3

        def ask(relaxed: Expr) -> Point | None:
            self.budget.tick("proving")
            try:
                return ask_z3([relaxed], self.budget.fueled(PRODUCT_FUEL))
            except UnknownError:
                raise UndecidedError from None

        try:
            return small_solution(condition) or solve_relaxed(condition, ask)
        except UndecidedError as error:
            self.budget.check()
            raise NoProofError(str(error)) from None

    def _by_automata(self, condition: Expr) -> Point | None:
        from grundy.automata.decider import decider_for

        system = self.numeration
        if system is None or not can_read(system, condition):
            system = numeration_for(condition) or BINARY
        signed = sorted(self.ir.initial.keys() & names_in(condition))
        for signs in itertools.product((False, True), repeat=len(signed)):
            flips = {name: sub(-1, var(name)) for name in itertools.compress(signed, signs)}
            if (
                found := decider_for(system, self.budget).solve(substitute(condition, flips))
            ) is not None:
                point = dict.fromkeys(sorted(names_in(condition)), 0) | dict(found)
                return point | {name: -1 - point[name] for name in flips}
        return None

    def small(self, *conditions: Expr) -> Point | None:
        """Return a state that meets the conditions, within a small factor of the least size."""
        if (found := self.find(*conditions)) is None or not is_linear(*conditions):
            return found  # an automaton gives its shortest word, and a search its least point
        size, bound = self._size(self.ir.variables), 16
        while bound < evaluate(size, found):
            if (smaller := self.find(*conditions, ge(bound, size))) is not None:
                return smaller
            bound *= 2 if bound < 1 << 24 else bound
        return found

    def least(self, *conditions: Expr) -> Point | None:
        """Return the least position that meets the conditions: by its sum, then from the left.

        If half of the budget does not suffice for that, return the least that was found.
        """
        best, fixed, whole = self.small(*conditions), list(conditions), self.budget
        if best is None:
            return None
        self.budget = whole.within(whole.seconds / 2)
        with suppress(OutOfTimeError):
            for measure in (self._size(self.ir.position), *map(var, self.ir.position[:-1])):
                low, bound = 0, evaluate(measure, best) - 1  # often it is the least already
                while low < evaluate(measure, best):
                    if (better := self.find(*fixed, ge(bound, measure))) is None:
                        low = bound + 1
                    else:
                        best = better
                    bound = (low + evaluate(measure, best)) // 2
                fixed.append(eq(measure, low))
        self.budget = whole
        return best

    def _size(self, names: Sequence[str]) -> Expr:
        return add(*(operation("abs", var(n)) if n in self.ir.initial else var(n) for n in names))


def oracle_over(
    names: tuple[str, ...],
    budget: Budget,
    numeration: Numeration | None = None,
    *,
    has_products: bool = False,
) -> Oracle:
    """Return an oracle for conditions on these naturals, apart from any game."""
    no_game = IR(names, (), {}, (Mode((), ()),), False)
    return Oracle(no_game, budget, numeration, has_products=has_products)
