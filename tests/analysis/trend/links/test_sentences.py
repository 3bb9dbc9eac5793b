import re

import numpy as np
import pandas as pd
import pytest

from strooplab.analysis.trend.day_table import day_table
from strooplab.analysis.trend.links import sentences
from strooplab.analysis.trend.links.units import unit_of
from strooplab.analysis.trend.page import page_html
from support.histories import false_findings, trend_of, trials_of

RNG = np.random.default_rng(0)
HOURS, NOISE = RNG.normal(7, 1, 60), RNG.normal(0, 8, 60)


def with_tags(costs, **tags):
    trials = trials_of(costs + NOISE, trial_sd=30)
    times = np.repeat(np.where(np.arange(60) % 3, "T08:00+01:00", "T20:30+01:00"), 96)
    trials = trials.assign(session=trials["session"].astype(str) + times)
    return trend_of(trials, lambda i: {"tags": {name: x[i].item() for name, x in tags.items()}})


@pytest.mark.parametrize(
    ("name", "values", "said"),
    [
        ("sleep", HOURS, r"1[345] ms faster for each hour of sleep"),
        ("minutes asleep", 60 * HOURS, r"1[345] ms faster for each hour of sleep"),
        (
            "total sleep duration",
            3600 * HOURS,
            r"1[345] ms faster for each hour of sleep",
        ),
        (
            "deep sleep duration",
            600 * HOURS,
            r"1[345] ms faster for each 10 minutes of “deep sleep duration”",
        ),
        ("bedtime", 30 - HOURS, r"1[345] ms slower for each hour that “bedtime” is later"),
        ("steps", 2000 * HOURS, r"[678] ms faster for each 1,000 more of “steps”"),
    ],
)
def test_a_finding_is_in_peoples_units(name, values, said):
    (person,) = with_tags(700 - 14 * HOURS, **{name: values}).people
    (finding,) = sentences.findings(person.links, person.measure)
    assert re.match(rf"{said} \(95% interval \d+ to \d+\)", str(finding))


def test_a_forgotten_number_is_unknown_and_a_plain_coffee_is_one():
    days = [{"sleep": 7.0, "coffee": 2.0}, {"sleep": True, "coffee": True}, {}]
    found = trend_of(trials_of(np.full(3, 700)), lambda i: {"tags": days[i]})
    (person,), table = found.people, day_table(found)
    for name, due in (("sleep", [7, np.nan, np.nan]), ("coffee", [2, 1, 0])):
        np.testing.assert_equal(person.tag_values[name][0].tolist(), due)
        np.testing.assert_equal(table[name].astype(float).tolist(), due)
    html = page_html(found)
    assert "Nothing can be compared yet" in html and "Nothing stands out" not in html


@pytest.mark.parametrize("name", ["sleep", "sleep score", "duration", "sleep efficiency"])
def test_a_score_is_not_taken_for_the_length_of_a_night(name):
    assert unit_of(name, pd.Series(10 * HOURS).round()).kind == "step"


def test_among_many_columns_of_noise_hardly_any_is_a_finding():
    corrected, alone = false_findings(40, columns=20)
    assert corrected <= 0.1 and alone > 0.45


def test_columns_that_only_go_with_sleep_are_no_further_findings():
    other = np.random.default_rng(1).normal(0, 1, (2, 60))
    tags = {"readiness": 10 * HOURS + 3 * other[0], "sleep": HOURS, "wine": other[1]}
    (person,) = with_tags(700 - 14 * HOURS + 10 * other[1], **tags).people
    assert [link.name for link in person.tags if link.clear] == ["readiness", "sleep", "wine"]
    assert [link.name for link in person.tags if link.is_finding] == ["sleep", "wine"]


def test_the_page_draws_sleep_the_time_of_day_and_what_matters():
    other = np.random.default_rng(1).normal(0, 1, (2, 60))
    found = with_tags(600 + 20 * other[0], sleep=HOURS, pulse=60 + 5 * other[0], pollen=other[1])
    section = page_html(found).partition("What goes with good days")[2].partition("</section>")[0]
    titles = re.findall(r">(sleep|pulse|pollen|Time of day)</text>", section)
    assert titles == ["sleep", "pulse", "Time of day"] * 2  # wide, and for a phone
    assert re.findall(r"<li>[^<]*“(\w+)”", section) == ["pulse"]
