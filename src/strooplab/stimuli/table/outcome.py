"""After a round: who played what, how fast, why it was right or wrong, and the chips moving."""

from collections.abc import Sequence

from strooplab.rules.base import Game, Stimulus
from strooplab.rules.chips import UNSURE, Match, Round
from strooplab.rules.confusion import Confusion
from strooplab.stimuli.art import art_of
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.lettering import button, label, paragraph
from strooplab.stimuli.palette import BACKGROUND, IVORY, MUTED, PANEL, TEXT
from strooplab.stimuli.pieces import badge
from strooplab.stimuli.scene import Box, Picture, Scene, column, fit, overlay, place, row
from strooplab.stimuli.screens import CONTINUE
from strooplab.stimuli.table.board import round_title, shown
from strooplab.stimuli.table.chips import GOLD, chip, from_left, name_tag, pile, score, signed
from strooplab.stimuli.table.film import Film, between, eased
from strooplab.stimuli.table.hands import face
from strooplab.stimuli.table.joining import JoinCode, code_in_corner
from strooplab.stimuli.table.player import Player

LANE = (1540, 108)
_EACH_S, _TURN_S, _CHIPS_S = 0.3, 0.18, 0.7
_CARD_X, _PILE_X = 440, 1385


def lane(y: float, *, lit: bool = False) -> Picture:
    return Picture((Box(800, y, *LANE, PANEL, 20, GOLD if lit else "", 4 if lit else 0),))


def explanation(match: Match, seat: int, context: DisplayContext) -> tuple[str, str]:
    """Why the seat's last move was right or wrong, and why chips moved."""
    played = match.rounds[-1]
    move, error = played.moves[seat], played.verdicts[seat].error
    if move.lost or error:
        trap = context.say(f"traps.{_trap(match.game, played.stimulus)}")
        verdict = context.say(f"faults.{'lost' if move.lost else error}", trap=trap)
    else:
        verdict = context.say("play.right" if move.answer else "play.held")
    own = [change for change in played.changes if change.seat == seat]
    reasons = [
        context.say(f"reasons.{c.reason if c.points or c.reason == 'last' else 'spared'}")
        for c in own
    ]
    if not own and not error and move.answer and not match.warm_up:
        reasons = [context.say("reasons.slower")]
    return verdict, "\n".join(dict.fromkeys(reasons))


def _trap(game: Game, stimulus: Stimulus) -> str:
    """What misled someone who went by the feature to ignore."""
    return "background" if isinstance(game, Confusion) else stimulus.rule or "copy"


def outcome(
    match: Match,
    players: Sequence[Player],
    context: DisplayContext,
    code: JoinCode | None = None,
    dealt: Stimulus | None = None,
) -> Film:
    """The cards turn over in the order in which they were played. Then the chips move.

    `dealt` is the round with its hand of four, if nobody held more.
    """
    played = match.rounds[-1]
    order = played.order()
    step = 118 if len(order) > 3 else 140
    ys = {seat: 602 + (i - (len(order) - 1) / 2) * step for i, seat in enumerate(order)}
    head = solution(match, played.number, context, dealt)
    names = {seat: _name(played, seat, players[seat], context) for seat in order}
    moves = {seat: _move(match, seat, context) for seat in order}
    chips_at = _EACH_S * len(order) + 0.15

    def at(time: float, *more: Picture, name: str = "reveal") -> Scene:
        moved = eased(time, chips_at, _CHIPS_S)
        lanes = []
        for i, seat in enumerate(order):
            turned = (time - _EACH_S * i - 0.1) / _TURN_S
            move = moves[seat] if turned >= 1 else _turning(played, seat, turned)
            lanes += [
                lane(ys[seat], lit=moved > 0 and played.gain(seat) > 0),
                place(overlay(names[seat], move, _chips(match, seat, context, moved)), 0, ys[seat]),
            ]
        flying = (_flying(match, seat, ys[seat], moved) for seat in order if 0 < moved < 1)
        return context.scene(name, head, *lanes, *flying, *more)

    text = context.say("session.continue" if match.over else "play.next")
    go_on = place(button(context, text, CONTINUE, "space"), 800, 946)
    seconds = chips_at + _CHIPS_S
    corner = code_in_corner(context, code) if code else Picture()
    return Film(seconds, at, at(seconds + 1, go_on, corner, name="outcome"))


