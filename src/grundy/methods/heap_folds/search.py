"""Games with any number of piles: finding a proof in totals, and playing by it."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from grundy.automata.decider import decider_for
from grundy.automata.numeration import BINARY
from grundy.kernel.arguments.heap_folds.heap_obligations import (
    Step,
    misstated,
    uniform_shares,
    uniform_ways,
)
from grundy.kernel.arguments.heap_folds.heap_proof import HeapProof, View, Viewed
from grundy.kernel.deciders import decide
from grundy.lift.statements import Statement
from grundy.limits.budget import Budget
from grundy.logic.arrays import holds, values
from grundy.logic.conditions import all_of
from grundy.logic.evaluation import Point, evaluate
from grundy.logic.substitution import substitute
from grundy.logic.terms import Expr, var
from grundy.methods.heap_folds.completion import completed, pile_tests
from grundy.methods.heap_folds.fold_guesses import PileTable, patterns_in_totals, total_of
from grundy.methods.heap_folds.pile_claims import stated_as
from grundy.model.ir import Fault
from grundy.model.views.heaps import PILE, HeapMove, HeapRules
from grundy.prover.oracle import NoProofError
from grundy.results.outcome import Outcome
from grundy.rules.states import Option, State
from grundy.solver.tabulator import Tabulator

__all__ = ["heap_move", "pile_tables", "prove_heaps"]


def pile_tables(tabulator: Tabulator, rules: HeapRules) -> list[PileTable]:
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


def prove_heaps(
    tabulator: Tabulator, rules: HeapRules, claim: Statement | None, budget: Budget
) -> HeapProof:
    """Try the claim and the patterns that fit the states solved so far, or raise NoProofError."""
    game, ir = tabulator.problem.game, rules.ir
    failure = NoProofError("no short formula in a few totals of the piles fits the table")
    claimed = claim.in_totals if claim else None
    guesses = patterns_in_totals(pile_tables(tabulator, rules), pile_tests(rules), budget)
    is_plain = claimed is not None and len(ir.modes) == 1 and not ir.initial and not game.wheres
    for totals, patterns in itertools.chain(
        [(claimed[1], claimed[0][:1])] if claimed and is_plain else (), guesses
    ):
        wins = substitute(patterns[0], ir.initial)
        draft = HeapProof(
            game.name,
            game.constants_text,
            rules,
            View((), ()),
            True,
            totals,
            tuple(patterns),
            0,
            {},
            wins,
        )
        try:
            stated = stated_as(draft, claim, tabulator.problem.wheres)
            proof = completed(replace(draft, totals=stated.totals), budget)
            stated = replace(proof, wins=stated.wins, starts=stated.starts)
            is_claimed = claimed is not None and decide(misstated(stated), budget) is None
            return replace(stated, is_claimed=True) if is_claimed else proof
        except NoProofError as error:
            failure = error
    raise failure


class _Piles:
    """Real piles, kept as their different sizes and how many there are of each."""

    def __init__(self, view: View, piles: Sequence[int]) -> None:
        counted = Counter(piles)
        is_small = sum(piles) < 1 << 50
        self.view = view
        self.sizes = np.array([*counted, 1], dtype=np.int64 if is_small else object)
        self.counts = np.array([*counted.values(), 0], dtype=np.int64)

    def seen(self) -> tuple[int, ...]:
        return tuple(int(total_of(it, self.sizes, self.counts[None])[0]) for it in self.view.totals)

    def picks(self, count: int) -> Iterator[list[int]]:
        """Yield piles that the proof may use; meanwhile they are taken out."""
        if count == 0:
            yield []
            return
        for i, ((kind, (term,)), whole) in enumerate(
            zip(self.view.totals, self.seen(), strict=True)
        ):
            if whole and (i < len(self.view.classes) or kind != "sum"):
                own = values(term, {PILE: self.sizes})
                fits = (
                    own > 0
                    if kind == "sum"
                    else own ^ whole < own
                    if kind == "xor"
                    else own == whole
                )
                place = int((fits.astype(bool) & (self.counts > 0)).argmax())
                self.counts[place] -= 1
                yield from ([int(self.sizes[place]), *others] for others in self.picks(count - 1))
                self.counts[place] += 1

    def listed(self, ways: Sequence[int]) -> tuple[list[int], list[int]]:
        """Return the piles, and for each the way of its class."""
        chosen = sum(
            way * holds(sizes, {PILE: self.sizes})
            for way, sizes in zip(ways, self.view.classes, strict=True)
        )
        return np.repeat(self.sizes, self.counts).tolist(), np.repeat(chosen, self.counts).tolist()


def heap_move(
    proof: HeapProof, state: State, budget: Budget
) -> tuple[Outcome, Option | None] | None:
    """Return the outcome and a winning move, or None if the proof does not cover the state."""
    view, rules, piles = proof.view, proof.rules, _Piles(proof.view, state[0])
    if (place := rules.ir.locate(state)) is None:
        return None
    mode, extras = place[0], {name: place[1][name] for name in rules.ir.initial}
    if min(extras.values(), default=0) < 0:
        return None
    whole = piles.seen()
    totals = {name: evaluate(view.total(whole, it), {}) for name, it in proof.totals.items()}
    if not evaluate(proof.modes[mode], totals | extras):
        return Outcome.LOSS, None
    for it in (it for it in rules.moves[mode] if not isinstance(it.move.target, Fault)):
        for picked in piles.picks(it.picks):
            rest = piles.seen()
            for order, ways in itertools.product(
                itertools.permutations(picked), uniform_ways(view, it)
            ):
                if (point := _winning(proof, it, order, rest, ways, extras, budget)) is not None:
                    option = rules.option(it, point, *piles.listed(ways))
                    assert not isinstance(option, Fault)
                    return Outcome.WIN, option
    return Outcome.WIN, None


def _winning(
    proof: HeapProof,
    it: HeapMove,
    picks: Sequence[int],
    rest: Sequence[int],
    ways: Sequence[int],
    extras: Point,
    budget: Budget,
) -> Point | None:
    """Return the values of all that a move sees, if some counters make it win."""

    def step(picks: Sequence[Expr], rest: Viewed) -> Step:
        return Step(proof, it, picks, rest, uniform_shares(it, rest, ways))

    known = {
        name: evaluate(value, {}) for name, value in step(picks, tuple(rest)).values.items()
    } | dict(extras)
    unknowns = [var(f"_loop_given{i}") for i in range(len(picks))], proof.view.unknowns()
    given = dict(zip(map(str, itertools.chain(*unknowns)), (*picks, *rest), strict=True))
    given.update(extras)
    general = step(*unknowns)
    goal = all_of((general.is_legal, general.leaves(Outcome.LOSS)))
    if not it.move.loops:
        return known if evaluate(goal, given) else None
    found = decider_for(BINARY, budget).solve(goal, given)
    return None if found is None else {**{k: 0 for k, _ in it.move.loops}, **found, **known}
