"""The question that Escape brings up in the middle of a game."""

from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.lettering import button
from strooplab.stimuli.scene import Scene, row
from strooplab.stimuli.screens import CONTINUE, page


def leaving(context: DisplayContext) -> Scene:
    buttons = (
        button(context, context.say("leaving.end"), "end", plain=True),
        button(context, context.say("leaving.stay"), CONTINUE, "space"),
    )
    title, text = context.say("leaving.title"), context.say("leaving.text")
    return page(context, "leaving", title, text, row(buttons, 40), go_on="")
