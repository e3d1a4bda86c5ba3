"""Finding and proving nim-values: by a window, by Guy and Smith's theorem, or over automata."""

import itertools
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from grundy.automata.decider import decider_for
from grundy.automata.numeration import BINARY, USUAL, Numeration
from grundy.automata.numeration_choice import can_read, numeration_for
from grundy.automata.predicate import Predicate
from grundy.errors import NoProofError, NotAutomaticError, TooLargeError
from grundy.guesser.automaton_learner import learn
from grundy.guesser.value_formulas import formulas, repeat_along, stepped
from grundy.induction.probes import kept_coordinates
from grundy.kernel.arguments.nim_values.argument import ValueArgument, claimed_pile_value
from grundy.kernel.arguments.nim_values.mex import of_graphs, of_statements
from grundy.kernel.arguments.nim_values.value_proof import (
    GUY_AND_SMITH,
    VALUE,
    Periodic,
    ValueProof,
)
from grundy.kernel.arguments.nim_values.value_text import table_text
from grundy.kernel.arguments.nim_values.windows import axes_of, wrong_in_window
from grundy.kernel.envelope import AUTOMATA, WINDOW
from grundy.kernel.theorem import Flaw
from grundy.limits.budget import Budget, OutOfTimeError
from grundy.logic.arrays import holds
from grundy.logic.conditions import all_of, eq, ge
from grundy.logic.substitution import substitute
from grundy.logic.term_printer import show
from grundy.logic.terms import Expr, var
from grundy.methods.nim_values.proved_values import ValuesProved
from grundy.methods.nim_values.variable_period import guessed_term, with_term
from grundy.model.ir import IR
from grundy.model.views.octal_form import Octal, octal_form
from grundy.portfolio.evidence import Evidence
from grundy.portfolio.goal import Goal
from grundy.portfolio.method import NoPatternError, Search
from grundy.prover.invariant_search import find_fault, find_invariants
from grundy.prover.oracle import Oracle
from grundy.prover.rank_search import rank_every_move
from grundy.rules.vocabulary import End
from grundy.solver.cells import UNKNOWN_VALUE
from grundy.solver.nim_values import IRValues
from grundy.solver.octal_values import OctalValues
from grundy.solver.stores import Dense
from grundy.solver.value_tables import octal_values

__all__ = ["ValueSearch"]

NO_PATTERN = "no period, formula or automaton was found that fits the nim-values"
MAX_WINDOW = 1 << 21
MAX_HEAPS = 1 << 26
MAX_CELLS = 1 << 17
STEPS_IN_A_HORIZON = 24
STRATEGY_FUEL = 3.0
MAX_SPELLED = 200
MAX_STATES = 50_000


def _is_automatic(term: Expr) -> bool:
    with suppress(NotAutomaticError):
        numeration_for(term)
        return True
    return False


class ValueSearch(Search):
    def __init__(self, goal: Goal) -> None:
        self.goal, self._candidates = goal, _Candidates(goal)
        self.cost = 0 if goal.needs_values else 4

    def resume(self, budget: Budget) -> ValuesProved | None:
        goal, candidates, fuel = self.goal, self._candidates, budget.seconds
        candidates.budget = budget
        # The table of an octal game stops growing once a step takes this long.
        candidates.step = fuel / 4 if self.is_long_shot else goal.horizon / STEPS_IN_A_HORIZON
        try:
            if proved := self._first_proved():
                return proved
        except NoProofError as error:
            raise self._worded(error) from None
        self.failure = self._worded(candidates.failure)
        if (octal := candidates.octal) is not None:
            self._leave_table(octal.values)
            self.is_spent = candidates.size > MAX_HEAPS
            self.needs = 4 * candidates.step if self.is_long_shot else 0
            self.is_long_shot = True
        elif budget.seconds < fuel / 2:  # its tables were cut short
            self.is_long_shot, self.needs = fuel > goal.horizon / 2, fuel
            raise OutOfTimeError("the time ran out")
        else:
            self.is_spent = True
        return None

    def _first_proved(self) -> ValuesProved | None:
        goal, claim, candidates = self.goal, self.goal.claim, self._candidates
        is_hint = claim is not None and claim.is_number and goal.problem.reduction is None
        hint = claim.lifted.term if claim and claim.lifted and is_hint else None
        for proof in candidates.proofs(hint):
            stated = ValueArgument(self._with_statements(proof))
            if not isinstance(found := goal.check(stated), Flaw):
                # A few numbers may also have a linear proof, which adds a strategy.
                is_final = goal.needs_values or goal.problem.ir is None
                return ValuesProved(found, (), candidates.words, 0 if is_final else STRATEGY_FUEL)
            if found.obligation != "octal-period":  # which may have been guessed too soon
                raise NoProofError(f"the checker rejected the proof: {found}")
        return None

    def _with_statements(self, proof: ValueProof) -> ValueProof:
        """Add those of a short formula and the claim that are right."""
        claim, statements = self.goal.claim, [{"formula": self._candidates.shorter_formula(proof)}]
        if claim is not None:
            said = claim.lifted.term if claim.lifted and proof.has_products else claim.readable
            statements.append({"formula": claimed_pile_value(claim) if proof.is_of_heaps else None})
            statements.append({"value" if claim.is_number else "wins": said})
        for statement in (one for one in statements if None not in one.values()):
            stated = replace(proof, **statement)  # type: ignore[arg-type]
            solve = partial(ValueArgument(stated).solve, budget=self.goal.budget)
            with suppress(NotAutomaticError, TooLargeError):
                if all(solve(it.condition) is None for it in of_statements(stated)):
                    proof = stated
        return proof

    def _worded(self, failure: NoProofError) -> NoProofError:
        if not self.goal.game.is_numeric and not self.goal.needs_values:
            return type(failure)(f"it is a sum of one-pile games; for one pile, {failure}")
        return failure

    def _leave_table(self, values: NDArray[np.uint16]) -> None:
        goal = self.goal
        if not (goal.problem.reduction or goal.problem.wheres):
            table = Dense(values.astype(np.int16), has_values=True)
            shown = table.cells if goal.wants_values else None
            goal.evidence = Evidence(goal.problem, len(table.cells) - 1, table.codes, None, shown)
            goal.is_table_final = True


