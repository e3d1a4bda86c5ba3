"""One case of a proved strategy."""

from dataclasses import dataclass

from grundy.results.outcome import Outcome
from grundy.results.printed import Printed

__all__ = ["Case"]


@dataclass(frozen=True, repr=False)
class Case(Printed):
    """One proved line of a strategy: with this extra `state`, where `when` holds, make `move`."""

    state: str
    when: str
    move: str
    outcome: Outcome

    def __str__(self) -> str:
        action = (
            f"end the game with {self.move}"
            if self.move in ("WIN", "DRAW")
            else f"move to {self.move}"
        )
        text = action if self.when == "True" else f"if {self.when}, {action}"
        return f"{text} to hold the draw" if self.outcome is Outcome.DRAW else text
