"""A quantum game as users pose it."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar

from grundy.errors import GrundyError, read_whole
from grundy.families.quantum.analysis import Analysis, analyses, has_products
from grundy.families.quantum.input_checks import (
    read_outcome,
    read_state,
    read_strategies,
    shared_phase,
)
from grundy.families.quantum.payoffs import Payoffs, payoff_table, read_crowd_payoff
from grundy.families.quantum.quantum_picture import draw
from grundy.families.quantum.quantum_problem import Setting
from grundy.families.quantum.quantum_results import result_of
from grundy.limits.budget import Budget
from grundy.results.result import Result
from grundy.rules.instances import Instance, Question

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["Quantum"]

SIZES = 2, 32  # the least and the most
PHASES = -(10**18), 10**18


class Quantum(Instance):
    """So many `players` share a state. Each applies a unitary and measures one of the `choices`.

    By default there is a choice for each player, and the state is the sum of w^(k phase) |k ... k>
    with w = e^(2 pi i / choices), after Du, Li, Xu, Zhou and Han, arXiv:quant-ph/0010092. Another
    `state` is a dict from outcomes to amplitudes, or an array of all; it is scaled to length 1.

    `strategy` is "fourier", "identity" or a matrix, or a list with one for each player. `payoff`
    lists what a player gets if 1, 2, ... players made that choice, or has such a list for each
    choice; or it is a function or dict from an outcome to all payoffs. By default, players who made
    the same choice share 1. Raises GrundyError for a matrix that is not unitary.

    The value is the probability that all choices differ; with a `payoff`, player 1's mean payoff.

    >>> import grundy
    >>> grundy.solve(Quantum(players=4)).value
    Fraction(3, 8)
    """

    _options: ClassVar[tuple[str, ...]] = ("at",)

    def __init__(
        self,
        *,
        players: int = 3,
        choices: int | None = None,
        phase: int | None = None,
        state: Any = None,
        strategy: Any = "fourier",
        payoff: Any = None,
    ) -> None:
        players = read_whole(players, "players", *SIZES)
        choices = players if choices is None else read_whole(choices, "choices", *SIZES)
        if state is None:
            phase = players * (players - 1) // 2 if phase is None else phase
            shared = shared_phase(read_whole(phase, "phase", *PHASES), players, choices)
        elif phase is None:
            shared = read_state(state, players, choices)
        else:
            raise GrundyError("phase describes the usual state, so give a phase or a state")
        self._setting = Setting(shared, read_strategies(strategy, players, choices))
        self._has_own_payoff = payoff is not None
        if payoff is None:
            payoff = [Fraction(1, crowd + 1) for crowd in range(players)]
        is_by_crowd = not (callable(payoff) or isinstance(payoff, Mapping))
        self._payoff = read_crowd_payoff(payoff, players, choices) if is_by_crowd else payoff
        has_products(self._setting, is_by_crowd)  # refuses what is too large
        self._scope = (
            f"players={players}, choices={choices}, "
            + (f"phase={phase}" if state is None else "the given state")
            + (f", strategy={strategy}" if isinstance(strategy, str) else ", the given strategies")
            + (", the given payoff" if self._has_own_payoff else "")
        )

    def __repr__(self) -> str:
        return f"<quantum game with {self._scope}>"

    def _analyses(self, asked: list[tuple[int, ...]], budget: Budget) -> Iterator[Analysis]:
        setting, payoffs = self._setting, self._payoff
        if not isinstance(payoffs, Payoffs):
            payoffs = payoff_table(payoffs, setting.players, setting.choices, budget)
        return analyses(setting, payoffs, asked, budget)

    def _solve(self, question: Question, budget: Budget) -> Iterator[Result]:
        players, choices = self._setting.players, self._setting.choices
        asked = [read_outcome(outcome, players, choices) for outcome in question.at]
        for found in self._analyses(asked, budget):
            yield result_of(found, question.name, self._scope, choices, asked, self._has_own_payoff)

    def _draw(self, question: Question, figure: "Figure", budget: Budget) -> None:
        analysis = next(found for found in self._analyses([], budget) if found.replies)
        draw(analysis, self._setting.choices, f"{question.name}: {self._scope}", figure)
