import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from strooplab.analysis.trend import wording
from strooplab.analysis.trend.forecast import Series, forecasts
from strooplab.analysis.trend.json_output import as_json
from strooplab.analysis.trend.learning_curves import learning_curve
from strooplab.analysis.trend.page import page_html
from support.histories import (
    CURVES,
    histories,
    rates,
    scored_history,
    trend_of,
    trials_of,
    verdicts,
)


def steady(sessions, seed=0):
    return np.random.default_rng(seed).normal(650, 15, (20, sessions))


def share(found, verdict):
    return (found == verdict).mean()


@pytest.mark.parametrize("curve", CURVES)
def test_one_ordinary_day_in_twenty_is_flagged_and_nine_bad_days_in_ten(curve):
    false, found = rates(*histories(60, 50, curve, gaps=0.1))
    assert 0.025 < false <= 0.07
    assert found >= 0.9


def test_the_first_verdicts_hold_their_rates_too():
    false, found = rates(*histories(250, 16, "exponential"))
    assert 0.02 < false <= 0.07
    assert found >= 0.9


def test_the_range_widens_for_someone_whose_days_differ_more():
    false, _ = rates(*histories(30, 80, "power", day_sd=35, bad=0))
    assert 0.025 < false <= 0.07


def test_exactly_the_first_ten_sessions_are_too_early():
    assert list(verdicts(trials_of([650] * 12))) == ["too-early"] * 10 + ["usual"] * 2


@settings(max_examples=6)
@given(seed=st.integers(0, 1000), kept=st.integers(11, 39))
def test_later_days_and_other_people_change_no_verdict(seed, kept):
    trials, _ = histories(3, 40, "late drop", gaps=0.2, bad=0.15, seed=seed)
    own = trials[trials["participant"] == "p0000"]
    names = ["session", "task_verdict", "task_low", "task_high"]
    early = trend_of(own.head(96 * kept)).sessions[names]
    assert early.equals(trend_of(trials).sessions[names].head(kept))


def test_the_order_of_rows_does_not_matter():
    trials, _ = histories(2, 25)
    assert list(verdicts(trials.sample(frac=1, random_state=0))) == list(verdicts(trials))


@pytest.mark.parametrize(
    ("days", "ms"),
    [([0], 1500), ([1, 4, 8], 100), ([12, 14, 16, 18], 100), ([15, 16, 17], 150), ([16], -300)],
    ids=["a wild first day", "early", "often", "in a row", "a fast guest"],
)
def test_exceptional_days_do_not_spoil_later_verdicts(days, ms):
    means = steady(32)
    means[:, days] += ms
    means[:, [22, 26]] += 100
    found = verdicts(trials_of(means)).reshape(means.shape)
    assert share(found[:, [22, 26]], "slower") >= 0.9
    assert share(np.delete(found, [22, 26], axis=1)[:, 19:], "usual") >= 0.93


@pytest.mark.parametrize(("step", "first", "settled"), [(-120, "faster", 3), (120, "slower", 9)])
def test_a_lasting_change_is_flagged_and_then_becomes_the_usual(step, first, settled):
    means = steady(55)
    means[:, 30:] += step
    found = verdicts(trials_of(means)).reshape(means.shape)
    assert share(found[:, 30], first) >= 0.9
    assert share(found[:, 30 + settled :], "usual") >= 0.93


def test_a_short_session_and_a_long_break_widen_the_range():
    def last_sd(trials=90, away=0):
        days = np.r_[np.arange(30.0), 30 + away]
        means = steady(31)[0]
        series = Series(means, np.full(31, 100.0**2), np.r_[[90] * 30, trials], days, means)
        return forecasts([series])[0].sd[-1]

    assert last_sd(trials=25) > 1.2 * last_sd()
    assert last_sd(away=60) > 1.2 * last_sd()


def test_identical_times_give_a_verdict_all_the_same():
    trials = trials_of([600] * 15 + [700], trial_sd=0).assign(correct=1)
    assert list(verdicts(trials)[-3:]) == ["usual", "usual", "slower"]


def test_a_day_that_is_slower_by_the_smallest_change_is_found_four_times_in_five():
    means = np.random.default_rng(0).normal(650, 15, (150, 30))
    stated = trend_of(trials_of(means)).sessions["task_smallest_change"].to_numpy()[29::30]
    means[:, -1] += stated
    assert 0.72 < share(verdicts(trials_of(means))[29::30], "slower") < 0.92


def test_a_game_against_the_clock_is_judged_by_its_score():
    # Guessing on the last day is fast, and scores little.
    found = scored_history([1200] * 14 + [800], accuracy=[0.97] * 14 + [0.5])
    day, (person,) = as_json(found)["sessions"][-1], found.people
    low, high = day["usual_range_score"]
    assert (day["verdict"], day["usual_range_ms"]) == ("slower", None)
    assert day["score"] == round(day["trials"] * (2 * day["accuracy"] - 1))
    assert day["score"] < low < day["expected_score"] < high
    assert str(wording.headline(person.latest)) == "Clearly worse than usual"
    assert person.bests["score"].value == found.sessions["score"].max()
    assert "task_rt_ms" not in person.bests
    assert f"The score on 2030-01-15 was {wording.score(person.latest)}." in page_html(found)


def test_the_learning_curve_follows_practice_and_not_the_bad_days():
    truth = 600 + 200 * np.exp(-np.arange(60) / 5)
    values = truth + np.random.default_rng(0).normal(0, 10, 60) + 200 * (np.arange(60) % 9 == 8)
    assert np.abs(learning_curve(values) - truth).max() < 15
