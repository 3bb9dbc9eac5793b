"""Takes the tags and the leaving out that were decided on a phone into the diary's folder."""

from collections.abc import Mapping
from pathlib import Path

from strooplab.store.diary.edits import PhoneEdit, take_from_phone
from strooplab.store.record import SessionId
from strooplab.store.sessions import stores_under


def take_edits(folder: Path, edits: Mapping[str, PhoneEdit]) -> None:
    """`edits` are by the id of a result, which may have been collected long ago."""
    found: dict[Path, list[tuple[Path, SessionId, PhoneEdit]]] = {}
    for each in (each for store in stores_under(folder) for each in store.sessions()):
        if each.record.handed_in and (edit := edits.get(each.record.handed_in.id)):
            found.setdefault(each.path.parent, []).append((each.path, each.recorded.id, edit))
    for own, days in found.items():
        take_from_phone(own, days)
