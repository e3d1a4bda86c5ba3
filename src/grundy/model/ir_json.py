"""Reading the IR from the `rules` of a certificate, and the parts that other views share."""

import keyword
from collections.abc import Callable, Hashable, Sequence
from typing import Any

from grundy.logic.terms import Expr
from grundy.model.ir import (
    IR,
    VARIES,
    Fault,
    Goto,
    Loop,
    Mode,
    Move,
    Split,
    Target,
    counter_name,
)
from grundy.model.json_parts import Part
from grundy.rules.typed_equality import make_state
from grundy.rules.vocabulary import MAX_BLOCKING, End

__all__ = ["is_name", "read_extra", "read_ir", "read_move", "read_rules"]


def read_rules(data: Any, *, is_linear: bool = False, may_split: bool = False) -> IR:
    def read(move: Part, variables: Sequence[str], modes: int) -> Move:
        return read_move(
            move, variables, modes, lambda values, names: values.sized(len(variables)).terms(names)
        )

    rules = Part(data, "rules", None if is_linear else {})
    rules.require(rules.of(dict).keys().isdisjoint(("piles", "letters")), "about a few numbers")
    return read_ir(rules, read, may_split=may_split)


def is_name(name: str) -> bool:
    return name.isidentifier() and not keyword.iskeyword(name) and not name.startswith("_loop")


def read_ir(
    rules: Part, read: Callable[[Part, Sequence[str], int], Move], *, may_split: bool = False
) -> IR:
    """`read` gets a move, the variables and the number of modes."""
    position, extras = (
        tuple(name.of(str) for name in rules[key]) for key in ("position", "extras")
    )
    names = [*position, *extras]
    are_names = all(map(is_name, names)) and len(set(names)) == len(names)
    rules["position"].require(bool(position) and are_names, "distinct names")
    given = rules["initial"]
    initial = {name: given[name].of(int) for name in extras if name in given.of(dict)}
    given.require(len(initial) == len(given.of(dict)), "about the extra state")
    variables, count = (*position, *initial), len(rules["modes"].of(list))
    may_vary = [name in initial for name in extras]
    modes = tuple(
        Mode(
            tuple(map(read_extra, mode["extras"].sized(len(extras)), may_vary)),
            tuple(read(move, variables, count) for move in mode["moves"]),
        )
        for mode in rules["modes"]
    )
    rules["modes"].require(
        len({make_state(mode.extras) for mode in modes}) == count > 0, "distinct modes"
    )
    blocking = rules["blocking"].of(int) if "blocking" in rules.value else 1
    rules.require(1 <= blocking <= MAX_BLOCKING, f"with a blocking from 1 to {MAX_BLOCKING:,}")
    ir = IR(position, extras, initial, modes, rules["misere"].of(bool), blocking)
    rules.require(may_split or not ir.splits, "moves that do not split")
    return ir


def read_extra(part: Part, may_vary: bool = False) -> Hashable:
    if may_vary and part.value == {"variable": True}:
        return VARIES
    part.require(part.value is None or type(part.value) in (int, bool, str), "a constant")
    assert isinstance(part.value, Hashable)
    return part.value


def read_move(
    move: Part,
    seen: Sequence[str],
    modes: int,
    read_values: Callable[[Part, Sequence[str]], tuple[Expr, ...]],
) -> Move:
    """The move sees these names and its counters. `read_values` gets a target's list, and both."""
    names, loops = [*seen], []
    for depth, count in enumerate(move["loops"]):
        loops.append(Loop(counter_name(depth), count.term(names)))
        names.append(counter_name(depth))

    def goto(part: Part) -> Goto:
        return Goto(part["mode"].index(modes), read_values(part["values"], names))

    to, points = move["to"], move["points"].term(names) if "points" in move.of(dict) else 0
    if isinstance(to.value, str):
        to.require(to.value in (*End.__members__, "ERROR"), "WIN, LOSS, DRAW, ERROR or a state")
        target: Target = Fault("an error") if to.value == "ERROR" else End[to.value]
    else:
        target = Split(tuple(map(goto, to["sum"]))) if "sum" in to.of(dict) else goto(to)
    return Move(tuple(loops), move["if"].condition(names), target, 0, points)
