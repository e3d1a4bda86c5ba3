"""The picture of a quantum game: its outcomes and payoffs, beside the classical ones."""

import itertools
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from grundy.families.quantum.analysis import Analysis

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

__all__ = ["draw"]

MOST_NAMED = 32
MOST_NUMBERED = 10


def draw(analysis: Analysis, choices: int, title: str, figure: "Figure") -> None:
    quantum, classical = analysis.quantum, analysis.classical
    layout: Any = [["extremes", "payoffs"]]
    if analysis.listed:
        layout.insert(0, ["outcomes", "outcomes"])
    axes = figure.subplot_mosaic(layout, width_ratios=(2, 3))
    figure.suptitle(title, fontsize="medium")
    players = len(quantum.payoffs)
    if analysis.listed:
        _draw_outcomes(axes["outcomes"], np.array(analysis.listed, float), players, choices)
    _draw_bars(axes["extremes"], ["all differ", "all the same"], [quantum[:2], classical[:2]])
    axes["extremes"].set_ylabel("probability")
    every = -(-players // MOST_NUMBERED)
    numbers = ["" if player % every else str(player + 1) for player in range(players)]
    reached = [reply.lower for reply in analysis.replies or ()]
    _draw_bars(axes["payoffs"], numbers, [quantum.payoffs, classical.payoffs, reached])
    axes["payoffs"].set(xlabel="player", ylabel="payoff")
    labels = "quantum", "classical random play", "best deviation found"
    bars: Any = axes["payoffs"].containers
    figure.legend(bars, labels, loc="outside lower center", ncols=3)


def _draw_bars(axes: "Axes", names: Sequence[str], series: Sequence[Any]) -> None:
    places, width = np.arange(len(names)), 0.8 / len(series)
    for number, values in enumerate(series):
        axes.bar(places - 0.4 + number * width, np.array(values, float), width, align="edge")
    axes.set_xticks(places, names)


def _draw_outcomes(axes: "Axes", chances: Any, players: int, choices: int) -> None:
    if len(chances) <= MOST_NAMED:
        outcomes = itertools.product(range(choices), repeat=players)
        axes.bar(["".join(map(str, outcome)) for outcome in outcomes], chances)
        axes.tick_params("x", labelsize="small", labelrotation=90)
    else:
        axes.stairs(chances, fill=True)
        axes.set_xlabel(f"outcome, as a number in base {choices}")
    axes.axhline(1 / len(chances), color="C1")
    axes.set_ylabel("probability")
