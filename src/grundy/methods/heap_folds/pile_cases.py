"""A strategy for any number of piles, as a list of cases in the totals.

The certificate only says that some move on piles that must exist wins. Here small positions suggest
a test for each such move, and a case is kept only when it is proved for all collections: in a won
position where no earlier case applies, its piles exist, and its move is legal and leaves a loss
whichever of them are picked. The list is returned only when it is proved to cover every win.
"""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from grundy.kernel.arguments.heap_folds.heap_obligations import Step, uniform_ways, wins_in
from grundy.kernel.arguments.heap_folds.heap_proof import HeapProof, Summarised, Summary
from grundy.logic.arithmetic import add, sub
from grundy.logic.conditions import all_of, eq, ge, gt, negate
from grundy.logic.evaluation import Point, evaluate
from grundy.logic.quantifiers import exists
from grundy.logic.substitution import substitute
from grundy.logic.terms import Expr, var
from grundy.methods.heap_folds.pile_samples import (
    bits,
    holds_for_some,
    merit,
    positions,
    tests_on,
    total_over,
)
from grundy.model.ir import Fault
from grundy.model.views.heaps import PILE, Fold, HeapMove, at_pile, pick
from grundy.prose.reasoner import UNDECIDED, Reasoner
from grundy.results.outcome import Outcome

__all__ = ["Action", "PileCase", "actions_of", "is_ordered", "pile_cases", "step_of"]

MAX_ACTIONS = 120
MAX_TRIES = 60
MAX_TESTS = 3
WIDTH = 6


class Action(NamedTuple):
    """Pick a pile for each of `kinds`, which number the view's totals, and make a move.

    Of two picks in a row from one class, the second is no smaller. Each other pile changes in the
    way of its class. Without `counters`, some choice of them serves.
    """

    it: HeapMove
    kinds: tuple[int, ...]
    order: tuple[int, ...]  # the place in `kinds` of each of the move's picks
    ways: tuple[int, ...]
    counters: tuple[Expr, ...] | None


class PileCase(NamedTuple):
    when: Expr
    action: Action


def is_ordered(summary: Summary, kinds: Sequence[int], place: int) -> bool:
    return place > 0 and kinds[place - 1] == kinds[place] < len(summary.classes)


def step_of(proof: HeapProof, action: Action, picks: Sequence[Expr], rest: Summarised) -> Step:
    ways = range(len(action.it.changes))
    shares = [
        [n if w == way else 0 for w in ways] for n, way in zip(rest, action.ways, strict=False)
    ]
    return Step(proof, action.it, [picks[i] for i in action.order], rest, shares)


def actions_of(proof: HeapProof, mode: int) -> Iterator[Action]:
    """Yield the moves that the certificate relies on, with their counters open."""
    summary = proof.summary
    usable = [
        i for i, it in enumerate(summary.folds) if i < len(summary.classes) or it.kind != "sum"
    ]
    for it in (it for it in proof.rules.moves[mode] if not isinstance(it.move.target, Fault)):
        for kinds in itertools.product(usable, repeat=it.picks):
            is_plain = len({kind for kind in kinds if kind < len(summary.classes)}) == len(kinds)
            orders = [*itertools.permutations(range(it.picks))][: 1 if is_plain else None]
            for order, ways in itertools.product(orders, uniform_ways(summary, it)):
                yield Action(it, kinds, order, ways, None if it.move.loops else ())


def _with_counters(proof: HeapProof, action: Action) -> Iterator[Action]:
    """Yield the action with some likely amounts, in the picks and the view of the other piles."""
    if len(loops := action.it.move.loops) == 1:
        rest, picks = proof.summary.unknowns(), [var(pick(i)) for i in range(len(action.kinds))]
        turns = substitute(loops[0].turns, step_of(proof, action, picks, rest).values)
        xors = [own for own, it in zip(rest, proof.summary.folds, strict=True) if it.kind == "xor"]
        for amount in (0, 1, *xors):
            for counter in (amount, sub(sub(turns, 1), amount)):
                yield action._replace(counters=(counter,))
    yield action


