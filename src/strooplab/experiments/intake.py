"""Before the first task: consent, questions and the colour check."""

from collections.abc import Sequence
from itertools import combinations
from random import Random
from typing import Any

from strooplab.experiments.protocol import QUESTIONS, Question
from strooplab.experiments.recording import Recording, now
from strooplab.experiments.stage import Stage, Stopped, choose
from strooplab.stimuli import forms
from strooplab.stimuli.look import Look
from strooplab.stimuli.scene import Scene
from strooplab.stimuli.screens import CONTINUE, long_text, page


class Declined(Stopped):
    """The participant did not consent."""


def intake(stage: Stage, recording: Recording, look: Look) -> None:
    """Ask whatever the protocol asks and the session's JSON file does not hold yet."""
    plan, file = recording.plan, recording.file
    protocol = plan.study.protocol
    if protocol.consent and "consented" not in file.facts:
        try:
            for scene in consent_pages(look, protocol.consent):
                choose(stage, scene)
        except Stopped:
            raise Declined from None
        file.note(consented=now())
    if protocol.questions and "answers" not in file.facts:
        file.note(answers={q.name: _ask(stage, look, q) for q in protocol.questions})
    if protocol.colour_check and "colour_check" not in file.facts:
        colours = list(dict.fromkeys(c for task in plan.tasks for c in task.game.colours))
        result = _colour_check(stage, look, colours, Random(plan.seed))
        file.note(colour_check=result)
        if not result["passed"]:
            title, text = look.say("colour_check.title"), look.say("colour_check.failed")
            choose(stage, page(look, "notice", title, text))


def consent_pages(look: Look, consent: str) -> list[Scene]:
    text = f"{consent.strip()}\n\n{look.say('consent.decline')}"
    return long_text(look, "consent", look.say("consent.title"), text, "consent.agree")


def question_parts(look: Look, question: Question) -> tuple[str, dict[str, str]]:
    """The question's text, and its choices as stored value: label. With none, it takes a number."""
    text = question.text or look.say(f"questions.{question.name}")
    if question.choices:
        return text, {choice: choice for choice in question.choices}
    return text, {value: look.say(f"choices.{value}") for value in QUESTIONS.get(question.name, ())}


def _ask(stage: Stage, look: Look, question: Question) -> str:
    """The answer, or nothing if the question was skipped."""
    text, choices = question_parts(look, question)
    if choices:
        answer = choose(stage, forms.question(look, text, list(choices.values())))
        return "" if answer == CONTINUE else list(choices)[int(answer)]
    typed, since = "", stage.now()
    # Digits typed while the screen is being redrawn count too.
    while (answer := choose(stage, forms.number_question(look, text, typed), since)) != CONTINUE:
        typed = typed[:-1] if answer == forms.ERASE else (typed + answer)[:3]
    return typed


def colour_items(colours: Sequence[str], rng: Random) -> list[tuple[list[str], int]]:
    """Four patches and the place of the odd one: each pair of colours twice, or once if many."""
    pairs = list(combinations(colours, 2))
    if len(pairs) <= 6:
        pairs += [(b, a) for a, b in pairs]
    rng.shuffle(pairs)
    places = [rng.randrange(4) for _ in pairs]
    return [
        ([odd if i == place else rest for i in range(4)], place)
        for (odd, rest), place in zip(pairs, places, strict=True)
    ]


def _colour_check(stage: Stage, look: Look, colours: Sequence[str], rng: Random) -> dict[str, Any]:
    items = colour_items(colours, rng)
    missed = [
        "/".join(sorted(set(patches)))
        for number, (patches, place) in enumerate(items, 1)
        if choose(stage, forms.odd_one_out(look, patches, f"{number}/{len(items)}")) != str(place)
    ]
    return {"passed": not missed, "items": len(items), "missed": missed}
