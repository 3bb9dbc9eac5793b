"""Variants: a game with its settings and instructions, declared in a TOML file."""

import dataclasses
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, Literal, get_type_hints

from pydantic import Field, create_model

from strooplab.errors import StrooplabError, nearest
from strooplab.rules import GAMES
from strooplab.rules.base import Game
from strooplab.shipped_files import shipped
from strooplab.store.settings.protocol import Name
from strooplab.store.settings.toml_file import TomlTable, checked, read_toml
from strooplab.store.settings.trial_settings import Design


class Example(TomlTable):
    word: str = ""
    colour: str = ""
    rule: Literal["", "word", "colour"] = ""
    die_colour: str = ""
    circle: bool = False
    action: Literal["", "clap", "drum", "psst", "wow"] = ""
    action_colour: str = ""
    hand: str = ""


class Instruction(TomlTable):
    """One page. It says a shipped text, or has its own, for all languages or by language."""

    say: str = ""
    text: str | dict[str, str] = ""
    example: Example | None = None
    when: dict[str, Any] = {}  # settings that must hold, each a value or a list of values


class Variant(TomlTable):
    format: Literal[1] = 1
    name: Name
    extends: str = ""
    game: str
    title: str = Field(max_length=60)
    summary: str = ""
    typical_rt_ms: float = Field(
        default=800, ge=250, le=10_000
    )  # for simulated people and durations
    settings: dict[str, Any] = {}
    defining: tuple[str, ...] = ()  # the settings that the variant's name stands for
    design: Design = Design()
    table: dict[str, Any] = {}  # the settings of `strooplab play`
    instructions: tuple[Instruction, ...] = ()


def variant_names() -> list[str]:
    """The shipped variants, each game's together."""
    names = [path.stem for path in shipped("rules").glob("*.toml")]
    games = list(GAMES)
    return sorted(names, key=lambda name: (games.index(_shipped(name)["game"]), name))


def load_variant(name: str, folder: Path = Path()) -> Variant:
    """A shipped variant by its name, or a user's by its file, which is relative to `folder`."""
    if not name.lower().endswith(".toml"):
        return checked(Variant, _shipped(name.strip().lower()), name)
    path = folder / name
    return checked(Variant, _extended(read_toml(path), path.stem), str(path))


@cache
def _shipped(name: str) -> dict[str, Any]:
    files = {path.stem: path for path in sorted(shipped("rules").glob("*.toml"))}
    if name not in files:
        raise StrooplabError(
            f"there is no variant '{name}'. {nearest(name, files)} "
            "'strooplab variants' lists them all."
        )
    return _extended(read_toml(files[name]), name)


def _extended(own: dict[str, Any], name: str) -> dict[str, Any]:
    base = _shipped(str(own["extends"])) if own.get("extends") else {}
    merged = {**base, "name": name, "title": name, **own}
    for key in ("settings", "design", "table"):
        if isinstance(own.get(key), dict):
            merged[key] = {**base.get(key, {}), **own[key]}
    return merged


def make_game(variant: Variant, settings: Mapping[str, Any] | None = None) -> Game:
    """The variant's game, with further settings on top of its own."""
    if variant.game not in GAMES:
        raise StrooplabError(f"there is no game '{variant.game}'. {nearest(variant.game, GAMES)}")
    values = {**variant.settings, **(settings or {})}
    return from_settings(GAMES[variant.game], values, f"the settings of {variant.name}")  # type: ignore[no-any-return]


def from_settings(kind: Any, values: Mapping[str, Any], where: str) -> Any:
    """A dataclass of settings from a TOML table, with every key and value checked."""
    return kind(**dict(checked(_settings_model(kind), values, where)))


@cache
def _settings_model(kind: Any) -> type[TomlTable]:
    hints = get_type_hints(kind)
    fields: dict[str, Any] = {f.name: (hints[f.name], f.default) for f in dataclasses.fields(kind)}
    return create_model(kind.__name__, __base__=TomlTable, **fields)


def rule_book(variant: Variant) -> str:
    """The rule books of the variant and of those it extends, as Markdown."""
    path = shipped("rules") / f"{variant.name}.md"
    own = path.read_text("utf-8") if path.is_file() else ""
    return f"{own}\n{rule_book(load_variant(variant.extends))}" if variant.extends else own
