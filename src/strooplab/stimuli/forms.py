"""The screens that ask something before the trials: key test, questions and colour check."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from strooplab.rules.base import Game, Stimulus
from strooplab.stimuli.art import art_of
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.lettering import button, choice, label
from strooplab.stimuli.palette import PANEL
from strooplab.stimuli.scene import Box, Picture, Scene, Target, column, grid, overlay, row
from strooplab.stimuli.screens import page
from strooplab.stimuli.trial_scenes import marked

ERASE = "erase"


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


def question(context: DisplayContext, text: str, choices: Sequence[str]) -> Scene:
    """A choice among up to nine. The targets' answers are the choices' places, from 0."""
    buttons = [
        button(context, name, str(i), str(i + 1), plain=True) for i, name in enumerate(choices)
    ]
    picture = grid(buttons, 1 if len(buttons) < 5 or context.portrait else 3, 24)
    if context.sideways:
        picture = _widest_grid(buttons, context.width - 40, 16)
    return page(
        context, "question", context.say("questions.title"), text, picture, go_on="questions.skip"
    )


def _widest_grid(pictures: Sequence[Picture], width: float, gap: float) -> Picture:
    """The pictures in three columns, or in as many as fit the width."""
    grids = (grid(pictures, count, gap) for count in (3, 2))
    return next((each for each in grids if each.width <= width), column(pictures, gap))


def number_question(context: DisplayContext, text: str, typed: str) -> Scene:
    def pad(sign: str, answer: str, key: str) -> Picture:
        face = Picture(
            (Box(0, 0, 100, 100, PANEL, 16),), (Target(answer, 0, 0, 100, 100, key),), 100, 100
        )
        return overlay(face, label(context, sign, 44, bold=True))

    pads = [*(pad(digit, digit, digit) for digit in "1234567890"), pad("←", ERASE, "backspace")]
    keys = grid(pads, 4 if context.portrait else 11, 16)
    picture = column((label(context, typed or "_", 110, bold=True), keys), 50)
    go_on = "session.continue" if typed else "questions.skip"
    return page(context, "question", context.say("questions.title"), text, picture, go_on=go_on)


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
