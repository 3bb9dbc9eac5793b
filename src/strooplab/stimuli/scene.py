"""The one description of a screen, painted alike by the window and the browser.

Units are the scene's own, with the origin at the top left. A painter scales the scene to fit,
centres it, and fills the rest with the background. Shapes are painted in order.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

Point = tuple[float, float]
_MOST_PLACES = 200  # that a stamp remembers


@dataclass(frozen=True, slots=True)
class Box:
    """A rectangle around x, y. The stroke lies inside its edge."""

    x: float
    y: float
    width: float
    height: float
    fill: str = ""
    radius: float = 0
    stroke: str = ""
    stroke_width: float = 0


@dataclass(frozen=True, slots=True)
class Lines:
    """Lines with round ends, through points relative to x, y. With a fill they are polygons."""

    x: float
    y: float
    paths: tuple[tuple[Point, ...], ...]
    stroke: str
    stroke_width: float
    fill: str = ""


@dataclass(frozen=True, slots=True)
class Text:
    """One line, centred on x, with its baseline at y. The outline lies outside the letters."""

    x: float
    y: float
    text: str
    size: float
    fill: str
    bold: bool = False
    stroke: str = ""
    stroke_width: float = 0


@dataclass(frozen=True, slots=True)
class Photo:
    """A picture from a file, around x, y."""

    x: float
    y: float
    width: float
    height: float
    source: str  # a data address


Shape = Box | Lines | Text | Photo


@dataclass(frozen=True, slots=True)
class Target:
    """An answer, given by a click or touch in this rectangle or by its key."""

    answer: str
    x: float
    y: float
    width: float
    height: float
    key: str = ""


class Moved(NamedTuple):
    """Shapes that are scaled and then moved, which is worked out only once they are in a scene."""

    shapes: tuple["Layer", ...]
    x: float
    y: float
    scale: float


@dataclass(frozen=True, slots=True, eq=False)
class Stamp:
    """Shapes that many scenes have in a few places. Those in each place are made once."""

    shapes: tuple["Layer", ...]
    made: dict[tuple[float, float, float], list[Shape]] = field(default_factory=dict)


Layer = Shape | Moved | Stamp


@dataclass(frozen=True, slots=True)
class Picture:
    """Part of a scene. `width` and `height` are the room that it needs around the origin."""

    shapes: tuple[Layer, ...] = ()
    targets: tuple[Target, ...] = ()
    width: float = 0
    height: float = 0


@dataclass(frozen=True, slots=True)
class Scene:
    name: str  # which kind of screen this is
    width: float
    height: float
    background: str
    shapes: tuple[Shape, ...]
    targets: tuple[Target, ...]
    repainted: bool = False  # it was on show already, and only its clock has changed

    @property
    def is_stimulus(self) -> bool:
        """RT runs from this scene's onset, and it lights the sync patch."""
        return self.name == "stimulus"

    def under(self, picture: Picture) -> "Scene":
        """The scene with the picture's shapes on top, in their own colours."""
        return replace(self, shapes=(*self.shapes, *flattened(picture.shapes)))

    def answer_for(self, key: str) -> str:
        return next((t.answer for t in self.targets if key and t.key == key), "")

    def answer_at(self, x: float, y: float) -> str:
        hit = (
            t.answer
            for t in self.targets
            if abs(x - t.x) <= t.width / 2 and abs(y - t.y) <= t.height / 2
        )
        return next(hit, "")


def place(picture: Picture, x: float, y: float, scale: float = 1) -> Picture:
    """The picture scaled about its origin, then moved to x, y."""
    if not x and not y and scale == 1:
        return picture
    targets = tuple([_moved(t, x, y, scale) for t in picture.targets]) if picture.targets else ()
    shapes = (Moved(picture.shapes, x, y, scale),) if picture.shapes else ()
    return Picture(shapes, targets, picture.width * scale, picture.height * scale)


@lru_cache(maxsize=4096, typed=True)
def _moved(t: Target, x: float, y: float, k: float) -> Target:
    return Target(t.answer, x + t.x * k, y + t.y * k, t.width * k, t.height * k, t.key)


