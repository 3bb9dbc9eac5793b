"""The colours of the stimuli, from stimuli/palettes.toml, and of everything around them."""

import tomllib
from functools import cache

from strooplab.errors import StrooplabError, nearest
from strooplab.shipped_files import shipped

BACKGROUND = "#14161b"
PANEL = "#2a2e37"
CARD = "#0b0c0f"
TEXT = "#e8eaee"
MUTED = "#a3a9b5"
IVORY = "#ece7d8"


@cache
def palettes() -> dict[str, dict[str, str]]:
    return tomllib.loads((shipped("stimuli") / "palettes.toml").read_text("utf-8"))


def load_palette(name: str) -> dict[str, str]:
    if name not in palettes():
        raise StrooplabError(f"there is no palette '{name}'. {nearest(name, palettes())}")
    return dict(palettes()[name])
