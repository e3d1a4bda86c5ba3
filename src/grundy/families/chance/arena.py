"""Exact values of a two-player stochastic game in which endless play is worth 0.

Values are seen from the player to move. Let v solve the equations v[s] = the best worth of a move
at s, and call such moves *tight*. If a player keeps to tight moves, their v never falls on average,
so they get v, unless play goes on for ever while they lead. It could do so only by tight moves
between states of one value. So v is the value exactly if each leader can force play out of those.
"""

from typing import NamedTuple, TypeAlias

from flint import fmpq

from grundy.families.chance.linear_systems import Rational, reaching, solve_equations
from grundy.limits.budget import Budget

__all__ = ["Arena", "Choice", "solve_arena", "solve_by_turns"]


class Choice(NamedTuple):
    """Worth `constant` plus each factor times the value of its state.

    A factor is a probability, negated if the turn passes. Unless the choice `leaves` the arena
    with some chance, those sum to 1; its constant is then 0 if it can recur for ever.
    """

    constant: Rational
    factors: list[tuple[int, Rational]]
    leaves: bool

    def worth(self, values: list[Rational]) -> Rational:
        total = self.constant
        for state, factor in self.factors:
            total += factor * values[state]
        return total


Arena: TypeAlias = list[list[Choice]]
Solved: TypeAlias = tuple[list[Rational], list[int]]


def solve_arena(arena: Arena, policy: list[int], budget: Budget) -> Solved:
    """Return the values and a best choice at each state, starting from any policy.

    Both players improve at once, which is quick, and with one player always ends. With two it may
    go round in a circle, and then they take turns.
    """
    seen = set()
    while (key := tuple(policy)) not in seen:
        seen.add(key)
        values = _policy_values(arena, policy, budget)
        is_best, policy = _improved_policy(arena, policy, values)
        if is_best:
            return values, policy
    return solve_by_turns(arena, policy, budget)


def solve_by_turns(arena: Arena, policy: list[int], budget: Budget) -> Solved:
    """Hoffman and Karp's iteration, on a copy of each state for each player.

    The second player replies as well as possible; then the first improves. What the first is sure
    of rises each time, so no policy returns.
    """
    size = len(arena)

    def copied(choice: Choice, player: int) -> Choice:
        factors = [(s + size * (player ^ (factor < 0)), factor) for s, factor in choice.factors]
        return choice._replace(factors=factors)

    first, second = ([[copied(c, player) for c in state] for state in arena] for player in (0, 1))
    own, reply = policy, policy
    while True:
        fixed = [[choices[k]] for choices, k in zip(first, own, strict=True)]
        values, both = solve_arena(fixed + second, [0] * size + reply, budget)
        reply = both[size:]
        is_best, both = _improved_policy(first + second, own + reply, values)
        own = both[:size]
        if is_best:
            return values[:size], _improved_policy(arena, None, values[:size])[1]


def _policy_values(arena: Arena, policy: list[int], budget: Budget) -> list[Rational]:
    """Return the values of a policy. States that cannot reach a constant are worth 0."""
    budget.check()
    chosen = [choices[k] for choices, k in zip(arena, policy, strict=True)]
    live = reaching(
        (s for s, choice in enumerate(chosen) if choice.constant),
        ((s, t) for s, choice in enumerate(chosen) for t, _ in choice.factors),
    )
    rows: list[dict[int, Rational]] = [{} for _ in arena]
    for s in live:
        row = rows[s]
        for t, factor in chosen[s].factors:
            row[t] = row[t] + factor if t in row else factor
    return solve_equations(rows, [fmpq(choice.constant) for choice in chosen], budget)


def _improved_policy(
    arena: Arena, policy: list[int] | None, values: list[Rational]
) -> tuple[bool, list[int]]:
    """Tell whether the values of a policy are best, and return a best policy or a better one."""
    tight, better = [], {}
    for s, choices in enumerate(arena):
        own = policy[s] if policy else None
        worths = [values[s] if k == own else c.worth(values) for k, c in enumerate(choices)]
        if (best := max(worths)) != values[s]:
            better[s] = worths.index(best)
        tight.append([k for k, worth in enumerate(worths) if worth == best])
    if not better:
        progress, better = _escapes(arena, tight, values)
        if not better:
            return True, [progress.get(s, ks[0]) for s, ks in enumerate(tight)]
    assert policy
    return False, [better.get(s, k) for s, k in enumerate(policy)]


def _escapes(
    arena: Arena, tight: list[list[int]], values: list[Rational]
) -> tuple[dict[int, int], dict[int, int]]:
    """Return the choices by which the player ahead makes progress, and the other stalls.

    This is an attractor: a tight choice escapes if it may change the value, or lead to a state that
    escapes. A leader needs one such choice, and whoever is behind must have no other.
    """
    level: dict[int, set[int]] = {}
    users: dict[int, list[tuple[int, int]]] = {}
    progress, escaped = {}, []
    for s, value in enumerate(values):
        if not value:
            continue
        staying = {
            k
            for k in tight[s]
            if not arena[s][k].leaves
            and all(values[t] == (value if f > 0 else -value) for t, f in arena[s][k].factors)
        }
        if value > 0 and len(staying) < len(tight[s]):
            progress[s] = next(k for k in tight[s] if k not in staying)
        if s in progress or not staying:
            escaped.append(s)
            continue
        level[s] = staying
        for k in sorted(staying):
            for t, _ in arena[s][k].factors:
                users.setdefault(t, []).append((s, k))
    for t in escaped:  # grows as it is read
        for s, k in users.get(t, ()):
            if s in level:
                level[s].discard(k)
                if values[s] > 0:
                    progress[s] = k
                if s in progress or not level[s]:
                    del level[s]
                    escaped.append(s)
    return progress, {s: min(ks) for s, ks in level.items() if values[s] < 0}
