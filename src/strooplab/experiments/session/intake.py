"""Before the first task: consent, questions and the colour check."""

from strooplab.experiments.session import questions
from strooplab.experiments.session.recording import Recording
from strooplab.experiments.session.stage import Stage, Stopped, choose
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.forms import agreement
from strooplab.stimuli.scene import Scene
from strooplab.stimuli.screens import reading_pages
from strooplab.store.settings.protocol import Protocol, Question
from strooplab.store.writer import now


class Declined(Stopped):
    """The participant did not consent."""


def intake(stage: Stage, recording: Recording, context: DisplayContext) -> None:
    """Ask whatever the protocol asks and the session's record does not hold yet."""
    plan, file = recording.plan, recording.file
    protocol = plan.study.protocol
    if protocol.consent and file.record.consented is None:
        try:
            for scene in consent_pages(context, protocol):
                choose(stage, scene)
        except Stopped:
            raise Declined from None
        file.note(consented=now())
    if protocol.questions and file.record.answers is None:
        file.note(answers={q.name: _ask(stage, context, q) for q in protocol.questions})
    if protocol.colour_check and file.record.colour_check is None:
        result = questions.converse(stage, questions.colour_check(context, plan))
        file.note(colour_check=result)
        if not result["passed"]:
            choose(stage, questions.colour_notice(context))


def consent_pages(context: DisplayContext, protocol: Protocol) -> list[Scene]:
    """The text, and then the question. Its key is an answer key, which everyone is sure to have."""
    if not protocol.consent:
        return []
    key = next((key for key in reversed(protocol.part[0].keys) if key != "space"), "j")
    pages = reading_pages(context, context.say("consent.title"), protocol.consent, name="consent")
    return [*pages, agreement(context, key)]


def _ask(stage: Stage, context: DisplayContext, question: Question) -> str:
    prompt = questions.prompt_of(context, question)
    return questions.converse(stage, questions.ask(context, prompt), typing=not prompt.choices)
