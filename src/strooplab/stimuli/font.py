"""The typeface: its files, the width of a text, and the letters that it lacks."""

import sys
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

import freetype
from PIL import ImageFont, features

from strooplab.errors import failure
from strooplab.text.messages import message

_MEASURED_AT = 200
# The scripts of India and South-East Asia, whose signs change their shape and their order.
_JOINED_SCRIPTS = (("\u0900", "\u109f"), ("\u1780", "\u18af"), ("\ua800", "\uabff"))


@dataclass(frozen=True)
class Font:
    regular: Path
    bold: Path

    def face(self, size: float, bold: bool) -> ImageFont.FreeTypeFont:
        return _face(self.bold if bold else self.regular, size)

    def width(self, text: str, size: float, bold: bool = False) -> float:
        return _width(self, text, bold) * size

    @property
    def cap_height(self) -> float:
        """The height of a capital letter, as a share of the size."""
        return _cap_height(self)

    def missing(self, text: str) -> list[str]:
        """The characters that would show as boxes."""
        faces = [freetype.Face(str(path)) for path in {self.regular, self.bold}]
        return sorted(
            char
            for char in set(text)
            if not char.isspace() and not all(face.get_char_index(ord(char)) for face in faces)
        )


def require_shaping(text: str) -> None:
    """Refuse text that Pillow would draw backwards or with its marks misplaced, and not say so."""
    letters = [c for c in dict.fromkeys(text) if c >= "\u0590" and _needs_shaping(c)]
    if not letters or features.check("raqm"):
        return
    how = {
        "win32": message("stimuli.fribidi_on_windows"),
        "darwin": message("stimuli.fribidi_on_macos"),
    }.get(sys.platform, message("stimuli.fribidi_on_linux"))
    raise failure(
        "stimuli.no_fribidi", script=unicodedata.name(letters[0], "?").split()[0].title(), how=how
    )


def _needs_shaping(letter: str) -> bool:
    right_to_left = unicodedata.bidirectional(letter) in ("R", "AL")
    return right_to_left or any(first <= letter <= last for first, last in _JOINED_SCRIPTS)


@cache
def load_font(path: str = "") -> Font:
    """A font file of the user's, or DejaVu Sans, which comes with matplotlib on every system."""
    if path:
        try:
            _face(Path(path), _MEASURED_AT)
        except OSError:
            raise failure("stimuli.no_font", file=path) from None
        return Font(Path(path), Path(path))
    spec = find_spec("matplotlib")
    if spec is None or spec.origin is None:
        raise failure("stimuli.no_matplotlib")
    folder = Path(spec.origin).parent / "mpl-data" / "fonts" / "ttf"
    return Font(folder / "DejaVuSans.ttf", folder / "DejaVuSans-Bold.ttf")


@lru_cache(maxsize=64)
def _face(path: Path, size: float) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, size)


@lru_cache(maxsize=4096)
def _width(font: Font, text: str, bold: bool) -> float:
    return font.face(_MEASURED_AT, bold).getlength(text) / _MEASURED_AT


@cache
def _cap_height(font: Font) -> float:
    return -font.face(_MEASURED_AT, True).getbbox("H", anchor="ls")[1] / _MEASURED_AT
