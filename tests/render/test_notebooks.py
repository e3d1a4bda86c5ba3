"""Pictures and rules in a notebook."""

import linecache
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import grundy
from grundy.render.reports.rules_text import rules_text

CELL = """
@game
def timed(n):
    yield from range(max(n - {}, 0), n)
"""


def test_the_path_of_a_plot_shows_as_its_picture(tmp_path):
    png, svg = (grundy.plot("race", tmp_path / name, upto=5) for name in ("a.png", "a.svg"))
    assert isinstance(png, Path) and png == tmp_path / "a.png"
    assert png._repr_png_().startswith(b"\x89PNG") and png._repr_svg_() is None
    assert "<svg" in svg._repr_svg_() and svg._repr_png_() is None


@pytest.fixture
def timed_games(monkeypatch):
    """Do as IPython does with two cells that start with %%time."""
    shell = SimpleNamespace(transform_cell=str)
    monkeypatch.setitem(sys.modules, "IPython", SimpleNamespace(get_ipython=lambda: shell))
    games = []
    for most in (2, 3):
        call = f"get_ipython().run_cell_magic('time', '', {CELL.format(most)!r})\n"
        monkeypatch.setitem(linecache.cache, f"<cell {most}>", (len(call), None, [call], ""))
        names = {"game": grundy.game, "__name__": "__main__"}
        exec(compile(CELL.format(most), "<timed exec>", "exec"), names)
        games.append(names["timed"])
    return games


def test_rules_in_a_timed_cell_have_source(timed_games):
    assert [grundy.solve(game).standing for game in timed_games] == ["proved", "proved"]
    assert rules_text(timed_games[0]) == CELL.format(2).strip()


def test_a_fresh_interpreter_has_the_source_of_a_timed_cell(timed_games, without_fork):
    assert grundy.solve(timed_games[1]).standing == "proved"
