"""Finding a proof in folds for any number of piles."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from grundy.errors import NoProofError
from grundy.kernel.arguments.heap_folds.argument import HeapArgument, stated_as
from grundy.kernel.arguments.heap_folds.heap_obligations import (
    misstated,
)
from grundy.kernel.arguments.heap_folds.heap_proof import HeapProof, Summary
from grundy.kernel.deciders import decide
from grundy.lift.problem import Problem
from grundy.limits.budget import Budget
from grundy.logic.evaluation import Point
from grundy.logic.substitution import substitute
from grundy.logic.terms import Expr
from grundy.methods.heap_folds.completion import completed, pile_tests
from grundy.methods.heap_folds.fold_guesses import PileTable, patterns_in_totals
from grundy.methods.heap_folds.play import HeapsProved
from grundy.model.views.heaps import Fold, HeapRules
from grundy.portfolio.goal import Goal
from grundy.portfolio.method import NoPatternError, Search
from grundy.results.outcome import Outcome
from grundy.rules.vocabulary import Heaps, State
from grundy.solver.tabulator import Tabulator

__all__ = ["HeapSearch"]


TABLE_SHARES = (1 / 10, 1 / 2)  # of the usual fuel for a table, at each step
MAX_STEPS = 4
NO_PATTERN = "no short formula in a few totals of the piles fits the table"


def _pile_tables(tabulator: Tabulator, rules: HeapRules) -> list[PileTable]:
    """Return every state that has been solved so far, by mode."""
    ir, solved = rules.ir, tabulator.reference.outcomes
    states = [state for state in solved if isinstance(state, tuple)]
    if any(solved[state] is Outcome.DRAW for state in states):
        raise NoProofError(
            "some positions are drawn, and the proofs for any number of piles have no draws"
        )
    rows: list[list[tuple[State, Point]]] = [[] for _ in ir.modes]
    for state in states:
        if place := ir.locate(state):
            rows[place[0]].append((state, place[1]))
    widest, tables = max((state[0][-1] for state in states if state[0]), default=1), []
    for own in rows:
        counts = np.zeros((len(own), widest + 1), dtype=np.int64)
        places = np.repeat(np.arange(len(own)), [len(state[0]) for state, _ in own])
        np.add.at(
            counts, (places, np.array([p for state, _ in own for p in state[0]], dtype=int)), 1
        )
        extras = {
            name: np.array([point[name] for _, point in own], dtype=np.int64) for name in ir.initial
        }
        tables.append(
            PileTable(
                counts[:, 1:],
                extras,
                np.array([solved[s] is Outcome.WIN for s, _ in own], dtype=bool),
            )
        )
    return tables


class HeapSearch(Search):
    """Each step solves more small positions, and tries the claim and the patterns that fit."""

    cost = 10

    def __init__(self, goal: Goal) -> None:
        rules = goal.problem.view(HeapRules)
        assert rules is not None
        self.goal, self.rules, self._steps = goal, rules, 0
        self._tabled = goal
        if rules.is_row:  # a table of piles reaches much further than one of rows
            piles = replace(goal.game, wheres=(), redeclared=dict.fromkeys(rules.position, Heaps))
            self._tabled = Goal(Problem(piles, goal.problem.budget), goal.budget)
        self._solved = 0  # the states that the last guesses were made from

    def resume(self, budget: Budget) -> HeapsProved | None:
        goal, solved = self.goal, self._tabled.tabulator.reference.outcomes
        share = TABLE_SHARES[min(self._steps, len(TABLE_SHARES) - 1)]
        ration = self.ration(min(share * goal.table_fuel, goal.horizon / 4))
        deque(self._tabled.tables(ration), maxlen=0)
        if self._steps == 0 or len(solved) > self._solved:
            failure: NoProofError = NoPatternError(NO_PATTERN)
            for folds, patterns in self._guesses(budget):
                try:
                    return HeapsProved(goal.theorem(self._argument(folds, patterns, budget)))
                except NoProofError as error:
                    failure = error
            budget.check()
            self.failure = failure
        self._steps, self._solved = self._steps + 1, len(solved)
        if self._steps >= len(TABLE_SHARES):  # what fits no table of this size fits no larger one
            self.is_spent = isinstance(self.failure, NoPatternError) or self._steps == MAX_STEPS
            self.postpone(ration)
        return None

    def _guesses(self, budget: Budget) -> Iterator[tuple[Mapping[str, Fold], Sequence[Expr]]]:
        goal, ir = self.goal, self.rules.ir
        tables = _pile_tables(self._tabled.tabulator, self.rules)
        claimed = goal.claim.in_totals if goal.claim and self._steps == 0 else None
        if claimed is None:
            yield from patterns_in_totals(tables, pile_tests(self.rules), budget)
            return
        # Where play leaves the starts, the claim is less likely to hold of every state.
        claim = claimed[1], [claimed[0].term] * len(ir.modes)
        is_plain = len(ir.modes) == 1 and not ir.initial and not goal.game.wheres
        if is_plain:
            yield claim
        yield from patterns_in_totals(tables, pile_tests(self.rules), budget)
        if not is_plain:
            yield claim

    def _argument(
        self, folds: Mapping[str, Fold], patterns: Sequence[Expr], budget: Budget
    ) -> HeapArgument:
        """Return a whole argument, which states the claim if that is right."""
        game, claim, wins = (
            self.goal.game,
            self.goal.claim,
            substitute(patterns[0], self.rules.ir.initial),
        )
        about = game.name, game.constants_text, self.rules
        draft = HeapProof(*about, Summary((), ()), True, folds, tuple(patterns), 0, {}, wins)
        stated = stated_as(draft, claim, self.goal.problem.wheres) if claim else None
        if stated is None:
            return HeapArgument(completed(draft, budget))
        proof = completed(replace(draft, folds=stated.folds), budget)
        stated = replace(proof, wins=stated.wins, starts=stated.starts)
        return HeapArgument(stated if decide(misstated(stated), budget) is None else proof)
