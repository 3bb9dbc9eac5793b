import numpy as np
import pandas as pd
import pytest

from strooplab.analysis.trend import wording
from strooplab.analysis.trend.everyone import trend
from strooplab.analysis.trend.json_output import as_json
from strooplab.analysis.trend.page import page_html
from strooplab.cli import main
from strooplab.data.readers import read
from support.histories import trend_of, trials_of


def test_speed_lapses_and_false_starts_are_as_defined():
    rt_ms = [250, 200, 354.9, 355, 6000, np.nan, 99, 250]
    flags = [""] * 7 + ["early-press"]
    trials = pd.DataFrame({"rt_ms": rt_ms, "flags": flags, "correct": [1] * 5 + [0, 1, 1]})
    trials = trials.assign(participant="a", session="2031-05-17", variant="pvt", condition="simple")
    (day,) = as_json(trend_of(trials))["sessions"]
    speeds = [4, 5, 1000 / 354.9, 1000 / 355, 1 / 6, 1 / 30]
    assert day["response_speed"] == pytest.approx(np.mean(speeds), abs=1e-4)
    assert (day["lapses"], day["false_starts"], day["simple_rt_ms"]) == (3, 2, None)


def test_a_tired_day_gets_its_verdict_in_speeds():
    trials = trials_of([270] * 14 + [330], trials=64, trial_sd=40)
    found = trend_of(trials.assign(variant="pvt", condition="simple", correct=1))
    (person,) = found.people
    assert found.sessions["task_verdict"].tolist()[-3:] == ["usual", "usual", "slower"]
    low, high = map(float, wording.usual_ends(person.latest))
    assert float(wording.score(person.latest)) < low < 1000 / 265 < high
    page = page_html(found)
    assert "Response speed, per second" in page and "False starts" in page
    assert "Accuracy" not in page and "twice the session" not in page


def test_a_planted_bad_day_comes_back(tmp_path):
    flags = ["--days", "14", "--bad-days", "1", "--gain", "20", "--day-sd", "8", "--seed", "1"]
    assert main(["simulate", "pvt", *flags, "--out", str(tmp_path)]) == 0
    reading = read(tmp_path)
    bad = [each.session for each in reading.records.values() if each.simulation.bad_day]
    assert trend(reading).sessions.set_index("session").loc[bad[0], "task_verdict"] == "slower"
