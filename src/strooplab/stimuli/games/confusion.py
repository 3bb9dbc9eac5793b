"""A Confusion trial: three dice, above three cards and four actions."""

from strooplab.rules.base import Stimulus
from strooplab.rules.confusion import ACTIONS, Confusion
from strooplab.stimuli.display_context import LEGIBLE, DisplayContext
from strooplab.stimuli.lettering import choice, label, paragraph
from strooplab.stimuli.palette import CARD, MUTED, ON_INK, PANEL
from strooplab.stimuli.pieces import DIE, card, cross, die, symbol
from strooplab.stimuli.scene import Box, Picture, column, fit, overlay, place, row


def before(game: Confusion, stimulus: Stimulus, context: DisplayContext) -> Picture:
    return context.drawn(_cross)


def _cross(context: DisplayContext) -> Picture:
    return cross()


def word_size(game: Confusion, context: DisplayContext) -> float:
    return context.word_size(game.colours, 66, DIE - 44)


def dice(game: Confusion, stimulus: Stimulus, context: DisplayContext) -> list[Picture]:
    """The colour die, the word die and the action die."""
    return [
        context.drawn(_colour_die, stimulus.die_colour, stimulus.circle),
        context.drawn(_word_die, game, stimulus.colour, context.shown(stimulus)),
        context.drawn(_action_die, stimulus.action_colour, stimulus.action),
    ]


def _colour_die(colour: str, circle: bool | None, context: DisplayContext) -> Picture:
    ring = (Box(0, 0, 150, 150, "", 75, CARD, 28), Box(0, 0, 138, 138, "", 69, ON_INK, 16))
    return die(context.ink(colour), Picture(ring if circle else ()))


def _word_die(game: Confusion, colour: str, text: str, context: DisplayContext) -> Picture:
    word = label(context, text, word_size(game, context), ON_INK, bold=True, outline=CARD)
    return die(context.ink(colour), word)


def _action_die(colour: str, action: str, context: DisplayContext) -> Picture:
    return die(context.ink(colour), symbol(action, 170, ON_INK, CARD))


def shown(game: Confusion, stimulus: Stimulus, context: DisplayContext) -> Picture:
    return context.drawn(_thrown, game, stimulus)


def _thrown(game: Confusion, stimulus: Stimulus, context: DisplayContext) -> Picture:
    return row(dice(game, stimulus, context), 10 if context.portrait else 50)


def action_name(game: Confusion, action: str, context: DisplayContext) -> str:
    """What the players call the action. Their own words are shown as they gave them."""
    name = game.actions[ACTIONS.index(action)] if game.actions else action
    return context.language.texts.get(f"actions.{name}", name)


def deed(game: Confusion, action: str, context: DisplayContext) -> str:
    """What a player at a table does for the action."""
    name = action_name(game, action, context)
    return name if game.actions else context.language.texts.get(f"deeds.{action}", name)


def face(game: Confusion, answer: str, context: DisplayContext) -> Picture:
    """A colour's card, or an action's tile."""
    if context.sideways:
        return _low_face(game, answer, context)
    if answer in ACTIONS:
        text = action_name(game, answer, context)
        name = label(context, text, 25, room=146)
        if " " in text and context.font.width(text, 22) > 146:
            name = fit(paragraph(context, text, 22, 190), 0, 0, 150, 62)
        tile = Picture((Box(0, 0, 164, 189, PANEL, 16, MUTED, 2),), (), 164, 189)
        return overlay(tile, place(symbol(answer, 104), 0, -28), place(name, 0, 58))
    if context.word_legend:
        word = label(context, context.word(answer), 48, bold=True, room=170)
        return place(card(PANEL, word), 0, 0, 0.7)
    return place(card(context.ink(answer)), 0, 0, 0.7)


def _low_face(game: Confusion, answer: str, context: DisplayContext) -> Picture:
    """Lower and wider than the usual face, so that its word can be read on a phone on its side."""
    height = 160
    if answer in ACTIONS:
        name = label(context, action_name(game, answer, context), LEGIBLE, room=300)
        width = max(name.width + 16, 170)
        tile = Picture((Box(0, 0, width, height, PANEL, 16, MUTED, 2),), (), width, height)
        return overlay(tile, place(symbol(answer, 96), 0, -24), place(name, 0, 52))
    if context.word_legend:
        word = label(context, context.word(answer), LEGIBLE, bold=True, room=300)
        return card(PANEL, word, (max(word.width + 20, 170), height))
    return card(context.ink(answer), size=(170, height))


def answers(game: Confusion, stimulus: Stimulus, context: DisplayContext) -> Picture:
    return context.drawn(_cards_and_actions, game)


def _cards_and_actions(game: Confusion, context: DisplayContext) -> Picture:
    choices = [
        choice(context, face(game, answer, context), answer, context.key(place))
        for place, answer in enumerate(
            [*context.arranged(game.colours), *context.arranged(ACTIONS)]
        )
    ]
    if context.sideways:
        return row((row(choices[:3], 18), row(choices[3:], 18)), 40)
    cards, actions = row(choices[:3], 24), row(choices[3:], 20)
    if context.portrait:
        return column((place(cards, 0, 0, 1.35), actions), 36)
    return row((cards, actions), 110)


def why(game: Confusion, stimulus: Stimulus, context: DisplayContext) -> str:
    (answer,) = game.expected(stimulus)
    names = {"die": context.word(stimulus.die_colour), "other": context.word(stimulus.relevant)}
    if answer in ACTIONS:
        names |= {"answer": action_name(game, answer, context), "deed": deed(game, answer, context)}
        reason = context.say("why.confusion_same", **names)
    else:
        reason = context.say("why.confusion_third", **names, answer=context.word(answer))
    if game.professional:
        return f"{context.say(f'why.confusion_{stimulus.rule}')}\n{reason}"
    return reason
