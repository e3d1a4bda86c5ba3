"""Results in Jupyter: their text, and a picture if one comes quickly."""

import html
import itertools
import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from grundy.errors import GrundyError
from grundy.limits.budget import Budget
from grundy.limits.worker import supervise
from grundy.render.pictures import image_html, picture
from grundy.render.plots.grids import draw_sheet
from grundy.render.plots.sheets import MAX_AXES, Sheet, member_names, sheet_of
from grundy.render.table_files import Shape
from grundy.results.result import Result
from grundy.rules.definition import Game
from grundy.rules.watchdog import watching
from grundy.solver.cells import NOT_A_START
from grundy.solver.stores import Dense, Store

__all__ = ["solution_html", "table_html"]

SOLVING_SECONDS = 1.5
DRAWING_SECONDS = 1.5
WHOLE_CELLS = 1 << 24  # of a larger table only a corner is drawn
CORNER_SIDES = {1: 1 << 20, 2: 1 << 10, 3: 1 << 6}
LISTED_SIDE = 9


def _shown(text: str, png: bytes, heading: str) -> str:
    return f"<pre>{html.escape(text)}</pre>{image_html(png, f'a picture of {heading}')}"


def solution_html(game: Game, solution: Result) -> str | None:
    """Return None, which leaves the notebook with the text, if there is no quick picture."""

    def job(budget: Budget) -> Iterator[bytes]:
        with watching(budget):
            values = solution.kind == "nim-value"
            sheet = sheet_of(game, None, values, solution, budget.within(SOLVING_SECONDS))
        yield picture(partial(draw_sheet, sheet=sheet, solution=solution), ".png")

    if game.is_open:
        return None
    try:
        png = supervise(job, SOLVING_SECONDS + DRAWING_SECONDS)
    except GrundyError:
        return None
    return _shown(str(solution), png, solution.game)


def table_html(game: str, scope: str, shape: Shape, store: Store, text: str) -> str | None:
    make_sheet = _of_numbers if shape.listed is None else _of_listed
    sheet = make_sheet(game, scope, shape, store)
    if sheet is None or not sum(sheet.store.counts):
        return None
    return _shown(text, picture(partial(draw_sheet, sheet=sheet), ".png"), game)


def _of_numbers(game: str, scope: str, shape: Shape, store: Store) -> Sheet:
    has_values = shape.has_values
    names, spare = shape.names[:MAX_AXES], shape.names[MAX_AXES:]
    if spare or math.prod(store.sides) > WHOLE_CELLS:
        side = min(store.sides[0], CORNER_SIDES[len(names)])
        axes = [*[np.arange(side)] * len(names), *[np.zeros(1, int)] * len(spare)]
        store = Dense(store.at(np.ix_(*axes)).reshape((side,) * len(names)), has_values)
        scope += f"; shown: {', '.join(names)} <= {side - 1}"
        scope += "".join(f", {name} = 0" for name in spare)
    return Sheet(game, names, store, has_values, scope)


def _of_listed(game: str, scope: str, shape: Shape, store: Store) -> Sheet | None:
    """Return the largest cube of three piles, or cells of a row, that the table holds."""
    if len(shape.names) > 1:
        return None
    listed = (position[0] for position in shape.listed or ())
    known = dict(zip(listed, store.array().tolist(), strict=True))
    is_heaps = not any(0 in own or [*own] != sorted(own) for own in itertools.islice(known, 99))
    room = max((sum(own) if is_heaps else sum(own) + len(own) for own in known), default=0)
    if (side := min(LISTED_SIDE, room // MAX_AXES + is_heaps)) < 2:
        return None
    points = np.ndindex((side,) * MAX_AXES)
    keys = (tuple(sorted(filter(None, point))) if is_heaps else point for point in points)
    cells = np.array([known.get(key, NOT_A_START) for key in keys]).reshape((side,) * MAX_AXES)
    names = member_names(shape.names[0], MAX_AXES, is_heaps=is_heaps)
    scope = f"{scope}; shown: only {', '.join(names)}, each <= {side - 1}"
    has_values = shape.has_values
    return Sheet(game, names, Dense(cells, has_values), has_values, scope)
