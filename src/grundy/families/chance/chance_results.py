"""From what an engine found at the starts to a Result, with its moves as users see them."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

from grundy.errors import counted
from grundy.families.chance.chances import Chances
from grundy.families.chance.graph import Graph
from grundy.families.chance.lotteries import ENDS, Move
from grundy.results.result import Result
from grundy.results.standing import Standing
from grundy.rules.definition import Game
from grundy.rules.vocabulary import State

__all__ = ["Found", "position_of", "result_of"]

SHOWN_OUTCOMES = 3
_ENDS = ("WIN", "LOSS", "DRAW")


class Found(NamedTuple):
    standing: Standing
    method: str
    chances: list[Chances]  # for each start
    policy: Sequence[int] = ()
    reason: str | None = None
    states: int | None = None  # how many it rests on

    @property
    def gap(self) -> float:
        return 0 if self.standing is Standing.COMPUTED else max(one.gap for one in self.chances)


def result_of(graph: Graph, starts: list[int], found: Found, is_listed: bool) -> Result:
    """Return the result for these starts. Its own figures are those of the first start."""
    game, standing = graph.game, found.standing

    def at(state: int, chances: Chances, is_brief: bool) -> Result:
        result = chances.result(game.heading, standing, found.method, graph.place(state), is_brief)
        options, advice = graph.options(state), []
        if len(options) > 1 and is_brief == is_listed:
            best = "best is" if standing is Standing.COMPUTED else "the best found is"
            action = _move_text(graph, options[chances.option])
            advice.append(f"{best} option {chances.option + 1} of {len(options)}: {action}")
        return replace(
            result,
            move=_move_data(graph, options[chances.option]) if options else None,
            _lines=(*result._lines, *advice),
        )

    first = at(starts[0], found.chances[0], is_brief=False)
    count = found.states
    fractions = {key: value for key, value in game.constants.items() if type(value) is Fraction}
    constants = ", ".join(f"{k}={text}" for k, text in (game.constants_text | fractions).items())
    scope, headline, lines = first.scope, first._headline, first._lines
    if len(starts) > 1:
        scope += f" and {len(starts) - 1:,} more"
        headline, lines = f"from {first.scope}, {headline}", ()
    if constants:
        scope += f", at {constants}"
    listed = zip(starts, found.chances, strict=True) if is_listed else ()
    return replace(
        first,
        scope=scope,
        method=found.method + (f", {counted(count, 'state')}" if count else ""),
        reason=found.reason,
        details={**first.details, "states": count},
        positions=tuple(
            at(state, chances, is_brief=True)._as_answer(position_of(game, graph.states[state]))
            for state, chances in listed
        ),
        _headline=headline,
        _lines=lines,
    )


def position_of(game: Game, state: State) -> State:
    """Leave out the extra state, if there is a position and all of it is as at the start."""
    size = len(game.position)
    return tuple(state[:size] if size and state[size:] == (*game.extras.values(),) else state)


def _move_data(graph: Graph, move: Move) -> Any:
    def option(target: int) -> Any:
        if target < 2 * ENDS:
            return _ENDS[target]
        state = tuple(graph.states[target >> 1])
        return state if target & 1 else {"again": state}

    odds, targets, points = move
    outcomes = [{"option": option(t), "probability": p} for t, p in _merged(graph, odds, targets)]
    found = {"chance": outcomes} if len(outcomes) > 1 else outcomes[0]["option"]
    return found if points is None else {"score": points, "option": found}


def _move_text(graph: Graph, move: Move) -> str:
    def option(target: int) -> str:
        if target < 2 * ENDS:
            return "the end" if points is not None else _ENDS[target]
        place = f"({graph.place(target >> 1)})"
        return place if target & 1 else f"{place} and move again"

    odds, targets, points = move
    outcomes = _merged(graph, odds, targets)
    listed = [f"{option(t)} with chance {p}" for t, p in outcomes[:SHOWN_OUTCOMES]]
    if len(outcomes) > SHOWN_OUTCOMES:
        listed.append("...")
    if len(outcomes) > 1:
        text, score = f"go to {', '.join(listed)}", f"{points} on average"
    else:
        text, score = f"go to {option(targets[0])}", str(points)
    return f"score {score} and {text}" if points else text


def _merged(graph: Graph, odds: int, targets: list[int]) -> list[tuple[int, Fraction]]:
    found = dict.fromkeys(targets, Fraction(0))
    for target, chance in zip(targets, graph.odds[odds], strict=True):
        found[target] += chance
    return [*found.items()]
