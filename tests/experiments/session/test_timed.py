"""Blocks against the clock, on a schedule, and in a scanner, on the simulated stage."""

import shutil
from collections import Counter
from itertools import accumulate, pairwise
from random import Random

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from strooplab.analysis.results.summary import summarise
from strooplab.app.closing_screen import own_headlines
from strooplab.app.export import ExportRequest, export
from strooplab.data.readers import read
from strooplab.errors import StrooplabError
from strooplab.experiments.design.audit import worst_imbalance
from strooplab.experiments.design.plan import make_plan
from strooplab.experiments.design.study import load_study
from strooplab.experiments.design.waits import waits
from strooplab.experiments.session.loop import run_session
from strooplab.experiments.session.recording import resume, start
from strooplab.experiments.session.responder import KeysAndPointer
from strooplab.experiments.session.stage import Stopped
from strooplab.stimuli.scene import Text
from strooplab.store.scanner_runs import pulse_warnings
from strooplab.store.settings.trial_settings import Choices, Exponential
from support.command import ROOT
from support.sessions import diligent, right_target, rows_of, run
from support.stage import SimulatedStage

SCANNER = {"trigger": "5", "tr_ms": 1000, "dummy_volumes": 2, "lead_in_ms": 1500}


def begin(folder, target="stroop-squared", **keys):
    return start(load_study(target, keys), folder, seed=1)


def every_third_wrong(recording, seconds=0.9):
    def answer(stage, scene):
        target = right_target(recording, scene)
        if len(recording.correct) % 3 == 2:
            target = next(each for each in scene.targets if each != target)
        stage.press(target.key, seconds)

    return answer


def board(scene):
    return "".join(s.text for s in scene.shapes if isinstance(s, Text) and s.y < 100)


@pytest.mark.parametrize("hz", [None, 60])
def test_stroop_squared_lasts_its_time_and_shows_clock_and_score(tmp_path, hz):
    recording = begin(tmp_path)
    stage, rows = run(recording, hz, stimulus=every_third_wrong(recording))
    for phase, seconds in (("practice", 30), ("test", 90)):
        own = [row for row in rows if row["phase"] == phase]
        gains = (1 if row["correct"] == "1" else -1 for row in own)
        assert [int(row["points"]) for row in own] == list(accumulate(gains))
        lasted = float(own[-1]["onset_ms"]) + float(own[-1]["rt_ms"]) - float(own[0]["onset_ms"])
        assert seconds - 1.6 < lasted / 1000 < seconds
        assert all(row["response"] and "onset" not in row["flags"] for row in own)
    assert [each.whole for each in recording.file.record.timed] == [True, True]

    names = [scene.name for _, scene in stage.shown]
    last_count = len(names) - names[::-1].index("countdown")
    (began, _), *_, (ended, over) = during = stage.shown[last_count:]
    assert (over.name, ended - began) == ("time-up", pytest.approx(90, abs=0.05))
    for (_, scene), (until, _) in pairwise(during):
        assert -0.1 < int(board(scene).partition(" s")[0]) - (ended - until) < 1.7
    assert board(during[-2][1]).endswith(f"Score {rows[-1]['points']}")


@pytest.mark.parametrize("how", ["escape", "focus-lost", "crash"])
def test_an_interrupted_try_is_taken_again_and_counts_nowhere(tmp_path, how):
    recording = begin(tmp_path, time_limit_s=20, practice=0)

    def disturbed(stage, scene):
        if len(recording.correct) == 5 and len(recording.file.record.timed) == 1:
            if how != "focus-lost":
                recording.file.note = (lambda **_: None) if how == "crash" else recording.file.note
                return stage.press("escape")
            stage.disturbances.add(how)
        return every_third_wrong(recording)(stage, scene)

    if how == "focus-lost":
        run(recording, stimulus=disturbed)
    else:
        with pytest.raises(Stopped):
            run(recording, stimulus=disturbed)
        with pytest.raises(StrooplabError, match="interrupted try"):
            read([tmp_path])
        recording = resume(recording.file.path)
        run(recording, stimulus=every_third_wrong(recording))
    first, second = recording.file.record.timed
    reading, rows = read([tmp_path]), rows_of(recording.file.path)
    assert (first.whole, second.whole, first.trials + second.trials) == (False, True, len(rows))
    assert (len(reading.trials), set(reading.trials["block"])) == (second.trials, {2})
    assert abs(reading.trials["points"].iloc[0]) == 1
    assert ("cut-try", first.trials) in [(s.step, s.trials) for s in summarise(reading).flow]
    # A class reads what is set aside too, and must not add the first try to the score.
    for each in (reading, read([tmp_path], with_set_aside=True)):
        assert summarise(each).scores["mean"].tolist() == [int(rows[-1]["points"])]
    assert [each.key for each in reading.warnings] == ["sessions.cut_tries"]
    assert resume(recording.file.path).next_block() is None


