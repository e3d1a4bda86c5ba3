"""Details at a position: its nim-value, all the winning moves, and the length of best play."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial

from grundy.automata.decider import decider_for
from grundy.automata.numeration import BINARY
from grundy.engine.exact_search import searched
from grundy.engine.moves_text import action_text, change_text, move_value, ways_to_choose
from grundy.engine.positions import TOO_MUCH, noting, proved_move
from grundy.engine.side_by_side import after_move
from grundy.engine.value_lookup import looked_up
from grundy.errors import TooLargeError
from grundy.kernel.arguments.nim_values.mex import has_option_of
from grundy.kernel.arguments.nim_values.value_proof import VALUE, ValueProof
from grundy.kernel.arguments.outcomes.equations import leads_to
from grundy.kernel.arguments.outcomes.outcome_proof import AUTOMATA, PRODUCTS, Proof
from grundy.kernel.certificate import AnyProof
from grundy.limits.budget import Budget
from grundy.logic.arithmetic import operation
from grundy.logic.conditions import all_of, ge
from grundy.logic.evaluation import Point, evaluate
from grundy.logic.substitution import substitute
from grundy.logic.terms import Expr, names_in, span, var
from grundy.methods.nim_values.play import proved_value, values_of_piles
from grundy.model.ir import Fault, Move, parts_of
from grundy.model.views.heaps import gathered
from grundy.model.views.pile_sum import ONE_PILE
from grundy.prover.oracle import Oracle
from grundy.results.answer import Answer
from grundy.results.outcome import Outcome
from grundy.rules.runner import MAX_OPTIONS
from grundy.rules.states import LEFT_BY, Option, State
from grundy.rules.vocabulary import End, Sum
from grundy.solver.lengths import length_of
from grundy.solver.tabulator import Tabulator
from grundy.solver.timed import HUGE, SETBACKS, why_not
from grundy.solver.turns import measure

__all__ = ["with_length", "with_moves", "with_value"]

MAX_LISTED = 1_000
MAX_LISTED_NUMBERS = 1_000_000
FEW_CHOICES = 2_000
FINDING_SHARE = 0.6  # the rest is for spelling the moves


Found = tuple[object, int, Callable[[], Option]]
"""A winning option: what tells it from the others, its ways among equal piles, and its maker."""


def with_value(tabulator: Tabulator, answer: Answer, at: State | Sum, budget: Budget) -> Answer:
    """Add the exact nim-value to an answer that was found by search, or say why there is none."""
    if answer.value is not None or isinstance(at, Sum):
        return answer
    runner, reference, _ = tabulator.asked
    calls = runner.calls
    try:
        with runner.turn(budget, measure(runner.game, at)):
            known = looked_up(tabulator.problem, [at], budget)
            value = known[0] if known else reference.sums.values.of([at], budget)
    except SETBACKS as error:
        return noting(answer, f"no nim-value: {why_not(error, runner.calls - calls)}")
    if value is None:
        return noting(answer, "no nim-value: play may not end, or is very long")
    return replace(answer, value=value)


def with_length(tabulator: Tabulator, answer: Answer, at: State | Sum, budget: Budget) -> Answer:
    answer = replace(answer, _has_length=True)
    if answer.outcome not in (Outcome.WIN, Outcome.LOSS):
        return answer
    runner, reference, _ = tabulator.asked
    size = measure(runner.game, at)
    allowed = budget.within(2 if size.total > HUGE else None)
    try:
        with runner.turn(allowed, size):
            root = reference.sums.normal(at.parts) if isinstance(at, Sum) else at
            return replace(answer, length=length_of(reference, root, allowed))
    except TOO_MUCH:
        return noting(answer, "too large to measure the length of play")


def with_moves(
    tabulator: Tabulator,
    proof: AnyProof | None,
    answer: Answer,
    at: State | Sum,
    order: tuple[int, ...],
    budget: Budget,
) -> Answer:
    """Add the distinct options that leave the opponent lost; their count only if it is certain."""
    game, found, is_whole = tabulator.problem.game, {}, answer.outcome is not Outcome.UNKNOWN
    size = measure(game, at)
    if answer.outcome is Outcome.WIN or (is_whole and game.blocking > 1):
        finding = budget.within(FINDING_SHARE * budget.seconds)
        try:
            with tabulator.asked.runner.turn(finding, size):
                for key, ways, make in _Finder(tabulator, proof, finding).winning(at):
                    found[key] = ways, make
                    finding.check()
        except TOO_MUCH:
            is_whole, answer = False, noting(answer, "there may be more winning moves")
    most = min(MAX_LISTED, MAX_LISTED_NUMBERS // max(1, size.items))
    listed, changes = [], []
    for _, make in itertools.islice(found.values(), max(1, most)):
        listed.append(option := make())
        changes.append(change_text(game, at, option, order) or action_text(game, option))
        if budget.seconds <= 0:
            break
    if len(listed) < len(found):
        answer = noting(answer, f"of {len(found):,} winning moves, {len(listed):,} are listed")
    if not listed and not is_whole and answer.outcome is Outcome.WIN and answer.move is not None:
        return replace(answer, moves=(answer.move,), _changes=(answer.change or answer._action,))
    has_ways = is_whole and bool(game.heaps) and isinstance(at, tuple)
    return replace(
        answer,
        moves=tuple(move_value(game, option) for option in listed),
        move_count=len(found) if is_whole else None,
        ways=sum(ways for ways, _ in found.values()) if has_ways else None,
        _changes=tuple(changes),
    )


class _Finder:
    def __init__(self, tabulator: Tabulator, proof: AnyProof | None, budget: Budget) -> None:
        self.tabulator, self.proof, self.budget = tabulator, proof, budget
        self.game, self.runner = tabulator.problem.game, tabulator.asked.runner

    def winning(self, at: State | Sum) -> Iterator[Found]:
        proof, parts = self.proof, at.parts if isinstance(at, Sum) else (at,)
        if isinstance(proof, ValueProof):
            values = [proved_value(proof, part, self.budget) for part in parts]
            if None not in values:
                total = gathered("xor", filter(None, values))
                for place, value in enumerate(values):
                    for key, ways, make in self._to_value(
                        proof, parts[place], (value or 0) ^ total
                    ):
                        yield (place, key), ways, _within(at, place, make)
                return
        is_covered = isinstance(at, tuple) and proof and proved_move(proof, at, self.budget)
        if (
            isinstance(proof, Proof)
            and isinstance(at, tuple)
            and is_covered
            and not proof.ir.splits
        ):
            yield from map(self._plain(at), self._to_losses(proof, at))
            return
        for place, part in enumerate(parts):
            for option in dict.fromkeys(self.runner.options(part)):
                self.budget.tick("listing the winning moves")
                if self._is_lost(after := _within(at, place, lambda: option)()):  # noqa: B023
                    yield self._plain(at)(after)

    def _plain(self, at: State | Sum) -> Callable[[Option], Found]:
        def found(option: Option) -> Found:
            if self.game.heaps and isinstance(at, tuple) and isinstance(option, tuple):
                place = self.game.position.index(self.game.heaps[0])
                return option, ways_to_choose(at[place], option[place]), lambda: option
            return option, 1, lambda: option

        return found

    def _is_lost(self, option: Option) -> bool:
        if isinstance(option, End):
            return LEFT_BY[option] is Outcome.LOSS
        proof, tabulator, budget = self.proof, self.tabulator, self.budget
        if isinstance(option, Sum) and not option.parts:
            return not self.game.misere
        if isinstance(option, tuple) and proof and (known := proved_move(proof, option, budget)):
            return known[0] is Outcome.LOSS
        if (found := searched(tabulator, option, budget)) is None:
            raise TooLargeError("an option is too large")
        return found.outcome is Outcome.LOSS

    def _solver(self, proof: Proof | ValueProof) -> Callable[[Expr, Point], Point | None]:
        if proof.method == AUTOMATA:
            return decider_for(proof.numeration or BINARY, self.budget).solve
        oracle = Oracle(proof.ir, self.budget, has_products=proof.method == PRODUCTS)
        return lambda goal, given: oracle.solve(substitute(goal, given))

    def _to_losses(self, proof: Proof, state: State) -> Iterator[Option]:
        mode, point = proof.ir.locate(state) or (0, {})
        solve = self._solver(proof)
        for move in proof.ir.modes[mode].moves:
            goal = all_of((move.is_legal, leads_to(proof, move.target, Outcome.LOSS)))
            for choice in _solutions(move, goal, point, solve):
                if not isinstance(option := proof.ir.option(move.target, choice), Fault):
                    yield option

    def _to_value(self, proof: ValueProof, state: State, wanted: int) -> Iterator[Found]:
        if (reduction := proof.reduction) is None:
            mode, point = proof.ir.locate(state) or (0, {})
            for number, choice in self._moves_to(proof, mode, point, wanted):
                option = proof.ir.option(proof.ir.modes[mode].moves[number].target, choice)
                assert not isinstance(option, Fault)
                yield self._plain(state)(option)
            return
        own = values_of_piles(proof, piles := reduction.piles(state), self.budget)
        change, counts = gathered("xor", own) ^ wanted, Counter(piles)
        places = {pile if self.game.heaps else i: i for i, pile in enumerate(piles)}
        for name, i in places.items():
            for number, choice in self._moves_to(proof, 0, {ONE_PILE: piles[i]}, own[i] ^ change):
                parts = parts_of(proof.ir.modes[0].moves[number].target)
                left = sorted(filter(None, (evaluate(part.values[0], choice) for part in parts)))
                make = partial(reduction.option, state, i, number, choice)
                yield (name, *left), counts[piles[i]], make

    def _moves_to(
        self, proof: ValueProof, mode: int, point: Point, wanted: int
    ) -> Iterator[tuple[int, Point]]:
        ir, budget = proof.ir, self.budget
        for number, move in enumerate(ir.modes[mode].moves):
            if proof.table is None:
                goal, given = has_option_of(proof, move, var(VALUE)), {**point, VALUE: wanted}
                solve = self._solver(proof)
                yield from ((number, it) for it in _solutions(move, goal, given, solve, 0))
                continue
            for choice in move.choices(point, MAX_OPTIONS):
                budget.check()
                states = ((ir.reach(part, choice), part.mode) for part in parts_of(move.target))
                values = (int(proof.table.at([*to.values()], number)) for to, number in states)
                if gathered("xor", values) == wanted:
                    yield number, choice


def _within(at: State | Sum, place: int, make: Callable[[], Option]) -> Callable[[], Option]:
    return (lambda: after_move(at.parts, place, make())) if isinstance(at, Sum) else make


def _most(turns: Expr, point: Point, box: Point) -> int:
    """Return a bound on a loop's turns while the outer counters are in the box."""
    outer = {
        name: operation("min", operation("max", var(name), 0), box[f"{name}_high"])
        for name in names_in(turns) - point.keys()
    }
    if (most := span(substitute(turns, {**point, **outer}))[1]) is None:
        raise TooLargeError("a loop has no bound")
    return max(most, 0)


