"""Shapes as smooth pixels, for a painter that has no vector graphics."""

import base64
import io
import math
from dataclasses import dataclass

from PIL import Image, ImageDraw

from strooplab.stimuli.font import Font, require_shaping
from strooplab.stimuli.scene import Box, Lines, Photo, Scene, Shape, Text

_FINE = 3  # Pillow's shapes have hard edges, so they are drawn larger and reduced


@dataclass(frozen=True, slots=True)
class Sprite:
    """An RGBA image, with the offset of its top left corner from the shape's x, y in pixels."""

    image: Image.Image
    left: int
    top: int


@dataclass(frozen=True, slots=True)
class Viewport:
    """Where a scene lies in a window: pixels per unit, and the pixel of its top left corner."""

    scale: float
    left: float
    top: float

    @classmethod
    def fitting(cls, scene: Scene, width: int, height: int) -> "Viewport":
        scale = min(width / scene.width, height / scene.height)
        return cls(scale, (width - scene.width * scale) / 2, (height - scene.height * scale) / 2)

    def pixel(self, x: float, y: float) -> tuple[int, int]:
        return round(self.left + x * self.scale), round(self.top + y * self.scale)

    def unit(self, x: float, y: float) -> tuple[float, float]:
        return (x - self.left) / self.scale, (y - self.top) / self.scale


def sprite(shape: Shape, scale: float, font: Font) -> Sprite:
    if isinstance(shape, Text):
        return _text(shape, scale, font)
    if isinstance(shape, Photo):
        return _photo(shape, scale)
    return _box(shape, scale) if isinstance(shape, Box) else _lines(shape, scale)


def _text(text: Text, scale: float, font: Font) -> Sprite:
    require_shaping(text.text)
    face, outline = font.face(max(text.size * scale, 1), text.bold), text.stroke_width * scale
    box = face.getbbox(text.text, anchor="ms", stroke_width=outline)
    left, top, right, bottom = (int(v) + pad for v, pad in zip(box, (-2, -2, 2, 2), strict=True))
    # Clear pixels take the edge's own colour, or a dark fringe would blend in.
    image = Image.new("RGBA", (right - left, bottom - top), f"{text.stroke or text.fill}00")
    ImageDraw.Draw(image).text(
        (-left, -top),
        text.text,
        text.fill,
        face,
        "ms",
        stroke_width=outline,
        stroke_fill=text.stroke or None,
    )
    return Sprite(image, left, top)


def _photo(photo: Photo, scale: float) -> Sprite:
    width, height = max(round(photo.width * scale), 1), max(round(photo.height * scale), 1)
    image = Image.open(io.BytesIO(base64.b64decode(photo.source.partition(",")[2])))
    return Sprite(image.convert("RGBA").resize((width, height)), -(width // 2), -(height // 2))


def _box(box: Box, scale: float) -> Sprite:
    width, height = max(round(box.width * scale), 1), max(round(box.height * scale), 1)
    image = Image.new("RGBA", (width * _FINE, height * _FINE))
    ImageDraw.Draw(image).rounded_rectangle(
        (0, 0, image.width - 1, image.height - 1),
        min(box.radius * scale * _FINE, min(image.size) / 2),
        box.fill or None,
        box.stroke or None,
        round(box.stroke_width * scale * _FINE),
    )
    return Sprite(image.reduce(_FINE), -(width // 2), -(height // 2))


def _lines(lines: Lines, scale: float) -> Sprite:
    xs, ys = zip(*(point for path in lines.paths for point in path), strict=True)
    pad = lines.stroke_width * scale / 2 + 1
    left, top = math.floor(min(xs) * scale - pad), math.floor(min(ys) * scale - pad)
    right, bottom = math.ceil(max(xs) * scale + pad), math.ceil(max(ys) * scale + pad)
    image = Image.new("RGBA", ((right - left) * _FINE, (bottom - top) * _FINE))
    draw, radius = ImageDraw.Draw(image), lines.stroke_width * scale * _FINE / 2
    for path in lines.paths:
        points = [((x * scale - left) * _FINE, (y * scale - top) * _FINE) for x, y in path]
        if lines.fill:
            draw.polygon(points, lines.fill)
            points.append(points[0])
        draw.line(points, lines.stroke, max(round(2 * radius), 1))
        for x, y in points:
            draw.ellipse((x - radius, y - radius, x + radius, y + radius), lines.stroke)
    return Sprite(image.reduce(_FINE), left, top)


def render(scene: Scene, width: int, height: int, font: Font) -> Image.Image:
    """The whole scene as a window of this size shows it."""
    view = Viewport.fitting(scene, width, height)
    image = Image.new("RGB", (width, height), scene.background)
    for shape in scene.shapes:
        part, (x, y) = sprite(shape, view.scale, font), view.pixel(shape.x, shape.y)
        image.paste(part.image, (x + part.left, y + part.top), part.image)
    return image
