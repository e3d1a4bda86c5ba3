"""Making a proof readable: short conditions, confirmed by the solver, in place of long ones."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from grundy.errors import NoProofError, NotAutomaticError, TooLargeError
from grundy.guesser.features import length
from grundy.guesser.fit import MAX_LENGTH, fit
from grundy.guesser.prune import pruned
from grundy.kernel.arguments.outcomes.outcome_proof import ModeProof, OutcomeProof, Pattern
from grundy.kernel.deciders import decide
from grundy.kernel.induction_steps import Play
from grundy.limits.budget import Budget, OutOfTimeError
from grundy.logic.arithmetic import add, mod, mul, operation, sub
from grundy.logic.arrays import Columns, holds
from grundy.logic.conditions import all_of, any_of, conjuncts, eq, negate
from grundy.logic.periods import window
from grundy.logic.sample_points import select, with_points
from grundy.logic.substitution import branching, substitute
from grundy.logic.substitution import replace as replace_terms
from grundy.logic.term_printer import show
from grundy.logic.terms import Expr, Term, is_linear, linear_parts, names_in, subterms
from grundy.model.ir import IR, VARIES, Goto, Split, mapped, parts_of
from grundy.prover.oracle import Oracle
from grundy.results.case import Case
from grundy.results.outcome import Outcome
from grundy.rules.vocabulary import AGAIN

__all__ = ["Wording", "cases"]

ROUNDS = 3
SHORT = 6.0
MAX_WINDOW = 200_000


class Wording:
    """Nothing here changes what is true; when its time is spent, conditions are only pruned."""

    def __init__(self, oracle: Oracle, budget: Budget, *, is_literal: bool = False) -> None:
        self.is_literal = is_literal
        self.oracle, self.budget, self.ir = oracle, budget, oracle.ir
        self._shortened: dict[tuple[Expr | str, ...], Expr] = {}

    def of_starts(self, first: ModeProof, starts: Expr) -> Pattern:
        """Return the pattern of the starts alone; its `draws` excludes the wins."""
        wins, draws = (
            substitute(first.pattern.where(o), self.ir.initial) for o in (Outcome.WIN, Outcome.DRAW)
        )
        if starts is not True or self.ir.initial:
            wins = self._between(wins, wins, starts, self.ir.position)
        return Pattern(wins, self._between(draws, draws, starts, self.ir.position))

    def of_mode(self, mode: ModeProof) -> ModeProof:
        strategy = {
            outcome: tuple(self._plays(mode, outcome)) if outcome is not Outcome.LOSS else plays
            for outcome, plays in mode.strategy.items()
        }
        here = mode.pattern.where(Outcome.LOSS)
        if Outcome.LOSS in strategy:
            strategy[Outcome.LOSS] = tuple(
                p._replace(when=all_of((here, p.when))) for p in strategy[Outcome.LOSS]
            )
        return replace(mode, strategy=strategy)

    def _plays(self, mode: ModeProof, outcome: Outcome) -> Iterator[Play]:
        """Yield the plays so that each stands alone: where it applies, the outcome is as stated."""
        here = mode.pattern.where(outcome)
        served: list[Expr] = []
        plays = mode.strategy[outcome]
        for i, play in enumerate(plays):
            allowed = play.when if outcome is Outcome.WIN else all_of((here, play.when))
            elsewhere = (*served, *(later.when for later in plays[i + 1 :]))
            needed = all_of((allowed, *map(negate, elsewhere)))
            served.append(when := self._between(needed, allowed, mode.invariant, self.ir.variables))
            if when is not False:
                yield play._replace(when=when)

    def _between(self, needed: Expr, allowed: Expr, context: Expr, names: Sequence[str]) -> Expr:
        """Return a short condition between `needed` and `allowed`, given `context`."""
        key = (needed, allowed, context, *names)
        if key not in self._shortened:  # modes are often alike
            self._shortened[key] = self._shortest(needed, allowed, context, names)
        return self._shortened[key]

    def _shortest(self, needed: Expr, allowed: Expr, context: Expr, names: Sequence[str]) -> Expr:
        best = allowed
        if self.is_literal:
            return best
        with suppress(NoProofError, OutOfTimeError):
            decided = all_of((context, any_of((needed, negate(allowed)))))
            columns = self._points(decided, allowed, names)
            for shorten in (self._pruned, self._fitted):
                for _ in range(ROUNDS):
                    if length(found := shorten(best, columns)) >= length(best):
                        break
                    violations = ((needed, negate(found)), (found, negate(allowed)))
                    if not (
                        wrong := [p for b in violations if (p := self.oracle.find(context, *b))]
                    ):
                        best = found
                        break
                    columns = with_points(columns, wrong)
        return best

    def _pruned(self, condition: Expr, columns: Columns) -> Expr:
        labels = holds(condition, columns)
        return (
            bool(labels.any()) if labels.all() or not labels.any() else pruned(condition, columns)
        )

    def _fitted(self, condition: Expr, columns: Columns) -> Expr:
        if (size := length(condition)) <= (SHORT if len(columns) > 1 else SHORT / 2):
            return condition
        if not is_linear(condition):
            return condition
        hints, labels = [condition] if size < 2 * MAX_LENGTH else [], holds(condition, columns)
        limit = min(size, MAX_LENGTH / 3)
        # An unreadable condition is worth a try even when the time for wording is spent.
        budget = self.budget if size < MAX_LENGTH / 2 else self.oracle.budget.within(1)
        found = fit(columns, labels, hints, budget, limit, is_quick=True)
        return condition if found is None else found

    def _points(self, condition: Expr, about: Expr, names: Sequence[str]) -> Columns:
        if len(names) == 1:
            with suppress(TooLargeError):
                if (size := window(all_of((condition, about)), names[0])) <= MAX_WINDOW:
                    columns = {names[0]: np.arange(4 * size + 16)}
                    return select(columns, holds(condition, columns))
        return self.oracle.samples(condition, tuple(names))

    def straightened(self, expr: Expr, context: Expr) -> Expr:
        """Return `expr` without the branches that are never taken in `context`."""
        if self.oracle.has_products:  # only linear questions are quick enough to be worth it
            context = all_of(filter(is_linear, conjuncts(context)))
        with suppress(NoProofError, OutOfTimeError):
            for name in sorted(names_in(expr)):
                for term, test, yes, no in branching(name, expr):
                    if self.oracle.has_products and not is_linear(test):
                        continue
                    for when, value in ((test, yes), (negate(test), no)):
                        if self._is_impossible(context, negate(when)):
                            return self.straightened(replace_terms(expr, {term: value}), context)
            return self._with_remainders(expr, context) if self.oracle.has_products else expr
        return expr

    def _is_impossible(self, *conditions: Expr) -> bool:
        """The cases are worded after the proof is checked, so the prover's word is not enough."""
        if self.oracle.find(*conditions) is not None:
            return False
        condition, signed = all_of((self.ir.naturals, *conditions)), self.ir.initial
        if not is_linear(condition) and not names_in(condition).isdisjoint(signed):
            return False
        with suppress(TooLargeError, NotAutomaticError):
            return decide(condition, self.oracle.budget, self.oracle.numeration, signed) is None
        return False

    def _with_remainders(self, expr: Expr, context: Expr) -> Expr:
        """Write (a + m) // m as a // m + 1, and a // m * m as a - a % m, where m is not 0."""
        for term in subterms(expr):
            for old, new, by in _shorter_quotients(term):
                if is_linear(by) and self._is_impossible(context, eq(by)):
                    return self._with_remainders(replace_terms(expr, {old: new}), context)
        return expr


