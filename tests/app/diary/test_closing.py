import json
import shutil
from itertools import pairwise
from pathlib import Path

import pytest

from strooplab.app.analyze import AnalyzeRequest, analyze
from strooplab.app.diary.days import DayEditRequest, edit_day, histories
from strooplab.errors import StrooplabError
from support.diary import history, sessions, words_of
from support.report import warnings_of

FROZEN = Path(__file__).parents[2] / "frozen"
TRIAL_SCENES = {"gap", "before", "stimulus", "right", "wrong"}


def raw(folder):
    return {
        p.name: p.read_bytes() for p in folder.glob("me_*") if not p.name.endswith(".diary.json")
    }


def test_tags_are_chosen_and_typed_on_the_closing_screen(track):
    typed = ["t", *"sleex", "backspace", "p", "return", "6", "comma", "period", "5", "return"]
    first = track(
        trials=8, closing=["1", "2", "2", *typed, "t", "a", "space", "b", "return", "return"]
    )
    assert sessions()[0]["tags"] == {"coffee": True, "sleep": 6.5, "a b": True}
    assert first.record["tags"] == {}
    assert "sleep = 6.5" in first.words
    # The next day offers them, and asks for the number of the one that has one.
    second = track(trials=8, tag=["tea"], closing=["3", "7", "return", "1"])
    assert "coffee  [2]" in second.words
    assert sessions()[1]["tags"] == {"sleep": 7}


def test_a_number_is_found_where_people_type_it(track):
    typed = ["t", *"sleep", "space", "7", "semicolon", "3", "0", "return"]
    first = track(trials=8, tag=["run 5", "omega 3"]).path.name
    edit_day(DayEditRequest(file=first, tag=["run 5", "sleep 7", "run=2"]))
    second = track(trials=8, tag=["Run 5", "Schlaf 7:15"], closing=typed)
    assert second.record["tags"] == {"run": 5, "schlaf": 7.25}
    assert sessions()[0]["tags"] == {"run 5": True, "sleep": 7, "run": 2}
    assert sessions()[1]["tags"]["sleep"] == 7.5


def test_a_spoiled_day_is_left_out_and_can_be_counted_after_all(track, home):
    spoiled = track(trials=8, seconds=0.9, closing=["x"])
    assert "left out" in spoiled.words and spoiled.outcome.left_out
    assert not track(trials=8, closing=["x", "x"]).outcome.left_out
    assert [s["left_out"] for s in sessions()] == ["discarded", None]
    assert history()["participants"]["me"]["sessions"] == 1
    assert (
        "The diary leaves out 1 session"
        in warnings_of(analyze(AnalyzeRequest(paths=[home])).summary)[0]
    )


def test_a_past_day_is_edited_and_no_raw_file_changes(track, home):
    name = track(trials=8, tag=["tea"]).path.name
    before = raw(home)
    edit_day(DayEditRequest(file=name, left_out=True))
    assert [(s["left_out"], s["tags"]) for s in sessions()] == [("discarded", {"tea": True})]
    edit_day(DayEditRequest(file=name, tag=["Sleep=7"]))
    assert [(s["left_out"], s["tags"]) for s in sessions()] == [("discarded", {"sleep": 7})]
    assert raw(home) == before
    for ending in (".csv", ".json"):
        (home / name).with_suffix(ending).rename(home / f"renamed{ending}")
    assert sessions()[0]["left_out"] == "discarded"
    edit_day(DayEditRequest(file="renamed.csv", left_out=False))
    assert [(s["left_out"], s["tags"]) for s in sessions()] == [(None, {"sleep": 7})]
    assert (history()["warnings"], history()["notes"]) == ([], [])
    with pytest.raises(StrooplabError, match="no session"):
        edit_day(DayEditRequest(file="../renamed.csv", left_out=True))


@pytest.mark.parametrize("content", ["{", "[]", '{"format": 2}', '{"format": 1, "participant": 1}'])
def test_a_damaged_edit_is_named(track, content):
    track(trials=8).path.with_suffix(".diary.json").write_text(content)
    assert ".diary.json cannot be read" in str(history()["warnings"][0])


def test_an_empty_diary_has_no_histories(track):
    assert histories() == []
    track(trials=8, stop_after=0)
    assert histories() == []


@pytest.mark.journeys
def test_after_three_days_one_key_starts_the_test(track):
    def screens(day):
        return [scene.name for scene in day.scenes if scene.name not in TRIAL_SCENES]

    assert all("reminder" not in screens(track(trials=8)) for _ in range(3))
    assert screens(track(trials=8)) == ["reminder", "reminder", "today"]
    asking = track(trials=8, screens={"reminder": lambda stage, scene: stage.press("i")})
    assert {"instruction", "key-test", "block"} <= set(screens(asking))
    assert "reminder" not in screens(track(trials=8, keys=["a", "s", "k", "l"]))
    assert "reminder" not in screens(track(trials=8, variant="confusion"))
    assert not any(s["changed"] for s in sessions()[:5])


