"""What the model and each of its views can do."""

from collections.abc import Iterator
from typing import Any, Protocol

from grundy.model.ir import Fault
from grundy.rules.vocabulary import Option, Score, State

__all__ = ["Playable", "View"]


class Playable(Protocol):
    @property
    def position(self) -> tuple[str, ...]: ...

    def covers(self, state: State) -> bool:
        """Tell whether it speaks of this state; it may not, where play never gets."""

    def options(self, state: State) -> Iterator[Option | Score | Fault]:
        """Yield the options of a small state that it covers, or raise TooLargeError.

        If one is a Fault, nothing is claimed about the others.
        """


class View(Playable, Protocol):
    def to_json(self) -> dict[str, Any]:
        """Return the `rules` of a certificate."""

    def unnamed(self) -> "View":
        """Return it with standard names for the position, for comparing it with another game."""
