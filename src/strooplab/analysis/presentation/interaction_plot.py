"""The interaction plot: a line for each level of the first factor, across those of the second."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from strooplab.analysis.core.labels import factor_label, level_label
from strooplab.analysis.measures.design_cells import crossing
from strooplab.analysis.presentation import figures
from strooplab.analysis.presentation.figures import BLUE, GREEN, INK, ORANGE, PURPLE, VERMILION
from strooplab.analysis.results.factorial import Factorial
from strooplab.text.messages import Text, message

MOST_PANELS = 12
_STYLES = ((BLUE, "D"), (ORANGE, "v"), (PURPLE, "P"), (INK, "X"), (GREEN, "<"), (VERMILION, ">"))


@dataclass(frozen=True)
class _Panel:
    titles: Sequence[str]
    across: str  # the factor on the x axis
    ticks: Sequence[str]
    lines: dict[
        tuple[str, str], pd.DataFrame
    ]  # by their levels and labels, each with a row per tick


def interaction_plot(results: Sequence[Factorial], titles: Mapping[str, Text]) -> Figure | None:
    """`titles` are the variants'."""
    drawn = [each for each in results if len(each.cell_means)]
    panels = [panel for each in drawn for panel in _panels(each, drawn, titles)][:MOST_PANELS]
    if not panels:
        return None
    simulated = any(each.simulated for each in drawn)
    figure, grid = figures.panels([""] * len(panels), simulated=simulated, height=2.6)
    names = dict.fromkeys(level for panel in panels for level, _ in panel.lines)
    spare = cycle(_STYLES)
    styles = {name: figures.CONDITIONS.get(name) or next(spare) for name in names}
    handles: dict[str, Line2D] = {}
    for axes, panel in zip(grid, panels, strict=True):
        handles |= _draw(axes, panel, styles, len(panels))
    figure.supylabel(figures.axis_label("mean_rt"), size=8.5)
    if len(handles) > 1:
        figures.legend(figure, handles)
    return figure


def _panels(
    result: Factorial, others: Sequence[Factorial], titles: Mapping[str, Text]
) -> Iterator[_Panel]:
    def level(factor: str, name: str, *, alone: bool = False) -> str:
        """With its factor, unless it stands `alone` on that one's axis or explains itself."""
        usual = titles.get(name, name) if factor == "variant" else level_label(name)
        text = figures.label(name, usual, 26)
        if not (alone or factor in ("condition", "variant")):
            text = f"{figures.label(factor, factor_label(factor))} = {text}"
        if (factor,) != result.design.between:
            return text
        (n,) = (who.sum() for group, who in result.groups() if group[factor] == name)
        return figures.say(message("report.figure.group_size", name=text, n=n))

    means = result.cell_means[result.cell_means["measure"] == "rt_ms"]
    first, *rest = result.design.factors
    across, apart = (rest[0], rest[1:]) if rest else (first, [])
    own = [result.design.study] if len({each.design.study for each in others}) > 1 else []
    own += [level("variant", result.variant)] if len({e.variant for e in others}) > 1 else []
    for place in crossing({name: result.levels[name] for name in apart}):
        rows = means
        for name, value in place.items():
            rows = rows[rows[result.column_of(name)] == value]
        lines = {("", ""): rows}
        if rest:
            lines = {
                (name, level(first, name)): rows[rows[result.column_of(first)] == name]
                for name in result.levels[first]
            }
        ordered = {
            name: line.set_index(result.column_of(across)).reindex(list(result.levels[across]))
            for name, line in lines.items()
        }
        heads = [figures.short(t, 70) for t in own] + [level(*pair) for pair in place.items()]
        if not (len(result.design.between) == 1 and result.design.between[0] in place):
            shown = (
                w
                for group, w in result.groups()
                if all(place.get(k, v) == v for k, v in group.items())
            )
            heads.append(figures.say(message("report.figure.size", n=sum(w.sum() for w in shown))))
        ticks = [level(across, name, alone=True) for name in result.levels[across]]
        yield _Panel(heads, figures.label(across, factor_label(across)), ticks, ordered)


def _draw(
    axes: Axes, panel: _Panel, styles: dict[str, tuple[str, str]], panels: int
) -> dict[str, Line2D]:
    handles, x = {}, np.arange(len(panel.ticks))
    step = min(0.06, 0.5 / len(panel.lines))  # so that no interval hides another
    for number, ((level, name), rows) in enumerate(panel.lines.items()):
        colour, marker = styles[level]
        own = x + step * (number - (len(panel.lines) - 1) / 2)
        axes.vlines(own, rows["ci_low"], rows["ci_high"], colour, lw=1.2)
        (handles[name],) = axes.plot(own, rows["mean"], marker=marker, color=colour, ms=5.5)
    ticks = panel.ticks
    room = figures.letters_across() // figures.panels_across(panels)
    crowded = len(ticks) * max(map(len, ticks)) > room
    slant: dict[str, Any] = {"rotation": 30, "ha": "right", "rotation_mode": "anchor"}
    axes.set_xticks(x, ticks, **(slant if crowded else {}))
    axes.set(xlim=(-0.45, len(x) - 0.55), xlabel=panel.across)
    axes.set_title(
        figures.wrapped("\n".join(panel.titles), panels), loc="left", size=8.5 if panels > 1 else 10
    )
    axes.grid(axis="y")
    return handles
