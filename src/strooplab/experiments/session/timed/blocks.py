"""One block's trials in the window, by their count, their schedule or the clock."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import cast

from strooplab.experiments.design.plan import Block
from strooplab.experiments.session.block_screens import correction_screen, feedback_kind
from strooplab.experiments.session.markers import Markers
from strooplab.experiments.session.pausing import show_afresh, wait_for_return
from strooplab.experiments.session.responder import Responder, TaskRun
from strooplab.experiments.session.stage import INTERRUPTIONS, Stage, choose, pause, show, show_at
from strooplab.experiments.session.timed import clock
from strooplab.experiments.session.timed.scanner import SIMULATED_PULSES, ScannerStage
from strooplab.experiments.session.trial import Interrupted, Pace, run_trial
from strooplab.stimuli.screens import announcement, page
from strooplab.stimuli.trial_scenes import TrialScenes, trial_scenes
from strooplab.store.row import Row

_ROOM_TO_SAVE_S = 0.5  # before the next onset, or else the pulses are saved later


@dataclass
class BlockRun:
    run: TaskRun
    block: Block
    responder: Responder
    markers: Markers | None
    origin: float  # the session's start on the stage's clock
    after_break: bool = False
    rehearsal: bool = False  # of a scanner study, with pulses of our own
    due: float | None = None  # the next onset, where there is a schedule

    @property
    def index(self) -> int:
        """The place in the block of the next trial."""
        return len(self.run.recording.correct) - self.block.start

    def scenes(self, index: int) -> TrialScenes:
        stimulus = self.block.trials[min(index, len(self.block.trials) - 1)].stimulus
        return trial_scenes(self.run.task.game, stimulus, self.run.context)


def run_block(own: BlockRun) -> None:
    scanner, stage = own.run.recording.plan.study.protocol.scanner, own.run.stage
    if scanner and own.block.phase == "test":
        _in_scanner(own, ScannerStage(stage, scanner, rehearsal=own.rehearsal))
    elif own.block.seconds:
        _against_the_clock(own, own.block.seconds)
    else:
        while own.index < len(own.block.trials):
            try:
                _trials(own, stage)
            except Interrupted:
                own.due = None  # a schedule begins anew after the pause
                wait_for_return(stage, own.run.context)


def _against_the_clock(own: BlockRun, seconds: float) -> None:
    stage, context, recording = own.run.stage, own.run.context, own.run.recording
    file, whole = recording.file, False
    clock.count_down(stage, context)
    file.note(**clock.with_try_begun(file.record.timed, own.block))
    try:
        with suppress(clock.TimeUp):
            _trials(own, stage, ends=stage.now() + seconds)
        whole = True
    except Interrupted:
        pass
    finally:
        file.note(**clock.with_try_ended(file.record.timed, len(recording.correct), whole=whole))
    if not whole:
        wait_for_return(stage, context)
        return
    points = own.block.points_after(recording.correct)
    scene = announcement(context, "time-up", context.say("clock.time_up"), points)
    pause(stage, show(stage, scene) + clock.TIME_UP_MS / 1000)


def _in_scanner(own: BlockRun, scanner: ScannerStage) -> None:
    stage, context, file = cast("Stage", scanner), own.run.context, own.run.recording.file
    first, settings = own.index, scanner.scanner

    def log() -> None:
        file.note(**scanner.logged(file.record, own.block, first, own.origin))

    text = context.say("clock.rehearsal") if own.rehearsal else ""
    waiting = page(context, "waiting", context.say("clock.waiting"), text, go_on="")
    scanner.wait_for_start(waiting, own.scenes(first).gap)
    own.due = scanner.zero + settings.lead_in_ms / 1000
    try:
        log()
        _trials(own, stage, between=log)
        show(stage, own.scenes(own.index).gap)
        pause(stage, (own.due or stage.now()) + settings.lead_out_ms / 1000)
    finally:
        log()


def _trials(
    own: BlockRun,
    stage: Stage,
    *,
    ends: float = math.inf,
    between: Callable[[], None] | None = None,
) -> None:
    """Raises Interrupted if the participant was away, except in a scanner, which has `between`."""
    block, recording, context = own.block, own.run.recording, own.run.context
    board = clock.ScoreboardStage(stage, context, ends, block.points_after(recording.correct))
    stage = cast("Stage", board) if block.seconds or block.task.design.points else stage
    run, gap_began = replace(own.run, stage=stage), show_afresh(stage, own.scenes(own.index).gap)
    while (index := own.index) < len(block.trials):
        trial, scenes = block.trials[index], own.scenes(index)
        stage.load(scenes.timed)
        pace = Pace(gap_began, own.origin, own.due, may_pause=between is None)
        row, gap_began = run_trial(run, trial, scenes, own.responder, own.markers, pace)
        board.points = block.points_after([*recording.correct, row.correct])
        recording.add(_finished(row, own, board.points))
        onset = own.origin + (row.planned_onset_ms or 0) / 1000 if own.due is None else own.due
        own.due = onset + trial.interval_ms / 1000 if trial.interval_ms else None
        own.after_break = False
        if not between and INTERRUPTIONS.intersection(row.flags.split("|")):
            raise Interrupted
        match feedback_kind(block, row.correct):
            case "correction":
                choose(stage, correction_screen(block, trial, context, row))
                gap_began = show_afresh(stage, scenes.gap)
            case "right" | "wrong":
                marked = show(stage, scenes.right if row.correct else scenes.wrong)
                over = marked + stage.refresh().seconds(block.task.design.feedback_ms)
                gap_began, _ = show_at(stage, scenes.gap, over)
        if between and (own.due or math.inf) - stage.now() > _ROOM_TO_SAVE_S:
            between()


def _finished(row: Row, own: BlockRun, points: int | None) -> Row:
    flags = {*row.flags.split("|"), "resumed" if own.after_break else ""}
    in_scanner = own.run.recording.plan.study.protocol.scanner and own.block.phase == "test"
    if own.rehearsal and in_scanner:
        flags.add(SIMULATED_PULSES)
    return replace(row, points=points, flags="|".join(sorted(flags - {""})))
