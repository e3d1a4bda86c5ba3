"""The answers to a Minkowski game, as results with their standing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from grundy.errors import counted
from grundy.families.coordinates import Point, listed, written
from grundy.families.minkowski.boundedness import (
    BoundedPlayArgument,
    Escape,
    EscapeArgument,
    find_escape,
)
from grundy.families.minkowski.boundedness_strategy import radius_of
from grundy.families.minkowski.double_description import hull_of
from grundy.families.minkowski.lattice import search
from grundy.families.minkowski.regions import Region, holds, region_text
from grundy.families.minkowski.safety import Arena
from grundy.families.minkowski.safety_arguments import RoundArgument, StrategyArgument
from grundy.families.minkowski.shapes import Moves, Shape
from grundy.families.minkowski.solvers import UndecidedError
from grundy.kernel.theorem import Theorem, confirmed
from grundy.limits.budget import Budget
from grundy.results.answer import Answer
from grundy.results.outcome import Outcome
from grundy.results.result import Result
from grundy.results.standing import Standing

__all__ = ["Analysis", "answer_at"]

SHOWN_LINES = 12
WINNERS = {Outcome.WIN: "A", Outcome.LOSS: "B"}


@dataclass(frozen=True)
class Analysis:
    name: str
    moves: Moves
    budget: Budget

    def boundedness(self) -> Iterator[Result]:
        if escape := find_escape(self.moves, self.budget):
            yield self._escaped(escape)
            return
        found = self._result(
            Standing.COMPUTED,
            "no direction of escape",
            Outcome.WIN,
            reason="Z3 finds none, but cvc5 has not confirmed that",
            _headline="A wins: the position can be kept bounded",
        )
        yield found
        try:
            theorem = confirmed(BoundedPlayArgument(self.moves), self.budget)
        except UndecidedError:
            return
        yield replace(
            found,
            standing=theorem.standing,
            trusts=theorem.trusts,
            reason=None,
            move=0,
            details={"radius": (radius := radius_of(self.moves))},
            _lines=(
                "A keeps B's picks as weights on its moves' corners, and names the lightest move",
                "grundy.families.minkowski.Strategy plays this; "
                f"each coordinate stays within {radius} of the start",
            ),
        )

    def _escaped(self, escape: Escape) -> Result:
        strategy = f"B answers A's moves, in order, with {listed(escape.picks)}"
        if len(self.moves.b) > 1:
            strategy += f", and always names b[{escape.move}]"
        theorem = confirmed(EscapeArgument(self.moves, escape), self.budget)
        return self._result(
            theorem.standing,
            "a direction of escape",
            Outcome.LOSS,
            trusts=theorem.trusts,
            details={"escape": vars(escape)},
            _headline=f"B wins: the position escapes in the direction {written(escape.direction)}",
            _lines=(
                strategy,
                f"the dot product with the position then grows by at least {escape.drift} a round",
            ),
        )

    def safety(self, safe: Sequence[Shape], start: Point | None, rounds: int) -> Iterator[Result]:
        if escape := find_escape(self.moves, self.budget):  # the safe set is bounded
            lost = self._escaped(escape)
            details = {**lost.details, **_about((), 0, is_final=True), "structural": False}
            yield replace(lost, details=details, wins="False", draws="False")
            return
        if start is not None and (searched := self._searched(safe, start)):
            yield searched
            return
        latest = None
        try:
            for latest in self._by_regions(Arena(self.moves, safe, self.budget), rounds, start):
                yield latest
        except UndecidedError as error:
            if latest is None:
                raise
            yield replace(latest, reason=str(error))

    def _searched(self, safe: Sequence[Shape], start: Point) -> Result | None:
        if any(move.is_convex for move in (*self.moves.a, *self.moves.b)):
            return None
        region = [sides for one in safe if one.is_convex for sides in hull_of(one, self.budget)]
        points = [point for shape in safe if not shape.is_convex for point in shape.points]
        if (found := search(self.moves, tuple(region), points, start, self.budget)) is None:
            return None
        outcome = Outcome.LOSS if found.move is None else Outcome.WIN
        return self._result(
            Standing.COMPUTED,
            f"search of {counted(found.positions, 'position')}",
            outcome,
            start,
            move=found.move,
            _headline=_verdict(outcome, found.move),
        )

    def _by_regions(self, arena: Arena, rounds: int, start: Point | None) -> Iterator[Result]:
        """Yield the answer after each round that cvc5 has confirmed, until it is certain."""
        last = None
        yield (found := self._so_far(arena.safe, 0, None, start))
        if found.outcome is Outcome.LOSS:
            return
        for done, (middle, region, is_final) in enumerate(islice(arena.regions(), rounds), 1):
            self.budget.tick("shrinking the safe region", done, rounds)
            last = confirmed(RoundArgument(arena, last, middle, region), self.budget)
            structural = is_final and done == 1 and bool(region)
            found = self._so_far(region, done, structural, start)
            if is_final:
                middle = middle if region else ()
                strategy = StrategyArgument(last, middle, arena.choices(middle), structural)
                found = self._final(found, confirmed(strategy, self.budget), start)
            yield found
            if is_final or found.outcome is Outcome.LOSS:
                return
        yield replace(found, reason=f"the region still shrinks at the limit of rounds={rounds}")

    def _so_far(
        self, region: Region, done: int, structural: bool | None, start: Point | None
    ) -> Result:
        details = {**_about(region, done, is_final=False), "structural": structural}
        if start is not None and not holds(region, start):
            headline = "B wins, " + (f"within {counted(done, 'round')}" if done else "at once")
            method = "shrinking regions"
            return self._result(
                Standing.COMPUTED, method, Outcome.LOSS, start, details=details, _headline=headline
            )
        return self._result(
            Standing.BOUNDED,
            "shrinking regions",
            Outcome.UNKNOWN,
            start,
            reason="the time ran out while the region still shrank",
            lower=(),
            upper=region,
            details=details,
            _headline=f"unknown after {counted(done, 'round')}",
            _lines=("B wins from all starts but these:", *self._text(region)),
        )

    def _final(
        self, found: Result, theorem: Theorem[StrategyArgument], start: Point | None
    ) -> Result:
        middle, choices = theorem.argument.middle, theorem.argument.choices
        region, done = found.details["region"], found.details["rounds"]
        wins = " or ".join(region_text(region, self.moves.dimension)) or "False"
        details = {**found.details, "final": True, "choices": tuple(choices), "midround": middle}
        move, lines = None, [*self._text(region)] if len(region) > 1 else []
        if start is not None:
            outcome, move = _play(details, start)
            headline = _verdict(outcome, move)
            lines = ["A wins exactly from these starts:", *self._text(region)] if region else []
        elif not region:
            outcome = Outcome.LOSS
            headline = f"B wins from every start, within {counted(done, 'round')}"
        elif details["structural"]:
            outcome, headline, lines = Outcome.WIN, "A wins from every safe start", []
        else:
            outcome = None
            headline = "A wins exactly " + ("from the starts below" if lines else f"when  {wins}")
        for place, choice in enumerate(choices[:SHOWN_LINES]):
            if len(choice) in (1, 2):
                where = " or ".join(region_text(choice, self.moves.dimension))
                lines.append(f"A may name a[{place}] when  {where}")
            elif choice:
                lines.append(f"A may name a[{place}] in {len(choice)} polytopes; --json has them")
        return self._result(
            theorem.standing,
            "a fixed point of shrinking regions",
            outcome,
            start,
            wins=wins,
            draws="False",
            move=move,
            details=details,
            trusts=theorem.trusts,
            _headline=headline,
            _lines=tuple(lines),
        )

    def _text(self, region: Region) -> list[str]:
        lines = [f"  {text}" for text in region_text(region[:SHOWN_LINES], self.moves.dimension)]
        if (more := len(region) - SHOWN_LINES) > 0:
            lines.append(f"  and {counted(more, 'more polytope')}; --json has all")
        return lines

    def _result(
        self,
        standing: Standing,
        method: str,
        outcome: Outcome | None,
        start: Point | None = None,
        **fields: Any,
    ) -> Result:
        starts = "every start" if start is None else f"the start {written(start)}"
        scope = f"{starts}, in dimension {self.moves.dimension} with {_kinds(self.moves.a)} for A"
        if not self.moves.is_one_sided:
            scope += f" and {_kinds(self.moves.b)} for B"
        value = WINNERS.get(outcome) if outcome else None
        fields |= {"kind": "winner", "value": value, "outcome": outcome}
        return Result(self.name, standing, method, scope, **fields)


def _kinds(shapes: Sequence[Shape]) -> str:
    convex = sum(shape.is_convex for shape in shapes)
    counts = {"polytope": convex, "finite set": len(shapes) - convex}
    return " and ".join(counted(count, kind) for kind, count in counts.items() if count)


def _about(region: Region, rounds: int, *, is_final: bool) -> dict[str, Any]:
    return {"region": region, "rounds": rounds, "final": is_final}


def _verdict(outcome: Outcome, move: int | None) -> str:
    named = f"; name a[{move}]" if move is not None else ""
    return f"{WINNERS[outcome]} wins{named}" if outcome in WINNERS else "unknown"


def _play(details: Any, start: Point) -> tuple[Outcome, int | None]:
    if not holds(details["region"], start):
        return Outcome.LOSS, None
    if not details["final"]:
        return Outcome.UNKNOWN, None
    return Outcome.WIN, next(i for i, c in enumerate(details["choices"]) if holds(c, start))


def answer_at(found: Result, start: Point) -> Answer:
    """Read the answer at one start off the answer for all."""
    outcome, move = found.outcome or Outcome.UNKNOWN, found.move
    if "region" in found.details:
        outcome, move = _play(found.details, start)
    is_early = found.standing is Standing.BOUNDED and outcome is Outcome.LOSS
    return Answer(
        start,
        outcome,
        Standing.COMPUTED if is_early else found.standing,
        move,
        note=found.reason if found.standing is Standing.COMPUTED else None,
        kind="winner",
        value=WINNERS.get(outcome),
        _place=written(start),
        _headline=_verdict(outcome, move),
    )
