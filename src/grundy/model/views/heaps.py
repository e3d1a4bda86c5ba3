"""The view of games with any number of piles.

A move picks a few piles and replaces them. All other piles stay, or each changes on its own in one
of a few ways. Of those other piles, the move sees only some totals.
"""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from grundy.logic.arithmetic import ite
from grundy.logic.conditions import ge
from grundy.logic.evaluation import Point, evaluate
from grundy.logic.substitution import substitute
from grundy.logic.terms import Expr, var
from grundy.model.folds import KINDS, gathered
from grundy.model.ir import IR, MAX_TRIPS, Fault, Goto, Move, shown
from grundy.model.ir_json import read_ir, read_move
from grundy.model.json_parts import Part
from grundy.rules.typed_equality import make_state
from grundy.rules.vocabulary import End, State

__all__ = [
    "PILE",
    "STAYS",
    "Fold",
    "HeapMove",
    "HeapRules",
    "at_pile",
    "of_pile",
    "pick",
    "read_heap_rules",
    "read_total",
    "tally",
    "total_json",
]

PILE = "_loop_pile"
STAYS: tuple[tuple[Expr, ...], ...] = ((var(PILE),),)
MAX_PICKS = 5


def pick(number: int) -> str:
    return f"_loop_pick{number}"


def tally(number: int) -> str:
    return f"_loop_tally{number}"


def at_pile(term: Expr, pile: int) -> int:
    return evaluate(term, {PILE: pile})


def of_pile(term: Expr, size: Expr) -> Expr:
    """Return what a pile adds to a total; one of size 0 is no pile."""
    value = substitute(term, {PILE: size})
    return value if at_pile(term, 0) == 0 else ite(ge(size, 1), value, 0)


class Fold(NamedTuple):
    """Gathers a term in PILE over piles. In a move there is a term for each way of changing."""

    kind: str
    terms: tuple[Expr, ...]


@dataclass(frozen=True)
class HeapMove:
    """`move` and `added` are in the picks, the tallies, the counters and the extra state.

    Each of `changes` lists the piles that one other pile may become. A 0 is no pile.
    """

    move: Move
    picks: int
    added: tuple[Expr, ...]
    changes: tuple[tuple[Expr, ...], ...] = STAYS
    tallies: tuple[Fold, ...] = ()

    @property
    def lone_pick(self) -> str | None:
        """The name of its pick, if it has just one and leaves all other piles as they are."""
        return pick(0) if self.picks == 1 and self.changes == STAYS else None

    def seen(self, picked: Sequence[int], others: Sequence[int], ways: Sequence[int]) -> Point:
        """Return the values of the picks and tallies."""
        point = {pick(i): pile for i, pile in enumerate(picked)}
        for i, (kind, terms) in enumerate(self.tallies):
            point[tally(i)] = gathered(
                kind, (at_pile(terms[w], p) for p, w in zip(others, ways, strict=True))
            )
        return point

    def to_json(self) -> dict[str, Any]:
        piles = {
            "picks": self.picks,
            "added": shown(self.added),
            "changes": [*map(shown, self.changes)],
            "tallies": [*map(total_json, self.tallies)],
        }
        return self.move.to_json() | {"piles": piles}


