"""The vigilance test's measures for each session: response speed, lapses and false starts."""

import numpy as np
import pandas as pd

from strooplab.analysis.core import columns
from strooplab.analysis.core.columns import Mask
from strooplab.rules.simple import FALSE_START_MS, LAPSE_MS, TIMEOUT_MS


def false_starts(trials: pd.DataFrame) -> Mask:
    """Which trials had a press during the wait, or one too soon to be a reaction."""
    return (trials["rt_ms"] < FALSE_START_MS).to_numpy() | columns.flagged(trials, "early-press")


def vigilance_scores(trials: pd.DataFrame, session: np.ndarray, scored: Mask) -> pd.DataFrame:
    """A row for each session with scored trials. No RT is trimmed, and a miss takes the timeout.

    `task_rt_ms` is the RT that goes with the mean speed, so that it can be judged like any other.
    """
    scored = scored & ~columns.flagged(trials, "page-hidden")
    rt = trials["rt_ms"].fillna(TIMEOUT_MS)
    false_start = false_starts(trials)
    each = pd.DataFrame(
        {
            "speed": 1000 / rt.mask(false_start),
            "lapses": rt >= LAPSE_MS,
            "false_starts": false_start,
            "accuracy": ~false_start & trials["rt_ms"].notna(),
            "task_rts": ~false_start & trials["rt_ms"].notna(),
        }
    )[scored].groupby(session[scored])
    speed = each["speed"].mean()
    return (
        each[["lapses", "false_starts", "task_rts"]]
        .sum()
        .assign(
            accuracy=each["accuracy"].mean(),
            task_rt_ms=1000 / speed,
            task_variance=each["speed"].var() * (1000 / speed**2) ** 2,
            simple_rt_ms=np.nan,
            simple_rts=0,
        )
        .astype(float)
    )