class _Candidates:
    """`words` describes the latest candidate, and `failure` says why there are no more."""

    def __init__(self, goal: Goal) -> None:
        problem = goal.problem
        ir = problem.reduction.pile if problem.reduction else problem.view(IR)
        assert ir is not None
        self.problem, self.ir, self.budget, self.chosen = problem, ir, goal.budget, goal.numeration
        self._table_fuel = goal.table_fuel
        self.words: str | None = None
        self.failure: NoProofError = NoPatternError(NO_PATTERN)
        self.octal: OctalValues | None = None
        self.size, self.step = 0, 0.0  # of that table
        self._periods: set[tuple[int, int]] = set()

    def proofs(self, claim: Expr | None = None) -> Iterator[ValueProof]:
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
                    decider.solve(obligation.condition) is None for obligation in of_graphs(guess)
                ):
                    yield guess
            self.failure = NoProofError(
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
        starts = problem.starts if game.is_numeric else True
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
        if self.octal is None:
            self.octal = octal_values(self.ir, form, self.budget)
            self.size = max(2_048, 4 * form.start)
        computed = self.octal
        with suppress(OutOfTimeError):
            while self.size <= MAX_HEAPS:
                try:
                    computed.extend(self.size, self.budget.within(self.step))
                except TooLargeError:
                    self.size = 2 * MAX_HEAPS
                found = repeat_along(computed.values, parts=8)
                if found and found not in self._periods:
                    self._periods.add(found)
                    listed = computed.values[: sum(found), None].astype(np.int32)
                    yield Periodic(found[:1], found[1:], listed)
                self.size += self.size // (1 if self.size < 1 << 16 else 4)
        self.failure = NoPatternError(
            f"no period of the nim-values shows among the first {len(computed.values):,} heaps"
        )

    def _guesses(self, proof: ValueProof, claim: Expr | None) -> Iterator[ValueProof]:
        ir, solver, names = self.ir, IRValues(self.ir), (*self.ir.variables, VALUE)
        required = self.chosen or (BINARY if ir.splits else numeration_for(*ir.terms))
        is_plain = len(ir.modes) == 1 and not ir.initial
        tried: set[tuple[Expr | str, ...]] = set()

        def proofs_of(terms: Sequence[Expr]) -> Iterator[ValueProof]:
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

        yield from proofs_of([claim]) if claim is not None and is_plain else ()
        side = {1: 64, 2: 16}.get(len(ir.variables), 8 if len(ir.variables) < 5 else 4)
        while side ** len(ir.variables) <= MAX_CELLS:
            grid = dict(
                zip(ir.variables, np.ix_(*[np.arange(side)] * len(ir.variables)), strict=True)
            )
            wanted = np.stack([holds(invariant, grid) for invariant in proof.invariants], axis=-1)
            started = self.budget.now()
            values = solver.box(wanted.shape[:-1], self.budget.within(self._table_fuel), wanted)
            if values.min() == UNKNOWN_VALUE:
                return
            is_last = self.budget.now() - started > self._table_fuel / 4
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
                    proofs_of([guess.term for guess in guessed])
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
