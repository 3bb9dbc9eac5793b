"""Before the first task: consent, questions and the colour check."""

from strooplab.experiments.session import questions
from strooplab.experiments.session.recording import Recording
from strooplab.experiments.session.stage import Stage, Stopped, choose
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.scene import Scene
from strooplab.stimuli.screens import long_text
from strooplab.store.settings.protocol import Question
from strooplab.store.writer import now


class Declined(Stopped):
    """The participant did not consent."""


def intake(stage: Stage, recording: Recording, context: DisplayContext) -> None:
    """Ask whatever the protocol asks and the session's record does not hold yet."""
    plan, file = recording.plan, recording.file
    protocol = plan.study.protocol
    if protocol.consent and file.record.consented is None:
        try:
            for scene in consent_pages(context, protocol.consent):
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


def consent_pages(context: DisplayContext, consent: str) -> list[Scene]:
    text = f"{consent.strip()}\n\n{context.say('consent.decline')}"
    return long_text(context, "consent", context.say("consent.title"), text, "consent.agree")


def _ask(stage: Stage, context: DisplayContext, question: Question) -> str:
    typing = not questions.choices_of(context, question)
    return questions.converse(stage, questions.ask(context, question), typing=typing)
