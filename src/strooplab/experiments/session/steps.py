"""Screens and questionnaires around the tasks: which are due, and how the window runs them."""

from collections.abc import Mapping
from pathlib import Path

from strooplab.experiments.design.plan import Plan
from strooplab.experiments.session.questions import ask, converse, prompts_of
from strooplab.experiments.session.recording import Recording
from strooplab.experiments.session.stage import Stage, choose, pause, show
from strooplab.stimuli import forms
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.photos import photo
from strooplab.stimuli.scene import Scene
from strooplab.stimuli.screens import CONTINUE, reading_pages
from strooplab.store.record import JsonTable, SessionRecord
from strooplab.store.settings.steps import MOST_LETTERS, Step
from strooplab.store.writer import now

_TYPING_POLL_S = 0.03


def due_steps(plan: Plan, record: SessionRecord, place: int | None = None) -> list[int]:
    """The steps before the task at this place that are not done. By default, after the last."""
    done = {each.step for each in record.steps}
    own = plan.steps_before(len(plan.tasks) if place is None else place)
    return [number for number in own if number not in done]


def is_complete(recording: Recording) -> bool:
    return not recording.next_block() and not due_steps(recording.plan, recording.file.record)


def with_answers(record: SessionRecord, answers: Mapping[str, str]) -> JsonTable:
    """The record's keys with these further answers. One that it holds already stands."""
    given = record.answers or {}
    return {"answers": {**given, **{k: text for k, text in answers.items() if k not in given}}}


def with_step_done(record: SessionRecord, number: int, seconds: float) -> JsonTable:
    entry = {"step": number, "at": now(), "seconds": round(seconds, 1)}
    return {"steps": [*(each.model_dump() for each in record.steps), entry]}


def screens_of(context: DisplayContext, step: Step) -> tuple[list[Scene], Scene | None]:
    """The step's pages, and its last page as it looks until the least time has passed."""
    if not step.has_screen:
        return [], None
    picture = photo(Path(step.picture), context.width) if step.picture else None
    wait = context.say("steps.wait", seconds=round(step.seconds))
    pages = reading_pages(context, step.title, step.text, picture)
    waiting = reading_pages(context, step.title, step.text, picture, wait)[-1]
    return pages, waiting if step.seconds else None


def run_steps(
    stage: Stage, recording: Recording, context: DisplayContext, place: int | None = None
) -> None:
    """Each answer is saved as it is given, so a resumed questionnaire goes on where it stopped."""
    plan, file = recording.plan, recording.file
    for number in due_steps(plan, file.record, place):
        step, began = plan.study.protocol.steps[number], stage.now()
        pages, waiting = screens_of(context, step)
        for scene in pages:
            while waiting and scene is pages[-1] and stage.now() < began + step.seconds:
                show(stage, waiting)  # again and again, as another window may have covered it
                pause(stage, min(stage.now() + 1, began + step.seconds))
            choose(stage, scene)
        for prompt in prompts_of(context, step):
            if prompt.name not in (file.record.answers or {}):
                if prompt.kind == "text":
                    answer = _typed_text(stage, context, prompt)
                else:
                    answer = converse(stage, ask(context, prompt), typing=prompt.kind == "number")
                file.note(**with_answers(file.record, {prompt.name: answer}))
        file.note(**with_step_done(file.record, number, stage.now() - began))


def _typed_text(stage: Stage, context: DisplayContext, prompt: forms.Prompt) -> str:
    text, scene = "", forms.text_question(context, prompt, "")
    shown = show(stage, scene)
    stage.typed()
    while True:
        press, before = stage.next_press(stage.now() + _TYPING_POLL_S), text
        for letter in stage.typed():
            text = text[:-1] if letter == "\b" else (text + letter).lstrip()[:MOST_LETTERS]
        if text != before:
            show(stage, scene := forms.text_question(context, prompt, text))
        if press and press.time >= shown and press.answer(scene) == CONTINUE:
            return text.strip()