def _solutions(
    move: Move,
    goal: Expr,
    point: Point,
    solve: Callable[[Expr, Point], Mapping[str, int] | None],
    few: int = FEW_CHOICES,
) -> Iterator[Point]:
    """Yield `point` with each choice of counters that meets the goal.

    Past a few choices, each solution splits the box of counters into boxes without it.
    """
    if few:
        with suppress(TooLargeError):
            yield from [choice for choice in move.choices(point, few) if evaluate(goal, choice)]
            return
    counters = [counter for counter, _ in move.loops]
    bounds = ((ge(var(k), var(f"{k}_low")), ge(var(f"{k}_high"), var(k))) for k in counters)
    boxed = all_of((goal, *(bound for pair in bounds for bound in pair)))
    box: dict[str, int] = {}
    for counter, turns in move.loops:
        box |= {f"{counter}_low": 0, f"{counter}_high": _most(turns, point, box)}
    boxes, count = [box], 0
    while boxes:
        if (found := solve(boxed, {**point, **(box := boxes.pop())})) is None:
            continue
        yield (choice := {**point, **{k: found.get(k, box[f"{k}_low"]) for k in counters}})
        if (count := count + 1) > MAX_LISTED:
            raise TooLargeError("there are too many winning moves")
        for k in counters:
            sides = ({f"{k}_high": choice[k] - 1}, {f"{k}_low": choice[k] + 1})
            boxes += [it for side in sides if (it := box | side)[f"{k}_low"] <= it[f"{k}_high"]]
            box = box | {f"{k}_low": choice[k], f"{k}_high": choice[k]}
