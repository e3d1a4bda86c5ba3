"""Doubling on a lattice. The stake factors out, so each right to propose is a stopping problem.

All values are the first player's, for each unit of stake. Side 0 is that player, and 1 the other.
"""

from fractions import Fraction
from typing import TypeAlias

from flint import fmpq

from grundy.errors import GrundyError
from grundy.families.chance.arena import Arena, Choice, solve_arena
from grundy.families.chance.linear_systems import Rational, fraction, rational, solve_equations
from grundy.limits.budget import Budget

__all__ = ["Lattice"]

Values: TypeAlias = list[Rational]
Owned: TypeAlias = tuple[Values, Values]  # when the first owns the right, and when the second does

MAX_ROUNDS = 400
SETTLED = fmpq(1, 10**15)
SIGNS = (1, -1)


class Lattice:
    def __init__(
        self, size: int, up: Fraction, decline: Fraction, factor: Fraction, budget: Budget
    ) -> None:
        self._size, self._budget = size, budget
        self._up, self._decline, self._factor = map(rational, (up, decline, factor))
        self._policies: dict[tuple[int, ...], list[int]] = {}  # the last ones, to start from

    def solved(self, proposals: int | None, owner: str) -> tuple[list[Fraction], list[int]]:
        """Return the value at each place, and the places where the first player proposes."""
        plain = self._stopped((), ([], []))[0]
        if proposals == 0:
            return [*map(fraction, plain)], []
        owned = (plain, plain)
        if proposals is None:
            owned = self._unlimited(owned)
        for done in range((proposals or 1) - 1):
            self._budget.tick("adding proposals", done, proposals)
            owned = self._with_one_more(owned)
        values, stops = self._stopped({"first": (0,), "second": (1,)}.get(owner, (0, 1)), owned)
        return [*map(fraction, values)], sorted(place for side, place in stops if side == 0)

    def _with_one_more(self, owned: Owned) -> Owned:
        return self._stopped((0,), owned)[0], self._stopped((1,), owned)[0]

    def _if_accepted(self, side: int, place: int, owned: Owned) -> Rational:
        """Return what the proposer expects."""
        after = owned[1 - side]
        mean = self._up * after[place + 1] + (1 - self._up) * after[place - 1]
        return SIGNS[side] * self._factor * mean

    def _stopped(self, sides: tuple[int, ...], owned: Owned) -> tuple[Values, set[tuple[int, int]]]:
        """At each place these sides may propose in turn; if none does, the walk takes a step."""
        turns, inner = sides or (0,), range(1, self._size)
        arena: Arena = []
        for place in inner:
            for k, side in enumerate(turns):
                if k + 1 < len(turns):
                    choices = [Choice(fmpq(0), [(len(arena) + 1, fmpq(-1))], False)]
                else:
                    steps = {place + 1: self._up, place - 1: 1 - self._up}
                    ends = steps.get(self._size, fmpq(0)) - steps.get(0, fmpq(0))
                    sign = SIGNS[side] * SIGNS[turns[0]]
                    on = [((p - 1) * len(turns), sign * c) for p, c in steps.items() if p in inner]
                    choices = [Choice(SIGNS[side] * ends, on, len(on) < 2)]
                if sides:
                    offer = min(self._decline, self._if_accepted(side, place, owned))
                    choices.insert(0, Choice(offer, [], True))
                arena.append(choices)
        start = self._policies.get(sides, [len(choices) - 1 for choices in arena])
        values, policy = solve_arena(arena, start, self._budget)
        self._policies[sides] = policy
        stops = {
            (turns[i % len(turns)], 1 + i // len(turns)) for i, k in enumerate(policy) if not k
        }
        return [fmpq(-1), *(SIGNS[turns[0]] * v for v in values[:: len(turns)]), fmpq(1)], stops

    def _unlimited(self, owned: Owned) -> Owned:
        """Return the values that one more proposal does not change.

        A right helps its owner and harms the other. So the values for k and k + 1 proposals enclose
        those for any more, and any such fixed point; this one is sought once they have closed in.
        """
        for done in range(MAX_ROUNDS):
            self._budget.tick("adding proposals", done)
            before, owned = owned, self._with_one_more(owned)
            pairs = zip((*before[0], *before[1]), (*owned[0], *owned[1]), strict=True)
            if all(abs(old - new) < SETTLED for old, new in pairs):
                found = self._stationary_values(owned)
                if found and self._with_one_more(found) == found:
                    return found
        raise GrundyError(
            f"the values have not settled after {MAX_ROUNDS} proposals; set a limit on them"
        )

    def _stationary_values(self, owned: Owned) -> Owned | None:
        """Return the values if both players for ever use their best policy against `owned`."""
        width = self._size + 1
        rows: list[dict[int, Rational]] = []
        constants: Values = []
        for side in (0, 1):
            stops = self._stopped((side,), owned)[1]
            for place in range(width):
                base, scale, constant = side * width, fmpq(1), fmpq(0)
                if place in (0, self._size):
                    scale, constant = fmpq(0), fmpq(1 if place else -1)
                elif (side, place) in stops:
                    base, scale = (1 - side) * width, self._factor
                    if self._if_accepted(side, place, owned) >= self._decline:
                        scale, constant = fmpq(0), SIGNS[side] * self._decline
                steps = {place + 1: self._up, place - 1: 1 - self._up} if scale else {}
                rows.append({base + p: scale * chance for p, chance in steps.items()})
                constants.append(constant)
        try:
            values = solve_equations(rows, constants, self._budget)
        except ZeroDivisionError:
            return None
        return values[:width], values[width:]
