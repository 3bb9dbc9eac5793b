"""One person's sessions, with their streak, bests, interference and links to tags."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from strooplab.analysis.trend.experiments import ExperimentState, experiments_in
from strooplab.analysis.trend.links.association import Estimate, association, combined
from strooplab.analysis.trend.measure import MEASURES, SPEED, DailyMeasure
from strooplab.analysis.trend.pooling import Pooled, pooled
from strooplab.analysis.trend.streaks_and_bests import Best, Streak, bests, streak
from strooplab.store.row import SIMULATED

MAX_TAGS = 100  # only this many of the commonest tags get an estimate
TIMES_OF_DAY = {"morning": (5, 12), "afternoon": (12, 17), "evening": (17, 22), "night": (22, 5)}


@dataclass(frozen=True)
class Link:
    """How the day's cost goes with a tag or a time of day."""

    name: str
    sessions: int
    per_unit: bool  # the tag is a number; if not, sessions with it are compared to those without
    estimate: Estimate | None


@dataclass(frozen=True)
class PersonHistory:
    name: str
    sessions: pd.DataFrame  # every one, in order
    today: date
    both: pd.DataFrame  # these, together with the person's sessions of other measures

    @cached_property
    def counted(self) -> pd.DataFrame:
        return self.sessions[self.sessions["left_out"] == ""]

    @cached_property
    def setups(self) -> list[pd.DataFrame]:
        return [rows for _, rows in self.counted.groupby("setup")]

    @cached_property
    def current(self) -> pd.DataFrame:
        """The sessions of the setup that was used last."""
        return self.setups[self.latest["setup"] - 1] if self.setups else self.counted

    @cached_property
    def latest(self) -> dict[Any, Any]:
        """The last session that counts or, with none, the last."""
        return (self.counted if len(self.counted) else self.sessions).iloc[-1].to_dict()

    @cached_property
    def simulated(self) -> bool:
        return any(SIMULATED in source for source in self.sessions["source"].unique())

    @cached_property
    def streak(self) -> Streak:
        """Any test keeps it going."""
        return streak(self.both.loc[self.both["left_out"] == "", "day"], self.today)

    @cached_property
    def bests(self) -> dict[str, Best]:
        return bests(self.current)

    @cached_property
    def interference(self) -> Pooled | None:
        return pooled(self.current)

    @cached_property
    def measure(self) -> DailyMeasure:
        return MEASURES[self.sessions["measure"].iloc[0]]

    @property
    def vigilance(self) -> bool:
        """Whether these are vigilance tests, whose `task_rt_ms` is 1000 over the mean speed."""
        return self.measure.name == SPEED

    @cached_property
    def experiments(self) -> list[ExperimentState]:
        """The experiments on this measure. Sessions of another only hand one on."""
        return [s for s in experiments_in(self.both) if s.measure == self.measure.name]

    @cached_property
    def tag_values(self) -> dict[str, tuple[pd.Series, bool]]:
        """The commonest tags' values in the sessions that count, and whether each is a number."""
        found = {}
        for column in ("tags", "joined"):
            noted = self.counted[column].tolist()
            for name, _ in Counter(name for tags in noted for name in tags).most_common(MAX_TAGS):
                plain = [isinstance(tags[name], bool) for tags in noted if name in tags]
                # A day without `coffee` had none. A day without `sleep=` says nothing about sleep,
                # and nor does one that a joined table lacks.
                absent = 0.0 if any(plain) and column == "tags" else np.nan
                values = [float(tags.get(name, absent)) for tags in noted]
                found[name] = pd.Series(values, self.counted.index), not all(plain)
        return found

    @cached_property
    def tags(self) -> list[Link]:
        """Without the tag of a running experiment, whose difference must not be seen yet."""
        running = {state.experiment.tag for state in self.experiments if state.more_days}
        return [
            Link(name, self._days_with(name), per_unit, self._association(values))
            for name, (values, per_unit) in self.tag_values.items()
            if name not in running
        ]

    def _days_with(self, tag: str) -> int:
        noted = (*self.counted["tags"], *self.counted["joined"])
        return sum(tags.get(tag, False) is not False for tags in noted)

    @cached_property
    def times_of_day(self) -> list[Link]:
        hour, links = self.counted["hour"].dropna(), []
        for name, (start, end) in TIMES_OF_DAY.items():
            within = (hour - start) % 24 < (end - start) % 24
            if count := int(within.sum()):
                links.append(Link(name, count, False, self._association(within.astype(float))))
        return links

    def _association(self, noted: pd.Series) -> Estimate | None:
        return combined(
            association(rows["task_cost"].to_numpy(), noted.reindex(rows.index).to_numpy())
            for rows in self.setups
        )
