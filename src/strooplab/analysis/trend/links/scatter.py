"""The days against sleep, against the time of day, and against whatever else goes with them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy import special

from strooplab.analysis.presentation import figures
from strooplab.analysis.presentation.figures import BLUE, INK
from strooplab.analysis.trend.learning_curves import learning_curve
from strooplab.analysis.trend.links.association import MIN_EACH, MIN_SESSIONS, Estimate
from strooplab.analysis.trend.links.finding import TIMES_OF_DAY, Link
from strooplab.analysis.trend.links.sentences import by_strength
from strooplab.analysis.trend.measure import SCORE, DailyMeasure
from strooplab.text.messages import message

MOST_PANELS = 9
_MOST_DOTS = 400
_DAY_BEGINS = TIMES_OF_DAY["morning"][0]


def drawn_links(links: Sequence[Link]) -> list[Link]:
    """Sleep, whether or not it matters, and the tags that do. One panel is the time of day's."""
    tags = [link for link in by_strength(links) if link.estimate and not link.is_time_of_day]
    sleep = [link for link in tags if link.is_sleep][:1]
    others = [link for link in tags if link.is_finding and all(link is not own for own in sleep)]
    return [*sleep, *others][: MOST_PANELS - 1]


def has_times(counted: pd.DataFrame) -> bool:
    return bool(counted["hour"].count() >= MIN_SESSIONS)


def scatter(
    counted: pd.DataFrame, links: Sequence[Link], measure: DailyMeasure, *, simulated: bool
) -> Figure:
    days, drawn = _without_practice(counted).map(measure.change), drawn_links(links)
    titles = [figures.short(link.name, 40) for link in drawn]
    if has_times(counted):
        titles.append(figures.say(message("history.column.time_of_day")))
    figure, panels = figures.panels(titles, simulated=simulated, height=2.3)
    for axes, link in zip(panels, drawn, strict=False):
        if link.estimate:
            _against(axes, days, link, link.estimate, measure)
    if has_times(counted):
        _by_the_clock(panels[-1], days, counted["hour"])
    name = message("links.axis.points" if measure.name == SCORE else "links.axis.ms")
    for at, axes in enumerate(panels):
        axes.grid(axis="y")
        axes.set_ylabel("" if at % figures.panels_across(len(panels)) else figures.say(name))
    return figure


def _without_practice(counted: pd.DataFrame) -> pd.Series:
    """Each day's cost, less that of the learning curve of its setup."""
    costs = counted.groupby("setup")["task_cost"]
    return counted["task_cost"] - costs.transform(lambda own: learning_curve(own.to_numpy()))


def _against(
    axes: Axes, days: pd.Series, link: Link, found: Estimate, measure: DailyMeasure
) -> None:
    """The line has the link's slope, and its band the slope's interval and that of the mean."""
    known = days.notna() & link.values.notna()
    per_hour = link.unit.per_hour if link.unit else 1
    x, y = link.values[known] / per_hour, days[known]
    along = np.linspace(x.min(), x.max(), 30)
    apart = (along - x.mean()) * per_hour
    line = y.mean() + measure.change(found.size) * apart
    margin = np.hypot(1.96 * found.se * apart, _margin(y))
    axes.fill_between(along, line - margin, line + margin, color=BLUE, alpha=0.2, lw=0)
    axes.plot(along, line, color=INK, lw=1.2, zorder=3)
    if link.unit is None:
        x += np.random.default_rng(0).uniform(-0.12, 0.12, len(x))
        names = [figures.say(message(f"links.axis.{name}")) for name in ("without", "with")]
        axes.set_xticks([0, 1], names)
    elif link.unit.kind == "later":
        _clock_axis(axes)
    else:
        axes.xaxis.set_major_locator(ticker.MaxNLocator(5, steps=[1, 2, 5]))
        axes.set_xlabel(
            "" if link.unit.kind == "step" else figures.say(message("links.axis.hours"))
        )
    _dots(axes, x, y)


def _by_the_clock(axes: Axes, days: pd.Series, hour: pd.Series) -> None:
    """With the mean and its interval for each part of the day that has enough sessions."""
    x = ((hour - _DAY_BEGINS) % 24 + _DAY_BEGINS)[days.notna()].dropna()
    _dots(axes, x, days[x.index])
    for start, end in TIMES_OF_DAY.values():
        if len(own := x[(x - start) % 24 < (end - start) % 24]) >= MIN_EACH:
            y = days[own.index]
            axes.errorbar(own.mean(), y.mean(), _margin(y), fmt="s", color=INK, capsize=4, zorder=3)
    axes.set_xlim(min(x.min() - 1, x.mean() - 2), max(x.max() + 1, x.mean() + 2))
    _clock_axis(axes)


def _margin(values: pd.Series) -> float:
    return float(special.stdtrit(len(values) - 1, 0.975) * values.std() / len(values) ** 0.5)


def _clock_axis(axes: Axes) -> None:
    axes.xaxis.set_major_locator(ticker.MaxNLocator(5, steps=[1, 2, 3, 4, 6], integer=True))
    axes.xaxis.set_major_formatter(
        lambda x, _: f"{round(60 * x) // 60 % 24}:{round(60 * x) % 60:02}"
    )


def _dots(axes: Axes, x: pd.Series, y: pd.Series) -> None:
    axes.plot(x.tail(_MOST_DOTS), y.tail(_MOST_DOTS), "o", color=BLUE, ms=3, mew=0, alpha=0.55)