def solution(
    match: Match, number: int, context: DisplayContext, dealt: Stimulus | None = None
) -> Picture:
    """The stimulus of the round with this number, its right answers and the reason."""
    stimulus, game = dealt or match.stimuli[number - 1], match.game
    title = label(context, round_title(match, number, context), 32, MUTED)
    right = row((face(game, answer, context) for answer in game.expected(stimulus)), 16)
    why = paragraph(context, art_of(game).why(game, stimulus, context), 30, 860, bold=True)
    answers = place(right, 0, 0, 0.55 if stimulus.hand else 0.7)
    answers = row((badge("tick", 56), answers), 24) if right.shapes else Picture()
    if not right.shapes:
        why = column((label(context, "Meschugge!", 72, GOLD, bold=True), why), 10)
    # A command's picture has the die on its left and nothing on its right.
    x = 430 if stimulus.hand and stimulus.rule else 350
    return overlay(
        from_left(title, 140, 50),
        place(shown(game, stimulus, context), x, 185, 0.62),
        fit(column((answers, why), 14), 1125, 160, 880, 270),
    )


def _name(played: Round, seat: int, player: Player, context: DisplayContext) -> Picture:
    rank = "" if not player.is_timed else str(played.place(seat) or "–")
    number = label(context, rank, 44, MUTED, bold=True)
    return overlay(place(number, 76, 0), from_left(name_tag(player, context, 36, 230), 120, 0))


def _turning(played: Round, seat: int, turned: float) -> Picture:
    if not played.moves[seat].answer:
        return Picture()
    width: float = 138 if played.stimulus.hand else 70
    width *= 1 if turned < 0 else 0.6 if turned < 0.5 else 0.2
    return Picture((Box(_CARD_X, 0, width, 92, MUTED, 7, IVORY, 4),))


def card_played(game: Game, played: Round, seat: int, context: DisplayContext) -> Picture:
    move = played.moves[seat]
    card = face(game, move.answer, context) if move.answer else Picture()
    if not move.called:
        return card
    call = label(context, context.say("die.call"), 50, BACKGROUND, bold=True, room=240)
    tag = overlay(Picture((Box(0, 0, 270, 64, GOLD, 32),), (), 270, 64), call)
    return overlay(card, place(tag, 0, 68 if move.answer else 0))


def _move(match: Match, seat: int, context: DisplayContext) -> Picture:
    played = match.rounds[-1]
    card = card_played(match.game, played, seat, context)
    verdict, reason = explanation(match, seat, context)
    lines = [label(context, verdict, 28, bold=True, room=436)]
    lines += [label(context, line, 25, room=436) for line in reason.splitlines()]
    words = column((from_left(line, 0, 0) for line in lines), 2)
    mark = badge("tick" if played.verdicts[seat].correct else "cross", 48)
    if played.moves[seat].fault == UNSURE:
        mark = label(context, "?", 48, bold=True)
    return overlay(
        place(card, _CARD_X, 0, 0.48),
        place(times(played, seat, context), 598, 0),
        place(mark, 708, 0),
        place(words, 745, 0, min(1, (LANE[1] - 8) / words.height)),
    )


def times(played: Round, seat: int, context: DisplayContext) -> Picture:
    """The seat's time, and how far it was behind the first."""
    own, first = played.moves[seat].rt_ms, min(move.time for move in played.moves)
    if own is None:
        return Picture()
    # Whole milliseconds that add up on the screen, unless they would hide who was first.
    gap = round(own) - round(first) or round(own - first, 3)
    behind = f"+{gap} ms" if gap else ""
    time = label(context, f"{own:.0f} ms", 32, bold=True, room=150)
    return column((time, label(context, behind, 26, MUTED, room=150)), -2) if behind else time


def _chips(match: Match, seat: int, context: DisplayContext, moved: float) -> Picture:
    """A chip that is paid leaves at once, and one that is won counts when it lands."""
    played = match.rounds[-1]
    gain = played.gain(seat)
    points = (played.after if moved >= 1 or (gain < 0 < moved) else played.before)[seat]
    change = label(context, signed(gain), 40, GOLD if gain > 0 else TEXT, bold=True)
    return overlay(
        place(change if gain and moved else Picture(), 1232, 0),
        place(pile(match.scoring, points, 210), _PILE_X, 0),
        place(score(points, context), 1526, 0),
    )


def _flying(match: Match, seat: int, y: float, moved: float) -> Picture:
    """Chips come from the bank above the screen, and go back there."""
    gain = match.rounds[-1].gain(seat)
    share = moved if gain > 0 else 1 - moved
    return overlay(
        *(
            place(chip(kind), between(1100, _PILE_X, share) + 50 * i, between(-60, y, share), 1.3)
            for i, kind in enumerate(match.scoring.chips(abs(gain)))
        )
    )
