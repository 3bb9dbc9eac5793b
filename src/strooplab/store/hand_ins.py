"""Takes a published page's results into a folder: each once, whole, and under the right code."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from strooplab.errors import failure
from strooplab.store import disk
from strooplab.store.folder_lock import held
from strooplab.store.participants import MAX_NAME
from strooplab.store.record import HandIn, SessionRecord
from strooplab.store.row import BROWSER, Row
from strooplab.store.sessions import Store, stores_under
from strooplab.store.standing import StoredSession
from strooplab.store.writer import writable_folder, write_session


class HandIns:
    def __init__(self, folder: Path) -> None:
        self._folder, self._register = folder, Store(folder).register()
        if self._register.damaged:  # it may be the withdrawal of someone among the results
            raise failure("store.damaged", file=self._register.damaged[0])
        self._known: dict[str, HandIn] = {}  # by id
        self._sessions: Counter[tuple[str, str]] = Counter()  # by participant and study
        self._devices: dict[str, str] = {}  # whose daily tests each device holds
        self._half_written: dict[tuple[str, str], list[Path]] = {}  # by session and study
        for store in stores_under(folder):
            for each in store.sessions():
                if _is_half_written(each.recorded):
                    self._note_half_written(each)
                else:
                    self._enter(each.record)
            for each in store.records_without_trials():
                if each.recorded.handed_in:
                    self._note_half_written(each)

    def _note_half_written(self, session: StoredSession) -> None:
        key = (session.record.session, session.record.study)
        self._half_written.setdefault(key, []).append(session.path)

    def _enter(self, record: SessionRecord) -> None:
        self._sessions[record.participant, record.study] += 1
        if own := record.handed_in:
            self._known[own.id] = own
            if own.diary:
                self._devices[own.diary] = record.participant

    def earlier(self, result_id: str) -> HandIn | None:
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
        return self._sessions[record.participant, record.study]

    def add(self, record: SessionRecord, rows: Iterable[Row]) -> Path:
        for path in self._half_written.pop((record.session, record.study), ()):
            for part in (path, path.with_suffix(".json")):
                disk.delete(part)
        path = write_session(self._folder, record, rows, durable=True)
        self._enter(record)
        return path


@contextmanager
def taking_in(folder: Path) -> Iterator[HandIns]:
    """The folder's hand-ins, held so that nobody else changes it meanwhile."""
    with held(writable_folder(folder)):
        yield HandIns(folder)


def _is_half_written(record: SessionRecord) -> bool:
    """Earlier releases noted where a session came from only after its rows, and could be killed."""
    return (
        record.source == BROWSER
        and record.finished is False
        and not (record.lesson or record.handed_in)
    )
