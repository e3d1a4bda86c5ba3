"""Proving that two games have the same moves, which needs no knowledge of who wins."""

import json
from dataclasses import replace
from typing import Any

from grundy.kernel.deciders import decide
from grundy.lift.problem import Problem
from grundy.limits.budget import Budget
from grundy.logic.conditions import all_of, any_of, eq, negate
from grundy.logic.quantifiers import exists
from grundy.logic.substitution import substitute
from grundy.logic.terms import Expr, var
from grundy.model.ir import IR, Goto, Loop, Mode, Move, mapped

__all__ = ["are_written_alike", "have_same_options"]


def _renamed(move: Move, names: dict[str, str]) -> Move:
    def change(term: Expr) -> Expr:
        return substitute(term, {old: var(new) for old, new in names.items()})

    loops = tuple(Loop(names.get(k, k), change(turns)) for k, turns in move.loops)
    return Move(loops, change(move.guard), mapped(move.target, change), move.line)


def _by_place(ir: IR) -> IR:
    names = {name: f"x{place}" for place, name in enumerate(ir.variables)}
    return replace(
        ir,
        position=tuple(names[name] for name in ir.position),
        initial={names[name]: value for name, value in ir.initial.items()},
        modes=tuple(
            Mode(mode.extras, tuple(_renamed(move, names) for move in mode.moves))
            for mode in ir.modes
        ),
    )


def _outline(problem: Problem) -> Any:
    """Return the lifted rules without what cannot matter: names, and the order of the moves."""
    if problem.game.is_open or (rules := problem.lifted) is None:
        return None
    data = (_by_place(ir) if (ir := problem.view(IR)) else rules).to_json()
    modes = [{*map(json.dumps, mode["moves"])} for mode in data["modes"]]
    return problem.game.misere, problem.game.blocking, [*data.get("initial", {}).items()], modes


def are_written_alike(a: Problem, b: Problem) -> bool:
    return (outline := _outline(a)) is not None and outline == _outline(b)


def have_same_options(a: Problem, b: Problem, budget: Budget) -> bool:
    """Tell whether each option of either game is surely one of the other, in the same mode.

    Both start in mode 0, so the games then have the same graph. Raises what `decide` does.
    """
    if a.ir is None or b.ir is None or a.ir.initial or b.ir.initial:
        return False
    if len({(ir.misere, ir.blocking, len(ir.modes)) for ir in (a.ir, b.ir)}) > 1:
        return False
    first, second = _by_place(a.ir), _by_place(b.ir)
    for own, other in ((first, second), (second, first)):
        for mode, move in own.moves():
            matched = any_of(_also_makes(twin, move) for twin in other.modes[mode].moves)
            if decide(all_of((own.naturals, move.is_legal, negate(matched))), budget) is not None:
                return False
    return True


def _also_makes(twin: Move, move: Move) -> Expr:
    """Return the condition that some choice in `twin` gives the option of `move`."""
    twin = _renamed(twin, {k: f"{k}_twin" for k, _ in twin.loops})
    one, other = twin.target, move.target
    is_same: Expr = one == other
    if isinstance(one, Goto) and isinstance(other, Goto):
        is_same = one.mode == other.mode and all_of(map(eq, one.values, other.values))
    return exists((k for k, _ in twin.loops), all_of((twin.is_legal, is_same)))
