"""Python's figures are as day_cases.json says, and daily.test.js holds the page's.

The trials and the days in that file are simulated.
"""

import json
from dataclasses import asdict, replace
from datetime import date
from pathlib import Path

import pandas as pd
import pytest

from strooplab.analysis.trend import wording
from strooplab.analysis.trend.experiments import experiments_in
from strooplab.analysis.trend.streaks_and_bests import streak
from strooplab.app.options.tags import parsed_tags, parted
from strooplab.errors import StrooplabError
from strooplab.experiments.design.study import load_study, stored
from strooplab.store.diary.experiment import Experiment
from support.histories import trend_of

CASES = json.loads(Path(__file__).with_name("day_cases.json").read_text("utf-8"))


def scores_of(case):
    trials = pd.DataFrame(case["trials"]).explode("rts_ms", ignore_index=True)
    trials = trials.rename(columns={"rts_ms": "rt_ms"}).assign(
        participant="A", session="2031-05-17", flags=trials["flags"].str.join("|")
    )
    return trend_of(trials, lambda _: stored(load_study(case["task"]["variant"]))).sessions.iloc[0]


def state_of(case):
    experiment = Experiment("tea", "stroop", "", case["schedule"], over=case["over"])
    days = pd.DataFrame(case["days"], columns=["number", "task_cost", "setup", "left_out"])
    days = days.assign(variant="stroop", measure="rt", source="", tags=[{}] * len(days))
    days["experiment"] = [replace(experiment, day=number) for number in days["number"]]
    (state,) = experiments_in(days)
    effect = state.effect and [
        *(round(x, 4) for x in (state.effect.size, state.effect.low, state.effect.high)),
        state.effect.clear,
    ]
    return {
        "days": state.days,
        "more_days": state.more_days,
        "next_with": state.next_with,
        "effect": effect,
    }


@pytest.mark.parametrize("case", CASES["sessions"], ids=lambda case: case["name"])
def test_a_sessions_scores(case):
    found = scores_of(case)
    assert found["measure"] == case["task"]["measure"]
    assert {name: found[name] for name in case["scores"]} == pytest.approx(case["scores"], abs=1e-4)


@pytest.mark.parametrize("case", CASES["experiments"], ids=lambda case: case["name"])
def test_an_experiments_state(case):
    assert state_of(case) == case["state"]


@pytest.mark.parametrize("case", CASES["streaks"])
def test_a_streak(case):
    assert asdict(streak(case["days"], date.fromordinal(case["today"]))) == case["streak"]


@pytest.mark.parametrize("case", CASES["ranges"])
def test_a_day_is_shown_outside_its_range_only_if_it_lies_outside(case):
    day = {"measure": case["measure"], **{f"task_{n}": case[n] for n in ("cost", "low", "high")}}
    assert " ".join([wording.score(day), *wording.usual_ends(day)]) == case["shown"]


@pytest.mark.parametrize(("text", "due"), CASES["tags"])
def test_a_typed_tag(text, due):
    try:
        ((name, value),) = parsed_tags([parted(text, ["run"])]).items()
        found = name if value is True else f"{name}={value:g}"
    except StrooplabError:
        found = None
    assert found == due
