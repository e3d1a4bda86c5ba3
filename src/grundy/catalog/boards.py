"""Positional games: k in a row, Hex, polyominoes, Sim and transitive avoidance games."""

import itertools
import math
from typing import Any, Literal

from grundy.catalog.entry import Entry, require_whole
from grundy.errors import GrundyError, TooLargeError, shorten
from grundy.rules.definition import game
from grundy.rules.instances import Instance

__all__ = ["ENTRIES"]

Rule = Literal["maker-maker", "maker-breaker", "avoidance"]
FANO = ((1, 2, 3), (1, 4, 5), (1, 6, 7), (2, 4, 6), (2, 5, 7), (3, 4, 7), (3, 5, 6))


def _stones(black: Any, white: Any) -> dict[str, Any]:
    """Keep a lone name whole, so that a wrong one is not reported letter by letter."""
    both = {"black": black, "white": white}
    return {key: (one,) if isinstance(one, str | int) else one for key, one in both.items()}


@game
def mnk(
    *,
    m: int = 3,
    n: int = 3,
    k: int = 3,
    rule: Rule = "maker-maker",
    order: str = "BW",
    turns: int | None = None,
    black: Any = (),
    white: Any = (),
) -> Instance:
    """Claim cells of a board with m columns and n rows; k in a row, column or diagonal win.
    Stones already placed are written as a1,b2."""
    from grundy.families.boards import Board
    from grundy.families.boards.known_boards import MAX_SIDE, copies, grid

    require_whole(1, MAX_SIDE, m=m, n=n, k=k)
    steps = ((1, 0), (0, 1), (1, 1), (1, -1))
    rows = copies([frozenset((i * x, i * y) for i in range(k)) for x, y in steps], m, n, False)
    cells = grid(m, n).values()
    return Board(cells, rows, rule=rule, order=order, turns=turns, **_stones(black, white))


@game
def hex(
    *, n: int = 4, order: str = "BW", turns: int | None = None, black: Any = (), white: Any = ()
) -> Instance:
    """Claim cells of an n by n rhombus of hexagons, where b2 touches a2, c2, b1, b3, c1 and a3.
    Black must join row 1 to row n, and White must prevent it."""
    from grundy.families.boards import Board
    from grundy.families.boards.known_boards import MAX_SIDE, hex_neighbours

    require_whole(1, MAX_SIDE, n=n)
    cells = [*(neighbours := hex_neighbours(n))]
    return Board.connecting(
        neighbours, cells[:n], cells[-n:], order=order, turns=turns, **_stones(black, white)
    )


@game
def polyomino(
    *,
    shape: str = "00,01,10,20",
    n: int = 4,
    p: int = 1,
    q: int = 1,
    torus: bool = False,
    first: Literal["black", "white"] = "black",
    rule: Rule = "maker-maker",
    turns: int | None = None,
) -> Instance:
    """Generalised tic-tac-toe on an n by n board: any rotated or reflected copy of the shape wins.
    Its cells are pairs of digits. The first player places q stones, then each in turn places p."""
    from grundy.families.boards import Board
    from grundy.families.boards.known_boards import MAX_SIDE, copies, grid, read_shape, turned

    require_whole(1, MAX_SIDE, n=n, p=p, q=q)
    if torus not in (True, False):
        raise GrundyError(f"torus must be true or false, not {shorten(torus)}")
    one, other = "BW" if first == "black" else "WB"
    order = one * q + (other * p + one * p) * n * n
    sets = copies(turned(read_shape(shape)), n, n, torus)
    return Board(grid(n, n).values(), sets, rule=rule, order=order, turns=turns)


@game
def sim(*, n: int = 6, k: int = 3, rule: Rule = "avoidance") -> Instance:
    """Claim the edges between n points. The first to own all edges between some k of them, at
    first a triangle, loses."""
    from grundy.families.boards.board import Board
    from grundy.families.boards.board_setup import MAX_SETS

    require_whole(2, 45, n=n, k=k)
    if math.comb(n, k) > MAX_SETS:
        raise TooLargeError(f"there are more than {MAX_SETS:,} ways to choose {k} of {n} points")
    points = range(1, n + 1)
    cliques = ([*itertools.combinations(some, 2)] for some in itertools.combinations(points, k))
    return Board(itertools.combinations(points, 2), cliques, rule=rule)


@game
def transitive_avoidance(*, n: int = 6) -> Instance:
    """An avoidance game on n = 6, 9, 10, 14, 15 or 18 cells that all look alike, and yet the first
    player wins; after Johnson, Leader and Walters."""
    from grundy.families.boards import Board
    from grundy.families.boards.known_boards import avoidance_sets

    require_whole(1, 18, n=n)
    return Board(range(n), avoidance_sets(n), rule="avoidance")


@game
def hypergraph(
    *,
    sets: Any = FANO,
    rule: Rule = "maker-maker",
    order: str = "BW",
    turns: int | None = None,
    black: Any = (),
    white: Any = (),
) -> Instance:
    """Claim the cells of your own sets, written as (a,b,c),(c,d); at first, the Fano plane. Owning
    a set wins, or under avoidance loses. Under maker-breaker only Black's sets count."""
    from grundy.families.boards import Board

    collections = (tuple, list, set, frozenset)
    if not isinstance(sets, collections) or not all(isinstance(one, collections) for one in sets):
        raise GrundyError(f"write two or more sets as (a,b,c),(c,d), not {shorten(sets)}")
    cells = sorted({repr(cell): cell for one in sets for cell in one}.items())
    return Board(
        [cell for _, cell in cells],
        sets,
        rule=rule,
        order=order,
        turns=turns,
        **_stones(black, white),
    )


ENTRIES = tuple(map(Entry, (mnk, hex, polyomino, sim, transitive_avoidance, hypergraph)))
