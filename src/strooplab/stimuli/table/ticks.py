"""The screen on which someone ticks who was right, where the players answer with their bodies."""

from collections.abc import Sequence
from typing import Literal

from strooplab.rules.chips import Match
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.lettering import button, choice, label
from strooplab.stimuli.palette import MUTED, PANEL, TEXT
from strooplab.stimuli.pieces import badge
from strooplab.stimuli.scene import Box, Picture, Scene, overlay, place, row
from strooplab.stimuli.screens import CONTINUE
from strooplab.stimuli.table.chips import GOLD
from strooplab.stimuli.table.outcome import solution
from strooplab.stimuli.table.player import Player

Tick = Literal["wrong", "right", "last"]
EVERYONE = "everyone"


def tick_screen(
    match: Match,
    players: Sequence[Player],
    ticks: Sequence[Tick],
    context: DisplayContext,
    *,
    with_last: bool,
) -> Scene:
    """The screen on which players tick who was right. A target's answer is their seat."""
    how = " ".join(
        [context.say("ticks.how"), *([context.say("ticks.how_last")] if with_last else [])]
    )
    tiles = (
        choice(context, _tile(player, tick, context), str(seat), str(seat + 1))
        for seat, (player, tick) in enumerate(zip(players, ticks, strict=True))
    )
    buttons = (
        button(context, context.say("ticks.everyone"), EVERYONE, "0", plain=True),
        button(context, context.say("ticks.done"), CONTINUE, "space"),
    )
    return context.scene(
        "ticks",
        solution(match, len(match.rounds) + 1, context),
        place(label(context, context.say("ticks.title"), 54, bold=True), 800, 385),
        place(label(context, how, 30, MUTED, room=1540), 800, 450),
        place(row(tiles, 18), 800, 680),
        place(row(buttons, 40), 800, 940),
    )


def _tile(player: Player, tick: Tick, context: DisplayContext) -> Picture:
    edge = {"wrong": "", "right": GOLD, "last": TEXT}[tick]
    empty = Picture((Box(0, 0, 100, 100, "", 50, MUTED, 4),))
    return overlay(
        Picture((Box(0, 0, 290, 280, PANEL, 24, edge, 5 if edge else 0),), (), 290, 280),
        place(label(context, player.name, 40, bold=True, room=260), 0, -92),
        empty if tick == "wrong" else badge("tick", 110),
        place(label(context, context.say(f"ticks.{tick}"), 28, edge or MUTED, room=260), 0, 96),
    )
