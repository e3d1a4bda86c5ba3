"""The questions about a Voronoi game, each answered as results with their standing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from grundy.errors import confirm, counted
from grundy.families.coordinates import Point, listed, written
from grundy.families.voronoi.cited_winner import THEOREM, CitedArgument, row
from grundy.families.voronoi.manhattan_cells import diagram, scores
from grundy.kernel.theorem import Theorem, check, confirmed
from grundy.limits.budget import Budget
from grundy.results.outcome import Outcome
from grundy.results.result import Result
from grundy.results.standing import Standing

__all__ = ["MAX_POINTS", "Board"]

MAX_POINTS = 1000
WINNERS = {Outcome.WIN: "White", Outcome.LOSS: "Black"}
NEARNESS = Fraction(1, 1000)


@dataclass(frozen=True)
class Board:
    name: str
    size: Point

    @property
    def area(self) -> Fraction:
        return self.size[0] * self.size[1]

    def scored(self, white: Sequence[Point], black: Sequence[Point]) -> Result:
        """The areas and cells when both have placed their points. The other answers build on it."""
        found = diagram(self.size, sites := [*white, *black])
        areas = found.scores(len(white))
        zones = [
            {
                "owner": _owner(owners, len(white)),
                "nearest": tuple(sites[site] for site in owners),
                "area": area,
                "corners": corners,
            }
            for owners, area, corners in found.zones()
        ]
        lead = areas.white - areas.black
        outcome = Outcome.WIN if lead > 0 else Outcome.LOSS if lead < 0 else Outcome.DRAW
        verdict = f"{WINNERS[outcome]} wins" if lead else "a draw"
        return Result(
            self.name,
            Standing.COMPUTED,
            "exact cells",
            self._scope(f"{len(white):,} white and {counted(len(black), 'black point')}"),
            kind="area",
            value=areas.white,
            outcome=outcome,
            details={
                "white": tuple(white),
                "black": tuple(black),
                "areas": areas._asdict(),
                "cells": tuple(zones),
            },
            _headline=f"{verdict}; {_shares(areas._asdict())}",
            _lines=_zone_lines(zones),
        )

    def winner(self, n: int, budget: Budget) -> Iterator[Result]:
        """Who wins with n points each, by the theorem, and what is checked of White's row."""
        ratio = max(self.size) / min(self.size)
        outcome = Outcome.WIN if ratio >= n else Outcome.LOSS
        relation = "at least" if ratio >= n else "less than"
        theorem = confirmed(CitedArgument(self.size, n, outcome is Outcome.WIN), budget)
        cited = Result(
            self.name,
            theorem.standing,
            THEOREM,
            self._scope(f"{counted(n, 'point')} each"),
            kind="winner",
            value=WINNERS[outcome],
            outcome=outcome,
            details={"cited": True},
            trusts=theorem.trusts,
            _headline=f"{WINNERS[outcome]} wins, as the aspect ratio {ratio} is {relation} {n:,}",
            _lines=("the winner rests on that theorem, which is cited and not checked here",),
        )
        why = f"above {MAX_POINTS:,} points" if n > MAX_POINTS else "in the time allowed"
        yield replace(cited, _lines=(*cited._lines, f"no placement is checked {why}"))
        if n <= MAX_POINTS:
            checked = self.against(row(self.size, n), budget)
            confirm(checked.outcome is outcome, "the exact areas contradict the theorem")
            yield replace(
                cited,
                move=checked.details["white"] if outcome is Outcome.WIN else None,
                details={**checked.details, "cited": True},
                _lines=(*cited._lines, *checked._lines),
            )

    def against(self, white: Sequence[Point], budget: Budget) -> Result:
        """Who wins once White has placed these points.

        Why White does not lose if no point takes more than 1/2n: the area that a point takes and
        the area that it takes or ties add up to the limits of its gain from two opposite sides. So
        twice Black's area plus the neutral one is at most the whole.
        """
        from grundy.families.voronoi.several_points import winning_reply

        n, reply = len(white), winning_reply(self.size, white, budget)
        scope = self._scope(f"{counted(n, 'point')} each, White's as given")
        if reply:
            found = self.scored(white, reply)
            return replace(
                found,
                method="a winning reply, scored exactly",
                scope=scope,
                kind="winner",
                value="Black",
                details={**found.details, "cited": False},
                _headline="Black wins",
                _lines=(
                    f"against White's {listed(white)}",
                    f"Black plays {listed(reply)}",
                    f"checked exactly: {_shares(found.details['areas'])}",
                ),
            )
        lines = [
            f"White plays {listed(white)}",
            f"checked exactly: no black point takes more than {self.area / (2 * n)} "
            f"of the area {self.area}, so White cannot lose",
        ]
        unbeaten = Result(
            self.name,
            Standing.COMPUTED,
            "the best single reply",
            scope,
            kind="winner",
            outcome=Outcome.UNKNOWN,
            details={**self.scored(white, ()).details, "cited": False},
            _headline="White wins or draws",
            _lines=tuple(lines),
        )
        if not isinstance(
            theorem := check(CitedArgument(self.size, n, True, white), budget), Theorem
        ):
            return unbeaten
        return replace(
            unbeaten,
            standing=theorem.standing,
            method=THEOREM,
            value="White",
            outcome=Outcome.WIN,
            details={**unbeaten.details, "cited": True},
            trusts=theorem.trusts,
            _headline="White wins",
            _lines=(*lines, "that Black cannot draw either rests on the theorem"),
        )

    def single_reply(self, white: Sequence[Point], budget: Budget) -> Result:
        from grundy.families.voronoi.single_point import best_reply

        reply = best_reply(diagram(self.size, white), len(white), budget)
        found = self.scored(white, [point := reply.near(min(self.size) * NEARNESS)])
        taken = found.details["areas"]["black"]
        # The gain has slope at most the perimeter, so this ties the limit to plain scoring.
        tiny = min(self.size) / 10**30
        miss = reply.supremum - scores(self.size, white, [reply.near(tiny)]).black
        is_near = miss == 0 if reply.is_attained else 0 < miss <= 4 * tiny * sum(self.size)
        confirm(is_near, "the exact areas contradict the best reply")
        return replace(
            found,
            method="the maximum of a piecewise quadratic",
            scope=self._scope(f"any one point against White's {len(white):,}"),
            value=reply.supremum,
            outcome=None,
            details={**found.details, "attained": reply.is_attained, "limit": reply.limit},
            _headline=f"one black point takes at most {reply.supremum}, at {written(point)}"
            if reply.is_attained
            else f"one black point takes anything less than {reply.supremum}, but not that",
            _lines=()
            if reply.is_attained
            else (
                f"the supremum is the limit at {written(reply.limit)}; "
                f"for example {written(point)} takes {taken}",
            ),
        )

    def several_replies(
        self, white: Sequence[Point], points: int, seed: int, budget: Budget
    ) -> Iterator[Result]:
        from grundy.families.voronoi.several_points import better_replies
        from grundy.families.voronoi.single_point import best_reply

        single = best_reply(diagram(self.size, white), len(white), budget).supremum
        upper = min(self.area, points * single)
        for lower, black in better_replies(self.size, white, points, seed, budget):
            found, is_best = self.scored(white, sorted(black)), lower == upper
            why = "the whole area" if upper == self.area else f"{points} times the most for one"
            yield replace(
                found,
                standing=Standing.COMPUTED if is_best else Standing.BOUNDED,
                method="search, scored exactly",
                scope=self._scope(f"any {points:,} points against White's {len(white):,}"),
                reason=None if is_best else "a lower bound: a better reply may exist",
                value=lower if is_best else None,
                lower=lower,
                upper=upper,
                outcome=None,
                _headline=f"{points:,} black points take at {'most' if is_best else 'least'} "
                f"{lower} = {float(lower):.6g}",
                _lines=(
                    f"Black plays {listed(sorted(black))}",
                    f"no reply takes more than {upper}, {why}",
                ),
            )
            if is_best:
                return

    def _scope(self, points: str) -> str:
        return f"{points}, on a {self.size[0]} by {self.size[1]} rectangle"


def _owner(sites: Sequence[int], whites: int) -> str:
    return "white" if max(sites) < whites else "black" if min(sites) >= whites else "neutral"


def _shares(areas: dict[str, Fraction]) -> str:
    neutral = f", and {areas['neutral']} is neutral" if areas["neutral"] else ""
    return f"White has {areas['white']}, Black has {areas['black']}{neutral}"


def _zone_lines(zones: Sequence[dict[str, Any]], most: int = 20) -> tuple[str, ...]:
    lines = (
        f"{zone['owner']}: {zone['area']} nearest to {' and '.join(map(written, zone['nearest']))}"
        for zone in zones[:most]
    )
    if len(zones) > most:
        return (*lines, f"and {len(zones) - most:,} more; --json has all")
    return tuple(lines)