@dataclass(frozen=True)
class HeapRules:
    """`ir` has the modes and each `HeapMove.move`; its one coordinate stands for the piles.

    If it `is_row`, the piles are the cells of a `Row` that are not 0, and keep their places: each
    pick becomes the one of `added` with its number, and each way of changing leaves one pile.
    No move sees the order of the cells or those that are 0, so all such rows have the same value.
    """

    ir: IR
    moves: tuple[tuple[HeapMove, ...], ...]
    is_row: bool = False

    @property
    def position(self) -> tuple[str, ...]:
        return self.ir.position

    @property
    def scope(self) -> str:
        return "rows of any length" if self.is_row else "any number of piles"

    def unnamed(self) -> "HeapRules":
        return replace(self, ir=replace(self.ir, position=("x0",)))

    def covers(self, state: State) -> bool:
        return self.ir.covers(state)

    def option(
        self,
        it: HeapMove,
        point: Point,
        others: Sequence[int],
        ways: Sequence[int],
        before: Sequence[int],
    ) -> State | End | Fault:
        """Return the option from the piles or the row `before`; `others` are those not picked."""
        if not isinstance(target := it.move.target, Goto):
            assert isinstance(target, End | Fault)
            return target
        piles = [evaluate(term, point) for term in it.added]
        if it.changes == STAYS:
            piles += others
        else:
            pairs = zip(others, ways, strict=True)
            piles += (at_pile(term, pile) for pile, way in pairs for term in it.changes[way])
        if min(piles, default=0) < 0:
            return Fault("a pile is negative")
        extras = self.ir.state(target.mode, self.ir.reach(target, point))[1:]
        if not self.is_row:
            return make_state([tuple(sorted(filter(None, piles))), *extras])
        olds = (*(point[pick(i)] for i in range(it.picks)), *others)
        return make_state([_in_places(before, olds, piles), *extras])

    def options(self, state: State) -> Iterator[State | End | Fault]:
        mode, extras = self.ir.locate(state) or (0, {})
        filled = [place for place, pile in enumerate(state[0]) if pile]
        for it in self.moves[mode]:
            for chosen in itertools.permutations(filled, it.picks):
                places = [*chosen, *(place for place in filled if place not in chosen)]
                piles = [state[0][place] for place in places]
                picked, others = piles[: it.picks], piles[it.picks :]
                for ways in itertools.product(range(len(it.changes)), repeat=len(others)):
                    point = {**extras, **it.seen(picked, others, ways)}
                    for choice in it.move.choices(point, MAX_TRIPS):
                        option = self.option(it, choice, others, ways, piles)
                        if self.is_row and not isinstance(option, End | Fault):
                            option = _spread(option, places, len(state[0]))
                        yield option

    def to_json(self) -> dict[str, Any]:
        written: dict[str, Any] = self.ir.to_json() | {"piles": True}
        for mode, moves in zip(written["modes"], self.moves, strict=True):
            mode["moves"] = [it.to_json() for it in moves]
        return written | {"in_row": True} if self.is_row else written


def _spread(option: State, places: Sequence[int], length: int) -> State:
    """Return the option with its cells at these places of a longer row."""
    cells = dict(zip(places, option[0], strict=True))
    return make_state([tuple(cells.get(place, 0) for place in range(length)), *option[1:]])


def _in_places(row: Sequence[int], olds: Sequence[int], news: Sequence[int]) -> tuple[int, ...]:
    """Return the row with each old pile replaced; equal ones are taken from the left."""
    waiting = defaultdict[int, list[int]](list)
    for old, new in zip(olds[::-1], news[::-1], strict=True):
        waiting[old].append(new)
    return tuple(waiting[cell].pop() if cell else 0 for cell in row)


def total_json(total: Fold) -> dict[str, Any]:
    return {"kind": total.kind, "of": shown(total.terms)}


def read_total(part: Part, ways: int = 1) -> Fold:
    part["kind"].require(part["kind"].value in KINDS, " or ".join(KINDS))
    return Fold(part["kind"].value, part["of"].sized(ways).terms([PILE]))


def _seen_by(piles: Part) -> list[str]:
    picks = map(pick, range(piles["picks"].index(MAX_PICKS + 1)))
    return [*picks, *(tally(i) for i, _ in enumerate(piles["tallies"]))]


def read_heap_rules(data: Any) -> HeapRules:
    rules = Part(data, "rules", {})
    rules.require("piles" in rules.of(dict), "about any number of piles")
    is_row = "in_row" in rules.value and rules["in_row"].of(bool)

    def read_plain(move: Part, variables: Sequence[str], modes: int) -> Move:
        seen = [*variables[1:], *_seen_by(move["piles"])]
        return read_move(
            move, seen, modes, lambda values, names: values.sized(len(variables)).terms(names)
        )

    ir = read_ir(rules, read_plain)
    rules["position"].sized(1)

    def read(move: Move, piles: Part) -> HeapMove:
        changes = tuple(way.terms([PILE]) for way in piles["changes"])
        piles["changes"].require(bool(changes), "one way or more")
        names = [*_seen_by(piles), *ir.initial, *(counter for counter, _ in move.loops)]
        picks, added = piles["picks"].value, piles["added"].terms(names)
        if is_row and isinstance(move.target, Goto):
            is_in_place = len(added) == picks and all(len(way) == 1 for way in changes)
            piles.require(is_in_place, "a move that keeps the places of the row")
        tallies = tuple(read_total(part, len(changes)) for part in piles["tallies"])
        return HeapMove(move, picks, added, changes, tallies)

    moves = tuple(
        tuple(map(read, mode.moves, (move["piles"] for move in part["moves"])))
        for mode, part in zip(ir.modes, rules["modes"], strict=True)
    )
    return HeapRules(ir, moves, is_row)
