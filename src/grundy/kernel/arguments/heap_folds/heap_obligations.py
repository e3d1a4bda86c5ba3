"""The obligations of a proof about any number of piles."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from grundy.automata.elimination import fresh
from grundy.errors import TooLargeError
from grundy.kernel.arguments.heap_folds.heap_proof import (
    HeapProof,
    NotCountedError,
    Summarised,
    Summary,
    some_pile,
)
from grundy.logic.arithmetic import add, ite, mul, sub
from grundy.logic.conditions import all_of, any_of, differ, eq, ge, gt, negate
from grundy.logic.quantifiers import exists
from grundy.logic.substitution import substitute
from grundy.logic.terms import Expr, names_in, var
from grundy.model.folds import combined
from grundy.model.ir import Fault, Goto
from grundy.model.views.heaps import PILE, Fold, HeapMove, at_pile, of_pile, pick, tally
from grundy.results.outcome import Outcome
from grundy.rules.vocabulary import LEFT_BY

__all__ = [
    "Step",
    "fact_violations",
    "misstated",
    "pattern_violations",
    "progress_violations",
    "uniform_shares",
    "uniform_ways",
    "wins_in",
]

MAX_UNIFORM = 512
Shares = Sequence[Sequence[Expr]]


def _known(summary: Summary, facts: Expr, summarised: Summarised) -> Expr:
    values = dict(zip(map(str, summary.unknowns()), summarised, strict=True))
    return all_of((*map(ge, summarised), substitute(facts, values)))


def fact_violations(summary: Summary, facts: Expr, fact: Expr) -> list[Expr]:
    """Return where `fact` fails for no piles, or for one pile more than `facts` holds of."""
    rest, size = summary.unknowns(), var(PILE)
    after = substitute(fact, dict(zip(map(str, rest), summary.plus(rest, size), strict=True)))
    return [
        negate(_known(summary, fact, (0,) * len(rest))),
        all_of((_known(summary, facts, rest), ge(size, 1), negate(after))),
    ]


def wins_in(proof: HeapProof, condition: Expr, fold: Callable[[Fold], Expr]) -> Expr:
    names = names_in(condition)
    return substitute(
        condition, {name: fold(it) for name, it in proof.folds.items() if name in names}
    )


def misstated(proof: HeapProof) -> Expr:
    summary, proved = proof.summary, substitute(proof.modes[0], proof.rules.ir.initial)
    violation = all_of((proof.starts, differ(proof.wins, proved)))
    whole = summary.unknowns()
    return all_of(
        (
            _known(summary, proof.facts, whole),
            wins_in(proof, violation, lambda it: summary.fold(whole, it)),
        )
    )


class Step:
    """One move from picked piles and a rest, whose piles change by `shares`."""

    def __init__(
        self,
        proof: HeapProof,
        it: HeapMove,
        picks: Sequence[Expr],
        rest: Summarised,
        shares: Shares,
    ) -> None:
        self.proof, self.it, self.rest, self.shares = proof, it, rest, shares
        self.values = {pick(i): size for i, size in enumerate(picks)}
        self.values |= {
            tally(i): proof.summary.fold(rest, fold, shares) for i, fold in enumerate(it.tallies)
        }
        self.is_legal = substitute(it.move.is_legal, self.values)
        self.added = [substitute(term, self.values) for term in it.added]

    def of_changed(self, fold: Fold) -> Fold:
        kind, (term,) = fold
        each = (
            combined(kind, [term if size == var(PILE) else of_pile(term, size) for size in way])
            for way in self.it.changes
        )
        return Fold(kind, tuple(each))

    def after(self, fold: Fold) -> Expr:
        others = self.proof.summary.fold(self.rest, self.of_changed(fold), self.shares)
        return combined(fold.kind, [others, *(of_pile(fold.terms[0], size) for size in self.added)])

    @property
    def extras(self) -> dict[str, Expr]:
        target = self.it.move.target
        assert isinstance(target, Goto)
        return {
            name: substitute(value, self.values)
            for name, value in zip(self.proof.rules.ir.initial, target.values[1:], strict=True)
        }

    def leaves(self, outcome: Outcome) -> Expr:
        if not isinstance(target := self.it.move.target, Goto):
            return LEFT_BY.get(target) is outcome
        pattern = self.proof.modes[target.mode]
        folds = {
            name: self.after(it)
            for name, it in self.proof.folds.items()
            if name in names_in(pattern)
        }
        wins = substitute(pattern, folds | self.extras)
        return wins if outcome is Outcome.WIN else negate(wins)

    @property
    def fails(self) -> Expr:
        if not isinstance(self.it.move.target, Goto):
            return isinstance(self.it.move.target, Fault)
        negatives = tuple(
            add(*(ite(gt(0, size), 1, 0) for size in way if size != var(PILE)))
            for way in self.it.changes
        )
        count = self.proof.summary.fold(self.rest, Fold("sum", negatives), self.shares)
        return any_of(
            (ge(count, 1), *(gt(0, term) for term in (*self.added, *self.extras.values())))
        )

    @property
    def rise(self) -> Expr:
        """A bound on how much the rank rises."""
        proof, picks = self.proof, [self.values[pick(i)] for i in range(self.it.picks)]
        changed = self.of_changed(Fold("sum", (proof.rank,))).terms
        bounds = [
            mul(share, _most(sizes, sub(term, proof.rank)))
            for sizes, row in zip(proof.summary.classes, self.shares, strict=True)
            for share, term in zip(row, changed, strict=True)
        ]
        extras = (
            mul(sub(self.extras[name], var(name)), weight) for name, weight in proof.weights.items()
        )
        gone = add(*(of_pile(proof.rank, size) for size in picks))
        return sub(add(*bounds, *extras, *(of_pile(proof.rank, size) for size in self.added)), gone)


def _most(sizes: Expr, term: Expr) -> int:
    most = at_pile(term, some_pile(sizes) or 1)
    for _ in range(16):
        if (size := some_pile(all_of((sizes, gt(term, most))))) is None:
            return most
        most = at_pile(term, size)
    raise NotCountedError("the rank of a pile can rise by any amount")


def _any_step(proof: HeapProof, it: HeapMove) -> tuple[Step, Summarised, Expr]:
    """Return a move from any piles, the summary of all of them, and what is known of them."""
    summary, picks = proof.summary, [var(fresh()) for _ in range(it.picks)]
    rest = whole = summary.unknowns(fresh())
    free = [[var(fresh()) for _ in it.changes[1:]] for _ in summary.classes]
    shares = [[sub(count, add(*row)), *row] for count, row in zip(rest, free, strict=False)]
    for size in picks:
        whole = summary.plus(whole, size)
    step, extras = Step(proof, it, picks, rest, shares), map(var, proof.rules.ir.initial)
    naturals = (
        *(share for row in shares for share in row),
        *extras,
        *(sub(size, 1) for size in picks),
    )
    return (
        step,
        whole,
        all_of((_known(summary, proof.facts, rest), *map(ge, naturals), step.is_legal)),
    )


def progress_violations(proof: HeapProof) -> Iterator[tuple[str, Expr]]:
    ir = proof.rules.ir
    for mode, it in ((i, it) for i, moves in enumerate(proof.rules.moves) for it in moves):
        step, _, known = _any_step(proof, it)
        yield "no-error", all_of((known, step.fails))
        if isinstance(it.move.target, Goto):
            # A pass may keep the rank, since the next move is no pass.
            may_keep = ir.is_pass(mode) and not ir.is_pass(it.move.target.mode)
            yield "ranked", all_of((known, ge(step.rise, int(may_keep))))


def pattern_violations(proof: HeapProof) -> Iterator[tuple[str, Expr]]:
    summary, ir, whole = proof.summary, proof.rules.ir, proof.summary.unknowns()
    known = all_of((_known(summary, proof.facts, whole), *(ge(var(name)) for name in ir.initial)))
    for pattern, moves in zip(proof.modes, proof.rules.moves, strict=True):

        def wins(summarised: Summarised, pattern: Expr = pattern) -> Expr:
            return wins_in(proof, pattern, partial(summary.fold, summarised))

        unserved = all_of(_all_fail(proof, moves, lambda step: step.leaves(Outcome.LOSS)))
        for it in moves:
            step, seen, is_move = _any_step(proof, it)
            yield (
                "loss-options",
                all_of((is_move, negate(wins(seen)), negate(step.leaves(Outcome.WIN)))),
            )
            if ir.misere:  # having no move at all wins too
                is_here = all_of((is_move, *map(eq, whole, seen)))
                is_here = exists(sorted(names_in(is_here) - names_in(known)), is_here)
                yield "misere-win-served", all_of((known, wins(whole), is_here, unserved))
        if ir.misere:
            yield (
                "misere-loss-served",
                all_of((known, negate(wins(whole)), *_all_fail(proof, moves, lambda _: True))),
            )
        else:
            yield "win-served", all_of((known, wins(whole), unserved))


def uniform_ways(summary: Summary, it: HeapMove) -> Iterator[tuple[int, ...]]:
    """Yield a way of changing for each class."""
    if len(it.changes) ** len(summary.classes) > MAX_UNIFORM:
        raise TooLargeError("there are too many ways to change the piles")
    return itertools.product(range(len(it.changes)), repeat=len(summary.classes))


def uniform_shares(it: HeapMove, rest: Summarised, ways: Sequence[int]) -> Shares:
    """Return the shares in which all the piles of each class change in that class's way."""
    return [
        [count if w == way else 0 for w in range(len(it.changes))]
        for count, way in zip(rest, ways, strict=False)
    ]


