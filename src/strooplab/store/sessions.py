"""The store: the sessions in a folder, and the changes that can be made to them."""

import csv
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from strooplab.errors import failure
from strooplab.store.class_files import DROPPED, moved_into_place, token_files
from strooplab.store.folder_lock import held
from strooplab.store.record import SessionRecord, record_if_any
from strooplab.store.register import DECISIONS, Decision, Register, add_decision, read_register
from strooplab.store.standing import StoredSession, as_found, decided, judged
from strooplab.store.writer import now

# Marks a folder that is read only when it is named, such as the simulated sample among real data.
KEEP_APART = ".keep-apart"
_MOST_BYTES = 20_000_000  # of one session's trials, several times the longest that can be run


class Store:
    """One folder's sessions. It remembers each file that it has read, so asking again is cheap."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._read: dict[tuple[Path, tuple[int, ...]], StoredSession | None] = {}

    def register(self) -> Register:
        return read_register([self.folder])

    def sessions(self, study: str | None = None) -> list[StoredSession]:
        """All sessions but the withdrawn, the earliest first, whether they count or not."""
        return [
            each
            for each in self.sessions_and_remains()
            if each.standing != "withdrawn" and study in (None, each.record.study)
        ]

    def sessions_and_remains(self) -> list[StoredSession]:
        """The sessions, and also withdrawn ones that are not yet deleted or were copied back."""
        keys = [(path, _version(path)) for path in self._files("*.csv")]
        self._read = {key: self._read[key] if key in self._read else _found(key[0]) for key in keys}
        found = sorted(filter(None, self._read.values()), key=lambda each: each.record.began)
        return judged(found, self.register())

    def one_by_one(self) -> Iterator[StoredSession]:
        """Each session with what was decided about it alone. None is kept in memory."""
        register = self.register()
        found = filter(None, map(_found, self._files("*.csv")))
        sessions = (decided(each, register) for each in found)
        return (each for each in sessions if each.standing != "withdrawn")

    def records_without_trials(self) -> list[StoredSession]:
        """JSON files whose trial file is missing, as a crash in writing or deleting leaves them."""
        paths = (path.with_suffix(".csv") for path in self._files("*.json"))
        found = ((path, record_if_any(path)) for path in paths if not path.exists())
        return judged(
            (as_found(path, record) for path, record in found if record and record.source),
            self.register(),
        )

    def has_trials(self) -> bool:
        """Whether any session was saved here. It reads no file."""
        return any(path.with_suffix(".json").exists() for path in self.folder.glob("[!.]*.csv"))

    def _files(self, pattern: str) -> list[Path]:
        places = (self.folder, self.folder / DROPPED)
        return sorted(path for place in places for path in place.glob(f"[!.]{pattern}"))

    def decide(self, session: StoredSession, decision: Decision) -> None:
        with held(self.folder):
            if not session.path.exists():
                raise failure("store.no_file", file=session.path)
            path = self.folder / session.path.with_suffix(DECISIONS).name
            add_decision(path, session.recorded.id, decision.model_copy(update={"at": now()}))

    def take_back_dropped(self, session: StoredSession) -> None:
        """Restores a dropped run of a class that has stopped. A running class does so itself."""
        for token in token_files(self.folder):
            if token.file == session.path.name:
                replace(token, dropped=False).save()
        moved_into_place(self.folder, session.path.name, dropped=False)


def stores_under(folder: Path) -> Iterator[Store]:
    """The folder's own, and those of the folders in it that the analysis would read."""
    for place, folders, files in os.walk(folder):
        if KEEP_APART in files and Path(place) != folder:
            folders.clear()
            continue
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__")))
        yield Store(Path(place))


def _version(path: Path) -> tuple[int, ...]:
    """A stamp that changes with the file that says whose session this is."""
    for each in (path.with_suffix(".json"), path):
        with suppress(OSError):
            status = each.stat()
            return status.st_mtime_ns, status.st_size, status.st_ino
    return ()


def _found(path: Path) -> StoredSession | None:
    record = record_if_any(path)
    if record and record.participant:
        return as_found(path, record)
    # A game has several people, and a file that has lost its record has only its rows to go by.
    rows = _people_in(path)
    if record is None and len(rows) == 1:
        return as_found(path, SessionRecord.of(rows[0]))
    if record is None and not rows:
        return None
    players = dict.fromkeys(row["participant"] for row in rows)
    return as_found(path, record or SessionRecord(), players)


def _people_in(path: Path) -> list[dict[str, str]]:
    """The participant, session and source of each person in a trial file of ours."""
    names = ("participant", "session", "source")
    with suppress(OSError, csv.Error), path.open(encoding="utf-8-sig", errors="replace") as file:
        rows = csv.DictReader(file, restval="")
        if {*names, "bot", "format"} <= {*(rows.fieldnames or ())} and (
            path.stat().st_size <= _MOST_BYTES
        ):
            whole = (row for row in rows if row["format"] and not row["bot"])
            people = dict.fromkeys(tuple(row[name] for name in names) for row in whole)
            return [dict(zip(names, each, strict=True)) for each in people]
    return []
