from datetime import date

import numpy as np
import pandas as pd
import pytest

from strooplab.analysis.trend import wording
from strooplab.analysis.trend.streaks_and_bests import Streak, streak
from strooplab.errors import StrooplabError
from support.histories import trend_of, trials_of, verdicts

SETUP = {
    "finished": True,
    "machine": {"id": "desk"},
    "display": {"width_px": 1920, "height_px": 1080, "refresh_hz": 60.0},
    "keyboard": "psychtoolbox",
    "protocol": {"language": "en", "part": [{"trials": 96, "practice": 12}]},
}


def rows(*trials):
    table = pd.DataFrame(trials, columns=["condition", "correct", "rt_ms", "phase"])
    return table.assign(participant="a", session="2030-01-01")


def test_a_sessions_measures_by_hand():
    trials = rows(
        *[("simple", 1, ms, "test") for ms in (50, 180, 220, 260, 900)],
        ("neutral", 1, 3000, "practice"),
        *[("neutral", 1, ms, "test") for ms in (500, 550, 600)],
        *[("incongruent", 1, ms, "test") for ms in (600, 700, 800, 2000)],
        ("incongruent", 0, 400, "test"),
        ("incongruent", 0, None, "test"),
        ("nogo", 1, None, "test"),
    )
    (found,) = trend_of(trials).sessions.to_dict("records")
    expected = {"simple_rt_ms": 220, "task_rt_ms": 625, "accuracy": 0.8, "interference_ms": 475}
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    assert found["lapses"] == 3


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"machine": {"id": "laptop"}}, "computer"),
        ({"display": {**SETUP["display"], "refresh_hz": 144.0}}, "display"),
        ({"display": {**SETUP["display"], "width_px": 2560}}, "display"),
        ({"keyboard": "window"}, "input device"),
        ({"microphone": {"name": "USB"}}, "input device"),
        ({"protocol": {"language": "de", "part": SETUP["protocol"]["part"]}}, "protocol"),
        ({"protocol": {"language": "en", "part": [{"trials": 48}]}}, "protocol"),
        ({"protocol": SETUP["protocol"] | {"background": "#ffffff"}}, "protocol"),
        ({"protocol": {"language": "en", "part": [{"trials": 96, "soa_ms": 200}]}}, "protocol"),
    ],
)
def test_a_change_of_setup_is_marked_and_never_judged(change, named):
    trials = trials_of([600] * 14 + [750] * 3 + [600] * 2, trial_sd=50)
    (person,) = trend_of(trials, lambda i: SETUP | (change if 14 <= i < 17 else {})).people
    found = person.sessions
    assert list(found["task_verdict"][13:]) == ["usual", *["too-early"] * 3, "usual", "usual"]
    assert list(found["changed"][13:]) == [[], [named], [], [], [named], []]
    assert len(person.current) == 16


@pytest.mark.parametrize(
    ("column", "before", "after", "named"),
    [
        ("input", "keyboard", "voice", "input device"),
        ("variant", "stroop", "confusion", "protocol"),
    ],
)
def test_the_rows_alone_tell_some_changes(column, before, after, named):
    trials = trials_of([600] * 14 + [900])
    trials[column] = [before] * (14 * 96) + [after] * 96
    last = trend_of(trials).sessions.iloc[-1]
    assert (last["task_verdict"], last["changed"]) == ("too-early", [named])


def test_what_varies_by_itself_is_no_change():
    def record(i):
        display = {**SETUP["display"], "refresh_hz": 59.4 + 0.1 * i, "jitter_ms": i}
        part = {"variant": "stroop", "trials": 96, "practice": i} | (
            {"repeats": "matched", "input": "any"} if i > 5 else {}
        )
        protocol = {"language": "en", "added-later": i, "part": [part]}
        return SETUP | {
            "display": display,
            "protocol": protocol,
            "variants": [{"game": "stroop"}],
            "seed": i,
        }

    trials = trials_of([600] * 12).assign(input="keyboard")
    trials.loc[::500, "input"] = "pointer"
    assert set(trend_of(trials, record).sessions["setup"]) == {1}


@pytest.mark.parametrize(
    ("record", "why"),
    [({"finished": False}, "stopped"), ({"resumes": [{"at": "2030-02-20T08:00"}]}, "resumed")],
)
def test_a_broken_off_session_is_shown_and_counts_for_nothing(record, why):
    trials = trials_of([600] * 12 + [350] + [600] * 3)
    (person,) = trend_of(trials, lambda i: record if i == 12 else {}).people
    assert list(person.sessions.loc[12, ["left_out", "task_verdict"]]) == [why, ""]
    assert person.bests["task_rt_ms"].value > 550
    assert person.streak.longest == 12
    without = trend_of(trials[trials["session"] != "2030-01-13"]).sessions
    np.testing.assert_array_equal(person.counted["task_low"], without["task_low"])


