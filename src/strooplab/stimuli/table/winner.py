"""The last screen: who won, and each player's speed and accuracy."""

import math
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from strooplab.rules.chips import Match, Standing
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.lettering import button, label
from strooplab.stimuli.palette import MUTED
from strooplab.stimuli.scene import Box, Lines, Picture, Scene, overlay, place, row
from strooplab.stimuli.screens import CONTINUE
from strooplab.stimuli.table.chips import GOLD, from_left, name_tag, pile, score
from strooplab.stimuli.table.film import Film
from strooplab.stimuli.table.outcome import lane
from strooplab.stimuli.table.player import Player

REMATCH = "rematch"
_COLUMNS = {"points": 640, "accuracy": 960, "mean": 1190, "best": 1430}
_CONFETTI, _FALL_S = 60, 2.5


def crown() -> Picture:
    outline = ((-30, 22), (-36, -16), (-16, 2), (0, -26), (16, 2), (36, -16), (30, 22))
    return Picture((Lines(0, 0, (outline,), GOLD, 5, GOLD),), (), 78, 54)


def headline(match: Match, players: Sequence[Player], context: DisplayContext) -> str:
    *others, last = (players[seat].name for seat in match.winners())
    if not others:
        return context.say("play.wins", name=last)
    return context.say("play.share", names=", ".join(others), last=last)


def figures(standing: Standing) -> dict[str, str]:
    mean, best = (
        "–" if ms is None else f"{ms:.0f} ms" for ms in (standing.mean_ms, standing.best_ms)
    )
    return {"accuracy": f"{standing.right / standing.rounds:.0%}", "mean": mean, "best": best}


def winner(match: Match, players: Sequence[Player], context: DisplayContext) -> Film:
    winners = match.winners()
    # Where nobody was timed, there are no times to show.
    columns = {"points": 640, "accuracy": 1190} if not players[0].is_timed else _COLUMNS
    buttons = (
        button(context, context.say("play.rematch"), REMATCH, "return", plain=True),
        button(context, context.say("session.finish"), CONTINUE, "space"),
    )
    top = 590 - (len(players) - 1) * 59
    parts = [
        place(crown(), 800, top / 2 - 115, 1.5),
        place(
            label(context, headline(match, players, context), 84, GOLD, bold=True, room=1480),
            800,
            top / 2 + 5,
        ),
        *(
            place(label(context, context.say(f"play.{name}"), 27, MUTED, room=225), x, top - 82)
            for name, x in columns.items()
        ),
        place(row(buttons, 40), 800, 940),
    ]
    for i, standing in enumerate(match.standings()):
        y, won = top + 118 * i, standing.seat in winners
        parts += [
            lane(y, lit=won),
            place(crown() if won else Picture(), 90, y, 0.8),
            from_left(name_tag(players[standing.seat], context, 40, 300), 150, y),
            place(score(standing.points, context), 510, y),
            place(pile(match.scoring, standing.points, 290), 705, y),
            *(
                place(label(context, text, 40), columns[name], y)
                for name, text in figures(standing).items()
                if name in columns
            ),
        ]
    end = context.scene("winner", *parts)

    def at(time: float) -> Scene:
        return replace(end.under(_confetti(match, context, time)), name="confetti")

    return Film(_FALL_S, at, end)


def _confetti(match: Match, context: DisplayContext, time: float) -> Picture:
    rng, pieces = Random(0), []
    for i in range(_CONFETTI):
        x, head_start, speed = rng.uniform(0, 1600), rng.uniform(-500, -20), rng.uniform(620, 900)
        flutter = math.sin(time * 9 + i)
        colour = context.ink(match.game.colours[i % len(match.game.colours)])
        shape = Box(0, 0, 22, 22 if flutter > 0 else 9, colour, 3)
        pieces.append(place(Picture((shape,)), x + 18 * flutter, head_start + speed * time))
    return overlay(*pieces)
