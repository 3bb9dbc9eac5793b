"""Variants: a game with its settings and instructions, declared in a TOML file."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from strooplab.errors import failure, nearest
from strooplab.rules import GAMES
from strooplab.rules.base import Game
from strooplab.shipped_files import shipped
from strooplab.store.settings.protocol import Name
from strooplab.store.settings.toml_file import TomlTable, checked, from_settings, read_toml
from strooplab.store.settings.trial_settings import Design
from strooplab.text.messages import command, message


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
    typical_rt_ms: float = Field(default=800, ge=250, le=10_000)  # for simulations and durations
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
    return checked(Variant, _extended(read_toml(path), path.stem), path)


@cache
def _shipped(name: str) -> dict[str, Any]:
    files = {path.stem: path for path in sorted(shipped("rules").glob("*.toml"))}
    if name not in files:
        raise failure(
            "design.no_variant",
            nearest(name, files),
            message("design.list_variants", command=command("variants")),
            name=name,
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
        raise failure("design.no_game", nearest(variant.game, GAMES), name=variant.game)
    values = {**variant.settings, **(settings or {})}
    where = message("design.settings_of", name=variant.name)
    game: Game = from_settings(GAMES[variant.game], values, where)
    return game


def rule_book(variant: Variant) -> str:
    """The rule books of the variant and of those it extends, as Markdown."""
    path = shipped("rules") / f"{variant.name}.md"
    own = path.read_text("utf-8") if path.is_file() else ""
    return f"{own}\n{rule_book(load_variant(variant.extends))}" if variant.extends else own
