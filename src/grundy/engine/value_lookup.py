"""Answers at positions that are too large to search, from a compiled table of nim-values."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from grundy.errors import TooLargeError, TooManyOptionsError
from grundy.lift.problem import Problem
from grundy.limits.budget import Budget, OutOfTimeError
from grundy.model.folds import gathered
from grundy.model.ir import IR, parts_of
from grundy.model.views.pile_sum import ONE_PILE
from grundy.rules.runner import MAX_OPTIONS
from grundy.rules.vocabulary import End, Option, State, Sum

__all__ = ["looked_up"]

SEARCHED_CELLS = 200
SEARCHED_PILE = 12
MAX_CELLS = 1 << 27


def looked_up(
    problem: Problem, parts: Sequence[State], budget: Budget
) -> tuple[int, tuple[int, Option] | None] | None:
    """Return the value of states side by side; unless it is 0, which to move in, and to what."""
    reduction = problem.reduction
    ir = reduction.pile if reduction else problem.view(IR)
    if ir is None or ir.extras or ir.misere or ir.blocking > 1:
        return None

    def pieces(option: State | Sum) -> list[State]:
        if isinstance(option, Sum):
            return [piece for part in option.parts for piece in pieces(part)]
        return [(pile,) for pile in reduction.piles(option)] if reduction else [option]

    side = 1 + max((max(piece) for part in parts for piece in pieces(part)), default=0)
    least = SEARCHED_PILE if reduction else SEARCHED_CELLS
    if not least < side ** len(ir.position) <= MAX_CELLS:
        return None
    from grundy.solver.value_tables import box_values

    def value(states: Sequence[State]) -> int:
        own = [int(table[state]) if max(state) < side else -1 for state in states]
        if min(own, default=0) < 0:
            raise TooLargeError("a value is unknown")
        return gathered("xor", own)

    def lowering(part: State, change: int) -> Iterator[Option]:
        for place, piece in enumerate(pieces(part)):
            if (wanted := value([piece]) ^ change) > value([piece]):
                continue
            if reduction is None:
                options = problem.runner.options(part)
                yield from (
                    o for o in options if not isinstance(o, End) and value(pieces(o)) == wanted
                )
                continue
            for number, move in enumerate(ir.modes[0].moves):
                for choice in move.choices({ONE_PILE: piece[0]}, MAX_OPTIONS):
                    if (
                        value([(ir.reach(p, choice)[ONE_PILE],) for p in parts_of(move.target)])
                        == wanted
                    ):
                        yield reduction.option(part, place, number, choice)

    with suppress(TooLargeError, TooManyOptionsError, OutOfTimeError):
        table = box_values(ir, side, budget.within(budget.seconds / 2))
        total = value(pieces(Sum(*parts)))
        moves = ((i, option) for i, part in enumerate(parts) for option in lowering(part, total))
        return total, next(moves) if total else None
    return None
