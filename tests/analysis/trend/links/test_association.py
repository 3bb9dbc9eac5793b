import numpy as np
import pytest

from strooplab.analysis.trend.links.association import association
from support.histories import tag_estimates, trend_of, trials_of


@pytest.mark.parametrize("noise", [{}, {"lasting": 0.6, "habit": 0.9}], ids=["plain", "spells"])
def test_a_tag_with_no_effect_is_called_one_about_one_time_in_twenty(noise):
    assert 0.03 <= np.mean([e.clear for e in tag_estimates(800, 60, **noise)]) <= 0.07


def test_a_true_effect_is_recovered_and_lies_in_its_interval():
    found = tag_estimates(300, 90, effect=-25)
    assert np.mean([e.size for e in found]) == pytest.approx(-25, abs=1.5)
    assert np.mean([e.interval[0] < -25 < e.interval[1] for e in found]) > 0.92


def test_one_very_bad_day_hides_no_association_wherever_it_falls():
    rng, days = np.random.default_rng(0), np.arange(40)
    sleep = rng.normal(7, 1, 40)
    costs = 750 + 120 * np.exp(-days / 7) - 14 * sleep + rng.normal(0, 12, 40)
    without = association(costs, sleep).size
    for bad in days:
        found = association(costs + 500 * (days == bad), sleep)
        assert found.clear and found.interval[0] < without < found.interval[1], bad


def test_the_large_effect_of_a_rare_tag_stays_whole():
    ill = 1.0 * (np.arange(60) % 12 == 7)
    found = association(np.random.default_rng(0).normal(650, 20, 60) + 200 * ill, ill)
    assert found.size == pytest.approx(200, abs=20)


def test_a_habit_taken_up_late_gets_no_credit_for_practice():
    rng, days = np.random.default_rng(0), np.arange(60)
    found = [
        association(600 + 200 * (days + 1) ** -0.4 + rng.normal(0, 20, 60), 1.0 * (days >= 25))
        for _ in range(200)
    ]
    assert np.mean([e.clear for e in found]) <= 0.07


@pytest.mark.parametrize(
    "noted",
    [np.ones(40), 1.0 * (np.arange(40) < 4), np.arange(40.0), np.r_[range(9), [np.nan] * 31]],
    ids=["always", "seldom", "a count of the days", "seldom noted"],
)
def test_a_tag_that_cannot_be_compared_has_no_estimate(noted):
    assert association(np.random.default_rng(0).normal(600, 20, 40), noted) is None


def test_a_number_is_unknown_where_it_was_not_noted():
    rng = np.random.default_rng(0)
    sleep = rng.normal(7, 1, 90)
    trials = trials_of(700 - 20 * sleep + rng.normal(0, 10, 90))
    (person,) = trend_of(trials, lambda i: {"tags": {"sleep": sleep[i]} if i % 3 else {}}).people
    (link,) = person.tags
    assert (link.sessions, link.unit.kind) == (60, "hour")
    assert link.estimate.size == pytest.approx(-20, abs=5)


def test_a_tag_that_goes_with_a_slower_computer_is_not_blamed_for_it():
    rng = np.random.default_rng(0)
    laptop = rng.random(120) < 0.5
    coffee = rng.random(120) < np.where(laptop, 0.8, 0.2)

    def facts(i):
        return {"machine": {"id": str(laptop[i])}, "tags": {"coffee": True} if coffee[i] else {}}

    (person,) = trend_of(trials_of(rng.normal(600, 15, 120) + 100 * laptop), facts).people
    assert abs(person.tags[0].estimate.size) < 12


def test_time_of_day_is_by_the_persons_own_clock():
    rng = np.random.default_rng(0)
    late = rng.random(60) < 0.5
    trials = trials_of(rng.normal(600, 15, 60) + 40 * late)
    times = np.repeat(np.where(late, "T23:30+09:00", "T08:00+09:00"), 96)
    (person,) = trend_of(trials.assign(session=trials["session"].astype(str) + times)).people
    found = {link.name: link.estimate.size for link in person.times_of_day}
    assert found == pytest.approx({"morning": -40, "night": 40}, abs=12)
