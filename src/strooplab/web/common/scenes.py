"""Scenes as JSON, for static/painter.js."""

from collections.abc import Sequence
from dataclasses import fields
from functools import lru_cache
from typing import Any

from strooplab.stimuli.scene import Scene, Shape, Target

Json = dict[str, Any]


def scene_json(scene: Scene) -> Json:
    """The scene's fields by their Python names. Each shape also has its `kind`."""
    return _outline(scene, list(map(_part, scene.shapes)), list(map(_part, scene.targets)))


class SceneBook:
    """Many scenes, with each shape and scene sent once. `openBook` in scene.js unpacks it."""

    def __init__(self) -> None:
        self._parts: dict[str, tuple[int, Json]] = {}
        self._pages: dict[tuple[object, ...], tuple[int, Json]] = {}
        # Scenes share their shapes as objects, and comparing those by value is slow.
        self._places: dict[int, int] = {}  # by `id`
        self._kept: list[object] = []  # so that no other object gets one of these

    def add(self, scene: Scene) -> int:
        """The scene's place in the book."""
        if (place := self._places.get(id(scene))) is not None:
            return place
        shapes, targets = self._of_parts(scene.shapes), self._of_parts(scene.targets)
        key = (
            scene.name,
            scene.background,
            scene.width,
            scene.height,
            len(shapes),
            *shapes,
            *targets,
        )
        if (page := self._pages.get(key)) is None:
            page = self._pages[key] = len(self._pages), _outline(scene, shapes, targets)
        return self._note(scene, page[0])

    def json(self) -> Json:
        scenes, parts = ([each for _, each in own.values()] for own in (self._pages, self._parts))
        return {"scenes": scenes, "parts": parts}

    def _of_parts(self, parts: Sequence[Shape | Target]) -> list[int]:
        known = self._places
        try:
            return list(map(known.__getitem__, map(id, parts)))
        except KeyError:
            return [known[own] if (own := id(part)) in known else self._new(part) for part in parts]

    def _new(self, part: Shape | Target) -> int:
        key, content = _keyed_part(part)
        return self._note(part, self._parts.setdefault(key, (len(self._parts), content))[0])

    def _note(self, thing: object, place: int) -> int:
        self._kept.append(thing)
        self._places[id(thing)] = place
        return place


@lru_cache(maxsize=4096)
def _keyed_part(part: Shape | Target) -> tuple[str, Json]:
    return repr(_part(part)), _part(part)


def _outline(scene: Scene, shapes: list[Any], targets: list[Any]) -> Json:
    size = {"width": scene.width, "height": scene.height}
    about = {"name": scene.name, "background": scene.background, **size}
    return {**about, "shapes": shapes, "targets": targets}


@lru_cache(maxsize=4096)
def _part(part: Shape | Target) -> Json:
    values = {field.name: _rounded(getattr(part, field.name)) for field in fields(part)}
    return {"kind": type(part).__name__.lower(), **values}


def _rounded(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_rounded(item) for item in value]
    return round(value, 2) if isinstance(value, float) else value