@pytest.mark.journeys
def test_an_experiment_tells_each_day_beforehand_and_answers_at_its_end(track):
    day = track(trials=8, experiment="Coffee")
    assert day.record["tags"] == {} and "about 32" in day.words
    dealt = []
    while "next test day" in day.words:
        dealt.append("WITH “coffee”" in day.words)
        assert "coffee" not in history()["participants"]["me"]["tags"]
        if len(dealt) == 2:  # neither a stopped test nor the other test uses up a day
            track(trials=8, stop_after=1)
            track(trials=8, variant="pvt")
        day = track(trials=8, practice=0, seconds=0.6 - 0.03 * dealt[-1] + len(dealt) % 3 / 500)
        assert ("WITH “coffee”" if dealt[-1] else "WITHOUT “coffee”") in words_of(day.scenes[0])
        assert day.record["tags"] == ({"coffee": True} if dealt[-1] else {})
    assert [sum(dealt[i : i + 4]) for i in range(0, len(dealt), 4)] == [2] * 4
    assert "ms faster. That is more than chance" in day.words
    (answer,) = history()["participants"]["me"]["experiments"]
    assert (answer["days"], answer["more_days"]) == (16, 0)
    assert answer["ms"] == pytest.approx(-30, abs=3)
    assert "experiment" not in track(trials=8).record


@pytest.mark.journeys
def test_an_experiment_keeps_its_day_and_gives_way_only_when_told(track):
    track(trials=8, experiment="coffee")
    assert track(trials=8, days_later=0).record["experiment"]["day"] == 0
    assert [track(trials=8, days_later=n).record["experiment"]["day"] for n in (3, 0, 1)] == [
        1,
        1,
        2,
    ]
    with pytest.raises(StrooplabError, match="'coffee' is under way"):
        track(trials=8, experiment="tea")
    track(trials=8, experiment="tea", end_experiment=True)
    tea, coffee = history()["participants"]["me"]["experiments"]
    assert (tea["more_days"], coffee["days"], coffee["more_days"], coffee["ms"]) == (32, 2, 0, None)
    track(trials=8, end_experiment=True)
    with pytest.raises(StrooplabError, match="no experiment under way"):
        track(trials=8, end_experiment=True)


def test_the_vigilance_test_takes_three_minutes_and_has_a_history_of_its_own(track):
    track(trials=8, keys=["a", "s", "k", "l"])
    day = track(variant="pvt", seconds=0.25)
    onsets = [time for time, scene in day.stage.shown if scene.is_stimulus][2:]
    waits = [b - a - 0.25 for a, b in pairwise(onsets)]
    assert 1 <= min(waits) < 1.3 and 3.7 < max(waits) < 4.05
    assert 150 < onsets[-1] - onsets[0] < 210
    assert "4.00 /s" in day.words
    after = track(trials=8)
    assert (after.task["variant"], after.task["keys"]) == ("stroop", ["a", "s", "k", "l"])
    assert not any(s["changed"] for s in sessions())
    me = history()["participants"]["me"]
    assert (me["sessions"], me["pvt"]["sessions"]) == (2, 1)


@pytest.mark.journeys
def test_stroop_squared_has_a_history_of_scores_beside_the_daily_tests(track):
    track(trials=8)
    for _ in range(10):
        track(variant="stroop-squared", seconds=3)
    day = track(seconds=9)
    assert "Clearly worse than usual" in day.words and "points" in day.words
    me = history()["participants"]["me"]
    assert (me["sessions"], me["scored"]["sessions"]) == (1, 11)
    assert me["scored"]["bests"]["score"]["value"] > 20 > 10 > sessions()[-1]["score"]


def test_a_frozen_diary_goes_on(track, home):
    shutil.copytree(FROZEN / "diary-1", home)
    assert [(s["left_out"], s["tags"], s["experiment_day"]) for s in sessions()] == [
        ("discarded", {"sleep": 6.5}, None),
        (None, {"coffee": True}, 1),
    ]
    stored = json.loads(max(home.glob("*[0-9].json")).read_text())["experiment"]
    assert track(trials=8).record["experiment"] == {**stored, "day": 2}


def test_a_tag_can_be_typed_with_its_equals_sign(track):
    track(trials=8, closing=["t", *"nap", "equal", "2", "return"])
    assert sessions()[0]["tags"] == {"nap": 2}


def test_a_test_that_is_left_before_its_first_trial_leaves_no_file_to_warn_of(track, home):
    track(trials=8)
    assert track(trials=8, stop_after=0).outcome.session.ending == "stopped"
    assert len(list(home.glob("*.csv"))) == 1 and history()["warnings"] == []
