"""Sessions on modelled displays. The player answers 400 ms after a picture really appears."""

from statistics import mean, pstdev

import pytest

from strooplab.analysis.results.tables import table
from strooplab.app.analyze import AnalyzeRequest, analyze
from strooplab.experiments.design.display_contexts import base_context
from strooplab.experiments.design.study import load_study
from strooplab.lab.machine_check import findings, overall, try_onsets
from support.display import KINDS
from support.sessions import begin, run
from support.stage import SimulatedStage

MACHINE = {
    "keyboard": "psychtoolbox",
    "display": {"renderer": "a card", "width_px": 1920, "height_px": 1080, "full_screen": True},
}


def errors_ms(rows):
    return [float(row["rt_ms"]) - 400 for row in rows]


def problems(recording):
    summary = analyze(AnalyzeRequest(paths=(recording.file.path,))).summary
    return table(summary, "sessions")["problems"][0]


@pytest.mark.parametrize("hz", [59.94, 120, 144])
@pytest.mark.parametrize("kind", KINDS)
def test_the_error_varies_by_under_half_a_ms_and_only_a_compositor_adds_a_lag(tmp_path, kind, hz):
    recording = begin(tmp_path, trials=40, fixation_ms=[300, 4000])
    stage, rows = run(recording, hz, display={**KINDS[kind], "wake_s": 0.0002})
    assert stage.refresh().queued == KINDS[kind].get("queue", 0)
    assert pstdev(errors_ms(rows)) < 0.5
    assert mean(errors_ms(rows)) == pytest.approx(KINDS[kind].get("lag", 0) * 1000 / hz, abs=0.4)
    assert ({row["flags"] for row in rows}, problems(recording)) == ({""}, "")


def test_drawing_may_take_several_frames(tmp_path):
    def slow(stage, scene):
        stage.draw_s = 0.03

    _, rows = run(begin(tmp_path, trials=20), 144, display={"queue": 2}, before=slow)
    assert errors_ms(rows) == pytest.approx([0] * 20, abs=0.01)


def test_a_queue_that_appears_in_the_session_flags_it(tmp_path):
    def queue(stage, scene):
        stage.display.queue = 1

    recording = begin(tmp_path, trials=20)
    _, rows = run(recording, 60, before=queue)
    assert {row["flags"] for row in rows} == {"early-onset"}
    assert "onsets were early or unsure" in problems(recording)


def test_a_flip_too_slow_to_be_sure_of_its_blank_flags_the_session(tmp_path):
    def slow(stage, scene):
        stage.swap_s = 0.7 / 60

    recording = begin(tmp_path, trials=20)
    _, rows = run(recording, 60, display={"queue": 1}, before=slow)
    assert {row["flags"] for row in rows} == {"unsure-onset"}
    assert "onsets were early or unsure" in problems(recording)


def test_jittery_time_stamps_flag_the_session(tmp_path):
    recording = begin(tmp_path, trials=20)
    run(recording, 60, display={"wake_s": 0.0019})
    assert "time stamps varied by over 1 ms" in problems(recording)


@pytest.mark.parametrize(
    ("queue", "later_queue", "swap_s", "verdict"),
    [(0, 0, 0, "good"), (2, 2, 0, "good"), (0, 1, 0, "poor"), (1, 1, 0.7 / 60, "poor")],
)
def test_the_check_fails_where_onsets_cannot_be_trusted(queue, later_queue, swap_s, verdict):
    stage = SimulatedStage(lambda stage, scene: None, 60, queue=queue)
    refresh = stage.refresh()
    stage.display.queue, stage.swap_s = later_queue, swap_s or stage.swap_s
    found = findings(
        refresh, MACHINE, try_onsets(stage, base_context(load_study("stroop").protocol))
    )
    assert overall(found) == verdict
    assert ("the driver queues" in str(found[0].value)) == bool(queue)
