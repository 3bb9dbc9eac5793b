"""The report's figures. Each function gives None if the data have nothing to draw."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from strooplab.analysis.core.contrasts import EFFECTS
from strooplab.analysis.core.labels import level_label
from strooplab.analysis.measures import games, reliability
from strooplab.analysis.measures.games import LABELS
from strooplab.analysis.measures.session_quality import LATE_MS
from strooplab.analysis.models.follow_ups import mean_with_interval
from strooplab.analysis.presentation import figures
from strooplab.analysis.presentation.curve_plot import robustness
from strooplab.analysis.presentation.figures import BLUE, CONDITIONS, FAINT, INK, MUTED, VERMILION
from strooplab.analysis.presentation.interaction_plot import interaction_plot
from strooplab.analysis.presentation.sentences.phrases import named, range_of, remarked
from strooplab.analysis.presentation.sentences.true_effects import drawn
from strooplab.analysis.results.summary import Summary
from strooplab.errors import failure, nearest
from strooplab.text import numbers as f
from strooplab.text.catalogue import text_of
from strooplab.text.messages import Message, Option, message
from strooplab.text.numbers import Numeral

Tables = Mapping[str, pd.DataFrame]

MAX_PANELS = 12
MAX_DOTS = 300
MAX_NAMED = 16
MAX_SETUPS = 6  # of one variant
MAX_REACH = 1.5  # of a lesser interval beyond all else, in widths of all else
CUT_INTERVAL = "interval-goes-on"  # in the id of an arrow
ROUND = [1, 2, 5, 10]  # steps between ticks


def check_labels(summary: Summary, labels: Collection[str]) -> None:
    """A misspelt name would leave the figure as it was, without a word."""
    names = {*summary.variants, *summary.conditions["condition"], *summary.effects["effect"]}
    for result in summary.factorials:
        names.update(result.levels, *result.levels.values())
    for name in labels:
        if name not in names and not text_of("en", f"report.axis.{name}"):
            hint = nearest(name, sorted(names))
            raise failure("analysis.report.unknown_label", hint, name=name, option=Option("label"))


def _size(counts: Iterable[int]) -> Message:
    return message("report.figure.size", n=range_of(counts))


def planned(summary: Summary, tables: Tables) -> Figure | None:
    return interaction_plot(summary.planned, summary.titles)


def asked(summary: Summary, tables: Tables) -> Figure | None:
    results = [each for each in summary.factorials if not each.design.planned]
    return interaction_plot(results, summary.titles)


def effects(summary: Summary, tables: Tables) -> Figure | None:
    """A row per variant, or per effect if there is one variant, with a dot for each person."""
    rows = _effect_rows(summary, pd.concat(each.effects for each in summary.with_setups))
    if not rows:
        return None
    narrow = figures.is_narrow()
    step = 0.56 if narrow else 0.36 if len(rows) < 8 else 0.25
    figure = figures.new_figure(0.75 + step * len(rows), simulated=summary.simulated)
    axes = figure.subplots()
    people = pd.concat(each.person_effects for each in summary.with_setups)
    rng = np.random.default_rng(0)
    for y, (label, row, main) in enumerate(rows):
        own = people[(people["variant"] == row["variant"]) & (people["effect"] == row["effect"])]
        if row["participants"] > 1:
            dots = _thinned(own.dropna(subset="ms").sort_values("ms"))["ms"]
            jitter = rng.uniform(-1, 1, len(dots)) * (0.12 if narrow else 0.26)
            axes.plot(dots, y + jitter, "o", ms=3, mew=0, color=BLUE if main else MUTED, alpha=0.3)
        colour = INK if main else MUTED
        face = VERMILION if main else MUTED
        axes.plot(row["ms"], y, "o", ms=8 if main else 6, color=face, mec="white", mew=0.8)
        value = f"{f.number(row['ms'])} ms  {f.interval(row['ci_low_ms'], row['ci_high_ms'], 0)}"
        value = value.rstrip(f"{f.MISSING} ")
        if len(summary.headline) > 1:
            value += f" · {f.percent(row['proportion'])}"
        value = figures.say(Numeral(value))
        place = axes.get_yaxis_transform()
        text: dict[str, Any] = {"transform": place, "va": "center", "color": colour}
        weight = "bold" if main else "normal"
        if narrow:
            # A phone has no room beside the plot, so the words go above their row.
            text["bbox"] = {"color": "white", "pad": 0.5}
            axes.text(0, y - 0.56, figures.short(label, 42), weight=weight, **text)
            axes.text(0, y - 0.31, value, **text)
        else:
            axes.text(-0.015, y, label, ha="right", weight=weight, **text)
            axes.text(1.02, y, value, **text)
    axes.axvline(0, color=MUTED, lw=0.8, zorder=1)
    _intervals(axes, rows)
    limits = (len(rows) - 0.7, -0.75) if narrow else (len(rows) - 0.5, -0.5)
    size = _size(row["participants"] for _, row, main in rows if main)
    name = figures.label("effect", _effect_axis(summary), figures.LONGEST_LABEL)
    axes.set(ylim=limits, yticks=[], xlabel=figures.say(remarked(name, size)))
    axes.spines["left"].set_visible(False)
    axes.grid(axis="x")
    return figure


def _intervals(axes: Axes, rows: list[tuple[str, Mapping[Any, Any], bool]]) -> None:
    """The axis holds every interval, unless a lesser row's is so wide as to dwarf the rest.

    Such a row may rest on two trials. Its line ends in an arrow where it leaves the plot.
    """
    ends = np.array([[row["ci_low_ms"], row["ci_high_ms"]] for _, row, _ in rows], dtype=float)
    mains = np.array([main for _, _, main in rows])
    needed = np.r_[0, axes.dataLim.intervalx, ends[mains].ravel()]
    reach = MAX_REACH * (np.nanmax(needed) - np.nanmin(needed) or 1)
    ends_shown = ends.clip(np.nanmin(needed) - reach, np.nanmax(needed) + reach)
    for y, (real, shown, main) in enumerate(zip(ends, ends_shown, mains, strict=True)):
        colour = INK if main else MUTED
        axes.plot(shown, [y, y], color=colour, lw=1.2 + main, zorder=1.9)
        for end, cut, arrow in zip(shown, np.abs(real - shown) > 0, "<>", strict=True):
            if cut:
                axes.plot(end, y, arrow, color=colour, ms=5, gid=f"{CUT_INTERVAL}-{y}-{end:.0f}")


def _effect_axis(summary: Summary) -> Message:
    shown = set(summary.headline.values())
    shared = len(shown) == 1 and len(summary.headline) > 1
    return message(
        "report.figure.in_ms", effect=LABELS[shown.pop()] if shared else message("terms.effect.any")
    )


def _effect_rows(
    summary: Summary, table: pd.DataFrame
) -> list[tuple[str, Mapping[Any, Any], bool]]:
    """Each row's label, its numbers, and whether it is a headline."""
    found = {
        (row["variant"], row["effect"]): row for row in table.dropna(subset="ms").to_dict("records")
    }
    several, mixed = len(summary.headline) > 1, len(set(summary.headline.values())) > 1
    rows: list[tuple[str, Mapping[Any, Any], bool]] = []
    for variant, chosen in list(summary.headline.items())[: 2 * MAX_PANELS]:
        name = figures.label(chosen, summary.label(variant, chosen), 48)
        label = figures.label(variant, summary.title(variant)) + (f" ({name})" if mixed else "")
        rows.append((label if several else name, found[variant, chosen], True))
        own = [setup for setup in summary.setups if setup.variant == variant][:MAX_SETUPS]
        rows += [
            (
                figures.short(named(setup.number, setup.description), 32),
                found[setup.name, chosen],
                False,
            )
            for setup in own
            if (setup.name, chosen) in found
        ]
        beside = [*games.KINDS, *([] if several else EFFECTS)]
        rows += [
            (
                figures.label(other.name, summary.label(variant, other.name), 48),
                found[variant, other.name],
                False,
            )
            for other in beside
            if other.name != chosen and (variant, other.name) in found
        ]
    return rows


