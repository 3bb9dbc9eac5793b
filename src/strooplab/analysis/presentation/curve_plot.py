"""The specification curve: the effect, its reliability and the choices of each way."""

from collections.abc import Mapping
from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from strooplab.analysis.core.stats import ALPHA
from strooplab.analysis.presentation import figures
from strooplab.analysis.presentation.figures import (
    BLUE,
    FAINT,
    GREEN,
    INK,
    MUTED,
    PURPLE,
    VERMILION,
)
from strooplab.analysis.presentation.sentences.robustness import RELIABILITIES, choices, title
from strooplab.analysis.results.robustness import WAY, Curve
from strooplab.analysis.results.summary import Summary
from strooplab.text.messages import Message, Text, message

MOST_CURVES = 4
_HEIGHTS = (1.7, 1.1, 3.4)  # inches, of the three panels


def robustness(summary: Summary, tables: Mapping[str, pd.DataFrame]) -> Figure | None:
    drawn = [curve for curve in summary.curves if curve.points["p"].notna().any()][:MOST_CURVES]
    if not drawn:
        return None
    figure = figures.new_figure(sum(_HEIGHTS) * len(drawn) + 0.4, simulated=summary.simulated)
    grid = figure.subplots(3 * len(drawn), height_ratios=_HEIGHTS * len(drawn))
    key: dict[Message, Line2D] = {}
    for curve, panels in zip(drawn, np.reshape(grid, (-1, 3)), strict=True):
        heading = figures.say(title(curve, summary))
        panels[0].set_title(fill(heading, figures.letters_across() * 3 // 5))
        key |= _draw(curve, bool(summary.plans), *panels)
    figures.legend(figure, key)
    return figure


def _draw(
    curve: Curve, has_plan: bool, effect: Axes, steady: Axes, grid: Axes
) -> dict[Message, Line2D]:
    points = curve.points.dropna(subset="p").sort_values("ms", kind="stable")
    x, size = np.arange(len(points)), 1.8 if figures.is_narrow() else 3
    key: dict[Message, Line2D] = {}

    def dots(axes: Axes, name: str, rows: np.ndarray, y: str, colour: str, marker: str) -> None:
        if rows.any():
            (key[message(f"robustness.key.{name}")],) = axes.plot(
                x[rows], points[y][rows], marker, color=colour, ms=size, mew=0
            )

    is_clear = np.asarray(points["p"] < ALPHA)
    effect.axhline(0, color=MUTED, lw=0.8)
    for name, rows, colour in (("clear", is_clear, BLUE), ("unclear", ~is_clear, MUTED)):
        ends = points["ci_low_ms"][rows], points["ci_high_ms"][rows]
        effect.vlines(x[rows], *ends, colour, lw=size / 2, alpha=0.3)
        dots(effect, name, rows, "ms", colour, "o")
    for name, colour, marker in zip(RELIABILITIES, (GREEN, PURPLE), "s^", strict=True):
        dots(steady, name, np.asarray(points[name].notna()), name, colour, marker)
    _choices(grid, curve, points, size)
    is_planned = np.asarray(points["planned"])
    is_other = np.asarray(points["reported"]) & ~is_planned
    for name, rows, face in (
        ("planned" if has_plan else "reported", is_planned, VERMILION),
        ("reported", is_other, "white"),
    ):
        for place in x[rows]:
            for axes in (effect, steady, grid):
                axes.axvline(place, color=VERMILION, lw=0.8, zorder=0.7)
            (key[message(f"robustness.key.{name}")],) = effect.plot(
                place, points["ms"].iloc[place], "D", color=VERMILION, mfc=face, ms=5.5
            )
    for axes in (effect, steady, grid):
        axes.set(xlim=(-1.5, len(x) + 0.5), xticks=[])
    effect.set_ylabel(figures.axis_label("effect"))
    steady.set_ylabel(figures.say(message("robustness.reliability")))
    steady.grid(axis="y")
    grid.set_xlabel(figures.say(message("robustness.axis")))
    return key


def _choices(axes: Axes, curve: Curve, points: pd.DataFrame, size: float) -> None:
    """A row for each option, under its decision's name, with a mark for each way that takes it."""
    every, own = ([choices(way) for way in table[WAY]] for table in (curve.points, points))
    labels: list[Text] = []
    headings = []
    for decision in every[0]:
        headings.append(len(labels))
        labels.append(message(f"robustness.head.{decision}"))
        for option in dict.fromkeys(way[decision] for way in every):
            x = [place for place, way in enumerate(own) if way[decision] == option]
            axes.axhline(len(labels), color=FAINT, lw=0.6, zorder=0.6)
            axes.plot(x, np.full(len(x), len(labels)), "|", color=INK, ms=5, mew=size / 2.2)
            labels.append(option)
    # The spaces leave room for a browser's font, which may be wider than ours.
    axes.set_yticks(range(len(labels)), [f"  {figures.say(each)}" for each in labels], size=8)
    for place in headings:
        axes.get_yticklabels()[place].set_color(BLUE)
    axes.set_ylim(len(labels) - 0.3, -0.5)
    axes.tick_params(left=False)
    axes.spines[["left", "bottom"]].set_visible(False)