@settings(max_examples=12)
@given(
    st.sampled_from(["stroop", "stroop-squared", "confusion", "meschugge-1988"]),
    st.integers(0, 999),
)
def test_conditions_are_balanced_wherever_the_clock_stops(variant, seed):
    plan = make_plan(load_study(variant, {"time_limit_s": 60, "practice": 0}), seed)
    (block,) = plan.blocks(0, "test")
    assert len(block) > 1.3 * plan.tasks[0].typical_trials
    assert worst_imbalance(plan.tasks[0], block) <= 4.5


def test_in_stroop_squared_neither_side_is_right_more_often():
    plans = (make_plan(load_study("stroop-squared"), seed) for seed in range(20))
    shown = ([each.stimulus for each in plan.blocks(0, "test")[0][:48]] for plan in plans)
    lefts = [sum(each.hand[0].word == each.colour for each in own) for own in shown]
    assert max(abs(left - 24) for left in lefts) <= 3


def test_points_that_reward_guessing_get_a_warning_with_fair_ones():
    (warning,) = load_study("stroop-squared", {"points": {"right": 2, "wrong": -1}}).warnings
    assert "With wrong = -2 it would not" in str(warning)
    assert load_study("stroop", {"points": {"right": 3, "wrong": -1}}).warnings == ()


def test_points_without_a_clock_add_up_over_the_blocks(tmp_path):
    recording = begin(tmp_path, "stroop", trials=12, block_size=6, practice=2, points={"right": 5})
    _, rows = run(recording)
    assert [int(row["points"]) for row in rows] == [5, 10, *range(5, 65, 5)]


@given(st.integers(20, 200), st.floats(0.05, 0.45))
def test_intervals_have_their_mean_and_their_limits_in_every_block(count, share):
    mean = 3000 + share * 12_000
    times = waits(Exponential(mean=mean, min=3000, max=15_000), count, Random(count))
    assert (sum(times) / count, min(times) >= 3000, max(times) <= 15_000) == (
        pytest.approx(mean),
        True,
        True,
    )
    used = Counter(waits(Choices(choices=(10, 20, 30)), count, Random(count))).values()
    assert max(used) - min(used) <= 1


@pytest.mark.parametrize("hz", [None, 60, 59.94, 144])
def test_a_schedule_holds_whatever_the_answers_and_a_late_frame_shifts_nothing(tmp_path, hz):
    recording = begin(
        tmp_path, "stroop", trials=40, practice=0, fixation_ms=100, onset_interval_ms=[1010, 1900]
    )
    rng = Random(1)

    def answer(stage, scene):
        stage.draw_s = 0.15 if len(recording.correct) == 9 else 0.002
        if rng.random() < 0.8:
            stage.press(right_target(recording, scene).key, rng.uniform(0.2, 0.5))

    _, rows = run(recording, hz, stimulus=answer)
    onsets = [float(row["onset_ms"]) for row in rows]
    due = accumulate(
        (t.interval_ms for t in recording.plan.blocks(0, "test")[0]), initial=onsets[0]
    )
    off = [
        abs(real - planned) > (1000 / hz / 2 + 0.5 if hz else 1)
        for real, planned in zip(onsets, due, strict=False)
    ]
    assert [place for place, is_off in enumerate(off) if is_off] == [10]
    assert [place for place, row in enumerate(rows) if "-onset" in row["flags"]] == [10]


def test_a_deadline_must_fit_its_interval():
    assert load_study("stroop", {"onset_interval_ms": 1000}).tasks[0].design.deadline_ms == 900
    with pytest.raises(StrooplabError, match="leaves 1,000 ms"):
        load_study("stroop", {"onset_interval_ms": 1000, "deadline_ms": 1200})


