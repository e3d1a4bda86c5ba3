"""The picture of a minority game: its variance for each memory, and a room's attendance."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from grundy.errors import GrundyError, TooLargeError
from grundy.families.minority.estimates import CONFIDENCE, samples
from grundy.families.minority.minority_constants import Rules
from grundy.families.minority.seeded_run import Run
from grundy.limits.budget import Budget

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

__all__ = ["draw"]

LAST_ALPHA = 20
SHOWN_TURNS = 200


def draw(rules: Rules, runs: int, seed: int, figure: "Figure", budget: Budget) -> None:
    if not rules.strategies:
        raise GrundyError("agents who toss coins have no memory to vary; set strategies above 0")
    curve, trace = figure.subplots(2, height_ratios=(5, 2))
    curve.set_title(
        f"{rules.agents:,} agents, {rules.choices} choices, "
        f"{rules.strategies} {rules.form} strategies each (simulated)"
    )
    _draw_curve(rules, runs, seed, curve, budget)
    run = Run(rules, seed, 0)
    run.warm_up(budget)
    stretches = run.play(min(rules.turns, SHOWN_TURNS), budget)
    counts = np.concatenate([turns.attendance[:, 0] for turns in stretches])
    mean, deviation = rules.agents / rules.choices, float(rules._coin_variance) ** 0.5
    trace.axhspan(mean - deviation, mean + deviation, color="C1", alpha=0.3, linewidth=0)
    trace.plot(rules.warmup + 1 + np.arange(len(counts)), counts, linewidth=0.8)
    trace.set(
        xlabel=f"turn, with memory {rules.memory}; the band is one deviation of coin tossing",
        ylabel="agents in a room",
    )


def _memories(rules: Rules) -> Iterator[Rules]:
    """Yield the game with each memory until well past the dip, or until it is too large."""
    with suppress(TooLargeError):
        yield (other := replace(rules, memory=1))
        while other._alpha < LAST_ALPHA:
            yield (other := replace(rules, memory=other.memory + 1))


def _draw_curve(rules: Rules, runs: int, seed: int, axes: "Axes", budget: Budget) -> None:
    games = sorted({rules, *_memories(rules)}, key=lambda game: game.memory)
    alphas = [game._alpha for game in games]
    ratios = [[*samples(game, runs, seed, budget)][-1].ratio for game in games]
    value, lower, upper = np.array(ratios).T
    label = f"mean of {runs:,} runs, with its {CONFIDENCE:.0%} interval"
    axes.errorbar(alphas, value, (value - lower, upper - value), fmt="o-", ms=4, label=label)
    axes.axhline(1, color="C1", linestyle="--", label="coin tossing")
    axes.set(xscale="log", xlabel="alpha; each point has its memory")
    axes.set(yscale="log" if value.min() > 0 else "linear", ylabel="variance over coin tossing")
    if value.min() > 0:
        axes.locator_params("y", subs=(1, 2, 5))
    for axis in (axes.xaxis, axes.yaxis):  # the default labels of a log scale need math text
        axis.set_major_formatter("{x:g}")
        axis.set_minor_formatter("")
    for game, point in zip(games, zip(alphas, value, strict=True), strict=True):
        axes.annotate(str(game.memory), point, (5, 5), textcoords="offset points")
    axes.margins(y=0.12)
    axes.legend()