def _fits(kind: str, own: int, whole: int) -> bool:
    """Tell whether a pile that adds `own` to a total is one that the total vouches for."""
    return own > 0 and (kind == "sum" or (own ^ whole < own if kind == "xor" else own == whole))


class _Finder:
    """Tests are in the `named` totals and the extra state. Sets of samples are bits of an int."""

    def __init__(
        self, proof: HeapProof, mode: int, named: Mapping[str, Fold], reasoner: Reasoner
    ) -> None:
        self.proof, self.summary, self.named, self.reasoner = proof, proof.summary, named, reasoner
        self.rest = self.summary.unknowns()
        names = {self.summary.fold(self.rest, it): var(name) for name, it in named.items()}
        self.wins = wins_in(
            proof, proof.modes[mode], lambda it: names[self.summary.fold(self.rest, it)]
        )
        counts = [names[count] for count in self.rest[: len(self.summary.classes)]]
        self.tests = tests_on(self.wins, [*map(var, (*named, *proof.rules.ir.initial))])
        self.nonempty = not proof.rules.ir.misere or ge(add(*counts), 1)
        self.samples = [
            (piles, point)
            for piles, extras in positions(proof)
            if evaluate(self.wins, point := {**self._totals(piles), **extras})
            and evaluate(self.nonempty, point)
        ]
        self.bits = {
            it: bits(evaluate(it, point) for _, point in self.samples) for it in self.tests
        }

    def _totals(self, piles: tuple[int, ...]) -> Point:
        return {name: total_over(it, piles) for name, it in self.named.items()}

    def _goal(self, action: Action) -> Expr:
        """Return the condition, on the picks and the view of the rest, that the action wins."""
        picks = [var(pick(i)) for i in range(len(action.kinds))]
        step = step_of(self.proof, action, picks, self.rest)
        goal = all_of((step.is_legal, step.leaves(Outcome.LOSS)))
        names = [name for name, _ in action.it.move.loops]
        if action.counters is None:
            return exists(names, goal)
        counters = dict(zip(names, action.counters, strict=True))
        return substitute(goal, counters)

    def _picked(self, kinds: Sequence[int], piles: tuple[int, ...]) -> Iterator[Point | None]:
        """Yield the picks and the view of the rest for each way to pick; None if there is none."""
        pending: list[tuple[list[int], tuple[int, ...]]] = [([], piles)]
        for picks, left in pending:
            if len(picks) == len(kinds):
                seen = (total_over(it, left) for it in self.summary.folds)
                yield dict(zip(map(str, self.rest), seen, strict=True)) | {
                    pick(i): size for i, size in enumerate(picks)
                }
                continue
            fold = self.summary.folds[kinds[len(picks)]]
            whole, own = total_over(fold, left), partial(at_pile, fold.terms[0])
            fits = [size for size in {*left} if _fits(fold.kind, own(size), whole)]
            if not fits:
                yield None
            least = picks[-1] if is_ordered(self.summary, kinds, len(picks)) else 0
            for size in (size for size in fits if size >= least):
                place = left.index(size)
                pending.append(([*picks, size], left[:place] + left[place + 1 :]))

    def _served(self, actions: Sequence[Action]) -> list[int]:
        ways = {
            kinds: [[*self._picked(kinds, piles)] for piles, _ in self.samples]
            for kinds in dict.fromkeys(action.kinds for action in actions)
        }
        found = []
        for action in actions:
            self.reasoner.budget.check()
            wins = partial(holds_for_some, self._goal(action))
            pairs = zip(ways[action.kinds], self.samples, strict=True)
            found.append(
                bits(all(it and wins({**at, **it}) for it in own) for own, (_, at) in pairs)
            )
        return found

    def _seen(self, condition: Expr, summarised: Summarised) -> Expr:
        folds = {name: self.summary.fold(summarised, it) for name, it in self.named.items()}
        return substitute(condition, folds)

    def _known(self, condition: Expr, kinds: Sequence[int]) -> Expr:
        """Return what holds of picks and a rest that together are won and meet `condition`."""
        summarised, known = self.rest, [self.proof.facts]
        for i, kind in reversed([*enumerate(kinds)]):
            size, (how, (term,)) = var(pick(i)), self.summary.folds[kind]
            own, more = substitute(term, {PILE: size}), self.summary.plus(summarised, size)
            fits = {"sum": True, "xor": gt(own, summarised[kind])}.get(how, eq(own, more[kind]))
            known += [ge(size, 1), ge(own, 1), fits]
            summarised = more
        return all_of(
            (*known, self._seen(all_of((self.wins, self.nonempty, condition)), summarised))
        )

    def _is_proved(self, condition: Expr, action: Action) -> bool:
        kinds = action.kinds
        rising = all_of(
            ge(var(pick(i)), var(pick(i - 1)))
            for i in range(len(kinds))
            if is_ordered(self.summary, kinds, i)
        )
        violations = [
            *((self._known(condition, kinds[:i]), eq(self.rest[k])) for i, k in enumerate(kinds)),
            (self._known(condition, kinds), rising, negate(self._goal(action))),
        ]
        with suppress(*UNDECIDED):
            return all(self.reasoner.find(*violation) is None for violation in violations)
        self.reasoner.budget.check()
        return False

    def _guesses(self, left: int, good: int) -> Iterator[tuple[tuple[Expr, ...], int]]:
        """Yield short conjunctions that, among the samples `left`, hold only of `good` ones."""
        beam: list[tuple[tuple[Expr, ...], int]] = [((), left)]
        for depth in range(MAX_TESTS + 1):
            yield from (it for it in beam if not it[1] & ~good)
            longer: dict[int, list[tuple[Expr, ...]]] = {}
            for tests, met in (it for it in beam if it[1] & ~good and depth < MAX_TESTS):
                for test in self.tests:
                    if (both := met & self.bits[test]) & good and both != met:
                        longer.setdefault(both, []).append((*tests, test))
            ranked = sorted(longer, key=lambda it: -merit(it, good))
            pure = [it for it in ranked if not it & ~good][:2]
            impure = [it for it in ranked if it & ~good][:WIDTH]
            beam = [(tests, it) for it in pure for tests in longer[it][:2]]
            beam += [(longer[it][0], it) for it in impure]

    def cases(self, actions: Sequence[Action]) -> list[PileCase] | None:
        served, left = self._served(actions), (1 << len(self.samples)) - 1
        found: list[PileCase] = []
        tries = iter(range(MAX_TRIES))
        while left:
            guesses = [
                (tests, met, action)
                for action, good in zip(actions, served, strict=True)
                if good & left
                for tests, met in self._guesses(left, good)
            ]
            # A named amount is worth more than a wide case.
            guesses.sort(
                key=lambda it: (it[2].counters is None, -it[1].bit_count() / (4 + len(it[0])))
            )
            earlier = all_of(negate(case.when) for case in found)
            for (tests, met, action), _ in zip(guesses, tries, strict=False):
                if self._is_proved(all_of((earlier, *tests)), action):
                    found.append(PileCase(all_of(tests), action))
                    left &= ~met
                    break
            else:
                return None
        uncovered = self._known(all_of(negate(case.when) for case in found), ())
        return found if self.reasoner.find(uncovered) is None else None


def pile_cases(
    proof: HeapProof, mode: int, named: Mapping[str, Fold], reasoner: Reasoner
) -> list[PileCase] | None:
    """Return cases of which the first that applies wins, or None. Raises one of UNDECIDED."""
    actions = (one for it in actions_of(proof, mode) for one in _with_counters(proof, it))
    return _Finder(proof, mode, named, reasoner).cases([*itertools.islice(actions, MAX_ACTIONS)])
