"""The screens that ask something: consent, questions, the colour check and the key test."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from strooplab.rules.base import Game, Stimulus
from strooplab.stimuli.art import art_of
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.lettering import button, choice, key_cap, label, paragraph, wrap
from strooplab.stimuli.palette import MUTED, PANEL
from strooplab.stimuli.scene import Box, Picture, Scene, Target, column, grid, overlay, place, row
from strooplab.stimuli.screens import CONTINUE, page
from strooplab.stimuli.trial_scenes import marked

ERASE, FIELD = "erase", "field"
_POINT_KEYS = "0123456789"


@dataclass(frozen=True)
class Prompt:
    """One question as it is put, be it from a protocol's `questions` or from a questionnaire."""

    name: str
    title: str
    text: str
    kind: Literal["choice", "number", "text"]
    choices: Mapping[str, str] = field(default_factory=dict)  # each stored value with its label
    is_rating: bool = False  # its choices are the points of a scale
    required: bool = False
    digits: int = 3  # with more, a number may have a decimal point
    note: str = ""


def agreement(context: DisplayContext, key: str) -> Scene:
    """Neither Space nor a tap where the pages before had their button gives consent."""
    agree = button(context, context.say("consent.agree"), CONTINUE, key)
    title, text = context.say("consent.question"), context.say("consent.decline")
    return page(context, "consent", title, text, agree, go_on="")


def key_test(
    game: Game, stimulus: Stimulus, context: DisplayContext, tried: Collection[str], hint: str
) -> Scene:
    """The task's answers, with a tick on each that has been tried."""
    answers = art_of(game).answers(game, stimulus, context)
    # Space goes on here as everywhere, so an answer on Space cannot be tried.
    others = tuple(target for target in answers.targets if target.key != "space")
    picture = marked(replace(answers, targets=others), dict.fromkeys(tried, "tick"))
    text = context.say("keys.text_keyboard" if context.input == "keyboard" else "keys.text")
    if others and others[0].key and stimulus.hand and not game.fixed_places(stimulus):
        text += f"\n{context.say('keys.cards_change')}"
    return page(context, "key-test", context.say("keys.title"), text, picture, hint)


def _asking(context: DisplayContext, prompt: Prompt, picture: Picture, answered: bool) -> Scene:
    go_on = "session.continue" if answered else "" if prompt.required else "questions.skip"
    return page(
        context, "question", prompt.title, prompt.text, picture, go_on=go_on, note=prompt.note
    )


def question(context: DisplayContext, prompt: Prompt) -> Scene:
    """A choice. The targets' answers are the choices' places, from 0."""
    labels = list(prompt.choices.values())
    if prompt.is_rating:
        return _asking(context, prompt, _rating_scale(context, labels), answered=False)
    buttons = [
        button(context, name, str(i), str(i + 1), plain=True) for i, name in enumerate(labels)
    ]
    picture = column(buttons, 24)
    if context.sideways or (len(buttons) > 4 and not context.portrait):
        picture = _widest_grid(buttons, context.width - 40, 16 if context.sideways else 24)
    return _asking(context, prompt, picture, answered=False)


