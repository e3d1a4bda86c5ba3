"""Deciding conditions on natural numbers: from a term to the automaton of its solutions."""

from collections.abc import Collection, Iterable, Sequence
from functools import partial, reduce

import numpy as np

from grundy.automata.automaton import Automaton
from grundy.automata.comparisons import Atoms
from grundy.automata.completions import Completer
from grundy.automata.constructions import Allowance
from grundy.automata.elimination import Case, cases, fresh, is_natural, is_shift, simplified
from grundy.automata.exponents import exponent_names, step_of
from grundy.automata.inclusion import uncovered_word
from grundy.automata.numeration import Numeration
from grundy.automata.power_relations import markers
from grundy.automata.predicate import Predicate
from grundy.automata.sets import Sets
from grundy.errors import NotAutomaticError, TooLargeError
from grundy.limits.budget import Budget
from grundy.limits.fuel import cached
from grundy.logic.arithmetic import mul
from grundy.logic.arrays import Columns, Mask, values
from grundy.logic.conditions import all_of, any_of, choose, conjuncts, eq, ge
from grundy.logic.evaluation import Point, evaluate
from grundy.logic.quantifiers import exists, relations_in
from grundy.logic.substitution import replace, substitute
from grundy.logic.terms import Expr, Term, free_subterms, names_in, var

__all__ = ["Decider", "decider_for"]

MAX_REMEMBERED = 30_000_000  # transitions
FIRST_LIMIT = 16_000


def decider_for(numeration: Numeration, budget: Budget, states: int | None = None) -> "Decider":
    """Return the decider of a numeration, which remembers what it has built, with new limits."""
    decider = _shared(numeration)
    decider.sets.allowance = Allowance(budget) if states is None else Allowance(budget, states)
    return decider


@cached(8)
def _shared(numeration: Numeration) -> "Decider":
    return Decider(numeration, Allowance())


