"""One trial, from the fixation to its row."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import cast

from strooplab.experiments.design.plan import Trial
from strooplab.experiments.session import markers as codes
from strooplab.experiments.session.cues import CuedStage
from strooplab.experiments.session.fold import frames_late, onset_flags
from strooplab.experiments.session.markers import Markers
from strooplab.experiments.session.responder import Responder, TaskRun
from strooplab.experiments.session.rows import Response, make_row
from strooplab.experiments.session.showing import Showing
from strooplab.experiments.session.stage import INTERRUPTIONS, Press, Stage, show, show_at
from strooplab.stimuli.trial_scenes import TrialScenes
from strooplab.store.row import Row


class Interrupted(Exception):
    """The participant was away before the trial began, so it is still to be run."""


@contextmanager
def no_garbage_collection() -> Iterator[None]:
    """Turn off Python's garbage collector, which can stall the loop for many milliseconds."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def run_trial(
    run: TaskRun,
    trial: Trial,
    scenes: TrialScenes,
    responder: Responder,
    markers: Markers | None,
    *,
    gap_began: float,
    origin: float,
) -> tuple[Row, float]:
    """The trial's row, and when the next gap began. `origin` is the session's start."""
    stage, task, refresh = run.stage, run.task, run.stage.refresh()
    condition = task.game.condition(trial.stimulus)
    name = f"{task.variant.name}/{trial.phase}/{trial.number}"
    onset_marker = (codes.onset_code(task, trial), f"onset/{name}/{condition}")
    with no_garbage_collection():
        stage.find_beat()
        fixation, _ = show_at(stage, scenes.before, gap_began + refresh.seconds(trial.gap_ms))
        if stage.faults() & INTERRUPTIONS:
            raise Interrupted
        planned = fixation + refresh.seconds(trial.fixation_ms)
        lead, early = None, list[Press]()
        if scenes.lead:
            lead, early = show_at(stage, scenes.lead.scene, planned)
            planned = lead + refresh.seconds(-scenes.lead.ms)
        onset, later = show_at(stage, scenes.stimulus, planned)
        early += later
        if markers:
            markers.send(*onset_marker, onset)
        showing = Showing(task, trial, scenes.stimulus, fixation, onset, early, stage.held())
        cued = CuedStage(stage, onset, scenes.rest, scenes.end)
        response = responder.collect(replace(run, stage=cast("Stage", cued)), showing)
        if markers:
            _mark_response(markers, run, showing, response, name)
    waits_for_call = task.game.takes_calls and bool(response.answer)
    offset = ended = show(stage, scenes.after if waits_for_call else scenes.gap)
    response = responder.settle(run, showing, response)
    if waits_for_call:
        ended = show(stage, scenes.gap)

    late_ms = (onset - planned) * 1000
    row = make_row(
        run.recording.who,
        task.variant.name,
        task.game,
        trial,
        response.flagged(*onset_flags(late_ms, refresh.frame_ms), *stage.faults()),
        apart_ms=cued.ms(scenes.rest) if lead is None else -showing.ms(lead),
        shown=run.context.shown(trial.stimulus),
        planned_onset_ms=(planned - origin) * 1000,
        onset_ms=(onset - origin) * 1000,
        duration_ms=cued.ms(scenes.end) or showing.ms(offset),
        dropped_frames=frames_late(late_ms, refresh.frame_ms),
    )
    return responder.amend(run, row), ended


def _mark_response(
    markers: Markers, run: TaskRun, showing: Showing, response: Response, name: str
) -> None:
    if response.rt_ms is None:
        markers.send(codes.NO_RESPONSE, f"response/{name}/none", showing.deadline)
        return
    right = response.answer in run.task.game.expected(showing.trial.stimulus)
    markers.send(
        codes.RIGHT if right else codes.WRONG,
        f"response/{name}/{'right' if right else 'wrong'}",
        showing.onset + response.rt_ms / 1000,
    )
