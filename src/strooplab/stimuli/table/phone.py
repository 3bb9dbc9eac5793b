"""The screens of a phone that holds a player's hand. Each takes one of `phone_contexts`."""

from collections.abc import Sequence
from dataclasses import replace

from strooplab.rules.base import Game, Stimulus
from strooplab.rules.chips import Match
from strooplab.stimuli.art import art_of
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.lettering import button, label, paragraph
from strooplab.stimuli.palette import MUTED, PANEL
from strooplab.stimuli.pieces import badge
from strooplab.stimuli.scene import Box, Picture, Scene, column, fit, overlay, place, row
from strooplab.stimuli.screens import CONTINUE, page
from strooplab.stimuli.table.board import round_title
from strooplab.stimuli.table.chips import GOLD, pile, score, signed
from strooplab.stimuli.table.outcome import card_played, explanation, times
from strooplab.stimuli.table.player import Player
from strooplab.stimuli.table.winner import crown, figures, headline
from strooplab.stimuli.trial_scenes import SIDEWAYS_TRIAL

_TEXT_WIDTH = 720


def phone_contexts(context: DisplayContext) -> tuple[DisplayContext, DisplayContext]:
    """The table's display context for a phone that is upright, and for one on its side."""
    bare = replace(context, touch=True, keys=())
    return replace(bare, portrait=True), replace(bare, sideways=True)


def notice(context: DisplayContext, name: str, player: Player | None = None) -> Scene:
    title = context.say("phones.you", name=player.name) if player else ""
    return page(context, name, title, context.say(f"phones.{name}"), go_on="")


def round_scenes(
    game: Game, stimulus: Stimulus, player: Player, context: DisplayContext
) -> dict[str, Scene]:
    """A round's scenes by name. The hand keeps its place, so a tap means the same in each."""
    art = art_of(game)
    answers = art.answers(game, stimulus, context)
    x, width = context.width / 2, context.width - 30
    y, room, low, low_room = SIDEWAYS_TRIAL if context.sideways else (270, 340, 915, 900)
    scale = min(width / answers.width, low_room / answers.height)
    # Sideways, the Contra button lies at the screen's edge already.
    hand = place(answers, x, low, min(scale, 1) if context.sideways and game.takes_calls else scale)
    name = label(context, player.name, 36, MUTED, bold=True)
    name = place(name, 30 + name.width / 2 if context.sideways else x, 50)
    above = {
        "before": art.before(game, stimulus, context),
        "stimulus": art.shown(game, stimulus, context),
        **{
            each: paragraph(context, context.say(f"phones.{each}"), 52, _TEXT_WIDTH, bold=True)
            for each in ("ready", "down", "closed")
        },
    }
    return {
        each: context.scene(each, name, hand, fit(picture, x, y, width, room))
        for each, picture in above.items()
    }


def result(
    match: Match,
    players: Sequence[Player],
    player: Player,
    context: DisplayContext,
    *,
    ready: bool = True,
) -> Scene:
    """The player's own round. Once the table is `ready`, it has the button that goes on."""
    seat, played = players.index(player), match.rounds[-1]
    x, width = context.width / 2, context.width - 30
    title = f"{player.name} · {round_title(match, played.number, context)}"
    wealth = _wealth(match, seat, context, played.gain(seat))
    body = _arranged(context, [*_round(match, seat, context), wealth], 3, 50)
    # The dice go round. Whoever throws next starts the round, and anyone does for a bot.
    starter, foot = players[match.starter], Picture()
    if ready and (match.over or starter == player or starter.bot):
        text = context.say("session.continue" if match.over else "play.next")
        foot = button(context, text, CONTINUE, "space")
    elif ready:
        foot = label(
            context, context.say("play.starts", name=starter.name), 40, MUTED, room=width - 50
        )
    y, room, foot_y = (360, 540, 700) if context.sideways else (640, 1040, 1280)
    parts = (_head(title, context), fit(body, x, y, width, room), place(foot, x, foot_y))
    return context.scene("outcome" if ready else "reveal", *parts)


def ending(
    match: Match, players: Sequence[Player], player: Player, context: DisplayContext
) -> Scene:
    """Who won and, in a panel of its own, how this player did."""
    seat, standings, winners = players.index(player), match.standings(), match.winners()
    own = next(each for each in standings if each.seat == seat)
    rank = 1 + sum(match.scoring.rank(each) < match.scoring.rank(own) for each in standings)
    title = context.say("phones.own", place=rank, players=len(players))
    lines = [
        column(
            (label(context, context.say(f"play.{name}"), 34, MUTED), label(context, text, 56)), 0
        )
        for name, text in figures(own).items()
    ]
    numbers = fit(row(lines, 40), 0, 0, _TEXT_WIDTH - 40, 200)
    title_line = label(context, title, 44, bold=True, room=_TEXT_WIDTH - 40)
    details = column((title_line, numbers, _wealth(match, seat, context, 0)), 40)
    size = (_TEXT_WIDTH + 20, details.height + 70)
    panel = overlay(Picture((Box(0, 0, *size, PANEL, 28),), (), *size), details)
    won = context.say("phones.you_win") if winners == [seat] else headline(match, players, context)
    parts = (place(crown(), 0, 0, 2.5), paragraph(context, won, 64, _TEXT_WIDTH, GOLD, bold=True))
    body = _arranged(context, [*parts, panel], 2, 70)
    y, room = (420, 660) if context.sideways else (700, 1100)
    shown = fit(body, context.width / 2, y, context.width - 30, room)
    return context.scene("winner", _head(player.name, context), shown)


def _head(title: str, context: DisplayContext) -> Picture:
    return place(
        label(context, title, 36, MUTED, bold=True, room=context.width - 80), context.width / 2, 50
    )


def _wealth(match: Match, seat: int, context: DisplayContext, gain: int) -> Picture:
    points = match.points[seat]
    chips = place(pile(match.scoring, points, 440, centred=True), 0, 0, 1.6)
    change = [label(context, signed(gain), 72, GOLD, bold=True)] if gain else []
    return column((chips, row((score(points, context, 84), *change), 30)), 10)


def _arranged(context: DisplayContext, parts: Sequence[Picture], first: int, gap: float) -> Picture:
    """One column or, on a phone on its side, two: the left has the `first` parts."""
    if not context.sideways:
        return column(parts, gap)
    halves = (column(half, gap / 2) for half in (parts[:first], parts[first:]))
    return row((replace(half, width=max(half.width, _TEXT_WIDTH)) for half in halves), 20)


def _round(match: Match, seat: int, context: DisplayContext) -> list[Picture]:
    played = match.rounds[-1]
    verdict, reason = explanation(match, seat, context)
    card = replace(card_played(match.game, played, seat, context), targets=())
    return [
        badge("tick" if played.verdicts[seat].correct else "cross", 170),
        paragraph(context, verdict, 48, _TEXT_WIDTH, bold=True),
        paragraph(context, reason, 40, _TEXT_WIDTH),
        row((card, place(times(played, seat, context), 0, 0, 1.7)), 50),
    ]
