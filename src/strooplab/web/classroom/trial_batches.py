"""A batch is what a page loads at once: a block's opening screens, and its trials as scenes.

Pages ask for one at the route /leg.
"""

from strooplab.experiments.design.plan import Block
from strooplab.experiments.session.block_screens import block_screen, feedback_kind
from strooplab.experiments.session.steps import due_steps
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.lettering import label
from strooplab.stimuli.scene import Scene
from strooplab.stimuli.screens import correction, page
from strooplab.stimuli.task_titles import is_letter
from strooplab.web.classroom.pupil_run import PupilRun
from strooplab.web.common.batch_scenes import (
    ScreenKind,
    batch_settings,
    block_context,
    instructions,
    trial_json,
)
from strooplab.web.common.finished_trials import Refused
from strooplab.web.common.scenes import Json, SceneBook

MOST_TRIALS = 200  # a longer block comes in several batches, with no screen between them


def batch(run: PupilRun, start: int, screen_kind: ScreenKind, *, fresh: bool, first: bool) -> Json:
    """The batch that begins with trial `start`. A page that is `fresh` has shown nothing yet.

    A task's first batch tells the pupil their code name, at more length in their `first` task.
    Its `kind` is "trials", or "over" after the last trial, or "later" while the batch depends on
    practice trials that have not been uploaded. Any `steps` come before it, and the code name
    is then their `greeting`.
    """
    if not run.is_certain(start):
        return {"kind": "later"}
    block = run.block_at(start)
    steps = due_steps(run.recording.plan, run.recording.file.record, block.place if block else None)
    due = {"steps": steps} if steps else {}
    if block is None:
        return {"kind": "over", **due}
    context = block_context(run.recording.plan, block, screen_kind)
    book, done = SceneBook(), start - block.start
    trials = block.trials[done : None if block.seconds else done + MOST_TRIALS]
    settings = batch_settings(block, context, book)
    if board := settings.get("board"):
        tries, total = run.recording.file.record.timed, block.points_after(run.recording.correct)
        board |= {"total": total or 0, "try": len(tries)}
        board["from_zero"] &= not done
    screens = _opening(run, block, context, start, fresh=fresh)
    if not start:
        named = welcome(
            context, run.name, run.recording.plan.group, None if first else run.task + 1
        )
        if steps:
            due["greeting"] = [book.add(named)]
        else:
            screens.insert(0, named)
    return {
        "kind": "trials",
        "start": start,
        **due,
        "screens": [book.add(scene) for scene in screens],
        **settings,
        **({"goes_on": True} if done + len(trials) < len(block.trials) else {}),
        "trials": [trial_json(block, trial, context, book) for trial in trials],
        "book": book.json(),
    }


def welcome(
    context: DisplayContext, code_name: str, group: str = "", later_task: int | None = None
) -> Scene:
    name = label(context, code_name, 110, bold=True, room=context.width - 120)
    title, text = context.say("classroom.welcome"), context.say("classroom.your_name")
    caption = context.say("classroom.no_name")
    if later_task:
        title = context.say("pack.task", number=later_task)
        caption = context.say("classroom.not_you", button=context.say("classroom.next"))
    if is_letter(group):
        caption = f"{context.say('lesson.your_group', group=group)}\n{caption}"
    return page(context, "welcome", title, text, name, caption)


def _opening(
    run: PupilRun, block: Block, context: DisplayContext, start: int, *, fresh: bool
) -> list[Scene]:
    before = run.block_at(start - 1) if start else None
    screens: list[Scene] = []
    if fresh or before is None or before.place != block.place:
        screens += instructions(block.task, context)
    if fresh or start == block.start:
        screens.append(block_screen(run.recording.plan, block, context, start - block.start))
    return screens


def correction_scene(
    run: PupilRun, index: int, answer: str, called: bool, screen_kind: ScreenKind
) -> Scene:
    """Why an answer in practice was wrong. There are too many of these to send them all ahead."""
    block = run.block_at(index) if run.is_certain(index) else None
    if block is not None:
        game, stimulus = block.task.game, block.trials[index - block.start].stimulus
        if answer in ("", *game.offered(stimulus)):
            verdict = game.judge(stimulus, answer, called)
            if feedback_kind(block, verdict.correct) == "correction":
                context = block_context(run.recording.plan, block, screen_kind)
                return correction(game, stimulus, context, answer, verdict.error)
    raise Refused("That answer has no correction.")
