"""A Stroop trial: one word, above a legend of colour patches."""

from dataclasses import replace

from strooplab.rules.base import Stimulus
from strooplab.rules.stroop import Stroop
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.lettering import choice, label
from strooplab.stimuli.palette import PANEL
from strooplab.stimuli.pieces import cross
from strooplab.stimuli.scene import Box, Picture, grid, overlay


def before(game: Stroop, stimulus: Stimulus, context: DisplayContext) -> Picture:
    return cross()


def word_size(game: Stroop, context: DisplayContext) -> float:
    return context.word_size(game.colours, 150, context.width - 120)


def shown(game: Stroop, stimulus: Stimulus, context: DisplayContext) -> Picture:
    return context.drawn(_word, game, context.shown(stimulus), stimulus.colour)


def _word(game: Stroop, text: str, colour: str, context: DisplayContext) -> Picture:
    size = word_size(game, context)
    word = label(context, text, size, context.ink(colour), bold=True)
    longest = max(
        context.font.width(context.printed_word(c), size, bold=True) for c in game.colours
    )
    return replace(word, width=max(longest, word.width))


def alone(game: Stroop, stimulus: Stimulus, context: DisplayContext, feature: str) -> Picture:
    """One feature while the other has yet to come: the word in no colour, or a bar of the ink."""
    size = word_size(game, context)
    if feature == "word":
        return label(context, context.shown(stimulus), size, bold=True)
    # The bar is as long for every word, or it would tell which one follows.
    texts = (*map(context.printed_word, game.colours), *context.fillers)
    width, height = max(context.font.width(t, size, bold=True) for t in texts), size * 0.75
    return Picture((Box(0, 0, width, height, context.ink(stimulus.colour), 10),), (), width, height)


def answers(game: Stroop, stimulus: Stimulus, context: DisplayContext) -> Picture:
    return context.drawn(_legend, game)


def _legend(game: Stroop, context: DisplayContext) -> Picture:
    patches = [
        choice(context, _patch(colour, context), colour, context.key(place))
        for place, colour in enumerate(context.arranged(game.colours))
    ]
    return grid(patches, 2 if context.portrait and context.touch else len(patches), 36)


def _patch(colour: str, context: DisplayContext) -> Picture:
    width, height = (350, 220) if context.portrait and context.touch else (200, 120)
    if context.sideways:
        width, height = 290, 180
    fill = PANEL if context.word_legend else context.ink(colour)
    patch = Picture((Box(0, 0, width, height, fill, 18),), (), width, height)
    if not context.word_legend:
        return patch
    return overlay(patch, label(context, context.word(colour), 38, bold=True, room=width - 24))


def why(game: Stroop, stimulus: Stimulus, context: DisplayContext) -> str:
    return context.say(f"why.stroop_{stimulus.rule}", answer=context.word(stimulus.relevant))
