"""Participants' names, and the code and number that each gets in a folder."""

import hashlib
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from strooplab.errors import failure
from strooplab.store.row import WINDOW
from strooplab.store.sessions import Store
from strooplab.store.standing import StoredSession
from strooplab.store.writer import writable_folder
from strooplab.text.messages import Quoted

MAX_NAME = 64
# A file for each number, with a mark of its owner's name. It outlives their sessions, so that no
# code is given out twice.
NUMBERS = ".participants"
# Earlier releases noted in such a file how often its place had fallen free, in any study.
_STRUCK = re.compile(r"withdrawn ([0-9]{1,2})")


def checked_name(name: str) -> str:
    """The tidied name. One that is unprintable, or that a spreadsheet would run, is refused."""
    name = unicodedata.normalize("NFC", name.strip())
    if not name or len(name) > MAX_NAME or not name.isprintable():
        raise failure("store.unfit_name", most=MAX_NAME, name=Quoted(name, 80))
    if name[0] in "=+-@":
        raise failure("store.formula_name", name=Quoted(name, 80), sign=name[0])
    return name


@dataclass(frozen=True)
class Place:
    participant: str
    number: int  # which decides the order and the keys, unless the study has groups
    stands_in: bool = False  # for someone who was withdrawn or set aside


def place_of(store: Store, name: str | None, study: str, *, refill: bool) -> Place:
    """The place that the participant would get now. With no name, it is a newcomer's.

    A name gets the number that it ends in, or else the one that it had before. With `refill`, a
    newcomer takes a place that has fallen free.
    """
    name = None if name is None else checked_name(name)
    if name and (digits := re.search(r"[0-9]{1,9}$", name)):
        return Place(name, int(digits[0]))
    marks, sessions = _marks(store.folder), store.sessions_and_remains()
    in_window = [each.record for each in sessions if each.record.source == WINDOW]
    if name:
        own = [number for number, mark in marks.items() if mark == _mark(name)]
        own = own or [each.number for each in in_window if each.participant == name and each.number]
        if own:
            return Place(name, min(own))
    elif refill and (free := _free_place(store, sessions, study, marks)):
        return free
    # Files may have been copied here without the numbers.
    codes = (re.fullmatch(r"P([0-9]{3,9})", each.participant) for each in sessions)
    used = {*marks, *(int(code[1]) for code in codes if code), *(r.number for r in in_window)}
    used.update(n for each in store.register().withdrawals for n in each.studies.values())
    number = next(number for number in count(1) if number not in used)
    return Place(name or f"P{number:03}", number)


def _free_place(
    store: Store, sessions: Sequence[StoredSession], study: str, marks: dict[int, str]
) -> Place | None:
    """A new code that ends in the free number, and so gets its order and keys: R002, RR002, ..."""
    register = store.register()
    struck = {n: int(found[1]) for n, mark in marks.items() if (found := _STRUCK.fullmatch(mark))}
    own = [s for s in sessions if s.record.study == study and s.record.source == WINDOW]
    left = [each.studies.get(study) for each in register.withdrawals]
    free = {*struck, *left, *(each.record.number for each in own)}
    free -= {each.record.number for each in own if each.counts}
    number = min(filter(None, free), default=None)
    if number is None:
        return None
    taken = {record.participant for each in sessions for record in (each.record, each.recorded)}
    codes = (f"{'R' * times}{number:03}" for times in count(struck.get(number, 1)))
    code = next(code for code in codes if code not in taken and not register.has_left(code, study))
    return Place(code, number, stands_in=True)


def claim(folder: Path, place: Place) -> None:
    """Marks the number as given out. The caller holds the folder."""
    path = writable_folder(folder / NUMBERS) / str(place.number)
    with suppress(FileExistsError), path.open("x") as stream:
        stream.write(_mark(place.participant))


def release(folder: Path, name: str) -> None:
    """Free the number of someone who has no session in the folder."""
    if all(each.participant != name for each in Store(folder).sessions()):
        for path in _files_of(folder, name):
            path.unlink(missing_ok=True)
        with suppress(OSError):
            (folder / NUMBERS).rmdir()


def forget_name(folder: Path, name: str) -> None:
    """The number stays taken, and nothing of the name is kept in its file."""
    for path in _files_of(folder, name):
        path.write_text("taken")


def _files_of(folder: Path, name: str) -> list[Path]:
    return [folder / NUMBERS / str(n) for n, mark in _marks(folder).items() if mark == _mark(name)]


def _mark(name: str) -> str:
    return hashlib.sha256(name.encode()).hexdigest()[:12]


def _marks(folder: Path) -> dict[int, str]:
    marks = {}
    for path in folder.glob(f"{NUMBERS}/*"):
        with suppress(ValueError, FileNotFoundError):  # another file, or one that was just released
            marks[int(path.name)] = path.read_text()
    return marks
