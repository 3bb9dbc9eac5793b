"""One trial, from the fixation to its row."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import cast

from strooplab.experiments.design.plan import Trial
from strooplab.experiments.session import markers as codes
from strooplab.experiments.session.cues import CuedStage
from strooplab.experiments.session.fold import frames_late, onset_flags
from strooplab.experiments.session.markers import Markers
from strooplab.experiments.session.responder import Responder, TaskRun
from strooplab.experiments.session.rows import Response, make_row
from strooplab.experiments.session.showing import Showing
from strooplab.experiments.session.stage import (
    INTERRUPTIONS,
    Press,
    Stage,
    Stopped,
    flip_time,
    pause,
    show,
    show_at,
)
from strooplab.stimuli.trial_scenes import TrialScenes
from strooplab.store.row import Row

_LEAST_FIXATION_S = 0.04  # in a schedule, so that the stimulus can be drawn in time


class Interrupted(Exception):
    """The participant was away before the trial began, so it is still to be run."""


@dataclass(frozen=True)
class Pace:
    """When a trial is to come. Times are on the stage's clock."""

    gap_began: float
    origin: float  # the session's start
    due: float | None = None  # its onset by a schedule, which then sets the gap aside
    may_pause: bool = True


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
    pace: Pace,
) -> tuple[Row, float]:
    """The trial's row, and when the next gap began."""
    stage, task, refresh = run.stage, run.task, run.stage.refresh()
    condition = task.game.condition(trial.stimulus)
    name = f"{task.variant.name}/{trial.phase}/{trial.number}"
    onset_marker = (codes.onset_code(task, trial), f"onset/{name}/{condition}")
    with no_garbage_collection():
        stage.find_beat()
        fixation, planned, lead, onset, early = _opening(stage, trial, scenes, pace)
        if markers:
            markers.send(*onset_marker, onset)
        showing = Showing(task, trial, scenes.stimulus, fixation, onset, early, stage.held())
        cued = CuedStage(stage, onset, scenes.rest, scenes.end)
        in_view = replace(run, stage=cast("Stage", cued))
        response = responder.collect(in_view, showing)
        if markers:
            _mark_response(markers, run, showing, response, name)
        if stays := task.design.stimulus_stays:
            response = responder.settle(in_view, showing, response)
            until = onset + refresh.seconds(trial.stimulus.exposure_ms or trial.deadline_ms)
            with suppress(Stopped):  # the answer is kept, and the stage raises it again
                pause(in_view.stage, flip_time(stage, until))
    waits_for_call = task.game.takes_calls and bool(response.answer) and not stays
    offset = ended = show(stage, scenes.after if waits_for_call else scenes.gap)
    response = response if stays else responder.settle(run, showing, response)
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
        planned_onset_ms=(planned - pace.origin) * 1000,
        onset_ms=(onset - pace.origin) * 1000,
        duration_ms=cued.ms(scenes.end) or showing.ms(offset),
        dropped_frames=frames_late(late_ms, refresh.frame_ms),
    )
    return responder.amend(run, row), ended


def _opening(
    stage: Stage, trial: Trial, scenes: TrialScenes, pace: Pace
) -> tuple[float, float, float | None, float, list[Press]]:
    """The times of the fixation, the planned onset, any lead and the onset, and early presses."""
    refresh, due = stage.refresh(), pace.due
    frame, ahead = refresh.frame_s or 0, refresh.seconds(-scenes.lead.ms) if scenes.lead else 0
    begins = pace.gap_began + refresh.seconds(trial.gap_ms)
    if due is not None:
        begins = due - ahead - max(trial.fixation_ms / 1000, 2 * frame, _LEAST_FIXATION_S)
    fixation, _ = show_at(stage, scenes.before, begins)
    if pace.may_pause and stage.faults() & INTERRUPTIONS:
        raise Interrupted
    # A schedule does not know the blanks. A quarter of a frame later, the flip finds the nearest.
    planned = fixation + refresh.seconds(trial.fixation_ms)
    planned = planned if due is None else due - ahead + frame / 4
    lead, early = None, list[Press]()
    if scenes.lead:
        lead, early = show_at(stage, scenes.lead.scene, planned)
        planned = lead + ahead
    onset, later = show_at(stage, scenes.stimulus, planned)
    if due is not None:
        planned = min(max(onset, due - frame / 2), due + frame / 2)
    return fixation, planned, lead, onset, early + later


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
