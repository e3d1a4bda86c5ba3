"""The states that play can reach, with their moves, as far as they have been explored."""

import gc
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import Any, cast

from grundy.errors import RulesError, shorten
from grundy.families.chance.lotteries import CERTAIN, ENDS, LOST, WON, LotteryReader, Move
from grundy.limits.budget import Budget
from grundy.rules.definition import Game
from grundy.rules.runner import Runner
from grundy.rules.states import describe

__all__ = ["Graph"]

STRIDE = 1024


class Graph:
    """State s has the moves from `first_move[s]` up to that of s + 1, and likewise for edges.

    States are explored in the order in which they were met. One without options is `stuck`, and
    has a single move, which takes no time, to the end that the rules give it.
    """

    def __init__(self, game: Game) -> None:
        self.game = game
        self.reader = LotteryReader(game)
        self.states, self.odds = self.reader.states, self.reader.odds
        self.first_move = array("q", [0] * (ENDS + 1))
        self.first_edge = array("q", [0])
        self.move_odds = array("q")
        self.targets = array("q")
        self.points: dict[int, Fraction] = {}
        self.stuck: set[int] = set()
        self._runner = Runner(game, self.reader)

    @property
    def explored(self) -> int:
        return len(self.first_move) - 1

    @property
    def size(self) -> int:
        return self.explored - ENDS

    @property
    def is_complete(self) -> bool:
        return self.explored == len(self.states)

    @property
    def has_choices(self) -> bool:
        return len(self.move_odds) > self.size

    @property
    def stuck_move(self) -> Move:
        return CERTAIN, [WON if self.game.misere else LOST], None

    def options(self, state: int) -> list[Move]:
        """Run the rules at a state, which need not have been explored."""
        try:
            return cast("list[Move]", self._runner.options(self.states[state]))
        except RulesError as error:
            raise type(error)(str(error).replace(": at  ", ": at the start ", 1)) from None

    def explore(self, most: int, budget: Budget, spare: float = 0) -> None:
        """Go on until `most` states are explored, or all, or only `spare` seconds are left."""
        states, targets, move_odds = self.states, self.targets, self.move_odds
        options, add_edge, add_state = self.options, self.first_edge.append, self.first_move.append
        with _without_collection():
            while (start := self.explored) < (stop := min(len(states), most + ENDS)):
                for state in range(start, min(stop, start + STRIDE)):
                    if not (moves := options(state)):
                        self.stuck.add(state)
                        moves = [self.stuck_move]
                    for odds, found, points in moves:
                        if points is not None:
                            self.points[len(move_odds)] = points
                        move_odds.append(odds)
                        targets.fromlist(found)
                        add_edge(len(targets))
                    add_state(len(move_odds))
                budget.tick("exploring states", self.size)
                if budget.seconds < spare:
                    return

    def moves(self, state: int) -> range:
        return range(self.first_move[state], self.first_move[state + 1])

    def targets_of(self, move: int) -> Any:
        return self.targets[self.first_edge[move] : self.first_edge[move + 1]]

    def not_for_points(self, state: int) -> RulesError:
        return RulesError(
            f"{self.game.place}: at {self.place(state)} the rules yield WIN or LOSS, but this game "
            "is played for points; end it with Score(points)"
        )

    def place(self, state: int) -> str:
        game, values = self.game, self.states[state]
        if game.position or not describe(game, values):
            return describe(game, values) or "the start"
        return ", ".join(f"{k}={shorten(v)}" for k, v in zip(game.extras, values, strict=True))


@contextmanager
def _without_collection() -> Iterator[None]:
    """The collector would walk millions of states again and again, and find no cycle."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
