"""What a participant reads before a block and after a trial, in the window and the browser."""

from strooplab.experiments.design.plan import Block, Plan, Trial
from strooplab.experiments.design.task import Task
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.lettering import button
from strooplab.stimuli.scene import Scene, column
from strooplab.stimuli.screens import block_start, correction, page
from strooplab.stimuli.trial_scenes import solved
from strooplab.store.row import Row


def block_screen(plan: Plan, block: Block, context: DisplayContext, done: int = 0) -> Scene:
    """The screen before a block, of which `done` trials were run before a break."""
    design = block.task.design
    if block.seconds:
        title = context.say("session.practice" if block.phase == "practice" else "session.test")
        text = context.say(f"clock.{block.phase}", seconds=round(block.seconds))
        again = f"{context.say('clock.again')}\n" if block.is_retaken else ""
        return block_start(context, title, again + text, 0, 0)
    counts = [0 if task.design.time_limit_s else task.design.trials for task in plan.tasks]
    before = sum(counts[: block.place])
    if block.phase == "test":
        before += sum(map(len, plan.blocks(block.place, "test")[: block.number - 1])) + done
    if done:
        title, text = context.say("session.resumed"), context.say("session.resumed_text")
    elif block.phase == "practice":
        name = "session.practice_again" if block.number > 1 else "session.practice_text"
        title, text = context.say("session.practice"), context.say(name, trials=design.practice)
        if design.feedback == "never":
            text = text.partition("\n")[0]  # the rest promises feedback
    elif block.number == 1:
        title, text = (
            context.say("session.test"),
            context.say("session.test_text", trials=design.trials),
        )
    else:
        title, blocks = context.say("session.break"), len(plan.blocks(block.place, "test"))
        text = context.say("session.break_text", block=block.number, blocks=blocks)
    return block_start(context, title, text, before, sum(counts))


def reminder_screen(task: Task, context: DisplayContext, notice: str) -> Scene:
    """The task in one picture. Its second button leads to the instructions."""
    cells = task.game.cells()
    example = next((c for c in cells if c.condition == "incongruent"), cells[0]).stimulus
    more = button(context, context.say("track.instructions"), "instructions", "i", plain=True)
    picture = column((solved(task.game, example, context), more), 30)
    text = context.say("track.ready" if task.design.practice else "track.ready_at_once")
    return page(
        context,
        "reminder",
        context.language.title(task.variant.title),
        text,
        picture,
        notice,
        go_on="session.start",
    )


def feedback_kind(block: Block, correct: bool | None) -> str:
    """`right` or `wrong` for a brief mark, `correction` for a screen that waits, or nothing."""
    setting = block.task.design.feedback
    if correct is None or setting == "never" or (block.phase == "test" and setting != "always"):
        return ""
    if correct:
        return "right"
    return "correction" if block.phase == "practice" and not block.seconds else "wrong"


def correction_screen(block: Block, trial: Trial, context: DisplayContext, row: Row) -> Scene:
    return correction(block.task.game, trial.stimulus, context, row.response, row.error)
