"""A person's history as figures."""

from collections.abc import Iterator
from datetime import date
from typing import cast

import numpy as np
import pandas as pd
from matplotlib import dates, ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy import special

from strooplab.analysis.presentation import figures
from strooplab.analysis.presentation.figures import BLUE, GREEN, INK, MUTED, PURPLE, VERMILION
from strooplab.analysis.trend.learning_curves import learning_curve
from strooplab.analysis.trend.measure import MEASURES, RT, DailyMeasure
from strooplab.analysis.trend.person import PersonHistory
from strooplab.analysis.trend.verdicts import MIN_EARLIER
from strooplab.analysis.trend.wording import effect_name
from strooplab.text.messages import message

RECENT, RECENT_ON_PHONE = 90, 30  # sessions; a longer history gets a close-up of these
WINDOW = 30  # sessions behind the bands of accuracy, lapses and interference
_BAND = "#d5e7f3"
_MOST_LINE_POINTS = 500
_MOST_CHANGES, _MOST_TAGS = 40, 5
_MARKS = {
    "too-early": ("o", MUTED),
    "usual": ("o", BLUE),
    "faster": ("v", GREEN),
    "slower": ("^", VERMILION),
}


def history(person: PersonHistory) -> Figure:
    """The measures above each other, on one axis of time."""
    setups = [rows.assign(x=_time(rows)) for rows in person.setups]
    simple, pooled = bool(person.counted["simple_rts"].any()), person.interference
    grid = _panels(person, person.counted, below=2 + simple + bool(pooled))
    panels = iter(grid)
    _top(panels, person, setups)
    if simple:
        _judged(next(panels), setups, "simple", MEASURES[RT])
    if not person.vigilance:
        _with_usual_range(next(panels), setups, "accuracy", 100)
    _with_usual_range(next(panels), setups, "lapses", 1)
    if person.vigilance:
        _with_usual_range(next(panels), setups, "false_starts", 1)
    if pooled:
        _effect(next(panels), setups, pooled.effect)
    return _framed(grid, person.sessions)


def close_up(person: PersonHistory, latest: int) -> Figure:
    sessions = person.sessions.tail(latest)
    counted = sessions[sessions["left_out"] == ""]
    grid = _panels(person, counted, below=0)
    setups = [rows.assign(x=_time(rows)) for _, rows in counted.groupby("setup")]
    _top(iter(grid), person, setups, curve=False)
    return _framed(grid, sessions)


def drawn(figure: Figure) -> set[str]:
    """The names of what a figure shows, so that its caption can speak of nothing else."""
    artists = (artist for axes in figure.axes for artist in axes.get_children())
    return {str(artist.get_label()).lstrip("_") for artist in artists}


def _title(name: str, /, **values: object) -> str:
    return figures.say(message(f"history.figure.{name}", **values))


def _panels(person: PersonHistory, shown: pd.DataFrame, below: int) -> list[Axes]:
    """The figure's panels: the main measure, the shown days' tags if any, and those below."""
    narrow, marks = figures.is_narrow(), len(_tagged_days(person, shown.index))
    heights = [1.7 if narrow else 2.1, *([0.3 * marks] if marks else []), *[0.85] * below]
    top, gap, bottom = 0.62 + 0.3 * narrow, 0.38, 0.4
    figure = figures.new_figure(
        top + sum(heights) + gap * (len(heights) - 1) + bottom, simulated=person.simulated
    )
    # Fixed margins: working them out would draw ten years of points twice.
    figure.set_layout_engine(None)
    inch = 1 / figure.get_figheight()
    margins = {"left": 0.5 / figure.get_figwidth(), "right": 0.98, "hspace": gap / np.mean(heights)}
    margins |= {"top": 1 - (top + 0.1 * person.simulated) * inch, "bottom": bottom * inch}
    grid = figure.subplots(
        len(heights), sharex=True, squeeze=False, height_ratios=heights, gridspec_kw=margins
    )
    return list(grid.flat)


