"""The table during a round: the throw, the stimulus, the open hands and everyone's chips."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace

from strooplab.rules.base import Game, Stimulus
from strooplab.rules.chips import Match
from strooplab.rules.confusion import Confusion
from strooplab.rules.meschugge import Meschugge
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.games import confusion, meschugge
from strooplab.stimuli.lettering import button, label, paragraph
from strooplab.stimuli.palette import IVORY, MUTED, PANEL, TEXT
from strooplab.stimuli.pieces import DIE, card_back, cross, die
from strooplab.stimuli.scene import Box, Lines, Picture, Scene, fit, overlay, place, row
from strooplab.stimuli.screens import CONTINUE
from strooplab.stimuli.table.chips import from_left, name_tag, pile, score
from strooplab.stimuli.table.film import Film, between, eased
from strooplab.stimuli.table.hands import face, hands
from strooplab.stimuli.table.joining import JoinCode, code_with_address
from strooplab.stimuli.table.player import Player

_THROW_S = 0.9
_PANELS_Y, _PANEL_HEIGHT = 918, 136
_DICE_X = (-340, 0, 340)
_RULE_DIE_X, _DECK_X, _COMMAND = -375, 400, 1.4


def shown(
    game: Game, stimulus: Stimulus, context: DisplayContext, *, hidden: bool = False
) -> Picture:
    """The three dice, or the command beside its die. Hidden, they show nothing to act on."""
    if isinstance(game, Confusion):
        blanks = [die(PANEL), die(PANEL, cross()), die(PANEL)]
        dice = blanks if hidden else confusion.dice(game, stimulus, context)
        whole = overlay(*(place(each, x, 0) for each, x in zip(dice, _DICE_X, strict=True)))
        return replace(whole, width=970)
    command = card_back() if hidden else face(game, f"{stimulus.word}:{stimulus.colour}", context)
    command = place(command, 0, 0, _COMMAND)
    if not stimulus.rule:
        return command
    return replace(overlay(_rule_die(stimulus, context), command), width=990)


def _rule_die(stimulus: Stimulus, context: DisplayContext) -> Picture:
    return place(meschugge.rule_die(stimulus.rule, context), _RULE_DIE_X, 0, 0.8)


def round_title(match: Match, number: int, context: DisplayContext) -> str:
    if match.warm_up:
        return context.say("warm_up.round", number=number, total=len(match.stimuli))
    if isinstance(match.game, Confusion):
        return context.say("play.round", number=number)
    return context.say("play.round_of", number=number, total=len(match.stimuli))


class Board:
    """The scenes of the match's next round. `stimulus` has the hand of those at the keyboard."""

    def __init__(
        self, match: Match, players: Sequence[Player], stimulus: Stimulus, context: DisplayContext
    ) -> None:
        self._match, self._players, self._stimulus, self._context = (
            match,
            players,
            stimulus,
            context,
        )
        self._x = context.width / 2
        self._hands = fit(hands(match.game, players, stimulus, context), self._x, 622, 1560, 400)
        # With no hand on the screen, the dice fill it for the back of the room.
        self._y, self._scale = (250, 1.0) if self._hands.shapes else (440, 1.4)
        title = label(context, round_title(match, len(match.rounds) + 1, context), 32, MUTED)
        starter = context.say("play.starts", name=players[match.starter].name)
        turn = label(context, starter, 32, MUTED, room=700)
        self._frame = overlay(
            from_left(title, 140, 50),
            place(turn, context.width - 140 - turn.width / 2, 50),
            *map(self._panel, range(len(players))),
        )
        reveal = button(context, context.say("ticks.title"), CONTINUE, "space")
        self._open = context.scene(
            "stimulus",
            self._frame,
            self._hands,
            self._centred(overlay(self._deck(), shown(match.game, stimulus, context))),
            place(reveal if not players[0].is_timed else Picture(), self._x, 760),
        )

    def stimulus(self, played: Collection[int] = ()) -> Scene:
        """The stimulus, with a card face down by each seat that has played."""
        return self._open.under(self._backs(played))

    def closed(self, played: Collection[int]) -> Scene:
        """Between the end of the round and its result."""
        return self._context.scene("closed", self._frame, self._backs(played))

    def _backs(self, played: Collection[int]) -> Picture:
        back = Picture((Box(0, 0, 74, 50, MUTED, 9, IVORY, 4),))
        y = _PANELS_Y - _PANEL_HEIGHT / 2 - 6
        return overlay(*(place(back, self._panel_x(seat) + 90, y) for seat in played))

    def waiting(self, seats: Sequence[int], code: JoinCode | None) -> Scene:
        names = ", ".join(self._players[seat].name for seat in seats)
        text = paragraph(self._context, self._context.say("play.waiting", names=names), 46, 760)
        both = row((code_with_address(self._context, code, 520), text), 70) if code else text
        return self._context.scene("waiting", self._frame, fit(both, self._x, 450, 1560, 700))

    def throw(self) -> Film:
        """Dice tumble in and the command slides off the deck, all with their faces unseen."""
        context, game = self._context, self._match.game
        ready = self._centred(
            overlay(self._deck(), shown(game, self._stimulus, context, hidden=True))
        )
        # A hand of four is dealt once the die lies still, as in the experiment.
        legend = Picture() if self._stimulus.hand else self._hands
        return Film(
            _THROW_S,
            lambda time: context.scene(
                "throw", self._frame, legend, self._centred(self._moving(time))
            ),
            context.scene("before", self._frame, self._hands, ready),
        )

    def _moving(self, time: float) -> Picture:
        game, stimulus = self._match.game, self._stimulus
        if not isinstance(game, Meschugge):
            return overlay(*(_tumbling(x, time, 0.06 * (2 - i), 1) for i, x in enumerate(_DICE_X)))
        x = between(_DECK_X, 0, eased(time, 0.3, 0.55))
        command = place(card_back(), x, 0, _COMMAND) if time > 0.3 else Picture()
        rule = _rule_die(stimulus, self._context) if stimulus.rule else Picture()
        if game.die == "thrown" and stimulus.rule:
            rule = _tumbling(_RULE_DIE_X, time, 0, 0.8)
        return overlay(self._deck(), command, rule)

    def _deck(self) -> Picture:
        left = len(self._match.stimuli) - len(self._match.rounds) - 1
        backs = range(min(left, 3) if self._stimulus.hand else 0)
        return overlay(*(place(card_back(), _DECK_X + 7 * i, -7 * i, 0.62) for i in backs))

    def _centred(self, picture: Picture) -> Picture:
        return place(picture, self._x, self._y, self._scale)

    def _panel_x(self, seat: int) -> float:
        return self._x + (seat - (len(self._players) - 1) / 2) * (self._panel_width() + 14)

    def _panel_width(self) -> float:
        return min(380, 1580 / len(self._players) - 14)

    def _panel(self, seat: int) -> Picture:
        context, width, points = self._context, self._panel_width(), self._match.points[seat]
        edge = TEXT if seat == self._match.starter else ""
        panel = overlay(
            Picture((Box(0, 0, width, _PANEL_HEIGHT, PANEL, 20, edge, 3 if edge else 0),)),
            from_left(name_tag(self._players[seat], context, 30, width - 40), 20 - width / 2, -34),
            place(pile(self._match.scoring, points, width - 106), -35, 31),
            place(score(points, context, 44), width / 2 - 46, 31),
        )
        return place(panel, self._panel_x(seat), _PANELS_Y)


def _tumbling(x: float, time: float, delay: float, scale: float) -> Picture:
    """A plain die that bounces in from the left and comes to rest at x."""
    done = eased(time, delay, _THROW_S - 0.14)
    # Six angles serve for every turn of a square.
    angle = math.pi / 4 + round((1 - done) * -24) % 6 * math.pi / 12
    turns = [angle + i * math.pi / 2 for i in range(5)]
    square = tuple((math.cos(turn), math.sin(turn)) for turn in turns)
    shapes = tuple(
        Lines(0, 0, (tuple((px * r, py * r) for px, py in square),), colour, 40, colour)
        for r, colour in ((DIE * 0.594, IVORY), (DIE * 0.537, PANEL))
    )
    pips = tuple(((square[0][0] * r, square[0][1] * r),) * 2 for r in (-90, 0, 90))
    shapes += (Lines(0, 0, pips, IVORY, 46),)
    hop = abs(math.sin(done * 3 * math.pi)) * 120 * (1 - done)
    return place(Picture(shapes), between(x - 1250, x, done), 10 - hop, scale)
