"""The buttons and screens with which a day gets its tags in the window."""

from collections.abc import Mapping, Sequence

from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.forms import ERASE
from strooplab.stimuli.lettering import button, label
from strooplab.stimuli.palette import BACKGROUND, BUTTON, MUTED, PANEL, TEXT
from strooplab.stimuli.scene import Box, Picture, Scene, Target, column, overlay, row
from strooplab.stimuli.screens import CONTINUE, page

TAG, NEW_TAG, LEAVE_OUT = "tag:", "new-tag", "leave-out"
MOST_OFFERED = 9
_LETTER_KEYS = (
    [*"qwertyuiop", "bracketleft"],
    [*"asdfghjkl", "semicolon", "apostrophe"],
    [*"zxcvbnm", "comma", "period"],
)


def drawable(context: DisplayContext, text: str) -> str:
    """A user's text, with a question mark for each letter that the font lacks."""
    missing = context.font.missing(text)
    return "".join("?" if letter in missing else letter for letter in text)


def tag_buttons(
    context: DisplayContext, offered: Sequence[str], tags: Mapping[str, float | bool], width: float
) -> Picture:
    """A button for each offered tag, lit if the day has it, and those that add and leave out."""
    chips = [label(context, context.say("track.tags"), 26, MUTED)]
    for number, name in enumerate(offered, 1):
        value = "" if tags.get(name, True) is True else f" = {tags[name]:g}"
        chips.append(
            _chip(context, drawable(context, name) + value, TAG + name, str(number), name in tags)
        )
    chips.append(_chip(context, context.say("track.new_tag"), NEW_TAG, "t", lit=False))
    chips.append(_chip(context, context.say("track.leave_out"), LEAVE_OUT, "x", lit=False))
    lines: list[list[Picture]] = [[]]
    for chip in chips:
        if lines[-1] and row([*lines[-1], chip], 12).width > width:
            lines.append([])
        lines[-1].append(chip)
    return column((row(line, 12) for line in lines), 12)


def _chip(context: DisplayContext, text: str, answer: str, key: str, lit: bool) -> Picture:
    name = f"{text}  [{key if key.isdigit() else context.key_label(key)}]"
    words = label(context, name, 26, BACKGROUND if lit else TEXT, room=420)
    width = words.width + 40
    box = Box(0, 0, width, 54, BUTTON if lit else PANEL, 27)
    return overlay(Picture((box,), (Target(answer, 0, 0, width, 54, key),), width, 54), words)


def left_out_screen(context: DisplayContext) -> Scene:
    again = button(context, context.say("track.restore"), LEAVE_OUT, "x", plain=True)
    title, text = context.say("track.left_out"), context.say("track.left_out_text")
    return page(context, "today", title, text, again, go_on="session.finish")


def name_screen(context: DisplayContext, typed: str) -> Scene:
    """The letters of this keyboard, each of which answers with itself. Enter goes on."""
    signs = [{key: context.key_label(key).lower() for key in keys} for keys in _LETTER_KEYS]
    letters = [{key: sign for key, sign in own.items() if sign.isalpha()} for own in signs]
    keys = [{key: key for key in "1234567890"}, *letters]
    return _typing(context, context.say("track.tag_name"), typed, keys, named=True)


def number_screen(context: DisplayContext, name: str, typed: str) -> Scene:
    keys = {**{key: key for key in "1234567890"}, "period": ".", "comma": ",", "semicolon": ":"}
    return _typing(
        context,
        context.say("track.tag_number", tag=drawable(context, name)),
        typed,
        [keys],
        named=False,
    )


def _typing(
    context: DisplayContext,
    text: str,
    typed: str,
    keys: Sequence[Mapping[str, str]],
    *,
    named: bool,
) -> Scene:
    def pad(key: str, answer: str, sign: str, width: float = 84) -> Picture:
        target = Target(answer, 0, 0, width, 84, key)
        face = Picture((Box(0, 0, width, 84, PANEL, 14),), (target,), width, 84)
        return overlay(face, label(context, drawable(context, sign), 36))

    rows = [row((pad(key, sign, sign) for key, sign in own.items()), 10) for own in keys if own]
    # Someone who types sleep=6 in one go must not get the name sleep6.
    last = (
        [pad("space", " ", context.key_label("space"), 400), pad("equal", CONTINUE, "=")]
        if named
        else []
    )
    rows.append(row([*last, pad("backspace", ERASE, "←", 130)], 10))
    line = label(context, drawable(context, typed) + "_", 72, bold=True, room=context.width - 200)
    done = button(context, context.say("session.continue"), CONTINUE, "return")
    picture = column((line, column(rows, 10), done), 36)
    return page(context, "tag", context.say("track.new_tag"), text, picture, go_on="")
