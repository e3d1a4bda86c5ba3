"""Finding and proving nim-values: by a window, by Guy and Smith's theorem, or over automata."""

import itertools
import math
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from grundy.automata.decider import decider_for
from grundy.automata.numeration import BINARY, USUAL, Numeration
from grundy.automata.numeration_choice import can_read, numeration_for
from grundy.automata.predicate import Predicate
from grundy.automata.sets import NotAutomaticError
from grundy.errors import TooLargeError
from grundy.guesser.automaton_learner import learn
from grundy.guesser.value_formulas import formulas, repeat_along, stepped
from grundy.induction.derived_terms import kept_coordinates
from grundy.kernel.arguments.nim_values.mex import mex_obligations
from grundy.kernel.arguments.nim_values.value_proof import (
    GUY_AND_SMITH,
    VALUE,
    Periodic,
    ValueProof,
)
from grundy.kernel.arguments.nim_values.value_text import table_text
from grundy.kernel.arguments.nim_values.windows import axes_of, wrong_in_window
from grundy.kernel.arguments.outcomes.outcome_proof import AUTOMATA, WINDOW
from grundy.lift.problem import Problem
from grundy.limits.budget import Budget, OutOfTimeError
from grundy.logic.arrays import holds
from grundy.logic.conditions import all_of, eq, ge
from grundy.logic.substitution import substitute
from grundy.logic.term_printer import show
from grundy.logic.terms import Expr, var
from grundy.methods.nim_values.variable_period import guessed_term, with_term
from grundy.model.ir import IR
from grundy.model.views.octal_form import Octal, octal_form
from grundy.prover.invariant import find_fault, find_invariants
from grundy.prover.oracle import NoProofError, Oracle
from grundy.prover.rank_search import rank_every_move
from grundy.rules.vocabulary import End
from grundy.solver.cells import UNKNOWN_VALUE
from grundy.solver.nim_values import IRValues
from grundy.solver.value_tables import octal_values

__all__ = ["ValueSearch"]

NO_PATTERN = "no period, formula or automaton was found that fits the nim-values"
MAX_WINDOW = 1 << 21
MAX_HEAPS = 1 << 26
MAX_CELLS = 1 << 17
STEPS_IN_A_BUDGET = 24  # the table of an octal game stops growing once a step takes longer
LONG_SECONDS = 3_600
TABLE_SECONDS = 2.5
MAX_SPELLED = 200
MAX_STATES = 50_000


def _is_automatic(term: Expr) -> bool:
    with suppress(NotAutomaticError):
        numeration_for(term)
        return True
    return False


