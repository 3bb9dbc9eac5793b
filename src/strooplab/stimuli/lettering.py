"""Text as pictures: labels, wrapped paragraphs, key caps and buttons."""

from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.palette import BACKGROUND, BUTTON, MUTED, PANEL, TEXT
from strooplab.stimuli.scene import Box, Picture, Target, Text, column, overlay


def label(
    context: DisplayContext,
    text: str,
    size: float,
    fill: str = TEXT,
    *,
    bold: bool = False,
    room: float | None = None,
    outline: str = "",
) -> Picture:
    """One line with its capitals centred on the origin, shrunk to `room` if it is wider."""
    height, width = size * 1.3, context.font.width(text, size, bold)
    if room is not None and width > room:
        size, width = size * room / width, room
    baseline = size * context.font.cap_height / 2
    shape = Text(0, baseline, text, size, fill, bold, outline, size / 14 if outline else 0)
    return Picture((shape,) if text else (), (), width, height)


def paragraph(
    context: DisplayContext,
    text: str,
    size: float,
    width: float,
    fill: str = TEXT,
    *,
    bold: bool = False,
) -> Picture:
    """Text wrapped to a width. Line breaks in it are kept."""
    return context.drawn(_paragraph, text, size, width, fill, bold)


def _paragraph(
    text: str, size: float, width: float, fill: str, bold: bool, context: DisplayContext
) -> Picture:
    parts = text.split("\n") if text else []
    lines = [line for part in parts for line in _evenly(context, part, size, width, bold)]
    return column((label(context, line, size, fill, bold=bold) for line in lines), size * 0.06)


def _evenly(context: DisplayContext, text: str, size: float, width: float, bold: bool) -> list[str]:
    """As few lines as fit, of similar length, so that no word stands alone on the last."""
    lines = wrap(context, text, size, width, bold=bold)
    even = context.font.width(text, size, bold) / len(lines) + 3 * size
    shorter = wrap(context, text, size, min(even, width), bold=bold)
    return shorter if len(shorter) == len(lines) else lines


def wrap(
    context: DisplayContext, text: str, size: float, width: float, *, bold: bool = False
) -> list[str]:
    lines = []
    for part in text.split("\n"):
        line = ""
        for word in part.split(" "):
            longer = f"{line} {word}".strip(" ")
            if line and context.font.width(longer, size, bold) > width:
                lines.append(line)
                longer = word
            # An address, or a script without spaces, breaks wherever it must.
            while context.font.width(longer, size, bold) > width and len(longer) > 1:
                cut = max(1, int(len(longer) * width / context.font.width(longer, size, bold)))
                lines.append(longer[:cut])
                longer = longer[cut:]
            line = longer
        lines.append(line)
    return lines


def key_cap(context: DisplayContext, key: str) -> Picture:
    if not key or context.touch:
        # Spoken answers keep a cap's room, to stay in line with those on keys.
        return Picture(height=58 if "" in context.keys and any(context.keys) else 0)
    name = label(context, context.key_label(key), context.legible(32), bold=True)
    width = max(60, name.width + 36)
    return overlay(Picture((Box(0, 0, width, 58, PANEL, 10, MUTED, 2),), (), width, 58), name)


def choice(
    context: DisplayContext, face: Picture, answer: str, key: str, *below: Picture
) -> Picture:
    """A face that can be clicked, with the key that does the same beneath it."""
    whole = column((face, *below, key_cap(context, key)), 14)
    target = Target(answer, 0, 0, whole.width, whole.height, key)
    return overlay(whole, Picture(targets=(target,)))


def button(
    context: DisplayContext, text: str, answer: str, key: str = "", *, plain: bool = False
) -> Picture:
    """A button that names its key."""
    return context.drawn(_button, text, answer, key, plain)


def _button(text: str, answer: str, key: str, plain: bool, context: DisplayContext) -> Picture:
    if key and not context.touch:
        text = f"{text}  [{context.key_label(key)}]"
    size, height = (40, 110) if context.portrait else (36, 100) if context.sideways else (32, 76)
    name = label(
        context, text, size, TEXT if plain else BACKGROUND, bold=True, room=context.width - 140
    )
    width = name.width + 80
    box = Box(0, 0, width, height, PANEL if plain else BUTTON, height / 2)
    return overlay(
        Picture((box,), (Target(answer, 0, 0, width, height, key),), width, height), name
    )
