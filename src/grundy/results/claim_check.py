"""The verdict on a user's claim."""

from dataclasses import dataclass, field
from typing import Any

from grundy.results.outcome import Outcome
from grundy.results.printed import Printed, jsonable
from grundy.results.standing import Certificate, Verdict

__all__ = ["Check", "Turn"]


@dataclass(frozen=True)
class Turn:
    """One move of a played game; `move` is as in `Answer`, and None when the player has none."""

    player: str
    move: Any
    _action: str = field(default="", compare=False, repr=False)


@dataclass(frozen=True, repr=False)
class Check(Printed):
    """The verdict on a claim. A refuted one has its least counterexample, and best play from it."""

    game: str
    claim: str
    verdict: Verdict
    scope: str
    method: str | None = None
    reason: str | None = None
    counterexample: tuple[Any, ...] | None = None
    outcome: Outcome | None = None
    play: tuple[Turn, ...] = ()
    certificate: Certificate | None = field(default=None, compare=False)
    _is_cut_short: bool = field(default=False, compare=False)
    kind: str = "outcome"
    value: int | None = None
    trusts: tuple[str, ...] = field(default=(), compare=False)

    def __bool__(self) -> bool:
        return self.verdict is Verdict.PROVED

    def __str__(self) -> str:
        about = (
            "the first player wins exactly when"
            if self.kind == "outcome"
            else f"the {self.kind} is"
        )
        lines = [f"{self.game}: claimed that {about}  {self.claim}"]
        if self.verdict is Verdict.PROVED:
            lines.append(f"proved for {self.scope} ({self.method})")
        elif self.verdict is Verdict.UNDECIDED:
            lines += [f"undecided; it holds for {self.scope}", f"not proved: {self.reason}"]
        else:
            remark = self.reason or "the least counterexample"
            lines.append(f"refuted at {self.scope} ({remark}): {self._truth()}")
            if self.play:
                lines += ["", "best play from there:"]
                lines += [f"  {turn.player + ' player:':14} {turn._action}" for turn in self.play]
            if self._is_cut_short:
                lines.append("  and so on")
        return "\n".join(lines)

    def _truth(self) -> str:
        if self.value is not None:
            return f"the {self.kind} is {self.value}"
        if self.outcome == Outcome.WIN:
            return "the first player wins, but the claim says not"
        if self.outcome == Outcome.LOSS:
            return "the claim says that the first player wins, but the second does"
        return "the claim says that the first player wins, but it is a draw"

    def to_json(self) -> dict[str, Any]:
        keys = ("kind", "game", "claim", "verdict", "scope", "method", "reason", "counterexample")
        is_score = self.kind == "score" and self.value is not None
        return {
            **{key: jsonable(getattr(self, key)) for key in keys},
            "outcome": self.outcome,
            **({"trusts": [*self.trusts]} if self.trusts else {}),
            "value": str(self.value) if is_score else self.value,
            "play": [{"player": turn.player, "move": jsonable(turn.move)} for turn in self.play],
        }