def _top(
    panels: Iterator[Axes], person: PersonHistory, setups: list[pd.DataFrame], curve: bool = True
) -> None:
    _judged(next(panels), setups, "task", person.measure, curve)
    time = pd.concat([rows["x"] for rows in setups]) if setups else pd.Series()
    if not (tagged := _tagged_days(person, time.index)):
        return
    axes = next(panels)
    axes.set(title=_title("tags"), yticks=[], ylim=(len(tagged) - 0.7, -0.7))
    axes.spines["left"].set_visible(False)
    for row, (name, days) in enumerate(tagged.items()):
        _dots(axes, time[days], pd.Series(row, days), PURPLE, _dot_size(setups))
        edge = axes.get_yaxis_transform()
        axes.text(0, row - 0.3, figures.short(name), transform=edge, size=7.5, label="_tags")


def _tagged_days(person: PersonHistory, shown: pd.Index) -> dict[str, pd.Index]:
    """The days to mark for each of the commonest tags. A number marks those above its median."""
    marks = {}
    for name, (values, per_unit) in person.tag_values.items():
        middle = values.median()
        varies = per_unit and (values > middle).any()
        own = values[shown]
        days = own.index[own > middle if varies else own.notna() if per_unit else own > 0]
        if len(days):
            marks[_title("tag_over", name=name, value=round(middle, 1)) if varies else name] = days
    return dict(list(marks.items())[:_MOST_TAGS])


def _time(sessions: pd.DataFrame) -> pd.Series:
    """The sessions' times in matplotlib's days, which count from 1970."""
    return sessions["day"] - date(1970, 1, 1).toordinal() + sessions["hour"].fillna(0) / 24


def _judged(
    axes: Axes, setups: list[pd.DataFrame], name: str, measure: DailyMeasure, curve: bool = True
) -> None:
    """The task's or the simple reactions' measure, with its usual range and its verdicts."""
    axes.set_title(_title(measure.name if name == "task" else name))
    for setup in setups:
        rows = setup[setup[f"{name}_verdict"] != ""]
        value, low, high = (measure.of_cost(rows[f"{name}_{x}"]) for x in ("cost", "low", "high"))
        _band(axes, rows["x"], low, high, "usual_range")
        fitted = learning_curve(value.to_numpy())
        if curve and np.isfinite(fitted).any():
            _line(axes, rows["x"], pd.Series(fitted), "learning_curve")
    if not setups:
        return
    shown, size = pd.concat(setups), _dot_size(setups)
    for verdict, (marker, colour) in _MARKS.items():
        rows = shown[shown[f"{name}_verdict"] == verdict]
        x, y, label = rows["x"], measure.of_cost(rows[f"{name}_cost"]), measure.word(verdict)
        marker = marker if measure.name == RT else {"v": "^", "^": "v"}.get(marker, marker)
        if marker == "o":
            _dots(axes, x, y, colour, size)
        else:
            axes.plot(x, y, marker, color=colour, ms=1.6 * size, mew=0)
        if len(rows):  # an empty line for the legend, whose marker is large enough to recognise
            axes.plot([], [], marker, color=colour, ms=5, mew=0, label=label)


def _with_usual_range(axes: Axes, setups: list[pd.DataFrame], name: str, unit: int) -> None:
    axes.set_title(_title(name))
    for rows in setups:
        values = unit * rows[name]
        earlier = values.shift().rolling(WINDOW, min_periods=MIN_EARLIER)
        _band(axes, rows["x"], earlier.quantile(0.05), earlier.quantile(0.95), "_recent_range")
        _dots(axes, rows["x"], values, BLUE, _dot_size(setups))
    low, high = axes.get_ylim()
    axes.set_ylim((min(low, 90), 101) if name == "accuracy" else (-0.4, max(high, 3.2)))