def scanned(folder, tr_s=1.0, lost=(), rehearsal=False):
    keys = {
        "trials": 12,
        "block_size": 6,
        "practice": 2,
        "onset_interval_ms": {"choices": [2000, 3000]},
    }
    keys |= {"scanner": SCANNER, "stimulus_stays": True, "exposure_ms": 700}
    recording, starts = begin(folder, "stroop", **keys), []

    def scanner(stage, scene):
        starts.append(stage.display.appears + 2)
        stage._presses.clear()  # the scanner has stopped between the runs
        for volume in (n for n in range(19) if n not in lost and not rehearsal):
            stage.press("5", 2 + volume * tr_s)

    stage = SimulatedStage(diligent(recording, waiting=scanner), 60)
    with recording.file:
        run_session(stage, recording, KeysAndPointer(), rehearsal=rehearsal)
    return recording, stage, starts


def test_the_events_file_states_the_onsets_from_the_first_stored_volume(tmp_path):
    recording, stage, starts = scanned(tmp_path / "data", lost=[1])
    export(ExportRequest(paths=[tmp_path / "data"], to="bids", out=tmp_path / "bids"))
    shown = [time for time, scene in stage.shown if scene.is_stimulus][2:]
    for number, first_pulse in enumerate(starts):
        (path,) = (tmp_path / "bids").glob(f"sub-*/ses-1/func/*_run-{number + 1}_events.tsv")
        events = pd.read_csv(path, sep="\t")
        due = [time - first_pulse - 2 for time in shown[6 * number : 6 * number + 6]]
        assert list(events["onset"]) == pytest.approx(due, abs=0.001)
        assert events["onset"][0] == pytest.approx(1.5, abs=0.009)
        assert list(events["duration"]) == pytest.approx([0.7] * 6, abs=0.001)
        assert list(events["response_time"]) == pytest.approx([0.4] * 6, abs=0.002)
    assert not any(row["flags"] for row in rows_of(recording.file.path))
    assert [each.values["missing"] for each in pulse_warnings(recording.file.record)] == [1, 1]


def test_another_tr_and_a_rehearsal_are_named(tmp_path):
    assert list(pulse_warnings(scanned(tmp_path / "a")[0].file.record)) == []
    recording, *_ = scanned(tmp_path / "b", tr_s=1.1)
    assert "pulses came every 1100 ms" in str(read([tmp_path / "b"]).warnings[0])
    recording, *_ = scanned(tmp_path / "c", rehearsal=True)
    assert [each.key for each in pulse_warnings(recording.file.record)] == [
        "window.pulses.simulated"
    ]
    assert {row["flags"] for row in rows_of(recording.file.path)[2:]} == {"simulated-pulses"}


def test_the_trigger_is_never_an_answer():
    with pytest.raises(StrooplabError, match="also a key of the task"):
        load_study("stroop", {"scanner": {"trigger": "D", "tr_ms": 2000}})


def test_the_last_screen_knows_the_best_of_the_same_contest(tmp_path):
    scores = []
    for seconds, each in ((30, 0.5), (8, 0.9), (8, 0.4), (8, 1.2)):
        study = load_study("stroop-squared", {"time_limit_s": seconds, "practice": 0})
        recording = start(study, tmp_path, participant="Ida", seed=1)
        run(recording, stimulus=every_third_wrong(recording, each))
        scores.append(own_headlines(recording)["stroop-squared"].score)
    assert [each.earlier_best for each in scores] == [None, None, *(s.points for s in scores[1:3])]
    assert scores[0].points > scores[2].points > scores[1].points


def test_a_frozen_game_that_was_stopped_is_taken_again(tmp_path):
    folder = shutil.copytree(ROOT / "tests" / "frozen" / "timed-1", tmp_path / "data")
    recording = resume(*folder.glob("*.csv"))
    run(recording, stimulus=every_third_wrong(recording))
    tries = [(each.phase, each.whole) for each in recording.file.record.timed]
    assert tries == [("practice", True), ("test", False), ("test", True)]
    score = int(rows_of(recording.file.path)[-1]["points"])
    assert summarise(read([folder])).scores["mean"].tolist() == [score]


def test_frozen_runs_in_a_scanner_keep_their_onsets_and_their_lost_pulses(tmp_path):
    folder = ROOT / "tests" / "frozen" / "scanner-1"
    export(ExportRequest(paths=[folder], to="bids", out=tmp_path))
    runs = [pd.read_csv(path, sep="\t") for path in tmp_path.glob("sub-*/*/func/*_events.tsv")]
    assert [(len(run), round(run["onset"][0], 1)) for run in runs] == [(6, 1.5)] * 2
    assert [each.key for each in read([folder]).warnings] == ["window.pulses.missing"] * 2
