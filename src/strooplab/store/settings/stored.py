"""The protocol and the parts that a session ran, typed, from its record.

A record that was edited out of shape has none. Keys that a later release added are passed over.
"""

import json
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import Any

from pydantic import BaseModel, ValidationError

from strooplab.errors import StrooplabError
from strooplab.rules import GAMES
from strooplab.rules.base import Game
from strooplab.store.record import JsonTable, SessionRecord
from strooplab.store.settings.item_row import ItemRow
from strooplab.store.settings.protocol import Part, Protocol
from strooplab.store.settings.toml_file import from_settings
from strooplab.store.settings.trial_settings import NO_STIMULUS_TWICE


@dataclass(frozen=True, eq=False)
class ResolvedPart:
    """A part with its defaults filled in, its game, and the protocol that it belongs to."""

    protocol: Protocol
    part: Part
    game: Game
    at_table: bool = False  # a game records only some keys, and the others are not known

    @property
    def items(self) -> tuple[ItemRow, ...]:
        return self.protocol.item_tables.get(self.part.items, ())

    @property
    def chooses_words(self) -> bool:
        """Whether the part has words of its own, and not those of the session's language."""
        return bool(self.part.items or self.part.word_language)


class StoredSeat(BaseModel, frozen=True, defer_build=True):
    name: str
    input: str
    hand: str = ""
    keys: tuple[str, ...] = ()
    bot: str = ""


class StoredTable(BaseModel, frozen=True, defer_build=True):
    """A game at the table, whose record has this in place of a protocol."""

    variant: str
    language: str
    settings: JsonTable
    fixation_ms: tuple[float, float]
    deadline_ms: float
    nogo_ms: float
    call_ms: float
    seats: tuple[StoredSeat, ...]

    def seat_of(self, participant: str | None) -> StoredSeat | None:
        """The participant's seat or, if they have none, the first person's."""
        return min(self.seats, key=lambda s: (s.name != participant, bool(s.bot)), default=None)


def stored_table(record: SessionRecord) -> StoredTable | None:
    try:
        return StoredTable.model_validate(record.table) if record.table else None
    except ValidationError:
        return None


def stored_parts(record: SessionRecord, participant: str | None = None) -> tuple[ResolvedPart, ...]:
    """A game at the table is given as that participant played it."""
    try:
        if table := stored_table(record):
            return (_at_the_table(table, table.seat_of(participant)),)
        games = tuple(str(variant.get("game")) for variant in record.variants)
        return _of_protocol(json.dumps(record.protocol), games) if games else ()
    except (ValidationError, StrooplabError):
        return ()


@lru_cache(maxsize=64)  # the sessions of a study share their protocol
def _of_protocol(text: str, games: tuple[str, ...]) -> tuple[ResolvedPart, ...]:
    protocol = Protocol.model_validate(json.loads(text), extra="ignore")
    if len(games) != len(protocol.part) or not GAMES.keys() >= set(games):
        return ()
    return tuple(
        ResolvedPart(protocol, _with_dealing(part), _game(GAMES[game], part.settings))
        for part, game in zip(protocol.part, games, strict=True)
    )


def _with_dealing(part: Part) -> Part:
    """Sessions from before the key `repeats` had no stimulus twice in a row."""
    if "repeats" in part.model_fields_set:
        return part
    return part.model_copy(update={"repeats": NO_STIMULUS_TWICE})


def _at_the_table(table: StoredTable, seat: StoredSeat | None) -> ResolvedPart:
    settings = dict(table.settings)
    # In Meschugge the seat decides the size of the hand, and the deck the no-go trials.
    if "hand" in settings and seat and seat.hand == "full":
        settings["hand"] = "full"
    if "meschugge_cards" in settings:
        settings["nogo"] = bool(settings["meschugge_cards"])
    # The record does not name the game, so its settings must tell.
    fitting = [kind for kind in GAMES.values() if all(f.name in settings for f in fields(kind))]
    if not fitting:
        raise StrooplabError
    kind = max(fitting, key=lambda kind: len(fields(kind)))
    part = Part(**table.model_dump(exclude={"language", "seats"}))
    protocol = Protocol(language=table.language, part=(part,))
    return ResolvedPart(protocol, part, _game(kind, settings), at_table=True)


def _game(kind: Any, settings: JsonTable) -> Game:
    own = {f.name: settings[f.name] for f in fields(kind) if f.name in settings}
    game: Game = from_settings(kind, own, "")
    return game
