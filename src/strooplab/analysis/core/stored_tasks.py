"""The tasks that a session ran, rebuilt from the JSON file beside its trials."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, fields
from typing import Any

from strooplab.errors import StrooplabError
from strooplab.rules import GAMES
from strooplab.rules.base import Game
from strooplab.rules.description import Description
from strooplab.store.record import JsonTable, SessionRecord


@dataclass(frozen=True)
class StoredTask:
    part: JsonTable  # the protocol's part with its defaults filled in, or a game's `table`
    game: Game


def stored_tasks(record: SessionRecord, participant: str | None = None) -> list[StoredTask]:
    """The file may have been edited, or come from a later release. Then there are none.

    A game at the table is given as that participant played it, or else as its first person did.
    """
    with suppress(LookupError, TypeError, ValueError, AttributeError, StrooplabError):
        if table := record.table:
            settings = _at_the_table(table["settings"], seat_of(record, participant))
            return [StoredTask(table, _game(_kind_with(settings), settings))]
        return [
            StoredTask(part, _game(GAMES[variant["game"]], part["settings"]))
            for part, variant in record.parts
        ]
    return []


def table_in(table: JsonTable, key: str) -> JsonTable:
    """The table under this key, or an empty one: an edited JSON file may hold anything there."""
    found = table.get(key)
    return found if isinstance(found, dict) else {}


def dealing(part: JsonTable) -> str:
    """The part's `repeats`. Sessions from before that key had no stimulus twice in a row."""
    return str(part.get("repeats", "no-stimulus-twice"))


def chooses_words(task: StoredTask) -> bool:
    """Whether the part has words of its own, and not those of the session's language."""
    return bool(task.part.get("items") or task.part.get("word_language"))


def seat_of(record: SessionRecord, participant: str | None) -> JsonTable:
    """The participant's seat in a game or, if they have none, the first person's."""
    seats = sorted(
        record.table.get("seats", []),
        key=lambda seat: (seat["name"] != participant, "bot" in seat),
    )
    return seats[0] if seats else {}


def _at_the_table(settings: JsonTable, seat: JsonTable) -> JsonTable:
    """In Meschugge the seat decides the size of the hand, and the deck the no-go trials."""
    own = dict(settings)
    if "hand" in own and seat.get("hand") == "full":
        own["hand"] = "full"
    if "meschugge_cards" in own:
        own["nogo"] = own["meschugge_cards"] > 0
    return own


def descriptions(
    variants: Iterable[str], records: Iterable[SessionRecord]
) -> dict[str, Description]:
    """Each variant's game in its own words, or in general ones if no JSON file tells of it."""
    missing, found = set(variants), {}
    for record in records:
        for task in stored_tasks(record):
            if (name := str(task.part.get("variant"))) in missing:
                found[name] = task.game.describe()
                missing.remove(name)
        if not missing:
            break
    return found | dict.fromkeys(missing, Description())


def _kind_with(settings: JsonTable) -> type[Game]:
    """A game at the table stores its settings, but not its name."""
    fitting = [kind for kind in GAMES.values() if all(f.name in settings for f in fields(kind))]
    return max(fitting, key=lambda kind: len(fields(kind)))


def _game(kind: type[Game], settings: JsonTable) -> Game:
    own = {f.name: settings[f.name] for f in fields(kind) if f.name in settings}
    typed: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in own.items()}
    return kind(**typed)
