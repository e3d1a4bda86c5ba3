"""From questions "can this player force a win within so many turns?" to the winner and depth."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Protocol

from grundy.families.boards.position import BLACK, WHITE, Position, Reply, cells_of
from grundy.families.boards.symmetry import Symmetry
from grundy.limits.budget import Budget

__all__ = ["Engine", "Knowledge", "decide_winner", "openings_of"]

FIRST_WORK = 20_000


class Engine(Protocol):
    name: str

    def allow(self, work: int) -> None: ...

    def forces(self, attacker: int, limit: int) -> Reply | None: ...


@dataclass
class Knowledge:
    """`open_limits` has each player's numbers of turns at which a first win is still possible.

    The `winner` can force a win `within` so many turns. `move` keeps what the first mover is known
    to have: that win, or else the longest escape from the other's.
    """

    open_limits: list[list[int]] = field(default_factory=lambda: [[], []])
    winner: int | None = None
    within: int | None = None
    move: int | None = None

    @property
    def is_complete(self) -> bool:
        return not any(self.open_limits)

    @property
    def earliest(self) -> tuple[int, int]:
        """The least open limit, and whose it is."""
        return min((limits[0], player) for player, limits in enumerate(self.open_limits) if limits)

    def learn(self, attacker: int, limit: int, reply: Reply) -> None:
        limits = self.open_limits[attacker]
        if reply.is_forced:
            self.winner, self.within = attacker, limit
            self.open_limits[1 - attacker] = []
        self.open_limits[attacker] = [
            other for other in limits if (other < limit if reply.is_forced else other > limit)
        ]
        self.move = self.move if reply.move is None else reply.move


def openings_of(position: Position, symmetry: Symmetry) -> list[int]:
    """Return one first move of each symmetry class: promising ones first, losing ones last."""
    weights = [0.0] * len(position.cells)
    for mask in (*position.sets[BLACK], *position.sets[WHITE]):
        weight = 0.5 ** mask.bit_count()
        for cell in cells_of(mask):
            weights[cell] += weight if position.is_avoidance else -weight
    own = {*position.sets[position.turns[0]]} if position.turns and position.is_avoidance else ()
    ranked = sorted(cells_of(position.first_moves), key=lambda c: (1 << c in own, weights[c]))
    return symmetry.one_of_each_orbit(ranked)


def decide_winner(position: Position, engine: Engine, budget: Budget) -> Iterator[Knowledge]:
    """Yield what is known each time that it grows; in the end it is complete.

    Short limits find quick wins, and the longest settles a draw in one question. It is not known
    which will pay, so they take turns, each time with twice the work.
    """
    yield (known := Knowledge([position.limits(BLACK), position.limits(WHITE)]))

    def ask(attacker: int, limit: int) -> bool:
        budget.tick("looking for a forced win", limit, len(position.turns))
        if (reply := engine.forces(attacker, limit)) is not None:
            known.learn(attacker, limit, reply)
        return reply is not None

    work = FIRST_WORK
    while not known.is_complete:
        engine.allow(work)
        while not known.is_complete and ask(*reversed(known.earliest)):
            yield known
        for player in (BLACK, WHITE):
            if known.open_limits[player]:
                engine.allow(work)
                if ask(player, known.open_limits[player][-1]):
                    yield known
        work *= 2
