"""Results, each with its standing."""

import enum
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

from grundy.errors import counted
from grundy.long_numbers import any_digits

__all__ = [
    "BY_SEARCH",
    "Answer",
    "Case",
    "Certificate",
    "Check",
    "Export",
    "Outcome",
    "Printed",
    "Solution",
    "Standing",
    "Turn",
    "Verdict",
    "Verification",
]

BY_SEARCH = "search"
SHOWN_CASES = 40
LONGEST_VALUE = 600
LONGEST_BESIDE_WORDS = 120
Certificate = Mapping[str, Any]


class _Word(enum.StrEnum):
    def __repr__(self) -> str:
        return repr(self.value)


class Standing(_Word):
    """How much an answer can be trusted."""

    PROVED = "proved"  # for all sizes
    CONJECTURED = "conjectured"  # fits all that was computed
    COMPUTED = "computed"  # exact, on a stated range
    BOUNDED = "bounded"  # certainly between two numbers
    SIMULATED = "simulated"  # estimated from random plays


class Outcome(_Word):
    """The result of best play for the player to move."""

    WIN = "win"
    LOSS = "loss"
    DRAW = "draw"
    UNKNOWN = "unknown"


class Verdict(_Word):
    PROVED = "proved"
    REFUTED = "refuted"
    UNDECIDED = "undecided"


class Printed:
    """A result that shows as its text at the prompt and in a notebook."""

    def __init_subclass__(cls) -> None:
        """Let each kind of result write out its numbers, however long they are."""
        for name in ("__str__", "to_json"):
            if name in vars(cls):
                setattr(cls, name, any_digits(vars(cls)[name]))

    def __repr__(self) -> str:
        return str(self)


