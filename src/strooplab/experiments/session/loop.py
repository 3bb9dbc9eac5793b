"""A whole session on a stage: intake, then each task's instructions, practice and test blocks."""

import gc
from dataclasses import dataclass, replace

from strooplab.experiments.design.display_contexts import (
    base_context,
    letter_height_px,
    task_context,
)
from strooplab.experiments.design.instructions import instruction_pages
from strooplab.experiments.design.plan import Block
from strooplab.experiments.session.block_screens import (
    block_screen,
    reminder_screen,
)
from strooplab.experiments.session.intake import intake
from strooplab.experiments.session.markers import Markers
from strooplab.experiments.session.recording import Recording
from strooplab.experiments.session.responder import Responder, TaskRun
from strooplab.experiments.session.stage import Stage, choose, show
from strooplab.experiments.session.steps import run_steps
from strooplab.experiments.session.timed.blocks import BlockRun, run_block
from strooplab.experiments.session.timed.clock import with_try_ended
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.screens import CONTINUE, page, scoreboard_samples
from strooplab.stimuli.trial_scenes import TrialScenes, trial_scenes
from strooplab.store.settings.protocol import Protocol
from strooplab.store.writer import now

# The scenes of this many trials are built before a block. Later trials mostly reuse their parts.
_PRELOADED = 100


@dataclass(frozen=True)
class Opening:
    """How the tasks are introduced."""

    brief: bool = False  # for someone who knows them: one screen each, and no key test
    notice: str = ""  # what must be read before the first


IN_FULL = Opening()


def stage_context(stage: Stage, protocol: Protocol) -> DisplayContext:
    """The protocol's display context on this window and keyboard."""
    width, height = stage.size_px
    context = replace(base_context(protocol), portrait=height > width, key_labels=stage.key_labels)
    if protocol.screen is None:
        return context
    px_per_unit = min(width / context.width, height / context.height)
    letter_px = letter_height_px(protocol.screen, stage.screen_width_px)
    return replace(context, letter_height=letter_px / px_per_unit)


def run_session(
    stage: Stage,
    recording: Recording,
    responder: Responder,
    markers: Markers | None = None,
    opening: Opening = IN_FULL,
    *,
    rehearsal: bool = False,
) -> None:
    """Run the trials that the recording still lacks. Raises Stopped if the session is left."""
    plan, file = recording.plan, recording.file
    context = stage_context(stage, plan.study.protocol)
    for place, task in enumerate(plan.tasks):
        # A stimulus too large for this window must fail now, not an hour in.
        first = plan.blocks(place, "test")[0][0]
        trial_scenes(task.game, first.stimulus, task_context(context, plan, task))
    intake(stage, recording, context)
    file.note(**with_try_ended(file.record.timed, len(recording.correct), whole=False))

    origin = stage.now() - recording.who.elapsed_s()
    place, first_block, briefed = -1, True, False
    while block := recording.next_block():
        run = TaskRun(
            stage, recording, block.task, task_context(context, plan, block.task, block.phase)
        )
        if block.place != place:
            place = block.place
            run_steps(stage, recording, context, place)
            briefed = _introduce(run, responder, opening.brief, opening.notice * first_block)
        if not briefed or block.number > 1 or block.seconds:
            choose(
                stage, block_screen(plan, block, run.context, len(recording.correct) - block.start)
            )
        after_break = first_block and recording.resumed
        _ready(run, block, first_block)
        run_block(BlockRun(run, block, responder, markers, origin, after_break, rehearsal))
        first_block = False
    run_steps(stage, recording, context)
    file.note(finished=True)


def _introduce(run: TaskRun, responder: Responder, brief: bool, notice: str) -> bool:
    """Returns whether one screen has done for the instructions and all else before the trials."""
    if brief:
        if choose(run.stage, reminder_screen(run.task, run.context, notice)) == CONTINUE:
            return True
    elif notice:
        choose(run.stage, page(run.context, "notice", run.context.say("track.today"), notice))
    for scene in instruction_pages(run.task, run.context):
        choose(run.stage, scene)
    responder.prepare(run)
    return False


def _scenes(run: TaskRun, block: Block, index: int) -> TrialScenes:
    return trial_scenes(run.task.game, block.trials[index].stimulus, run.context)


def _ready(run: TaskRun, block: Block, first_block: bool) -> None:
    """Do all the slow things now, on an empty screen."""
    stage, recording = run.stage, run.recording
    show(stage, _scenes(run, block, 0).gap)
    for index in range(min(len(block.trials), _PRELOADED)):
        scenes = _scenes(run, block, index)
        stage.load((scenes.before, *scenes.timed, scenes.right, scenes.wrong))
    if block.seconds or block.task.design.points:
        stage.load(scoreboard_samples(run.context))
    if first_block:
        screen, file = stage.describe(), recording.file
        if recording.resumed:
            file.save(file.record.resumed(now(), file.rows, file.torn, screen))
        else:
            file.note(**screen)
        # What is loaded by now stays for good, so the garbage collector need not scan it again.
        gc.freeze()
