"""The one description of a screen, painted alike by the window and the browser.

Units are the scene's own, with the origin at the top left. A painter scales the scene to fit,
centres it, and fills the rest with the background. Shapes are painted in order.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

Point = tuple[float, float]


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


@dataclass(frozen=True, slots=True)
class Picture:
    """Part of a scene. `width` and `height` are the room that it needs around the origin."""

    shapes: tuple[Shape, ...] = ()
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
    return Picture(
        tuple(_placed(shape, x, y, scale) for shape in picture.shapes),
        tuple(
            Target(
                t.answer, x + t.x * scale, y + t.y * scale, t.width * scale, t.height * scale, t.key
            )
            for t in picture.targets
        ),
        picture.width * scale,
        picture.height * scale,
    )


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
    return Picture(
        tuple(shape for picture in pictures for shape in picture.shapes),
        tuple(target for picture in pictures for target in picture.targets),
        max((picture.width for picture in pictures), default=0),
        max((picture.height for picture in pictures), default=0),
    )


def row(pictures: Iterable[Picture], gap: float) -> Picture:
    """The pictures side by side, centred on the origin."""
    items = list(pictures)
    centres, width = _spaced([item.width for item in items], gap)
    placed = (place(item, x, 0) for item, x in zip(items, centres, strict=True))
    return replace(overlay(*placed), width=width)


def column(pictures: Iterable[Picture], gap: float) -> Picture:
    """The pictures from top to bottom, centred on the origin. Empty ones take no room."""
    items = [picture for picture in pictures if picture.height]
    centres, height = _spaced([item.height for item in items], gap)
    placed = (place(item, 0, y) for item, y in zip(items, centres, strict=True))
    return replace(overlay(*placed), height=height)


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