class Decider:
    """It raises NotAutomaticError for a term that it cannot read, and TooLargeError at a limit."""

    def __init__(self, numeration: Numeration, allowance: Allowance) -> None:
        self.sets = Sets(numeration, allowance)
        self._atoms = Atoms(self.sets, self.automaton)
        self._done: dict[Term, Automaton] = {}
        self._relations: dict[tuple[Expr | str, ...], list[tuple[Case, Automaton]]] = {}
        self._projections: dict[object, tuple[Automaton, list[Automaton]]] = {}
        self._completers: dict[tuple[Automaton, tuple[str, ...]], Completer] = {}
        self._impossible: set[Expr] = set()
        self._first_turns: dict[object, int] = {}  # earlier ones failed on the same sets
        self._remembered = 0

    def predicate(self, name: str, condition: Expr, names: Collection[str]) -> Predicate:
        """Return the solutions of a condition as a set of tuples in this order."""
        automaton = self.sets.widened(self.automaton(condition), list(names)).in_order()
        return Predicate(name, self.sets.numeration, automaton)

    def solve(self, condition: Expr, given: Point | None = None) -> Point | None:
        """Return a small solution in naturals that has the given values, or None if none has."""
        try:
            return self._solve(condition, given or {})
        except NotAutomaticError:
            if (wider := _relaxed(condition)) == condition or self._solve(wider, {}) is not None:
                raise
        return None

    def solve_all(self, condition: Expr, given: Columns, count: int) -> tuple[Mask, Columns]:
        """Return at which of many points there is a solution; and the unknowns, 0 at the others."""
        unknown = sorted(names_in(condition) - given.keys())
        names, body = self._sorted(unknown, condition)
        is_solved = np.zeros(count, dtype=bool)
        found = {name: np.zeros(count, dtype=np.int64) for name in unknown}
        for case, joined in self._cases(names, body):
            if any(map(step_of, joined.tracks)):
                raise NotAutomaticError("an exponent is found for one point at a time")
            if not len(rows := np.flatnonzero(~is_solved)):
                break
            if (key := (joined, tuple(given))) not in self._completers:
                self._completers[key] = Completer(joined, self.sets.numeration, [*given])
            waiting = {name: column[rows] for name, column in given.items()}
            has_member, tracks = self._completers[key].complete(waiting, len(rows))
            is_solved[rows := rows[has_member]] = True
            point = {name: np.zeros(len(rows), dtype=np.int64) for name in case.bound}
            point |= {name: column[rows] for name, column in given.items()} | tracks
            for name, term in case.solved:
                point[name] = values(term, point)
            for old, new in zip(unknown, names, strict=True):
                found[old][rows] = point[new]
        return is_solved, found

    def _solve(self, condition: Expr, given: Point) -> Point | None:
        unknown = sorted(names_in(condition) - given.keys())
        names, body = self._sorted(unknown, condition)
        is_quantified = any(_quantifier(part) is not None for part in conjuncts(body))
        found = (
            self._in_turns(names, body)
            if is_quantified and not given
            else self._by_sets(names, body, given)
        )
        return (
            None
            if found is None
            else {old: found[new] for old, new in zip(unknown, names, strict=True)} | dict(given)
        )

    def _cases(self, names: list[str], body: Expr) -> list[tuple[Case, Automaton]]:
        if (key := (body, *names)) not in self._relations:
            relations = [(c, self._joined(self._factors(c))) for c in cases(names, body, most=1)]
            self._make_room(*(joined for _, joined in relations))
            self._relations[key] = relations
        return self._relations[key]

    def _by_sets(self, names: list[str], body: Expr, given: Point) -> Point | None:
        for case, joined in self._cases(names, body):
            if (found := self.sets.member(joined, given)) is not None:
                return self._decoded(case, {**given, **found})
        return None

    def _decoded(self, case: Case, tracks: Point) -> Point:
        point, length = dict.fromkeys(case.bound, 0), self.sets.numeration.length
        for name, value in tracks.items():
            point[name] = (length(value) - 1) // step if (step := step_of(name)) else value
        for name, term in case.solved:
            point[name] = evaluate(term, point)
        return point

    def _in_turns(self, names: list[str], body: Expr) -> Point | None:
        """A quantifier's own automaton is shared between conditions, but it may be far too large.

        So building it takes turns with a search that does without it, under a growing limit.
        """
        whole, sets = self.sets.allowance, self.sets
        ways = (partial(self._by_sets, given={}), self._by_search)
        turns = [
            (limit, way)
            for limit in sorted({min(FIRST_LIMIT, whole.states), whole.states})
            for way in ways
        ]
        seen = frozenset(map(str, relations_in(body)))
        for turn, (limit, way) in enumerate(turns):
            sets.allowance = Allowance(whole.budget, limit)
            try:
                if turn >= self._first_turns.get((seen, whole.states), 0):
                    return way(names, body)
            except TooLargeError:
                if turn + 1 == len(turns):
                    raise
                self._first_turns[seen, whole.states] = turn + 1 if seen else 0
            finally:
                sets.allowance = whole
        raise AssertionError

    def _by_search(self, names: list[str], body: Expr) -> Point | None:
        """Take what is said to exist as further unknowns, and search around what is said not to."""
        if body in self._impossible:
            return None
        parts, covers, names = [], [], list(names)
        for part in conjuncts(body):
            if (quantifier := _quantifier(part)) is None:
                parts.append(part)
                continue
            own = {name: var(fresh()) for name in quantifier.data[1:]}
            bound, inner = self._sorted(
                [*map(str, own.values())], substitute(quantifier.args[0], own)
            )
            if quantifier is part:
                parts, names = [*parts, inner], [*names, *bound]
            else:
                covers += [
                    (self._joined(self._factors(c)), c.bound) for c in cases(bound, inner, 1)
                ]
        wanted = all_of(parts)
        if not covers:
            found = self._by_sets(names, wanted, {})
        else:
            found = self._outside(Case(tuple(names), wanted), covers)
        if found is None:
            self._impossible.add(body)
        return found

    def _outside(self, case: Case, covers: list[tuple[Automaton, tuple[str, ...]]]) -> Point | None:
        sets, tracks = self.sets, case.bound
        wanted = sets.widened(self._joined(self._factors(case)), tracks)
        nfas = [
            sets.widened(it, [*tracks, *(t for t in it.tracks if t in bound)]).over(tracks)
            for it, bound in covers
        ]
        word = uncovered_word(wanted, nfas, sets.allowance)
        return None if word is None else self._decoded(case, sets.point(tracks, word))

    def _sorted(self, names: Sequence[str], body: Expr) -> tuple[list[str], Expr]:
        """Rename those unknowns that are exponents."""
        renamed = exponent_names(self.sets.numeration, names, body)
        body = substitute(body, {old: var(new) for old, new in renamed.items()})
        return [renamed.get(name, name) for name in names], body

    def automaton(self, condition: Expr) -> Automaton:
        """Return the solutions; an unknown that does not matter may have no track."""
        if not isinstance(condition, Term):
            return self.sets.constant(bool(condition))
        if (found := self._done.get(condition)) is None:
            try:
                self._make_room(found := self._build(condition))
            except RecursionError:  # some terms of an exponent unfold without end
                raise NotAutomaticError("an exponent is mixed with other numbers") from None
            self._done[condition] = found
        return found

    def _make_room(self, *automata: Automaton) -> None:
        if self._remembered > MAX_REMEMBERED:
            self._done, self._relations, self._projections, self._remembered = {}, {}, {}, 0
            self._completers = {}
        self._remembered += sum(len(it.letters) for it in automata)

    def _build(self, term: Term) -> Automaton:
        match term.op:
            case "and":
                return self._joined(map(self.automaton, term.args))
            case "or":
                return self._united(map(self.automaton, term.args))
            case "not":
                return self.sets.complement(self.automaton(term.args[0]))
            case "exists":
                return self._quantified(term.args[0], term.data[0], term.data[1:])
        if (simpler := simplified(term)) != term:
            return self.automaton(simpler)
        reduced = self._atoms.reduce(term)
        return reduced if isinstance(reduced, Automaton) else self.automaton(reduced)

    def _united(self, automata: Iterable[Automaton]) -> Automaton:
        return reduce(self.sets.either, automata, self.sets.constant(False))

    def _joined(self, factors: Iterable[Automaton]) -> Automaton:
        """Intersect from the thinnest set on, taking on new tracks as late as possible."""
        left = sorted(factors, key=lambda it: len(it.letters) / it.size / it.alphabet)
        joined = left.pop(0) if left else self.sets.constant(True)
        while left and not joined.is_empty:
            nearest = min(left, key=lambda it: len({*it.tracks} - {*joined.tracks}))
            left.remove(nearest)
            joined = self.sets.both(joined, nearest)
        return joined

    def _factors(self, case: Case) -> list[Automaton]:
        exponents = (markers(self.sets, n, step_of(n)) for n in case.bound if step_of(n))
        return [*map(self.automaton, conjuncts(case.condition)), *exponents]

    def _quantified(self, body: Expr, count: int, names: tuple[str, ...]) -> Automaton:
        if count > 1:
            return self.sets.project(self.automaton(body), names, count)
        planned = cases(*self._sorted(names, body))
        return self._united(self._eliminated(self._factors(c), set(c.bound)) for c in planned)

    def _eliminated(self, factors: list[Automaton], bound: set[str]) -> Automaton:
        """Project each unknown out of just the factors that read it, the cheapest first."""

        def reach(name: str) -> set[str]:
            return {track for it in factors if name in it.tracks for track in it.tracks}

        while bound := {track for it in factors for track in it.tracks} & bound:
            tracks = min(map(reach, sorted(bound)), key=len)
            taken = [it for it in factors if {*it.tracks} <= tracks and bound & {*it.tracks}]
            factors = [it for it in factors if it not in taken]
            finished = bound.difference(*(it.tracks for it in factors))
            factors.append(self._projected(taken, finished))
        return self._joined(factors)

    def _projected(self, factors: list[Automaton], names: set[str]) -> Automaton:
        """Remember the result for the same automata, joined alike, under any names."""
        tracks = list(dict.fromkeys(track for it in factors for track in it.tracks))
        kept = [track for track in tracks if track not in names]
        shape = [(id(it.targets), *map(tracks.index, it.tracks)) for it in factors]
        if (key := (*shape, tuple(map(tracks.index, kept)))) not in self._projections:
            found = self.sets.project(self._joined(factors), names)
            self._make_room(found := self.sets.widened(found, kept))
            self._projections[key] = found, factors  # held, so that their ids stay theirs
        return self._projections[key][0].named(kept)


def _quantifier(part: Expr) -> Term | None:
    """Return the plain `exists` that a condition states or denies."""
    inner = part.args[0] if isinstance(part, Term) and part.op == "not" else part
    if isinstance(inner, Term) and inner.op == "exists" and inner.data[0] == 1:
        return inner
    return None


def _relaxed(condition: Expr) -> Expr:
    """Return a weaker condition that compares no number with a shifted one.

    No automaton can do that, but it is often enough to know that a shift does not enlarge.
    """
    if not isinstance(condition, Term):
        return condition
    if condition.op in ("and", "or"):
        return (all_of if condition.op == "and" else any_of)(map(_relaxed, condition.args))
    for shift in filter(is_shift, free_subterms(condition)):
        whole, power = shift.args
        assert isinstance(power, Term)
        factor, exponent = power.args
        loose = replace(condition, {shift: (stand_in := var(name := fresh()))})
        is_simple = isinstance(factor, int) and factor > 1 and all(map(is_natural, power.args))
        if is_simple and is_natural(whole) and names_in(loose) != {name}:
            fact = choose(eq(exponent), eq(stand_in, whole), ge(whole, mul(stand_in, factor)))
            return exists([name], all_of((fact, loose)))
    return condition
