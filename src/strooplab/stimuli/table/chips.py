"""Chips, and a player's name beside them."""

import math

from strooplab.rules.chips import Scoring
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.lettering import label
from strooplab.stimuli.palette import BACKGROUND, CARD, IVORY, MUTED, TEXT
from strooplab.stimuli.scene import Box, Lines, Picture, column, overlay, place
from strooplab.stimuli.table.player import Player

GOLD = "#e0b34c"
# Size, fill and the colour of the marks on the rim.
_CHIPS = {
    "large": (60, GOLD, BACKGROUND),
    "small": (40, IVORY, BACKGROUND),
    "black": (56, "#000000", IVORY),
    "red": (46, "#b8322e", IVORY),
}


def chip(kind: str) -> Picture:
    if kind == "card":
        pip = Lines(0, 0, (((0, -11), (8, 0), (0, 11), (-8, 0), (0, -11)),), GOLD, 2, GOLD)
        return Picture((Box(0, 0, 40, 54, CARD, 7, IVORY, 3), pip), (), 40, 54)
    size, fill, rim = _CHIPS[kind]
    spokes = [(math.cos(math.tau * i / 8), math.sin(math.tau * i / 8)) for i in range(8)]
    marks = tuple(tuple((x * size * r, y * size * r) for r in (0.37, 0.44)) for x, y in spokes)
    # The table is nearly black too, so a black chip needs a light edge.
    edge = (IVORY, 4) if kind == "black" else (BACKGROUND, 2)
    shapes = (
        Box(0, 0, size, size, fill, size / 2, *edge),
        Lines(0, 0, marks, rim, size / 11),
        Box(0, 0, size * 0.54, size * 0.54, "", size * 0.27, rim, 2),
    )
    return Picture(shapes, (), size, size)


def pile(scoring: Scoring, points: int, width: float, *, centred: bool = False) -> Picture:
    """The chips from the left of `width` or in its middle, overlapping once they need more room."""
    chips = [chip(kind) for kind in scoring.chips(points)]
    steps = [piece.width + 5 for piece in chips]
    squeeze = min(1, (width - 60) / max(sum(steps[:-1]), 1))
    if centred and chips:
        width = squeeze * sum(steps[:-1]) + chips[-1].width
    placed = (
        place(piece, piece.width / 2 - width / 2 + squeeze * sum(steps[:i]), 0)
        for i, piece in enumerate(chips)
    )
    return Picture(overlay(*placed).shapes, (), width, 60)


def signed(points: int) -> str:
    return f"{points:+}".replace("-", "−")


def score(points: int, context: DisplayContext, size: float = 48) -> Picture:
    return label(context, str(points).replace("-", "−"), size, bold=True)


def name_tag(player: Player, context: DisplayContext, size: float, room: float) -> Picture:
    """The name, and under a bot's its level."""
    name = label(context, player.name, size, TEXT, bold=True, room=room)
    if not player.bot:
        return name
    level = label(context, context.say(f"levels.{player.bot}"), size * 0.62, MUTED, room=room)
    width = max(name.width, level.width)
    lines = (place(line, (line.width - width) / 2, 0) for line in (name, level))
    return column(lines, -size * 0.12)


def from_left(picture: Picture, x: float, y: float) -> Picture:
    """The picture with its left edge at x."""
    return place(picture, x + picture.width / 2, y)