def test_with_no_json_a_session_of_a_few_trials_was_stopped():
    assert list(verdicts(trials_of([600] * 12 + [900]).iloc[:-80])[-2:]) == ["usual", ""]


def test_a_json_file_of_any_content_does_no_harm():
    keys = ("finished", "machine", "display", "protocol", "tags", "resumes", "microphone")
    odd = [None, 3, "x", [None], {"part": [1], "refresh_hz": "x", "a": float("nan"), "voice": 1}]
    found = trend_of(trials_of([600] * 5), lambda i: dict.fromkeys(keys, odd[i])).sessions
    assert list(found["task_verdict"]) == ["too-early"] * 5


def test_sessions_go_by_their_moment_across_time_zones():
    trials = trials_of([600, 600])
    trials["session"] = np.repeat(["2030-01-01T20:00-08:00", "2030-01-02T06:00+09:00"], 96)
    assert trend_of(trials).sessions["session"][0] == "2030-01-02T06:00+09:00"


def test_undated_sessions_are_named():
    trials = trials_of([600, 600]).assign(session=np.repeat(["2030-01-01", "post"], 96))
    assert "Left out 1 session ('post')" in str(trend_of(trials).warnings[0])
    with pytest.raises(StrooplabError, match=r"needs dates.*'post'"):
        trend_of(trials[96:])


def test_fast_guessing_is_no_best_and_is_pointed_out():
    trials = trials_of([600] * 12 + [400])
    trials.loc[12 * 96 :: 2, "correct"] = 0
    (person,) = trend_of(trials).people
    assert person.bests["task_rt_ms"].value > 550
    assert "speed says little" in str(wording.explanation(person))


def test_tapping_during_the_cross_earns_no_best():
    def day(simple_ms, flags):
        trials = rows(
            *[("simple", 1, ms, "test") for ms in simple_ms], *[("neutral", 1, 600, "test")] * 6
        )
        return trials.assign(flags=[*flags, *[""] * 6])

    tapped = day([150] * 12 + [60] * 3 + [290] * 5, ["early-press"] * 12 + [""] * 8)
    trials = pd.concat([day([300] * 20, [""] * 20), tapped.assign(session="2030-01-02")])
    (person,) = trend_of(trials.reset_index(drop=True)).people
    assert (person.latest["simple_rt_ms"], person.latest["false_starts"]) == (290, 15)
    assert person.bests["simple_rt_ms"].value == 300
    assert str(wording.remarks(person.latest)) == "15 false starts"


@pytest.mark.parametrize("before_trial", [0, 50])
def test_a_test_that_was_paused_overnight_does_not_count(before_trial):
    onsets = 1500.0 * np.arange(96) + 9 * 3_600_000 * (np.arange(96) >= before_trial)
    trials = trials_of([600]).assign(onset_ms=onsets, source="browser")
    found = trend_of(trials, lambda _: {"session": "2030-01-01"}).sessions
    assert list(found["left_out"]) == ["resumed"]


def test_a_day_in_the_future_is_named_and_costs_no_streak():
    played = [date(2030, 1, day).toordinal() for day in (1, 2, 3, 20)]
    assert streak(played, date(2030, 1, 3)) == Streak(3, 3, future=1)
    (person,) = trend_of(trials_of([600], [36_500])).people
    assert "1 day dated in the future" in str(wording.records(person)[0][2])


@pytest.mark.parametrize(("today", "days"), [(9, 2), (10, 2), (11, 0), (7, 1)])
def test_a_streak_lives_until_a_whole_day_is_missed(today, days):
    played = [date(2030, 1, day).toordinal() for day in (1, 2, 2, 3, 8, 9)]
    assert streak(played, date(2030, 1, today)) == Streak(days, 3, future=int(today == 7))


def test_interference_is_pooled_and_says_how_many_more_days_it_needs():
    def pooled(sessions):
        trials = trials_of(np.full((60, sessions), 650), trial_sd=120)
        return [person.interference for person in trend_of(trials).people]

    # A day's SE is about 120 × √(2/30) = 31 ms, so ±10 ms takes some 36 days.
    early, late = pooled(3), pooled(50)
    assert 28 < np.median([p.more_sessions for p in early]) < 42
    assert np.median([p.more_sessions for p in late]) == 0
    assert np.mean([p.interval[0] < 90 < p.interval[1] for p in early + late]) > 0.9


def test_with_no_congruent_trials_interference_is_pooled():
    trials = trials_of([650] * 20, trial_sd=30)
    found = trend_of(trials[trials["condition"] != "congruent"]).people[0].interference
    assert (found.effect, found.ms) == ("interference", pytest.approx(70, abs=5))
