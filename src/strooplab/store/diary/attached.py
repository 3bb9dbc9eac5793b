"""A wearable's table that belongs to a person's diary. The register keeps a copy of it."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from strooplab.store import disk
from strooplab.store.drafts import replace_file
from strooplab.store.json_files import read_json, write_json
from strooplab.store.register import HIDDEN, mark

_NOTE = ".attached.json"


@dataclass(frozen=True)
class AttachedTable:
    path: Path
    date_order: str | None  # if the table does not tell


def attached_place(folder: Path, participant: str) -> Path:
    return folder / HIDDEN / f"table-{mark(participant)}"


def attached_table(folder: Path, participant: str) -> AttachedTable | None:
    place = attached_place(folder, participant)
    with suppress(OSError, ValueError, LookupError, TypeError):
        note = read_json(place / _NOTE)
        if (path := place / Path(note["file"]).name).is_file():
            return AttachedTable(path, note["date_order"])
    return None


def attach(folder: Path, participant: str, table: AttachedTable) -> None:
    """Keeps a copy of the table for the person's diary, in place of any earlier one."""
    place = attached_place(folder, participant)
    place.mkdir(parents=True, exist_ok=True)
    replace_file(place / table.path.name, table.path.read_bytes())
    write_json(
        place / _NOTE, {"format": 1, "file": table.path.name, "date_order": table.date_order}
    )
    for path in place.iterdir():
        if path.name not in (_NOTE, table.path.name):
            disk.delete(path)


def detach(folder: Path, participant: str) -> None:
    disk.delete(attached_place(folder, participant))
