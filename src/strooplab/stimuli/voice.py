"""The screens on which a participant gives examples of spoken answers."""

from strooplab.rules.base import Game
from strooplab.rules.confusion import ACTIONS, Confusion
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.games.confusion import face
from strooplab.stimuli.lettering import button, label
from strooplab.stimuli.palette import MUTED, PANEL, TEXT
from strooplab.stimuli.scene import Box, Picture, Scene, Target, column, overlay, place, row
from strooplab.stimuli.screens import page

SEGMENTS = 20  # of 3 dB each, up to full scale
AGAIN = "again"


def meter(context: DisplayContext, lit: int) -> Picture:
    """A level meter. The taller segments are those that a good example reaches."""
    heights = (52 if 7 <= i < SEGMENTS - 1 else 28 for i in range(SEGMENTS))
    segments = (
        Picture((Box(0, 0, 28, height, TEXT if i < lit else PANEL, 6),), (), 28, 52)
        for i, height in enumerate(heights)
    )
    ends = [label(context, context.say(f"voice.{end}"), 26, MUTED) for end in ("quiet", "loud")]
    return row((ends[0], row(segments, 8), ends[1]), 24)


def introduction(context: DisplayContext, text: str, notice: str, lit: int) -> Scene:
    return page(context, "voice", context.say("voice.title"), text, meter(context, lit), notice)


def example(
    game: Game,
    context: DisplayContext,
    answer: str,
    word: str,
    *,
    lit: int,
    hint: str,
    done: int,
    total: int,
) -> Scene:
    """Asks for one example. Its one target without a key names the answer."""
    if isinstance(game, Confusion) and answer in ACTIONS:
        text, shown = "voice.make_sound", place(face(game, answer, context), 0, 0, 1.4)
    else:
        ink = context.ink(answer) if answer in game.colours else TEXT
        text, shown = (
            "voice.say",
            label(context, word, 150, ink, bold=True, room=context.width - 200),
        )
    asked = Picture((), (Target(answer, 0, 0, 0, 0),), 0, 270)
    again = button(context, context.say("voice.again"), AGAIN, "backspace", plain=True)
    picture = column(
        (overlay(asked, shown), meter(context, lit), again if done else _room(again)), 44
    )
    title, note = context.say("voice.examples"), f"{done + 1}/{total}"
    # A blank hint keeps its line, so that nothing moves when one appears.
    return page(
        context,
        "voice-example",
        title,
        context.say(text),
        picture,
        hint or " ",
        go_on="",
        note=note,
    )


def pause_between(context: DisplayContext) -> Scene:
    return page(context, "voice-pause", context.say("voice.examples"), go_on="")


def _room(picture: Picture) -> Picture:
    return Picture((), (), picture.width, picture.height)
