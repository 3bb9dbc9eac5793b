"""Takes a published page's results into a folder: each once, whole, and under the right code."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import NamedTuple

from strooplab.errors import failure
from strooplab.store import disk
from strooplab.store.folder_lock import held
from strooplab.store.participants import MAX_NAME
from strooplab.store.record import HandIn, SessionRecord, read_record
from strooplab.store.row import BROWSER, Row
from strooplab.store.sessions import Store, stores_under
from strooplab.store.standing import StoredSession
from strooplab.store.writer import extend_session, writable_folder, write_session


class Collected(NamedTuple):
    """The little that is kept in memory of a result that is in the folder."""

    digest: str
    progress: int
    unfinished: Path | None  # its trial file, if more of it may come


class HandIns:
    def __init__(self, folder: Path) -> None:
        self._folder, self._register = folder, Store(folder).register()
        if self._register.damaged:  # it may be the withdrawal of someone among the results
            raise failure("store.damaged", file=self._register.damaged[0])
        self._known: dict[str, Collected] = {}  # by id
        self._sessions: Counter[tuple[str, str]] = Counter()  # by participant and study
        self._unfinished: Counter[tuple[str, str]] = Counter()  # those of them that may go on
        self._devices: dict[str, str] = {}  # whose daily tests each device holds
        self._latest: dict[str, float] = {}  # when each device's latest test began
        self._half_written: dict[tuple[str, str], list[Path]] = {}  # by session and study
        for store in stores_under(folder):
            for each in store.one_by_one():
                if _is_half_written(each.recorded):
                    self._note_half_written(each)
                else:
                    self._enter(each.record, each.path)
            for each in store.records_without_trials():
                if each.recorded.handed_in:
                    self._note_half_written(each)

    def _note_half_written(self, session: StoredSession) -> None:
        key = (session.record.session, session.record.study)
        self._half_written.setdefault(key, []).append(session.path)

    def _enter(self, record: SessionRecord, path: Path) -> None:
        self._sessions[record.participant, record.study] += 1
        if own := record.handed_in:
            self._note(own, path, record)
            self._unfinished[record.participant, record.study] += _may_go_on(record)
            if own.diary and record.began >= self._latest.get(own.diary, 0):
                self._devices[own.diary], self._latest[own.diary] = record.participant, record.began

    def _note(self, own: HandIn, path: Path, record: SessionRecord) -> None:
        unfinished = path if _may_go_on(record) else None
        self._known[own.id] = Collected(own.trials, own.progress, unfinished)

    def earlier(self, result_id: str) -> Collected | None:
        """The same session, if it was collected before. It may since have been set aside."""
        return self._known.get(result_id)

    def is_withdrawn(self, record: SessionRecord) -> bool:
        return bool(self._register.withdrawal_of(record)) or self._register.has_left(
            record.participant, record.study, record.began
        )

    def owner_of(self, device: str) -> str | None:
        """Whose diary the device's latest test is in."""
        return self._devices.get(device)

    def has_a_device(self, name: str) -> bool:
        return name in self._devices.values()

    def free_name(self, record: SessionRecord, *, may_repeat: bool) -> str:
        """The result's own code or, if that may be someone else's, the code with a number."""
        name, study = record.participant, record.study
        if may_repeat or not self._sessions[name, study]:
            return name
        names = (f"{name[: MAX_NAME - 8]} ({n})" for n in count(2))
        taken = self._register.has_left
        return next(n for n in names if not self._sessions[n, study] and not taken(n, study))

    def sessions_of(self, record: SessionRecord) -> int:
        """Of this code. One who dropped out of a JATOS study may begin again."""
        key = (record.participant, record.study)
        return self._sessions[key] - self._unfinished[key]

    def add(self, record: SessionRecord, rows: Iterable[Row]) -> Path:
        for path in self._half_written.pop((record.session, record.study), ()):
            for part in (path, path.with_suffix(".json")):
                disk.delete(part)
        path = write_session(self._folder, record, rows, durable=True)
        self._enter(record, path)
        return path

    def extend(self, path: Path, record: SessionRecord, rows: Iterable[Row]) -> str:
        """Replaces an unfinished session by a later state of it. Returns the code that it keeps."""
        name = read_record(path).participant
        rows = [replace(row, participant=name) for row in rows]
        extend_session(path, record.changed(participant=name), rows)
        if record.handed_in:
            self._note(record.handed_in, path, record)
        if record.finished and self._unfinished[name, record.study]:
            self._unfinished[name, record.study] -= 1
        return name


@contextmanager
def taking_in(folder: Path) -> Iterator[HandIns]:
    """The folder's hand-ins, held so that nobody else changes it meanwhile."""
    with held(writable_folder(folder)):
        yield HandIns(folder)


def _may_go_on(record: SessionRecord) -> bool:
    return bool(record.handed_in and record.handed_in.server and not record.finished)


def _is_half_written(record: SessionRecord) -> bool:
    """Earlier releases noted where a session came from only after its rows, and could be killed."""
    return (
        record.source == BROWSER
        and record.finished is False
        and not (record.lesson or record.handed_in)
    )
