"""A researcher's picture file, as a shape that the window and the browser can paint."""

import base64
import io
from functools import lru_cache
from pathlib import Path

from PIL import Image, ImageOps

from strooplab.errors import failure
from strooplab.stimuli.scene import Photo, Picture

MOST_BYTES, MOST_PIXELS = 30_000_000, 60_000_000
_LARGEST = (1400, 1400)  # pixels. A published page holds each picture once for each kind of screen


def photo_source(path: Path) -> tuple[str, float]:
    """The picture as a data address, without the file's own metadata, and its width over height."""
    if not path.is_file():
        raise failure("stimuli.no_picture", path=path)
    return _source(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=32)
def _source(path: Path, version: int) -> tuple[str, float]:
    try:
        with Image.open(path, formats=("PNG", "JPEG", "GIF", "WEBP", "BMP")) as file:
            if path.stat().st_size > MOST_BYTES or file.width * file.height > MOST_PIXELS:
                raise failure("stimuli.large_picture", path=path, most=MOST_PIXELS // 10**6)
            kind = "jpeg" if file.format in ("JPEG", "MPO") else "png"
            image = ImageOps.exif_transpose(file).convert("RGB" if kind == "jpeg" else "RGBA")
    except (OSError, ValueError, Image.DecompressionBombError):
        raise failure("stimuli.bad_picture", path=path) from None
    image.thumbnail(_LARGEST)
    image.info.clear()
    image.save(content := io.BytesIO(), kind, quality=88)
    address = f"data:image/{kind};base64,{base64.b64encode(content.getvalue()).decode()}"
    return address, image.width / image.height


def photo(path: Path, width: float) -> Picture:
    source, ratio = photo_source(path)
    return Picture((Photo(0, 0, width, width / ratio, source),), (), width, width / ratio)
