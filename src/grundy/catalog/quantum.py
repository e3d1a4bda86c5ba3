"""The quantum game with N players and N choices of Du, Li, Xu, Zhou and Han."""

from typing import Any

from grundy.catalog.entry import Entry
from grundy.rules.definition import game
from grundy.rules.instances import Instance

__all__ = ["ENTRIES"]


@game
def quantum(
    *,
    players: int = 3,
    choices: int | None = None,
    phase: int | None = None,
    state: Any = None,
    strategy: Any = "fourier",
    payoff: Any = None,
) -> Instance:
    """N players each choose one of N roads, without talking; those on the same road share 1.

    They hold the state that sums w^(k phase) |k ... k>, where w = e^(2 pi i / N) and by default
    phase = N(N-1)/2. Each applies a unitary strategy, such as fourier, identity or (0,1),(1,0), and
    measures a road. The value is the probability that all roads differ.
    """
    from grundy.families.quantum import Quantum
    from grundy.readers.typed_values import read_value

    if isinstance(strategy, str):
        strategy = read_value(strategy, "the strategy", is_exact=True)
    return Quantum(
        players=players, choices=choices, phase=phase, state=state, strategy=strategy, payoff=payoff
    )


ENTRIES = (Entry(quantum),)