def _effect(axes: Axes, setups: list[pd.DataFrame], effect: str) -> None:
    axes.set_title(_title("effect", effect=effect_name(effect)))
    for rows in setups:
        daily = rows[f"{effect}_ms"]
        recent = daily.rolling(WINDOW, min_periods=MIN_EARLIER // 2)
        mean, margin = recent.mean(), _t95(recent.count()) * recent.std() / recent.count() ** 0.5
        _band(axes, rows["x"], mean - margin, mean + margin)
        _dots(axes, rows["x"], daily, "#aab2c0", _dot_size(setups))
        if mean.count():
            _line(axes, rows["x"], mean, "_pooled")


def _t95(count: pd.Series) -> np.ndarray:
    return np.asarray(special.stdtrit(count - 1, 0.975))


def _events(panels: list[Axes], sessions: pd.DataFrame) -> None:
    """Mark left-out sessions at their own values, and draw a line at each change of setup."""
    time = _time(sessions)
    if len(left := sessions[(sessions["left_out"] != "") & sessions["task_cost"].notna()]):
        values = MEASURES[left["measure"].iloc[0]].of_cost(left["task_cost"])
        panels[0].plot(time[left.index], values, "x", color=MUTED, label="left_out")
    changes = time[sessions["changed"].map(bool)].tail(_MOST_CHANGES)
    for axes in panels if len(changes) else ():
        edge = axes.get_xaxis_transform()
        axes.vlines(changes, 0, 1, MUTED, "dotted", label="other_setup", lw=1, transform=edge)


def _framed(panels: list[Axes], sessions: pd.DataFrame) -> Figure:
    _events(panels, sessions)
    time, narrow = _time(sessions), figures.is_narrow()
    for axes in panels:
        if (title := axes.get_title("left")) != _title("tags"):
            axes.grid(axis="y")
            ticks = ticker.MaxNLocator(
                3 + 3 * (axes is panels[0]), integer=title != _title("speed")
            )
            axes.yaxis.set_major_locator(ticks)
        # A fixed place spares a search for whatever the title might overlap.
        axes.set_title(title, y=1.0)
    margin = max((time.max() - time.min()) * 0.02, 3 - (time.max() - time.min()) / 2)
    panels[-1].set_xlim(time.min() - margin, time.max() + margin)
    days = dates.AutoDateLocator(minticks=3, maxticks=6 if narrow else 9)  # type: ignore[no-untyped-call]
    panels[-1].xaxis.set_major_locator(days)
    panels[-1].xaxis.set_major_formatter(dates.ConciseDateFormatter(days))  # type: ignore[no-untyped-call]
    handles, labels = panels[0].get_legend_handles_labels()
    named = dict(zip(labels, handles, strict=True))
    figure = cast("Figure", panels[0].figure)
    below_stamp = 0.1 + 0.12 * bool(figure.get_suptitle())
    figure.legend(
        named.values(),
        [figures.say(message(f"history.legend.{name}")) for name in named],
        loc="upper left",
        bbox_to_anchor=(0.4 / figure.get_figwidth(), 1 - below_stamp / figure.get_figheight()),
        ncols=3 if narrow else max(len(named), 1),
        handlelength=1.2,
        handletextpad=0.4,
        columnspacing=1.1,
        fontsize=7.5,
    )
    return figure


def _band(axes: Axes, x: pd.Series, low: pd.Series, high: pd.Series, label: str = "") -> None:
    if low.count():
        thin = _thinned(len(x))
        edges = (column.to_numpy()[thin] for column in (x, low, high))
        axes.fill_between(*edges, color=_BAND, lw=1, label=label)


def _line(axes: Axes, x: pd.Series, y: pd.Series, label: str = "") -> None:
    axes.plot(x.to_numpy(), y.to_numpy(), color=INK, lw=1.1, label=label, zorder=3)


def _thinned(count: int) -> np.ndarray:
    return np.linspace(0, count - 1, min(count, _MOST_LINE_POINTS)).round().astype(int)


def _dots(axes: Axes, x: pd.Series, y: pd.Series, colour: str, size: float) -> None:
    """Draw dots as one path of round, zero-length strokes. Markers would each be an SVG element."""
    lifts = np.tile([0, 0, np.nan], len(x))
    (line,) = axes.plot(np.repeat(x.to_numpy(), 3) + lifts, np.repeat(y.to_numpy(), 3) + lifts)
    line.set(color=colour, linewidth=size, solid_capstyle="round", snap=False)


def _dot_size(setups: list[pd.DataFrame]) -> float:
    return float(np.interp(sum(map(len, setups)), [60, 400, 3000], [4.2, 2.6, 1.6]))
