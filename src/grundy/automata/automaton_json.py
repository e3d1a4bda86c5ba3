"""Automata as JSON."""

from typing import Any

from grundy.automata.automaton import Automaton, require_few_letters
from grundy.automata.constructions import MAX_STATES, Allowance, minimise
from grundy.automata.numeration import Numeration
from grundy.automata.predicate import Predicate
from grundy.automata.sets import Sets
from grundy.errors import GrundyError, shorten

__all__ = ["automaton_json", "read_predicate"]


def automaton_json(it: Automaton) -> dict[str, Any]:
    return {
        "tracks": len(it.tracks),
        "states": it.size,
        "accepting": it.accepting.nonzero()[0].tolist(),
        "transitions": [[source, *column, target] for source, column, target in it.transitions()],
    }


def read_predicate(name: str, system: Numeration, data: Any) -> Predicate:
    """Return the set of numbers that a stored automaton accepts; GrundyError if it is no such."""

    def are_below(values: Any, bound: int) -> bool:
        return type(values) is list and all(type(x) is int and 0 <= x < bound for x in values)

    keys = ("tracks", "states", "accepting", "transitions")
    if not isinstance(data, dict) or not data.keys() >= {*keys}:
        raise GrundyError(f"an automaton must have {', '.join(keys)}")
    width, size, accepting, rows = map(data.__getitem__, keys)
    if not (are_below([width], 64) and are_below([size], MAX_STATES) and width and size):
        raise GrundyError(f"an automaton has tracks, and from 1 to {MAX_STATES:,} states")
    require_few_letters(system.radix, width)
    if not are_below(accepting, size) or type(rows) is not list:
        raise GrundyError("an automaton must list its accepting states and its transitions")
    steps: dict[tuple[int, int], int] = {}
    for row in rows:
        is_shaped = type(row) is list and len(row) == width + 2
        if not (
            is_shaped and are_below(row[:: width + 1], size) and are_below(row[1:-1], system.radix)
        ):
            raise GrundyError(f"{shorten(row)} is not a state, {width} digits and a state")
        letter = sum(digit * system.radix**shift for shift, digit in enumerate(row[-2:0:-1]))
        if steps.setdefault((row[0], letter), row[-1]) != row[-1]:
            raise GrundyError(f"state {row[0]} has two transitions on the digits {row[1:-1]}")
    if accepting and steps.get((0, 0)) != 0:
        raise GrundyError("state 0 must stay in place on zeros, so that padding changes nothing")
    transitions = [key[0] for key in steps], [key[1] for key in steps], list(steps.values())
    flags = [False] * size
    for state in accepting:
        flags[state] = True
    read = Automaton.of([*map(str, range(width))], system.radix, transitions, flags).in_order()
    valid = Sets(system, allowance := Allowance()).valid(read)
    return Predicate(name, system, minimise(valid, allowance).in_order())
