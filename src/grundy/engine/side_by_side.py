"""Positions played side by side."""

from collections.abc import Callable, Sequence

from grundy.engine.moves_text import WIDEST, action_text, as_written, change_text, move_value
from grundy.errors import GrundyError
from grundy.kernel.arguments.nim_values.value_proof import ValueProof
from grundy.limits.budget import Budget
from grundy.methods.nim_values.play import lowered, proved_value
from grundy.model.views.heaps import gathered
from grundy.results.answer import Answer
from grundy.results.outcome import Outcome
from grundy.results.standing import Standing
from grundy.rules.definition import Game
from grundy.rules.states import Option, State, describe
from grundy.rules.vocabulary import Sum

__all__ = ["after_move", "answer_of_sum", "sum_by_proof", "sum_by_values"]


def answer_of_sum(
    game: Game,
    parts: Sequence[State],
    outcome: Outcome,
    standing: Standing,
    move: Option | None = None,
    value: int | None = None,
) -> Answer:
    if game.blocking > 1:
        raise GrundyError("positions of a game with blocking cannot be played side by side")
    note = f"each part has its own {', '.join(game.extras)}" if game.extras else None
    place = " + ".join(f"({describe(game, part, WIDEST)})" for part in parts)
    position = tuple(as_written(game, part) for part in parts)
    return Answer(
        position,
        outcome,
        standing,
        move_value(game, move),
        note,
        place,
        action_text(game, move),
        value,
        change_text(game, Sum(*parts), move),
    )


def after_move(parts: Sequence[State], place: int, option: Option) -> Sum:
    assert isinstance(option, Sum | tuple)
    pieces = option.parts if isinstance(option, Sum) else (option,)
    return Sum(*parts[:place], *pieces, *parts[place + 1 :])


def sum_by_proof(
    game: Game, proof: ValueProof, parts: Sequence[State], budget: Budget
) -> Answer | None:
    values = [proved_value(proof, part, budget) for part in parts]
    return sum_by_values(game, parts, values, lambda i, to: lowered(proof, parts[i], to, budget))


def sum_by_values(
    game: Game,
    parts: Sequence[State],
    values: Sequence[int | None],
    lower: Callable[[int, int], Option],
) -> Answer | None:
    """`values` are proved, and `lower` gives an option of a part that has a smaller one."""
    if len(own := [value for value in values if value is not None]) < len(parts):
        return None
    if not (total := gathered("xor", own)):
        return answer_of_sum(game, parts, Outcome.LOSS, Standing.PROVED, None, 0)
    place = next(i for i, value in enumerate(own) if value ^ total < value)
    move = after_move(parts, place, lower(place, own[place] ^ total))
    return answer_of_sum(game, parts, Outcome.WIN, Standing.PROVED, move, total)
