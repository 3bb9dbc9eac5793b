"""A protocol's questions and colour check, alike for the window and the browser."""

from collections.abc import Generator, Iterator, Sequence
from itertools import combinations
from random import Random
from typing import Any, TypeVar

from strooplab.experiments.design.plan import Plan
from strooplab.experiments.session.stage import Stage, choose
from strooplab.stimuli import forms
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.scene import Scene
from strooplab.stimuli.screens import CONTINUE, page
from strooplab.store.settings.protocol import QUESTIONS, Question

MOST_DIGITS = 3
T = TypeVar("T")
Dialogue = Generator[Scene, str, T]  # yields each screen, is sent the choice, returns the result


def converse(stage: Stage, dialogue: Dialogue[T], *, typing: bool = False) -> T:
    """Hold a dialogue in the window. With `typing`, keys count also while a screen is redrawn."""
    try:
        scene = next(dialogue)
        since = stage.now() if typing else None
        scene = dialogue.send(choose(stage, scene))
        while True:
            scene = dialogue.send(choose(stage, scene, since))
    except StopIteration as end:
        result: T = end.value
        return result


def choices_of(context: DisplayContext, question: Question) -> dict[str, str]:
    """The question's choices, as stored value: label. With none, it takes a number."""
    if question.choices:
        return {choice: choice for choice in question.choices}
    return {value: context.say(f"choices.{value}") for value in QUESTIONS.get(question.name, ())}


def ask(context: DisplayContext, question: Question) -> Dialogue[str]:
    """The answer, or nothing if the question was skipped."""
    text = question.text or context.say(f"questions.{question.name}")
    if choices := choices_of(context, question):
        answer = yield forms.question(context, text, list(choices.values()))
        return "" if answer == CONTINUE else list(choices)[int(answer)]
    typed = ""
    while (answer := (yield forms.number_question(context, text, typed))) != CONTINUE:
        typed = typed[:-1] if answer == forms.ERASE else (typed + answer)[:MOST_DIGITS]
    return typed


def colour_check(context: DisplayContext, plan: Plan) -> Dialogue[dict[str, Any]]:
    answered = []
    for item, screen in zip(colour_items(plan), colour_screens(context, plan), strict=True):
        answered.append((*item, (yield screen)))
    return colour_verdict(answered)


def colour_screens(context: DisplayContext, plan: Plan) -> Iterator[Scene]:
    items = colour_items(plan)
    for number, (patches, _) in enumerate(items, 1):
        yield forms.odd_one_out(context, patches, f"{number}/{len(items)}")


def colour_verdict(answered: Sequence[tuple[Sequence[str], int, str]]) -> dict[str, Any]:
    """The colour check's result, from each screen's patches, its odd one and the choice."""
    missed = ["/".join(sorted(set(patches))) for patches, odd, own in answered if own != str(odd)]
    return {"passed": not missed, "items": len(answered), "missed": missed}


def colour_notice(context: DisplayContext) -> Scene:
    """What someone who failed the colour check is told."""
    return page(
        context, "notice", context.say("colour_check.title"), context.say("colour_check.failed")
    )


def colour_items(plan: Plan) -> list[tuple[list[str], int]]:
    """Four patches and the place of the odd one: each pair of colours twice, or once if many."""
    colours = dict.fromkeys(colour for task in plan.tasks for colour in task.game.colours)
    pairs, rng = list(combinations(colours, 2)), Random(plan.seed)
    if len(pairs) <= 6:
        pairs += [(b, a) for a, b in pairs]
    rng.shuffle(pairs)
    places = [rng.randrange(4) for _ in pairs]
    return [
        ([odd if i == place else rest for i in range(4)], place)
        for (odd, rest), place in zip(pairs, places, strict=True)
    ]
