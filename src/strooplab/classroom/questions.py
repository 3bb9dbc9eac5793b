"""A protocol's questions and colour check, replayed from the choices that a page has made."""

from collections.abc import Generator, Sequence
from random import Random
from typing import Any

from strooplab.classroom.uploads import Refused
from strooplab.experiments.intake import colour_items, question_parts
from strooplab.experiments.plan import Plan
from strooplab.experiments.protocol import Question
from strooplab.experiments.recording import Recording
from strooplab.stimuli import forms
from strooplab.stimuli.look import Look
from strooplab.stimuli.scene import Scene
from strooplab.stimuli.screens import CONTINUE, page

Facts = dict[str, Any]


def are_due(recording: Recording) -> bool:
    protocol, facts = recording.plan.study.protocol, recording.file.facts
    asked = {"answers": protocol.questions, "colour_check": protocol.colour_check}
    return any(wanted and name not in facts for name, wanted in asked.items())


def after(plan: Plan, look: Look, choices: Sequence[str]) -> Scene | Facts:
    """The screen that follows the choices or, after the last, what the JSON file is to hold."""
    screens = _screens(plan, look)
    try:
        scene = next(screens)
        for choice in choices:
            if choice not in {target.answer for target in scene.targets}:
                raise Refused("That choice was not on offer.")
            scene = screens.send(choice)
    except StopIteration as end:
        return dict(end.value)
    return scene


def _screens(plan: Plan, look: Look) -> Generator[Scene, str, Facts]:
    protocol = plan.study.protocol
    facts: Facts = {}
    for question in protocol.questions:
        facts.setdefault("answers", {})[question.name] = yield from _ask(look, question)
    if protocol.colour_check:
        colours = list(dict.fromkeys(c for task in plan.tasks for c in task.game.colours))
        items, missed = colour_items(colours, Random(plan.seed)), []
        for number, (patches, place) in enumerate(items, 1):
            if (yield forms.odd_one_out(look, patches, f"{number}/{len(items)}")) != str(place):
                missed.append("/".join(sorted(set(patches))))
        facts["colour_check"] = {"passed": not missed, "items": len(items), "missed": missed}
        if missed:
            title, text = look.say("colour_check.title"), look.say("colour_check.failed")
            yield page(look, "notice", title, text)
    return facts


def _ask(look: Look, question: Question) -> Generator[Scene, str, str]:
    text, choices = question_parts(look, question)
    if choices:
        answer = yield forms.question(look, text, list(choices.values()))
        return "" if answer == CONTINUE else list(choices)[int(answer)]
    typed = ""
    while (answer := (yield forms.number_question(look, text, typed))) != CONTINUE:
        typed = typed[:-1] if answer == forms.ERASE else (typed + answer)[:3]
    return typed