def _jsonable(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return [_jsonable(part) for part in value]
    if isinstance(value, dict):
        return {key: _jsonable(part) for key, part in value.items()}
    return value


@dataclass(frozen=True, repr=False)
class Answer(Printed):
    """The outcome at one position, and a best move.

    `move` is the state to move to, "WIN", "LOSS", "DRAW", {"sum": states}, {"again": state} or
    None, and `change` says it in short. `value` is the nim-value, where it was needed or asked for.
    On request, `moves` lists the winning moves, and `length` counts the moves of best play.
    """

    position: tuple[Any, ...]
    outcome: Outcome
    standing: Standing
    move: Any = None
    note: str | None = None
    _place: str = field(default="", compare=False)
    _action: str = field(default="", compare=False)
    value: int | None = field(default=None, compare=False)
    change: str | None = field(default=None, compare=False)
    moves: tuple[Any, ...] | None = field(default=None, compare=False)
    move_count: int | None = field(default=None, compare=False)
    ways: int | None = field(default=None, compare=False)  # with equal piles told apart
    length: int | None = field(default=None, compare=False)
    _changes: tuple[str, ...] = field(default=(), compare=False)
    _has_length: bool = field(default=False, compare=False)

    def __str__(self) -> str:
        result = {
            Outcome.WIN: "the first player wins",
            Outcome.LOSS: "the first player loses",
            Outcome.DRAW: "a draw",
        }.get(self.outcome)
        if result is None:
            return f"at {self._place}: unknown ({self.note})"
        result += f", nim-value {self.value}" * (self.value is not None)
        remarks = "; ".join(filter(None, (self.standing, self.note)))
        text = f"at {self._place}: {result} ({remarks})" + (self._action and f"; {self._action}")
        return "\n  ".join([text, *self._further_lines()])

    def _further_lines(self) -> list[str]:
        lines = [] if self.length is None else [f"best play lasts {counted(self.length, 'move')}"]
        if self.moves is not None:
            count = len(self.moves) if self.move_count is None else self.move_count
            heading = "at least " * (self.move_count is None) + counted(count, "winning move")
            if (self.ways or 0) > count:
                heading += f", {self.ways:,} with equal piles told apart"
            lines += [
                heading + ":" * bool(count),
                *(f"  {it}" for it in self._changes[:SHOWN_CASES]),
            ]
            lines += ["  and more, which --json lists"] * (len(self._changes) > SHOWN_CASES)
        return lines

    def to_json(self) -> dict[str, Any]:
        keys = (
            "position",
            "outcome",
            "standing",
            "move",
            "note",
            *["value"] * (self.value is not None),
            *["change"] * (self.change is not None),
            *["moves", "move_count"] * (self.moves is not None),
            *["ways"] * (self.ways is not None),
            *["length"] * self._has_length,
        )
        return {key: _jsonable(getattr(self, key)) for key in keys}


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


def _value_statement(value: str | None) -> str:
    if value is None or len(value) > LONGEST_VALUE:
        return "the nim-values are those in the proof; --json and --certificate have them"
    return f"the nim-value is  {value}"


def _statement(wins: str | None, draws: str | None, is_of_words: bool) -> list[str]:
    if wins is None and is_of_words:
        return ["an automaton that reads the word says who wins"]
    if wins is None:
        lost = "the first player loses exactly where an automaton accepts the position's digits"
        return [lost] + ["it is a draw exactly where a second one does"] * (draws is None)
    never = {"True": "the first player always wins", "False": "the first player never wins"}
    lines = [never.get(wins, f"the first player wins exactly when  {wins}")]
    if draws not in (None, "False"):
        lines.append(
            "it is always a draw" if draws == "True" else f"it is a draw exactly when  {draws}"
        )
    return lines


@dataclass(frozen=True, repr=False)
class Solution(Printed):
    """Who wins a game. `wins` and `draws` are Python expressions in the position's names.

    `scope` says for which positions the standing holds, and `reason` why there is no proof. A proof
    over automata has their `numeration`; `wins` is None if it has no formula, and `form` may then
    still say in words where the first player loses. Where a constant was left unknown and
    there is no proof for all its values, `members` has a solution for each of a few `constants`.
    """

    game: str
    standing: Standing
    method: str
    scope: str
    reason: str | None = None
    wins: str | None = None
    draws: str | None = None
    strategy: tuple[Case, ...] = ()
    positions: tuple[Answer, ...] = ()
    certificate: Certificate | None = field(default=None, compare=False)
    form: str | None = None
    numeration: str | None = None
    automata: Mapping[str, Any] | None = field(default=None, compare=False)
    kind: str = "outcome"
    value: str | None = None
    periods: tuple[int, ...] | None = None
    preperiods: tuple[int, ...] | None = None
    members: tuple["Solution", ...] = field(default=(), compare=False)
    constants: Mapping[str, Any] | None = field(default=None, compare=False)
    _period: str = field(default="", compare=False)
    _sets: str = field(default="", compare=False)
    _digits: str = field(default="", compare=False)
    _drawing: str = field(default="", compare=False)
    _summary: str = field(default="", compare=False)
    _ask: Callable[..., Answer] | None = field(default=None, compare=False)
    _game: Any = field(default=None, compare=False)
    _is_of_words: bool = field(default=False, compare=False)

    def _repr_html_(self) -> str | None:
        """For Jupyter: the text with a picture, or None if no picture comes quickly."""
        if self._game is None or self._game.family:
            return None
        notebook = import_module("grundy.render.plots.notebook")  # it lies in a higher layer
        shown: str | None = notebook.solution_html(self._game, self)
        return shown

    def at(self, *position: Any, timeout: float | None = 60) -> Answer:
        """Return the outcome and a best move at a position; extra state may follow it.

        >>> import grundy
        >>> grundy.solve("subtract:1,2,3").at(10**18 + 2).move
        (1000000000000000000,)
        """
        assert self._ask is not None
        return self._ask(position, timeout)

    def __str__(self) -> str:
        lines = self._heading()
        if self.method == BY_SEARCH:
            lines += [f"not proved: {self.reason}"] * bool(self.reason and not self.positions)
            lines += ["ask about a position with --at"] * (not self.positions)
        elif self.reason:
            lines.append(f"not proved: {self.reason}")
        lines += self._member_lines()
        if self.positions:
            return "\n".join([*lines, "", *map(str, self.positions)])
        if self._drawing and self.wins is None and self.form is None:
            return "\n".join([*lines, *filter(None, [self._summary]), "", self._drawing])
        return "\n".join([*lines, *self._strategy_lines()])

    def _member_lines(self) -> list[str]:
        lines = ["", "one value at a time:"] if self.members else []
        for it in self.members:
            named = ", ".join(f"{name}={value}" for name, value in (it.constants or {}).items())
            first = it._heading()[0].removeprefix(f"{it.game}: ")
            lines.append(f"  {named}: {it.standing}; {first}")
        return lines

    def _heading(self) -> list[str]:
        if self.method == BY_SEARCH:
            return [f"{self.game}: solved exactly by search, one position at a time"]
        if self.standing is Standing.COMPUTED:
            lines = [f"{self.game}: no pattern found", f"computed exactly for {self.scope}"]
            return [*lines, *filter(None, [self._summary])]
        first, *others = _statement(self.wins, self.draws, self._is_of_words)
        if self.form and (self.wins is None or len(self.wins) > LONGEST_BESIDE_WORDS):
            first = f"the first player loses exactly {self.form}"
        elif self.form:
            others.append(f"that is, the first player loses {self.form}")
        if self.kind == "nim-value" or (self._sets and self.wins is None):
            first, others = _value_statement(self.value), []
        if self._period and self.value is None:
            first = self._period if self.wins is None or self.kind == "nim-value" else first
        others += [self._period] * (self._period not in ("", first))
        if self.standing is Standing.CONJECTURED:
            return [f"{self.game}: {first}", *others, f"conjectured; it holds for {self.scope}"]
        method = self.method + (self._digits and f" in {self._digits} digits")
        return [f"{self.game}: {first}", *others, f"proved for {self.scope} ({method})"]

    def _strategy_lines(self) -> list[str]:
        lines = ["", "strategy (each case is proved):"] if self.strategy else []
        state = ""
        for case in self.strategy[:SHOWN_CASES]:
            if case.state != state:
                lines.append(f"  with {(state := case.state)}:")
            lines.append(f"{'    ' if state else '  '}{case}")
        if len(self.strategy) > SHOWN_CASES:
            lines.append(f"  and {len(self.strategy) - SHOWN_CASES} more cases, which --json lists")
        return lines

    def to_json(self) -> dict[str, Any]:
        keys = ("game", "standing", "method", "scope", "reason", "wins", "draws")
        further = ("value", "periods", "preperiods", "form", "numeration", "automata")
        return {
            **{key: _jsonable(getattr(self, key)) for key in ("kind", *keys, *further)},
            "strategy": [vars(case) for case in self.strategy],
            "positions": [answer.to_json() for answer in self.positions],
            **({"members": [it.to_json() for it in self.members]} if self.members else {}),
            **({"constants": dict(self.constants)} if self.constants else {}),
        }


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
            if self.value is not None:
                truth = f"the {self.kind} is {self.value}"
            elif self.outcome == Outcome.WIN:
                truth = "the first player wins, but the claim says not"
            elif self.outcome == Outcome.LOSS:
                truth = "the claim says that the first player wins, but the second does"
            else:
                truth = "the claim says that the first player wins, but it is a draw"
            least = f"({self.reason})" if self.reason else "(the least counterexample)"
            lines.append(f"refuted at {self.scope} {least}: {truth}")
            lines += ["", "best play from there:"] if self.play else []
            lines += [f"  {turn.player + ' player:':14} {turn._action}" for turn in self.play]
            lines += ["  and so on"] if self._is_cut_short else []
        return "\n".join(lines)

    def to_json(self) -> dict[str, Any]:
        keys = (
            "game",
            "claim",
            "verdict",
            "scope",
            "method",
            "reason",
            "counterexample",
            "outcome",
            "value",
        )
        return {
            "kind": self.kind,
            **{key: _jsonable(getattr(self, key)) for key in keys},
            **(
                {"value": str(self.value)}
                if self.kind == "score" and self.value is not None
                else {}
            ),
            "play": [{"player": turn.player, "move": _jsonable(turn.move)} for turn in self.play],
        }


@dataclass(frozen=True, repr=False)
class Verification(Printed):
    """Whether a certificate proves what it states. `reason` says why it does not."""

    valid: bool
    reason: str | None = None
    game: str | None = None
    scope: str | None = None
    wins: str | None = None
    draws: str | None = None
    rules_compared: bool = False
    kind: str = "outcome"
    value: str | None = None
    _is_of_words: bool = field(default=False, compare=False)

    def __bool__(self) -> bool:
        return self.valid

    def __str__(self) -> str:
        if not self.valid:
            return f"rejected: {self.reason}"
        first, *others = _statement(self.wins, self.draws, self._is_of_words)
        if self.kind == "nim-value":
            shows_wins = self.wins is not None and not self.wins.startswith("reduce(")
            first, others = _value_statement(self.value), [first] * shows_wins
        elif self.kind != "outcome":
            first, others = f"the {self.kind} is  {self.value}", []
        rules = (
            "the certificate's moves are those of the given rules"
            if self.rules_compared
            else "for the moves in the certificate; --rules compares them with a game's"
        )
        return "\n".join(
            [f"valid: {self.game}: {first}", *others, f"proved for {self.scope}", rules]
        )

    def to_json(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if not key.startswith("_")}


@dataclass(frozen=True, repr=False)
class Export(Printed):
    """A proof for another tool: the text of each file by its path, or the `reason` for none."""

    game: str
    to: str
    files: Mapping[str, str]
    reason: str | None = None

    def __bool__(self) -> bool:
        return self.reason is None

    def __str__(self) -> str:
        if self.reason is not None:
            return f"{self.game}: nothing to export: {self.reason}"
        return "\n".join(
            [f"{self.game}: files for {self.to}:", *(f"  {path}" for path in self.files)]
        )

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "files": dict(self.files)}
