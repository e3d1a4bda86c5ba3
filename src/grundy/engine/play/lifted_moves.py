"""Finding moves in the lifted rules, where there are too many to list."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from grundy.engine.play.wishes import Piece, Wish, arrangements, fulfils
from grundy.errors import NoProofError
from grundy.lift.problem import Problem
from grundy.limits.budget import Budget
from grundy.logic.conditions import all_of, any_of, eq, negate
from grundy.logic.evaluation import Point, evaluate
from grundy.logic.substitution import substitute
from grundy.logic.terms import Expr, var
from grundy.model.ir import IR, Fault, Goto, Loop, Mode, Move, parts_of
from grundy.model.views.heaps import STAYS, HeapMove, HeapRules, at_pile
from grundy.model.views.row import LENGTH, OWN, PLACE, REACH, RowRules, window
from grundy.prover.oracle import Oracle
from grundy.rules.typed_equality import make_state
from grundy.rules.vocabulary import End, Option, Score, State, Sum

__all__ = ["Lifted"]

MAX_SOLUTIONS = 12
MAX_SAMPLES = 400


class _Frame(NamedTuple):
    """A move of which only the counters are still to be chosen, so that `goal` holds."""

    move: Move
    point: Point
    goal: Expr
    make: Callable[[Point], Option | Fault]


class Lifted:
    """A wish of None asks for any option. Raises what `Oracle` does where it cannot tell."""

    def __init__(self, problem: Problem, budget: Budget) -> None:
        self.problem, self.game, self.budget = problem, problem.game, budget

    def covers(self, state: State) -> bool:
        return self.problem.lifted is not None and self.problem.lifted.covers(state)

    def granting(self, state: State, wish: Wish | None) -> Iterator[Option]:
        """Yield options that fulfil a wish; at least one if there is any."""
        blank = IR((), (), {}, (Mode((), ()),), False)
        oracle = Oracle(blank, self.budget, has_products=True)
        for move, point, goal, make in self._frames(state, wish):
            goal = substitute(all_of((goal, move.is_legal)), point)
            for _ in range(MAX_SOLUTIONS):
                if (found := oracle.solve(goal)) is None:
                    break
                counters = {k: found.get(k, 0) for k, _ in move.loops}
                option = make({**point, **counters})
                if isinstance(option, Fault) and wish is None:  # or it would pass for "no move"
                    # Whether the rules do fail there, only running them can tell.
                    raise NoProofError(f"line {move.line} cannot be followed")
                if not isinstance(option, Fault) and (
                    wish is None or fulfils(self.game, option, wish)
                ):
                    yield self._scored(move, {**point, **counters}, option)
                goal = all_of((goal, negate(all_of(eq(var(k), n) for k, n in counters.items()))))

    def samples(self, state: State) -> Iterator[Option]:
        """Yield the options at both ends of each loop, where the least changes mostly are."""
        for move, point, goal, make in itertools.islice(self._frames(state, None), MAX_SAMPLES):
            for choice in itertools.islice(_corners(move.loops, point), MAX_SAMPLES):
                is_legal = evaluate(all_of((goal, move.guard)), choice)
                if is_legal and not isinstance(option := make(choice), Fault):
                    yield self._scored(move, choice, option)

    def _scored(self, move: Move, choice: Point, option: Option) -> Any:
        return Score(points, option) if (points := evaluate(move.points, choice)) else option

    def _frames(self, state: State, wish: Wish | None) -> Iterator[_Frame]:
        if ir := self.problem.view(IR):
            return self._of_numbers(ir, state, wish)
        wanted = None
        if isinstance(wish, tuple):
            if len(wish) != 1:
                return iter(())
            wanted = wish[0].get(self.game.position[0])
        if row := self.problem.view(RowRules):
            return self._of_row(row, state, wanted)
        piles = self.problem.view(HeapRules)
        return self._of_piles(piles, state, wish, wanted) if piles else iter(())

    def _of_numbers(self, ir: IR, state: State, wish: Wish | None) -> Iterator[_Frame]:
        mode, point = ir.locate(state) or (0, {})
        for move in (move for move in ir.modes[mode].moves if _may_grant(move, wish)):
            goal: Expr = True
            if isinstance(wish, tuple):
                parts = parts_of(move.target)
                orders = arrangements(self.game, wish, len(parts))
                goal = any_of(all_of(map(partial(_reaches, ir), parts, it)) for it in orders)
            yield _Frame(move, point, goal, partial(ir.option, move.target))

    def _of_piles(
        self, rules: HeapRules, state: State, wish: Wish | None, wanted: Sequence[int] | None
    ) -> Iterator[_Frame]:
        (mode, extras), piles = (
            rules.ir.locate(state) or (0, {}),
            Counter[int](filter(None, state[0])),
        )
        extras = {name: extras[name] for name in rules.ir.initial}
        gone = piles - Counter(state[0] if wanted is None else wanted)
        for it in (it for it in rules.moves[mode] if _may_grant(it.move, wish)):
            named: Expr = True
            if isinstance(wish, tuple) and isinstance(target := it.move.target, Goto):
                piece = {name: wish[0][name] for name in wish[0].keys() & self.game.extras}
                named = _reaches(rules.ir, target, piece)
            for picked in itertools.product(sorted(piles, reverse=True), repeat=it.picks):
                self.budget.check()
                taken = Counter(picked)
                if not taken <= piles or (it.changes == STAYS and not gone <= taken):
                    continue
                others = [*(piles - taken).elements()]
                for ways in itertools.product(range(len(it.changes)), repeat=len(others)):
                    self.budget.check()
                    goal = wanted is None or _adds(it, others, ways, [*filter(None, wanted)])
                    if goal is not False:
                        point = {**extras, **it.seen(picked, others, ways)}
                        make: Callable[[Point], Option | Fault]
                        make = partial(rules.option, it, others=others, ways=ways, before=state[0])
                        if rules.is_row and wanted is not None:
                            make = partial(_as_wished, make, state[0], wanted)
                        yield _Frame(it.move, point, all_of((named, goal)), make)

    def _of_row(
        self, rules: RowRules, state: State, wanted: Sequence[int] | None
    ) -> Iterator[_Frame]:
        cells, moves = state[0], mode.moves if (mode := rules.mode_of(state)) else ()
        pairs = list(enumerate(zip(wanted or (), (*cells, *[0] * len(wanted or ())), strict=False)))
        pairs.sort(key=lambda pair: pair[1][0] == pair[1][1])  # changed cells rule out the most
        for it, place in itertools.product(moves, range(-REACH - 1, len(cells) + REACH + 2)):
            self.budget.check()
            if isinstance(target := it.move.target, Goto):
                point = {LENGTH: len(cells), **window(cells, place)}
                length, body = (substitute(term, point) for term in target.values)
                each = (eq(substitute(body, {PLACE: i, OWN: old}), new) for i, (new, old) in pairs)
                is_long = wanted is None or eq(length, len(wanted))
                goal = all_of((eq(it.at, place), is_long, all_of(each)))
                yield _Frame(it.move, point, goal, partial(it.option, cells, modes=rules.modes))


def _may_grant(move: Move, wish: Wish | None) -> bool:
    if isinstance(move.target, End | Fault) or isinstance(wish, End):
        return wish is None or move.target is wish
    return True


def _reaches(ir: IR, target: Goto, piece: Piece) -> Expr:
    """Return the condition on the variables; finite extra state is compared on the option."""
    values = dict(zip(ir.variables, target.values, strict=True))
    return all_of(eq(values[n], v) for n, v in piece.items() if n in values and type(v) is int)


def _adds(it: HeapMove, others: Sequence[int], ways: Sequence[int], wanted: Sequence[int]) -> Expr:
    """Return the condition that the new piles are those that the others leave lacking."""
    if it.changes != STAYS:
        pairs = zip(others, ways, strict=True)
        others = [left for p, w in pairs for term in it.changes[w] if (left := at_pile(term, p))]
    lacking = [*(Counter(wanted) - Counter(others)).elements()]
    if len(lacking) != len(wanted) - len(others) or len(lacking) > len(it.added):
        return False
    orders = dict.fromkeys(
        itertools.permutations([*lacking, *[0] * len(it.added)][: len(it.added)])
    )
    return any_of(all_of(map(eq, it.added, order)) for order in orders)


def _as_wished(
    make: Callable[[Point], Option | Fault], row: Sequence[int], wanted: Sequence[int], point: Point
) -> Option | Fault:
    """A move that ignores places can be made at any of some equal cells."""
    option = make(point)
    if isinstance(option, End | Fault | Sum) or len(wanted) != len(row):
        return option
    made, wished = (Counter(zip(row, after, strict=True)) for after in (option[0], wanted))
    return make_state([tuple(wanted), *option[1:]]) if made == wished else option


def _corners(loops: Sequence[Loop], point: Point) -> Iterator[Point]:
    if not loops:
        yield point
        return
    turns = evaluate(loops[0].turns, point)
    for value in dict.fromkeys((*range(min(3, turns)), *range(max(0, turns - 3), turns))):
        yield from _corners(loops[1:], {**point, loops[0].counter: value})
