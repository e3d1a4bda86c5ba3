"""Automata as pictures: a table for the terminal, and Graphviz."""

import json
from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from grundy.automata.automaton import Automaton
from grundy.automata.predicate import Predicate

__all__ = ["arrows_of", "as_dot", "as_text", "legend"]

SHOWN_STATES = 40
GRID_COLUMNS = 16
WIDTH = 96


def legend(predicate: Predicate, names: Sequence[str]) -> str:
    places = ", ".join(str(predicate.numeration.place(level)) for level in reversed(range(6)))
    together = f", a digit of each of {', '.join(names)} at a time" if len(names) > 1 else ""
    return f"it reads from the left{together}; the places are ..., {places}"


def _label(column: Sequence[int], radix: int) -> str:
    return ("" if radix <= 10 else ",").join(map(str, column))


def arrows_of(it: Automaton) -> dict[tuple[int, int], list[str]]:
    arrows = defaultdict(list)
    for source, column, target in it.transitions():
        arrows[source, target].append(_label(column, it.radix))
    return arrows


def as_text(it: Automaton) -> list[str]:
    """Return a row for each state, as far as a screen holds them."""
    shown = range(min(it.size, SHOWN_STATES))
    heads = [f"{state:5}{'*' if it.accepting[state] else ' '}" for state in shown]
    steps = {(state, _label(column, it.radix)): to for state, column, to in it.transitions()}
    labels = sorted({label for _, label in steps})
    if len(labels) <= GRID_COLUMNS and len(it.tracks) <= 3:
        width = max([len(str(it.size)), *map(len, labels)]) + 2
        rows = [("state ", labels)]
        rows += [(heads[s], [str(steps.get((s, label), ".")) for label in labels]) for s in shown]
        lines = [head + "".join(cell.rjust(width) for cell in cells) for head, cells in rows]
    else:
        arrows = arrows_of(it).items()
        lines = [
            f"{heads[s]} "
            + "; ".join(f"{' '.join(on)} -> {to}" for (a, to), on in arrows if a == s)
            for s in shown
        ]
    is_cut = it.size > len(shown) or max(map(len, lines)) > WIDTH
    lines = [line if len(line) <= WIDTH else f"{line[: WIDTH - 3]}..." for line in lines]
    lines.append("start at 0; * accepts; any other step rejects")
    if is_cut:
        lines.append(f"only a part of {it.size} states is shown; `grundy export` has all")
    return lines


def as_dot(predicate: Predicate, title: str) -> str:
    it, quoted = predicate.automaton, partial(json.dumps, ensure_ascii=False)
    lines = [f"label={quoted(title)}", "rankdir=LR", "start [shape=point]", "start -> 0"]
    shapes = ("doublecircle" if accepts else "circle" for accepts in it.accepting)
    lines += [f"{state} [shape={shape}]" for state, shape in enumerate(shapes)]
    lines += [f"{a} -> {b} [label={quoted(' '.join(on))}]" for (a, b), on in arrows_of(it).items()]
    return "".join([f"digraph {quoted(predicate.name)} {{\n", *(f"  {x};\n" for x in lines), "}\n"])
