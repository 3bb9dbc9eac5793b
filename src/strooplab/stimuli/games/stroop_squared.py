"""A Stroop Squared trial: the target word, above two words to choose from."""

from strooplab.rules.base import Card, Stimulus
from strooplab.rules.stroop_squared import StroopSquared
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.lettering import choice, label
from strooplab.stimuli.palette import CARD, MUTED
from strooplab.stimuli.scene import Box, Picture, overlay, row


def before(game: StroopSquared, stimulus: Stimulus, context: DisplayContext) -> Picture:
    return Picture()


def word_size(game: StroopSquared, context: DisplayContext) -> float:
    return context.word_size(game.colours, 150, context.width - 120)


def shown(game: StroopSquared, stimulus: Stimulus, context: DisplayContext) -> Picture:
    size, ink = word_size(game, context), context.ink(stimulus.colour)
    return label(context, context.shown(stimulus), size, ink, bold=True)


def answers(game: StroopSquared, stimulus: Stimulus, context: DisplayContext) -> Picture:
    return context.drawn(_hand, game, stimulus.hand)


def _hand(game: StroopSquared, hand: tuple[Card, ...], context: DisplayContext) -> Picture:
    choices = (
        choice(context, _face(game, card, context), str(card), context.key(place))
        for place, card in enumerate(hand)
    )
    return row(choices, 30 if context.portrait else 120)


def _face(game: StroopSquared, card: Card, context: DisplayContext) -> Picture:
    width, height = (360, 300) if context.portrait else (480, 220)
    size, ink = context.word_size(game.colours, 100, width - 50), context.ink(card.ink)
    frame = Picture((Box(0, 0, width, height, CARD, 24, MUTED, 3),), (), width, height)
    return overlay(frame, label(context, context.printed_word(card.word), size, ink, bold=True))


def why(game: StroopSquared, stimulus: Stimulus, context: DisplayContext) -> str:
    return context.say("why.stroop_squared", answer=context.word(stimulus.colour))
