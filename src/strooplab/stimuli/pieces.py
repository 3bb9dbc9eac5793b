"""The things on the table: dice, cards, symbols and marks."""

import math
import tomllib
from functools import cache

from strooplab.shipped_files import shipped
from strooplab.stimuli.palette import BACKGROUND, CARD, IVORY, MUTED, PANEL, TEXT
from strooplab.stimuli.scene import Box, Lines, Picture, Point, overlay, place, stamped

DIE = 250
UPRIGHT = (200, 270)
SIDEWAYS = (300, 200)  # a card with a word lies on its side, so that the word can be large


def die(colour: str, face: Picture | None = None) -> Picture:
    """A cube seen from the front and a little above, with `face` on its coloured side."""
    edge, depth, corner = DIE / 2 - 16, 40, 32
    top = (
        (-edge, -edge),
        (depth - edge, -edge - depth),
        (edge + depth, -edge - depth),
        (edge, -edge),
    )
    side = (
        (edge, -edge),
        (edge + depth, -edge - depth),
        (edge + depth, edge - depth),
        (edge, edge),
    )
    cube = (
        Lines(0, 0, (side,), "#9d998c", corner, "#9d998c"),
        Lines(0, 0, (top,), "#c9c4b5", corner, "#c9c4b5"),
        Box(0, 0, DIE, DIE, colour, 26, IVORY, 10),
    )
    whole = overlay(Picture(cube, (), DIE + depth, DIE + depth), face or Picture())
    return place(whole, -depth / 2, depth / 2)


def card(colour: str, face: Picture | None = None, size: Point = UPRIGHT) -> Picture:
    """A playing card with a pale border."""
    return overlay(Picture((Box(0, 0, *size, colour, 20, IVORY, 8),), (), *size), face or Picture())


def word_card(word: Picture) -> Picture:
    """A dark card, on which yellow reads as well as blue, with a pip in two corners."""
    x, y = SIDEWAYS[0] / 2 - 30, SIDEWAYS[1] / 2 - 32
    pips = tuple(_diamond(side * x, side * y, 9) for side in (-1, 1))
    return card(CARD, overlay(Picture((Lines(0, 0, pips, MUTED, 2, MUTED),)), word), SIDEWAYS)


def card_back() -> Picture:
    """A word card face down. Its pattern centres the eyes on where the word will be."""
    pattern = tuple(_diamond(0, 0, size) for size in (12, 34, 56))
    return card(PANEL, Picture((Lines(0, 0, pattern, MUTED, 4),)), SIDEWAYS)


def _diamond(x: float, y: float, size: float) -> tuple[Point, ...]:
    tall = size * 1.35
    return ((x, y - tall), (x + size, y), (x, y + tall), (x - size, y), (x, y - tall))


def cross() -> Picture:
    bars = (((-24.0, 0.0), (24.0, 0.0)), ((0.0, -24.0), (0.0, 24.0)))
    return Picture((Lines(0, 0, bars, TEXT, 6),), (), 54, 54)


def symbol(name: str, size: float, colour: str = TEXT, outline: str = "") -> Picture:
    """A drawing from stimuli/symbols.toml. An outline makes it readable on any colour."""
    share, drawing = _symbols()[name]
    half, weight = size / 2, share * size / 12
    paths = tuple(tuple((x * half, y * half) for x, y in path) for path in drawing)
    behind = (Lines(0, 0, paths, outline, weight + 0.7 * size / 12),) if outline else ()
    return Picture((*behind, Lines(0, 0, paths, colour, weight)), (), size, size)


@cache
def badge(name: str, size: float) -> Picture:
    """A tick or a cross on a disc. It has no hue, which would be one more colour to ignore."""
    disc = Box(0, 0, size, size, TEXT, size / 2, BACKGROUND, size / 16)
    return stamped(overlay(Picture((disc,), (), size, size), symbol(name, size * 0.8, BACKGROUND)))


def bar(share: float, width: float) -> Picture:
    """A progress bar."""
    done = max(share * width, 24)
    shapes = (Box(0, 0, width, 24, PANEL, 12), Box((done - width) / 2, 0, done, 24, TEXT, 12))
    return Picture(shapes, (), width, 24)


@cache
def _symbols() -> dict[str, tuple[float, list[tuple[Point, ...]]]]:
    """Each symbol's weight and lines."""
    drawings = tomllib.loads((shipped("stimuli") / "symbols.toml").read_text("utf-8"))
    return {
        name: (
            parts.get("weight", 1),
            [tuple(map(tuple, line)) for line in parts.get("lines", [])]
            + [_arc(*arc) for arc in (*parts.get("rings", []), *parts.get("arcs", []))],
        )
        for name, parts in drawings.items()
    }


def _arc(
    x: float, y: float, radius: float, start: float = 0, end: float = 360
) -> tuple[Point, ...]:
    angles = (math.radians(start + (end - start) * step / 40) for step in range(41))
    return tuple((x + radius * math.cos(a), y + radius * math.sin(a)) for a in angles)
