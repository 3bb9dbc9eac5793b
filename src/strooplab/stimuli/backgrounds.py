"""Screens are drawn for a dark background. This recolours them for a protocol's own."""

import math
from dataclasses import replace

from strooplab.stimuli.palette import (
    BACKGROUND,
    BUTTON,
    MIN_CONTRAST,
    MUTED,
    PANEL,
    TEXT,
    contrast,
)
from strooplab.stimuli.scene import Photo, Shape

_ON_LIGHT = {TEXT: "#14161c", MUTED: "#30343d", PANEL: "#d9dce3", BUTTON: "#22262e"}
_ON_LIGHT[BACKGROUND] = "#f4f5f7"  # the lettering of buttons and badges
_MIN_DISTANCE = 120  # in sRGB levels; an ink this far off is seen by its hue


def on_background(shapes: tuple[Shape, ...], background: str) -> tuple[Shape, ...]:
    if background == BACKGROUND or contrast(TEXT, background) > contrast(background, BACKGROUND):
        return shapes
    return tuple(map(_on_light, shapes))


def _on_light(shape: Shape) -> Shape:
    if isinstance(shape, Photo):
        return shape
    fill, stroke = (_ON_LIGHT.get(colour, colour) for colour in (shape.fill, shape.stroke))
    return replace(shape, fill=fill, stroke=stroke)


def stands_out(ink: str, background: str) -> bool:
    if max(contrast(ink, background), contrast(background, ink)) >= MIN_CONTRAST:
        return True
    levels = (bytes.fromhex(colour[1:]) for colour in (ink, background))
    return background != BACKGROUND and math.dist(*levels) >= _MIN_DISTANCE
