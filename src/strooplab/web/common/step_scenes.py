"""Screens and questions around the tasks, as static/steps.js runs them."""

from strooplab.experiments.session.questions import ask, prompts_of
from strooplab.experiments.session.steps import screens_of
from strooplab.stimuli import forms
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.screens import CONTINUE
from strooplab.store.settings.steps import MOST_LETTERS, Step
from strooplab.web.common.scenes import Json, SceneBook


def step_json(context: DisplayContext, step: Step, book: SceneBook) -> Json:
    """A scene is given by its place in the book."""
    pages, waiting = screens_of(context, step)
    return {
        "pages": list(map(book.add, pages)),
        "waiting": book.add(waiting) if waiting else None,
        "seconds": step.seconds,
        "questions": [question_json(context, each, book) for each in prompts_of(context, step)],
    }


def question_json(context: DisplayContext, prompt: forms.Prompt, book: SceneBook) -> Json:
    about: Json = {"name": prompt.name, "kind": prompt.kind}
    if prompt.kind == "text":
        # The page lays a field of its own over the box, so that phones offer their keyboard.
        empty, typed = (forms.text_question(context, prompt, text) for text in ("", " "))
        about |= {"text": prompt.text, "letters": MOST_LETTERS}
        return {**about, "scene": book.add(empty), "typed": book.add(typed)}
    dialogue = ask(context, prompt)
    about["scene"] = book.add(next(dialogue))
    if prompt.choices:
        return {**about, "values": {CONTINUE: "", **dict(enumerate(prompt.choices))}}
    # The page writes what has been typed into the one shape in which these two differ.
    one, two = dialogue.send("0"), dialogue.send("0")
    display = next(i for i, shape in enumerate(one.shapes) if shape != two.shapes[i])
    return {**about, "typed": book.add(one), "display": display, "digits": prompt.digits}
