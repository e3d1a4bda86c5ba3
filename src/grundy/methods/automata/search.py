"""The search for an automaton: in which digits, from how large a table, and when to prove it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from grundy.automata.automaton import Numbers
from grundy.automata.decider import decider_for
from grundy.automata.numeration import BINARY, USUAL, Numeration, of_field, ostrowski_of
from grundy.automata.numeration_choice import can_read, numeration_for
from grundy.automata.predicate import Predicate
from grundy.errors import GrundyError, NoProofError, NotAutomaticError, TooLargeError
from grundy.guesser.automaton_learner import learn
from grundy.guesser.forms import Form, familiar_forms
from grundy.guesser.slopes import slopes
from grundy.induction.reachable import NO_PATTERN, Reachable, reachable_from
from grundy.induction.strategy_proof import as_claimed
from grundy.kernel.arguments.outcomes.argument import OutcomeArgument
from grundy.kernel.arguments.outcomes.outcome_proof import OutcomeProof, Pattern
from grundy.limits.budget import Budget, OutOfTimeError
from grundy.logic.conditions import all_of, negate
from grundy.logic.quantifiers import member, relations_in
from grundy.logic.sample_points import constants_in
from grundy.logic.terms import Expr, is_linear, var
from grundy.methods.automata.obligations_first import prove_by_automata
from grundy.methods.automata.play import AutomataProved
from grundy.methods.automata.statement import automatic_statement, learning_side
from grundy.portfolio.evidence import BLOCKED_SIDES, Samples
from grundy.portfolio.goal import Goal
from grundy.portfolio.method import NoPatternError, Search
from grundy.prover.move_conditions import BrokenError
from grundy.prover.oracle import Oracle
from grundy.prover.rank_search import NoRankingError
from grundy.results.outcome import Outcome
from grundy.solver.cells import CODES
from grundy.solver.stores import slices
from grundy.solver.tabulator import Codes

__all__ = ["AutomatonSearch"]

QUICK_CELLS = 1 << 18
USUAL_CELLS = 1 << 22  # past this, a table is made only where there is a sign of which digits
MAX_CELLS = 1 << 30
FORM_CELLS = 1 << 19
MAX_POINTS = 2_000_000
STRATEGY_FUEL = 6.0
COMPILING_FUEL = 0.3
GROWTH = {1: 16, 2: 4}
# The proof of a right guess has stayed within 50 times its states; a wrong one grows without end.
STATES_PER_STATE = 80
LEAST_STATES = 3_000

Points = list[Numbers]


class _Found(NamedTuple):
    proof: OutcomeProof
    form: Form | None = None  # if the pattern was guessed in a familiar form
    is_irrational: bool = False  # the losses follow a slope that no linear formula has


class _Guess(NamedTuple):
    system: Numeration
    length: int  # the digits that it was learned from
    patterns: list[Pattern] | None = None
    size: int = 0


class _Learner:
    """Works a table at a time, until it `is_spent`; `failure` says why."""

    def __init__(
        self, reachable: Reachable, required: Numeration | None, *, is_chosen: bool
    ) -> None:
        self.reachable, self.oracle, self.ir = reachable, reachable.oracle, reachable.ir
        self.required = required
        self.failure: NoProofError = NoPatternError(NO_PATTERN)
        self.is_spent = min(self.ir.initial.values(), default=0) < 0
        self.side = learning_side(len(self.ir.variables))
        while self.side < BLOCKED_SIDES * self.ir.blocking and len(self.ir.variables) < 3:
            self.side *= 2
        self.is_spent |= self._cells(self.side) > USUAL_CELLS
        self.is_long_shot, self.needs = False, 0.0
        self._is_chosen = is_chosen
        self._favoured = [required] if required and is_chosen else []
        self._is_sloped = False
        self._needed = 0  # a side that holds the counterexamples so far
        self._tried: dict[object, float] = {}  # how many states each guess was allowed
        self._previous: dict[Numeration, _Guess] = {}

    @property
    def is_promising(self) -> bool:
        """The next table is small, or the last showed a slope that no linear pattern has."""
        return self._cells(self.side) <= QUICK_CELLS or self._is_sloped

    def _cells(self, side: int) -> int:
        return int(side ** len(self.ir.variables) * len(self.ir.modes))

    def try_formulas(self, patterns: Sequence[Pattern]) -> OutcomeProof | None:
        """Prove patterns that were found otherwise."""
        terms = [part for pattern in patterns for part in pattern]
        with suppress(NotAutomaticError, TooLargeError):
            system = self.required or numeration_for(*terms) or BINARY
            decider, names = decider_for(system, self.oracle.budget), self.ir.variables
            if can_read(system, *terms):
                sets = [
                    [
                        decider.predicate(name, pattern.where(outcome), names)
                        for name, outcome in self._kinds(mode)
                    ]
                    for mode, pattern in enumerate(patterns)
                ]
                return self._attempt([*map(self._pattern, sets)], system, None)
        return None

    def _kinds(self, mode: int) -> list[tuple[str, Outcome]]:
        return [(f"losses{mode}", Outcome.LOSS), (f"draws{mode}", Outcome.DRAW)]

    def _pattern(self, sets: Sequence[Predicate]) -> Pattern:
        here = [*map(var, self.ir.variables)]
        lost, drawn = (not it.automaton.is_empty and member(it, here) for it in sets)
        return Pattern(all_of((negate(lost), negate(drawn))), drawn)

    def advance(self, table_fuel: float) -> _Found | None:
        """Return a proof from the next table, or get ready for a larger one."""
        if self.is_long_shot and not self._favoured:  # most patterns in digits are in binary
            self._favoured = [self.required or BINARY]
        budget, started = self.oracle.budget, self.oracle.budget.now()
        allowed = 0.5 * budget.seconds if self._favoured else min(table_fuel, budget.seconds / 2)
        box = (range(self.side),) * len(self.ir.variables)
        try:
            codes = self.reachable.table(box, budget.within(allowed), is_sample=False)
        except TooLargeError:
            self.is_spent = True
            return None
        seconds = budget.now() - started
        if found := self._by_forms(codes) or self._by_learning(codes, seconds):
            return found
        self._grow(seconds, allowed)
        return None

    def _by_forms(self, codes: Codes) -> _Found | None:
        if len(self.ir.modes) > 1 or self.ir.initial or codes.size > FORM_CELLS:
            return None
        box = (range(self.side),) * len(self.ir.variables)
        samples = Samples.of(self.ir.variables, box, codes[..., 0])
        if samples.having(Outcome.DRAW).any() or not len(samples.codes):
            return None
        taken = [*self.ir.extras, *self.reachable.problem.game.constants]
        lost = samples.having(Outcome.LOSS)
        for form in familiar_forms(samples.columns, lost, self.oracle.budget, taken):
            if proof := self.try_formulas([Pattern(negate(form.losses))]):
                return _Found(proof, form)
        return None

    def _by_learning(self, codes: Codes, seconds: float) -> _Found | None:
        side = _known_side(codes)
        modes = range(codes.shape[-1])
        points = [[_points(codes[..., m], outcome) for _, outcome in self._kinds(m)] for m in modes]
        if side < 2 or sum(len(part[0]) for both in points for part in both) > MAX_POINTS:
            self.is_spent = True
            return None
        doubtful = []
        for system in self._systems(points[0][0]):
            length, before = system.length(side) - 1, self._previous.get(system)
            if before and before.length >= length:
                continue
            guess = self._guess(system, points, length)
            if guess.patterns is None:
                self._previous[system] = guess
                continue
            if not before or before.length != length - 1:
                before = self._guess(system, points, length - 1)
            if guess.patterns != before.patterns:
                doubtful.append(guess)
            elif proof := self._attempt(guess.patterns, system, None):  # it foretold a digit
                return self._found(proof)
            self._previous[system] = guess  # only now, so that a step that is cut short is retaken
        is_table_cheap = len(self.ir.variables) < 3 and self._cells(self.side) <= QUICK_CELLS
        return None if is_table_cheap or not doubtful else self._by_doubtful(doubtful, seconds)

    def _by_doubtful(self, guesses: list[_Guess], seconds: float) -> _Found | None:
        """Give the likeliest guess about as long as a larger table would take."""
        guess = min(guesses, key=lambda guess: (guess.system not in self._favoured, guess.size))
        whole = self.oracle.budget
        self.oracle.budget = whole.within(1 + 2 * seconds)
        try:
            states = LEAST_STATES + STATES_PER_STATE * guess.size
            proof = guess.patterns and self._attempt(guess.patterns, guess.system, states)
            return self._found(proof) if proof else None
        except OutOfTimeError:
            return None
        finally:
            self.oracle.budget = whole

    def _found(self, proof: OutcomeProof) -> _Found:
        return _Found(proof, None, self._is_sloped and proof.numeration in self._favoured)

    def _systems(self, lost: Points) -> list[Numeration]:
        if len(lost) == 2 and not self._is_chosen:
            width = 4 + min(max(constants_in(*self.ir.terms), default=0), self.side / 50)
            found = []
            for slope in slopes(lost[0], lost[1], width):
                with suppress(GrundyError):  # its period is too long, or its terms too large
                    found += [ostrowski_of(slope, only_period=True), of_field(slope.radicand)]
            sloped = [system for system in found if self.required in (None, system)]
            self._is_sloped = bool(sloped)
            if sloped or not self.is_long_shot:
                self._favoured = sloped
        usual = USUAL if self._cells(self.side) <= USUAL_CELLS else ()
        return [self.required] if self.required else list(dict.fromkeys((*self._favoured, *usual)))

    def _guess(self, system: Numeration, points: list[list[Points]], length: int) -> _Guess:
        sets, patterns, size = decider_for(system, self.oracle.budget).sets, [], 0
        for mode, both in enumerate(points):
            found = []
            for (name, _), columns in zip(self._kinds(mode), both, strict=True):
                if length < 1 or (learned := learn(sets, columns, length)) is None:
                    return _Guess(system, length)
                found.append(Predicate(name, system, learned))
                size = max(size, learned.size)
            patterns.append(self._pattern(found))
        return _Guess(system, length, patterns, size)

    def _attempt(
        self, patterns: list[Pattern], system: Numeration, states: int | None
    ) -> OutcomeProof | None:
        if self._tried.get(key := (system, *patterns), 0) >= (states or np.inf):
            return None
        if isinstance(self.failure, NoRankingError):
            return None
        self._tried[key] = states or np.inf
        try:
            return prove_by_automata(self.reachable.prover, patterns, system, states)
        except BrokenError as broken:
            self._tried[key] = np.inf
            if states is None:
                self.failure = self.reachable.disproof(broken)
                self._needed = max(self._needed, *(value + 1 for value in broken.point.values()))
        except OutOfTimeError:
            del self._tried[key]
            raise
        except NoRankingError as error:  # other digits would meet the same
            self.failure, self.is_spent = error, True
        except TooLargeError as error:
            if states is None:
                self.failure = NoProofError(f"a pattern in {system.title} digits fits, but {error}")
        return None

    def _grow(self, seconds: float, allowed: float) -> None:
        dimensions = len(self.ir.variables)
        side = self.side * GROWTH.get(dimensions, 2)
        most = MAX_CELLS if self._favoured and dimensions > 1 else USUAL_CELLS
        if self._cells(self._needed) <= most:
            side = max(side, 1 << self._needed.bit_length())
        if self._favoured and self._cells(side) > USUAL_CELLS:  # a digit at a time from here on
            system = self._favoured[0]
            side = system.place(system.length(self.side * 3 // 2))
        growth = self._cells(side) / self._cells(self.side)
        is_slow = self._cells(side) > QUICK_CELLS and (seconds - COMPILING_FUEL) * growth > allowed
        self.needs = max(seconds - COMPILING_FUEL, 0) * growth * 2
        if self._cells(side) > most or is_slow:
            self.is_long_shot = True
            self.is_spent |= self._cells(side) > (MAX_CELLS if dimensions > 1 else USUAL_CELLS)
        self.side = side


def _each_index(codes: Codes, outcome: Outcome) -> Iterator[Numbers]:
    for part in slices(codes.shape):
        yield np.flatnonzero(codes[part] == CODES[outcome]) + part.start * codes[0].size


def _points(codes: Codes, outcome: Outcome) -> Points:
    found, count = [], 0
    for indices in _each_index(codes, outcome):
        found.append(indices)
        if (count := count + len(indices)) > MAX_POINTS:
            break
    return list(np.unravel_index(np.concatenate(found), codes.shape))


def _known_side(codes: Codes) -> int:
    """Return the side of the largest corner of the table in which nothing is unknown."""
    sides = (
        np.max(np.unravel_index(indices, codes.shape)[:-1], axis=0).min()
        for indices in _each_index(codes, Outcome.UNKNOWN)
        if len(indices)
    )
    return int(min(sides, default=len(codes)))


class AutomatonSearch(Search):
    """It tries the `claim` and what other methods have guessed, and then learns from tables."""

    def __init__(self, goal: Goal, starts: Expr, claim: Expr | None) -> None:
        self.goal, self.starts = goal, starts
        self._claims = [] if claim is None else [[Pattern(claim)]]
        self._learner: _Learner | None = None

    @property
    def _guesses(self) -> list[list[Pattern]]:
        return self._claims or (self._learner.reachable.guesses if self._learner else [])

    @property
    def cost(self) -> float:  # type: ignore[override]
        if self._guesses:
            return 5
        return 20 if self._learner is None or self._learner.is_promising else 40

    @property
    def is_long_shot(self) -> bool:  # type: ignore[override]
        return bool(self._learner and self._learner.is_long_shot and not self._guesses)

    @property
    def is_spent(self) -> bool:  # type: ignore[override]
        if (learner := self._learner) is None:
            return False
        return bool(learner.reachable.unranked) or (learner.is_spent and not self._guesses)

    def resume(self, budget: Budget) -> AutomataProved | None:
        try:
            return self._step(budget)
        except NotAutomaticError as error:
            problem = self.goal.problem
            if problem.ir and (move := problem.ir.nonlinear_move):
                raise NoProofError(problem.not_provable(move, error)) from None
            raise

    def _step(self, budget: Budget) -> AutomataProved | None:
        goal, reachable = self.goal, reachable_from(self.goal, self.starts, budget)
        ir, claim = reachable.ir, goal.claim.readable if goal.claim else None
        if min(ir.initial.values(), default=0) < 0:
            raise NoPatternError(NO_PATTERN)
        if (learner := self._learner) is None:
            required = goal.numeration or numeration_for(*ir.terms)
            if required is None and claim is not None:
                required = numeration_for(claim)
            learner = _Learner(reachable, required, is_chosen=goal.numeration is not None)
            self._learner = learner
        found = None
        if guesses := self._guesses:
            patterns, proof = guesses[0], learner.try_formulas(guesses[0])
            del guesses[0]
            is_plain = len(patterns) == 1 and patterns[0].draws is False and not ir.initial
            if proof:
                found = _Found(proof, Form(negate(patterns[0].wins)) if is_plain else None)
        elif not learner.is_spent:
            found = learner.advance(goal.table_fuel)
        self.failure, self.needs = learner.failure, learner.needs if learner.is_long_shot else 0
        return found and _proved(goal, reachable.oracle, found, claim)


def _proved(goal: Goal, oracle: Oracle, found: _Found, claim: Expr | None) -> AutomataProved:
    game, starts = goal.game, goal.problem.starts
    proof = replace(found.proof, game=game.name, constants=game.constants_text, starts=starts)
    assert proof.numeration
    if found.form:
        pattern, words = Pattern(negate(found.form.losses)), found.form.words
    else:
        pattern, words = automatic_statement(
            proof, goal.budget, is_plain=claim is not None, is_irrational=found.is_irrational
        )
    oracle.numeration, oracle.budget = proof.numeration, goal.budget
    if claim is not None and can_read(proof.numeration, claim):
        pattern = as_claimed(oracle, starts, pattern, claim)
    theorem = goal.theorem(OutcomeArgument(replace(proof, pattern=pattern)))
    # A linear proof would add a strategy, and perhaps a formula.
    if relations_in(*pattern):
        patience = 0 if found.is_irrational or words else goal.horizon / 2
    else:
        patience = STRATEGY_FUEL if is_linear(*pattern) else 0
    return AutomataProved(theorem, (), words, patience)
