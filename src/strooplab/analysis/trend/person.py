"""One person's sessions, with their streak, bests, interference and links to tags."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any

import pandas as pd

from strooplab.analysis.trend.experiments import ExperimentState, experiments_in
from strooplab.analysis.trend.links.finding import Link, TagValues, links_in, tag_values
from strooplab.analysis.trend.measure import MEASURES, SPEED, DailyMeasure
from strooplab.analysis.trend.pooling import Pooled, pooled
from strooplab.analysis.trend.streaks_and_bests import Best, Streak, bests, streak
from strooplab.store.row import SIMULATED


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
    def tag_values(self) -> TagValues:
        return tag_values(self.counted)

    @property
    def hidden_tags(self) -> list[str]:
        """The tag of a running experiment, whose difference must not be seen yet."""
        return [state.experiment.tag for state in self.experiments if state.more_days]

    @cached_property
    def links(self) -> list[Link]:
        return links_in(self.counted, self.tag_values, self.hidden_tags)

    @property
    def tags(self) -> list[Link]:
        return [link for link in self.links if not link.is_time_of_day]

    @property
    def times_of_day(self) -> list[Link]:
        return [link for link in self.links if link.is_time_of_day]
