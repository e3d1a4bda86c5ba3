"""Automata as diagrams of circles and arrows, laid out without Graphviz."""

import math
import textwrap
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle, FancyArrowPatch
from matplotlib.path import Path
from numpy.typing import NDArray

from grundy.automata.automaton import Automaton
from grundy.automata.dot_and_text import arrows_of, legend
from grundy.automata.numeration import Numeration
from grundy.automata.predicate import Predicate
from grundy.engine.findings import Finding
from grundy.errors import GrundyError, TooLargeError
from grundy.limits.budget import Budget
from grundy.render.plots.captions import caption
from grundy.render.plots.pixels import COLOURS, LOSS, WIN

__all__ = ["draw_automata", "places_of"]

Points: TypeAlias = NDArray[np.float64]

MAX_STATES, MAX_ARROWS = 40, 160
RADIUS = 0.17  # of a state, where an arrow is about 1 long
INCHES = 1.35  # for that length
BENDS = (0.0, 0.12, 0.2, -0.12, 0.3, -0.2, 0.42, -0.3)
LABEL_PLACES = (0.5, 0.38, 0.62, 0.28)


def draw_automata(
    figure: Figure, finding: Finding, numeration: Numeration | None, budget: Budget
) -> None:
    solution, proof = finding.solution, finding.proof
    if proof is None:
        why = f"it is not proved: {solution.reason}"
        raise GrundyError(f"{solution.game} has no automaton to draw, as {why}")
    sets, names = proof.diagram(solution.game, numeration, budget)
    _draw_sets(figure, sets)
    first = next(iter(sets.values()))
    notes = [
        f"proved for {solution.scope} ({solution.method})",
        *legend(first, names).split("; "),
        "a double circle accepts; any step that is not drawn rejects",
    ]
    caption(figure, [f"{solution.game}: in {first.numeration.title} digits"], notes)


def _draw_sets(figure: Figure, sets: Mapping[str, Predicate]) -> None:
    for automaton in (predicate.automaton for predicate in sets.values()):
        states, arrows = automaton.size, len(arrows_of(automaton))
        if states > MAX_STATES or arrows > MAX_ARROWS:
            raise TooLargeError(
                f"the automaton has {states:,} states and {arrows:,} arrows, but a "
                f"picture holds {MAX_STATES} and {MAX_ARROWS}; `grundy solve --json` lists it"
            )
    layouts = [places_of(predicate.automaton) for predicate in sets.values()]
    sizes = np.array([np.ptp(places, axis=0) + 1.7 for places in layouts])
    scale = min(INCHES, 16 / max(sizes[:, 0].max(), sizes[:, 1].sum()))
    figure.set_size_inches(max(7, scale * sizes[:, 0].max()), scale * sizes[:, 1].sum() + 1.5)
    panels = figure.subplots(len(sets), squeeze=False, height_ratios=[*sizes[:, 1]]).ravel()
    for axes, (meaning, predicate), places in zip(panels, sets.items(), layouts, strict=True):
        axes.set_title(f"it accepts exactly where {meaning}", fontsize=10)
        _draw_one(axes, predicate.automaton, places)


def places_of(automaton: Automaton) -> Points:
    """Return a point for each state, so that distances are near those along the arrows.

    This is stress majorisation: each round lowers the weighted squared error of the distances.
    """
    steps = np.full((automaton.size, automaton.size), float(automaton.size))
    steps[automaton.sources, automaton.targets] = steps[automaton.targets, automaton.sources] = 1
    np.fill_diagonal(steps, 0)
    for via in range(automaton.size):
        steps = np.minimum(steps, steps[:, via, None] + steps[via])
    steps *= max(1, math.sqrt((steps == 1).sum() / automaton.size / 2))  # room for the labels
    weights = np.divide(1, steps**2, out=np.zeros_like(steps), where=steps > 0)
    inverse = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights)
    tries = np.random.default_rng(0).normal(size=(8, automaton.size, 2))
    for _ in range(150):
        gaps = tries[:, :, None] - tries[:, None]
        lengths = np.linalg.norm(gaps, axis=-1).clip(1e-9)
        tries = inverse @ ((weights * steps / lengths)[..., None] * gaps).sum(axis=2)
    best = tries[(weights * (lengths - steps) ** 2).sum(axis=(1, 2)).round(6).argmin()]
    places: Points = best @ np.linalg.svd(best)[2].T  # the longest extent runs across
    return places * np.where(places[0] > 0, -1.0, 1.0)


