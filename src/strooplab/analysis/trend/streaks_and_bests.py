"""Streaks and personal bests."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

import pandas as pd

from strooplab.analysis.trend.measure import SCORE

MIN_ACCURACY = 0.85  # below this, an RT is no personal best, because guessing is fast


@dataclass(frozen=True)
class Streak:
    days: int  # the current streak, which ends once a whole day has passed with no session
    longest: int
    future: int = 0  # days that are yet to come, so that a clock was wrong


@dataclass(frozen=True)
class Best:
    value: float
    session: str
    day: date


def streak(days: Iterable[int], today: date) -> Streak:
    """`days` are the sessions' dates, as `date.toordinal` gives them."""
    run = longest = last = current = future = 0
    for day in sorted(set(days)):
        run = run + 1 if day == last + 1 else 1
        longest, last = max(longest, run), day
        ahead = day - today.toordinal()
        # Someone who flies west may have taken tomorrow's test.
        current, future = run if abs(ahead) <= 1 else current, future + (ahead > 1)
    return Streak(current, longest, future)


def bests(sessions: pd.DataFrame) -> dict[str, Best]:
    """The personal best in each measure, by its column's name. In a tie, the first counts."""
    careful = (sessions["accuracy"] >= MIN_ACCURACY) & (sessions["measure"] != SCORE)
    costs = {
        "score": -sessions["score"],
        "task_rt_ms": sessions["task_rt_ms"].where(careful),
        "simple_rt_ms": sessions["simple_rt_ms"].where(sessions["simple_accuracy"] >= MIN_ACCURACY),
        "accuracy": -sessions["accuracy"],
    }
    rows = {name: sessions.iloc[int(cost.argmin())] for name, cost in costs.items() if cost.count()}
    return {
        name: Best(float(row[name]), row["session"], row["start"].date())
        for name, row in rows.items()
    }