class ValueSearch:
    """`words` describes the latest candidate, and `failure` says why there are no more."""

    def __init__(self, problem: Problem, budget: Budget, chosen: Numeration | None = None) -> None:
        rules, reduction = problem.rules, problem.reduction
        ir = reduction.pile if reduction else rules
        if not isinstance(ir, IR):
            raise NoProofError(
                "nim-values of any number of piles are proved only for sums of one-pile games"
            )
        if problem.game.passes:
            raise NoProofError("nim-values do not apply where a player may move again")
        self.problem, self.ir, self.budget, self.chosen = problem, ir, budget, chosen
        self.words: str | None = None
        self.failure = NO_PATTERN
        self.computed: NDArray[np.uint16] | None = None  # the values of an octal game from 0 on

    def candidates(self, claim: Expr | None = None) -> Iterator[ValueProof]:
        """Yield proofs for the checker. It accepts each, but for a period guessed too soon."""
        ir, proof = self.ir, self._without_values()
        if self.chosen is None and not self.problem.reduction:
            is_offered = claim is not None and not ir.extras and not _is_automatic(claim)
            if (term := claim if is_offered else self._variable_term(proof)) is not None:
                yield with_term(proof, term, self.budget)
        if self.problem.obstacle:
            return
        if self.chosen is None and all(invariant is True for invariant in proof.invariants):
            if (axes := axes_of(ir)) is not None and (table := self._window(axes)) is not None:
                yield replace(proof, method=WINDOW, table=table)
            if (form := octal_form(ir, self.budget)) is not None:
                yield from (
                    replace(proof, method=GUY_AND_SMITH, table=t) for t in self._octal(form)
                )
                return
        for guess in self._guesses(
            proof, claim if claim is not None and _is_automatic(claim) else None
        ):
            with suppress(TooLargeError):
                assert guess.numeration
                decider = decider_for(guess.numeration, self.budget, MAX_STATES)
                if all(
                    decider.solve(obligation.violation) is None
                    for obligation in mex_obligations(guess)
                ):
                    yield guess
            self.failure = (
                "a pattern fits the table of nim-values, but it is wrong or too large to prove"
            )

    def _variable_term(self, proof: ValueProof) -> Expr | None:
        with suppress(TooLargeError, OutOfTimeError):
            if kept_coordinates(self.ir):
                return guessed_term(proof, self.budget.within(self.budget.seconds / 4))
        return None

    def shorter_formula(self, proof: ValueProof) -> Expr | None:
        """Return a guess at a formula that is shorter than the proof's table."""
        table, names = proof.table, self.ir.variables
        if table is None or table.values.shape[1:] != (1,) or table.values.size > MAX_SPELLED:
            return None
        known = table.at([np.arange(10 * table.values.size)], 0).astype(np.int64)
        term, _ = next(stepped(var(names[0]), known), (None, None))
        is_shorter = term is not None and len(show(term)) < len(table_text(table, names) or "")
        return term if is_shorter else None

    def _without_values(self) -> ValueProof:
        ir, problem, game = self.ir, self.problem, self.problem.game
        starts = True if game.heaps else problem.starts
        system = None if problem.obstacle else numeration_for(*ir.terms)
        oracle = Oracle(ir.flattened, self.budget, system, has_products=bool(problem.obstacle))
        natural = all_of(ge(var(name)) for name in ir.initial)
        invariants: list[Expr] = [True] * len(ir.modes)
        inside = [natural] * len(ir.modes)
        ranks = None if find_fault(oracle, inside) else rank_every_move(oracle, inside)
        # A constant that is left unknown may break the pattern outside the starts.
        is_narrow = starts is not True and not ir.has_bounded_steps and kept_coordinates(ir)
        if (ranks is None or is_narrow) and not problem.reduction:
            invariants = find_invariants(oracle, starts)
            inside = [all_of((natural, invariant)) for invariant in invariants]
        place = f"{game.function.__code__.co_filename}, line"
        if found := find_fault(oracle, inside):
            raise NoProofError(
                f"{place} {found[2].line} may fail, "
                "and it could not be shown that play never gets there"
            )
        for mode, move in ir.moves():
            if (
                isinstance(move.target, End)
                and oracle.find(inside[mode], move.is_legal) is not None
            ):
                raise NoProofError(
                    f"{place} {move.line} ends the whole game, so nim-values do not apply"
                )
        if (ranks := ranks or rank_every_move(oracle, inside)) is None:
            raise NoProofError("it could not be shown that play always ends")
        return ValueProof(
            game.name,
            game.constants_text,
            ir,
            problem.reduction,
            starts,
            AUTOMATA,
            tuple(invariants),
            tuple(rank.win for rank in ranks),
        )

    def _window(self, axes: Sequence[tuple[int, int, int]]) -> Periodic | None:
        """An axis that is seen to repeat is folded, so that only the others grow."""
        least = 64 if len(axes) == 1 else 16 if len(axes) == 2 else 6
        sides = [max(least, 2 * (start + step)) for start, _, step in axes]
        solver = IRValues(self.ir)
        budget = self.budget.within(self.budget.seconds * (0.9 if len(axes) == 1 else 0.6))
        while (
            math.prod(shape := [sum(solver.folds.get(i, (side,))) for i, side in enumerate(sides)])
            <= MAX_WINDOW
        ):
            values = solver.box(shape, budget)
            if budget.seconds <= 0:
                break
            found = {i: repeat_along(values, i) for i in range(len(axes)) if i not in solver.folds}
            folds = solver.folds | {i: fold for i, fold in found.items() if fold}
            if len(folds) == len(axes):
                starts, periods = zip(*(folds[i] for i in range(len(axes))), strict=True)
                table = Periodic(
                    starts, periods, values[tuple(slice(sum(folds[i])) for i in range(len(axes)))]
                )
                if values.min() >= 0 and wrong_in_window(self.ir, axes, table, budget) is None:
                    return table
                folds = {}
            solver = solver if folds == solver.folds else IRValues(self.ir, folds)
            sides = [side * (1 if i in folds else 2) for i, side in enumerate(sides)]
            if len(axes) > 1 and not folds and math.prod(sides) > MAX_CELLS:
                break
        return None

    def _octal(self, form: Octal) -> Iterator[Periodic]:
        """The checker goes on from where the table ends, so a guess need not wait for more."""
        computed, size = octal_values(self.ir, form, self.budget), max(2_048, 4 * form.start)
        seconds, tried = min(self.budget.seconds, LONG_SECONDS) / STEPS_IN_A_BUDGET, set()
        with suppress(OutOfTimeError, TooLargeError):
            while size <= MAX_HEAPS:
                computed.extend(size, self.budget.within(seconds))
                if (found := repeat_along(computed.values, parts=8)) and found not in tried:
                    tried.add(found)
                    listed = computed.values[: sum(found), None].astype(np.int32)
                    yield Periodic(found[:1], found[1:], listed)
                size += size // (1 if size < 1 << 16 else 4)
        self.computed = computed.values
        self.failure = (
            f"no period of the nim-values shows among the first {len(self.computed):,} heaps"
        )

    def _guesses(self, proof: ValueProof, claim: Expr | None) -> Iterator[ValueProof]:
        ir, solver, names = self.ir, IRValues(self.ir), (*self.ir.variables, VALUE)
        required = self.chosen or (BINARY if ir.splits else numeration_for(*ir.terms))
        is_plain = len(ir.modes) == 1 and not ir.initial
        tried: set[tuple[Expr | str, ...]] = set()

        def spelled(terms: Sequence[Expr]) -> Iterator[ValueProof]:
            system = required or numeration_for(*terms) or BINARY
            if can_read(system, *terms) and tuple(terms) not in tried:
                tried.add(tuple(terms))
                with suppress(TooLargeError):
                    decider = decider_for(system, self.budget, MAX_STATES)
                    graphs = [
                        decider.predicate(f"values{i}", eq(var(VALUE), term), names)
                        for i, term in enumerate(terms)
                    ]
                    yield replace(
                        proof,
                        graphs=tuple(graphs),
                        numeration=system,
                        formula=substitute(terms[0], ir.initial),
                    )

        yield from spelled([claim]) if claim is not None and is_plain else ()
        side = {1: 64, 2: 16}.get(len(ir.variables), 8 if len(ir.variables) < 5 else 4)
        while side ** len(ir.variables) <= MAX_CELLS:
            grid = dict(
                zip(ir.variables, np.ix_(*[np.arange(side)] * len(ir.variables)), strict=True)
            )
            wanted = np.stack([holds(invariant, grid) for invariant in proof.invariants], axis=-1)
            started = time.monotonic()
            values = solver.box(wanted.shape[:-1], self.budget.within(TABLE_SECONDS), wanted)
            if values.min() == UNKNOWN_VALUE:
                return
            is_last = time.monotonic() - started > TABLE_SECONDS / 4
            points = [
                [*(at := np.nonzero(wanted[..., m])), values[..., m][at].astype(np.int64)]
                for m in range(len(ir.modes))
            ]
            each = (
                formulas(dict(zip(ir.variables, p, strict=False)), p[-1], self.budget)
                for p in points
                if len(p[0])
            )
            for guessed in itertools.islice(zip(*each, strict=False), 2):
                self.words = guessed[0].words
                yield from (
                    spelled([guess.term for guess in guessed])
                    if len(guessed) == len(ir.modes)
                    else ()
                )
            self.words = None
            for system in [required] if required else USUAL[:5]:
                graphs = self._learned(system, points, side)
                if graphs and (key := tuple(map(str, graphs))) not in tried:
                    tried.add(key)
                    yield replace(proof, graphs=graphs, numeration=system)
            if is_last:
                return
            side *= 2

    def _learned(
        self, system: Numeration, points: list[list[np.ndarray]], side: int
    ) -> tuple[Predicate, ...]:
        """Return for each mode an automaton of states with their values, if it foretold a digit."""
        sets, length, graphs = decider_for(system, self.budget).sets, system.length(side) - 1, []
        for mode, columns in enumerate(points):
            found = [learn(sets, columns, digits) for digits in (length, length - 1) if digits > 0]
            both = [Predicate(f"values{mode}", system, it) for it in found if it is not None]
            if len(both) < 2 or str(both[0]) != str(both[1]):
                return ()
            graphs.append(both[0])
        return tuple(graphs)
