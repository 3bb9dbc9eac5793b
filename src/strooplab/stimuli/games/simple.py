"""A simple-reaction trial: a cross that turns into a disc."""

from strooplab.rules.base import Stimulus
from strooplab.rules.simple import GO, SimpleReaction
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.lettering import choice, label
from strooplab.stimuli.palette import ON_INK, TEXT
from strooplab.stimuli.pieces import cross
from strooplab.stimuli.scene import Box, Picture, overlay

_DISC = 240
_PAD = "#2f5f94"


def before(game: SimpleReaction, stimulus: Stimulus, context: DisplayContext) -> Picture:
    return cross()


def word_size(game: SimpleReaction, context: DisplayContext) -> float:
    return _DISC / context.font.cap_height


def shown(game: SimpleReaction, stimulus: Stimulus, context: DisplayContext) -> Picture:
    return Picture((Box(0, 0, _DISC, _DISC, TEXT, _DISC / 2),), (), _DISC, _DISC)


def answers(game: SimpleReaction, stimulus: Stimulus, context: DisplayContext) -> Picture:
    height = (220 if context.sideways else 320) if context.touch else 90
    width = (
        1400 if context.sideways else 600 if context.touch else 300
    )  # within reach of either thumb
    # It is dark, so that it cannot be taken for the disc at the edge of one's sight.
    pad = Picture((Box(0, 0, width, height, _PAD, 45),), (), width, height)
    name = label(context, context.say("track.seen"), 40, ON_INK, bold=True, room=width - 60)
    return choice(context, overlay(pad, name), GO, context.key(0))


def why(game: SimpleReaction, stimulus: Stimulus, context: DisplayContext) -> str:
    return context.say("why.simple")