def _rating_scale(context: DisplayContext, labels: Sequence[str]) -> Picture:
    """Numbered points on one line. Their labels stand under them or, if too wide, in a list."""
    is_numbered = all(map(is_number, labels))
    signs = list(labels) if is_numbered else [str(i + 1) for i in range(len(labels))]
    keys = list(signs if set(signs) <= set(_POINT_KEYS) else _POINT_KEYS[1:] + "0x")
    if signs == list(map(str, range(11))):
        keys = [*_POINT_KEYS, "x"]
    step = min((context.width - (40 if context.portrait else 180)) / len(labels), 260)
    side, size = min(step - 8, 120), 34 if context.portrait else context.legible(26)
    points = []
    for i, (sign, key) in enumerate(zip(signs, keys, strict=False)):
        face = overlay(
            Picture((Box(0, 0, side, 120, PANEL, 16),), (), side, 120),
            label(context, sign, 44, bold=True, room=side - 12),
        )
        cap = key_cap(context, "" if context.touch or signs == keys[: len(signs)] else key)
        whole = column((face, cap), 14)
        target = Target(str(i), 0, 0, step, whole.height, key)
        points.append(overlay(whole, Picture((), (target,), step)))
    line = row(points, 0)
    named = {i: text for i, text in enumerate(labels) if not is_numbered and text != signs[i]}
    words = (word for text in named.values() for word in text.split())
    if any(context.font.width(word, size, False) > step - 8 for word in words):
        lines = "\n".join(f"{signs[i]} = {text}" for i, text in named.items())
        return column((line, paragraph(context, lines, size, context.width - 70, MUTED)), 30)
    below = [paragraph(context, named.get(i, ""), size, step - 8) for i in range(len(labels))]
    height = max(each.height for each in below)
    tops = (replace(place(each, 0, (each.height - height) / 2), width=step) for each in below)
    return column((line, replace(row(tops, 0), height=height)), 18)


def is_number(text: str) -> bool:
    return text.lstrip("+-−").isdecimal()


def _widest_grid(pictures: Sequence[Picture], width: float, gap: float) -> Picture:
    """The pictures in three columns, or in as many as fit the width."""
    grids = (grid(pictures, count, gap) for count in (3, 2))
    return next((each for each in grids if each.width <= width), column(pictures, gap))


def number_question(context: DisplayContext, prompt: Prompt, typed: str) -> Scene:
    def pad(sign: str, answer: str, key: str) -> Picture:
        face = Picture(
            (Box(0, 0, 100, 100, PANEL, 16),), (Target(answer, 0, 0, 100, 100, key),), 100, 100
        )
        return overlay(face, label(context, sign, 44, bold=True))

    pads = [pad(digit, digit, digit) for digit in "1234567890"]
    if prompt.digits > Prompt.digits:
        point = pad(".", ".", "period")
        comma = replace(point.targets[0], key="comma")  # many keyboards have it on the number pad
        pads.append(replace(point, targets=(*point.targets, comma)))
    keys = grid([*pads, pad("←", ERASE, "backspace")], 4 if context.portrait else 12, 16)
    picture = column((label(context, typed or "_", 110, bold=True), keys), 50)
    return _asking(context, prompt, picture, answered=bool(typed))


def text_question(context: DisplayContext, prompt: Prompt, typed: str) -> Scene:
    """A box with the end of what has been typed. Once there is any, Enter goes on, not Space."""
    width, height = context.width - (70 if context.portrait else 300), 300
    lines = wrap(context, f"{typed}_", 34, width - 40)[-6:]
    box = Picture((Box(0, 0, width, height, PANEL, 16),), (Target(FIELD, 0, 0, width, height),))
    written = [label(context, line, 34) for line in lines]
    placed = (
        place(each, 20 + (each.width - width) / 2, 36 - height / 2 + 45 * i)
        for i, each in enumerate(written)
    )
    picture = replace(overlay(box, *placed), width=width, height=height)
    if not typed:
        return _asking(context, prompt, picture, answered=False)
    foot = button(context, context.say("session.continue"), CONTINUE, "return")
    title, text, note = prompt.title, prompt.text, prompt.note
    return page(context, "question", title, text, picture, go_on="", note=note, foot=foot)


def odd_one_out(context: DisplayContext, colours: Sequence[str], note: str) -> Scene:
    """Four patches, of which one differs. The targets' answers are the places, from 0."""
    patches = (
        choice(
            context, Picture((Box(0, 0, 220, 220, context.ink(c), 24),), (), 220, 220), str(i), key
        )
        for i, (c, key) in enumerate(zip(colours, "dfjk", strict=True))
    )
    title, text = context.say("colour_check.title"), context.say("colour_check.text")
    return page(
        context, "colour-check", title, text, row(patches, 40), go_on="colour_check.same", note=note
    )