def _all_fail(
    proof: HeapProof, moves: Sequence[HeapMove], serves: Callable[[Step], Expr]
) -> Iterator[Expr]:
    """Yield, for each way to pick piles that must exist, the condition that it may not serve."""
    summary = proof.summary

    def served(picks: list[Expr], rest: Summarised) -> Iterator[Expr]:
        for it in (
            it for it in moves if it.picks == len(picks) and not isinstance(it.move.target, Fault)
        ):
            for order, ways in itertools.product(
                itertools.permutations(picks), uniform_ways(summary, it)
            ):
                step = Step(proof, it, order, rest, uniform_shares(it, rest, ways))
                yield exists((k for k, _ in it.move.loops), all_of((step.is_legal, serves(step))))

    def fails(kinds: Sequence[int], picks: list[Expr], summarised: Summarised) -> Expr:
        if not kinds:
            return negate(any_of(served(picks, summarised)))
        size, rest, is_so, names = _taken(summary, kinds[0], summarised)
        further = all_of(
            (is_so, _known(summary, proof.facts, rest), fails(kinds[1:], [*picks, size], rest))
        )
        return any_of((eq(summarised[kinds[0]]), exists(names, further)))

    kinds = [
        i for i, fold in enumerate(summary.folds) if i < len(summary.classes) or fold.kind != "sum"
    ]
    for count in sorted({it.picks for it in moves}):
        yield from (
            fails(chosen, [], summary.unknowns())
            for chosen in itertools.product(kinds, repeat=count)
        )


def _taken(
    summary: Summary, kind: int, summarised: Summarised
) -> tuple[Expr, Summarised, Expr, list[str]]:
    """Take out a pile that exists if fold number `kind` is positive.

    Returns its size, the summary of the rest, what ties them to `viewed`, and the new unknowns.
    """
    size, rest = var(fresh()), []
    names, ties = [size.key], [ge(size, 1)]
    for i, ((how, (term,)), whole) in enumerate(zip(summary.folds, summarised, strict=True)):
        own = substitute(term, {PILE: size})
        if max(i, kind) < len(summary.classes):
            rest.append(sub(whole, int(i == kind)))
            ties.append(i != kind or substitute(summary.classes[i], {PILE: size}))
        elif how == "sum":
            rest.append(sub(whole, own))
        else:
            names.append(fresh())
            rest.append(var(names[-1]))
            ties.append(eq(whole, combined(how, [rest[-1], own])))
            ties.append(i != kind or (gt(own, rest[-1]) if how == "xor" else eq(own, whole)))
    return size, tuple(rest), all_of(ties), names
