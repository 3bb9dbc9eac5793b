"""Each tag's and each time of day's link with the days' cost, and which are more than chance."""

import math
from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from strooplab.analysis.core.stats import holm
from strooplab.analysis.trend.links.association import Estimate, association, combined
from strooplab.analysis.trend.links.units import TagUnit, unit_of

MAX_TAGS = 100  # only this many of the commonest tags get an estimate
TIMES_OF_DAY = {"morning": (5, 12), "afternoon": (12, 17), "evening": (17, 22), "night": (22, 5)}
_STILL_CLEAR = 0.01
_MOST_HELPINGS = 4  # a tag whose numbers are mostly above this counts no cups, but measures
TagValues = dict[str, tuple[pd.Series, bool]]  # each with whether it is a number


@dataclass(frozen=True)
class Link:
    name: str
    sessions: int
    values: pd.Series  # in the sessions that count
    unit: TagUnit | None  # if it is a number. If not, sessions with it are compared to the others
    estimate: Estimate | None
    is_time_of_day: bool = False
    clear: bool = False  # once it is allowed for how many were tested
    is_echo: bool = False  # it is clear only by going with a stronger one, as sleep's scores do

    @property
    def is_sleep(self) -> bool:
        return bool(self.unit and self.unit.is_sleep)

    @property
    def is_finding(self) -> bool:
        return self.clear and not self.is_echo

    @property
    def p(self) -> float:
        return self.estimate.p if self.estimate else math.nan


def own_values(noted: Sequence[Mapping[str, float | bool]], name: str) -> list[float]:
    """The values of a tag that the person gave, in the days or sessions that have these tags.

    A day without `coffee` had none, also beside `coffee=2`. A day without `sleep=` says nothing
    about sleep, and nor does one on which its number was forgotten.
    """
    given = [tags[name] for tags in noted if name in tags]
    numbers = [x for x in given if not isinstance(x, bool)]
    if len(numbers) < len(given) and np.median(numbers or [1]) <= _MOST_HELPINGS:
        return [float(tags.get(name, 0)) for tags in noted]
    return [np.nan if isinstance(x := tags.get(name, np.nan), bool) else x for tags in noted]


def tag_values(counted: pd.DataFrame) -> TagValues:
    """Those of the commonest tags. What a joined table lacks is unknown."""
    found = {}
    for column in ("tags", "joined"):
        noted = counted[column].tolist()
        for name, _ in Counter(name for tags in noted for name in tags).most_common(MAX_TAGS):
            is_plain = all(isinstance(tags[name], bool) for tags in noted if name in tags)
            if column == "tags":
                values = own_values(noted, name)
            else:
                values = [tags.get(name, np.nan) for tags in noted]
            found[name] = pd.Series(values, counted.index, dtype=float), not is_plain
    return found


def links_in(counted: pd.DataFrame, tags: TagValues, hidden: Container[str]) -> list[Link]:
    """Among many columns of noise, some would seem to matter. Holm's correction allows for that."""
    costs, setups = counted["task_cost"], counted["setup"]
    links = [
        replace(link, estimate=_estimate(costs, setups, link.values))
        for link in (*_of_tags(tags, hidden), *_of_times(counted["hour"].dropna()))
    ]
    links = [
        replace(link, clear=bool(p < 0.05 and link.estimate and link.estimate.clear))
        for link, p in zip(links, holm([link.p for link in links]), strict=True)
    ]
    # Each clear link must still show once those before it are taken out. Sleep comes first.
    clear = [place for place, link in enumerate(links) if link.clear]
    for rank, place in enumerate(sorted(clear, key=lambda n: (not links[n].is_sleep, links[n].p))):
        values = links[place].values
        left = _estimate(costs, setups, values)
        if left and (not rank or left.p < _STILL_CLEAR):
            costs = costs.sub(left.size * (values - values.mean()), fill_value=0)
        else:
            links[place] = replace(links[place], is_echo=True)
    return links


def _estimate(costs: pd.Series, setups: pd.Series, values: pd.Series) -> Estimate | None:
    return combined(
        association(own.to_numpy(), values.reindex(own.index).to_numpy())
        for _, own in costs.groupby(setups)
    )


def _of_tags(tags: TagValues, hidden: Container[str]) -> Iterator[Link]:
    for name, (values, is_number) in tags.items():
        if name not in hidden:
            count = values.count() if is_number else values.sum()
            yield Link(name, int(count), values, unit_of(name, values) if is_number else None, None)


def _of_times(hour: pd.Series) -> Iterator[Link]:
    for name, (start, end) in TIMES_OF_DAY.items():
        within = (hour - start) % 24 < (end - start) % 24
        if count := int(within.sum()):
            yield Link(name, count, within.astype(float), None, None, is_time_of_day=True)
