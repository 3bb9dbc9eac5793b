"""List the variants and the ready protocols, explain one of them, or copy a protocol."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from strooplab.errors import failure, nearest
from strooplab.experiments.design.study import load_study, ready_protocols
from strooplab.experiments.design.variants import (
    Variant,
    load_variant,
    make_game,
    rule_book,
    variant_names,
)
from strooplab.experiments.table.keys import KEY_GROUPS, keyboard_seats
from strooplab.experiments.table.table import scoring_of
from strooplab.store.settings.protocol import FILE_KEYS
from strooplab.store.settings.toml_file import read_toml
from strooplab.store.writer import writable_folder


@dataclass(frozen=True)
class Catalogue:
    variants: dict[str, str]  # each name with its summary
    protocols: dict[str, str]  # each name with its title


def catalogue() -> Catalogue:
    ready = ready_protocols()
    return Catalogue(
        variants={name: load_variant(name).summary for name in variant_names()},
        protocols={name: read_toml(path).get("title", "") for name, path in ready.items()},
    )


@dataclass(frozen=True)
class TableGame:
    """What must be known to seat the players and to offer house rules."""

    variant: Variant
    players: range  # bots included
    keyboard_seats: int
    settings: dict[str, Any]  # the game's and the table's, as they are unless changed


def table_games() -> list[TableGame]:
    games = []
    for name in variant_names():
        if load_variant(name).game in KEY_GROUPS:
            (task,) = load_study(name).tasks
            scoring = scoring_of(task, {})
            settings = {**vars(task.game), **vars(scoring)}
            games.append(TableGame(task.variant, scoring.players, keyboard_seats(task), settings))
    return games


@dataclass(frozen=True, kw_only=True)
class ExplainRequest:
    name: str  # a variant, or its file


@dataclass(frozen=True)
class VariantRules:
    variant: Variant
    rule_book: str  # in Markdown
    settings: dict[str, Any]  # the game's and the table's


def explain(request: ExplainRequest) -> VariantRules:
    variant = load_variant(request.name)
    return VariantRules(variant, rule_book(variant), {**vars(make_game(variant)), **variant.table})


def protocol_text(name: str) -> str | None:
    """A ready protocol as it is written, with its reasons. None if there is none of this name."""
    path = ready_protocols().get(name)
    return path.read_text("utf-8") if path else None


@dataclass(frozen=True, kw_only=True)
class CopyRequest:
    name: str  # of a ready protocol
    folder: Path


def copy_protocol(request: CopyRequest) -> tuple[Path, ...]:
    """Write the protocol and its item tables, and give their paths, the protocol's first."""
    ready = ready_protocols()
    if (source := ready.get(request.name)) is None:
        advice = nearest(request.name, ready)
        raise failure("design.no_ready_protocol", advice, name=request.name)
    parts = read_toml(source)["part"]
    tables = (part[key] for part in parts for key in FILE_KEYS if key in part)
    files = {request.folder / n: (source.parent / n).read_bytes() for n in (source.name, *tables)}
    for path, content in files.items():
        if path.exists() and not (path.is_file() and path.read_bytes() == content):
            raise failure("design.would_overwrite", path=path)
    for path, content in files.items():
        writable_folder(path.parent)
        path.write_bytes(content)
    return tuple(files)