def _curve(start: Points, end: Points, bend: float, along: Any) -> Points:
    middle = (start + end) / 2 + 2 * bend * np.array([start[1] - end[1], end[0] - start[0]])
    t = np.asarray(along)[..., None]
    points: Points = (1 - t) ** 2 * start + 2 * t * (1 - t) * middle + t**2 * end
    return points


def _gap(points: Points, others: Any) -> float:
    gaps = points.reshape(-1, 1, 2) - np.reshape(others, (-1, 2))
    return float(np.linalg.norm(gaps, axis=-1).min(initial=np.inf))


def _draw_one(axes: Axes, automaton: Automaton, places: Points) -> None:
    arrows, taken = arrows_of(automaton), [*places]
    lines: list[Points] = []

    def arrow(points: Points) -> None:
        style: Any = {"arrowstyle": "-|>", "mutation_scale": 11, "color": "#444444"}
        axes.add_patch(FancyArrowPatch(path=Path(points), linewidth=0.9, **style))
        lines.extend(points)

    def label(place: Points, letters: list[str]) -> None:
        text = textwrap.fill(" ".join(letters), max(11, 4 * math.isqrt(2 * len(letters))))
        box = {"facecolor": "white", "edgecolor": "none", "pad": 0.8, "alpha": 0.9}
        axes.text(place[0], place[1], text, ha="center", va="center", fontsize=8, bbox=box)
        taken.append(place)

    def freest(state: int) -> float:
        """Return the direction from a state in which least is drawn."""
        angles = np.pi + np.arange(24) * np.pi / 12
        spots = places[state] + 0.5 * np.stack([np.cos(angles), np.sin(angles)], axis=1)
        return float(angles[np.argmax([round(_gap(spot, taken + lines), 6) for spot in spots])])

    for (a, b), letters in ((ends, on) for ends, on in arrows.items() if ends[0] != ends[1]):
        others, along = np.delete(places, [a, b], axis=0), np.linspace(0, 1, 120)
        bends = [bend for bend in BENDS if bend > 0 or (b, a) not in arrows]
        curves = [_curve(places[a], places[b], bend, along) for bend in bends]
        curve = max(curves, key=lambda curve: min(_gap(curve, others), 1.7 * RADIUS))
        spots = [curve[int(t * len(curve))] for t in LABEL_PLACES]
        label(max(spots, key=lambda spot: min(_gap(spot, taken), 0.3)), letters)
        apart = np.linalg.norm(curve[:, None] - places[[a, b]], axis=-1).min(axis=1)
        arrow(curve[apart > RADIUS] if (apart > RADIUS).sum() > 1 else curve)
    for state in (state for state in range(automaton.size) if (state, state) in arrows):
        angle = freest(state)
        out, turns = _unit(angle), angle + np.linspace(-2.45, 2.45, 40)
        arrow(places[state] + RADIUS * (1.5 * out + 0.8 * _unit(turns)))
        label(places[state] + 3.2 * RADIUS * out, arrows[state, state])
    out = _unit(freest(0))
    arrow(places[0] + np.outer([0.5, RADIUS], out))
    label(places[0] + 0.62 * out, ["start"])
    for state, (x, y) in enumerate(places):
        fill, ink = (
            (COLOURS[LOSS], "white") if automaton.accepting[state] else (COLOURS[WIN], "black")
        )
        axes.add_patch(Circle((x, y), RADIUS, facecolor=fill, edgecolor="#222222", zorder=4))
        if automaton.accepting[state]:
            axes.add_patch(Circle((x, y), 0.8 * RADIUS, fill=False, edgecolor=ink, zorder=4))
        axes.text(x, y, str(state), ha="center", va="center", color=ink, fontsize=9, zorder=5)
    drawn = np.array(taken + lines)
    low, high = drawn.min(axis=0) - 0.25, drawn.max(axis=0) + 0.25
    axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect="equal")
    axes.set_axis_off()


def _unit(angle: Any) -> Points:
    return np.stack([np.cos(angle), np.sin(angle)], axis=-1)
