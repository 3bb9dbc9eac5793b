"""A protocol's questions and colour check, replayed from the choices that a page has made."""

from collections.abc import Sequence
from typing import Any

from strooplab.experiments.design.plan import Plan
from strooplab.experiments.session.questions import Dialogue, ask, colour_check, colour_notice
from strooplab.experiments.session.recording import Recording
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.scene import Scene
from strooplab.web.common.finished_trials import Refused

Facts = dict[str, Any]


def are_due(recording: Recording) -> bool:
    """Whether the protocol asks for something that the session's JSON file does not hold yet."""
    protocol, facts = recording.plan.study.protocol, recording.file.facts
    asked = {"answers": protocol.questions, "colour_check": protocol.colour_check}
    return any(wanted and name not in facts for name, wanted in asked.items())


def next_step(plan: Plan, context: DisplayContext, choices: Sequence[str]) -> Scene | Facts:
    """The screen that follows the choices or, after the last, what the JSON file is to hold."""
    screens = _screens(plan, context)
    try:
        scene = next(screens)
        for choice in choices:
            if choice not in {target.answer for target in scene.targets}:
                raise Refused("That choice was not on offer.")
            scene = screens.send(choice)
    except StopIteration as end:
        return dict(end.value)
    return scene


def _screens(plan: Plan, context: DisplayContext) -> Dialogue[Facts]:
    protocol = plan.study.protocol
    facts: Facts = {}
    for question in protocol.questions:
        facts.setdefault("answers", {})[question.name] = yield from ask(context, question)
    if protocol.colour_check:
        facts["colour_check"] = yield from colour_check(context, plan)
        if not facts["colour_check"]["passed"]:
            yield colour_notice(context)
    return facts
