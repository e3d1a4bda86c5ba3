"""Lifted rules as a part of a certificate."""

import keyword
from collections.abc import Hashable, Sequence
from typing import Any

from grundy.logic.term_printer import show
from grundy.logic.terms import Expr, span
from grundy.model.ir import IR, VARIES, Fault, Goto, Loop, Mode, Move, Split, Target, counter_name
from grundy.model.json_parts import Part
from grundy.model.views.heaps import KINDS, PILE, HeapMove, HeapRules, Total, pick, tally
from grundy.model.views.row import LENGTH, OWN, PLACE, REACH, RowMode, RowMove, RowRules, near
from grundy.model.views.word import MAX_FIRST_PLACE, MAX_LETTERS, MAX_MARKS, WordRules
from grundy.rules.states import make_state
from grundy.rules.vocabulary import MAX_BLOCKING, End

__all__ = [
    "read_any_rules",
    "read_row_rules",
    "read_rules",
    "read_total",
    "read_word_rules",
    "rules_json",
    "shown",
    "total_json",
]

_VARIES = {"variable": True}
MAX_PICKS = 5


def rules_json(ir: IR | HeapRules | RowRules | WordRules) -> dict[str, Any]:
    if isinstance(ir, WordRules):
        plain = IR((ir.name,), ir.extras, ir.marks, ir.modes, ir.misere)
        return rules_json(plain) | {"letters": [*ir.alphabet]}
    if isinstance(ir, RowRules):
        modes = [
            {
                "extras": [*extras],
                "moves": [_move_json(it.move) | {"at": show(it.at)} for it in moves],
            }
            for extras, moves in ir.modes
        ]
        return {"position": [ir.name], "row": True, "modes": modes}
    if isinstance(ir, HeapRules):
        written: dict[str, Any] = rules_json(ir.ir) | {"piles": True}
        for mode, moves in zip(written["modes"], ir.moves, strict=True):
            for move, it in zip(mode["moves"], moves, strict=True):
                move["piles"] = _piles_json(it)
        return written
    return {
        "position": list(ir.position),
        "extras": list(ir.extras),
        "initial": dict(ir.initial),
        "misere": ir.misere,
        **({"blocking": ir.blocking} if ir.blocking > 1 else {}),
        "modes": [
            {
                "extras": [dict(_VARIES) if value is VARIES else value for value in mode.extras],
                "moves": [_move_json(move) for move in mode.moves],
            }
            for mode in ir.modes
        ],
    }


def shown(terms: Sequence[Expr]) -> list[str]:
    return list(map(show, terms))


def _move_json(move: Move) -> dict[str, Any]:
    match move.target:
        case Goto(mode, values):
            target: Any = {"mode": mode, "values": shown(values)}
        case Split(parts):
            target = {"sum": [{"mode": part.mode, "values": shown(part.values)} for part in parts]}
        case End() as end:
            target = end.name
        case _:
            target = "ERROR"
    return {
        "loops": shown([count for _, count in move.loops]),
        "if": show(move.guard),
        "to": target,
        **({"points": show(move.points)} if move.points != 0 else {}),
    }


