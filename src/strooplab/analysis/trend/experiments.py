"""The answer of an experiment in which days were dealt at random, with a tag and without.

Looking at the difference each day and stopping once it seems clear would find many that are not
there. So the length is settled by the days' spread alone, blind to which day was which, and the
difference is not shown before that. web/published/page/daily/experiment.js is the twin of this.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import special

from strooplab.analysis.core.stats import Floats
from strooplab.analysis.trend.measure import RT, SPEED
from strooplab.rules.simple import VIGILANCE
from strooplab.store.diary.experiment import BLOCK, ENDED, Experiment

SOUGHT = 0.05  # the share of the measure that the length is planned to find, four times in five
FEWEST_DAYS, MOST_DAYS = 16, 60
_FIRST_GUESS, _GUESS_UNTIL = 32, 8  # days
_Z_SUM = 1.96 + 0.84


@dataclass(frozen=True)
class TagEffect:
    """The cost on days dealt the tag, less that on days dealt none."""

    size: float
    low: float
    high: float
    p: float

    @property
    def clear(self) -> bool:
        return self.p < 0.05


@dataclass(frozen=True)
class ExperimentState:
    experiment: Experiment  # as its latest session has it
    measure: str
    days: int  # that count
    left_out: int
    not_kept: int  # days whose tag is not as dealt. They count as dealt
    more_days: int  # 0 once it is over
    next_with: bool | None  # whether the next test day is one with the tag
    effect: TagEffect | None  # None while it runs, and if it was ended before its answer


def experiments_in(sessions: pd.DataFrame) -> list[ExperimentState]:
    """Each experiment among one person's sessions, the latest first."""
    within = sessions[sessions["experiment"].notna()]
    began = [experiment.began for experiment in within["experiment"]]
    groups = [rows for _, rows in within.groupby(np.array(began), sort=False)][::-1]
    # A phone and the desk know nothing of each other's experiments.
    sources = [rows["source"].iloc[-1] for rows in groups]
    measures = {
        VIGILANCE: SPEED,
        **dict(zip(sessions["variant"], sessions["measure"], strict=True)),
    }
    return [_state(rows, sources[i] in sources[:i], measures) for i, rows in enumerate(groups)]


def _state(sessions: pd.DataFrame, replaced: bool, measures: dict[str, str]) -> ExperimentState:
    latest: Experiment = sessions["experiment"].iloc[-1]
    latest = replace(latest, over=latest.over or (ENDED if replaced else ""))
    taken = sessions.assign(number=[each.day for each in sessions["experiment"]])
    taken = taken[(taken["number"] > 0) & (taken["left_out"] != "stopped")]
    counted = taken[taken["left_out"] == ""].drop_duplicates("number")
    last = int(max(taken["number"], default=0))
    dealt = np.array([latest.is_with(day) for day in counted["number"]], dtype=bool)
    noted = np.array([bool(tags.get(latest.tag)) for tags in counted["tags"]], dtype=bool)
    costs = counted["task_cost"].to_numpy(float)
    # Days are compared within a block and a setup, which takes out practice and slow drift.
    strata = counted.groupby([(counted["number"] - 1) // BLOCK, "setup"]).ngroup().to_numpy()
    more = 0 if latest.over else min(more_days(costs, strata, last), len(latest.schedule) - last)
    answered = not more and latest.over != ENDED
    return ExperimentState(
        latest,
        measures.get(latest.variant, RT),
        days=len(counted),
        left_out=taken["number"].nunique() - len(counted),
        not_kept=int((dealt != noted).sum()),
        more_days=more,
        next_with=latest.is_with(last + 1) if more else None,
        effect=tag_effect(costs, dealt, strata) if answered else None,
    )


def more_days(costs: Floats, strata: np.ndarray, last_day: int) -> int:
    """Until the end of the block in which there will be enough days."""
    needed = _FIRST_GUESS
    if len(costs) >= _GUESS_UNTIL and (df := len(costs) - len(np.unique(strata))):
        variance = (_centred(costs, strata) ** 2).sum() / df
        needed = math.ceil(4 * variance * (_Z_SUM / (SOUGHT * max(abs(costs.mean()), 1))) ** 2)
    short = max(min(max(needed, FEWEST_DAYS), MOST_DAYS) - len(costs), 0)
    return math.ceil((last_day + short) / BLOCK) * BLOCK - last_day


def tag_effect(costs: Floats, dealt: np.ndarray, strata: np.ndarray) -> TagEffect | None:
    """The tag's effect by least squares, with a level for each stratum. None on too few days."""
    df = len(costs) - len(np.unique(strata)) - 1
    if df < 2:
        return None
    x, y = _centred(dealt.astype(float), strata), _centred(costs, strata)
    if not x.any():
        return None
    size = float(x @ y / (x @ x))
    se = max(math.sqrt(((y - size * x) ** 2).sum() / df / (x @ x)), 1e-9)
    margin = float(special.stdtrit(df, 0.975)) * se
    p = float(2 * special.stdtr(df, -abs(size) / se))
    return TagEffect(size, size - margin, size + margin, p)


def _centred(values: Floats, strata: np.ndarray) -> Floats:
    means = np.bincount(strata, values) / np.maximum(np.bincount(strata), 1)
    return np.asarray(values - means[strata])
