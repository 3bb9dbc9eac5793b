"""Delete all that a study's or a class's folder holds of one person."""

import io
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from strooplab.app.study.roll import StoredSession, stored_sessions
from strooplab.errors import StrooplabError
from strooplab.experiments.session.rows import WINDOW
from strooplab.store import disk
from strooplab.store.participants import strike
from strooplab.store.writer import file_part
from strooplab.web.classroom.lesson import DROPPED


@dataclass(frozen=True, kw_only=True)
class WithdrawRequest:
    folder: Path
    participant: str
    study: str | None = None  # a class's tasks all belong together
    in_class: bool = False


@dataclass(frozen=True)
class Belongings:
    sessions: tuple[StoredSession, ...]
    paths: tuple[Path, ...]  # trials, JSON files, corrections, changed copies and folders of audio


def _places(folder: Path, *, in_class: bool) -> list[Path]:
    return [folder, folder / DROPPED] if in_class else [folder]


def pupils_in(folder: Path) -> list[str]:
    """Whom a class's folder holds, dropped runs and homework included."""
    places = _places(folder, in_class=True)
    return sorted(
        {s.participant for place in places for s in stored_sessions(place, in_class=True)}
    )


def belongings(request: WithdrawRequest) -> Belongings:
    """What a withdrawal would delete."""
    folder, start = request.folder, f"{file_part(request.participant)}_"
    places = _places(folder, in_class=request.in_class)
    alike = [
        session
        for place in places
        for session in stored_sessions(place, f"{start}*.json", in_class=True)
    ]
    # A collected result with the same code may be someone else's.
    own = tuple(
        session
        for session in alike
        if session.participant == request.participant
        and (request.in_class or (session.study == request.study and session.source == WINDOW))
    )
    if not own:
        raise StrooplabError(f"there is no session of {request.participant!r} in {folder}")

    # Names such as "A.B" and "A B" give files that begin alike. Each file belongs to the session
    # with the longest name that it begins with.
    def is_own(path: Path) -> bool:
        owners = [each for each in alike if path.name.lstrip(".").startswith(each.path.stem)]
        owner = max(owners, key=lambda each: len(each.path.stem), default=None)
        return owner in own

    found = sorted(
        path for place in places for dot in ("", ".") for path in place.glob(f"{dot}{start}*")
    )
    return Belongings(own, tuple(filter(is_own, found)))


def withdraw(request: WithdrawRequest) -> Belongings:
    found = belongings(request)
    for session in found.sessions:
        # A session that is still running would write its files again.
        with suppress(FileNotFoundError), io.FileIO(session.path, "r+") as stream:
            disk.lock(stream, session.path)
    for number in {session.number for session in found.sessions if not request.in_class}:
        strike(request.folder, request.participant, number)
    # The JSON files go last, so that a withdrawal which fails halfway can be repeated.
    last = {each.path.with_suffix(".json") for each in found.sessions}
    for path in sorted(found.paths, key=last.__contains__):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            disk.patiently(path.unlink)
    return found
