"""The interaction plot: a line for each level of the first factor, across those of the second."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle
from textwrap import wrap
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from strooplab.analysis.measures.design_cells import cell_name, crossing
from strooplab.analysis.presentation import figures
from strooplab.analysis.presentation.figures import BLUE, GREEN, INK, ORANGE, PURPLE, VERMILION
from strooplab.analysis.results.factorial import Factorial
from strooplab.text.messages import message

MOST_PANELS = 12
_STYLES = ((BLUE, "D"), (ORANGE, "v"), (PURPLE, "P"), (INK, "X"), (GREEN, "<"), (VERMILION, ">"))


@dataclass(frozen=True)
class _Panel:
    titles: Sequence[str]
    across: str  # the factor on the x axis
    ticks: Sequence[str]
    lines: dict[str, pd.DataFrame]  # by their labels, each with a row per tick


def interaction_plot(results: Sequence[Factorial]) -> Figure | None:
    drawn = [each for each in results if len(each.cell_means)]
    panels = [panel for each in drawn for panel in _panels(each, drawn)][:MOST_PANELS]
    if not panels:
        return None
    simulated = any(each.simulated for each in drawn)
    figure, grid = figures.panels(
        [""] * len(panels), simulated=simulated, height=2.6, share_y=len(drawn) == 1
    )
    names = dict.fromkeys(name for panel in panels for name in panel.lines)
    spare = cycle(_STYLES)
    styles = {name: figures.CONDITIONS.get(name) or next(spare) for name in names}
    handles: dict[str, Line2D] = {}
    for axes, panel in zip(grid, panels, strict=True):
        handles |= _draw(axes, panel, styles, len(panels))
    figure.supylabel(figures.say(message("report.axis.mean_rt")), size=8.5)
    if len(handles) > 1:
        figures.legend(figure, handles)
    return figure


def _panels(result: Factorial, others: Sequence[Factorial]) -> Iterator[_Panel]:
    means = result.cell_means[result.cell_means["measure"] == "rt_ms"]
    first, *rest = result.design.factors
    across, apart = (rest[0], rest[1:]) if rest else (first, [])
    ticks = result.levels[across]
    traits = [(each.design.study, each.variant) for each in (result, *others)]
    own = [name for i, name in enumerate(traits[0]) if any(t[i] != name for t in traits)]
    for place in crossing({name: result.levels[name] for name in apart}):
        rows = means
        for name, level in place.items():
            rows = rows[rows[result.column_of(name)] == level]
        lines = {"": rows}
        if rest:
            prefix = "" if first == "condition" else f"{first} = "
            lines = {
                prefix + level: rows[rows[result.column_of(first)] == level]
                for level in result.levels[first]
            }
        ordered = {
            name: line.set_index(result.column_of(across)).reindex(list(ticks))
            for name, line in lines.items()
        }
        titles = [*own, *(cell_name({name: level}) for name, level in place.items())]
        yield _Panel([figures.short(t, 70) for t in titles], across, ticks, ordered)


def _draw(
    axes: Axes, panel: _Panel, styles: dict[str, tuple[str, str]], panels: int
) -> dict[str, Line2D]:
    handles, x = {}, np.arange(len(panel.ticks))
    step = min(0.06, 0.5 / len(panel.lines))  # so that no interval hides another
    for number, (name, rows) in enumerate(panel.lines.items()):
        colour, marker = styles[name]
        own = x + step * (number - (len(panel.lines) - 1) / 2)
        axes.vlines(own, rows["ci_low"], rows["ci_high"], colour, lw=1.2)
        (handles[name],) = axes.plot(own, rows["mean"], marker=marker, color=colour, ms=5.5)
    ticks = [figures.short(name, 26) for name in panel.ticks]
    room = figures.letters_across() // figures.panels_across(panels)
    crowded = len(ticks) * max(map(len, ticks)) > room
    slant: dict[str, Any] = {"rotation": 30, "ha": "right", "rotation_mode": "anchor"}
    axes.set_xticks(x, ticks, **(slant if crowded else {}))
    axes.set(xlim=(-0.45, len(x) - 0.55), xlabel=figures.short(panel.across))
    lines = (line for t in panel.titles for line in wrap(t, room, break_on_hyphens=False))
    axes.set_title("\n".join(lines), loc="left", size=8.5 if panels > 1 else 10)
    axes.grid(axis="y")
    return handles
