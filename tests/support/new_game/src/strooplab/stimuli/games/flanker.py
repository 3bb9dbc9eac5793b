"""A flanker trial: a disc between two words, above a disc for each answer."""

from strooplab.rules.base import Game, Stimulus
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.lettering import choice, label
from strooplab.stimuli.pieces import cross
from strooplab.stimuli.scene import Box, Picture, row


def before(game: Game, stimulus: Stimulus, context: DisplayContext) -> Picture:
    return cross()


def word_size(game: Game, context: DisplayContext) -> float:
    return context.word_size(game.colours, 90, 400)


def shown(game: Game, stimulus: Stimulus, context: DisplayContext) -> Picture:
    text = "" if stimulus.circle else context.shown(stimulus)
    word = label(context, text, word_size(game, context), bold=True)
    return row((word, _disc(stimulus.colour, context), word), 30)


def answers(game: Game, stimulus: Stimulus, context: DisplayContext) -> Picture:
    colours = enumerate(context.arranged(game.colours))
    return row(
        [choice(context, _disc(c, context), c, context.key(place)) for place, c in colours], 40
    )


def why(game: Game, stimulus: Stimulus, context: DisplayContext) -> str:
    return context.say("flanker.why", answer=context.word(stimulus.colour))


def _disc(colour: str, context: DisplayContext) -> Picture:
    return Picture((Box(0, 0, 150, 150, context.ink(colour), 75),), (), 150, 150)