def stamped(picture: Picture) -> Picture:
    """The same picture, for use in many scenes."""
    shapes = (Stamp(picture.shapes),) if picture.shapes else ()
    return Picture(shapes, picture.targets, picture.width, picture.height)


def flattened(layers: Iterable[Layer], x: float = 0, y: float = 0, k: float = 1) -> list[Shape]:
    """The shapes in their final places."""
    shapes: list[Shape] = []
    for layer in layers:
        if isinstance(layer, Moved):
            shapes += flattened(layer.shapes, x + layer.x * k, y + layer.y * k, k * layer.scale)
        elif isinstance(layer, Stamp):
            if (made := layer.made.get((x, y, k))) is None:
                if len(layer.made) == _MOST_PLACES:  # an animation has ever new ones
                    layer.made.clear()
                made = layer.made[x, y, k] = flattened(layer.shapes, x, y, k)
            shapes += made
        else:
            shapes.append(_placed(layer, x, y, k))
    return shapes


def _placed(shape: Shape, x: float, y: float, k: float) -> Shape:
    x, y = x + shape.x * k, y + shape.y * k
    if isinstance(shape, Photo):
        return Photo(x, y, shape.width * k, shape.height * k, shape.source)
    stroke = shape.stroke_width * k
    if isinstance(shape, Box):
        width, height = shape.width * k, shape.height * k
        return Box(x, y, width, height, shape.fill, shape.radius * k, shape.stroke, stroke)
    if isinstance(shape, Text):
        return Text(x, y, shape.text, shape.size * k, shape.fill, shape.bold, shape.stroke, stroke)
    paths = shape.paths
    if k != 1:
        paths = tuple(tuple((px * k, py * k) for px, py in path) for path in paths)
    return Lines(x, y, paths, shape.stroke, stroke, shape.fill)


def fit(picture: Picture, x: float, y: float, width: float, height: float) -> Picture:
    """The picture centred on x, y, and shrunk if it needs more room than is given."""
    scale = min(1, width / max(picture.width, 1), height / max(picture.height, 1))
    return place(picture, x, y, scale)


def overlay(*pictures: Picture) -> Picture:
    """The pictures on top of each other, the last in front."""
    width, height = [each.width for each in pictures], [each.height for each in pictures]
    return _joined(pictures, max(width, default=0), max(height, default=0))


def _joined(pictures: Iterable[Picture], width: float, height: float) -> Picture:
    shapes: tuple[Layer, ...] = ()
    targets: tuple[Target, ...] = ()
    for picture in pictures:
        shapes += picture.shapes
        targets += picture.targets
    return Picture(shapes, targets, width, height)


def row(pictures: Iterable[Picture], gap: float) -> Picture:
    """The pictures side by side, centred on the origin."""
    items = list(pictures)
    centres, width = _spaced([item.width for item in items], gap)
    placed = [place(item, x, 0) for item, x in zip(items, centres, strict=True)]
    return _joined(placed, width, max([item.height for item in items], default=0))


def column(pictures: Iterable[Picture], gap: float) -> Picture:
    """The pictures from top to bottom, centred on the origin. Empty ones take no room."""
    items = [picture for picture in pictures if picture.height]
    centres, height = _spaced([item.height for item in items], gap)
    placed = [place(item, 0, y) for item, y in zip(items, centres, strict=True)]
    return _joined(placed, max([item.width for item in items], default=0), height)


def grid(pictures: Sequence[Picture], columns: int, gap: float) -> Picture:
    starts = range(0, len(pictures), columns)
    return column((row(pictures[start : start + columns], gap) for start in starts), gap)


def _spaced(sizes: list[float], gap: float) -> tuple[list[float], float]:
    total = sum(sizes) + gap * max(len(sizes) - 1, 0)
    centres, edge = [], -total / 2
    for size in sizes:
        centres.append(edge + size / 2)
        edge += size + gap
    return centres, total
