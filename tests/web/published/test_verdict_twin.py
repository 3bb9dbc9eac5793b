"""Python's verdicts are as verdict_cases.json says, and verdict.test.js holds the page's.

The histories in that file are simulated.
"""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from strooplab.analysis.trend.verdicts import CLEAR_SDS, judged

CASES = json.loads(Path(__file__).with_name("verdict_cases.json").read_text("utf-8"))
FIGURES = ("expected", "low", "high", "smallest_change")


def judged_by_trend(sessions):
    unknown = [f"simple_{name}" for name in ("rt_ms", "variance", "rts")]
    unknown += ["task_rt_ms", "task_variance", "score", "score_variance", "most_score"]
    known = {"participant": "A", "setup": 1, "left_out": "", "task_rts": 40, **sessions}
    found = judged(pd.DataFrame({**dict.fromkeys(unknown, np.nan), **known}))
    clear = np.where(found["task_z"].abs() >= CLEAR_SDS, "clearly ", "")
    figures = {name: found[f"task_{name}"].dropna().tolist() for name in FIGURES}
    return {"verdict": (clear + found["task_verdict"]).tolist(), **figures}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_a_historys_verdicts(case):
    due = {name: pytest.approx(values, abs=1e-3) for name, values in case["judged"].items()}
    assert judged_by_trend(case["sessions"]) == due
