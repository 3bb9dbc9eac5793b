"""A protocol's questions and colour check, alike for the window and the browser."""

from collections.abc import Generator, Iterator, Sequence
from itertools import combinations
from random import Random
from typing import Any, TypeVar

from strooplab.experiments.design.plan import Plan
from strooplab.experiments.session.stage import Stage, choose
from strooplab.stimuli import forms
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.forms import Prompt
from strooplab.stimuli.scene import Scene
from strooplab.stimuli.screens import CONTINUE, page
from strooplab.store.settings.protocol import QUESTIONS, Question
from strooplab.store.settings.steps import MOST_DIGITS, Step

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


def prompt_of(context: DisplayContext, question: Question) -> Prompt:
    """One of the protocol's `questions`. With no choices, it takes a number."""
    ready = {value: context.say(f"choices.{value}") for value in QUESTIONS.get(question.name, ())}
    choices = {choice: choice for choice in question.choices} or ready
    return Prompt(
        question.name,
        context.say("questions.title"),
        question.text or context.say(f"questions.{question.name}"),
        "choice" if choices else "number",
        choices,
        is_rating=_look_like_a_scale(question.choices),
    )


def prompts_of(context: DisplayContext, step: Step) -> list[Prompt]:
    return [
        Prompt(
            row.name,
            step.title or context.say("steps.questions"),
            row.text,
            "choice" if row.choices else row.type or "text",
            {value: value for value in row.values},
            is_rating=bool(row.scale) or "" in row.choices or _look_like_a_scale(row.choices),
            required=row.required,
            digits=MOST_DIGITS,
            note=f"{number}/{len(step.questions)}" if len(step.questions) > 1 else "",
        )
        for number, row in enumerate(step.questions, 1)
    ]


def _look_like_a_scale(choices: Sequence[str]) -> bool:
    return len(choices) > 4 or (len(choices) > 2 and all(map(forms.is_number, choices)))


def ask(context: DisplayContext, prompt: Prompt) -> Dialogue[str]:
    """A choice or a number, or nothing if the question was skipped."""
    if prompt.choices:
        answer = yield forms.question(context, prompt)
        return "" if answer == CONTINUE else list(prompt.choices)[int(answer)]
    typed = ""
    while (answer := (yield forms.number_question(context, prompt, typed))) != CONTINUE:
        if answer == forms.ERASE:
            typed = typed[:-1]
        elif answer != "." or typed.isdecimal():
            typed = (typed + answer)[: prompt.digits]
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
