"""The parts of a proof of who wins."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from grundy.kernel.envelope import AUTOMATA, RELAXED
from grundy.kernel.induction_steps import Play
from grundy.kernel.scope import scope_of, with_constants
from grundy.logic.conditions import all_of, any_of, eq, negate
from grundy.logic.evaluation import Point, evaluate
from grundy.logic.terms import Expr
from grundy.model.ir import IR, Split
from grundy.results.outcome import Outcome

if TYPE_CHECKING:
    from grundy.automata.numeration import Numeration

__all__ = ["ModeProof", "OutcomeProof", "Pattern", "Ranks", "Strategy", "summed"]


class Pattern(NamedTuple):
    """A split of states into wins, draws (`draws` and not `wins`) and losses (the rest)."""

    wins: Expr
    draws: Expr = False

    def where(self, outcome: Outcome) -> Expr:
        if outcome is Outcome.WIN:
            return self.wins
        return all_of(
            (negate(self.wins), self.draws if outcome is Outcome.DRAW else negate(self.draws))
        )

    def at(self, point: Point) -> Outcome:
        if evaluate(self.wins, point):
            return Outcome.WIN
        return Outcome.DRAW if evaluate(self.draws, point) else Outcome.LOSS


def summed(ir: IR, patterns: Sequence[Pattern], split: Split, outcome: Outcome) -> Expr:
    """Return where a sum surely has an outcome, by those of its parts. Play must be normal and end.

    Lost parts change nothing. Two equal parts are lost, as the second player copies each move.
    """
    won = [ir.after(patterns[part.mode].wins, part) for part in split.parts]
    if outcome is Outcome.WIN:
        return any_of(
            all_of((it, *map(negate, won[:i] + won[i + 1 :]))) for i, it in enumerate(won)
        )
    twins = (
        all_of(
            (
                *map(eq, a.values, b.values),
                *(negate(w) for k, w in enumerate(won) if k not in (i, j)),
            )
        )
        for (i, a), (j, b) in itertools.combinations(enumerate(split.parts), 2)
        if a.mode == b.mode
    )
    return outcome is Outcome.LOSS and any_of((all_of(map(negate, won)), *twins))


Strategy = Mapping[Outcome, tuple[Play, ...]]
"""Plays that win, plays that hold a draw, and under misère plays that show a loser has a move."""


class Ranks(NamedTuple):
    """The ranking of a mode's wins and of its losses: tuples, compared from the left."""

    win: tuple[Expr, ...]
    loss: tuple[Expr, ...]


@dataclass(frozen=True)
class ModeProof:
    invariant: Expr
    pattern: Pattern
    ranks: Ranks
    strategy: Strategy


@dataclass(frozen=True)
class OutcomeProof:
    """A proof that `pattern` gives the outcome of each position that meets `starts`."""

    game: str
    constants: Mapping[str, str]
    ir: IR
    starts: Expr
    pattern: Pattern
    method: str
    modes: tuple[ModeProof, ...]
    numeration: "Numeration | None" = None  # in which to decide what is not linear
    ranks_every_move: bool = False  # over automata: the ranking falls whatever is played

    @property
    def is_quantified(self) -> bool:
        """Whether it names no moves, so that its obligations say that good ones exist."""
        return self.method == AUTOMATA

    @property
    def has_products(self) -> bool:
        return self.method in RELAXED

    @property
    def scope(self) -> str:
        """Words for the positions that are covered, such as "all d >= 1"."""
        return with_constants(scope_of(self.ir.position, self.starts), self.constants)
