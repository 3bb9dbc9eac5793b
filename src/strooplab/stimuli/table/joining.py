"""The QR code on the shared screen: while phones join, and for one that must join again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.lettering import button, label, paragraph
from strooplab.stimuli.palette import MUTED, PANEL
from strooplab.stimuli.pieces import badge
from strooplab.stimuli.scene import Box, Lines, Picture, Point, Scene, column, fit, overlay, place
from strooplab.stimuli.screens import CONTINUE, page
from strooplab.stimuli.table.chips import GOLD

SHOW_CODE = "show-code"
_QR = 620


@dataclass(frozen=True)
class JoinCode:
    urls: Sequence[str]  # the likeliest first
    modules: Sequence[Sequence[bool]]  # the QR code of the first


def joining(
    context: DisplayContext,
    code: JoinCode,
    names: Mapping[str, Sequence[str]],
    free: int,
    may_start: bool,
    stuck: bool,
) -> Scene:
    """If `stuck`, it says what to check.

    `names` are those who have joined, each with the flags for what is wrong with their phone.
    """
    seats = [_seat(context, name, names.get(name, ())) for name in (*names, *[""] * free)]
    advice = "\n".join((context.say("phones.help"), *code.urls[1:3])) if stuck and free else ""
    start = button(
        context, context.say("phones.start" if free else "session.start"), CONTINUE, "space"
    )
    side = column((column(seats, 14), paragraph(context, advice, 26, 640, MUTED)), 30)
    return context.scene(
        "joining",
        place(label(context, context.say("phones.title"), 54, bold=True, room=1400), 800, 72),
        place(code_with_address(context, code, _QR), 450, 460),
        fit(side, 1180, 480, 680, 700),
        place(start if may_start else Picture(), 800, 930),
    )


def code_with_address(context: DisplayContext, code: JoinCode, size: float) -> Picture:
    """The code is centred on the origin, and the address hangs below it."""
    address = label(context, code.urls[0], 38, bold=True, room=size * 1.29)
    square = place(_qr_code(code.modules), 0, 0, size / _QR)
    return replace(overlay(square, place(address, 0, size / 2 + 52)), height=size + 160)


def code_in_corner(context: DisplayContext, code: JoinCode) -> Picture:
    """A small code between the rounds, and the button that enlarges it."""
    larger = button(context, context.say("phones.lost"), SHOW_CODE, "tab", plain=True)
    larger = fit(larger, 0, 0, 340, 60)
    small = place(_qr_code(code.modules), 1520, 948, 100 / _QR)
    return overlay(small, place(larger, 1456 - larger.width / 2, 946))


def joining_again(context: DisplayContext, code: JoinCode) -> Scene:
    return page(
        context,
        "joining-again",
        context.say("phones.again"),
        "",
        code_with_address(context, code, _QR),
    )


def _seat(context: DisplayContext, name: str, faults: Sequence[str]) -> Picture:
    if not name:
        box = Picture((Box(0, 0, 520, 92, "", 20, PANEL, 4),), (), 520, 92)
        return overlay(box, label(context, context.say("phones.free"), 36, MUTED))
    box = Picture((Box(0, 0, 520, 92, PANEL, 20),), (), 520, 92)
    seat = overlay(box, place(badge("tick", 54), -205, 0), label(context, name, 44, bold=True))
    notes = [label(context, context.say(f"device_short.{f}"), 26, GOLD, room=660) for f in faults]
    return column((seat, *notes), 2)


def _qr_code(modules: Sequence[Sequence[bool]]) -> Picture:
    """One shape for all the dark squares, each run of them in a row as a polygon."""
    side = _QR / len(modules)
    runs: list[tuple[Point, ...]] = []
    for number, line in enumerate(modules):
        left, top = -_QR / 2, number * side - _QR / 2
        for dark, run in groupby(line):
            right = left + side * len(list(run))
            if dark:
                runs.append(((left, top), (right, top), (right, top + side), (left, top + side)))
            left = right
    dark_squares = Lines(0, 0, tuple(runs), "#000000", 0.5, "#000000")
    return Picture((Box(0, 0, _QR, _QR, "#ffffff", 16), dark_squares), (), _QR, _QR)