def _thinned(rows: pd.DataFrame) -> pd.DataFrame:
    """Evenly spaced rows, with the first and the last, if all would be too many to draw."""
    return rows.iloc[np.linspace(0, len(rows) - 1, min(len(rows), MAX_DOTS)).round().astype(int)]


def _by_variant(
    summary: Summary,
    table: pd.DataFrame,
    draw: Callable[[Axes, pd.DataFrame], None],
    labels: tuple[str, str],
    *,
    share_x: bool = False,
) -> Figure | None:
    groups = list(table.groupby("variant", observed=True, sort=False))[:MAX_PANELS]
    if not groups:
        return None
    titles = []
    for variant, rows in groups:
        counts = rows["participants"] if "participants" in rows else [rows["participant"].nunique()]
        name = figures.label(str(variant), summary.title(str(variant)))
        titles.append(figures.say(remarked(name, _size(counts))))
    figure, panels = figures.panels(titles, simulated=summary.simulated, share_x=share_x)
    for axes, (_, rows) in zip(panels, groups, strict=True):
        axes.xaxis.set_major_locator(
            MaxNLocator(4 if len(groups) > 2 or figures.is_narrow() else 8, steps=ROUND)
        )
        axes.yaxis.set_major_locator(MaxNLocator(6, steps=ROUND))
        axes.grid(axis="y")
        draw(axes, rows)
    figure.supxlabel(figures.axis_label(labels[0]), size=8.5)
    figure.supylabel(figures.axis_label(labels[1]), size=8.5)
    return figure


