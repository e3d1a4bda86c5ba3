"""Rewriting moves so that each option comes once, as counting them under blocking needs."""

from collections.abc import Sequence
from dataclasses import replace

from grundy.errors import TooLargeError
from grundy.logic.conditions import all_of, any_of, eq, gt, negate
from grundy.logic.counters import first_solutions
from grundy.logic.substitution import is_impossible
from grundy.logic.terms import Expr, var
from grundy.model.ir import IR, Fault, Goto, Move

__all__ = ["without_repeats"]

MAX_MOVES = 40


def without_repeats(ir: IR) -> IR:
    """Return an IR with the same options; TooLargeError if repeats cannot be told in advance."""
    modes = []
    for mode in ir.modes:
        if len(mode.moves) > MAX_MOVES:
            raise TooLargeError("there are too many moves to compare")
        moves = (_first_only(move, mode.moves[:i]) for i, move in enumerate(mode.moves))
        modes.append(replace(mode, moves=tuple(moves)))
    return replace(ir, modes=tuple(modes))


def _first_only(move: Move, earlier: Sequence[Move]) -> Move:
    if isinstance(move.target, Fault):
        return move
    is_sooner: Expr = False
    for counter, _ in reversed(move.loops):
        own, other = var(counter), var(f"{counter}'")
        is_sooner = any_of((gt(own, other), all_of((eq(own, other), is_sooner))))
    repeats = [_also_made(move, other, True) for other in earlier]
    repeats.append(_also_made(move, move, is_sooner))
    real = (repeat for repeat in repeats if not is_impossible(all_of((move.is_legal, repeat))))
    return replace(move, guard=all_of((move.guard, *map(negate, real))))


def _also_made(move: Move, other: Move, condition: Expr) -> Expr:
    """Return where some counters of `other`, meeting `condition`, give the option of `move`."""
    counters = [f"{counter}'" for counter, _ in other.loops]
    twin, target = other.choosing([*map(var, counters)]), move.target
    if isinstance(target, Goto) and isinstance(twin.target, Goto):
        is_same = all_of(
            (target.mode == twin.target.mode, *map(eq, target.values, twin.target.values))
        )
    else:
        is_same = target is twin.target
    found = all_of((is_same, twin.guard, condition))
    for counter in reversed(counters):
        if (solutions := first_solutions(found, counter)) is None:
            raise TooLargeError("it cannot be told which options repeat")
        found = any_of(test for test, _ in solutions)
    return found