def _shorter_quotients(term: Term) -> Iterator[tuple[Term, Expr, Expr]]:
    """Yield a term, a shorter one, and the divisor that must not be 0 for them to be equal."""
    if term.op in ("div", "mod") and isinstance(by := term.args[1], Term):
        whole = term.args[0]
        if all(weight < 0 for weight in linear_parts(by)[1].values()):
            turned = operation(term.op, mul(whole, -1), mul(by, -1))
            yield term, mul(turned, -1 if term.op == "mod" else 1), by
        for times in (1, -1):
            if len(show(less := sub(whole, mul(by, times)))) < len(show(whole)):
                yield term, add(operation(term.op, less, by), times * (term.op == "div")), by
    for factor, by in (term.args, term.args[::-1]) if term.op == "mul" else ():
        for atom, weight in linear_parts(factor)[1].items():
            for sign in (1, -1) if atom.op == "div" else ():
                if atom.args[1] == mul(by, sign):
                    multiple = mul(sub(atom.args[0], mod(*atom.args)), weight * sign)
                    yield term, add(multiple, mul(sub(factor, mul(atom, weight)), by)), by


def cases(proof: OutcomeProof, wording: Wording) -> Iterator[Case]:
    ir = proof.ir
    for number, (mode, part) in enumerate(zip(ir.modes, proof.modes, strict=True)):
        named = zip(ir.extras, mode.extras, strict=True)
        state = ", ".join(f"{n}={v!r}" for n, v in named if v is not VARIES and n != AGAIN)
        for outcome in () if ir.is_pass(number) else (Outcome.WIN, Outcome.DRAW):
            for play in part.strategy.get(outcome, ()):
                target = mode.moves[play.move].choosing(play.counters).target
                is_plain = is_linear(play.when)
                when = show(
                    play.when if is_plain else wording.straightened(play.when, part.invariant)
                )
                context = all_of((part.invariant, play.when))
                target = mapped(target, partial(wording.straightened, context=context))
                texts = ", ".join(_target_text(ir, goto) for goto in parts_of(target))
                text = f"Sum({texts})" if isinstance(target, Split) else texts or str(target)
                yield Case(state, when, text, outcome)


def _target_text(ir: IR, target: Goto) -> str:
    values = dict(zip(ir.variables, map(show, target.values), strict=True))
    extras = zip(ir.extras, ir.modes[target.mode].extras, strict=True)
    texts = [values[name] for name in ir.position]
    texts += [
        values[name] if value is VARIES else repr(value) for name, value in extras if name != AGAIN
    ]
    if ir.is_pass(target.mode):
        return f"Again({', '.join(texts)})"
    return texts[0] if len(texts) == 1 else f"({', '.join(texts)})"
