"""Judges each session against the same person's earlier ones with the same setup.

web/published/page/daily/verdict.js is the twin of this and of forecast.py.
"""

import numpy as np
import pandas as pd

from strooplab.analysis.core.stats import Floats
from strooplab.analysis.trend.diary import HISTORY
from strooplab.analysis.trend.forecast import Series, forecasts
from strooplab.analysis.trend.measure import SCORE

MIN_EARLIER = 10
# The usual range in SDs of the forecast. Practice comes in spurts that no curve foresees, so it
# takes a little more to be called faster.
FASTER_SDS, SLOWER_SDS = 2.3, 1.93
CLEAR_SDS = 3  # beyond this, an ordinary day is rare enough to say "clearly"
_FOUND_SDS = SLOWER_SDS + 0.84  # a day that is truly so much slower is found four times in five
# The first forecasts allow for far more erratic people than most are. Without this discount, which
# fades over some sessions, they flag 3% of ordinary days and miss too many bad ones.
_EARLY_DISCOUNT, _FADING = 0.08, 15
_TYPICAL_MS = 650.0


def judged(diary: pd.DataFrame) -> pd.DataFrame:
    """The diary with each cost's forecast, usual range and verdict. Left-out sessions have none."""
    values = {"task": _task_values(diary), "simple": _rt_values(diary, "simple")}
    places: list[tuple[str, np.ndarray]] = []
    for name in values:
        usable = diary[(diary["left_out"] == "") & (diary[f"{name}_rts"] >= 2)]
        groups = usable.groupby([*HISTORY, "setup"]).indices.values()
        places += [(name, usable.index.to_numpy()[rows]) for rows in groups]
    histories = [Series(*values[name][rows].T) for name, rows in places]
    found = {name: np.full((3, len(diary)), np.nan) for name in values}
    for (name, rows), forecast in zip(places, forecasts(histories), strict=True):
        found[name][:, rows] = forecast.mean, forecast.sd, np.arange(len(rows))

    for name, (mean, sd, earlier) in found.items():
        mean[earlier < MIN_EARLIER] = sd[earlier < MIN_EARLIER] = np.nan
        sd *= 1 - _EARLY_DISCOUNT * np.exp((MIN_EARLIER - earlier) / _FADING)
        cost, low, high = values[name][:, 0], mean - FASTER_SDS * sd, mean + SLOWER_SDS * sd
        cases = {
            "": np.isnan(earlier),
            "too-early": earlier < MIN_EARLIER,
            "faster": cost < low,
            "slower": cost > high,
        }
        added = {
            "cost": cost,
            "expected": mean,
            "low": low,
            "high": high,
            "z": (cost - mean) / sd,
            "smallest_change": _FOUND_SDS * sd,
            "earlier": earlier,
            "verdict": np.select(list(cases.values()), list(cases), "usual"),
        }
        diary = diary.assign(**{f"{name}_{key}": column for key, column in added.items()})
    return diary


def _rt_values(diary: pd.DataFrame, name: str) -> Floats:
    """A row per session, and a column for each field of a `Series`."""
    own = diary[[f"{name}_rt_ms", f"{name}_variance", f"{name}_rts", "day"]].to_numpy(float)
    # Slower tasks vary more, but not in proportion.
    return np.column_stack([own, np.sqrt(own[:, 0] * _TYPICAL_MS)])


def _task_values(diary: pd.DataFrame) -> Floats:
    """A score is a sum, so it counts as a single trial. Its unit is the most that it could be."""
    sums = diary.assign(cost=-diary["score"], one=1)
    scores = sums[["cost", "score_variance", "one", "day", "most_score"]].to_numpy(float)
    is_scored = (diary[["measure"]] == SCORE).to_numpy()
    return np.where(is_scored, scores, _rt_values(diary, "task"))
