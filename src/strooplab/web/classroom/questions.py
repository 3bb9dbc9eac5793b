"""A protocol's questions and colour check, replayed from the choices that a page has made."""

from collections.abc import Sequence

from strooplab.experiments.design.plan import Plan
from strooplab.experiments.session.questions import (
    Dialogue,
    ask,
    colour_check,
    colour_notice,
    prompt_of,
)
from strooplab.experiments.session.recording import Recording
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.scene import Scene
from strooplab.store.record import JsonTable
from strooplab.web.common.finished_trials import Refused


def are_due(recording: Recording) -> bool:
    """Whether the protocol asks for something that the session's record does not hold yet."""
    protocol, record = recording.plan.study.protocol, recording.file.record
    asked = ((protocol.questions, record.answers), (protocol.colour_check, record.colour_check))
    return any(wanted and given is None for wanted, given in asked)


def next_step(plan: Plan, context: DisplayContext, choices: Sequence[str]) -> Scene | JsonTable:
    """The screen that follows the choices or, after the last, what the record is to hold."""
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


def _screens(plan: Plan, context: DisplayContext) -> Dialogue[JsonTable]:
    protocol = plan.study.protocol
    keys: JsonTable = {}
    for question in protocol.questions:
        keys.setdefault("answers", {})[question.name] = yield from ask(
            context, prompt_of(context, question)
        )
    if protocol.colour_check:
        keys["colour_check"] = yield from colour_check(context, plan)
        if not keys["colour_check"]["passed"]:
            yield colour_notice(context)
    return keys