def conditions(summary: Summary, tables: Tables) -> Figure | None:
    def draw(axes: Axes, rows: pd.DataFrame) -> None:
        for x, row in enumerate(rows.to_dict("records")):
            colour, marker = CONDITIONS.get(row["condition"], (BLUE, "D"))
            axes.plot([x, x], [row["ci_low_ms"], row["ci_high_ms"]], color=colour)
            axes.plot(x, row["mean_rt_ms"], marker, color=colour, ms=6)
        names = [figures.label(name, level_label(name), 14) for name in rows["condition"]]
        slant: dict[str, Any] = {"rotation": 25, "ha": "right", "rotation_mode": "anchor"}
        axes.set_xticks(range(len(rows)), names, **(slant if len(summary.variants) > 1 else {}))
        axes.set_xlim(-0.6, len(rows) - 0.4)

    timed = tables["conditions"].dropna(subset="mean_rt_ms").groupby("variant", sort=False)
    means = [_within_people(summary, rows) for _, rows in timed]
    return _by_variant(summary, pd.concat(means), draw, ("", "mean_rt")) if means else None


def _within_people(summary: Summary, rows: pd.DataFrame) -> pd.DataFrame:
    """One variant's conditions with within-person intervals, if two people have them all."""
    cells = summary.person_cells[summary.person_cells["variant"] == rows["variant"].iloc[0]]
    scores = cells.pivot(index="participant", columns="level", values="mean_rt_ms")
    scores = scores[list(rows["condition"])].dropna()
    if len(scores) < 2:
        is_alone = rows["participants"] == 1
        return rows.assign(
            **{end: rows[end].where(is_alone) for end in ("ci_low_ms", "ci_high_ms")}
        )
    own = mean_with_interval(scores.to_numpy())
    ends = {"ci_low_ms": own["ci_low"], "ci_high_ms": own["ci_high"]}
    return rows.assign(participants=len(scores), mean_rt_ms=own["mean"], **ends)


def participants(summary: Summary, tables: Tables) -> Figure | None:
    def draw(axes: Axes, rows: pd.DataFrame) -> None:
        rows = _thinned(rows.sort_values("ms"))
        x = np.arange(len(rows))
        colours = np.where((rows["ci_low_ms"] > 0) | (rows["ci_high_ms"] < 0), BLUE, "#98a2b3")
        few = len(rows) <= 40
        axes.vlines(x, rows["ci_low_ms"], rows["ci_high_ms"], list(colours), lw=1.2 if few else 0.7)
        axes.plot(x, rows["ms"], "o", color=INK, ms=3 if few else 1.6, mew=0)
        axes.axhline(0, color=INK, lw=0.8)
        _name_people(axes, rows, summary)

    own = summary.headline_rows(tables["participant_effects"]).dropna(subset="ms")
    own = own[own.groupby("variant")["ms"].transform("size") > 1]
    return _by_variant(summary, own, draw, ("by_effect", "effect"))


def _name_people(axes: Axes, rows: pd.DataFrame, summary: Summary) -> None:
    roomy = len(summary.headline) == 1 and not figures.is_narrow()
    codes = list(rows["participant"]) if len(rows) <= MAX_NAMED * (2 if roomy else 0.75) else []
    axes.set_xticks(range(len(codes)), [figures.short(n, 10) for n in codes], rotation=90, size=8)


