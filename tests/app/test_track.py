import shutil
from contextlib import nullcontext
from pathlib import Path

import pytest

from strooplab.app import track as use_case
from strooplab.app.options.study_choice import VoiceChoice
from strooplab.app.track import TrackRequest
from strooplab.app.window_runs import session
from strooplab.errors import StrooplabError
from strooplab.experiments.design import daily
from strooplab.experiments.design.study import load_study
from strooplab.experiments.session.responder import KeysAndPointer
from support.diary import sessions
from support.marks import needs_psychopy
from support.sessions import rows_of
from support.variants import TEN

FROZEN = Path(__file__).parents[1] / "frozen" / "daily-1"


def test_it_needs_no_arguments_takes_three_minutes_and_ends_on_the_result(track, home):
    first, second = track(), track()
    tests = [row["variant"] for row in rows_of(second.path) if row["phase"] == "test"]
    assert tests == ["simple-rt"] * 20 + ["stroop"] * 96
    assert 160 < second.stage.time - second.stage.shown[0][0] < 210
    assert (second.path.parent, second.record["finished"]) == (home, True)
    assert (first.task["practice"], second.task["practice"]) == (12, 4)
    words = [[row["word"] for row in rows_of(day.path)[-96:]] for day in (first, second)]
    assert words[0] != words[1]
    assert "Too early to tell" in second.words
    assert "first verdict: 9." in second.words


def test_a_bad_day_is_told_on_the_screen_and_in_the_history(track):
    for day in range(10):
        track(trials=12, seconds=0.6 + 0.005 * (day % 3))
    today = track(trials=12, tag=["Coffee", "sleep=6,5"], seconds=0.8)
    assert "Clearly slower than usual" in today.words
    assert "800 ms" in today.words
    assert today.outcome.person.latest["task_verdict"] == "slower"
    last = sessions()[-1]
    assert (last["verdict"], last["tags"]) == ("slower", {"coffee": True, "sleep": 6.5})


def test_choices_are_remembered_for_each_person(track):
    keys = ["a", "s", "k", "l"]
    anna = {"trials": 8, "participant": "A.B"}
    track(**anna, variant="meschugge-colour", language="de", settings={"edition": 1988}, keys=keys)
    other = track(trials=8, participant="A B")
    assert (other.task["variant"], other.record["protocol"]["language"]) == ("stroop", "en")
    again = track(**anna)
    assert (again.task["variant"], again.task["keys"]) == ("meschugge-colour", keys)
    assert str(again.task["settings"]["edition"]) == "1988"
    assert "zum ersten Urteil: 9." in again.words
    changed = track(**anna, variant="confusion")
    assert "Einstellungen sind anders" in changed.words


@pytest.mark.parametrize("variant", TEN)
def test_every_variant_fits_into_about_three_minutes(variant):
    parts = daily.parts({"variant": variant}, first_time=False, trials=None)
    seconds = sum(
        (task.design.trials + task.design.practice)
        * (sum(task.design.gap_ms + task.design.fixation_ms) / 2 + task.variant.typical_rt_ms)
        for task in load_study("daily", {"part": parts}).tasks
    )
    assert 150 < seconds / 1000 < 215


def test_voice_is_for_today_only_and_reaches_the_protocol(track, monkeypatch):
    monkeypatch.setattr(
        session, "_in_person", lambda stage, _: nullcontext((stage, KeysAndPointer()))
    )
    assert track(trials=8, spoken=VoiceChoice(voice=True), stop_after=1).record["protocol"]["voice"]
    assert track(trials=8, stop_after=1).record["protocol"]["voice"] is None


def test_a_name_stays_in_the_folder(track, home):
    taken = track(trials=8, participant="../../x/<b>")
    assert taken.path.parent == home
    assert sessions()[0]["participant"] == "../../x/<b>"


def test_sessions_that_do_not_count_are_kept_and_shown(track):
    for trials in (1, 3, 18):
        assert track(trials=8, stop_after=trials).record["finished"] is False
    assert "too few were right" in track(trials=8, practice=0, wrong=True).words
    assert "first verdict: 10." in track(trials=8).words
    found = sessions()
    assert [s["left_out"] for s in found] == [*["stopped"] * 3, "too-few", None]
    assert [s["task_rt_ms"] for s in found[:2]] == [None, None]


def test_a_damaged_file_does_not_cost_todays_result(track):
    first = track(trials=8)
    first.path.write_bytes(b"\0\xff" * 50)
    first.path.with_suffix(".json").write_text("{")
    assert "600 ms" in track(trials=8).words


def test_a_folder_from_the_first_release_goes_on(track, home):
    shutil.copytree(FROZEN, home)
    today = track(trials=8)
    assert (today.task["variant"], today.record["protocol"]["language"]) == ("stroop-reverse", "nl")
    frozen = next(s for s in sessions() if s["tags"])
    assert (frozen["tags"], frozen["task_rt_ms"]) == ({"coffee": True, "sleep": 6.5}, 600)


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"variant": "strop"}, "Did you mean 'stroop'"),
        ({"variant": "simple-rt"}, "begins with simple reactions"),
        ({"tag": ["sleep=lots"]}, "plain number"),
        ({"tag": ["sleep=nan"]}, "plain number"),
        ({"tag": ["steps=8,000"]}, "plain number"),
        ({"tag": ["=1"]}, "needs a name"),
        ({"tag": ["a=1", "A=2"]}, "given twice"),
        ({"tag": [f"t{n}" for n in range(21)]}, "up to 20 tags"),
        ({"settings": {"editon": 1988}}, "editon"),
        ({"participant": "=1+1"}, "formula"),
        pytest.param({}, "no display", marks=needs_psychopy),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(home, monkeypatch, asked, message):
    monkeypatch.delenv("DISPLAY", raising=False)
    with pytest.raises(StrooplabError, match=message):
        use_case.track(TrackRequest(**asked))
    assert not home.exists()
