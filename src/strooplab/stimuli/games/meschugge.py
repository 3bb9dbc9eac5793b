"""A Meschugge trial: the die and the command card, above the hand."""

from dataclasses import replace

from strooplab.rules.base import Card, Stimulus
from strooplab.rules.meschugge import SMALL_HAND, Meschugge, contra_card
from strooplab.stimuli.display_context import LEGIBLE, DisplayContext
from strooplab.stimuli.lettering import button, choice, label
from strooplab.stimuli.palette import CARD, IVORY
from strooplab.stimuli.pieces import SIDEWAYS, card, card_back, die, symbol, word_card
from strooplab.stimuli.scene import Picture, column, grid, overlay, place

CALL = "call"  # the target that calls "contra"
_COMMAND = 1.45  # times the size of a card in the hand
_LOW_CARD = (242, 108)  # twelve of these fill the width of a phone on its side


def before(game: Meschugge, stimulus: Stimulus, context: DisplayContext) -> Picture:
    return context.drawn(_face_down, stimulus.rule)


def _face_down(rule: str, context: DisplayContext) -> Picture:
    return _beside_die(card_back(), rule, context)


def word_size(game: Meschugge, context: DisplayContext) -> float:
    return _card_word_size(game, context) * _command_scale(context)


def _command_scale(context: DisplayContext) -> float:
    return 1.15 if context.sideways else _COMMAND


def _card_word_size(game: Meschugge, context: DisplayContext) -> float:
    return context.word_size(game.colours, 64, SIDEWAYS[0] - 44)


def face(game: Meschugge, stimulus: Stimulus, context: DisplayContext) -> Picture:
    """The card that shows the stimulus's word in its ink."""
    size, ink = _card_word_size(game, context), context.ink(stimulus.colour)
    return word_card(label(context, context.shown(stimulus), size, ink, bold=True))


def _in_full_hand(game: Meschugge, stimulus: Stimulus, context: DisplayContext) -> Picture:
    if not context.sideways:
        return face(game, stimulus, context)
    size, ink = context.word_size(game.colours, 52, _LOW_CARD[0] - 32), context.ink(stimulus.colour)
    return card(CARD, label(context, context.shown(stimulus), size, ink, bold=True), _LOW_CARD)


def shown(game: Meschugge, stimulus: Stimulus, context: DisplayContext) -> Picture:
    command = Stimulus(stimulus.word, stimulus.colour, stimulus.rule, filler=stimulus.filler)
    return context.drawn(_face_up, game, command)


def _face_up(game: Meschugge, stimulus: Stimulus, context: DisplayContext) -> Picture:
    return _beside_die(face(game, stimulus, context), stimulus.rule, context)


def rule_die(rule: str, context: DisplayContext) -> Picture:
    if rule == "colour":
        sign = symbol("drop", 130, CARD)
    else:
        sign = label(context, "Abc", 88, CARD, bold=True)
    size, room = (LEGIBLE / 0.8, 226) if context.sideways else (42, 200)
    name = label(context, context.say(f"die.{rule}"), size, CARD, bold=True, room=room)
    return die(IVORY, overlay(place(sign, 0, -30), place(name, 0, 76)))


def _beside_die(command: Picture, rule: str, context: DisplayContext) -> Picture:
    command = place(command, 0, 0, _command_scale(context))
    if not rule:
        return command
    # On a wide screen the command stays in the middle, where the eyes rest.
    shift = 140 if context.portrait else 0
    both = overlay(place(rule_die(rule, context), shift - 375, 0, 0.8), place(command, shift, 0))
    return replace(both, width=2 * (497 - shift))


def _held(game: Meschugge, held: Card, full: bool, place: int, context: DisplayContext) -> Picture:
    picture = (_in_full_hand if full else face)(game, Stimulus(*held), context)
    return choice(context, picture, str(held), "" if full else context.key(place))


def answers(game: Meschugge, stimulus: Stimulus, context: DisplayContext) -> Picture:
    return context.drawn(_hand, game, stimulus.hand)


def _hand(game: Meschugge, dealt: tuple[Card, ...], context: DisplayContext) -> Picture:
    full = len(dealt) > SMALL_HAND
    cards = [context.drawn(_held, game, held, full, i) for i, held in enumerate(dealt)]
    if full and context.sideways:
        hand = grid(cards, 6, 16)
    elif full:
        hand = place(grid(cards, 3 if context.portrait else 6, 22), 0, 0, 0.78)
    else:
        hand = grid(cards, 2 if context.portrait and context.touch else SMALL_HAND, 36)
    if not game.takes_calls:
        return hand
    call = button(context, context.say("die.call"), CALL, "space", plain=True)
    if context.sideways:
        # The button takes no height of its own: it lies in the free room right of the command.
        return overlay(hand, place(call, 760 - call.width / 2, -hand.height / 2 - 100))
    return column((hand, call), 24)


def why(game: Meschugge, stimulus: Stimulus, context: DisplayContext) -> str:
    if stimulus.word == stimulus.colour:
        return context.say("why.meschugge_nogo")
    if game.junior:
        return context.say("why.meschugge_junior", **_names(stimulus, context))
    wanted = stimulus.word if stimulus.rule == "colour" else stimulus.colour
    reason = context.say(f"why.meschugge_{stimulus.rule}", answer=context.word(wanted))
    if contra_card(stimulus) in stimulus.hand:
        contra = context.say(f"why.meschugge_contra_{game.edition}", **_names(stimulus, context))
        return f"{reason}\n{contra}"
    return reason


def _names(command: Stimulus, context: DisplayContext) -> dict[str, str]:
    return {"word": context.word(command.word), "colour": context.word(command.colour)}