def true_effects(summary: Summary, tables: Tables) -> Figure | None:
    marks: dict[Message, Line2D] = {}
    raw, shrunken = message("report.figure.raw"), message("report.figure.shrunken")

    def draw(axes: Axes, rows: pd.DataFrame) -> None:
        rows = _thinned(rows.sort_values("raw_ms"))
        x, few = np.arange(len(rows)), len(rows) <= 40
        dots: dict[str, Any] = {"marker": "o", "ls": "", "ms": 4.5 if few else 2.5}
        axes.axhline(0, color=MUTED, lw=0.8)
        axes.vlines(x, rows["ci_low_ms"], rows["ci_high_ms"], BLUE, lw=2 if few else 1, alpha=0.3)
        (marks[raw],) = axes.plot(x, rows["raw_ms"], color=VERMILION, mfc="none", **dots)
        (marks[shrunken],) = axes.plot(x, rows["shrunken_ms"], color=BLUE, mew=0, **dots)
        _name_people(axes, rows, summary)

    if tables["shrunken_effects"].empty:
        return None
    own = drawn(summary)
    figure = _by_variant(summary, own, draw, ("by_raw_effect", "effect"))
    if figure:
        figures.legend(figure, marks)
    return figure


def retest(summary: Summary, tables: Tables) -> Figure | None:
    def draw(axes: Axes, rows: pd.DataFrame) -> None:
        rows = _thinned(rows)
        centre = rows["ms_x"].mean()
        axes.axline((centre, centre), slope=1, color=MUTED, lw=0.8)
        axes.plot(rows["ms_x"], rows["ms_y"], "o", color=BLUE, alpha=0.6, mew=0, ms=4.5)

    cells = summary.of_one_setup(summary.session_cells)
    pairs = summary.headline_rows(reliability.session_pairs(cells))
    pairs = pairs[pairs.groupby("variant", observed=True)["ms_x"].transform("size") > 2]
    return _by_variant(summary, pairs, draw, ("first_session", "second_session"), share_x=True)


def delta_plot(summary: Summary, tables: Tables) -> Figure | None:
    def draw(axes: Axes, rows: pd.DataFrame) -> None:
        low, high = rows["ci_low_ms"], rows["ci_high_ms"]
        axes.fill_between(rows["rt_ms"], low, high, color=BLUE, alpha=0.15, lw=0)
        axes.plot(rows["rt_ms"], rows["ms"], "o-", color=BLUE)
        axes.axhline(0, color=MUTED, lw=0.8)

    return _by_variant(summary, tables["delta_plot"], draw, ("rt", "effect"), share_x=True)


def conditional_accuracy(summary: Summary, tables: Tables) -> Figure | None:
    lines: dict[str, Line2D] = {}

    def draw(axes: Axes, rows: pd.DataFrame) -> None:
        for name, bins in rows.groupby("condition", sort=False):
            colour, marker = CONDITIONS[str(name)]
            (lines[figures.label(str(name), level_label(str(name)))],) = axes.plot(
                bins["rt_ms"], bins["accuracy"], marker=marker, color=colour
            )
        axes.yaxis.set_major_formatter(lambda share, _: figures.say(Numeral(f"{share * 100:g}%")))

    table = tables["conditional_accuracy"]
    figure = _by_variant(summary, table, draw, ("rt", "accuracy"), share_x=True)
    if figure:
        figures.legend(figure, lines)
    return figure


def timing(summary: Summary, tables: Tables) -> Figure | None:
    if not {"onset_ms", "planned_onset_ms"}.issubset(summary.scored.columns):
        return None
    delay = (summary.scored["onset_ms"] - summary.scored["planned_onset_ms"]).dropna()
    if not delay.abs().max() > 0:
        return None
    figure = figures.new_figure(1.9, simulated=summary.simulated)
    axes = figure.subplots()
    edges = np.linspace(-LATE_MS / 2, 2 * LATE_MS, 101)
    counts, _ = np.histogram(delay.clip(edges[0], edges[-1]), edges)
    axes.axvspan(LATE_MS, edges[-1], color=FAINT, lw=0)
    axes.stairs(counts, edges, fill=True, color=BLUE)
    axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    axes.set(
        xlabel=figures.axis_label("delay"), ylabel=figures.axis_label("trials"), xlim=edges[[0, -1]]
    )
    return figure


PLOTS = (
    planned,
    asked,
    effects,
    conditions,
    participants,
    retest,
    true_effects,
    delta_plot,
    conditional_accuracy,
    timing,
    robustness,
)
