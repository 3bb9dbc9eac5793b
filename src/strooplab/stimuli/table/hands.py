"""The cards that lie open on the shared screen, with each player's keys under them."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from strooplab.rules.base import Card, Game, Stimulus
from strooplab.rules.confusion import Confusion
from strooplab.rules.meschugge import Meschugge
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.games import confusion, meschugge
from strooplab.stimuli.lettering import button, choice, label
from strooplab.stimuli.palette import BACKGROUND, MUTED, PANEL, TEXT
from strooplab.stimuli.pieces import card_back
from strooplab.stimuli.scene import Box, Picture, column, grid, overlay, place, row
from strooplab.stimuli.table.player import Player

_KEY_ROW = 66
_CALL_BUTTON = Picture((Box(0, 0, 164, 110, PANEL, 24, MUTED, 2),), (), 164, 110)


def face(game: Game, answer: str, context: DisplayContext) -> Picture:
    """The card or action that stands for an answer."""
    if isinstance(game, Confusion):
        return confusion.face(game, answer, context)
    assert isinstance(game, Meschugge)
    return meschugge.face(game, Stimulus(*Card.parse(answer)), context)


def hands(
    game: Game,
    players: Sequence[Player],
    stimulus: Stimulus,
    context: DisplayContext,
    tried: Collection[str] | None = None,
) -> Picture:
    """What those at the keyboard and the mouse choose from. Only the mouse has targets.

    The key test gives the keys that were `tried`. A hand that is dealt anew lies face down there.
    """
    typists = [player for player in players if player.keys]
    pointer = next((player for player in players if player.input == "pointer"), None)
    parts = []
    if typists or any(not p.full_hand and p.input in ("pointer", "voice") for p in players):
        clicked = pointer is not None and not pointer.full_hand
        shared = _shared(game, typists, stimulus, context, tried, clicked=clicked)
        parts.append(shared if clicked else replace(shared, targets=()))
    if pointer and pointer.full_hand:
        assert isinstance(game, Meschugge)
        parts.append(_full(game, pointer, context, beside=bool(parts)))
    return row(parts, 70)


def _shared(
    game: Game,
    typists: Sequence[Player],
    stimulus: Stimulus,
    context: DisplayContext,
    tried: Collection[str] | None,
    *,
    clicked: bool,
) -> Picture:
    face_down = tried is not None and stimulus.hand
    faces = [
        choice(context, card_back() if face_down else face(game, answer, context), answer, "")
        for answer in game.offered(stimulus)
    ]
    if stimulus.hand:
        cards = place(row(faces, 24), 0, 0, 0.85)
    else:
        cards = row((row(faces[:3], 20), row(faces[3:], 16)), 70)
    places = [target.x for target in cards.targets]
    edge = cards.width / 2
    lines = []
    for player in typists:
        name = label(context, player.name, 30, bold=True, room=170)
        caps = [
            place(_cap(context, key, key in (tried or ())), x, 0)
            for key, x in zip(player.keys, [*places, edge + 100], strict=False)
            if key  # a spoken answer has none
        ]
        lines.append(
            replace(overlay(place(name, -edge - 10 - name.width / 2, 0), *caps), height=_KEY_ROW)
        )
    if game.takes_calls:
        call = label(context, context.say("die.call"), 32, bold=True, room=160)
        if clicked:
            call = choice(
                context, overlay(_CALL_BUTTON, place(call, 0, 0, 0.85)), meschugge.CALL, ""
            )
        cards = overlay(cards, place(call, edge + 100, (cards.height - call.height) / 2))
    whole = column((cards, column(lines, 0)), 8)
    # The names and the call lie beside the cards.
    return replace(whole, width=cards.width + 2 * 185 * bool(typists or game.takes_calls))


def _cap(context: DisplayContext, key: str, lit: bool) -> Picture:
    name = label(
        context, context.key_label(key), 32, BACKGROUND if lit else TEXT, bold=True, room=130
    )
    width = max(60, name.width + 36)
    box = Box(0, 0, width, 58, TEXT if lit else PANEL, 10, MUTED, 2)
    return overlay(Picture((box,), (), width, 58), name)


def _full(game: Meschugge, player: Player, context: DisplayContext, *, beside: bool) -> Picture:
    cards = [
        choice(context, face(game, str(card), context), str(card), "") for card in game.cards()
    ]
    hand = place(grid(cards, 3 if beside else 6, 16), 0, 0, 0.62 if beside else 0.75)
    foot = [label(context, player.name, 30, bold=True, room=260)]
    if game.takes_calls:
        foot.append(button(context, context.say("die.call"), meschugge.CALL, plain=True))
    return column((hand, row(foot, 30)), 14)
