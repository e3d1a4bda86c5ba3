"""The corrective encoding (COR) of Mayer-Eichberger and Saffidine, arXiv:2005.05098."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass, field

from grundy.errors import GrundyError, TooLargeError
from grundy.families.boards.position import BLACK, Position, cells_of

__all__ = ["Formula", "encoded", "qdimacs_of", "require_no_avoidance"]

MAX_CLAUSES = 4_000_000


@dataclass
class Formula:
    """Clauses under blocks of quantifiers, "e" or "a", the outermost first."""

    blocks: list[tuple[str, list[int]]] = field(default_factory=list)
    clauses: list[tuple[int, ...]] = field(default_factory=list)
    count: int = 0

    def variables(self, quantifier: str, count: int) -> list[int]:
        new = [*range(self.count + 1, self.count + count + 1)]
        self.count += count
        if self.blocks and self.blocks[-1][0] == quantifier:
            self.blocks[-1][1].extend(new)
        elif new:
            self.blocks.append((quantifier, [*new]))
        return new

    def qdimacs(self, comments: Iterable[str] = ()) -> str:
        rows = itertools.chain(([q, *block] for q, block in self.blocks), self.clauses)
        lines = [f"c {comment}" for comment in comments]
        lines.append(f"p cnf {self.count} {len(self.clauses)}")
        lines += (f"{' '.join(map(str, row))} 0" for row in rows)
        return "\n".join([*lines, ""])


def require_no_avoidance(position: Position) -> None:
    if position.is_avoidance:
        raise GrundyError(
            "the QBF encoding lets a player pass, so it is unsound for avoidance games; "
            "solve this one by search"
        )


def encoded(position: Position, attacker: int, limit: int, first_moves: int) -> Formula:
    """Return a formula that is true exactly if `attacker` can force a win within `limit` turns.

    A move is a cell's number in binary. The attacker gains at most the cell named, and may stop
    the clock. While it runs, the defender must be given the cell named if it is free; any other
    choice is a pass, which never helps. At the end the attacker owns a set and the defender none.
    A player's stones get new variables only on that player's turns.
    """
    size, turns = len(position.cells), position.turns[:limit]
    width = max(size - 1, 1).bit_length()
    if size * len(turns) * (4 + width // 2) > MAX_CLAUSES:
        raise TooLargeError(
            f"the formula for {size} cells and {len(turns)} turns has more than {MAX_CLAUSES:,} "
            "clauses; allow fewer turns"
        )
    formula = Formula()
    add = formula.clauses.append
    [never] = formula.variables("e", 1)
    add((-never,))
    stones, was_running = [[never] * size, [never] * size], None
    for turn, mover in enumerate(turns):
        [running] = formula.variables("e", 1)
        bits = formula.variables("e" if mover == attacker else "a", width)
        before, others = stones[mover], stones[1 - mover]
        stones[mover] = formula.variables("e", size)
        if was_running:
            add((-running, was_running))
        was_running = running
        for cell, (old, new, other) in enumerate(zip(before, stones[mover], others, strict=True)):
            named = [bit if cell >> place & 1 else -bit for place, bit in enumerate(bits)]
            formula.clauses += [(-old, new), (-new, -other), (running, old, -new)]
            if turn == 0 and not first_moves >> cell & 1:
                add((-new,))
            elif mover == attacker:
                formula.clauses += [(old, -new, literal) for literal in named]
            else:
                add((-running, *(-literal for literal in named), other, new))

    def in_reach(player: int) -> list[list[int]]:
        most = turns.count(player)
        masks = (mask for mask in position.sets[player] if mask.bit_count() <= most)
        return [[stones[player][cell] for cell in cells_of(mask)] for mask in masks]

    goals = in_reach(attacker)
    add(tuple(wins := formula.variables("e", len(goals))) or (never,))
    for win, goal in zip(wins, goals, strict=True):
        formula.clauses += [(-win, stone) for stone in goal]
        add((win, *(-stone for stone in goal)))
    formula.clauses += [
        tuple(-stone for stone in one) or (never,) for one in in_reach(1 - attacker)
    ]
    return formula


def qdimacs_of(position: Position) -> str:
    """Return the question whether Black can force a win, for any QBF solver."""
    require_no_avoidance(position)
    limit = len(position.turns)
    comments = [
        "grundy positional game, format 1: the corrective encoding (COR)",
        f"true exactly if Black can force a win within {limit} turns",
        "from variable 3 on, the first move is a cell's number in binary, lowest bit first",
        *(f"cell {number} is {cell!a}" for number, cell in enumerate(position.cells)),
    ]
    return encoded(position, BLACK, limit, position.first_moves).qdimacs(comments)