def read_rules(
    data: Any,
    *,
    is_linear: bool = False,
    may_split: bool = False,
    has_piles: bool = False,
    has_cells: bool = False,
) -> IR:
    rules = Part(data, "rules", None if is_linear else {}, has_cells)
    position, extras = (
        tuple(name.of(str) for name in rules[key]) for key in ("position", "extras")
    )
    names = [*position, *extras]
    are_names = all(
        n.isidentifier() and not keyword.iskeyword(n) and not n.startswith("_loop") for n in names
    )
    rules["position"].require(
        bool(position) and are_names and len(set(names)) == len(names), "distinct names"
    )
    initial = {
        name: rules["initial"][name].of(int) for name in extras if name in rules["initial"].of(dict)
    }
    rules["initial"].require(
        len(initial) == len(rules["initial"].of(dict)), "about the extra state"
    )
    variables, count = (*position, *initial), len(rules["modes"].of(list))
    modes = tuple(
        Mode(
            tuple(
                map(_read_extra, mode["extras"].sized(len(extras)), (n in initial for n in extras))
            ),
            tuple(_read_move(move, variables, count, has_piles) for move in mode["moves"]),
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


def _read_extra(part: Part, may_vary: bool) -> Hashable:
    if may_vary and part.value == _VARIES:
        return VARIES
    part.require(part.value is None or type(part.value) in (int, bool, str), "a constant")
    assert isinstance(part.value, Hashable)
    return part.value


def _read_move(move: Part, variables: tuple[str, ...], modes: int, has_piles: bool) -> Move:
    names, loops = [*variables[1:], *_seen_by(move["piles"])] if has_piles else [*variables], []
    if move.has_cells:
        names[0] = LENGTH
    for depth, count in enumerate(move["loops"]):
        loops.append(Loop(counter_name(depth), count.term(names)))
        names.append(counter_name(depth))

    def goto(part: Part) -> Goto:
        if move.has_cells:  # the marks, and then any number of pieces
            values, marks = [*part["values"]], len(variables) - 1
            part["values"].require(len(values) >= marks, "the marks and the pieces")
            terms = (it.term([*names, *[PLACE] * (i >= marks)]) for i, it in enumerate(values))
            return Goto(part["mode"].index(modes), tuple(terms))
        return Goto(part["mode"].index(modes), part["values"].sized(len(variables)).terms(names))

    to, points = move["to"], move["points"].term(names) if "points" in move.of(dict) else 0
    if isinstance(to.value, str):
        to.require(to.value in (*End.__members__, "ERROR"), "WIN, LOSS, DRAW, ERROR or a state")
        target: Target = Fault("an error") if to.value == "ERROR" else End[to.value]
    else:
        target = Split(tuple(map(goto, to["sum"]))) if "sum" in to.of(dict) else goto(to)
    return Move(tuple(loops), move["if"].condition(names), target, 0, points)


def read_row_rules(data: Any) -> RowRules:
    rules = Part(data, "rules", {})
    [name] = (part.of(str) for part in rules["position"].sized(1))
    rules["position"].require(name.isidentifier() and not keyword.iskeyword(name), "a name")

    def read(move: Part) -> RowMove:
        seen, loops = [LENGTH, *map(near, range(-REACH, REACH + 1))], []
        for depth, count in enumerate(move["loops"]):
            loops.append(Loop(counter_name(depth), count.term(seen)))
            seen.append(counter_name(depth))
        target: Target = Fault("an error")
        if move["to"].value != "ERROR":
            length, body = move["to"]["values"].sized(2)
            target = Goto(
                move["to"]["mode"].index(len(rules["modes"].of(list))),
                (length.term(seen), body.term([*seen, PLACE, OWN])),
            )
        at = move["at"].term([LENGTH, *(loop.counter for loop in loops)])
        return RowMove(Move(tuple(loops), move["if"].condition(seen), target, 0), at)

    modes = tuple(
        RowMode(
            tuple(_read_extra(it, False) for it in mode["extras"]), tuple(map(read, mode["moves"]))
        )
        for mode in rules["modes"]
    )
    rules["modes"].require(bool(modes), "one mode or more")
    return RowRules(name, modes)


def read_word_rules(data: Any) -> WordRules:
    rules, ir = Part(data, "rules"), read_rules(data, has_cells=True)
    alphabet = tuple(None if it.value is None else it.of(str) for it in rules["letters"])
    are_letters = all(it is None or len(it) == 1 for it in alphabet) and None not in alphabet[:-1]
    is_sized = 0 < len(set(alphabet)) == len(alphabet) <= MAX_LETTERS + 1
    rules["letters"].require(are_letters and is_sized, "a few distinct letters, and perhaps null")
    rules["position"].sized(1)
    are_places = all(0 <= place <= MAX_FIRST_PLACE for place in ir.initial.values())
    rules["initial"].require(are_places and len(ir.initial) <= MAX_MARKS, "a few early places")
    moves = [move for mode in ir.modes for move in mode.moves]
    rules.require(
        ir.blocking == 1 and all(move.points == 0 for move in moves), "without blocking or points"
    )
    targets = (move.target for move in moves if isinstance(move.target, Goto))
    spans = (span(piece) for target in targets for piece in target.values[len(ir.initial) :])
    rules["modes"].require(
        all(
            low is not None and high is not None and 0 <= low <= high <= len(alphabet)
            for low, high in spans
        ),
        "moves that write only the letters",
    )
    return WordRules(ir.position[0], alphabet, ir.extras, ir.initial, ir.modes, ir.misere)


def total_json(total: Total) -> dict[str, Any]:
    return {"kind": total.kind, "of": shown(total.terms)}


def read_total(part: Part, ways: int = 1) -> Total:
    part["kind"].require(part["kind"].value in KINDS, " or ".join(KINDS))
    return Total(part["kind"].value, part["of"].sized(ways).terms([PILE]))


def _piles_json(it: HeapMove) -> dict[str, Any]:
    return {
        "picks": it.picks,
        "added": shown(it.added),
        "changes": [*map(shown, it.changes)],
        "tallies": [*map(total_json, it.tallies)],
    }


def _seen_by(piles: Part) -> list[str]:
    return [
        *map(pick, range(piles["picks"].index(MAX_PICKS + 1))),
        *(tally(i) for i, _ in enumerate(piles["tallies"])),
    ]


def read_any_rules(data: Any) -> IR | HeapRules:
    """Read rules that may split, or have any number of piles."""
    rules = Part(data, "rules", {})
    has_piles = "piles" in rules.of(dict)
    ir = read_rules(data, may_split=not has_piles, has_piles=has_piles)
    if not has_piles:
        return ir
    rules["position"].sized(1)

    def read(move: Move, piles: Part) -> HeapMove:
        changes = tuple(way.terms([PILE]) for way in piles["changes"])
        piles["changes"].require(bool(changes), "one way or more")
        names = [*_seen_by(piles), *ir.initial, *(counter for counter, _ in move.loops)]
        tallies = tuple(read_total(part, len(changes)) for part in piles["tallies"])
        return HeapMove(move, piles["picks"].value, piles["added"].terms(names), changes, tallies)

    modes = zip(ir.modes, rules["modes"], strict=True)
    return HeapRules(
        ir,
        tuple(
            tuple(map(read, mode.moves, (move["piles"] for move in part["moves"])))
            for mode, part in modes
        ),
    )
