"""The colours of the stimuli, from stimuli/palettes.toml, and of everything around them."""

import tomllib
from functools import cache

from strooplab.errors import failure, nearest
from strooplab.shipped_files import shipped
from strooplab.store.settings import protocol

BACKGROUND = protocol.BACKGROUND
PANEL = "#2a2e37"
BUTTON = "#cfd4de"
CARD = "#0b0c0f"
TEXT = "#e8eaee"
MUTED = "#a3a9b5"
ON_INK = "#e8eaef"  # marks on a die, which stay light whatever the background
IVORY = "#ece7d8"
MIN_CONTRAST = 1.5  # of an ink; pure blue has 2.1


@cache
def palettes() -> dict[str, dict[str, str]]:
    return tomllib.loads((shipped("stimuli") / "palettes.toml").read_text("utf-8"))


def load_palette(name: str) -> dict[str, str]:
    if name not in palettes():
        raise failure("stimuli.no_palette", nearest(name, palettes()), name=name)
    return dict(palettes()[name])


def contrast(light: str, dark: str) -> float:
    """The ratio of two colours' luminances, each with an allowance for glare."""
    return (_luminance(light) + 0.05) / (_luminance(dark) + 0.05)


def _luminance(colour: str) -> float:
    levels = (level / 255 for level in bytes.fromhex(colour[1:]))
    red, green, blue = (v / 12.92 if v < 0.04045 else ((v + 0.055) / 1.055) ** 2.4 for v in levels)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)
